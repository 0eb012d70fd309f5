import { expect } from "@playwright/test";
import { afterPlies, button, open, test } from "./page.ts";

test("a game of Nim is won by clicks, with the binary columns following", async ({ page }) => {
  await open(page, "play", { position: "nim 3 4 5" });
  await expect(page.locator("#why .binary")).toContainText("nim-sum  2 = 0 1 0");
  for (let plies = 2; (await page.locator(".turn").textContent()) === "Your move"; plies += 2) {
    const heaps = (await page.locator(".board .name b").allTextContents()).map(Number);
    const sum = heaps.reduce((a, b) => a ^ b);
    await expect(page.locator("#why .binary")).toContainText(`nim-sum  ${sum} =`);
    const index = heaps.findIndex((heap) => (heap ^ sum) < heap);
    await button(page, `heap ${index + 1}, stone ${(Number(heaps[index]) ^ sum) + 1}`).click();
    await expect(
      page
        .locator("#log li")
        .nth(plies - 1)
        .or(page.getByText("You win!")),
    ).toBeVisible();
  }
  await expect(page.locator(".turn")).toHaveText("You win!");
});

test("misère play turns the ending round, and Undo takes it back", async ({ page }) => {
  await open(page, "play", { position: "nim 2" });
  await page.locator("#play").getByLabel("Misère").check();
  await expect(page.locator("#play .goal")).toContainText("whoever cannot move wins");
  await button(page, "heap 1, stone 1").click();
  await expect(page.locator(".turn")).toHaveText("The computer wins");
  await expect(page.locator(".remark")).toContainText("take 1, leaving 1 would have won");
  await button(page, "Undo").click();
  await button(page, "Hint").click();
  await expect(page.locator(".hinted")).toHaveAccessibleName("heap 1, stone 2");
  await page.locator(".hinted").click();
  await expect(page.locator(".turn")).toHaveText("You win!");
});

const CLICKS = [
  ["chomp 3x4", ["chomp, row 2, column 3"], "Bite at row 2, column 3"],
  ["wythoff 5 7", ["wythoff, row 3, column 5"], "Take 2 from both heaps"],
  ["cram 3x3", ["cram, row 3, column 2", "cram, row 2, column 2"], "Cover rows 2 and 3, column 2"],
  ["kayles 7", ["heap 1, stone 3", "heap 1, stone 3"], "Take 1, leaving 2 and 4"],
  ["grundys-game 7", ["heap 1, after stone 2"], "Split into 2 and 5"],
  ["count-to:21,3", ["count-to:21,3, 2"], "2"],
  ["turning-turtles 3 5", ["turning-turtles, 5, heads", "turning-turtles, 2, tails"], "Turn 2, 5"],
  ["mock-turtles 3 5", [5, 3, 3].map((place) => `mock-turtles, ${place}, heads`), "Turn 3, 5"],
  ["ruler 4", ["ruler, 2, tails"], "Turn 2, 3, 4"],
  ["turning-corners (2,3)", ["turning-corners, row 1, column 1, tails"], "from (1,1) to (2,3)"],
  ["staircase-nim 2 5", ["staircase-nim, step 2, coin 4"], "Move 2 from step 2 to step 1"],
  ["node-kayles path 5", ["node-kayles path, 2"], "2"],
  [
    "graph:examples/maze.txt hall gallery",
    ["gallery", "hall"].map((vertex) => `graph:examples/maze.txt, ${vertex}`),
    "move from gallery to hall",
  ],
  ["divisors 6", ["take 4"], "Take 4"],
] as const;

test("each kind of board takes its own clicks, and other games have a list", async ({ page }) => {
  for (const [position, clicks, move] of CLICKS) {
    await open(page, "play", { position, opponent: "friend" });
    for (const name of clicks) await button(page, name).click();
    await expect(page.locator("#log li"), position).toContainText([move]);
  }
});

test("a heap too large to draw takes typed moves, and refuses illegal ones", async ({ page }) => {
  await open(page, "play", { position: "nim 10^18 5" });
  await page.getByLabel("Your move").fill("2 6");
  await button(page, "Move").click();
  await expect(page.locator(".remark")).toContainText("That heap has only 5.");
  await page.getByLabel("Your move").fill("1 10^18-5");
  await button(page, "Move").click();
  await expect(page.locator("#log li").first()).toContainText("leaving 5");
});

test("a game is played by keyboard alone", async ({ page }) => {
  await open(page, "play", { position: "nim 2 3" });
  await expect(page.locator(".turn")).toHaveText("Your move");
  await button(page, "New game").focus();
  for (const key of ["Tab", "ArrowDown", "ArrowRight", "ArrowRight", "Enter"])
    await page.keyboard.press(key);
  await afterPlies(page, 2);
  await expect(page.locator("#log li").first()).toContainText("Heap 2: take 1, leaving 2");
  await expect(page.locator(".board button:focus")).toBeVisible();
});

test("a shared link opens the same game, with its rules and its moves", async ({
  page,
  context,
}) => {
  const rules = "def moves(n):\n    return [n - k for k in (2, 5) if k <= n]  # é & #?\n";
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, "play", { rules, position: "rules.py 23 + nim 4", opponent: "3", seed: "7" });
  await button(page, "rules.py 23: move to 18").click();
  await afterPlies(page, 2);
  await button(page, "Copy link").click();

  const friend = await context.newPage();
  await friend.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(friend.locator("#log li")).toHaveText(
    await page.locator("#log li").allTextContents(),
  );
  await friend.getByRole("link", { name: "Your own game" }).click();
  await expect(friend.locator(".cm-line")).toHaveText(rules.split("\n"));
});

test("markup in a link or in rules stays text", async ({ page }) => {
  const markup = "<img src=x id=injected>";
  const rules = `def moves(s): return [s[1:]] if s else []\ndef positions(): return ["${markup}"]`;
  for (const view of ["play", "explore"]) {
    for (const position of [markup, `rules.py "${markup}"`]) {
      await open(page, view, { rules, position });
      await expect(page.locator(`#${view} .card`).first()).toContainText(markup);
      await expect(page.locator("#injected")).toHaveCount(0);
    }
  }
  await open(page, "rules", { rules });
  await expect(page.locator("#rules .run")).toContainText(markup);
  await expect(page.locator("#injected")).toHaveCount(0);
});

test("a link with an illegal move says so, and a new game can start", async ({ page }) => {
  await open(page, "play", { position: "nim 3", move: "1 4", opponent: "nobody", seed: "-x" });
  await expect(page.locator("#play .problem")).toContainText("That heap has only 3.");
  await button(page, "New game").click();
  await expect(page.locator(".turn")).toHaveText("Your move");
});
