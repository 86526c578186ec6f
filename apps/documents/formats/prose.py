"""Plain text and Markdown."""

from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin
from semantic_text_splitter import MarkdownSplitter, TextSplitter

from apps.core import limits
from apps.documents.formats.chunks import TOKENIZER, Chunk, Reading, decode

_BLOCKS = MarkdownIt().use(front_matter_plugin).disable("inline")
#: Sizing by tokens slows down sharply on a long text, so that is first cut by characters.
_COARSE = TextSplitter(limits.TEXT_CHARACTERS)


def split(text: str, splitter: TextSplitter | MarkdownSplitter) -> list[str]:
    return [chunk for part in _COARSE.chunks(text) for chunk in splitter.chunks(part)]


def read_text(data: bytes, chunk_size: int) -> Reading:
    return Reading(
        [Chunk(text) for text in split(decode(data), TextSplitter.from_tiktoken_model(TOKENIZER, chunk_size))]
    )


def read_markdown(data: bytes, chunk_size: int) -> Reading:
    splitter = MarkdownSplitter.from_tiktoken_model(TOKENIZER, chunk_size)
    return Reading(
        [
            Chunk(text, {"headings": headings} if headings else {}, " > ".join(headings))
            for headings, section in _sections(decode(data))
            for text in split(section, splitter)
        ]
    )


def _sections(text: str) -> Iterator[tuple[list[str], str]]:
    """The text under each heading, with the titles that lead to it. A heading with nothing under it joins the next."""
    lines = text.split("\n")
    path: dict[str, str] = {}
    start = body_start = 0
    for token, title in pairwise(_BLOCKS.parse(text)):
        if token.type == "heading_open" and token.level == 0 and token.map:
            if any(line.strip() for line in lines[body_start : token.map[0]]):
                yield list(path.values()), "\n".join(lines[start : token.map[0]])
                start = token.map[0]
            body_start = token.map[1]
            path = {tag: name for tag, name in path.items() if tag < token.tag}
            path[token.tag] = title.content[: limits.NAME_CHARACTERS]
    yield list(path.values()), "\n".join(lines[start:])
