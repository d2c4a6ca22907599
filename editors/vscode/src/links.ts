/** The one command that a link in an answer may run. */
export const openCommand = "chronicle.open";

const sessionID = "\\w[\\w.-]{0,127}";

export function isSessionID(id: unknown): id is string {
  return typeof id === "string" && new RegExp(`^${sessionID}$`).test(id);
}

/** Makes the gateway's links to sessions open them in the editor. */
export function withEditorLinks(markdown: string): string {
  return markdown.replace(
    new RegExp(`(?<!\\\\)\\]\\(/sessions/(${sessionID})\\)`, "g"),
    (_link, id: string) => `](command:${openCommand}?${encodeURIComponent(JSON.stringify([id]))})`,
  );
}
