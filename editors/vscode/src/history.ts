import * as vscode from "vscode";
import { Gateway, serverURL } from "./gateway";
import { Program } from "./program";

/** History is where the extension's questions go: the server in the settings, or else the program on this machine. */
export class History implements vscode.Disposable {
  private current = new Program(setting("path"));
  private readonly watching = vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration("chronicle")) {
      this.current.dispose();
      this.current = new Program(setting("path"));
    }
  });

  constructor(private readonly secrets: vscode.SecretStorage) {}

  get program(): Program {
    return this.current;
  }

  /** The server's URL, or "" if none is set. */
  get server(): string {
    return setting("server") && serverURL(setting("server"));
  }

  async gateway(): Promise<Gateway> {
    return this.server ? new Gateway(this.server, await this.token()) : this.current.gateway();
  }

  /** Runs a command that needs this machine's logs or clones, against the server if there is one, and gives what it printed. */
  async run(args: string[], signal?: AbortSignal): Promise<string> {
    if (!this.server) {
      return this.current.run(args, {}, signal);
    }
    // A token in the editor's environment may be another server's, so it is not passed on.
    return this.current.run(args, { CHRONICLE_SERVER: this.server, CHRONICLE_TOKEN: await this.token() }, signal);
  }

  /** Tokens are kept by server, so that changing the setting sends none to the wrong place. */
  async keepToken(server: string, token: string | undefined): Promise<void> {
    await (token ? this.secrets.store(server, token) : this.secrets.delete(server));
  }

  dispose(): void {
    this.watching.dispose();
    this.current.dispose();
  }

  private token(): Thenable<string | undefined> {
    return this.secrets.get(this.server);
  }
}

function setting(name: "server" | "path"): string {
  return vscode.workspace.getConfiguration("chronicle").get(name, "").trim();
}

/** The time zone in which the person's days begin. */
export const tz = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Gives a signal that follows an editor's cancellation. */
export function signalOf(cancellation: vscode.CancellationToken): AbortSignal {
  const controller = new AbortController();
  cancellation.onCancellationRequested(() => {
    controller.abort();
  });
  return controller.signal;
}
