"""Which languages a local model can read, judged by its vocabulary.

A model spells out any other language letter by letter, and then finds all its texts alike.
"""

import re
import unicodedata
from collections import Counter

from tokenizers import Encoding, Tokenizer

#: A script that a model has learnt has thousands of entries. One that it can only spell has its alphabet.
_ENTRIES_OF_A_KNOWN_SCRIPT = 1000
#: A model of one script splits few words of its own language, and most of any other in that script.
_FOREIGN_SHARE_SPLIT, _FEWEST_WORDS_JUDGED = 0.4, 3
_PLAIN_WORD = re.compile(r"\b[^\W\d_]{4,}\b")
_ENGLISH = re.compile(
    r"\b(?:the|and|of|to|is|for|with|from|after|this|that|what|how|why|which|who|our|my|can|does)\b", re.IGNORECASE
)
#: English jargon is split too, so it takes a second sign: an accent, or a small word of another language.
_NOT_ENGLISH = re.compile(
    r"""[^\W\x00-\x7f] | (?<!\S)(?:
      der|die|das|und|ist|wie|wer|wo|wann|eine?|nicht|welche[nrs]? | el|la|los|las|del|que|una?|por
    | les?|est|une|des|pour|quel(?:le)? | il|che|di | uma | het|een|wat|hoe | bir|ne|nedir|hangi|kim | czy|jak
    )(?!\S)""",
    re.IGNORECASE | re.VERBOSE,
)


class Vocabulary:
    def __init__(self, tokenizer: Tokenizer) -> None:
        entries = tokenizer.decode_batch([[number] for number in range(tokenizer.get_vocab_size())])
        counts = Counter(_script_of(entry[-1]) for entry in entries if entry[-1:].isalpha())
        self._scripts = {script for script, count in counts.items() if count >= _ENTRIES_OF_A_KNOWN_SCRIPT}

    def can_read(self, text: str, encoding: Encoding) -> bool:
        text = text[: max((end for _, end in encoding.offsets), default=0)]
        if _ENGLISH.search(text):
            return True
        scripts = [_script_of(letter) for letter in text if letter.isalpha()]
        if 2 * sum(script in self._scripts for script in scripts) < len(scripts):
            return False
        if len(self._scripts) > 1 or not _NOT_ENGLISH.search(text) or len(text.split()) < _FEWEST_WORDS_JUDGED:
            return True
        words, whole = [word.span() for word in _PLAIN_WORD.finditer(text)], set(encoding.offsets)
        return sum(word not in whole for word in words) <= _FOREIGN_SHARE_SPLIT * len(words)


def _script_of(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]
