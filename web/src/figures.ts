// Where each entry of a chart goes on a canvas of some width, and how it is painted.

import type { Box } from "./arrows.ts";
import { type Axis, type Chart, type Entry, valueIn } from "./protocol.ts";

export type Palette = Record<"win" | "loss" | "draw" | "accent" | "ink" | "quiet" | "line", string>;

export interface Figure {
  height: number;
  /** One for each entry: the part of the canvas that stands for it. */
  boxes: Box[];
  paint(pen: CanvasRenderingContext2D, palette: Palette): void;
}

const FONT_SIZE = 13;
const CHARACTER_WIDTH = 8;
const BELOW_AXIS = 42;
const LARGEST_TILE = 46;
const TALLEST = 400;
const PANEL_WIDTH = 170;
const PANEL_TITLE = 22;

export function figure(chart: Chart, width: number): Figure {
  const [across, up, panels, more] = chart.axes;
  if (across && up && !more) return boards(chart, width, across, up, panels);
  return chart.values ? sequence(chart, width) : tiles(chart, width);
}

function text(
  pen: CanvasRenderingContext2D,
  words: string,
  x: number,
  y: number,
  align: CanvasTextAlign = "center",
  size = FONT_SIZE,
) {
  pen.font = `${size}px Inter, system-ui, sans-serif`;
  [pen.textAlign, pen.textBaseline] = [align, "middle"];
  pen.fillText(words, x, y);
}

/** The least of 1, 2, 5, 10, 20, ... that is at least `least`. */
function roundStep(least: number): number {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

function labelWidth(labels: string[]): number {
  return CHARACTER_WIDTH * Math.max(labels[0]?.length ?? 0, labels.at(-1)?.length ?? 0);
}

/** As many of the labels as fit when each has `room` and needs `space`, with their offsets. */
function ticks(labels: string[], room: number, space: number): [number, string][] {
  const step = roundStep(space / room);
  return [...labels.entries()].filter(([offset]) => offset % step === 0);
}

function largestValue(entries: Entry[]): number {
  return entries.reduce((largest, entry) => Math.max(largest, Number(valueIn(entry))), 1);
}

/** Only leads go below 0. */
function leastValue(entries: Entry[]): number {
  return entries.reduce((least, entry) => Math.min(least, Number(valueIn(entry))), 0);
}

function paintTile(
  pen: CanvasRenderingContext2D,
  palette: Palette,
  entry: Entry,
  box: Box,
  largest: number,
  label: string | null,
) {
  const side = Math.min(box.width, box.height);
  const gap = side > 7 ? 1.5 : 0;
  const value = valueIn(entry);
  const shade = entry.outcome === "win" && value ? Number(value) / largest : undefined;
  pen.fillStyle =
    shade === undefined
      ? palette[entry.outcome]
      : `hsl(${175 + 65 * shade} 55% ${84 - 54 * shade}%)`;
  pen.beginPath();
  pen.roundRect(box.x, box.y, box.width - gap, box.height - gap, gap && side / 8);
  pen.fill();
  const size = label ? Math.min(side * 0.48, (box.width * 1.35) / label.length) : 0;
  if (!label || size < 8) return;
  const onShade = shade !== undefined && shade < 0.45 ? "#14202b" : "#fff";
  pen.fillStyle = entry.outcome === "win" && shade === undefined ? palette.ink : onShade;
  text(pen, label, box.x + (box.width - gap) / 2, box.y + box.height / 2, "center", size);
}

/** The first range goes across and the second up, with a board for each number of the third. */
function boards({ entries }: Chart, width: number, across: Axis, up: Axis, panels?: Axis): Figure {
  const count = panels?.labels.length ?? 1;
  const perRow = Math.max(1, Math.min(count, Math.floor(width / PANEL_WIDTH)));
  const [left, top] = [labelWidth(up.labels) + 14, PANEL_TITLE];
  const [columns, rows] = [across.labels.length, up.labels.length];
  let tileWidth = Math.min(LARGEST_TILE, (width / perRow - left - 8) / columns);
  let tileHeight = Math.min(LARGEST_TILE, TALLEST / rows);
  if (Math.max(columns, rows) <= 4 * Math.min(columns, rows))
    tileWidth = tileHeight = Math.min(tileWidth, tileHeight);
  const panelHeight = top + rows * tileHeight + BELOW_AXIS;
  const corner = (panel: number) => ({
    x: ((panel % perRow) + 0.5) * (width / perRow) - (columns * tileWidth - left) / 2,
    y: Math.floor(panel / perRow) * panelHeight + top + rows * tileHeight,
  });
  const boxes = entries.map(({ offsets: [column = 0, row = 0, panel = 0] }) => {
    const { x, y } = corner(panel);
    return {
      x: x + column * tileWidth,
      y: y - (row + 1) * tileHeight,
      width: tileWidth,
      height: tileHeight,
    };
  });
  const paint: Figure["paint"] = (pen, palette) => {
    const largest = largestValue(entries);
    for (const [index, entry] of entries.entries())
      paintTile(pen, palette, entry, boxes[index] as Box, largest, valueIn(entry));
    pen.fillStyle = palette.quiet;
    for (let panel = 0; panel < count; panel++) {
      const { x, y } = corner(panel);
      const [right, above] = [x + columns * tileWidth, y - rows * tileHeight - 11];
      for (const [at, label] of ticks(across.labels, tileWidth, labelWidth(across.labels) + 10)) {
        text(pen, label, x + (at + 0.5) * tileWidth, y + 11);
      }
      for (const [at, label] of ticks(up.labels, tileHeight, 26))
        text(pen, label, x - 7, y - (at + 0.5) * tileHeight, "right");
      text(pen, across.name, (x + right) / 2, y + 28);
      text(pen, up.name, x - left + 6, above, "left");
      if (panels) text(pen, `${panels.name} = ${panels.labels[panel]}`, right, above, "right");
    }
  };
  return { height: Math.ceil(count / perRow) * panelHeight, boxes, paint };
}

/** The place of each entry in one line, and the axis if there is just one. */
function line({ entries, axes }: Chart) {
  const axis = axes.length === 1 ? axes[0] : undefined;
  const places = entries.map(({ offsets }, index) => (axis ? (offsets[0] ?? 0) : index));
  return { axis, places, count: (places.at(-1) ?? 0) + 1 };
}

/** Values as dots on stems. An entry without one goes above them all. */
function sequence(chart: Chart, width: number): Figure {
  const { axis, places, count } = line(chart);
  const [least, largest] = [leastValue(chart.entries), largestValue(chart.entries)];
  const span = largest - least;
  const hasValueless = chart.entries.some((entry) => valueIn(entry) === null);
  const [left, top] = [labelWidth([least, largest].map(String)) + 16, hasValueless ? 44 : 14];
  const plotHeight = Math.min(300, 90 + 30 * span, width * 0.6);
  const [room, bottom] = [(width - left - 12) / count, top + plotHeight];
  const heightOf = (value: number) => bottom - ((value - least) / span) * plotHeight;
  const boxes = places.map((place) => ({
    x: left + place * room,
    y: 2,
    width: room,
    height: bottom + 8,
  }));
  const paint: Figure["paint"] = (pen, palette) => {
    const step = roundStep((28 * span) / plotHeight);
    const first = Math.ceil(least / step) * step;
    for (let value = first; value <= largest && Number.isFinite(step); value += step) {
      pen.fillStyle = palette.line;
      pen.fillRect(left, Math.round(heightOf(value)), count * room, 1);
      pen.fillStyle = palette.quiet;
      text(pen, String(value), left - 9, heightOf(value), "right");
    }
    const labels = axis?.labels.slice(0, count) ?? [];
    for (const [at, label] of ticks(labels, room, labelWidth(labels) + 24))
      text(pen, label, left + (at + 0.5) * room, bottom + 20);
    text(
      pen,
      axis?.name ?? "positions, in the order of the table",
      left + (count * room) / 2,
      bottom + (axis ? 38 : 22),
    );
    for (const [index, entry] of chart.entries.entries()) {
      const [value, outcome] = [valueIn(entry), entry.outcome];
      const [x, y] = [
        left + ((places[index] ?? 0) + 0.5) * room,
        value === null ? 14 : heightOf(Number(value)),
      ];
      pen.fillStyle = outcome === "win" ? palette.accent : palette[outcome];
      pen.globalAlpha = 0.25;
      if (room > 2.5 && value !== null) pen.fillRect(x - 0.75, y, 1.5, heightOf(0) - y);
      pen.globalAlpha = 1;
      pen.beginPath();
      pen.arc(x, y, Math.max(1.4, Math.min(7, room * 0.6)), 0, 2 * Math.PI);
      pen.fill();
    }
  };
  return { height: bottom + BELOW_AXIS + 6, boxes, paint };
}

/** Outcomes as tiles that read like text. */
function tiles(chart: Chart, width: number): Figure {
  const { axis, places, count } = line(chart);
  const perRow = 10 * Math.max(width > 560 ? 2 : 1, Math.round(Math.sqrt(count) / 8));
  const side = Math.min(LARGEST_TILE, width / perRow);
  const left = (width - side * Math.min(perRow, count)) / 2;
  const boxes = places.map((place) => ({
    x: left + (place % perRow) * side,
    y: 2 + Math.floor(place / perRow) * side,
    width: side,
    height: side,
  }));
  const paint: Figure["paint"] = (pen, palette) => {
    for (const [index, entry] of chart.entries.entries()) {
      const label = axis?.labels[places[index] ?? 0] ?? entry.position.slice(chart.game.length + 1);
      paintTile(pen, palette, entry, boxes[index] as Box, 1, label);
    }
  };
  return { height: Math.ceil(count / perRow) * side + 4, boxes, paint };
}
