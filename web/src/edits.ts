// The rules that the user has typed, as the browser keeps them between visits.

import { keep, recall } from "./storage.ts";

const MOST_EDITS = 10;

/** The latest first. */
export function edits(): string[] {
  return recall("rules")?.split("\0") ?? [];
}

/** An edit replaces only the text that it began from, so a key in an example loses nothing. */
export function keepEdit(before: string, after: string): void {
  const others = edits().filter((text) => text !== before && text !== after);
  keep("rules", [after, ...others].slice(0, MOST_EDITS).join("\0"));
}
