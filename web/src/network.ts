// Lays a diagram's cells out as the vertices of a graph, over its edges.

import type { Diagram } from "./protocol.ts";

/** Around the outermost vertices, in the units of the points. */
const MARGIN = 0.6;

type Point = [number, number];

/** An arrow's head lies short of its end, where no name can hide it, and clear of one coming back. */
function edge([x, y]: Point, [endX, endY]: Point, isArrow: boolean): string {
  const length = Math.hypot(endX - x, endY - y);
  if (length === 0) return `M${x} ${y}a0.2 0.26 0 1 1 0.01 0`;
  const line = `M${x} ${y}L${endX} ${endY}`;
  if (!isArrow) return line;
  const [across, down] = [(endX - x) / length, (endY - y) / length];
  const along = Math.max(length / 2 + 0.24, length - 0.75);
  const at = (ahead: number, aside: number) =>
    `${x + ahead * across - aside * down} ${y + ahead * down + aside * across}`;
  return `${line}M${at(along - 0.14, 0.08)}L${at(along, 0)}L${at(along - 0.14, -0.08)}`;
}

export function arrangeGraph(surface: HTMLElement, cells: HTMLElement[], diagram: Diagram): void {
  const { points, links } = diagram;
  const extent = (axis: 0 | 1): Point => {
    const places = points.map((point) => point[axis]);
    const least = Math.min(...places) - MARGIN;
    return [least, Math.max(...places) + MARGIN - least];
  };
  const [[left, width], [top, height]] = [extent(0), extent(1)];
  surface.classList.add("network");
  surface.style.setProperty("--columns", String(width));
  surface.style.setProperty("--rows", String(height));
  for (const [index, cell] of cells.entries()) {
    const [x, y] = points[index] as Point;
    cell.style.left = `${(100 * (x - left)) / width}%`;
    cell.style.top = `${(100 * (y - top)) / height}%`;
  }
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  const drawn = ([from, to]: Point) =>
    edge(points[from] as Point, points[to] as Point, diagram.surface === "digraph");
  path.setAttribute("d", links.map(drawn).join(""));
  svg.setAttribute("viewBox", `${left} ${top} ${width} ${height}`);
  svg.append(path);
  surface.prepend(svg);
}
