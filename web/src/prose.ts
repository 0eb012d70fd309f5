// The library's plain text, typeset.

import { reworded } from "./advice.ts";
import { element } from "./dom.ts";
import type { Basis, Rules } from "./protocol.ts";

const BASES: Record<Basis, string> = {
  theorem: "A closed form that is built in",
  computed: "An exhaustive computation",
  proved: "Proved by the program, for all positions",
  conjectured: "Fits every position tested, and is not proved",
};

export function badge(basis: Basis): HTMLElement {
  return Object.assign(element("span", `badge ${basis}`, basis), { title: BASES[basis] });
}

/** The rule of each game of a sum, and who wins. */
export function rulesInWords({ games, goal, notes }: Rules, score = ""): HTMLElement[] {
  const [only, second] = games;
  const lines = second
    ? [
        ...games.map(({ game, rule }) => `\`${game}\`: ${rule}`),
        `Each turn is one move in one of these games. ${goal}`,
      ]
    : [`${only?.rule} ${goal} ${score}`];
  return [...lines, ...notes.map(reworded)].map((line) => paragraph(line));
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Indented lines are numbered steps, or keep their columns. The others flow as paragraphs, with `code` marked. */
export function prose(text: string): HTMLElement[] {
  const blocks = text.match(/(?:^ .*\n?)+|(?:^\S.*\n?)+/gm) ?? [];
  return blocks.flatMap((block) => {
    if (/^( +\d+\. .*\n?)+$/.test(block))
      return block
        .trim()
        .split(/\n +/)
        .map((step) => paragraph(step, "step"));
    return block.startsWith(" ") ? columns(block) : paragraph(block);
  });
}

function paragraph(text: string, className = ""): HTMLElement {
  const pieces = text.trimEnd().split("`");
  return element(
    "p",
    className,
    ...pieces.map((piece, at) => (at % 2 ? element("code", "", piece) : piece)),
  );
}

/** Rows of binary digits get their ones picked out. */
function columns(block: string): HTMLElement {
  const lines = block.trimEnd().split("\n");
  const indent = Math.min(...lines.map((line) => line.search(/\S|$/)));
  const pre = element("pre", lines.length === 1 ? "single" : "");
  for (const line of lines) {
    const [, lead, digits] = /^(.* =)((?: [01])+)$/.exec(line) ?? [line, line, ""];
    const bits = [...(digits ?? "")].map((bit) =>
      bit === " " ? bit : element("span", `bit${bit}`, bit),
    );
    pre.append(element("span", "line", lead?.slice(indent), ...bits, "\n"));
    if (digits) pre.className = "binary";
  }
  pre.style.setProperty("--longest", String(Math.max(...lines.map(({ length }) => length))));
  return pre;
}
