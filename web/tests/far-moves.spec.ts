import { expect, test } from "@playwright/test";
import { afterPlies, open } from "./page";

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
