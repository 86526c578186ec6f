"""Mail, and pages that a browser has saved as one file. Both are MIME."""

import email
import email.policy
import io
from collections.abc import Iterator
from email.message import MIMEPart
from typing import IO

from apps.core.errors import Invalid
from apps.documents.formats.blocks import Block, Paragraph, Title
from apps.documents.formats.html.reading import read_markup
from apps.documents.formats.inline import LeftOut
from apps.documents.formats.text import decode, read_text, require_text

_SHOWN_HEADERS = ("Subject", "From", "To", "Cc", "Date")


def read_mail(file: IO[bytes]) -> Iterator[Block]:
    require_text(file, may_be_mime=True)
    message = email.message_from_bytes(file.read().removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default)
    if not message.keys():
        raise Invalid("The file is no mail or saved page, though its name says so.")
    left_out = LeftOut()
    yield Title(str(message.get("Subject", "")))
    yield from _blocks_of_message(message, left_out)
    yield from left_out.omissions()


def _blocks_of_message(message: MIMEPart, left_out: LeftOut) -> Iterator[Block]:
    is_saved_page = message.get_content_type() == "multipart/related" and "To" not in message
    if not is_saved_page:
        yield Paragraph("\n".join(f"{name}: {message[name]}" for name in _SHOWN_HEADERS if name in message))
    yield from _blocks_of(message, left_out)


def _blocks_of(part: MIMEPart, left_out: LeftOut) -> Iterator[Block]:
    sort = part.get_content_type()
    if sort == "message/rfc822":
        yield from _blocks_of_message(part.get_content(), left_out)
    elif sort in ("multipart/alternative", "multipart/related"):
        # The other parts are the same text again, or the page's pictures, which its own reader names.
        if (body := part.get_body(("html", "plain"))) is None:
            left_out.add("a part that has no text")
        else:
            yield from _blocks_of(body, left_out)
    elif part.is_multipart():
        for child in part.iter_parts():
            yield from _blocks_of(child, left_out)
    elif sort == "text/html" and not part.is_attachment():
        yield from read_markup(_text_of(part) if part.get_content_charset() else _bytes_of(part), left_out)
    elif sort == "text/plain" and not part.is_attachment():
        yield from read_text(io.BytesIO(_text_of(part).encode()))
    else:
        left_out.add(f"the attachment {part.get_filename() or sort}")


def _text_of(part: MIMEPart) -> str:
    if not (charset := part.get_content_charset()):
        return decode(_bytes_of(part))
    try:
        return _bytes_of(part).decode(charset)
    except (LookupError, UnicodeDecodeError):
        raise Invalid(f"Its text is not in the encoding that it names, {charset}. Save it again.") from None


def _bytes_of(part: MIMEPart) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""
