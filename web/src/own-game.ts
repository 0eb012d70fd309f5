// The view for a game of one's own.

import { go, OWN_GAME, ruledBy, state, typedRules, update } from "./address.ts";
import { ChartPanel } from "./chart.ts";
import { byId, element, fill, within } from "./dom.ts";
import type { Editor } from "./editor.ts";
import { edits } from "./edits.ts";
import { examples } from "./examples.ts";
import { fetched } from "./notice.ts";
import { engine } from "./solver.ts";

const picker = byId("examples", "select");
const ownEdits = Object.assign(element("optgroup"), { label: "Your own" });
const misere = within(byId("rules", "section"), "misere", "input");
const [printed, printedCard] = [byId("printed", "pre"), byId("printed-card", "details")];
const chart = new ChartPanel(byId("rules-chart", "div"), byId("rules-formula", "div"));
let loading: Promise<Editor> | undefined;

/** What decides the meaning of ranges. */
function signature(rules: string): string {
  return String(rules.match(/^def (moves|start|positions)\([^)]*/gm));
}

function edited(rules: string): void {
  if (state.view !== "rules") return;
  update({ ...ruledBy(rules), ...(signature(rules) !== signature(state.rules) && chart.forget()) });
}

function offerEdits(): void {
  const offer = (text: string, age: number) =>
    text !== "" &&
    text !== state.rules &&
    new Option(age === 0 ? "Your last edit" : `Earlier edit ${age}`, text);
  fill(ownEdits, ...edits().map(offer));
  ownEdits.hidden = !ownEdits.hasChildNodes();
}

export async function showOwnGame(signal: AbortSignal): Promise<void> {
  // The editor is most of the script, and many visitors never open it.
  loading ??= fetched(import("./editor.ts"), "The editor").then(
    ({ Editor }) => new Editor(byId("editor", "div"), typedRules, edited),
  );
  const editor = await loading;
  if (signal.aborted) return;
  editor.setText(state.rules);
  offerEdits();
  picker.value = Object.keys(examples).find((path) => examples[path] === state.rules) ?? "";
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

picker.add(ownEdits);
for (const path of Object.keys(examples).filter((path) => path.endsWith(".py"))) {
  picker.add(new Option(path.replace("examples/", ""), path));
}
picker.onchange = () => {
  const rules = ownEdits.querySelector(":checked") ? picker.value : examples[picker.value];
  go({ ...ruledBy(rules ?? state.rules), ...chart.forget() });
};
misere.onchange = () => update({ misere: misere.checked });
