// The page and the command are asked the questions of the manual's examples, and must agree.

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, type Page } from "@playwright/test";
import type { Entry, Guessed, Solved } from "../src/protocol.ts";
import { button, open, test } from "./page.ts";

const ROOT = join(import.meta.dirname, "../..");
const { GRUNDY, CARGO_TARGET_DIR = "target" } = process.env;
const COMMAND = resolve(ROOT, GRUNDY ?? `${CARGO_TARGET_DIR}/debug/grundy`);
/** An example with any other flag asks for something that only the command does. */
const FLAGS = ["--misere", "--outcome", "--json", "--explain", "--line", "--format", "--emit"];

interface Example {
  words: string;
  /** Those that change the question. */
  flags: string[];
}

function examples(command: string): Example[] {
  const pages = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];
  const manual = pages
    .filter((path) => path.endsWith(".md"))
    .map((path) => readFileSync(join(ROOT, path), "utf8"));
  const lines = manual
    .join("")
    .matchAll(new RegExp(`^\\$ grundy ${command} (.*?)(?= --| \\||$)(.*)`, "gm"));
  const found = [...lines]
    .map(([, words = "", rest = ""]) => ({
      words: unquoted(words),
      flags: [...(rest.match(/--[\w-]+/g) ?? [])],
    }))
    // The page has only the examples at the top of their folder.
    .filter(({ words }) => !words.startsWith("examples/contest/"))
    .filter(({ flags }) => flags.every((flag) => FLAGS.includes(flag)))
    .map(({ words, flags }) => ({ words, flags: flags.filter((flag) => FLAGS.indexOf(flag) < 2) }));
  expect(found.length).toBeGreaterThan(1);
  return [...new Map(found.map((example) => [JSON.stringify(example), example])).values()];
}

function unquoted(words: string): string {
  return words.replace(/'([^']*)'|"([^"]*)"/g, "$1$2");
}

function run(...words: string[]) {
  return spawnSync(COMMAND, words, { cwd: ROOT, encoding: "utf8" });
}

/** Opens the picture of `GAME RANGES`, by way of some position of that game. */
async function openChart(page: Page, words: string, flags: string[]): Promise<void> {
  const [game = "", ...ranges] = words.replace(/\.\.(?!\S)/g, "..20").split(/ (?=[\d-])/);
  const tables = [ranges, ["2..2"], ["2..2", "2..2"]].map(
    (tried) => run("table", game, ...tried, "--json").stdout,
  );
  const row = JSON.parse(String(tables.find(Boolean)?.split("\n")[0])) as Entry;
  await open(page, "explore", {
    position: row.position,
    ranges: ranges.join(" "),
    show: flags.includes("--outcome") ? "winner" : "values",
    ...(flags.includes("--misere") && { misere: "1" }),
    seconds: "60",
  });
}

/** Without what the page leaves to typography. */
function letters(text: string | null): string {
  return String(text).replace(/[\s`]/g, "").toLowerCase();
}

for (const { words, flags } of examples("solve")) {
  test(`solve ${words} ${flags}`, async ({ page }) => {
    const misere = flags.filter((flag) => flag === "--misere");
    const { stdout, stderr } = run("solve", words, ...misere, "--json", "--explain");
    await open(page, "explore", { position: words, ...(misere.length > 0 && { misere: "1" }) });
    const card = page.locator("#solution");
    await expect(card.locator(".verdict, .notice").first()).toBeVisible();
    if (!stdout) {
      expect(letters(await card.textContent())).toContain(
        letters(stderr.split("\n")[0] ?? "").replace("error:", ""),
      );
      return;
    }
    const expected = JSON.parse(stdout) as Solved["solution"];
    await expect(card.locator(".understood")).toContainText(expected.position);
    await expect(card.locator(".verdict")).toHaveClass(`verdict ${expected.outcome}`);
    await expect(card.locator(".facts dd")).toHaveText(
      [expected.grundy, expected.lead ?? null, expected.basis].filter((fact) => fact !== null),
    );
    await expect(card.locator("ul.moves a")).toHaveText(expected.moves.map(({ to }) => to));
    expect(letters(await card.locator(".prose").textContent())).toBe(letters(expected.explanation));
  });
}

for (const { words, flags } of examples("table")) {
  test(`table ${words} ${flags}`, async ({ page }) => {
    const rows = run("table", words, ...flags, "--json")
      .stdout.trim()
      .split("\n");
    const expected = rows.map((row) => JSON.parse(row) as Entry);
    await openChart(page, words, flags);
    const cells = page.locator("#explore .table [title]");
    await expect(cells).toHaveText(
      expected.map(
        ({ grundy, lead, outcome }) => grundy ?? lead ?? outcome.charAt(0).toUpperCase(),
      ),
    );
  });
}

for (const { words, flags } of examples("period")) {
  test(`period ${words}`, async ({ page }) => {
    const [, ...expected] = run("period", words).stdout.trim().split("\n");
    await openChart(page, words, flags);
    await button(page, "Find the period").click();
    await expect(page.locator("#explore .formula .prose p")).toHaveText(expected);
  });
}

for (const { words, flags } of examples("guess")) {
  test(`guess ${words} ${flags}`, async ({ page }) => {
    const expected = JSON.parse(
      run("guess", words, ...flags, "--json", "--time", "60").stdout,
    ) as Guessed["guess"];
    await openChart(page, words, flags);
    await button(page, "Find and prove the formula").click();
    await expect(page.locator("#explore .formula .prose pre").first()).toHaveText(
      String(expected.formula),
    );
    await expect(page.locator("#explore .formula .badge")).toHaveText(String(expected.basis));
  });
}
