import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { afterPlies, button, tab } from "./page.ts";

test("Play needs neither the editor nor the course, and a failed download is tried again", async ({
  page,
}) => {
  const later = /assets\/(editor|learn)-/;
  await page.route(later, (route) => route.abort());
  await page.route("**/*.wasm", (route) => route.abort(), { times: 1 });
  await page.goto("./#play?opponent=friend");
  await button(page, "Try again").click();
  await button(page, "heap 1, stone 1").click();
  await afterPlies(page, 1);
  await tab(page, "Learn").click();
  await expect(page.locator("#problem")).toContainText("The course could not be loaded.");
  await tab(page, "Your own game").click();
  await expect(page.locator("#problem")).toContainText("The editor could not be loaded.");
  await page.unroute(later);
  await button(page, "Try again").click();
  await expect(page.locator(".cm-content")).toContainText("def moves");
});

test("the whole folder is under 3 MB with gzip", () => {
  const files = readdirSync(join(import.meta.dirname, "../dist"), {
    recursive: true,
    withFileTypes: true,
  })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  expect(files.filter((file) => file.endsWith(".wasm"))).toHaveLength(1);
  const bytes = files.reduce((all, file) => all + gzipSync(readFileSync(file)).length, 0);
  console.log(`The download is ${bytes} bytes.`);
  expect(bytes).toBeLessThan(3_000_000);
});
