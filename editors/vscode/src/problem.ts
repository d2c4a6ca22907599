/** What a person can do about a problem, from a button beside its message. */
export type Remedy = "sign-in" | "settings";

/** A Problem is a failure whose message says what to do next. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly remedy?: Remedy,
  ) {
    super(message);
  }
}

const buttons = {
  "sign-in": { title: "Sign In", command: "chronicle.signIn" },
  settings: { title: "Open Settings", command: "workbench.action.openSettings", arguments: ["chronicle."] },
};

/** Words any failure, and gives the editor command that may cure it. */
export function explain(error: unknown): { message: string; button?: { title: string; command: string; arguments?: string[] } } {
  const message = error instanceof Error ? error.message : String(error);
  return { message, button: error instanceof Problem && error.remedy ? buttons[error.remedy] : undefined };
}
