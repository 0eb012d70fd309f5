// The row of games to pick from.

import { button, element, fill } from "./dom.ts";
import { askForGraph } from "./own-graph.ts";
import type { GameInfo } from "./protocol.ts";
import { ask } from "./solver.ts";

let known: Promise<GameInfo[]> | undefined;

function games(): Promise<GameInfo[]> {
  known ??= ask("games", {}).catch(() => {
    known = undefined;
    return [];
  });
  return known;
}

/** Fills `row` with a chip for each featured position, and a list of all games. */
export function gamePicker(
  row: HTMLElement,
  featured: Record<string, string>,
  picked: (position: string) => void,
): (current: string) => Promise<void> {
  const chips = Object.entries(featured).map(([name, position]) =>
    Object.assign(
      button(name, () => picked(position)),
      { value: position },
    ),
  );
  const all = element("select", "", new Option("All games…", ""));
  all.ariaLabel = "All games";
  all.onchange = () => all.value && picked(all.value);
  fill(
    row,
    all,
    ...chips,
    button("Your own graph…", () => askForGraph()),
  );
  return async (current) => {
    for (const chip of chips) chip.ariaPressed = String(chip.value === current);
    if (all.length === 1) {
      const list = await games();
      all.append(
        ...list.slice(all.length - 1).map(({ name, example }) => new Option(name, example)),
      );
    }
    all.value = current;
    if (all.selectedIndex < 0 || Object.values(featured).includes(current)) all.value = "";
  };
}
