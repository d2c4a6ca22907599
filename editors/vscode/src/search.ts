import { existsSync } from "node:fs";
import * as path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import * as vscode from "vscode";
import type { Gateway, Schemas } from "./gateway";
import { type History, tz } from "./history";
import { label, place, when } from "./labels";
import { Problem } from "./problem";
import { open, resume } from "./sessions";

interface Item extends vscode.QuickPickItem {
  id?: string;
}

const limit = 30;
/** How long typing must rest before it is searched for, in milliseconds. */
const rest = 150;
const resumeButton = { iconPath: new vscode.ThemeIcon("debug-continue"), tooltip: "Resume in a terminal" };

function itemOf({ session, matches }: Schemas["v1Hit"]): Item {
  return {
    id: session?.id,
    label: label(session?.title) || "Untitled session",
    description: label(`${place(session)} · ${when(session?.endTime)}`),
    detail: label(matches?.find((match) => match.field !== "MATCH_FIELD_TITLE")?.snippet),
    buttons: session?.resumeCommand ? [resumeButton] : [],
    alwaysShow: true, // the server has matched it, which the editor's own filter cannot tell
  };
}

async function find(gateway: Gateway, query: string, signal: AbortSignal): Promise<Item[]> {
  if (!query) {
    const { sessions = [] } = await gateway.get("/v1/sessions", { limit }, signal);
    return sessions.map((session) => itemOf({ session }));
  }
  await pause(rest, undefined, { signal });
  const { hits = [] } = await gateway.get("/v1/search", { query, limit, tz }, signal);
  return hits.map(itemOf);
}

/** Searches as the person types. Enter opens a session, and its button resumes it. */
export async function search(history: History, query = ""): Promise<void> {
  const gateway = await history.gateway();
  const pick = vscode.window.createQuickPick<Item>();
  let latest = new AbortController();
  const choice = new Promise<{ id?: string; resumes?: boolean }>((resolve, reject) => {
    const update = async (typed: string) => {
      latest.abort();
      const { signal } = (latest = new AbortController());
      pick.busy = true;
      try {
        const items = await find(gateway, typed.trim(), signal);
        pick.items = items.length > 0 ? items : [{ label: typed.trim() ? "No session matches" : "No sessions yet", alwaysShow: true }];
        pick.busy = false;
      } catch (error) {
        if (!signal.aborted) {
          reject(error instanceof Error ? error : new Error(String(error)));
        }
      }
    };
    pick.onDidChangeValue(update);
    pick.onDidAccept(() => {
      resolve({ id: pick.selectedItems[0]?.id });
    });
    pick.onDidTriggerItemButton(({ item }) => {
      resolve({ id: item.id, resumes: true });
    });
    pick.onDidHide(() => {
      resolve({});
    });
    Object.assign(pick, { title: "Chronicle", placeholder: "Search sessions by keyword, file, error or pull request", value: query });
    pick.show();
    void update(query);
  });
  const { id, resumes } = await choice.finally(() => {
    latest.abort();
    pick.dispose();
  });
  if (resumes) {
    resume(history, id);
  } else if (id) {
    await open(id);
  }
}

/** Searches for a file by the name that sessions know it by: its path in its repository, else in the workspace. */
export async function searchFile(history: History, file = vscode.window.activeTextEditor?.document.uri): Promise<void> {
  if (file?.scheme !== "file") {
    throw new Problem("Open a file first.");
  }
  let name = vscode.workspace.asRelativePath(file, false);
  for (let folder = path.dirname(file.fsPath); folder !== path.dirname(folder); folder = path.dirname(folder)) {
    if (existsSync(path.join(folder, ".git"))) {
      name = path.relative(folder, file.fsPath);
      break;
    }
  }
  await search(history, `"${name.replaceAll(path.sep, "/").replaceAll('"', " ")}"`);
}
