// HTTP, with retries only where they cannot do anything twice.

import { TeamloreError } from "./errors.js";

export interface Settings {
  url: string;
  token: string;
  /** Act for this end user. */
  endUser?: string;
  /** Work in this project. */
  project?: string;
  /** For each attempt; 30,000 by default. */
  timeoutMs?: number;
  /** 3 by default. */
  retries?: number;
  fetch?: typeof fetch;
}

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 60_000;

export class Transport {
  readonly #settings: Settings;
  readonly #headers: Record<string, string>;

  constructor(settings: Settings) {
    const { url, token, endUser, project } = settings;
    if (!/^https?:\/\//.test(url) || !/^[!-~]+$/.test(token?.trim() ?? "")) {
      throw new TeamloreError("INVALID", "Give a url that begins with http:// or https://, and a token.");
    }
    // An id that is missing by mistake would otherwise mean the whole team.
    if ("endUser" in settings && (typeof endUser !== "string" || !endUser)) {
      throw new TeamloreError("INVALID", `An end user's id must be text that is not blank, not ${endUser}.`);
    }
    if ("project" in settings && (typeof project !== "string" || !project)) {
      throw new TeamloreError("INVALID", `A project's name must be text that is not blank, not ${project}.`);
    }
    this.#settings = settings;
    this.#headers = {
      "Content-Type": "application/json",
      Authorization: `Bearer ${token.trim()}`,
      ...(endUser && { "Teamlore-End-User": encodeURIComponent(endUser) }),
      ...(project && { "Teamlore-Project": encodeURIComponent(project) }),
    };
  }

  /** The reply's `data`. */
  async send<Data>(query: string, variables: object, isIdempotent: boolean): Promise<Data> {
    const body = JSON.stringify({ query, variables });
    for (let attempt = 0; ; attempt++) {
      let waitMs = FIRST_WAIT_MS * 2 ** attempt;
      try {
        const { response, text } = await this.#post(body);
        waitMs = Number(response.headers.get("Retry-After")) * 1000 || waitMs;
        return dataOf(response, text) as Data;
      } catch (error) {
        if (!mayRetry(error, isIdempotent) || attempt >= (this.#settings.retries ?? 3)) throw error;
      }
      await new Promise((resume) => setTimeout(resume, Math.min(waitMs, LONGEST_WAIT_MS)));
    }
  }

  async #post(body: string): Promise<{ response: Response; text: string }> {
    const { url, timeoutMs = 30_000, fetch: send = fetch } = this.#settings;
    try {
      const request = { method: "POST", headers: this.#headers, body, signal: AbortSignal.timeout(timeoutMs) };
      const response = await send(`${url.replace(/\/+$/, "")}/graphql`, request);
      return { response, text: await response.text() };
    } catch (cause) {
      throw new TeamloreError("UNAVAILABLE", `No answer from ${url} (${cause}). Check that it runs.`, { cause });
    }
  }
}

function dataOf(response: Response, text: string): unknown {
  const reply = parsed(text);
  const [first] = reply?.errors ?? [];
  if (first?.extensions?.code) throw new TeamloreError(first.extensions.code, first.message);
  if (reply?.data) return reply.data;
  const message = `${response.url} answered HTTP ${response.status}, and not as Teamlore does. Check the URL.`;
  throw new TeamloreError(response.status >= 500 ? "UNAVAILABLE" : "INTERNAL", message);
}

function parsed(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function mayRetry(error: unknown, isIdempotent: boolean): boolean {
  if (!(error instanceof TeamloreError)) return false;
  const neverConnected = (error.cause as { cause?: { code?: string } })?.cause?.code === "ECONNREFUSED";
  return error.code === "RATE_LIMITED" || (error.code === "UNAVAILABLE" && (isIdempotent || neverConnected));
}
