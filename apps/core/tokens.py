"""Counting tokens without knowing the reader's tokenizer."""

import re

# Errs high for prose, and allows for what tokenizers split finely: digits, symbols and other scripts.
_PIECE = re.compile(r"[A-Za-z]{1,6}|\d{1,2}|\n|\S")


def estimate_tokens(text: str) -> int:
    return max(len(_PIECE.findall(text)), -(-len(text) // 4))


def cut_to_tokens(text: str, tokens: int) -> str:
    """The longest start of `text` that is estimated at no more than `tokens`."""
    start = text[: max(0, tokens) * 4]
    for count, piece in enumerate(_PIECE.finditer(start)):
        if count == tokens:
            return start[: piece.start()]
    return start
