// The page's whole state, kept in the address as #VIEW?KEY=VALUE&... with defaults left out.

import { edits, keepEdit } from "./edits.ts";
import { examples } from "./examples.ts";
import { recall } from "./storage.ts";

const VIEWS = ["play", "explore", "rules", "learn"] as const;
export const TIME_LIMITS = ["10", "60", "600"] as const;
const OPPONENTS = ["10", "8", "6", "3", "friend"] as const;
const SHOWN = ["", "winner", "values"] as const;
const FIRST_RULES = examples["examples/take_some.py"] ?? "";

/** The names under which every view knows the editor's text, and the pasted edge list. */
export const OWN_GAME = "rules.py";
export const OWN_GRAPH = "edges.txt";

/**
 * What "Your own game" opens with, and what `rules.py` means unless the address has rules of its
 * own. The Back button leaves it alone.
 */
let draft = edits()[0] ?? FIRST_RULES;

/** Marks a step of the history whose address is behind the draft. Browsers ration new addresses. */
const TYPING = "typing";
const VISITED = "visited";

export type State = ReturnType<typeof parse>;

function usesRules({ view, position }: { view?: string | undefined; position: string }): boolean {
  return view === "rules" || position.includes(OWN_GAME);
}

function parse(hash: string) {
  const [, view, query] = /^#?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  const fields = new URLSearchParams(query);
  const oneOf = <T>(choices: readonly [T, ...T[]], given: unknown) =>
    choices.find((choice) => choice === given) ?? choices[0];
  const position = fields.get("position") ?? "nim 3 5 7";
  // A link that uses rules and holds none means the first example. A bare #rules is no such link.
  const implied = query && usesRules({ view, position }) ? FIRST_RULES : draft;
  return {
    view: oneOf(VIEWS, view),
    position,
    misere: fields.has("misere"),
    opponent: oneOf(OPPONENTS, fields.get("opponent")),
    second: fields.has("second"),
    seed: Number(fields.get("seed")) >>> 0,
    /** The moves of both sides. */
    plies: fields.getAll("ply"),
    /** Further moves by the person alone. Play turns them into plies. */
    moves: fields.getAll("move"),
    ranges: fields.get("ranges") ?? "",
    show: oneOf(SHOWN, fields.get("show")),
    seconds: oneOf(TIME_LIMITS, fields.get("seconds")),
    section: fields.get("section") ?? "",
    rules: fields.get("rules") ?? implied,
    edges: fields.get("edges") ?? recall("edges") ?? "",
  };
}

const DEFAULTS: Record<string, unknown> = parse("");

export let state: Readonly<State> = parse(location.hash);
/** The address that the state was read from or written to. */
let known = location.hash;

/** The address of the present state, after these changes. It holds a file only if it needs it. */
export function link(changes: Partial<State> = {}): string {
  const { view, plies, moves, rules, edges, ...rest } = { ...state, ...changes };
  const fields = new URLSearchParams();
  for (const [key, value] of Object.entries(rest)) {
    if (value !== DEFAULTS[key]) fields.set(key, value === true ? "1" : String(value));
  }
  for (const ply of plies) fields.append("ply", ply);
  for (const move of moves) fields.append("move", move);
  if (usesRules({ view, ...rest })) fields.set("rules", rules);
  if (rest.position.includes(OWN_GRAPH)) fields.set("edges", edges);
  return String(fields) ? `#${view}?${fields}` : `#${view}`;
}

/** Changes the state without asking anything again, and without a step for the Back button. */
export function record(changes: Partial<State>): void {
  // A link or Back changes the address a moment before the page hears of it.
  if (location.hash !== known) return;
  state = { ...state, ...changes };
  draft = changes.rules ?? draft;
  if (!usesRules(state)) state = { ...state, rules: draft };
  history.replaceState("rules" in changes ? VISITED : history.state, "", link());
  known = location.hash;
  dispatchEvent(new Event("staterecord"));
}

/** Changes the state and redraws. */
export function update(changes: Partial<State>): void {
  record(changes);
  dispatchEvent(new Event("statechange"));
}

/** The same, as a step that the Back button undoes. */
export function go(changes: Partial<State>): void {
  if (link(changes) !== link()) history.pushState(VISITED, "", link(changes));
  known = location.hash;
  update(changes);
}

/** The changes that start a game from a position. */
export function playing(position: string): Partial<State> {
  return { view: "play", position, plies: [], moves: [], ranges: "", show: "" };
}

/** The changes that put other rules in the editor, and end any game by the old ones. */
export function ruledBy(rules: string): Partial<State> {
  const isStale = rules !== state.rules && state.position.includes(OWN_GAME);
  return { rules, ...(isStale && { plies: [], moves: [] }) };
}

/** The changes that a tab makes. */
export function viewing(view: State["view"]): Partial<State> {
  const fresh = view !== state.view && { ranges: "", show: "" as const, section: "" };
  return { view, ...fresh, ...(view === "rules" && ruledBy(draft)) };
}

/** Keeps each keystroke, since the address can follow only after a pause. */
export function typedRules(before: string, after: string): void {
  draft = after;
  keepEdit(before, after);
  if (history.state !== TYPING) history.replaceState(TYPING, "");
  dispatchEvent(new Event("staterecord"));
}

/** Takes up the rules of an address that is new, as opposed to one that Back has come to. */
function arrive(previous: string): void {
  const isNew = history.state === null && state.rules !== previous;
  if (history.state === TYPING) record(ruledBy(draft));
  else if (isNew || state.rules === edits()[0]) draft = state.rules;
  history.replaceState(VISITED, "");
}

arrive(draft);
addEventListener("hashchange", () => {
  const previous = state.rules;
  [state, known] = [parse(location.hash), location.hash];
  arrive(previous);
  dispatchEvent(new Event("statechange"));
});
