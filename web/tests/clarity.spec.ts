// What the page shows is true, in the page's own terms, and in sight.

import { expect } from "@playwright/test";
import { afterPlies, button, open, positionField, test } from "./page.ts";

test("the first screen says what the page is for, and has help", async ({ page }) => {
  await page.setViewportSize({ width: 1366, height: 650 });
  await page.goto("./");
  await expect(page.locator(".intro")).toBeInViewport();
  await expect(page.locator(".turn")).toHaveText("Your move");
  await button(page, "Hint").click();
  await expect(page.locator(".remark")).toContainText("You can win");
  await expect(page.locator(".remark")).toBeInViewport({ ratio: 1 });
  await expect(page.locator(".board")).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => scrollY)).toBe(0);
  const picker = await page.getByRole("combobox", { name: "All games" }).boundingBox();
  expect(picker?.width).toBeGreaterThan(140);
  await button(page, "About the two conventions").click();
  await page.getByRole("link", { name: "Learn how to win misère Nim" }).click();
  await expect(page.getByRole("heading", { name: "Misère Nim" })).toBeInViewport();
});

test("on a phone the settings and each new board are in sight", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await open(page, "play");
  await expect(page.locator(".turn")).toHaveText("Your move");
  await expect(page.getByLabel("Against")).toBeInViewport();
  await positionField(page).fill("chomp 4x5");
  await button(page, "Set up").click();
  await expect(page.locator(".bar")).toBeInViewport({ ratio: 1 });
});

test("no move lights up after a click, and the pin that was taken is the one gone", async ({
  page,
}) => {
  for (const [pin, cells] of [
    [1, [/gone/, /stone/, /stone/, /stone/]],
    [4, [/stone/, /stone/, /stone/, /gone/]],
  ] as const) {
    await open(page, "play", { position: "kayles 4", opponent: "friend" });
    await button(page, `heap 1, stone ${pin}`).dblclick();
    await expect(page.locator(".board .cell")).toHaveClass(cells);
  }
  await open(page, "play", { position: "nim 5 5", opponent: "friend" });
  await button(page, "heap 1, stone 4").click();
  await afterPlies(page, 1);
  await expect(page.locator(".board button:focus")).toBeVisible();
  await expect(page.locator(".considered")).toHaveCount(0);
  await expect(page.locator(".caption")).toContainText("Click a stone");
});

test("each game of a sum has its rule, with its numbers and one convention", async ({ page }) => {
  for (const view of ["play", "explore"]) {
    await open(page, view, { position: "count-to:21,3 + bash:4 9 + 0.07 5", misere: "1" });
    await expect(page.locator(`#${view} .goal p`)).toHaveText([
      "count-to:21,3: Count on by 1 to 3, never passing 21.",
      "bash:4: Take 1 to 4 stones from one heap.",
      /take 2, leaving no heap or one heap or two heaps/,
      /whoever cannot move wins/,
    ]);
  }
});

test("Stop leaves the board", async ({ page }) => {
  await open(page, "play", { position: "cram 9x9", second: "1" });
  await expect(page.locator(".turn")).toHaveText("The computer's move");
  await button(page, "Stop").click();
  await expect(page.locator("#play .problem")).toContainText("Stopped.");
  await expect(page.locator(".board .cell")).toHaveCount(81);
});

test("the computer's move is asked for before any explanation", async ({ page }) => {
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    const asked: string[] = [];
    Worker.prototype.postMessage = function (message: unknown) {
      if (typeof message === "string") asked.push(...Object.keys(JSON.parse(message).question));
      document.body.dataset.asked = asked.join();
      post.call(this, message);
    };
  });
  await open(page, "play", { position: "nim 1", second: "1" });
  await expect(page.locator("#why")).toContainText("The game is over.");
  await expect(page.locator("body")).toHaveAttribute("data-asked", "games,play,play");
});

test("rules show their convention, their printing, their loops and their runaways", async ({
  page,
}) => {
  const chart = page.locator("#rules-chart");
  await open(page, "rules", {
    rules: "MISERE = True\nprint('<b>', 7)\ndef moves(n): return range(n)",
  });
  await expect(chart.locator("h2")).toHaveText("rules.py (misère)");
  await expect(page.locator("#printed")).toContainText("<b> 7");
  await open(page, "rules", { rules: "def moves(n): return [n]" });
  await expect(chart).toContainText("look for a move that changes nothing");
  await open(page, "rules", { rules: "def moves(n): return [n - 1]" });
  await expect(chart.locator(".notice > p").last()).toHaveText(
    "Is a condition such as n >= k missing?",
  );
});

test("advice names the page's controls, and not the command's", async ({ page }) => {
  for (const [position, advice] of [
    ["nimm 3", "“All games” lists them all"],
    ["graph:examples/maze.txt", "Name them after the file"],
  ] as const) {
    await open(page, "explore", { position });
    await expect(page.locator("#solution .notice")).toContainText(advice);
    await expect(page.locator("#solution .notice > p")).not.toContainText([/--|grundy |table/]);
  }
});
