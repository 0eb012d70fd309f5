// What the page asks of crates/grundy-web, and what comes back.

export type Outcome = "win" | "loss" | "draw";
export type Basis = "theorem" | "computed" | "proved" | "conjectured";
export type Player = "human" | "computer";
/** Two opposite corners, as indices of cells. */
export type Area = [number, number];

export interface Context {
  misere: boolean;
  seconds: number;
  files: Record<string, string>;
}

export interface Failure {
  message: string;
  line: number | null;
  kind: "input" | "time" | "limit" | "stopped" | "download";
}

export interface Progress {
  unit: string;
  done: number;
  total: number | null;
}

export interface GameInfo {
  name: string;
  example: string;
}

export interface Move {
  text: string;
  to: string;
}

export interface Rules {
  games: { game: string; rule: string }[];
  goal: string;
  /** What was assumed in reading the games. */
  notes: string[];
}

export interface Solved {
  solution: {
    position: string;
    outcome: Outcome | null;
    grundy: string | null;
    /** Only a scored game has one. */
    lead?: string;
    remoteness?: number;
    basis: Basis | null;
    moves: Move[];
    moves_complete: boolean;
    explanation: string;
    line?: { turns: Move[]; complete: boolean };
  };
  game: string;
  rules: Rules;
  misere: boolean;
  stop: Failure | null;
}

export interface Entry {
  position: string;
  outcome: Outcome;
  grundy: string | null;
  lead?: string | null;
  /** Its place along each axis. */
  offsets: number[];
}

/** Its Grundy value or its lead, if the chart shows values. */
export function valueIn({ grundy, lead }: Entry): string | null {
  return grundy ?? lead ?? null;
}

export interface Axis {
  name: string;
  labels: string[];
}

export interface Chart {
  game: string;
  ranges: string;
  overviews: string[];
  /** The same ranges without their ends, for a formula. */
  domain: string;
  axes: Axis[];
  misere: boolean;
  notes: string[];
  has_values: boolean;
  /** Its values are then leads. */
  is_scored: boolean;
  has_period: boolean;
  values: boolean;
  entries: Entry[];
  is_cut: boolean;
  stop: Failure | null;
}

export interface Guessed {
  guess: { found: boolean; formula: string | null; python: string | null; basis: Basis | null };
  text: string;
  cpp: string | null;
  stop: Failure | null;
}

export interface Checked {
  check: { verdict: "refuted" | "holds" | "proved" | null; counterexample: string | null };
  text: string;
  stop: Failure | null;
}

export interface Choice extends Move {
  typed: string;
  clicks: number[];
  area: Area | null;
  /** What it acts on, if that is no area. */
  cells: number[];
}

export interface Diagram {
  name: string;
  position: string;
  surface:
    | "heap"
    | "track"
    | "bar"
    | "chessboard"
    | "grid"
    | "coins"
    | "stairs"
    | "graph"
    | "digraph";
  rows: number[];
  columns: number[];
  cells: { piece: string; name: string }[];
  points: [number, number][];
  links: [number, number][];
  tiles: [Player, Area][];
  choices: Choice[];
}

export interface Turn {
  setup: { position: string; level: number | null; computer_starts: boolean; seed: number };
  plies: string[];
  moves: string[];
  replied: boolean;
}

export interface Ply extends Move {
  player: Player;
  reason: string | null;
  typed: string;
}

export interface Match {
  position: string;
  rules: Rules;
  instructions: string;
  to_move: Player;
  is_over: boolean;
  winner: Player | null;
  review: string | null;
  points: Record<Player, string> | null;
  scene: { diagrams: Diagram[]; listed: Choice[]; is_complete: boolean };
  plies: Ply[];
}

/** Each question, with its answer. */
export interface Questions {
  games: [Record<string, never>, GameInfo[]];
  solve: [{ position: string; line: boolean }, Solved];
  chart: [{ game: string; ranges: string; board: boolean; values: boolean | null }, Chart];
  period: [{ game: string }, { text: string; stop: Failure | null }];
  guess: [{ domain: string; values: boolean }, Guessed];
  check: [{ domain: string; values: boolean; formula: string }, Checked];
  graph: [{ position: string; depth: number | null }, { svg: string; text: string }];
  remoteness: [{ position: string }, Pick<Solved, "solution" | "stop">];
  lean: [
    { domain: string; values: boolean; formula: string | null },
    { code: string | null; reason: string | null },
  ];
  play: [Turn, Match];
  hint: [Turn, { text: string; move: Move | null }];
  why: [Turn, string];
}

export type Message =
  | { answer: unknown }
  | { failure: Failure }
  | { progress: Progress }
  | { printed: string }
  | { crash: string };
