// Nothing that the user has typed or played is lost or changed.

import { expect, type Page } from "@playwright/test";
import { afterPlies, button, open, positionField, tab, test, typeRules } from "./page.ts";

const RULES = "def moves(n): return range(n)[-3:]";

function editor(page: Page) {
  return page.locator(".cm-content");
}

test("typed rules outlast Back, a reload and a later visit", async ({ page }) => {
  await open(page, "play");
  await tab(page, "Your own game").click();
  await typeRules(page, RULES);
  await page.goBack();
  await tab(page, "Your own game").click();
  await expect(editor(page)).toHaveText(RULES);

  await typeRules(page, `${RULES} # more`);
  await page.reload();
  await expect(editor(page)).toHaveText(`${RULES} # more`);
  await page.goto("about:blank");
  await page.goto("./#rules");
  await expect(editor(page)).toHaveText(`${RULES} # more`);
});

test("keys typed in examples leave one's own rules to be had back", async ({ page }) => {
  await open(page, "rules");
  await typeRules(page, RULES);
  const picker = page.getByLabel("Load an example");
  for (const example of ["nim.py", "take_some.py"]) {
    await editor(page).blur();
    await picker.selectOption(example);
    await editor(page).press("Space");
  }
  await open(page, "rules");
  await picker.selectOption("Earlier edit 2");
  await expect(editor(page)).toHaveText(RULES);
});

test("a link that holds no rules means the first example", async ({ page }) => {
  await open(page, "rules");
  await typeRules(page, RULES);
  await open(page, "rules", { ranges: "0..30" });
  await expect(page.getByLabel("Load an example")).toHaveValue("examples/take_some.py");
});

test("Forward shows the keys that were typed just before Back", async ({ page }) => {
  await open(page, "play");
  await tab(page, "Your own game").click();
  await expect(editor(page)).toBeVisible();
  // The pause in typing never comes.
  await page.evaluate(() => Object.assign(window, { setTimeout: () => 0 }));
  await typeRules(page, RULES);
  await page.goBack();
  await expect(page.locator("#play")).toBeVisible();
  await page.goForward();
  await expect(page).toHaveURL(/rules=def\+moves/);
  await page.reload();
  await expect(editor(page)).toHaveText(RULES);
});

test("rules.py is the editor's game once an older one is left", async ({ page }) => {
  await open(page, "play", { position: "rules.py 9", rules: "def moves(n): return range(n)" });
  await tab(page, "Your own game").click();
  await typeRules(page, RULES);
  await page.goBack();
  await expect(page.locator(".listed button")).toHaveCount(9);
  await button(page, "Nim").click();
  await positionField(page).fill("rules.py 9");
  await button(page, "Set up").click();
  await expect(page.locator(".listed button")).toHaveCount(3);
});

test("the person who moves second stays blue against a friend", async ({ page }) => {
  await open(page, "play", { second: "1", ply: "1 1" });
  await page.getByLabel("Against").selectOption("friend");
  await expect(page.locator(".turn")).toHaveText("Blue to move");
  await page.getByLabel("Orange starts").uncheck();
  await afterPlies(page, 0);
});

test("a typed position outlasts a change of the picture", async ({ page }) => {
  await open(page, "explore");
  await expect(page.locator("#explore canvas")).toBeVisible();
  await positionField(page).fill("nim 1 1");
  await button(page, "Who wins").click();
  await expect(page).toHaveURL(/show=winner/);
  await expect(positionField(page)).toHaveValue("nim 1 1");
});

test("edited ranges do not follow a click to another game", async ({ page }) => {
  await open(page, "explore", { position: "bash:3 9" });
  await expect(page.locator("#explore canvas")).toBeVisible();
  await page.locator("#explore").getByLabel("Ranges").fill("5..20");
  await button(page, "Wythoff").click();
  await expect(page.getByTitle("wythoff 3 5", { exact: true })).toBeVisible();
  await expect(page).not.toHaveURL(/ranges/);
});

test("a link's rules are shown, and one's own can be had back", async ({ page }) => {
  await open(page, "rules");
  await typeRules(page, RULES);
  await open(page, "play", { position: "rules.py 9" });
  await expect(page.locator(".listed button")).toHaveText([/8/, /6/, /5/]);
  await open(page, "play", { position: "rules.py 9", rules: "def moves(n): return range(n)" });
  await tab(page, "Your own game").click();
  await expect(editor(page)).toHaveText("def moves(n): return range(n)");
  await page.getByLabel("Load an example").selectOption("Your last edit");
  await expect(editor(page)).toHaveText(RULES);
});

test("a game goes on under other settings, and Back undoes a new game", async ({ page }) => {
  await open(page, "play");
  await button(page, "heap 3, stone 7").click();
  await afterPlies(page, 2);
  const board = await page.locator(".board .name b").allTextContents();
  await page.getByLabel("Against").selectOption("friend");
  await expect(page.locator(".turn")).toHaveText("Blue to move");
  await page.locator("#play").getByLabel("Misère").check();
  await expect(page.locator("#play .goal")).toContainText("Misère");
  await expect(page.locator(".board .name b")).toHaveText(board);
  await button(page, "New game").click();
  await afterPlies(page, 0);
  await page.goBack();
  await expect(page.locator(".board .name b")).toHaveText(board);
});

test("the computer's moves are in the address, and are not chosen again", async ({ page }) => {
  for (const [position, ply] of [
    ["chomp 3x5", /ply=\d\+\d/],
    ["nim 10^18 5", /ply=1\+999999999999999995/],
  ] as const) {
    await open(page, "play", { position, second: "1" });
    await afterPlies(page, 1);
    await expect(page).toHaveURL(ply);
  }
  // Perfect play would not open like this.
  await open(page, "play", { position: "chomp 15x18", second: "1", ply: "1 2" });
  await page.getByLabel("Time limit").selectOption("60");
  await page.reload();
  await expect(page.locator("#log li")).toHaveText(["Computer Bite at row 1, column 2"]);
});

test("a link with only the person's moves still opens its game", async ({ page }) => {
  await page.goto("./#play?position=nim+3+4+5&move=1+1&move=3+1");
  await afterPlies(page, 4);
  await expect(page.locator("#log li").nth(2)).toContainText("You Heap 3: take 1");
  await button(page, "Undo").click();
  await afterPlies(page, 2);
});

test("Misère applies to the position that has just been typed", async ({ page }) => {
  await open(page, "explore");
  await positionField(page).fill("nim 1 1");
  await page.locator("#explore").getByLabel("Misère").check();
  await expect(page.locator(".understood")).toHaveText("nim 1 1 (misère)");
});

test("a double click makes one move", async ({ page }) => {
  for (const [position, target] of [
    ["divisors 12", ".listed button"],
    ["cram 1x2 + nim 9", ".heap button"],
  ] as const) {
    await open(page, "play", { position, opponent: "friend" });
    await page.locator(target).first().click();
    await expect(page.locator(".turn")).toHaveText("Orange to move");
    await page
      .locator(".stage :is(.listed, .board) button")
      .first()
      .dispatchEvent("click", { detail: 2 });
    await button(page, "Hint").click();
    await expect(page.locator(".remark")).not.toBeEmpty();
    await afterPlies(page, 1);
  }
});

test("the click that ends an edit of the ranges starts its search", async ({ page }) => {
  await open(page, "explore", { position: "bash:3 9" });
  await expect(page.locator("#explore canvas")).toBeVisible();
  await page.locator("#explore").getByLabel("Ranges").fill("2..300");
  await button(page, "Find and prove the formula").click({ delay: 300 });
  await expect(page.locator("#explore .formula")).toContainText("n >= 2");
});

test("Explore remembers a game's ranges, and rewritten rules drop theirs", async ({ page }) => {
  await open(page, "explore", { position: "wythoff 3 5", ranges: "0..7 0..7" });
  const ranges = page.locator("section:visible").getByLabel("Ranges");
  await expect(page.locator("#explore canvas")).toBeVisible();
  await tab(page, "Your own game").click();
  await ranges.fill("0..5");
  await typeRules(page, "def moves(a, b): return [(b, c) for c in range(a)]");
  await expect(page.getByTitle("rules.py 9 9", { exact: true })).toBeVisible();
  await tab(page, "Explore").click();
  await expect(page.locator("#explore [aria-busy]")).toHaveCount(0);
  await expect(ranges).toHaveValue("0..7 0..7");
});

test("the theme outlasts a reload", async ({ page }) => {
  await open(page, "learn");
  await button(page, "Dark colours").click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("an older browser plays, and its links hold the game", async ({ page }) => {
  await page.addInitScript(() => {
    Reflect.deleteProperty(String.prototype, "toWellFormed");
    Reflect.deleteProperty(URLSearchParams.prototype, "size");
    Reflect.deleteProperty(Element.prototype, "ariaCurrent");
  });
  await open(page, "play", { position: "nim 4 4", opponent: "friend" });
  await button(page, "heap 1, stone 4").click();
  await expect(page).toHaveURL(/nim\+4\+4.*ply=1\+1/);
  await expect(tab(page, "Play")).toHaveAttribute("aria-current", "page");
});

test("a move that is too far down the list to type outlasts a change of opponent", async ({
  page,
}) => {
  await open(page, "play", { position: "wythoff 5000 9000", second: "1" });
  await afterPlies(page, 1);
  const move = await page.locator("#log li").innerText();
  await page.getByLabel("Against").selectOption("3");
  await page.reload();
  await afterPlies(page, 1);
  expect(await page.locator("#log li").innerText()).toBe(move);
});
