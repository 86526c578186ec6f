"""One agent's conversation, memories and vectors."""

from teamlore.memory import VectorMemoryStore, embed_text, get_memory_store

store = get_memory_store()
store.add_conversation(agent_name="auditor", role="assistant", content="Two queries are unescaped.", task_id="audit-7")
for entry in store.get_conversation_history(agent_name="auditor", limit=50):
    print(f"{entry.timestamp} - {entry.role}: {entry.content}")

vectors = VectorMemoryStore()
advice = "Pass values to the database as parameters"
vectors.store(agent_name="auditor", content=advice, embedding=embed_text(advice), memory_type="best_practice")
[best] = vectors.search(agent_name="auditor", query_embedding=embed_text("stopping SQL injection"), top_k=5)
print(f"{best['similarity']:.2f} {best['content']}")

print(f"Deleted {store.clear_agent_memory('auditor')}")
