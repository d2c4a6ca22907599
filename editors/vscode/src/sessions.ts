import { homedir } from "node:os";
import * as vscode from "vscode";
import { type History, signalOf, tz } from "./history";
import { isSessionID } from "./links";
import { Problem } from "./problem";

/** The scheme of the read-only documents that show sessions. */
export const scheme = "chronicle";

function checked(id: unknown): string {
  if (!isSessionID(id)) {
    throw new Problem("That is not a session's id.");
  }
  return id;
}

export function documents(history: History): vscode.TextDocumentContentProvider {
  return {
    async provideTextDocumentContent(uri, cancellation) {
      const gateway = await history.gateway();
      const id = checked(uri.path.replace(/^\/|\.md$/g, ""));
      return gateway.transcript(id, tz, signalOf(cancellation));
    },
  };
}

/** Shows a session, scrolled to a turn if one is given. */
export async function open(id: unknown, turnIndex?: number): Promise<void> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.from({ scheme, path: `/${checked(id)}.md` }));
  const editor = await vscode.window.showTextDocument(document);
  const heading = turnIndex === undefined ? -1 : document.getText().indexOf(`\n## Turn ${turnIndex + 1}\n`);
  if (heading >= 0) {
    const start = document.positionAt(heading + 1);
    editor.selection = new vscode.Selection(start, start);
    editor.revealRange(editor.selection, vscode.TextEditorRevealType.AtTop);
  }
}

/** The terminal runs the program itself and no shell. The program, never a server, works out the agent's command. */
export function resume(history: History, id: unknown): void {
  const shellArgs = ["resume", "--local", "--", checked(id)];
  const terminal = vscode.window.createTerminal({ name: "Resumed session", shellPath: history.program.path, shellArgs, cwd: homedir(), isTransient: true });
  // The terminal closes with the program, and takes its message along.
  const closing = vscode.window.onDidCloseTerminal((closed) => {
    if (closed !== terminal) {
      return;
    }
    closing.dispose();
    if (closed.exitStatus?.code) {
      void vscode.window.showErrorMessage(`The session ended with an error. Run "chronicle resume ${checked(id)}" in a terminal to see why.`);
    }
  });
  terminal.show();
}
