import * as vscode from "vscode";
import { Gateway, serverURL } from "./gateway";
import type { History } from "./history";
import { label } from "./labels";
import { Problem } from "./problem";

/** Asks for a token, and for the server if none is set. It keeps both only once the server has accepted the token. */
export async function signIn(history: History): Promise<void> {
  const typed =
    history.server ||
    (await vscode.window.showInputBox({
      title: "Sign in to Chronicle",
      prompt: "Your organisation's server. The history on this machine needs no sign-in.",
      placeHolder: "https://chronicle.example.com",
      ignoreFocusOut: true,
    }));
  if (!typed) {
    return;
  }
  const server = serverURL(typed);
  const pasted = await vscode.window.showInputBox({
    title: "Sign in to Chronicle",
    prompt: `Paste a token. You can create one on [the server's Connect page](${server}/connect). A plain "chronicle serve" has its own in serve.token.`,
    password: true,
    ignoreFocusOut: true,
  });
  const token = pasted?.trim().replace(/^bearer\s+/i, "");
  if (!token) {
    return;
  }
  if (!/^[!-~]+$/.test(token)) {
    throw new Problem("That is not a token, which is one word of plain characters. Copy it again.", "sign-in");
  }
  const { user } = await new Gateway(server, token).get("/v1/me", {});
  await history.keepToken(server, token);
  await vscode.workspace.getConfiguration("chronicle").update("server", server, vscode.ConfigurationTarget.Global);
  void vscode.window.showInformationMessage(label(`Signed in to ${server} as ${user ?? ""}.`));
}

export async function signOut(history: History): Promise<void> {
  if (!history.server) {
    throw new Problem("No server is set, so you are not signed in.");
  }
  await history.keepToken(history.server, undefined);
  void vscode.window.showInformationMessage("Signed out. The token works elsewhere until you revoke it on the server's Connect page.");
}
