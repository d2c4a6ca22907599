import type { components, paths } from "./openapi";
import { Problem } from "./problem";

export type Schemas = components["schemas"];

/** The routes that take a method. */
type Routes<Method extends string> = { [Route in keyof paths]: paths[Route] extends Record<Method, object> ? Route : never }[keyof paths];
type Reply<Operation> = Operation extends { responses: { 200: { content: { "application/json": infer Body } } } } ? Body : never;
type Body<Operation> = Operation extends { requestBody: { content: { "application/json": infer Body } } } ? Body : never;
type Parameters<Operation> = Operation extends { parameters: { query?: infer Query; path?: infer Path } }
  ? (Query extends object ? Query : unknown) & (Path extends object ? Path : unknown)
  : never;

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

  get<Route extends Routes<"get">>(route: Route, parameters: Parameters<paths[Route]["get"]>, signal?: AbortSignal) {
    let path: string = route;
    const query = new URLSearchParams();
    for (const [name, value] of Object.entries(parameters as Record<string, string | number | undefined>)) {
      if (path.includes(`{${name}}`)) {
        path = path.replace(`{${name}}`, encodeURIComponent(value ?? ""));
      } else if (value) {
        query.set(name, String(value));
      }
    }
    return this.call<Reply<paths[Route]["get"]>>(`${path}?${query.toString()}`, undefined, signal);
  }

  post<Route extends Routes<"post">>(route: Route, body: Body<paths[Route]["post"]>, signal?: AbortSignal) {
    return this.call<Reply<paths[Route]["post"]>>(route, JSON.stringify(body), signal);
  }

  private async call<Answer>(target: string, body: string | undefined, signal?: AbortSignal): Promise<Answer> {
    let response: Response, text: string;
    try {
      response = await fetch(this.url + target, {
        method: body ? "POST" : "GET",
        body,
        headers: { "Content-Type": "application/json", ...(this.token && { Authorization: `Bearer ${this.token}` }) },
        redirect: "manual", // a redirect could take the token to another host
        signal: AbortSignal.any([AbortSignal.timeout(patience), ...(signal ? [signal] : [])]),
      });
      text = await response.text();
    } catch {
      signal?.throwIfAborted();
      throw new Problem(`Cannot reach ${this.url}. Check your network and the chronicle.server setting, and try again.`, "settings");
    }
    let answer: Schemas["rpcStatus"];
    try {
      answer = JSON.parse(text) as Schemas["rpcStatus"];
    } catch {
      throw new Problem(`${this.url} answered ${response.status}, and not as Chronicle does. Check the chronicle.server setting.`, "settings");
    }
    if (!response.ok) {
      throw this.refusal(response.status, answer.message ?? `status ${response.status}`);
    }
    return answer as Answer;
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
