// The Learn view: the manual's course and glossary, with a board under each of their positions.

import course from "../../docs/course.md";
import glossary from "../../docs/glossary.md";
import { link, state } from "./address.ts";
import { button, byId, element, fill, svgImage } from "./dom.ts";
import { type Game, Stage } from "./stage.ts";

const pictures = import.meta.glob<string>("../../docs/pictures/*.svg", {
  query: "?raw",
  import: "default",
  eager: true,
});

const article = byId("course", "article");
/** Each link within the course, with the section that it leads to. */
const links = new Map<HTMLAnchorElement, string>();
let shownSection: string | undefined;

function slug({ textContent }: Element): string {
  return textContent
    .toLowerCase()
    .replace(/[^\p{Letter}\d -]/gu, "")
    .replaceAll(" ", "-");
}

/** Opens a game in `place`. It is not in the address, and Play's own game goes on beside it. */
function play(place: HTMLElement, position: string, misere: boolean): void {
  let game: Game = {
    position,
    misere,
    opponent: "10",
    second: false,
    seed: 0,
    plies: [],
    moves: [],
  };
  let drawing = new AbortController();
  const record = (changes: Partial<Game>) => {
    game = { ...game, ...changes };
  };
  const update = (changes: Partial<Game>) => {
    record(changes);
    drawing.abort();
    drawing = new AbortController();
    void stage.show(game, drawing.signal);
  };
  const stage = new Stage({ update, record, restart: () => update({ plies: [] }) });
  fill(place, stage.element);
  void stage.show(game, drawing.signal).then(() => place.scrollIntoView({ block: "nearest" }));
}

/** Offers to play each position, under the part of the text that shows it. */
function offer(under: Element, positions: [string, boolean][]): void {
  if (positions.length === 0) return;
  const place = element("div");
  const buttons = positions.map(([position, misere]) =>
    button(`Play ${position}${misere ? ", misère" : ""}`, () => play(place, position, misere)),
  );
  under.after(element("div", "playable", element("div", "chips", ...buttons), place));
}

function build(): void {
  // This markup is the manual's own, converted when the page is built.
  const template = document.createElement("template");
  template.innerHTML = course + glossary;
  const text = template.content;
  for (const image of text.querySelectorAll("img")) {
    const svg = pictures[`../../docs/${image.getAttribute("src")}`] ?? "";
    const title = new DOMParser().parseFromString(svg, "image/svg+xml").querySelector("title");
    const [position, misere] = title?.textContent.split(" (misère") ?? [];
    if (position) offer(image.parentElement ?? image, [[position, misere !== undefined]]);
    image.replaceWith(svgImage(svg, image.alt));
  }
  for (const block of text.querySelectorAll("pre")) {
    const commands = block.textContent.matchAll(/^\$ grundy (?:solve|table) (.*?)( --.*)?$/gm);
    // A table is played from its last position.
    const positions = [...commands].map(([, words = "", flags = ""]): [string, boolean] => [
      words.replace(/\d+\.\./g, ""),
      flags.includes("--misere"),
    ]);
    offer(block, positions);
  }
  for (const cited of text.querySelectorAll("a")) {
    const [page = "", section = ""] = cited.getAttribute("href")?.split("#") ?? [];
    if (["", "course.md"].includes(page)) links.set(cited, section);
    else if (page === "glossary.md") links.set(cited, "glossary");
    else if (page.endsWith(".md"))
      cited.replaceWith(
        Object.assign(element("cite", "", ...cited.childNodes), {
          title: `docs/${page}, in Grundy's manual`,
        }),
      );
  }
  const contents = element("div", "chips contents");
  for (const heading of text.querySelectorAll("h2")) {
    const entry = element("a", "button", heading.textContent);
    links.set(entry, slug(heading));
    contents.append(entry);
  }
  text.querySelector("h1")?.after(contents);
  fill(article, text);
}

export function showLearn(signal: AbortSignal): void {
  if (signal.aborted) return;
  if (shownSection === undefined) build();
  for (const [cited, section] of links) cited.href = link({ section });
  const headings = [...article.querySelectorAll("h1, h2, h3")];
  if (state.section !== shownSection)
    headings.find((heading) => slug(heading) === state.section)?.scrollIntoView();
  shownSection = state.section;
}
