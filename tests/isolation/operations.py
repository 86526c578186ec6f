"""Arguments that aim each GraphQL operation at the world. A new operation fails the suite until it is here."""

AIMED = {
    "memory": 'id: "$memory"',
    "memories": 'filter: {tags: ["brand-b", "brand-a"], statuses: [ACTIVE, REJECTED]}',
    "memoryStats": "",
    "searchMemories": 'query: "launch plan"',
    "searchByVector": "vector: $vector",
    "memoryContext": 'input: {task: "the secret launch plan", agentId: "keeper"}',
    "storeMemory": 'input: {content: "Mine", supersedes: "$memory"}',
    "storeMemories": 'inputs: [{content: "Is it?", kind: "message", thread: "chat", supersedes: "$memory"}]',
    "updateMemory": 'id: "$memory", input: {content: "Mine"}',
    "expireMemory": 'id: "$memory"',
    "promoteMemory": 'id: "$memory", tier: FACTS',
    "rejectMemory": 'id: "$memory"',
    "deleteMemory": 'id: "$memory"',
    "deleteMemories": 'filter: {source: "vault"}',
    "retryFailedEmbeddings": "",
    "agents": "",
    "tokens": "",
    "members": "",
    "auditLog": "",
    "configureAgent": 'agentId: "keeper", allowedTags: ["brand-a"]',
    "revokeToken": 'id: "$token"',
    "setMemberRole": 'username: "colleague", role: ADMIN',
    "removeMember": 'username: "colleague"',
}

#: These read and change nothing that is stored.
AIMLESS = {"viewer", "embedding", "createToken"}
