import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";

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
