// One component's cells on the screen, and the move that clicks on them select.

import { element } from "./dom.ts";
import { arrangeGraph } from "./network.ts";
import type { Area, Choice, Diagram } from "./protocol.ts";

export interface Listener {
  chosen(choice: Choice): void;
  /** The move under the pointer or the focus has changed. */
  considered(choice: Choice | undefined, needsSecondClick: boolean): void;
}

export class DiagramView {
  readonly element: HTMLElement;
  readonly #cells: HTMLElement[];
  /** The moves that each cell takes part in. */
  readonly #choices: Choice[][];
  /** The clicks so far of a move that takes several. */
  #selected: number[] = [];

  /** Without a listener it is only a picture. */
  constructor(
    readonly diagram: Diagram,
    isNamed: boolean,
    readonly listener?: Listener,
  ) {
    this.#choices = diagram.cells.map(() => []);
    for (const choice of listener ? diagram.choices : []) {
      for (const cell of new Set(choice.clicks)) this.#choices[cell]?.push(choice);
    }
    this.#cells = diagram.cells.map(({ piece, name }, index) => this.#cell(piece, name, index));
    const surface = element("div", `cells ${diagram.surface}`, ...this.#cells);
    if (diagram.rows.length > 0) this.#arrange(surface);
    if (diagram.points.length > 0) arrangeGraph(surface, this.#cells, diagram);
    const isHeap = diagram.surface === "heap";
    const title = element(
      "div",
      "name",
      diagram.name,
      isHeap && element("b", "", diagram.position),
    );
    this.element = element(
      "div",
      `diagram of-${diagram.surface}`,
      (isNamed || isHeap) && title,
      surface,
    );
    this.element.role = "group";
    this.element.ariaLabel = `${diagram.name}: ${diagram.position}`;
  }

  /** Gives the cells of one move a class, and takes it from all others. */
  mark(className: string, choice: Choice | undefined): void {
    const span = choice?.area && this.#span(choice.area);
    for (const [index, cell] of this.#cells.entries()) {
      const [row, column] = this.#place(index);
      const isInside =
        span &&
        span.top <= row &&
        row <= span.bottom &&
        span.left <= column &&
        column <= span.right;
      cell.classList.toggle(className, Boolean(isInside || choice?.cells.includes(index)));
    }
  }

  /** Marks the clicks so far, and the cells that could follow them. */
  select(selected: number[]): void {
    this.#selected = selected;
    for (const [index, cell] of this.#cells.entries()) {
      const isSelected = selected.includes(index);
      const isPartner = selected.length > 0 && this.#through([...selected, index]).length > 0;
      cell.classList.toggle("anchor", isSelected);
      cell.classList.toggle("partner", isPartner && !isSelected);
      if (cell instanceof HTMLButtonElement) cell.ariaPressed = isSelected ? "true" : null;
    }
  }

  #cell(piece: string, name: string, index: number): HTMLElement {
    const { surface, rows } = this.diagram;
    const isLive = this.#choices[index]?.length;
    const isLabelled = surface !== "heap" && rows.length === 0;
    const label = isLabelled && element("span", "label", name);
    const cell = element(isLive ? "button" : "span", `cell ${piece}`, label);
    if (!isLive) return cell;
    cell.tabIndex = -1;
    cell.ariaLabel = `${this.diagram.name}, ${name}${surface === "coins" ? `, ${piece}s` : ""}`;
    cell.onfocus = () => this.#consider(this.#settledBy(index));
    // Not on entering, which also happens when a new board appears under a pointer at rest.
    cell.onpointermove = () => this.#consider(this.#settledBy(index));
    cell.onpointerleave = cell.onblur = () => this.#consider(undefined);
    cell.onclick = ({ detail }) => {
      // The first half of this double click has made a move already.
      if (detail > 1 && this.#selected.length === 0) return this.#consider(undefined);
      const choice = this.#settledBy(index);
      if (choice) return this.listener?.chosen(choice);
      const others = this.#selected.filter((other) => other !== index);
      this.select(others.length < this.#selected.length ? others : this.#extendedBy(index));
      this.#consider(this.#settledBy(index));
    };
    return cell;
  }

  #consider(choice: Choice | undefined): void {
    this.mark("considered", choice);
    const isSelected = choice?.clicks.every((cell) => this.#selected.includes(cell));
    this.listener?.considered(choice, Boolean(isSelected));
  }

  /** The moves that have all these cells among their clicks. On arrows, the order counts too. */
  #through(cells: number[]): Choice[] {
    const fits = ({ clicks }: Choice) =>
      this.diagram.surface === "digraph"
        ? cells.every((cell, at) => clicks[at] === cell)
        : cells.every((cell) => clicks.includes(cell));
    return this.#choices[cells[0] ?? -1]?.filter(fits) ?? [];
  }

  /** The selection after a click on this cell, which starts afresh if no move goes on that way. */
  #extendedBy(cell: number): number[] {
    const both = [...this.#selected, cell];
    if (this.#through(both).length > 0) return both;
    return this.#through([cell]).length > 0 ? [cell] : [];
  }

  /** The move that a click on this cell would settle: the only one left, or the selection as it is. */
  #settledBy(cell: number): Choice | undefined {
    const isAgain = this.#selected.includes(cell);
    const cells = isAgain ? [...this.#selected, cell] : this.#extendedBy(cell);
    const isExact = ({ clicks }: Choice) => clicks.every((click) => cells.includes(click));
    const open = this.#through(cells);
    if (isAgain || open.every(isExact)) return open.find(isExact);
    return open.length === 1 ? open[0] : undefined;
  }

  #place(cell: number): [number, number] {
    const width = this.diagram.columns.length || this.diagram.cells.length;
    return [Math.floor(cell / width), cell % width];
  }

  #span([from, to]: Area) {
    const [[a, b], [c, d]] = [this.#place(from), this.#place(to)];
    return {
      top: Math.min(a, c),
      left: Math.min(b, d),
      bottom: Math.max(a, c),
      right: Math.max(b, d),
    };
  }

  /** Lays a board out as a grid, with its numbers to the left and below. */
  #arrange(surface: HTMLElement): void {
    const { rows, columns, tiles } = this.diagram;
    const put = (item: HTMLElement, top: number, left: number, bottom = top, right = left) => {
      item.style.gridArea = `${top + 1} / ${left + 2} / ${bottom + 2} / ${right + 3}`;
      surface.append(item);
    };
    surface.classList.add("squares");
    surface.style.setProperty("--rows", String(rows.length));
    surface.style.setProperty("--columns", String(columns.length));
    for (const [index, cell] of this.#cells.entries()) {
      const [row, column] = this.#place(index);
      cell.classList.toggle("odd", (rows.length - row + column) % 2 === 1);
      put(cell, row, column);
    }
    for (const [row, name] of rows.entries())
      put(element("span", "number of-row", String(name)), row, -1);
    for (const [column, name] of columns.entries())
      put(element("span", "number", String(name)), rows.length, column);
    for (const [player, area] of tiles) {
      const { top, left, bottom, right } = this.#span(area);
      put(element("span", `tile ${player}`), top, left, bottom, right);
    }
  }
}
