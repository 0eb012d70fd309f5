// An edge list that is typed, pasted or dropped on the page.

import { go, OWN_GRAPH, playing, state } from "./address.ts";
import { byId, fill, onSubmit } from "./dom.ts";
import { Unanswered } from "./engine.ts";
import { attempt, notice } from "./notice.ts";
import type { Failure } from "./protocol.ts";
import { ask } from "./solver.ts";
import { keep } from "./storage.ts";

/** It has to fit in the address. */
const MOST_BYTES = 200_000;
const TOO_LARGE: Failure = {
  kind: "limit",
  message: "An edge list on this page holds at most 200 kB. The command reads larger ones.",
  line: null,
};

const dialog = byId("own-graph", "dialog");
const [text, file] = [byId("edges", "textarea"), byId("edges-file", "input")];
const [game, tokens] = [byId("graph-game", "select"), byId("tokens", "input")];
const problem = byId("graph-notice", "div");
let reading = new AbortController();

/** The page's graph when the dialog was last opened. Unfinished typing lasts until that changes. */
let offered = "";

export function askForGraph(pasted?: string): void {
  text.value = pasted ?? (offered === state.edges ? text.value : state.edges);
  offered = state.edges;
  fill(problem);
  if (!dialog.open) dialog.showModal();
}

function failed(failure: Failure): void {
  fill(problem, notice(failure, start));
}

async function read(given: File | undefined): Promise<void> {
  if (!given) return;
  askForGraph();
  if (given.size > MOST_BYTES) return failed(TOO_LARGE);
  const bytes = new Uint8Array(await given.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  text.value = new TextDecoder(encoding).decode(bytes);
}

/** The position that the form describes, once the solver has read it. */
async function position(edges: string, signal: AbortSignal): Promise<string> {
  if (new Blob([edges]).size > MOST_BYTES) throw new Unanswered(TOO_LARGE);
  const name = `${game.value}:${OWN_GRAPH}`;
  let start = tokens.disabled ? name : `${name} ${tokens.value}`;
  if (!tokens.disabled && !tokens.value.trim()) {
    const listing = { game: name, ranges: "", board: false, values: false };
    start = (await ask("chart", listing, signal, { edges })).entries[0]?.position ?? name;
  }
  const setup = { position: start, level: null, computer_starts: false, seed: 0 };
  const turn = { setup, plies: [], moves: [], replied: false };
  return (await ask("play", turn, signal, { edges })).position;
}

function start(): void {
  reading.abort();
  reading = new AbortController();
  const edges = text.value.replace(/^\uFEFF/, "");
  const play = async () => {
    const changes = playing(await position(edges, reading.signal));
    keep("edges", edges);
    dialog.close();
    go({ ...changes, edges, ...(state.view === "explore" && { view: "explore" }) });
  };
  void attempt(reading.signal, play, failed);
}

onSubmit(byId("graph-form", "form"), start);
byId("graph-cancel", "button").onclick = () => dialog.close();
dialog.onclose = () => reading.abort();
file.onchange = () => read(file.files?.[0]);
game.onchange = () => {
  tokens.disabled = game.value !== "graph";
};
addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
addEventListener("drop", (event) => {
  // The editor takes a rule file that is dropped on it.
  if (event.defaultPrevented || !event.dataTransfer?.files.length) return;
  event.preventDefault();
  void read(event.dataTransfer.files[0]);
});
addEventListener("paste", (event) => {
  const pasted = event.clipboardData?.getData("text") ?? "";
  const isInPosition = event.target instanceof Element && event.target.matches("input.position");
  // A position has one line, unless it is a picture of a board or goes on after a plus.
  if (!isInPosition || !pasted.trim().includes("\n") || /^[.#]+$|\+/m.test(pasted)) return;
  event.preventDefault();
  askForGraph(pasted);
});
