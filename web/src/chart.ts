// A game's picture, formula and table, with the controls that they share.

import { go, playing, record, type State, state, update } from "./address.ts";
import { reworded } from "./advice.ts";
import { afterAnyClick, button, type Child, element, fill, onSubmit } from "./dom.ts";
import { type Drawn, FormulaCard } from "./formula.ts";
import { helpButton } from "./help.ts";
import { attempt, notice } from "./notice.ts";
import { Picture } from "./picture.ts";
import type { Chart, Failure } from "./protocol.ts";
import { ask } from "./solver.ts";
import { table } from "./table.ts";

type Choices = Pick<State, "ranges" | "show">;

const ENDLESS =
  "Unless the rules declare it, a draw means that best play goes round in a loop for ever. " +
  "If you did not mean that, look for a move that changes nothing, such as taking 0, or one that undoes another.";

export class ChartPanel {
  readonly #title = element("h2");
  readonly #ranges = element("input", "code");
  readonly #overviews = element("span", "chips");
  readonly #shown = {
    winner: this.#toggle("Who wins", "winner"),
    values: this.#toggle("Grundy values", "values"),
  };
  readonly #notes = element("div");
  readonly #picture = new Picture((entry) => go(playing(entry.position)));
  readonly #formula = new FormulaCard((action) => this.#whenDrawn(action));
  readonly #table = element("div", "table");
  readonly #tableCard = element("details", "card", element("summary", "", "Table"), this.#table);
  /** What was chosen for each game's picture, for when the page comes back to that game. */
  readonly #chosen = new Map<string, Choices>();
  #game = "";
  #drawn: Drawn | undefined;
  #waiting: ((drawn: Drawn) => void) | undefined;

  /** The formula goes below the picture, unless it is given a place of its own. */
  constructor(
    readonly root: HTMLElement,
    formulaPlace?: HTMLElement,
  ) {
    const form = element(
      "form",
      "row small",
      element("label", "grow", "Ranges", this.#ranges),
      this.#overviews,
    );
    const toggles = element("div", "segments", ...Object.values(this.#shown));
    const heading = element(
      "div",
      "row spread",
      this.#title,
      element("div", "row", toggles, helpButton("values", "About Grundy values")),
    );
    fill(
      root,
      element("div", "card", heading, form, this.#notes, this.#picture.element),
      this.#formula.element,
      this.#tableCard,
    );
    formulaPlace?.replaceWith(this.#formula.element);
    this.#ranges.spellcheck = false;
    // A click that ends the editing must land before the new picture moves its target.
    this.#ranges.onchange = () => {
      const { position } = state;
      afterAnyClick(() => state.position === position && this.#applyRanges());
    };
    onSubmit(form, () => this.#applyRanges());
    this.#notes.ariaLive = "polite";
    this.#tableCard.open = true;
    this.#reveal(false);
  }

  /** Marks what is shown as out of date. */
  dim(): void {
    this.root.ariaBusy = "true";
  }

  hide(): void {
    [this.root.hidden, this.root.ariaBusy] = [true, null];
  }

  /** Draws a game with `current` ringed, or gives the reason why not. */
  async show(game: string, signal: AbortSignal, current?: string): Promise<Failure | undefined> {
    let failed: Failure | undefined;
    this.dim();
    this.root.hidden = false;
    this.#game = game;
    const remembered = this.#chosen.get(game);
    if (state.ranges || state.show)
      this.#chosen.set(game, { ranges: state.ranges, show: state.show });
    else if (remembered) record(remembered);
    this.#ranges.value = state.ranges;
    const values = state.show ? state.show === "values" : null;
    const board = /^\S+( \d+){2,}$/.test(current ?? "");
    const question = { game, ranges: state.ranges, board, values };
    await attempt(
      signal,
      async () => this.#draw(await ask("chart", question, signal), signal, current),
      (failure) => {
        failed = failure;
        this.#waiting = undefined;
        fill(this.#title, game);
        fill(this.#overviews, this.#resetButton());
        this.#ranges.placeholder = "";
        fill(
          this.#notes,
          notice(failure, () => update({})),
        );
        this.#reveal(false);
      },
    );
    if (!signal.aborted) this.root.ariaBusy = null;
    return failed;
  }

  /** Drops the ranges that were chosen for other rules. */
  forget(): Choices {
    this.#chosen.clear();
    return { ranges: "", show: "" };
  }

  #choose(changes: Partial<Choices>): void {
    this.#chosen.delete(this.#game);
    update(changes);
  }

  #applyRanges(): void {
    if (this.root.offsetParent && this.#ranges.value !== state.ranges)
      this.#choose({ ranges: this.#ranges.value });
  }

  #whenDrawn(action: (drawn: Drawn) => void): void {
    this.#applyRanges();
    if (this.#drawn && !this.#drawn.signal.aborted) action(this.#drawn);
    else this.#waiting = action;
  }

  #resetButton(): Child {
    return state.ranges !== "" && button("Reset", () => this.#choose({ ranges: "" }));
  }

  #toggle(label: string, show: State["show"]): HTMLButtonElement {
    return button(label, () => this.#choose({ show }));
  }

  #reveal(isDrawn: boolean): void {
    for (const part of [this.#picture.element, this.#formula.element, this.#tableCard])
      part.hidden = !isDrawn;
  }

  #draw(chart: Chart, signal: AbortSignal, current: string | undefined): void {
    fill(this.#title, chart.game, chart.misere && " (misère)");
    this.#ranges.placeholder = chart.ranges || "the game's own list";
    const offer = (ranges: string, at: number) =>
      ranges !== chart.ranges &&
      button(at > 0 ? "As a board" : "As a sequence", () => this.#choose({ ranges }));
    fill(
      this.#overviews,
      ...(chart.overviews.length > 1 ? chart.overviews.map(offer) : []),
      this.#resetButton(),
    );
    this.#shown.winner.ariaPressed = String(!chart.values);
    this.#shown.values.ariaPressed = String(chart.values);
    this.#shown.values.textContent = chart.is_scored ? "Leads" : "Grundy values";
    this.#shown.values.disabled = !chart.has_values;
    fill(
      this.#notes,
      chart.stop && notice(chart.stop, () => update({})),
      ...chart.notes.map((note) => element("p", "quiet small", reworded(note))),
      !chart.is_scored &&
        chart.entries.some(({ outcome }) => outcome === "draw") &&
        element("p", "quiet small", ENDLESS),
      chart.is_cut &&
        element(
          "p",
          "quiet small",
          `The first ${chart.entries.length} positions that the game lists.`,
        ),
      chart.entries.length === 0 && element("p", "quiet", "There is no position in these ranges."),
    );
    this.#reveal(chart.entries.length > 0);
    this.#picture.show(chart, current);
    this.#formula.reset(chart);
    fill(this.#table, ...table(chart));
    this.#drawn = { chart, signal };
    this.#waiting?.(this.#drawn);
    this.#waiting = undefined;
  }
}
