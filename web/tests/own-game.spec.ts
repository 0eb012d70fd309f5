import { expect } from "@playwright/test";
import { button, open, test, typeRules } from "./page.ts";

test("Wythoff's formula is proved from typed rules, and copied", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, "rules", { seconds: "60" });
  await typeRules(
    page,
    "def moves(x, y):",
    "yield from ((a, y) for a in range(x))",
    "yield from ((x, b) for b in range(y))",
    "yield from ((x - k, y - k) for k in range(1, min(x, y) + 1))",
  );
  await expect(page.getByTitle("rules.py 6 10", { exact: true })).toHaveText("L");
  await expect(page.locator("#rules td.loss")).toHaveCount(17);
  await button(page, "Find and prove the formula").click();
  await expect(page.locator("#rules .badge")).toHaveText("proved");
  await expect(page.locator("#rules .formula")).toContainText("isqrt(5 *");
  await expect(page.locator("#rules .formula")).toContainText("Theorem: under normal play");
  for (const [language, definition] of [
    ["Python", /def f\(x.*, y/],
    ["C++", /bool f\(long long x/],
  ] as const) {
    await button(page, `Copy as ${language}`).click();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(definition);
  }
});

test("a theorem is saved as a Lean proof", async ({ page }) => {
  await open(page, "rules");
  await typeRules(page, "def moves(n):", "return range(max(n - 2, 0), n)");
  await expect(page.getByTitle("rules.py 3", { exact: true })).toHaveText(/^[L0]$/);
  await button(page, "Find and prove the formula").click();
  const download = page.waitForEvent("download");
  await button(page, "Save the Lean proof").click();
  expect((await download).suggestedFilename()).toBe("Theorem.lean");
});

const BUSY_FOR_A_WHILE = /Working for ([2-9]|\d\d+) s/;

test("endless rules are stopped, and the page goes on", async ({ page }) => {
  await open(page, "rules");
  await typeRules(page, "def moves(n):", "while n >= 0: n += 1", "yield n");
  await expect(page.locator("#activity")).toContainText(BUSY_FOR_A_WHILE);
  await button(page, "Stop").click();
  await expect(page.locator("#rules .notice")).toContainText("Stopped.");
  await expect(page.locator("#activity")).toBeHidden();
  await typeRules(page, "def moves(n): return range(n)");
  await expect(page.getByTitle("rules.py 42", { exact: true })).toHaveText("42");
});

test("new rules take the place of endless ones without a Stop", async ({ page }) => {
  await open(page, "rules", { rules: "while True: pass" });
  await expect(page.locator("#activity")).toContainText(BUSY_FOR_A_WHILE);
  await typeRules(page, "def moves(n): return range(n)[-2:]");
  await expect(page.getByTitle("rules.py 5", { exact: true })).toHaveText("2");
});

const FAULTS = [
  ["def moves(n):\n    return [n - 1\n\n\nx = )", "SyntaxError", "x = )"],
  [
    "def moves(n):\n    k = 3 - n\n    return range(n // k)\n",
    "ZeroDivisionError",
    "return range(n // k)",
  ],
  ["def moves(n):\n    return moves(n + 1)\n", "RecursionError", "return moves(n + 1)"],
  [
    "def moves(n):\n    return sorted([1, 2], key=lambda k: list(moves(k)))",
    "RecursionError",
    "return sorted(",
  ],
] as const;

test("errors are marked on their line", async ({ page }) => {
  for (const [rules, kind, line] of FAULTS) {
    await open(page, "rules", { rules });
    await expect(page.locator("#rules .notice")).toContainText(kind);
    await expect(page.locator(".cm-line:has(.cm-lintRange-error)")).toContainText(line);
  }
});

test("integers keep their 64 bits and more", async ({ page }) => {
  const rules = "def moves(n): return range(len(range(n * 2**40)) // 2**40)[:: 2**32 + 1]";
  await open(page, "rules", { rules, ranges: "0..3" });
  await expect(page.locator("#rules .run dd")).toHaveText(["0", "1", "1", "1"]);
});

test("cube roots are rounded as CPython rounds them", async ({ page }) => {
  // There the roots of 64, 125 and 216 fall just short of 4, 5 and 6.
  const rules = "def moves(n): return range(int((n**3) ** (1 / 3)))";
  await open(page, "rules", { rules, ranges: "0..6" });
  await expect(page.locator("#rules .run dd")).toHaveText(["0", "1", "2", "3", "3", "4", "4"]);
});

test("every example has a picture", async ({ page }) => {
  await open(page, "rules");
  const picker = page.getByLabel("Load an example");
  await expect(page.locator("#rules canvas")).toBeVisible();
  for (const label of await picker.locator("option[value^=examples]").allTextContents()) {
    await picker.selectOption({ label });
    await expect(page.locator("#rules-chart")).not.toHaveAttribute("aria-busy");
    await expect(page.locator("#rules canvas"), label).toBeVisible();
    await expect(page.locator("#rules .notice"), label).toHaveCount(0);
  }
});

test("one's own formula is refuted or proved, and saved for Lean", async ({ page }) => {
  await open(page, "rules", { rules: "def moves(n): return range(max(n - 2, 0), n)" });
  const check = async (formula: string) => {
    await page.locator("#rules").getByLabel("Or your own").fill(formula);
    await button(page, "Check").click();
  };
  await check("n % 4");
  await expect(page.locator("#rules .badge")).toHaveText("refuted");
  await expect(page.getByRole("link", { name: "Play rules.py 3" })).toBeVisible();
  await check("n % 3 != 0");
  await expect(page.locator("#rules .badge")).toHaveText("proved");
  const download = page.waitForEvent("download");
  await button(page, "Save the Lean proof").click();
  expect((await download).suggestedFilename()).toBe("Theorem.lean");
});

test("a theorem is proved for any number of heaps", async ({ page }) => {
  await open(page, "rules");
  await page.getByLabel("Load an example").selectOption("nim.py");
  await button(page, "Find and prove the formula").click();
  await expect(page.locator("#rules .formula")).toContainText("heaps is any tuple");
});
