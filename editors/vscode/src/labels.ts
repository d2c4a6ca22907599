// Plain text for the editor's lists and notifications. Reports come from the gateway, as Markdown.

/** Gives one line that can neither control a terminal, nor make a link of brackets or an icon of `$(`. */
export function label(value = ""): string {
  return value
    .replace(/\s+/g, " ")
    .replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd")
    .replace(/([\]$])\(/g, "$1\u200b(")
    .trim();
}

export function when(time?: string): string {
  return time ? new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }) : "";
}

export function place(session?: { repository?: string; branch?: string; cwd?: string }): string {
  return [session?.repository || session?.cwd, session?.branch].filter(Boolean).join(" ");
}
