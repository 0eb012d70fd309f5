// What the tests share. Every test also fails on a script error or a request to another host.

import { test as base, expect, type Locator, type Page } from "@playwright/test";

export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const problems: string[] = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (entry) => entry.type() === "error" && problems.push(entry.text()));
    page.on(
      "request",
      (request) => request.url().startsWith(String(baseURL)) || problems.push(request.url()),
    );
    await use(page);
    expect(problems).toEqual([]);
  },
});

/** Loads the page afresh, with a time limit that a busy machine does not reach. */
export async function open(page: Page, view: string, fields: Record<string, string> = {}) {
  await page.goto("about:blank");
  await page.goto(`./#${view}?${new URLSearchParams({ seconds: "600", ...fields })}`);
}

export function button(page: Page, name: string): Locator {
  return page.getByRole("button", { name, exact: true });
}

export function tab(page: Page, name: string): Locator {
  return page.getByRole("navigation").getByRole("link", { name });
}

export function positionField(page: Page): Locator {
  return page.locator("section:visible input.position");
}

export async function afterPlies(page: Page, count: number): Promise<void> {
  await expect(page.locator("#log li")).toHaveCount(count);
}

/** Replaces the editor's text, key by key. The editor indents each new line by itself. */
export async function typeRules(page: Page, ...lines: string[]): Promise<void> {
  await page.getByRole("textbox", { name: "Rules" }).click();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.type(lines.join("\n"));
}
