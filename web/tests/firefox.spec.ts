// A short run in a second engine. Playwright drives only its own Firefox, so Puppeteer drives this one.

import { expect, test } from "@playwright/test";
import { launch } from "puppeteer-core";

test("Firefox plays, solves, proves and teaches", async ({ baseURL }) => {
  const executablePath = process.env.FIREFOX;
  test.skip(!executablePath, "Firefox is not installed");
  const browser = await launch({ browser: "firefox", executablePath, timeout: 120_000 });
  try {
    const page = await browser.newPage();
    const problems: unknown[] = [];
    page.on("pageerror", (error) => problems.push(error));
    page.setDefaultTimeout(90_000);
    const click = async (selector: string) =>
      (await page.waitForSelector(selector, { visible: true }))?.click();
    const shows = (selector: string, text: string) =>
      expect
        .poll(() => page.$$eval(selector, (all) => all.map((one) => one.textContent).join()))
        .toContain(text);

    await page.goto(`${baseURL}#play?position=nim+1+2&seconds=600`);
    await click('[aria-label="heap 2, stone 2"]');
    await shows(".remark", "My move");
    await page.reload();
    await click(".board button");
    await shows(".turn", "You win!");

    await click('nav [data-view="explore"]');
    await shows(".verdict", "The player to move wins");

    await click('nav [data-view="rules"]');
    await click(".cm-content");
    await page.keyboard.type("\nLARGEST = 2");
    await shows("#rules .run dd", "0,1,2,3,0");
    await click("#rules .formula .primary");
    await shows("#rules .badge", "proved");

    await click('nav [data-view="learn"]');
    await click(".playable button");
    await shows("#course .turn", "Your move");
    expect(problems).toEqual([]);
  } finally {
    await browser.close();
  }
});
