"""What a query's wording shows of what it is after. Words are known in English."""

import re

_READ_CHARACTERS = 2000
_ABOUT_THE_ASSISTANT = re.compile(
    r"""\b(?:
      (?:did|have|had)(?:n.t)?\ you | the\ assistant
    | you(?:.ve|\ have|\ had)?(?:\ just|\ once|\ previously)?
      \ (?:\w+[^\We]ed|said|told|gave|wrote|sent|made|found|chose)
    | your\ (?:\w+\ )?(?:advice|answer|recommendation|reply|suggestion)s?
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_THE_PAST = re.compile(r"\b(?:did|was|were|had|happened|ever|originally|previously|used to)\b", re.IGNORECASE)
_A_FACT = re.compile(r"\b(?:have (?:i|we|you)|how (?:many|much|long|often))\b", re.IGNORECASE)


def asks_what_the_assistant_said(query: str) -> bool:
    return bool(_ABOUT_THE_ASSISTANT.search(query[:_READ_CHARACTERS]))


def asks_about_the_past(query: str) -> bool:
    return bool(_THE_PAST.search(query[:_READ_CHARACTERS]))


def asks_for_help(query: str) -> bool:
    """Whether a query asks for help, not to recall something. Only then does a standing rule apply to the answer."""
    return not asks_about_the_past(query) and not _A_FACT.search(query[:_READ_CHARACTERS])
