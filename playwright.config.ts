import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  const path = process.env.CHROMIUM || found;
  if (!path) throw new Error("No Chromium is on PATH. Install it, or set CHROMIUM to its path.");
  return path;
}

export default defineConfig({
  testDir: "tests/browser",
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // These only end a test that is stuck. No test is about speed.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1280, height: 720 },
    launchOptions: { executablePath: findChromium() },
    // A service worker would answer the requests that tests intercept. offline.spec.ts allows it.
    serviceWorkers: "block",
  },
  projects: [
    { name: "chromium", testMatch: "*.spec.ts" },
    { name: "bench", testMatch: "page.bench.ts", timeout: 900_000 },
    { name: "screenshot", testMatch: "screenshot.ts" },
  ],
});
