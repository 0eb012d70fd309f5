import { expect } from "@playwright/test";
import { button, open, test } from "./page.ts";

test("every position of the course is played in place", async ({ page }) => {
  await open(page, "learn");
  await expect(page.getByRole("heading", { name: "A short course" })).toBeVisible();
  await expect(page.locator("#course img.drawing")).toHaveCount(4);
  for (const offer of await page.locator(".playable").all()) {
    await offer.locator("> .chips > button").last().click();
    await expect(offer.locator(".turn")).toHaveText("Your move");
  }
  const misere = page.locator(".playable", { has: button(page, "Play nim 1 1 5, misère") });
  await misere.getByRole("button", { name: "heap 3, stone 2" }).click();
  await expect(misere.locator(".remark")).toContainText("My move");
  await misere.locator(".board button").first().click();
  await expect(misere.locator(".turn")).toHaveText("You win!");
  await expect(page).toHaveURL(/#learn\?seconds=600$/);
});
