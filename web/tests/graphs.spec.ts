import { expect } from "@playwright/test";
import { button, open, positionField, test } from "./page.ts";

test("a pasted edge list is played, and its link holds it", async ({ page, browser, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, "play", { opponent: "friend" });
  await page.evaluate(() => navigator.clipboard.writeText("a b\r\na c\r\nc d\r\n"));
  await positionField(page).press("ControlOrMeta+V");
  await page.getByLabel("Tokens on").fill("z");
  await button(page, "Use this graph").click();
  await expect(page.locator("#graph-notice")).toContainText("no vertex of this name");
  await page.getByLabel("Tokens on").fill("");
  await button(page, "Use this graph").click();
  for (const vertex of ["a", "c"]) await button(page, `graph:edges.txt, ${vertex}`).click();
  await expect(page.locator("#log li")).toHaveText(["Blue Move from a to c"]);
  const friend = await browser.newPage();
  await friend.goto(page.url());
  await expect(friend.locator(".network .counter")).toHaveText("c");
  await friend.close();
});

test("a dropped file becomes Node Kayles, unless it is too large", async ({ page }) => {
  await open(page, "explore");
  const drop = async (bytes: number[]) => {
    const dataTransfer = await page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(content)], "graph.txt"));
      return transfer;
    }, bytes);
    await page.dispatchEvent("main", "drop", { dataTransfer });
  };
  await drop(Array(200_001).fill(10));
  await expect(page.locator("#graph-notice")).toContainText("at most 200 kB");
  await drop([...Buffer.from("\uFEFFa b\nb c\nc d\n", "utf16le")]);
  await expect(page.getByLabel("Edges", { exact: true })).toHaveValue("a b\nb c\nc d\n");
  await page.locator("#graph-game").selectOption("Node Kayles");
  await button(page, "Use this graph").click();
  await expect(page.locator(".understood")).toHaveText("node-kayles:edges.txt");
  await expect(page.locator(".verdict")).toHaveText("The player to move loses");
});

test("advice on a graph's first line can be followed here", async ({ page }) => {
  const position = "graph:edges.txt 1";
  const edges = "4 4\n1 2\n1 3\n2 4\n3 4";
  const view = page.locator("#explore");
  for (const [given, advice] of [
    [edges, /to read it as an edge, add from to as a first line/],
    [`from to\n${edges}`, /was read as an edge; .* remove the column titles/],
    ["1 2\n2 3\n3 1\n3 4", /if it is one, correct its numbers/],
  ] as const) {
    await open(page, "explore", { position, edges: given });
    await expect(view.locator("canvas")).toBeVisible();
    await expect(view).toContainText(advice);
    await expect(view).not.toContainText("say that");
  }
  await open(page, "explore", { position: "node-kayles:nope.txt" });
  await expect(view.locator(".notice")).toContainText("Your own graph…");
});

test("the dialog shows the graph of a link, and else keeps what was typed", async ({ page }) => {
  const edges = page.getByLabel("Edges", { exact: true });
  await open(page, "play");
  await button(page, "Your own graph…").click();
  await edges.fill("p q");
  await button(page, "Cancel").click();
  await button(page, "Your own graph…").click();
  await expect(edges).toHaveValue("p q");
  await button(page, "Use this graph").click();
  await expect(page).toHaveURL(/edges=p\+q/);
  await page.goto("./#play?position=graph:edges.txt+a&edges=a+b");
  await expect(positionField(page)).toHaveValue("graph:edges.txt a");
  await button(page, "Your own graph…").click();
  await expect(edges).toHaveValue("a b");
});

test("the graph of positions is drawn as deep as it fits, and a game is timed", async ({
  page,
}) => {
  await open(page, "explore", { position: "nim 2 3" });
  await button(page, "Draw its graph").click();
  await expect(page.locator("#graph img")).toHaveAttribute("alt", /\[2, 3\] +G = 1/);
  await button(page, "How long does it last?").click();
  await expect(page.locator(".line-of-play")).toContainText("Remoteness: 5 moves");
  await positionField(page).fill("nim 5 7 9");
  await button(page, "Solve").click();
  await expect(page.locator("#graph img")).toHaveAttribute("alt", /to depth 1/);
});
