import { marked } from "marked";
import { defineConfig, type Plugin } from "vite";

/** A page of the manual is imported as its HTML. */
const manual: Plugin = {
  name: "manual",
  transform: (text, path) =>
    path.endsWith(".md") ? `export default ${JSON.stringify(marked.parse(text))};` : undefined,
};

export default defineConfig({
  // Relative addresses let the folder be served from any path.
  base: "./",
  plugins: [manual],
  build: {
    target: ["chrome111", "firefox115", "safari16.4"],
    license: { fileName: "licences.md" },
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
  preview: { host: "127.0.0.1" },
  server: { host: "127.0.0.1", fs: { allow: [".", "../examples", "../docs"] } },
});
