// The Explore view.

import { go, link, playing, state, update } from "./address.ts";
import { ChartPanel } from "./chart.ts";
import { anchor, button, byId, type Child, element, fill, onSubmit } from "./dom.ts";
import { gamePicker } from "./games.ts";
import { attempt, notice } from "./notice.ts";
import { badge, prose, sentence } from "./prose.ts";
import type { Move, Solved } from "./protocol.ts";
import { ask } from "./solver.ts";

const VERDICTS = {
  win: "The player to move wins",
  loss: "The player to move loses",
  draw: "A draw: neither player can force a win",
  unknown: "The winner is not known",
};

const position = byId("explore-position", "input");
const card = byId("solution", "div");
const chart = new ChartPanel(byId("explore-chart", "div"));
const explore = (text: string) => go({ ...playing(text), view: "explore" });
const showPicker = gamePicker(
  byId("explore-games", "div"),
  {
    Nim: "nim 3 5 7",
    Wythoff: "wythoff 9 13",
    Kayles: "kayles 10^18",
    "Subtract a square": "subtract:squares 50",
    "Grundy's game": "grundys-game 41",
    "A sum of games": "wythoff 2 7 + kayles 9 + nim 3",
  },
  explore,
);

/** The last whole answer, kept while only the picture's settings change. */
let kept: { question: string; solved: Solved } | undefined;

function moveList(tag: "ul" | "ol", moves: Move[]): HTMLElement {
  const item = ({ text, to }: Move) =>
    element(
      "li",
      "",
      element("span", "", sentence(text)),
      anchor(link({ position: to, moves: [] }), "code", to),
    );
  return element(tag, "moves", ...moves.map(item));
}

function verdict({ outcome, lead }: Solved["solution"]): string {
  return lead === "0" ? "A draw: the points end level" : VERDICTS[outcome ?? "unknown"];
}

function winningMoves(solution: Solved["solution"]): Child[] {
  const { outcome, lead, moves, moves_complete: isComplete } = solution;
  if (outcome !== "win" && !lead) return [];
  const kind = lead ? "Best" : "Winning";
  if (moves.length === 0)
    return [
      element(
        "p",
        "",
        isComplete ? "The game is already over." : `No ${kind.toLowerCase()} move is known.`,
      ),
    ];
  const title = `${kind} ${moves.length === 1 && isComplete ? "move" : "moves"}`;
  return [element("h3", "", title, !isComplete && " (there may be more)"), moveList("ul", moves)];
}

async function playOut(place: HTMLElement, signal: AbortSignal): Promise<void> {
  const show = async () => {
    const { solution } = await ask("solve", { position: state.position, line: true }, signal);
    const { line, lead, outcome } = solution;
    const title =
      lead || outcome === "draw" ? "With perfect play" : "One way for the winner to win";
    const ending = !line?.complete && element("p", "quiet", "The game goes on from there.");
    fill(place, element("h3", "", title), moveList("ol", line?.turns ?? []), ending);
  };
  await attempt(signal, show, (failure) =>
    fill(
      place,
      notice(failure, () => playOut(place, signal)),
    ),
  );
}

function draw({ solution, misere, stop }: Solved, signal: AbortSignal): void {
  const fact = (name: string, value: Child) =>
    value && element("div", "", element("dt", "", name), element("dd", "", value));
  const line = element("div", "line-of-play");
  fill(
    card,
    element("p", "code quiet understood", solution.position, misere && " (misère)"),
    element("h2", `verdict ${solution.outcome}`, verdict(solution)),
    element(
      "dl",
      "facts",
      fact("Grundy value", solution.grundy),
      fact("Lead", solution.lead),
      fact("Basis", solution.basis && badge(solution.basis)),
    ),
    stop && notice(stop, () => update({})),
    ...winningMoves(solution),
    element("h3", "", "Why"),
    element("div", "prose", ...prose(solution.explanation)),
    element(
      "div",
      "row",
      anchor(link(playing(solution.position)), "button primary", "Play this position"),
      solution.outcome && button("Show a perfect game", () => playOut(line, signal)),
    ),
    line,
  );
}

export async function showExplore(signal: AbortSignal): Promise<void> {
  position.value = state.position;
  void showPicker(state.position);
  card.ariaBusy = "true";
  chart.dim();
  const question = JSON.stringify([state.position, state.misere, state.rules]);
  const solve = async () => {
    const solved =
      kept?.question === question
        ? kept.solved
        : await ask("solve", { position: state.position, line: false }, signal);
    kept = solved.stop ? undefined : { question, solved };
    draw(solved, signal);
    card.ariaBusy = null;
    await chart.show(solved.game, signal, solved.solution.position);
  };
  await attempt(signal, solve, (failure) => {
    fill(
      card,
      notice(failure, () => update({})),
    );
    card.ariaBusy = null;
    chart.hide();
  });
}

onSubmit(byId("explore-form", "form"), () => explore(position.value));
