// A smoke test in Firefox. Puppeteer drives it, since Playwright needs a build of its own.

import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { launch, type Page } from "puppeteer-core";
import { Servers, tag } from "./host";
import { needs } from "./tools";

const executablePath = needs("FIREFOX");

const test = base.extend<{ servers: Servers; firefox: Page }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  servers: async ({}, use) => {
    const servers = new Servers();
    await servers.serveDuring(() => use(servers));
  },
  firefox: async ({ viewport }, use) => {
    const browser = await launch({ browser: "firefox", executablePath, defaultViewport: viewport, timeout: 100_000 });
    const page = await browser.newPage();
    const errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await use(page);
    await browser.close();
    expect(errors).toEqual([]);
  },
});

/** The text of a pane, in the page or in the element that `within` selects. */
function pane(page: Page, name: string, within = "body") {
  const read = (selector: string, name: string) => {
    const root = document.querySelector(selector);
    return (root?.shadowRoot ?? root)?.querySelector(`.wl-pane[data-pane=${name}]`)?.textContent ?? "";
  };
  return expect.poll(() => page.evaluate(read, within, name));
}

async function typeOver(page: Page, editor: string, text: string): Promise<void> {
  await page.click(editor);
  const modifier = process.platform === "darwin" ? "Meta" : "Control";
  await page.keyboard.down(modifier);
  await page.keyboard.press("a");
  await page.keyboard.up(modifier);
  await page.keyboard.type(text);
}

test("in Firefox, the page checks, draws and lists, and keeps what is typed", async ({ firefox, servers }) => {
  await firefox.goto(servers.base);
  await pane(firefox, "diagnostics").toContain("No problems found");
  await firefox.waitForSelector("svg.wl-graph .block");
  await typeOver(firefox, "[data-pane=source] .cm-content", "declare void @typed()");
  await pane(firefox, "output").toContain("@typed");
  await firefox.keyboard.type(" nonsense");
  await pane(firefox, "diagnostics").toContain("1 error");
  await firefox.reload();
  await pane(firefox, "source").toContain("declare void @typed() nonsense");
});

test("in Firefox, an element and a marked block are live, from another origin", async ({ firefox, servers }) => {
  const script = `<script type="module" src="${servers.base}warplens.js" data-upgrade></script>`;
  const marked = "<main><pre>; warplens:\ndefine i32 @f() {\n  ret i32 %missing\n}</pre></main>";
  await firefox.goto(servers.publish(tag("declare void @f()", 'id="own" panes="diagnostics"') + marked, script));
  await pane(firefox, "diagnostics", "main warplens-playground").toContain("%missing");
  await pane(firefox, "diagnostics", "#own").toContain("No problems found");
  await typeOver(firefox, "#own >>> .cm-content", "nonsense");
  await pane(firefox, "diagnostics", "#own").toContain("1 error");
  expect(await firefox.$eval("warplens-playground", ({ value }) => value)).toBe("nonsense");

  const theme = expect.poll(() => firefox.$eval("#own >>> .wl", (root) => root.getAttribute("data-theme")));
  await theme.toBe("light");
  await firefox.evaluate(() => document.body.classList.add("dark"));
  await theme.toBe("dark");
});

test("in Firefox, a link opens with its settings", async ({ firefox, servers }) => {
  await firefox.goto(`${servers.base}#${readFileSync(new URL("link-v1.txt", import.meta.url), "utf8").trim()}`);
  await pane(firefox, "source").toContain("Größe ×2");
  await pane(firefox, "diagnostics").toContain("sm_90a with PTX 8.4");
  await pane(firefox, "output").toContain("mul i32 %x, 7");
});
