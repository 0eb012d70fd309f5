// All the diagrams of a position, as one stop for the Tab key.

import { type Box, isArrow, nearest } from "./arrows.ts";
import { DiagramView } from "./diagram.ts";
import { element, fill } from "./dom.ts";
import { sentence } from "./prose.ts";
import type { Choice, Diagram, Match, Move } from "./protocol.ts";

export class Board {
  #views: DiagramView[] = [];
  /** Where the focus last was, so that it can return there after the computer's move. */
  #lastFocus: Box | undefined;

  constructor(
    readonly root: HTMLElement,
    readonly caption: HTMLElement,
  ) {
    root.tabIndex = -1;
    root.addEventListener("focusin", ({ target }) => {
      if (!(target instanceof HTMLButtonElement)) return;
      for (const cell of this.#buttons()) cell.tabIndex = cell === target ? 0 : -1;
      this.#lastFocus = boxOf(target);
    });
    root.addEventListener("click", ({ target }) => {
      const isOnCell = (view: DiagramView) =>
        target instanceof HTMLButtonElement && view.element.contains(target);
      for (const view of this.#views) if (!isOnCell(view)) view.select([]);
    });
    root.addEventListener("keydown", (event) => {
      if (event.key === "Escape") for (const view of this.#views) view.select([]);
      if (!isArrow(event.key) || !(event.target instanceof HTMLButtonElement)) return;
      event.preventDefault();
      const all = this.#buttons();
      all[nearest(all.map(boxOf), boxOf(event.target), event.key) ?? -1]?.focus();
    });
  }

  /** The cells can be clicked if there is someone to tell the `chosen` move. */
  draw({ scene, position }: Match, chosen?: (choice: Choice) => void): void {
    const { root, caption } = this;
    const advice = chosen ? [...new Set(scene.diagrams.flatMap(howToClick))].join(" ") : "";
    const considered = (choice?: Choice, needsSecondClick = false) => {
      const ending = needsSecondClick ? "? Click it again, or click another." : ".";
      fill(caption, choice ? sentence(choice.text) + ending : advice);
    };
    const hadFocus = root.contains(document.activeElement);
    const isSum = scene.diagrams.length > 1;
    this.#views = scene.diagrams.map(
      (diagram) => new DiagramView(diagram, isSum, chosen && { chosen, considered }),
    );
    const stones = scene.diagrams.map(({ surface, cells }) =>
      surface === "heap" ? cells.filter(({ piece }) => piece !== "gap").length : 0,
    );
    root.style.setProperty("--stones", String(Math.max(1, ...stones)));
    root.style.setProperty("--heaps", String(Math.max(1, stones.filter(Boolean).length)));
    root.classList.toggle("sum", isSum);
    const isPartial = scene.listed.length > 0 || this.#views.length === 0;
    fill(
      root,
      isPartial && element("p", "position", position),
      ...this.#views.map((view) => view.element),
    );

    const all = this.#buttons();
    const next = all[(this.#lastFocus && nearest(all.map(boxOf), this.#lastFocus)) ?? 0];
    if (next) next.tabIndex = 0;
    if (hadFocus) (next ?? root).focus({ preventScroll: true });
    // Focus that has only been put back points at nothing.
    for (const view of this.#views) view.mark("considered", undefined);
    considered();
  }

  clear(): void {
    this.#views = [];
    fill(this.root);
    fill(this.caption);
  }

  /** Lights up the cells of a move, if it has any. */
  mark(className: "hinted" | "played", move: Move | null | undefined): void {
    const leadsThere = (choice: Choice) => choice.to === move?.to && choice.text === move.text;
    for (const view of this.#views) view.mark(className, view.diagram.choices.find(leadsThere));
  }

  #buttons(): HTMLButtonElement[] {
    return [...this.root.querySelectorAll("button")];
  }
}

function howToClick({ surface, choices, cells, rows }: Diagram): string[] {
  return choices.map(({ clicks, area }) => {
    if (cells[clicks[0] ?? 0]?.piece === "gap")
      return "Click between two stones to split the heap.";
    const coins = area
      ? "Click the first and the last coin to turn, or one coin twice."
      : "Click each coin to turn. To stop short, click one of them again.";
    return {
      heap:
        clicks.length === 1
          ? "Click a stone to take it and all that follow it."
          : "Click the first and the last stone to take, or one stone twice.",
      track: "Click the number to count to.",
      bar: "Click a piece to bite it off, with all above it and to its right.",
      chessboard: "Click a marked square to move there.",
      grid: "Click the two squares to cover.",
      coins:
        rows.length > 0 ? "Click a head, and the opposite corner below it and to its left." : coins,
      stairs: "Click a coin to move it and all above it one step down.",
      graph: "Click the vertex to take.",
      digraph: "Click a token, and then the vertex to move it to.",
    }[surface];
  });
}

function boxOf(cell: Element): Box {
  return cell.getBoundingClientRect();
}
