// The view for a game of one's own.

import { go, OWN_GAME, ruledBy, state, typedRules, update } from "./address.ts";
import { ChartPanel } from "./chart.ts";
import { byId, fill, within } from "./dom.ts";
import type { Editor } from "./editor.ts";
import { examples } from "./examples.ts";
import { fetched } from "./notice.ts";
import { engine } from "./solver.ts";
import { keep, recall } from "./storage.ts";

const picker = byId("examples", "select");
const lastEdit = new Option("Your last edit", OWN_GAME);
const misere = within(byId("rules", "section"), "misere", "input");
const [printed, printedCard] = [byId("printed", "pre"), byId("printed-card", "details")];
const chart = new ChartPanel(byId("rules-chart", "div"), byId("rules-formula", "div"));
let loading: Promise<Editor> | undefined;

/** What decides the meaning of ranges. */
function signature(rules: string): string {
  return String(rules.match(/^def (moves|start|positions)\([^)]*/gm));
}

function edited(rules: string): void {
  keep("unsettled", null);
  if (state.view !== "rules") return;
  update({ ...ruledBy(rules), ...(signature(rules) !== signature(state.rules) && chart.forget()) });
}

export async function showOwnGame(signal: AbortSignal): Promise<void> {
  // The editor is most of the script, and many visitors never open it.
  loading ??= fetched(import("./editor.ts"), "The editor").then(
    ({ Editor }) => new Editor(byId("editor", "div"), typedRules, edited),
  );
  const editor = await loading;
  if (signal.aborted) return;
  editor.setText(state.rules);
  picker.value = Object.keys(examples).find((path) => examples[path] === state.rules) ?? "";
  lastEdit.hidden = lastEdit.disabled = [null, state.rules].includes(recall("rules"));
  fill(printed);
  printedCard.hidden = true;
  engine.printed = (text) => {
    printed.append(text);
    printedCard.hidden = false;
  };
  const failure = await chart.show(OWN_GAME, signal);
  if (signal.aborted) return;
  engine.printed = undefined;
  editor.markFault(failure);
}

picker.add(lastEdit);
for (const path of Object.keys(examples).filter((path) => path.endsWith(".py"))) {
  picker.add(new Option(path.replace("examples/", ""), path));
}
picker.onchange = () => {
  const rules = lastEdit.selected ? recall("rules") : examples[picker.value];
  go({ ...ruledBy(rules ?? state.rules), ...chart.forget() });
};
misere.onchange = () => update({ misere: misere.checked });
