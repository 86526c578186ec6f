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
    "recallMemory": 'key: "launch", scope: WORKSPACE',
    "storeKeyedMemory": 'input: {key: "launch", value: "Mine", scope: WORKSPACE, merge: APPEND}',
    "deleteKeyedMemory": 'key: "launch", scope: WORKSPACE',
    "conversation": 'taskId: "chat"',
    "clearAgent": 'agentId: "keeper"',
    "semanticMemory": 'agentId: "keeper"',
    "semanticMemoryHistory": 'agentId: "keeper"',
    "updateSemanticMemory": 'agentId: "keeper", input: {key: "launch", value: 1}',
    "deleteSemanticMemory": 'agentId: "keeper", key: "launch"',
    "revertSemanticMemory": 'agentId: "keeper", revision: 0',
    "recordFeedback": 'useCaseId: "leads", rowId: "1"',
    "recordFeedbackList": 'useCaseId: "leads"',
    "recordFeedbackHistory": 'useCaseId: "leads", rowId: "1"',
    "recordFeedbackSummary": 'useCaseId: "leads"',
    "recordFeedbackGuard": 'config: {useCaseIdInputKey: "u", rowIdInputKey: "r"}, stepInputData: {u: "leads", r: 1}',
    "setRecordFeedback": 'useCaseId: "leads", rowId: "1", input: {status: GOOD_FIT}',
    "clearRecordFeedback": 'useCaseId: "leads", rowId: "1"',
    "promoteFeedbackPattern": 'useCaseId: "leads", input: {status: NOT_FIT, content: "Mine"}',
    "agents": "",
    "tokens": "",
    "members": "",
    "auditLog": "",
    "configureAgent": 'agentId: "keeper", allowedTags: ["brand-a"]',
    "revokeToken": 'id: "$token"',
    "setMemberRole": 'username: "colleague", role: ADMIN',
    "removeMember": 'username: "colleague"',
}

#: These read and change nothing that is already stored.
AIMLESS = {"viewer", "embedding", "createToken", "addMessage"}

#: What is meant to cross tag scopes, though never teams: that a key is taken, and the guard's decision.
ACROSS_SCOPES = {"storeKeyedMemory", "recordFeedback", "recordFeedbackGuard"}
