import * as vscode from "vscode";
import type { Schemas } from "./gateway";
import type { History } from "./history";
import { label, when } from "./labels";
import { Problem } from "./problem";
import { open, resume } from "./sessions";

/** A span as `chronicle blame --json` prints it. It takes a clone, so no server gives one. */
interface Span {
  startLine: number;
  endLine: number;
  commit?: Schemas["v1Ref"];
  session?: Schemas["v1Session"];
  turnIndex?: number;
  turnTime?: string;
  prompt?: string;
}

const resumeButton = { iconPath: new vscode.ThemeIcon("debug-continue"), tooltip: "Resume in a terminal" };

function itemOf(span: Span): vscode.QuickPickItem & { span: Span } {
  const lines = span.endLine > span.startLine ? `Lines ${span.startLine}–${span.endLine}` : `Line ${span.startLine}`;
  const commit = span.commit ? `${span.commit.value?.slice(0, 7) ?? ""} ${span.commit.title ?? ""}` : "not committed";
  const turn = span.session ? `${span.session.title ?? ""}, turn ${(span.turnIndex ?? 0) + 1}` : "no session";
  return {
    span,
    label: label(`${lines}: ${turn}`),
    description: label(commit),
    detail: span.session && label(`${when(span.turnTime)} · asked: ${span.prompt ?? ""}`),
    buttons: span.session?.resumeCommand ? [resumeButton] : [],
  };
}

/** Says which sessions wrote the selected lines. Enter opens one at its turn, and its button resumes it. */
export async function blame(history: History, editor = vscode.window.activeTextEditor): Promise<void> {
  if (editor?.document.uri.scheme !== "file") {
    throw new Problem("Open a file first.");
  }
  if (editor.document.isDirty) {
    throw new Problem("Save the file first, so that its lines are numbered as they are on disk.");
  }
  const { start, end } = editor.selection;
  // A selection of whole lines ends at the start of the next.
  const last = end.line > start.line && end.character === 0 ? end.line : end.line + 1;
  const picker = vscode.window.createQuickPick<ReturnType<typeof itemOf>>();
  picker.title = "Why is this line here?";
  picker.busy = true;
  picker.onDidAccept(() => {
    const span = picker.activeItems[0]?.span;
    picker.hide();
    if (span?.session) {
      void open(span.session.id, span.turnIndex ?? 0);
    }
  });
  picker.onDidTriggerItemButton(({ item }) => {
    picker.hide();
    resume(history, item.span.session?.id);
  });
  picker.onDidHide(() => {
    picker.dispose();
  });
  picker.show();
  try {
    const printed = await history.run(["blame", "--json", "--", `${editor.document.uri.fsPath}:${start.line + 1}-${last}`]);
    picker.items = ((JSON.parse(printed) as { spans?: Span[] }).spans ?? []).map(itemOf);
    picker.busy = false;
  } catch (error) {
    picker.hide();
    throw error;
  }
}
