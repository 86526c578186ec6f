"""Store, search, and get the context for a task. On the server's machine it needs no settings."""

from teamlore import Teamlore

with Teamlore() as memory:
    memory.add("Refunds take five business days.", tags=["billing"])

    for hit in memory.search("how long do refunds take?", limit=3):
        print(f"{hit.score:.2f} {hit.memory.tier} {hit.memory.content}")

    print(memory.context("How many days do refunds take?").text)
