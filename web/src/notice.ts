// What stands in the place of an answer that is missing or incomplete.

import { record, state, TIME_LIMITS } from "./address.ts";
import { reworded } from "./advice.ts";
import { button, element } from "./dom.ts";
import { Unanswered } from "./engine.ts";
import { prose, sentence } from "./prose.ts";
import type { Failure } from "./protocol.ts";

const NOTE = /^ *= (help|note): /;

export function notice(failure: Failure, retry: () => void): HTMLElement {
  const [first = "", ...rest] = reworded(failure.message).split("\n");
  const isNote = (line: string) => NOTE.test(line) || /^\p{Letter}/u.test(line);
  const notes = rest.filter(isNote);
  const excerpt = rest.filter((line) => !isNote(line) && !["", "|"].includes(line.trim()));
  const longer = TIME_LIMITS[TIME_LIMITS.indexOf(state.seconds) + 1];
  const allowMore = () => {
    record({ seconds: longer ?? state.seconds });
    retry();
  };
  return element(
    "div",
    `notice ${failure.kind}`,
    ...prose(failure.kind === "input" ? first : sentence(first)),
    excerpt.length > 0 && element("pre", "", excerpt.join("\n")),
    ...notes.flatMap((note) => prose(sentence(note.replace(NOTE, "")))),
    failure.kind === "stopped" && button("Try again", retry),
    // A browser remembers that a script failed to load, and the address holds all the work.
    failure.kind === "download" && button("Try again", () => location.reload()),
    failure.kind === "time" && longer && button("Allow more time", allowMore),
  );
}

/** Runs `work`, and hands on why it went unanswered, unless the page has moved on. */
export async function attempt(
  signal: AbortSignal,
  work: () => Promise<void>,
  failed: (failure: Failure) => void,
): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Unanswered)) throw error;
    failed(error.failure);
  }
}

/** A part of the page that is fetched only when it is wanted. */
export async function fetched<Part>(part: Promise<Part>, name: string): Promise<Part> {
  return part.catch(() => {
    throw new Unanswered({ kind: "download", message: `${name} could not be loaded.`, line: null });
  });
}
