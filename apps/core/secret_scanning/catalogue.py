"""Kingfisher's catalogue of several hundred providers' keys. It is only asked to match, so it calls no provider."""

import functools
from collections.abc import Iterator

import regex
from django.conf import settings
from kingfisher_sdk import Rules, Scanner

from apps.core.secret_scanning.values import Secret, is_placeholder

#: These rules match placeholders, or take in the text around a secret. Our own finders cover the same secrets.
_RULES_NOT_USED = regex.compile(r"generic|private-?key|curl|jwt|uri|url|connection")
#: A few rules take quadratic time on a text that repeats their opening, so a long text is read in windows.
_WINDOW = 16_000
_OVERLAP = 1000
_REST_OF_THE_WORD = regex.compile(r"[\w-]*", regex.ASCII)


@functools.cache
def load_catalogue() -> Scanner:
    """Compiling the rules takes some ten seconds, so the result is kept on disk."""
    return Scanner(Rules(cache_dir=settings.SECRET_RULES_CACHE), base64=False)


def find_in_catalogue(text: str) -> Iterator[Secret]:
    for start in range(0, max(len(text) - _OVERLAP, 1), _WINDOW - _OVERLAP):
        for secret in _find_in_window(text[start : start + _WINDOW]):
            yield secret._replace(start=start + secret.start, end=start + secret.end)


def _find_in_window(text: str) -> Iterator[Secret]:
    data = text.encode(errors="replace")
    findings = [each for each in load_catalogue().scan(data) if each.visible]
    # Findings are placed in bytes. Going through them in order counts each character once.
    offset = start = 0
    for finding in sorted(findings, key=lambda each: each.location["start_offset"]):
        start += len(data[offset : finding.location["start_offset"]].decode(errors="ignore"))
        offset, secret = finding.location["start_offset"], finding.secret
        name = regex.split(r"[./]", finding.rule_id.rstrip(".0123456789"))[-1]
        if text.startswith(secret, start) and not (_RULES_NOT_USED.search(name) or is_placeholder(secret)):
            rest = _REST_OF_THE_WORD.match(text, start + len(secret))
            yield Secret(name.replace("-", " ").title(), start, rest.end() if rest else start + len(secret))
