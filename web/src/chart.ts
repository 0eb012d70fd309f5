// A game's picture, formula and table, with the controls that they share.

import { go, playing, type State, state, update } from "./address.ts";
import { button, element, fill, onSubmit } from "./dom.ts";
import { formulaCard } from "./formula.ts";
import { attempt, notice } from "./notice.ts";
import { Picture } from "./picture.ts";
import type { Chart, Failure } from "./protocol.ts";
import { ask } from "./solver.ts";
import { table } from "./table.ts";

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
  readonly #formula = element("div", "card formula");
  readonly #table = element("div", "table");
  readonly #tableCard = element("details", "card", element("summary", "", "Table"), this.#table);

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
    const heading = element("div", "row spread", this.#title, toggles);
    fill(
      root,
      element("div", "card", heading, form, this.#notes, this.#picture.element),
      this.#formula,
      this.#tableCard,
    );
    formulaPlace?.replaceWith(this.#formula);
    this.#ranges.spellcheck = false;
    this.#ranges.onchange = () => update({ ranges: this.#ranges.value });
    onSubmit(
      form,
      () => this.#ranges.value === state.ranges || update({ ranges: this.#ranges.value }),
    );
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
    this.#ranges.value = state.ranges;
    const values = state.show ? state.show === "values" : null;
    const board = /^\S+( \d+){2,}$/.test(current ?? "");
    const question = { game, ranges: state.ranges, board, values };
    await attempt(
      signal,
      async () => this.#draw(await ask("chart", question, signal), signal, current),
      (failure) => {
        failed = failure;
        fill(this.#title, game);
        fill(this.#overviews);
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

  #toggle(label: string, show: State["show"]): HTMLButtonElement {
    return button(label, () => update({ show }));
  }

  #reveal(isDrawn: boolean): void {
    for (const part of [this.#picture.element, this.#formula, this.#tableCard])
      part.hidden = !isDrawn;
  }

  #draw(chart: Chart, signal: AbortSignal, current: string | undefined): void {
    fill(this.#title, chart.game);
    this.#ranges.placeholder = chart.ranges || "the game's own list";
    const offer = (ranges: string, at: number) =>
      ranges !== chart.ranges &&
      button(at > 0 ? "As a board" : "As a sequence", () => update({ ranges }));
    fill(this.#overviews, ...(chart.overviews.length > 1 ? chart.overviews.map(offer) : []));
    this.#shown.winner.ariaPressed = String(!chart.values);
    this.#shown.values.ariaPressed = String(chart.values);
    this.#shown.values.textContent = chart.is_scored ? "Leads" : "Grundy values";
    this.#shown.values.disabled = !chart.has_values;
    fill(
      this.#notes,
      chart.stop && notice(chart.stop, () => update({})),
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
    fill(this.#formula, ...formulaCard(chart, signal));
    fill(this.#table, ...table(chart));
  }
}
