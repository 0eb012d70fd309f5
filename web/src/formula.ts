// Finding the formula or the period of what a chart shows, and checking the user's own formula.

import { link, playing } from "./address.ts";
import { anchor, button, type Child, copy, element, fill, onSubmit, save } from "./dom.ts";
import { attempt, notice } from "./notice.ts";
import { badge, prose } from "./prose.ts";
import type { Chart, Guessed } from "./protocol.ts";
import { ask } from "./solver.ts";

/** The library's text starts by repeating the question, and starts a line for each new point. */
function answerIn(text: string): HTMLElement {
  const paragraphs = text.slice(text.indexOf("\n") + 1).replace(/\.\n(?=\S)/g, ".\n\n");
  return element("div", "prose", ...prose(paragraphs));
}

function copyButtons({ guess, cpp }: Guessed): Child[] {
  const listing = element("pre", "listing");
  const offer = (language: string, code: string | null) => {
    if (!code) return null;
    const pressed = button(`Copy as ${language}`, () => {
      fill(listing, code);
      void copy(code, pressed);
    });
    return pressed;
  };
  return [element("div", "row", offer("Python", guess.python), offer("C++", cpp)), listing];
}

function leanButton(
  { domain, values }: Chart,
  formula: string | null,
  signal: AbortSignal,
): HTMLElement {
  const remark = element("div");
  const write = async () => {
    const { code, reason } = await ask("lean", { domain, values, formula }, signal);
    if (code) save("Theorem.lean", code);
    const advice = "Check it with Lean 4: lean Theorem.lean";
    fill(remark, element("p", "quiet", code ? advice : `No file: ${reason}.`));
  };
  const start = async (): Promise<void> => {
    fill(remark, element("p", "quiet", "Writing…"));
    await attempt(signal, write, (failure) => fill(remark, notice(failure, start)));
  };
  return element("div", "", element("div", "row", button("Save the Lean proof", start)), remark);
}

/** A chart that has been drawn, and the signal that ends its time on the page. */
export interface Drawn {
  chart: Chart;
  signal: AbortSignal;
}

/** Gives a badge, and then the rest of the answer. */
type Search = (drawn: Drawn, retry: () => void) => Promise<[Child, ...Child[]]>;

const findFormula: Search = async ({ chart, signal }, retry) => {
  const found = await ask("guess", { domain: chart.domain, values: chart.values }, signal);
  const basis = found.guess.basis && badge(found.guess.basis);
  const proof = found.guess.basis === "proved" && leanButton(chart, null, signal);
  if (found.guess.found) return [basis, answerIn(found.text), ...copyButtons(found), proof];
  const advice = "A formula for the winner alone is often simpler: choose “Who wins”.";
  return [
    basis,
    answerIn(found.text),
    chart.values && element("p", "quiet", advice),
    found.stop && notice(found.stop, retry),
  ];
};

const findPeriod: Search = async ({ chart, signal }, retry) => {
  const { text, stop } = await ask("period", { game: chart.game }, signal);
  return [null, answerIn(text.replace(/\n(?=Largest|Rare)/g, "\n\n")), stop && notice(stop, retry)];
};

function checkFormula(formula: string): Search {
  return async ({ chart, signal }, retry) => {
    // The library sees for itself whether a formula gives only the winner.
    const whole = { ...chart, values: true };
    const { check, text, stop } = await ask(
      "check",
      { domain: chart.domain, values: true, formula },
      signal,
    );
    const { verdict, counterexample } = check;
    return [
      verdict && element("span", `badge ${verdict}`, verdict === "holds" ? "not proved" : verdict),
      answerIn(text),
      counterexample &&
        element(
          "div",
          "row",
          anchor(link(playing(counterexample)), "button", `Play ${counterexample}`),
        ),
      verdict === "proved" ? leanButton(whole, formula, signal) : stop && notice(stop, retry),
    ];
  };
}

/** Its controls outlast each chart, so that a click is not lost when the chart is redrawn. */
export class FormulaCard {
  readonly element = element("div", "card formula");
  readonly #basis = element("span");
  readonly #result = element("div");
  readonly #period = button("Find the period", () => this.#start(findPeriod));
  readonly #own = element("input", "code");
  readonly #names = element("p", "quiet small");
  #searching = new AbortController();

  /** `whenDrawn` runs an action on the chart, as soon as that is up to date. */
  constructor(readonly whenDrawn: (action: (drawn: Drawn) => void) => void) {
    const find = button("Find and prove the formula", () => this.#start(findFormula), "primary");
    const label = element("label", "grow", "Or your own", this.#own);
    const form = element("form", "row", label, element("button", "", "Check"));
    Object.assign(this.#own, { required: true, spellcheck: false, autocapitalize: "off" });
    onSubmit(form, () => this.#start(checkFormula(this.#own.value)));
    this.#result.ariaLive = "polite";
    const actions = element("div", "row", find, this.#period);
    fill(this.element, actions, element("div", "", form, this.#names), this.#basis, this.#result);
  }

  reset({ has_period, is_scored, has_values, axes }: Chart): void {
    const names = axes.map(({ name }) => name).join(", ") || "the game's arguments";
    const value = is_scored ? "the lead, or " : has_values ? "the Grundy value, or " : "";
    fill(this.#names, `A Python expression in ${names}. It gives ${value}True for a win.`);
    this.#period.hidden = !has_period;
    this.#searching.abort();
    this.#result.ariaBusy = null;
    fill(this.#basis);
    fill(this.#result);
  }

  #start(search: Search): void {
    const [result, retry] = [this.#result, () => this.#start(search)];
    this.whenDrawn(async ({ chart, signal: shown }) => {
      this.#searching.abort();
      const searching = new AbortController();
      const { signal } = searching;
      this.#searching = searching;
      shown.addEventListener("abort", () => searching.abort());
      result.ariaBusy = "true";
      fill(this.#basis);
      fill(result, element("p", "quiet", "Searching…"));
      const work = async () => {
        const [basis, ...answer] = await search({ chart, signal }, retry);
        fill(this.#basis, basis);
        fill(result, ...answer);
      };
      await attempt(signal, work, (failure) => fill(result, notice(failure, retry)));
      if (!signal.aborted) result.ariaBusy = null;
    });
  }
}
