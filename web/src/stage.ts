// A game in progress: its board, its buttons and the computer's replies. Play has one, and each
// position in the course can have another.

import type { State } from "./address.ts";
import { Board } from "./board.ts";
import { byId, element, fill, onSubmit, within } from "./dom.ts";
import { attempt, notice } from "./notice.ts";
import { prose, rulesInWords } from "./prose.ts";
import type { Choice, Failure, Match, Player, Turn } from "./protocol.ts";
import { ask } from "./solver.ts";

/** Long enough to see one's own move, and then what the computer is about to take. */
const PAUSE_MILLISECONDS = 650;

export type Game = Pick<
  State,
  "position" | "misere" | "opponent" | "second" | "seed" | "plies" | "moves"
>;

/** Whoever keeps the game. */
export interface Keeper {
  /** Keeps the changes, and shows the game again. */
  update(changes: Partial<Game>): void;
  /** Only keeps them. */
  record(changes: Partial<Game>): void;
  restart(): void;
  drawn?(match: Match): void;
  /** Runs a question that must not wait behind the keeper's own. */
  urgently?(work: () => Promise<void>): Promise<void>;
}

export function turn(game: Game, replied = false): Turn {
  const { position, opponent, second, seed, plies, moves } = game;
  const level = opponent === "friend" ? null : Number(opponent);
  const setup = { position, level, computer_starts: second, seed };
  return { setup, plies, moves, replied };
}

export function nameOf(player: Player, { opponent }: Game): string {
  const [person, other] = opponent === "friend" ? ["Blue", "Orange"] : ["You", "Computer"];
  return player === "human" ? person : other;
}

function isComputers({ to_move, is_over }: Match, { opponent }: Game): boolean {
  return !is_over && to_move === "computer" && opponent !== "friend";
}

function headline(match: Match, game: Game): string {
  const player = match.is_over ? match.winner : match.to_move;
  if (!player) return "A draw";
  if (game.opponent === "friend")
    return `${nameOf(player, game)} ${match.is_over ? "wins!" : "to move"}`;
  if (match.is_over) return player === "human" ? "You win!" : "The computer wins";
  return player === "human" ? "Your move" : "The computer's move";
}

function score({ points }: Match, game: Game): string {
  if (!points) return "";
  return `${nameOf("human", game)}: ${points.human}. ${nameOf("computer", game)}: ${points.computer}.`;
}

/** The game before a person's last move, if they have made one. */
function undone({ plies, moves, opponent, second }: Game): Partial<Game> | undefined {
  if (moves.length > 0) return { moves: moves.slice(0, -1) };
  const isLastComputers = opponent !== "friend" && plies.length % 2 === Number(second);
  const kept = plies.length - (isLastComputers ? 2 : 1);
  return kept < 0 ? undefined : { plies: plies.slice(0, kept) };
}

async function pause(signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
  signal.throwIfAborted();
}

export class Stage {
  readonly element = within(
    document.importNode(byId("stage", "template").content, true),
    "stage",
    "div",
  );
  readonly remark = within(this.element, "remark", "div");
  readonly #heading = within(this.element, "turn", "h2");
  readonly #goal = within(this.element, "goal", "div");
  readonly #hint = within(this.element, "hint", "button");
  readonly #undo = within(this.element, "undo", "button");
  readonly #problem = within(this.element, "problem", "div");
  readonly #listed = within(this.element, "listed", "div");
  readonly #typedForm = within(this.element, "typed", "form");
  readonly #typed = within(this.#typedForm, "code", "input");
  readonly #board = new Board(
    within(this.element, "board", "div"),
    within(this.element, "caption", "p"),
  );

  constructor(readonly keeper: Keeper) {
    within(this.element, "restart", "button").onclick = () => keeper.restart();
  }

  /** Shows the game, lets the computer move if it is to, and gives the position that is then shown. */
  async show(given: Game, signal: AbortSignal): Promise<Match | undefined> {
    let game = given;
    let match: Match | undefined;
    const adopt = (shown: Match) => {
      match = shown;
      const changes = { plies: shown.plies.map(({ typed }) => typed), moves: [] };
      game = { ...game, ...changes };
      this.keeper.record(changes);
      this.#draw(shown, game, signal);
      return shown;
    };
    const play = async () => {
      if (!isComputers(adopt(await ask("play", turn(game), signal, game)), game)) return;
      const [after] = await Promise.all([
        ask("play", turn(game, true), signal, game),
        pause(signal),
      ]);
      this.#board.mark("played", after.plies.at(-1));
      await pause(signal);
      adopt(after);
    };
    this.#hint.disabled = true;
    this.#offerUndo(game);
    fill(this.#problem);
    await attempt(signal, play, (failure) => {
      if (!match) this.#clear();
      fill(
        this.#problem,
        notice(failure, () => this.keeper.update({})),
      );
    });
    return signal.aborted || !match || isComputers(match, game) ? undefined : match;
  }

  #clear(): void {
    for (const part of [this.#heading, this.#goal, this.#listed, this.remark]) fill(part);
    this.#board.clear();
    this.#typedForm.hidden = true;
  }

  #offerUndo(game: Game): void {
    const changes = undone(game);
    this.#undo.disabled = !changes;
    this.#undo.onclick = () => changes && this.keeper.update(changes);
  }

  #draw(match: Match, game: Game, signal: AbortSignal): void {
    const canMove = !match.is_over && !isComputers(match, game);
    // Once the page has moved on, a click would be a move in a position that is gone.
    const move = ({ typed }: Pick<Choice, "typed">) =>
      signal.aborted || this.keeper.update({ plies: [...game.plies, typed] });
    fill(this.#heading, headline(match, game));
    this.#heading.className = `turn ${(match.is_over ? match.winner : match.to_move) ?? ""}`;
    fill(this.#goal, ...rulesInWords(match.rules, score(match, game)));
    this.#board.draw(match, canMove ? move : undefined);
    this.#list(canMove ? match.scene.listed : [], move);
    this.#typedForm.hidden = match.scene.is_complete || match.is_over;
    this.#typed.placeholder = match.instructions.replaceAll("\n", " ");
    this.#hint.disabled = !canMove;
    this.#offerUndo(game);

    const last = match.plies.at(-1);
    const said = last?.reason ? `My move: ${last.text}. ${last.reason}\n\n` : "";
    fill(this.remark, ...prose(said + (match.review ?? "")));

    const failed = (failure: Failure) => this.#say([notice(failure, () => this.keeper.update({}))]);
    const run = (work: () => Promise<void>) =>
      attempt(signal, () => this.keeper.urgently?.(work) ?? work(), failed);
    this.#hint.onclick = () =>
      run(async () => {
        const advice = await ask("hint", turn(game), signal, game);
        this.#say(prose(advice.text));
        this.#board.mark("hinted", advice.move);
      });
    // A typed move is kept only once it is known to be legal.
    const tryTyped = async () => {
      const typed = this.#typed.value;
      await ask("play", turn({ ...game, plies: [...game.plies, typed] }), signal, game);
      this.#typed.value = "";
      move({ typed });
    };
    onSubmit(this.#typedForm, () => canMove && run(tryTyped));
    this.keeper.drawn?.(match);
  }

  #list(choices: Choice[], move: (choice: Choice) => void): void {
    const listed = this.#listed;
    const hadFocus = listed.contains(document.activeElement);
    const offer = (choice: Choice) => {
      const made = element("button", "", choice.text);
      // The second half of a double click would land on the other player's list.
      made.onclick = ({ detail }) => detail > 1 || move(choice);
      return made;
    };
    fill(listed, ...choices.map(offer));
    if (hadFocus) (listed.querySelector("button") ?? listed).focus({ preventScroll: true });
  }

  #say(parts: HTMLElement[]): void {
    fill(this.remark, ...parts);
    this.remark.scrollIntoView({ block: "nearest" });
  }
}
