// Finding the formula, or the period, of what a chart shows.

import { button, type Child, copy, element, fill, save } from "./dom.ts";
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

function leanButton({ domain, values }: Chart, signal: AbortSignal): HTMLElement {
  const remark = element("div");
  const write = async () => {
    const { code, reason } = await ask("lean", { domain, values }, signal);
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

export function formulaCard(chart: Chart, signal: AbortSignal): Child[] {
  const result = element("div");
  const basis = element("span");
  result.ariaLive = "polite";

  const start = async (search: (retry: () => void) => Promise<Child[]>) => {
    const retry = () => start(search);
    if (result.ariaBusy) return;
    result.ariaBusy = "true";
    fill(basis);
    fill(result, element("p", "quiet", "Searching…"));
    await attempt(
      signal,
      async () => fill(result, ...(await search(retry))),
      (failure) => fill(result, notice(failure, retry)),
    );
    result.ariaBusy = null;
  };
  const formula = async (retry: () => void) => {
    const found = await ask("guess", { domain: chart.domain, values: chart.values }, signal);
    fill(basis, found.guess.basis && badge(found.guess.basis));
    const proof = found.guess.basis === "proved" && leanButton(chart, signal);
    if (found.guess.found) return [answerIn(found.text), ...copyButtons(found), proof];
    const advice = "A formula for the winner alone is often simpler: choose “Who wins”.";
    return [
      answerIn(found.text),
      chart.values && element("p", "quiet", advice),
      found.stop && notice(found.stop, retry),
    ];
  };
  const period = async (retry: () => void) => {
    const { text, stop } = await ask("period", { game: chart.game }, signal);
    return [answerIn(text.replace(/\n(?=Largest|Rare)/g, "\n\n")), stop && notice(stop, retry)];
  };

  const actions = element(
    "div",
    "row",
    button("Find and prove the formula", () => start(formula), "primary"),
    chart.has_period && button("Find the period", () => start(period)),
  );
  return [element("div", "row spread", actions, basis), result];
}
