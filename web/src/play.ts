// The Play view.

import { go, playing, record, type State, state, update } from "./address.ts";
import { byId, element, fill, onSubmit, within } from "./dom.ts";
import { gamePicker } from "./games.ts";
import { attempt, notice } from "./notice.ts";
import { prose, sentence } from "./prose.ts";
import type { Match, Ply } from "./protocol.ts";
import { ask } from "./solver.ts";
import { nameOf, Stage, turn } from "./stage.ts";

const form = byId("play-form", "form");
const [position, misere] = [within(form, "position", "input"), within(form, "misere", "input")];
const [opponent, second] = [byId("opponent", "select"), byId("second", "input")];
const [whyCard, why] = [byId("why-card", "details"), byId("why", "div")];
const [logCard, log] = [byId("log-card", "details"), byId("log", "ol")];

const showPicker = gamePicker(
  byId("play-games", "div"),
  {
    Nim: "nim 3 5 7",
    Kayles: "kayles 11",
    Chomp: "chomp 4x7",
    "Wythoff's queen": "wythoff 9 13",
    Dominoes: "cram 4x5",
    "Fibonacci Nim": "fibonacci-nim 20",
    "Count to 21": "count-to:21,3",
  },
  setUp,
);

/** The position that still wants its explanation, and the search for that. */
let unexplained: Match | undefined;
let explaining = new AbortController();
/** Whether the next board is a new one that was asked for, and so should be in sight. */
let isNewBoard = false;

const stage = new Stage({
  update,
  record,
  restart: () => go(newGame()),
  drawn(match) {
    const entry = ({ player, text }: Ply) =>
      element("li", "", element("b", player, nameOf(player, state)), ` ${sentence(text)}`);
    logCard.hidden = match.plies.length === 0;
    fill(log, ...match.plies.map(entry));
    log.scrollTop = log.scrollHeight;
    if (isNewBoard) stage.element.scrollIntoView({ block: "nearest" });
    isNewBoard = false;
  },
  async urgently(work) {
    explaining.abort();
    await work().finally(() => void explain());
  },
});

function setUp(text: string): void {
  isNewBoard = true;
  go(playing(text));
}

function seedFor(level: State["opponent"]): number {
  return ["10", "friend"].includes(level) ? 0 : Math.floor(Math.random() * 1e6);
}

function newGame(): Partial<State> {
  return { plies: [], moves: [], seed: seedFor(state.opponent) };
}

/** A setting applies to the position in the field, even if that is not set up yet. */
function change(setting: Partial<State>): void {
  const typed = position.value.trim() && position.value !== state.position;
  go({ ...(typed && playing(position.value)), ...setting });
}

async function explain(): Promise<void> {
  if (!unexplained || !whyCard.open) return;
  explaining.abort();
  explaining = new AbortController();
  const { signal } = explaining;
  const over = "The game is over.\nUndo takes back a move, and New game starts again.";
  const work = async () => {
    const text = unexplained?.is_over ? over : await ask("why", turn(state), signal);
    fill(why, ...prose(text.replace("\n", "\n\n")));
    unexplained = undefined;
  };
  await attempt(signal, work, (failure) => fill(why, notice(failure, explain)));
  if (!signal.aborted) why.ariaBusy = null;
}

export async function showPlay(signal: AbortSignal): Promise<void> {
  [position.value, opponent.value, second.checked] = [state.position, state.opponent, state.second];
  fill(byId("starter", "span"), `${nameOf("computer", state)} starts`);
  void showPicker(state.position);
  why.ariaBusy = "true";
  signal.addEventListener("abort", () => {
    unexplained = undefined;
    explaining.abort();
  });
  const match = await stage.show(state, signal);
  if (signal.aborted) return;
  unexplained = match;
  whyCard.hidden = !match;
  if (!match && state.plies.length === 0) logCard.hidden = true;
  await explain();
}

byId("play-columns", "div").prepend(stage.element);
whyCard.before(stage.remark);
whyCard.ontoggle = explain;
onSubmit(form, () => setUp(position.value));
misere.onchange = () => change({ misere: misere.checked });
second.onchange = () => change({ ...newGame(), second: second.checked });
opponent.onchange = () => {
  const level = opponent.value as State["opponent"];
  change({ opponent: level, seed: seedFor(level) });
};
