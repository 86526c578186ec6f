"""What a text's wording shows of its purpose. Words are known in English, and question marks in any script."""

import re
from typing import NamedTuple

from apps.core.database import hash64
from apps.core.text import fold_case

#: A text shows its purpose early. Further on, a long one holds nearly any word.
_OPENING_CHARACTERS = 400
_QUESTION_MARKS = ("?", "\N{FULLWIDTH QUESTION MARK}", "\N{ARABIC QUESTION MARK}")
_RULE = re.compile(
    r"""
      (?:^[ *•-]*|[.!?:;,]\ )(?:please\ |so\ |and\ )?(?:always|never|don.t|do\ not|avoid|make\ sure|remember\ to)\b
    | \b(?:must|has\ to|(?:should|we|is|are)\ (?:always|never)|not\ allowed|mandatory)\b
    | \b(?:from\ now\ on|going\ forward|whenever\ i)\b
    | \b(?:prefers?|preference|(?:i.d|would)\ rather|i\ (?:\w+\ ){0,3}(?:dislike|hate|avoid|refuse))\b
    | \bi\ (?:\w+\ )?(?:(?:don.t|do\ not|can.t|cannot|never|only)\ (?:eat|drink|wear|like|enjoy|stand))\b
    | \b(?:allerg(?:y|ies|ic)|intoleran(?:t|ce)|aversion|phobia|(?:fear|afraid)\ of|not?\ interest(?:ed)?\ in)\b
    """,
    re.VERBOSE | re.MULTILINE,
)
_FIRST_PERSON = re.compile(r"\b(?:i|me|my)\b")
_CHANGE = re.compile(
    r"""\b(?:
      # It sets the present against the past,
      now|nowadays|these\ days|new|no\ longer|no\ more|any\ ?more|instead|used\ to|formerly|previously
    | as\ of|from\ (?:here|today)|effective|starting\ (?:today|this|next)
      # takes something back,
    | wrong|mistaken?|correction|retract\w*|actually|turn(?:s|ed)\ out
      # settles something,
    | decided|decision|agreed|compromise|settled\ on|introduced
      # replaces it,
    | update|(?:un)?changed|reset|t(?:ook|aken|akes)\ over|inherits|(?:moves?|switch(?:es)?)\ to
    | (?:updat|revis|adjust|correct|mov|switch|replac|renam|migrat|upgrad|reschedul|postpon|revert|revers)ed
      # alters an amount,
    | cut|(?:up|down)\ (?:to|from)
    | (?:rais|lower|reduc|increas|decreas|extend|shorten|bump|doubl|halv|improv|trimm|tighten|loosen|relax)ed
      # or ends it.
    | (?:stopp|end|dropp|remov|delet|retir|cancell?|lift|scrapp|abolish|deprecat|discontinu|decommission)ed
    )\b""",
    re.VERBOSE,
)


class Wording(NamedTuple):
    """What a text's wording shows. Each field is stored as a column of `TermList`."""

    digest: int
    holds_question: bool
    ends_in_question: bool
    sets_a_rule: bool
    is_personal: bool
    tells_of_change: bool


def wording_of(team_id: int, text: str) -> Wording:
    folded = fold_case(text)
    opening = text.lstrip()[:_OPENING_CHARACTERS].casefold()
    return Wording(
        digest=hash64(team_id, folded),
        holds_question=any(mark in text for mark in _QUESTION_MARKS),
        ends_in_question=folded.endswith(_QUESTION_MARKS),
        sets_a_rule=bool(_RULE.search(opening)),
        is_personal=bool(_FIRST_PERSON.search(opening)),
        tells_of_change=bool(_CHANGE.search(opening)),
    )
