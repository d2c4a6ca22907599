// The API's answers as Markdown.

import type { Schemas } from "./gateway";
import { block, code, highlighted, prose, text } from "./markdown";

/** The one command that a link in an answer may run. */
export const openCommand = "chronicle.open";

export function isSessionID(id: unknown): id is string {
  return typeof id === "string" && /^\w[\w.-]{0,127}$/.test(id);
}

function link(name: string, id?: string): string {
  return isSessionID(id) ? `[${name}](command:${openCommand}?${encodeURIComponent(JSON.stringify([id]))})` : name;
}

function joined(between: string, ...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(between);
}

export function when(time?: string): string {
  return time ? new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }) : "";
}

export function place(session?: { repository?: string; branch?: string; cwd?: string; folder?: string }): string {
  return joined(" ", session?.repository || session?.cwd || session?.folder?.split(/[\\/]/).pop(), session?.branch);
}

function dollars(amount = 0): string {
  return text(amount > 0 && amount < 0.005 ? "<$0.01" : `$${amount.toFixed(2)}`);
}

const headings: Partial<Record<Schemas["v1WorkStatus"], string>> = {
  WORK_STATUS_DONE: "Done",
  WORK_STATUS_IN_PROGRESS: "In progress",
  WORK_STATUS_EXPLORED: "Explored",
};

/** A standup has no links into the editor, so that it can be pasted anywhere. */
export function standup({ items = [], period, lastActiveTime }: Schemas["v1GetStandupResponse"]): string {
  const lines = [`**Standup since ${when(period?.startTime)}**`];
  items.forEach((item, i) => {
    if (item.status && item.status !== items[i - 1]?.status) {
      lines.push("", `**${headings[item.status] ?? ""}**`);
    }
    const files = (item.files ?? []).map((file) => code(file.path));
    lines.push(
      `- ${joined(" ", prose(item.summary), place(item) && `(${code(place(item))})`)}`,
      ...(item.also ?? []).map((also) => `  - Also: ${prose(also)}`),
      `  - ${joined(" · ", prose(item.reason), joined(" ", files.slice(0, 2).join(", "), files.length > 2 && `and ${files.length - 2} more`))}`,
    );
  });
  if (items.length === 0) {
    lines.push("", joined(" ", "Nothing in this period.", lastActiveTime && `You were last active on ${when(lastActiveTime)}.`));
  }
  // An invisible word joiner after the @ keeps a pasted @channel or @org/team from notifying anyone.
  return lines.join("\n").replace(/(?<![\p{L}\p{N}])@(?=[\p{L}\p{N}])/gu, "@\u2060");
}

function tip({ title, finding, advice, draft, saving, sessionIds = [] }: Schemas["v1Tip"], i: number): string {
  const basis = saving?.basis?.replace("SAVING_BASIS_", "").toLowerCase();
  return joined(
    "\n\n",
    `### ${i + 1}. ${prose(title)}`,
    prose(finding),
    `**Try this:** ${prose(advice)}`,
    draft && `${code(draft.path)}:\n\n${block(draft.content)}`,
    saving && `**Saves ${dollars(saving.dollars)}** (${text(basis)}). ${prose(saving.arithmetic)}`,
    `Seen in ${sessionIds.map((id) => link(text(id.slice(0, 8)), id)).join(", ")}`,
  );
}

export function tips({ tips = [], note }: Schemas["v1GetTipsResponse"]): string {
  return joined("\n\n", ...tips.map(tip), prose(note));
}

export function costTips({ drivers = [], tips = [], note }: Schemas["v1GetCostTipsResponse"]): string {
  return joined(
    "\n\n",
    drivers.length > 0 && "**Where it went**",
    drivers.map((driver) => `- ${prose(driver.name)}: ${dollars(driver.dollars)} (${Math.round(100 * (driver.share ?? 0))}%)`).join("\n"),
    ...tips.map(tip),
    tips.length > 1 && "The savings overlap, so do not add them up.",
    prose(note),
  );
}

function entry(i: number, session: Schemas["v1Session"] | undefined, excerpts: string[]): string {
  const heading = `${i + 1}. ${joined(" · ", link(text(session?.title) || "Untitled session", session?.id), code(place(session)), when(session?.endTime))}`;
  const resume = session?.resumeCommand ? [code(session.resumeCommand)] : [];
  return [heading, ...[...excerpts, ...resume].map((excerpt) => `    - ${excerpt}`)].join("\n");
}

export function hits({ hits = [], partial, total = 0 }: Schemas["v1SearchResponse"]): string {
  const entries = hits.map(({ session, matches = [] }, i) => {
    const inside = matches.filter((match) => match.field !== "MATCH_FIELD_TITLE");
    return entry(i, session, inside.map((match) => `“${highlighted(match.snippet, match.highlights)}”`));
  });
  return joined(
    "\n\n",
    hits.length === 0 && "No session matches. A question without `/search` goes by meaning.",
    partial && hits.length > 0 && "No session has all the words. These have some of them.",
    entries.join("\n"),
    total > hits.length && `These are the best ${hits.length} of ${total}.`,
  );
}

export function answer({ answer = "", sources = [], notices = [] }: Schemas["v1AskResponse"]): string {
  return joined(
    "\n\n",
    answer.split("\n").map(prose).join("  \n"),
    sources.length > 0 && "**Sources**",
    sources.map((source, i) => entry(i, source.session, [])).join("\n"),
    ...notices.map((notice) => `Note: ${prose(notice)}`),
  );
}

/** A whole session. Its prompts and responses are in code blocks, where no link or image takes effect. */
export function transcript(session: Schemas["v1Session"] | undefined, turns: Schemas["v1Turn"][]): string {
  const edited = (files: Schemas["v1File"][] = []) => files.filter((file) => file.edited).map((file) => `- edited ${code(file.path)}`);
  const ran = (calls: Schemas["v1ToolCall"][] = []) =>
    calls.filter((call) => call.command).map((call) => joined(" ", "- ran", code(call.command), call.errorLine && `and got ${code(call.errorLine)}`));
  return joined(
    "\n\n",
    `# ${text(session?.title)}`,
    joined(" · ", code(place(session)), when(session?.startTime), code(session?.resumeCommand)),
    ...turns.flatMap((turn) => [
      `## Turn ${(turn.index ?? 0) + 1}`,
      block(turn.prompt),
      [...edited(turn.files), ...ran(turn.toolCalls)].join("\n"),
      turn.response && block(turn.response),
    ]),
  );
}
