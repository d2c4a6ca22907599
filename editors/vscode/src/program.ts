import { type ChildProcess, execFile, spawn } from "node:child_process";
import { homedir } from "node:os";
import { createInterface } from "node:readline";
import { Gateway } from "./gateway";
import { Problem } from "./problem";

/** A Program is the chronicle binary. It is never run through a shell. */
export class Program {
  readonly path: string;
  private child?: ChildProcess;
  private started?: Promise<Gateway>;

  constructor(
    path: string,
    private readonly env: NodeJS.ProcessEnv = process.env,
  ) {
    this.path = path.trim().replace(/^~(?=[\\/])/, homedir) || "chronicle";
  }

  /** Starts the program's own gateway, unless it is running. One that ended is started again. */
  gateway(): Promise<Gateway> {
    this.started ??= new Promise((resolve, reject) => {
      // It ends when its standard input does, and so never outlives the editor.
      const child = spawn(this.path, ["ui", "--attached"], this.options({}));
      this.child = child;
      let said = "";
      child.stderr.on("data", (chunk) => (said = (said + String(chunk)).slice(-2000)));
      createInterface(child.stdout).once("line", (line) => {
        try {
          const { url, token } = JSON.parse(line) as { url: string; token: string };
          resolve(new Gateway(url, token, true));
        } catch {
          reject(new Problem(`${this.path} is not Chronicle. Check the chronicle.path setting.`, "settings"));
          child.kill();
        }
      });
      child.once("error", (error) => {
        reject(this.failure(error, said));
      });
      child.once("close", () => {
        this.started = undefined;
        reject(this.failure(new Error(`${this.path} ended without a word. Check the chronicle.path setting.`), said));
      });
    });
    return this.started;
  }

  /** Runs a command to its end, and gives what it printed. */
  run(args: string[], env: NodeJS.ProcessEnv, signal?: AbortSignal): Promise<string> {
    return new Promise((resolve, reject) => {
      execFile(this.path, args, { ...this.options(env), signal, maxBuffer: 16 << 20 }, (error, stdout, stderr) => {
        if (error) {
          reject(this.failure(error, stderr));
        } else {
          resolve(stdout.trim());
        }
      });
    });
  }

  dispose(): void {
    this.child?.stdin?.end();
  }

  private options(env: NodeJS.ProcessEnv) {
    // Windows looks for a program in the working directory first, so that must not be a project's.
    return { env: { ...this.env, ...env }, cwd: homedir(), windowsHide: true };
  }

  private failure(error: Error & { code?: unknown }, said: string): Problem {
    if (error.code === "ENOENT") {
      return new Problem(`Cannot find the program "${this.path}". Install Chronicle, or set chronicle.path or chronicle.server.`, "settings");
    }
    return new Problem(said.trim() || error.message);
  }
}
