import * as vscode from "vscode";
import { type History, signalOf, tz } from "./history";
import { block, prose } from "./markdown";
import { explain } from "./problem";
import * as reports from "./reports";

const help = "Ask about your past sessions, as in “What did I change yesterday?”, or use `/standup`, `/tips`, `/cost-tips` or `/search`.";

/** Answers `@chronicle` from the API alone. No language model of the editor's sees the request. */
export function chatHandler(history: History): vscode.ChatRequestHandler {
  return async ({ command, prompt }, _context, stream, cancellation) => {
    try {
      stream.progress("Looking through your history");
      const markdown = new vscode.MarkdownString(await respond(history, command, prompt.trim(), signalOf(cancellation)));
      markdown.isTrusted = { enabledCommands: [reports.openCommand] };
      stream.markdown(markdown);
    } catch (error) {
      if (!cancellation.isCancellationRequested) {
        const { message, button } = explain(error);
        stream.markdown(prose(message));
        if (button) {
          stream.button(button);
        }
      }
    }
  };
}

async function respond(history: History, command: string | undefined, words: string, signal: AbortSignal): Promise<string> {
  if (command === "reindex") {
    return block(await history.run(["reindex"], signal));
  }
  const gateway = await history.gateway();
  const period = { since: words.replace(/^(--)?since\s+/i, ""), tz };
  switch (command) {
    case "standup":
      return reports.standup(await gateway.get("/v1/standup", period, signal));
    case "tips":
      return reports.tips(await gateway.get("/v1/tips", period, signal));
    case "cost-tips":
      return reports.costTips(await gateway.get("/v1/cost-tips", period, signal));
    case "search":
      return words ? reports.hits(await gateway.get("/v1/search", { query: words, tz }, signal)) : "Say what to look for, as in `/search refund rounding`.";
    default:
      return words ? reports.answer(await gateway.post("/v1/ask", { question: words, tz }, signal)) : help;
  }
}
