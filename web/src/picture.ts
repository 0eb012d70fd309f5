// A chart on a canvas, with the value under the pointer or the arrow keys.

import { link, playing } from "./address.ts";
import { type Box, isArrow, nearest } from "./arrows.ts";
import { anchor, element, fill } from "./dom.ts";
import { figure, type Palette } from "./figures.ts";
import { type Chart, type Entry, type Outcome, valueIn } from "./protocol.ts";

const VERBS: Record<Outcome, string> = { loss: "loses", win: "wins", draw: "draws" };

export class Picture {
  readonly #canvas = element("canvas");
  readonly #cursor = element("div", "cursor");
  readonly #ring = element("div", "cursor current");
  readonly #readout = element("p", "readout");
  readonly #legend = element("p", "legend quiet small");
  readonly element = element(
    "div",
    "picture",
    element("div", "frame", this.#canvas, this.#ring, this.#cursor),
    this.#legend,
    this.#readout,
  );
  #chart: Chart | undefined;
  #boxes: Box[] = [];
  #current = -1;
  #selected: number | undefined;

  constructor(readonly chosen: (entry: Entry) => void) {
    const canvas = this.#canvas;
    let isTouch = false;
    [canvas.tabIndex, canvas.role, this.#readout.ariaLive] = [0, "application", "polite"];
    canvas.ariaLabel =
      "Picture of the table. The arrow keys move in it, and Enter plays from a position.";
    canvas.onpointerdown = (event) => {
      isTouch = event.pointerType === "touch";
    };
    canvas.onpointermove = (event) =>
      event.pointerType !== "touch" && this.#select(this.#under(event));
    canvas.onclick = (event) => {
      // A finger cannot hover, so its first tap only shows the value.
      const index = this.#under(event);
      const isSecondTap = index === this.#selected;
      this.#select(index);
      if (!isTouch || isSecondTap) this.#choose();
    };
    canvas.onkeydown = (event) => this.#pressed(event);
    new ResizeObserver(() => requestAnimationFrame(() => this.#paint())).observe(this.element);
    addEventListener("themechange", () => this.#paint());
  }

  show(chart: Chart, current: string | undefined): void {
    this.#chart = chart;
    this.#current = chart.entries.findIndex(({ position }) => position === current);
    const occurs = (outcome: string) => chart.entries.some((entry) => entry.outcome === outcome);
    const keys = Object.entries(VERBS)
      .filter(([outcome]) => occurs(outcome))
      .map(([outcome, verb]) => element("span", `key ${outcome}`, verb));
    fill(this.#legend, "The player to move", ...keys);
    this.#legend.classList.toggle("values", chart.values);
    this.#paint();
    this.#select(undefined);
  }

  #paint(): void {
    const [canvas, width] = [this.#canvas, this.element.clientWidth];
    const pen = canvas.getContext("2d");
    if (!this.#chart || !pen || width === 0) return;
    // A figure is laid out for type of 16 pixels, and grows with the page's.
    const zoom = Number.parseFloat(getComputedStyle(canvas).fontSize) / 16;
    const { height, boxes, paint } = figure(this.#chart, width / zoom);
    const density = zoom * devicePixelRatio;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * density];
    canvas.style.height = `${height * zoom}px`;
    pen.scale(density, density);
    paint(pen, palette(canvas));
    this.#boxes = boxes.map((box) => ({
      x: box.x * zoom,
      y: box.y * zoom,
      width: box.width * zoom,
      height: box.height * zoom,
    }));
    frame(this.#ring, this.#boxes[this.#current]);
    frame(this.#cursor, this.#boxes[this.#selected ?? -1]);
  }

  #under({ offsetX, offsetY }: MouseEvent): number | undefined {
    const index = this.#boxes.findIndex(
      ({ x, y, width, height }) =>
        x <= offsetX && offsetX < x + width && y <= offsetY && offsetY < y + height,
    );
    return index < 0 ? undefined : index;
  }

  #select(index: number | undefined): void {
    if (index !== undefined && index === this.#selected) return;
    this.#selected = index;
    frame(this.#cursor, this.#boxes[index ?? -1]);
    const entry = this.#chart?.entries[index ?? -1];
    this.#canvas.style.cursor = entry ? "pointer" : "";
    const number = entry && valueIn(entry);
    const value = number ? `${entry.lead ? "lead" : "Grundy value"} ${number}, so the` : "the";
    fill(
      this.#readout,
      entry && anchor(link(playing(entry.position)), "code", entry.position),
      entry
        ? `: ${value} player to move ${VERBS[entry.outcome]}.`
        : element(
            "span",
            "quiet",
            "Point at a position for its value, and click it to play from there.",
          ),
    );
  }

  #choose(): void {
    const entry = this.#chart?.entries[this.#selected ?? -1];
    if (entry) this.chosen(entry);
  }

  #pressed(event: KeyboardEvent): void {
    if (event.key === "Enter") this.#choose();
    if (!isArrow(event.key)) return;
    event.preventDefault();
    const from = this.#boxes[this.#selected ?? -1];
    this.#select(
      from ? (nearest(this.#boxes, from, event.key) ?? this.#selected) : Math.max(0, this.#current),
    );
  }
}

function frame(marker: HTMLElement, box: Box | undefined): void {
  marker.hidden = !box;
  if (!box) return;
  const { x, y, width, height } = box;
  Object.assign(marker.style, {
    left: `${x}px`,
    top: `${y}px`,
    width: `${width}px`,
    height: `${height}px`,
  });
}

function palette(canvas: HTMLElement): Palette {
  const style = getComputedStyle(canvas);
  const colour = (name: string) => style.getPropertyValue(`--${name}`);
  return {
    win: colour("win"),
    loss: colour("loss"),
    draw: colour("draw"),
    accent: colour("accent"),
    ink: colour("ink"),
    quiet: colour("quiet"),
    line: colour("line"),
  };
}
