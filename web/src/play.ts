// The Play view.

import { go, playing, type State, state, update } from "./address.ts";
import { drawBoard, markMove } from "./board.ts";
import { button, byId, element, fill, onSubmit } from "./dom.ts";
import { gamePicker, ruleOf } from "./games.ts";
import { attempt, notice } from "./notice.ts";
import { prose, sentence } from "./prose.ts";
import type { Failure, Match, Player, Turn } from "./protocol.ts";
import { ask } from "./solver.ts";

/** Long enough to see one's own move, and then what the computer is about to take. */
const PAUSE_MILLISECONDS = 650;
/** An explanation that is slower than this is not asked for between the two moves. */
const QUICK_MILLISECONDS = 300;

const position = byId("play-position", "input");
const opponent = byId("opponent", "select");
const second = byId("second", "input");
const [heading, goal] = [byId("turn", "h2"), byId("goal", "p")];
const [hint, undo, restart] = [
  byId("hint", "button"),
  byId("undo", "button"),
  byId("restart", "button"),
];
const [problem, remark] = [byId("play-notice", "div"), byId("remark", "div")];
const [listed, typedForm, typed] = [
  byId("listed", "div"),
  byId("typed-form", "form"),
  byId("typed", "input"),
];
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
  (picked) => go(playing(picked)),
);

let hasJustMoved = false;
let isWhyQuick = true;

function turn(replied: boolean, moves = state.moves): Turn {
  const level = state.opponent === "friend" ? null : Number(state.opponent);
  const computerStarts = state.second && level !== null;
  return {
    setup: { position: state.position, level, computer_starts: computerStarts, seed: state.seed },
    moves,
    replied,
  };
}

function isComputers({ to_move, is_over }: Match): boolean {
  return !is_over && to_move === "computer" && state.opponent !== "friend";
}

function move(text: string): void {
  hasJustMoved = true;
  update({ moves: [...state.moves, text] });
}

function newGame(changes: Partial<State> = {}): void {
  const isRandom = !["10", "friend"].includes(changes.opponent ?? state.opponent);
  update({ ...changes, moves: [], seed: isRandom ? Math.floor(Math.random() * 1e6) : 0 });
}

function nameOf(player: Player): string {
  const [person, other] = state.opponent === "friend" ? ["Blue", "Orange"] : ["You", "Computer"];
  return player === "human" ? person : other;
}

function headline(match: Match): string {
  const player = match.is_over ? match.winner : match.to_move;
  if (!player) return "A draw";
  if (state.opponent === "friend")
    return `${nameOf(player)} ${match.is_over ? "wins!" : "to move"}`;
  if (match.is_over) return player === "human" ? "You win!" : "The computer wins";
  return player === "human" ? "Your move" : "The computer's move";
}

function score({ points }: Match): string {
  if (!points) return "";
  return `${nameOf("human")}: ${points.human}. ${nameOf("computer")}: ${points.computer}.`;
}

function draw(match: Match, rule: string): void {
  const canMove = !match.is_over && !isComputers(match);
  const { listed: choices, is_complete: isComplete } = match.scene;
  fill(heading, headline(match));
  heading.className = (match.is_over ? match.winner : match.to_move) ?? "";
  fill(goal, ...(prose(`${rule} ${match.goal} ${score(match)}`.trim())[0]?.childNodes ?? []));
  drawBoard(match, canMove ? (choice) => move(choice.typed) : undefined);

  const listHadFocus = listed.contains(document.activeElement);
  fill(
    listed,
    ...(canMove ? choices : []).map((choice) => button(choice.text, () => move(choice.typed))),
  );
  if (listHadFocus) (listed.querySelector("button") ?? listed).focus({ preventScroll: true });
  typedForm.hidden = isComplete || match.is_over;
  typed.placeholder = match.instructions.replaceAll("\n", " ");
  hint.disabled = !canMove;

  const last = match.plies.at(-1);
  const said = last?.reason ? `My move: ${last.text}. ${last.reason}\n\n` : "";
  fill(remark, ...prose(said + (match.review ?? "")));
  logCard.hidden = !last;
  const entry = ({ player, text }: Match["plies"][number]) =>
    element("li", "", element("b", player, nameOf(player)), ` ${sentence(text)}`);
  fill(log, ...match.plies.map(entry));
  log.scrollTop = log.scrollHeight;
}

async function explain(moment: Turn, signal: AbortSignal): Promise<void> {
  if (!whyCard.open) return;
  const start = performance.now();
  why.ariaBusy = "true";
  await attempt(
    signal,
    async () => fill(why, ...prose((await ask("why", moment, signal)).replace("\n", "\n\n"))),
    (failure) =>
      fill(
        why,
        notice(failure, () => explain(moment, signal)),
      ),
  );
  if (signal.aborted) return;
  why.ariaBusy = null;
  isWhyQuick = performance.now() - start < QUICK_MILLISECONDS;
}

async function pause(signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
  signal.throwIfAborted();
}

/** Shows the person's move, then the computer's in two steps. */
async function watchReply(before: Match, rule: string, signal: AbortSignal): Promise<Match> {
  draw(before, rule);
  if (isWhyQuick) void explain(turn(false), signal);
  else why.ariaBusy = "true";
  const [after] = await Promise.all([ask("play", turn(true), signal), pause(signal)]);
  markMove("played", after.plies.at(-1));
  await pause(signal);
  return after;
}

function listen(signal: AbortSignal): void {
  const failed = (failure: Failure) =>
    fill(
      remark,
      notice(failure, () => update({})),
    );
  const advise = async () => {
    const advice = await ask("hint", turn(true), signal);
    fill(remark, ...prose(advice.text));
    markMove("hinted", advice.move);
  };
  // A typed move enters the address only once it is known to be legal.
  const tryTyped = async (text: string) => {
    await ask("play", turn(false, [...state.moves, text]), signal);
    typed.value = "";
    move(text);
  };
  hint.onclick = () => attempt(signal, advise, failed);
  onSubmit(typedForm, () => hint.disabled || attempt(signal, () => tryTyped(typed.value), failed));
  whyCard.ontoggle = () => explain(turn(true), signal);
}

export async function showPlay(signal: AbortSignal): Promise<void> {
  const isWatched = hasJustMoved || state.moves.length === 0;
  hasJustMoved = false;
  [position.value, opponent.value, second.checked] = [state.position, state.opponent, state.second];
  second.disabled = state.opponent === "friend";
  [undo.disabled, hint.disabled] = [state.moves.length === 0, true];
  void showPicker(state.position);
  listen(signal);
  fill(problem);
  // Until the answer comes, a second click would be a move in a position that is gone.
  for (const old of document.querySelectorAll<HTMLButtonElement>("#board button, #listed button"))
    old.onclick = null;

  const play = async () => {
    let match = await ask("play", turn(!isWatched), signal);
    const rule = await ruleOf(match.plies[0]?.to ?? match.position);
    signal.throwIfAborted();
    if (isComputers(match)) match = await watchReply(match, rule, signal);
    draw(match, rule);
    await explain(turn(true), signal);
  };
  await attempt(signal, play, (failure) => {
    for (const part of [
      heading,
      goal,
      byId("board", "div"),
      byId("caption", "p"),
      listed,
      remark,
      why,
    ])
      fill(part);
    [typedForm.hidden, logCard.hidden] = [true, true];
    fill(
      problem,
      notice(failure, () => update({})),
    );
  });
}

listed.tabIndex = -1;
onSubmit(byId("play-form", "form"), () => go(playing(position.value)));
opponent.onchange = () => newGame({ opponent: opponent.value as State["opponent"] });
second.onchange = () => newGame({ second: second.checked });
restart.onclick = () => newGame();
undo.onclick = () => update({ moves: state.moves.slice(0, -1) });
