"""Mail, and pages that a browser has saved as one file. Both are MIME."""

import email
import email.policy
import io
from collections.abc import Iterator
from email.message import MIMEPart
from typing import IO

import webencodings

from apps.core.errors import Invalid
from apps.documents.formats.blocks import Block, Paragraph, Title
from apps.documents.formats.html.reading import read_markup
from apps.documents.formats.inline import LeftOut
from apps.documents.formats.text import decode, read_text, require_text

_SHOWN_HEADERS = ("Subject", "From", "To", "Cc", "Date")
_READABLE = ("text/html", "text/plain")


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
    elif part.is_multipart():
        for child in _shown_parts(part):
            yield from _blocks_of(child, left_out)
    elif sort == "text/html" and not part.is_attachment():
        yield from read_markup(_text_of(part) if part.get_content_charset() else _bytes_of(part), left_out)
    elif sort == "text/plain" and not part.is_attachment():
        yield from read_text(io.BytesIO(_text_of(part).encode()))
    else:
        left_out.add(f"the attachment {part.get_filename() or sort}")


def _shown_parts(whole: MIMEPart) -> list[MIMEPart]:
    parts = list(whole.iter_parts())
    match whole.get_content_subtype():
        case "alternative":  # The same text in several forms, the richest last.
            readable = [each for each in parts if each.is_multipart() or each.get_content_type() in _READABLE]
            return (readable or parts)[-1:]
        # The first part is the page. The rest are its pictures, styles and frames, which the HTML reader warns of.
        case "related":
            return [each for each in parts if each["Content-ID"] == whole.get_param("start", failobj="")] or parts[:1]
    return parts


def _text_of(part: MIMEPart) -> str:
    if not (charset := part.get_content_charset()):
        return decode(_bytes_of(part))
    try:
        # Mail programs read a label as browsers do: iso-8859-1 is Windows-1252, which has the euro sign and the dashes.
        encoding = webencodings.lookup(charset)
        return _bytes_of(part).decode(encoding.codec_info.name if encoding else charset)
    except (LookupError, UnicodeDecodeError):
        raise Invalid(f"Its text is not in the encoding that it names, {charset}. Save it again.") from None


def _bytes_of(part: MIMEPart) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""
