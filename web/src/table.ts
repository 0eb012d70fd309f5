// A chart as text: a grid for two ranges, and otherwise a run of positions with their values.

import { type Child, element } from "./dom.ts";
import { type Axis, type Chart, type Entry, valueIn } from "./protocol.ts";

const LONGEST_SIDE = 50;
const LONGEST_RUN = 500;

function cell(tag: "td" | "dd", entry: Entry | undefined): HTMLElement {
  if (!entry) return element(tag);
  const made = element(tag, entry.outcome, valueIn(entry) ?? entry.outcome.charAt(0).toUpperCase());
  made.title = entry.position;
  return made;
}

function grid(entries: Entry[], rows: Axis, columns: Axis): HTMLElement {
  const found = new Map(entries.map((entry) => [entry.offsets.join(), entry]));
  const across = columns.labels.slice(0, LONGEST_SIDE);
  const head = (label: string, scope: string) => Object.assign(element("th", "", label), { scope });
  const row = (label: string, at: number) =>
    element(
      "tr",
      "",
      head(label, "row"),
      ...across.map((_, column) => cell("td", found.get(`${at},${column}`))),
    );
  const top = element(
    "tr",
    "",
    head(`${rows.name}\\${columns.name}`, "col"),
    ...across.map((label) => head(label, "col")),
  );
  return element("table", "", top, ...rows.labels.slice(0, LONGEST_SIDE).map(row));
}

function run({ entries, game }: Chart): HTMLElement {
  const pair = (entry: Entry) =>
    element("div", "", element("dt", "", entry.position.slice(game.length + 1)), cell("dd", entry));
  const list = element("dl", "run", ...entries.slice(0, LONGEST_RUN).map(pair));
  const lengths = [...list.querySelectorAll("dt, dd")].map(({ textContent }) => textContent.length);
  list.style.setProperty("--longest", String(Math.max(...lengths, 2)));
  return list;
}

export function table(chart: Chart): Child[] {
  const [rows, columns, third] = chart.axes;
  const isGrid = rows && columns && !third;
  const isCut = isGrid
    ? chart.axes.some(({ labels }) => labels.length > LONGEST_SIDE)
    : chart.entries.length > LONGEST_RUN;
  const hasLetters = chart.entries.some((entry) => valueIn(entry) === null);
  const scroller = element(
    "div",
    "scroller",
    isGrid ? grid(chart.entries, rows, columns) : run(chart),
  );
  return [
    scroller,
    hasLetters &&
      element("p", "quiet small", "W, L and D: the player to move wins, loses or draws."),
    isCut && element("p", "quiet small", "This is only the start of what the picture shows."),
  ];
}
