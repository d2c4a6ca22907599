// Whatever came from a log goes through one of these on its way into Markdown, and so stays text.

/** Gives one line, without the characters that control a terminal or reorder what is shown. */
export function line(value = ""): string {
  return value
    .replace(/\s+/g, " ")
    .replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd")
    .trim();
}

function escape(value: string): string {
  return unblock(value.replace(/[\\`*_[\]<>&|~$]/g, "\\$&"));
}

/** Keeps the start of a line from making it a heading or a list. */
function unblock(value: string): string {
  return value.replace(/^(\d*)([#+=.)-])/, "$1\\$2");
}

/** Gives a line of Markdown that shows a value as it is. */
export function text(value?: string): string {
  return escape(line(value));
}

/** Is like text for a line of a report, whose only markup is backticks around code. */
export function prose(value?: string): string {
  // A span must stand apart, so that its backticks cannot join with others into a different one.
  return line(value)
    .split(/((?<![`\\])`[^`]+`(?!`))/)
    .map((piece, i) => (i % 2 === 1 ? piece : escape(piece)))
    .join("");
}

/** Gives a run of backticks that is longer than any in a value. */
function fence(value: string, least: number): string {
  return "`".repeat((value.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));
}

export function code(value?: string): string {
  const content = line(value);
  const ticks = fence(content, 1);
  return content && (ticks.length > 1 ? `${ticks} ${content} ${ticks}` : ticks + content + ticks);
}

export function block(value = ""): string {
  const ticks = fence(value, 3);
  return `${ticks}text\n${value.trimEnd()}\n${ticks}`;
}

/** Gives a snippet with the ranges that matched in bold. The ranges count code points. */
export function highlighted(snippet = "", ranges: { start?: number; end?: number }[] = []): string {
  const points = Array.from(snippet.replace(/\s/g, " "));
  const piece = (from: number, to?: number) => escape(line(`x${points.slice(from, to).join("")}x`)).slice(1, -1);
  let result = "";
  let at = 0;
  for (const { start = 0, end = 0 } of ranges) {
    // Markdown ends bold text only at the edge of a word.
    if (start >= at && end > start && (start > at || at === 0) && /^[\p{L}\p{N}]{2}$/u.test(`${points[start] ?? ""}${points[end - 1] ?? ""}`)) {
      result += `${piece(at, start)}**${piece(start, end)}**`;
      at = end;
    }
  }
  return unblock((result + piece(at)).trim());
}

/** Gives plain text for a notification, which would make a link of brackets, or a list, which would make an icon of `$(`. */
export function label(value?: string): string {
  return line(value).replace(/([\]$])\(/g, "$1\u200b(");
}
