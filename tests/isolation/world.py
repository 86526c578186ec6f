"""What an intruder must not reach: one of everything, tagged brand-b, with a marker in its text."""

from apps.core.actor import Role
from apps.feedback.records import NewFeedback, set_feedback
from apps.index.models import EmbeddingJob
from apps.memories.keys import KeyedValue, store_keyed
from apps.memories.models import Tier
from apps.search.inputs import TextToEmbed
from apps.search.searching import embed_text
from apps.semantic.trees import SemanticValue, write_value
from apps.teams.members import NewUser, create_user
from apps.teams.tokens import NewToken, create_token
from tests.support.cast import edit, embed_all, remember

MARKER = "zebrafish"
TAGS = ["brand-b"]


def build_world(owner):
    """The values that fill the placeholders of an operation's arguments."""
    common = {"tags": TAGS, "agent_id": "keeper", "source": "vault"}
    memory = remember(owner, f"The {MARKER} launch is secret", **common)
    edit(owner, memory, content=f"The {MARKER} launch plan is secret")
    remember(owner, f"The launch of {MARKER} is in May", tier=Tier.FACTS, **common)
    remember(owner, f"Is the {MARKER} launch on?", kind="message", thread="chat", **common)
    store_keyed(owner, KeyedValue(key="launch", value=MARKER, scope="workspace", tags=TAGS))
    write_value(owner, SemanticValue(agent_id="keeper", key="launch.name", value=MARKER))
    set_feedback(
        owner, NewFeedback(use_case_id="leads", row_id="1", status="not_fit", comment=MARKER, reasons=[MARKER])
    )
    create_user(owner, NewUser(username="colleague", role=Role.READER, password="a long phrase"))
    token = create_token(owner, NewToken(role=Role.READER, name=MARKER)).token
    embed_all()

    unembeddable = remember(owner, f"A {MARKER} that failed", **common)
    EmbeddingJob.objects.filter(memory_id=unembeddable.id).update(due_at=None)
    return {
        "memory": memory.id,
        "token": token.prefix,
        "vector": embed_text(owner, TextToEmbed(text="launch")).vector,
    }
