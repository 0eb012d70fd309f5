// The Explore view.

import { go, link, playing, state, update } from "./address.ts";
import { ChartPanel } from "./chart.ts";
import {
  anchor,
  button,
  byId,
  type Child,
  element,
  fill,
  onSubmit,
  svgImage,
  within,
} from "./dom.ts";
import { Unanswered } from "./engine.ts";
import { gamePicker } from "./games.ts";
import { helpButton } from "./help.ts";
import { attempt, notice } from "./notice.ts";
import { badge, prose, rulesInWords, sentence } from "./prose.ts";
import type { Move, Solved } from "./protocol.ts";
import { ask } from "./solver.ts";

const VERDICTS = {
  win: "The player to move wins",
  loss: "The player to move loses",
  draw: "A draw: neither player can force a win",
  unknown: "The winner is not known",
};

const form = byId("explore-form", "form");
const [position, misere] = [within(form, "position", "input"), within(form, "misere", "input")];
const [graphCard, graph] = [byId("graph-card", "details"), byId("graph", "div")];
const card = byId("solution", "div");
const chart = new ChartPanel(byId("explore-chart", "div"));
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

function explore(text: string): void {
  position.value = text;
  go({ ...playing(text), view: "explore" });
}

function moveList(tag: "ul" | "ol", moves: Move[]): HTMLElement {
  const item = ({ text, to }: Move) =>
    element(
      "li",
      "",
      element("span", "", sentence(text)),
      anchor(link({ position: to, plies: [], moves: [] }), "code", to),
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

async function timeIt(place: HTMLElement, signal: AbortSignal): Promise<void> {
  const retry = () => timeIt(place, signal);
  const show = async () => {
    const { solution, stop } = await ask("remoteness", { position: state.position }, signal);
    const { remoteness, line } = solution;
    if (remoteness === undefined)
      return fill(place, stop ? notice(stop, retry) : element("p", "", "A draw has no length."));
    const length = `${remoteness} ${remoteness === 1 ? "move" : "moves"}`;
    fill(
      place,
      element("h3", "", `Remoteness: ${length}, if the winner hurries and the loser holds out`),
      moveList("ol", line?.turns ?? []),
    );
  };
  await attempt(signal, show, (failure) => fill(place, notice(failure, retry)));
}

function revealGraph(): void {
  graphCard.open = true;
  graphCard.scrollIntoView();
}

/** Draws all the positions within reach, or else as many moves ahead as can be read. */
async function drawGraph(signal: AbortSignal): Promise<void> {
  if (!graphCard.open) return;
  const show = async ([depth = null, ...lesser]: (number | null)[]): Promise<void> => {
    try {
      const { svg, text } = await ask("graph", { position: state.position, depth }, signal);
      fill(graph, svgImage(svg, text));
    } catch (error) {
      const isRefused = error instanceof Unanswered && error.failure.kind === "input";
      if (!isRefused || lesser.length === 0) throw error;
      await show(lesser);
    }
  };
  await attempt(
    signal,
    () => show([null, 4, 3, 2, 1]),
    (failure) =>
      fill(
        graph,
        notice(failure, () => drawGraph(signal)),
      ),
  );
}

function draw({ solution, rules, misere, stop }: Solved, signal: AbortSignal): void {
  const fact = (name: string, value: Child, help?: Child) =>
    value && element("div", "", element("dt", "", name, help), element("dd", "", value));
  const line = element("div", "line-of-play");
  fill(
    card,
    element("p", "code quiet understood", solution.position, misere && " (misère)"),
    element("h2", `verdict ${solution.outcome}`, verdict(solution)),
    element(
      "dl",
      "facts",
      fact("Grundy value", solution.grundy, helpButton("values", "About Grundy values")),
      fact("Lead", solution.lead),
      fact(
        "Basis",
        solution.basis && badge(solution.basis),
        helpButton("basis", "About the basis"),
      ),
    ),
    element("div", "goal quiet", ...rulesInWords(rules)),
    stop && notice(stop, () => update({})),
    ...winningMoves(solution),
    element("h3", "", "Why"),
    element("div", "prose", ...prose(solution.explanation)),
    element(
      "div",
      "row",
      anchor(link(playing(solution.position)), "button primary", "Play this position"),
      solution.outcome && button("Show a perfect game", () => playOut(line, signal)),
      solution.outcome &&
        !solution.lead &&
        button("How long does it last?", () => timeIt(line, signal)),
      button("Draw its graph", revealGraph),
    ),
    line,
  );
}

export async function showExplore(signal: AbortSignal): Promise<void> {
  // What is being typed outlasts a change of the picture.
  if (position.defaultValue !== state.position)
    position.value = position.defaultValue = state.position;
  void showPicker(state.position);
  card.ariaBusy = "true";
  chart.dim();
  fill(graph);
  graphCard.ontoggle = () => drawGraph(signal);
  const question = JSON.stringify([state.position, state.misere, state.rules, state.edges]);
  const solve = async () => {
    const solved =
      kept?.question === question
        ? kept.solved
        : await ask("solve", { position: state.position, line: false }, signal);
    kept = solved.stop ? undefined : { question, solved };
    draw(solved, signal);
    card.ariaBusy = null;
    graphCard.hidden = false;
    await Promise.all([
      drawGraph(signal),
      chart.show(solved.game, signal, solved.solution.position),
    ]);
  };
  await attempt(signal, solve, (failure) => {
    fill(
      card,
      notice(failure, () => update({})),
    );
    card.ariaBusy = null;
    chart.hide();
    graphCard.hidden = true;
  });
}

onSubmit(form, () => explore(position.value));
misere.onchange = () => {
  const typed = position.value.trim() && position.value !== state.position;
  go({ ...(typed && playing(position.value)), view: "explore", misere: misere.checked });
};
