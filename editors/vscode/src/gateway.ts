import type { components, paths } from "./openapi";
import { Problem } from "./problem";

export type Schemas = components["schemas"];

/** The routes that take a method. */
type Routes<Method extends string> = { [Route in keyof paths]: paths[Route] extends Record<Method, object> ? Route : never }[keyof paths];
type Reply<Operation> = Operation extends { responses: { 200: { content: { "application/json": infer Body } } } } ? Body : never;
type Parameters<Operation> = Operation extends { parameters: { query?: infer Query; path?: infer Path } }
  ? (Query extends object ? Query : unknown) & (Path extends object ? Path : unknown)
  : never;

type Values = Record<string, string | number | undefined>;

const markdown = "text/markdown";

/** How long an answer may take, in milliseconds. The first on a machine waits for its logs to be imported. */
const patience = 120_000;

/** A Gateway calls Chronicle's REST API. Its routes and types come from the OpenAPI document. */
export class Gateway {
  readonly url: string;

  constructor(
    url: string,
    private readonly token: string | undefined,
    /** True if the gateway is the program on this machine, which has a login of its own. */
    private readonly local = false,
  ) {
    this.url = serverURL(url);
  }

  async get<Route extends Routes<"get">>(route: Route, parameters: Parameters<paths[Route]["get"]>, signal?: AbortSignal) {
    const { text } = await this.call(target(route, parameters as Values), "application/json", undefined, signal);
    return JSON.parse(text) as Reply<paths[Route]["get"]>;
  }

  /** Gives a report as the gateway renders it, in Markdown. */
  async report<Route extends Routes<"get">>(route: Route, parameters: Parameters<paths[Route]["get"]>, signal?: AbortSignal): Promise<string> {
    return (await this.call(target(route, parameters as Values), markdown, undefined, signal)).text;
  }

  /** Gives the answer to a question, in Markdown. */
  async answer(question: string, tz: string, signal?: AbortSignal): Promise<string> {
    const request: Schemas["v1AskRequest"] = { question, tz };
    return (await this.call(target("/v1/ask", { tz }), markdown, JSON.stringify(request), signal)).text;
  }

  /** Gives a whole session, in Markdown. */
  async transcript(id: string, tz: string, signal?: AbortSignal): Promise<string> {
    let whole = "";
    let pageToken: string | undefined;
    do {
      const { text, headers } = await this.call(target("/v1/sessions/{id}", { id, tz, pageToken }), markdown, undefined, signal);
      whole += text;
      pageToken = headers.get("Next-Page-Token") ?? undefined;
    } while (pageToken);
    return whole;
  }

  private async call(target: string, accept: string, body: string | undefined, signal?: AbortSignal): Promise<{ text: string; headers: Headers }> {
    let response: Response, text: string;
    try {
      response = await fetch(this.url + target, {
        method: body ? "POST" : "GET",
        body,
        headers: { Accept: accept, "Content-Type": "application/json", ...(this.token && { Authorization: `Bearer ${this.token}` }) },
        redirect: "manual", // a redirect could take the token to another host
        signal: AbortSignal.any([AbortSignal.timeout(patience), ...(signal ? [signal] : [])]),
      });
      text = await response.text();
    } catch {
      signal?.throwIfAborted();
      throw new Problem(`Cannot reach ${this.url}. Check your network and the chronicle.server setting, and try again.`, "settings");
    }
    if (response.ok && response.headers.get("Content-Type")?.startsWith(accept)) {
      return { text, headers: response.headers };
    }
    let answer: Schemas["rpcStatus"];
    try {
      answer = JSON.parse(text) as Schemas["rpcStatus"];
    } catch {
      throw new Problem(`${this.url} answered ${response.status}, and not as Chronicle does. Check the chronicle.server setting.`, "settings");
    }
    if (response.ok) {
      throw new Problem(`The Chronicle at ${this.url} is older than this extension. Upgrade it.`);
    }
    throw this.refusal(response.status, answer.message ?? `status ${response.status}`);
  }

  private refusal(status: number, cause: string): Problem {
    if (status === 401 && this.local) {
      return new Problem(`Your account refused this machine: ${cause}. Run "chronicle login" in a terminal, and reload the window.`);
    }
    if (status === 401) {
      return new Problem(`You are not signed in to ${this.url}: ${cause}. Run "Chronicle: Sign In".`, "sign-in");
    }
    return new Problem(status === 429 || status >= 500 ? `Chronicle cannot answer just now: ${cause}. Try again shortly.` : `Chronicle says: ${cause}.`);
  }
}

/** Fills in a route's path, and puts the other values in its query. */
function target(route: keyof paths, values: Values): string {
  let path: string = route;
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    if (path.includes(`{${name}}`)) {
      path = path.replace(`{${name}}`, encodeURIComponent(value ?? ""));
    } else if (value) {
      query.set(name, String(value));
    }
  }
  return `${path}?${query.toString()}`;
}

/** Gives a server's address in one spelling, if it is fit to send a token to. */
export function serverURL(typed: string): string {
  const address = typed.includes("://") ? typed.trim() : `https://${typed.trim()}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const loopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url?.hostname ?? "");
  if (!url || !(url.protocol === "https:" || (url.protocol === "http:" && loopback))) {
    throw new Problem(`The server must be an https URL, which "${typed}" is not.`, "settings");
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}
