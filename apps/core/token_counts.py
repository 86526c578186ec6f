"""Counting tokens without knowing the reader's tokenizer."""

import re

# Errs high for prose, and allows for what tokenizers split finely: digits, symbols and other scripts.
_PIECE = re.compile(r"[A-Za-z]{1,6}|\d{1,2}|\n|\S")


def estimate_tokens(text: str) -> int:
    return max(len(_PIECE.findall(text)), -(-len(text) // 4))
