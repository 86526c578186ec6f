export { Teamlore } from "./client.js";
export { TeamloreError, type ErrorCode } from "./errors.js";
export type { Context, ContextEntry, Hit, Learning, Memory, Page, Run } from "./results.js";
export type * as Schema from "./schema.js";
export type { Settings } from "./transport.js";
