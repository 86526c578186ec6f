from dataclasses import dataclass, field

from apps.core.errors import Invalid

#: Chunks are sized in this model's tokens, whose vocabulary the splitter has built in.
TOKENIZER = "gpt-4"
_SAVE_AS_UTF8 = "The file is not UTF-8 text. Save it as UTF-8 (in Excel, as 'CSV UTF-8') and upload it again."


@dataclass(frozen=True)
class Chunk:
    text: str
    #: Where it stands in the file: its `page`, its `headings`, or its first and last `rows`.
    place: dict[str, object] = field(default_factory=dict)
    #: Searched together with the text.
    heading: str = ""


@dataclass(frozen=True)
class Reading:
    chunks: list[Chunk]
    warnings: list[str] = field(default_factory=list)


def decode(data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Invalid(_SAVE_AS_UTF8) from None
    if "\0" in text:  # UTF-16 with no byte order mark can pass for UTF-8.
        raise Invalid(_SAVE_AS_UTF8)
    return text.replace("\r\n", "\n").replace("\r", "\n")
