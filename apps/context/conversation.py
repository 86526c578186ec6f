"""What a task says by itself, and what the turns before it add. The word lists are English."""

import re
from collections.abc import Sequence

from apps.context.markup import without_blocks
from apps.index.terms import stored_words
from apps.memories.memory_types import ASSISTANT_ROLES
from apps.memories.transcripts import Turn

_MOST_TURNS = 4
_ROLES_OF_MACHINERY = ("system", "developer", "tool", "function")
#: A turn names its subject early, and the time to embed a text grows with its length.
_CHARACTERS_OF_A_TURN = 130
_LONGEST_SMALL_TALK = 200
# A word that could be a subject, such as "leave" or "go", is listed only within a phrase.
_SMALL_TALK = re.compile(
    r"""\b(?:
      # Greetings and thanks,
      hi|hello|hey|(?:good\ )?(?:morning|afternoon|evening)|good\ ?night|(?:good)?bye|see\ you(?:\ later)?
    | have\ a\ (?:good|nice|great|lovely)\ \w+|(?:many\ )?thanks?(?:\ a\ lot)?|thx|ty|cheers|much|please|pls|sorry
    | how\ (?:are\ you(?:\ doing)?|(?:is|was)\ your\ day(?:\ going)?)(?:\ today)?|(?:been|was|are)\ (?:\w+\ )?helpful
      # agreeing or declining,
    | ok(?:ay)?|k|y|n|yes|yeah|yep|yup|nope|nah|sure|fine|good|great|cool|nice|perfect|lovely|awesome|excellent
    | (?:al)?right|exactly|correct|agreed|understood|lgtm|sounds|looks|makes\ sense|fair\ enough|got\ it|well\ done
    | that\ (?:works|worked|helps|helped)|that.?s\ (?:all|everything)|now|done|no\ (?:problem|worries)|never\ ?mind
    | h+m+|oh|ah|ha(?:ha)+|lol
      # and steering the work without naming it.
    | go\ (?:on|ahead|for\ it)|let.?s\ (?:go|do)|keep\ going|carry\ on|continue|proceed|next|try\ again
    | wait|stop|hold\ on|(?:a|one)\ (?:sec|second|moment|minute)|leave\ it|(?:that|this|other|first|second|last)\ one
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_CONTINUATION = re.compile(r"\W*(?:and|or|but|so|also|what about|how about)\b", re.IGNORECASE)
_BACK_REFERENCE = re.compile(
    r"\b(?:its?|that|this|those|these|them|they|their|he|she|his|her|him|there|same|too|as well|ones?|else|other)\b",
    re.IGNORECASE,
)


def has_a_subject(text: str) -> bool:
    """False for thanks, "go on" and the like, which a search would match with code and prose by accident."""
    return len(text) > _LONGEST_SMALL_TALK or any(stored_words(_SMALL_TALK.sub(" ", text)))


def continues(task: str) -> bool:
    """Whether it goes on from an earlier question, as "and on Sundays?" does."""
    return bool(_CONTINUATION.match(task))


def refers_back(task: str) -> bool:
    return continues(task) or bool(_BACK_REFERENCE.search(task))


def subject_of(recent: Sequence[Turn]) -> str:
    return "\n".join(turn.content for turn in turns_that_count(recent))


def turns_that_count(recent: Sequence[Turn]) -> list[Turn]:
    """The start of each turn of the last exchange, and of the one before it if the last is a follow-up too."""
    openings: list[Turn] = []
    for turn in reversed(recent):
        role = turn.role.lower()
        opening = without_blocks(turn.content).strip()[:_CHARACTERS_OF_A_TURN]
        if role in _ROLES_OF_MACHINERY or not has_a_subject(opening):
            continue
        openings.append(turn.model_copy(update={"content": opening}))
        names_its_subject = role not in ASSISTANT_ROLES and not refers_back(opening)
        if names_its_subject or len(openings) == _MOST_TURNS:
            break
    return openings[::-1]
