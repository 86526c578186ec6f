from apps.learning.conversations import Conversation, learn, memories_learned
from apps.learning.findings import learn_from_due_conversations
from apps.teams.policies import PolicyChange, change_policy


def finding(statement, **fields):
    return {"message": 1, "statement": statement, "kind": "fact", "replaces": None, "link": None, **fields}


def hand_over(actor, *turns, **fields):
    """Turns are texts that the user and the assistant say by turns, or else whole messages."""
    roles = ("user", "assistant")
    messages = [
        turn if isinstance(turn, dict) else {"role": roles[place % 2], "content": turn}
        for place, turn in enumerate(turns)
    ]
    return learn(actor, Conversation(messages=messages, **fields))


def learned(actor, learning):
    """Do the worker's part."""
    learn_from_due_conversations()
    learning.refresh_from_db()
    return memories_learned(actor, learning)


def set_policy(admin, **settings):
    return change_policy(admin, PolicyChange(**settings))
