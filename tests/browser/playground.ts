// Serves dist/ and drives the page as a user would.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import sirv from "sirv";

/** Every test runs under a sub-path, so an absolute address anywhere in the site fails them. */
const SUB_PATH = "/some/sub-path";

const LANGUAGES: Record<string, string> = {
  ".ll": "LLVM IR",
  ".mlir": "MLIR",
  ".mim": "Mim",
  ".ptx": "PTX",
  ".cu": "CUDA C++",
  ".mir": "Machine IR",
};

/** It changes the title if it is taken for markup. */
export const HOSTILE = `</script></pre></textarea><img src=x onerror="document.title='run'">&amp;`;

/** The address of a link to this document. */
export const linkTo = (document: object) => `./#v1=${deflateSync(JSON.stringify(document)).toString("base64url")}`;

/** Scripts to run before the page. */
export const brokenStorage = {
  blocked: () => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get }, indexedDB: { get } });
  },
  full: () => {
    const refuse = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
    Storage.prototype.setItem = refuse;
    IDBObjectStore.prototype.put = refuse;
  },
};

export class Playground {
  readonly source: Locator;
  readonly editor: Locator;
  readonly diagnostics: Locator;
  readonly entries: Locator;
  readonly graph: Locator;
  readonly svg: Locator;
  readonly output: Locator;
  readonly run: Locator;
  readonly listing: Locator;
  readonly added: Locator;
  readonly removed: Locator;
  readonly counts: Locator;
  readonly blocks: Locator;
  readonly notice: Locator;
  readonly unsaved: Locator;
  /** The rows of "Your texts", while that is open. */
  readonly texts: Locator;

  constructor(readonly page: Page) {
    this.source = page.getByRole("region", { name: "Source" });
    this.editor = page.getByRole("textbox", { name: "Source" });
    this.diagnostics = page.getByRole("region", { name: "Diagnostics" });
    this.entries = this.diagnostics.locator(".wl-entry");
    this.graph = page.getByRole("region", { name: /^(Convergence graph|Host and device)$/ });
    this.svg = this.graph.locator("svg.wl-graph");
    this.output = page.getByRole("region", { name: "Lowered output" });
    this.run = page.getByRole("region", { name: "Run", exact: true });
    this.listing = page.getByRole("textbox", { name: "Lowered output" });
    this.added = this.listing.locator(".wl-added");
    this.removed = this.listing.locator(".wl-removed");
    this.counts = this.output.getByRole("status", { name: "Counts" });
    this.blocks = this.svg.locator(".block");
    this.notice = page.getByRole("status", { name: "Notice" });
    this.unsaved = page.getByRole("alert", { name: "Not saved" });
    this.texts = page.getByRole("dialog", { name: "Your texts" }).getByRole("listitem");
  }

  async open(): Promise<void> {
    await this.page.goto("./");
    await expect(this.editor).toBeVisible();
  }

  async newTab(address = "./"): Promise<Playground> {
    const other = new Playground(await this.page.context().newPage());
    await other.page.goto(address);
    await expect(other.editor).toBeVisible();
    return other;
  }

  /** Newest first, each by a part of its row. */
  async expectTexts(rows: (string | RegExp)[]): Promise<void> {
    await expect(async () => {
      await this.menuButton("Your texts").click();
      try {
        await expect(this.texts).toHaveCount(rows.length, { timeout: 2000 });
        await expect(this.texts).toContainText(rows, { timeout: 2000 });
      } finally {
        await this.page.keyboard.press("Escape");
      }
    }).toPass({ timeout: 20_000 });
  }

  async openText(row: string | RegExp, index = 0): Promise<void> {
    await this.menuButton("Your texts").click();
    await this.texts.filter({ hasText: row }).nth(index).getByRole("button").first().click();
  }

  async append(text: string): Promise<void> {
    await this.editor.press("ControlOrMeta+End");
    await this.page.keyboard.type(text);
  }

  /** Pastes over the selection. */
  async paste(text: string): Promise<void> {
    await this.editor.evaluate((editor, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
  }

  async expectClean(): Promise<void> {
    await expect(this.diagnostics).toContainText("No problems found");
  }

  async setText(text: string): Promise<void> {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  line(text: string): Locator {
    return this.editor.locator(".cm-line", { hasText: text });
  }

  /** Types over the first place that has `before`, found with the editor's own search. */
  async retype(before: string, after: string): Promise<void> {
    const { keyboard } = this.page;
    await this.editor.press("ControlOrMeta+Home");
    await keyboard.press("ControlOrMeta+f");
    await this.source.getByRole("textbox", { name: "Find" }).fill(before);
    await keyboard.press("End");
    await keyboard.press("Enter");
    await keyboard.press("Escape");
    await keyboard.type(after);
    // Each keystroke has a report of its own, and only the last is wanted.
    await expect(this.diagnostics.locator("[aria-busy]")).toHaveAttribute("aria-busy", "false");
  }

  menuButton(name: string): Locator {
    return this.page.getByRole("button", { name: new RegExp(`^${name}`) }).and(this.page.locator("[aria-haspopup]"));
  }

  async pick(menu: string, choice: string | RegExp): Promise<void> {
    await this.menuButton(menu).click();
    await this.page.getByRole("dialog").getByRole("button", { name: choice, exact: true }).click();
  }

  async share(form: string): Promise<void> {
    await this.pick("Share", new RegExp(`^${form}`));
  }

  /** The test needs the clipboard's permissions. */
  async copy(form: string): Promise<string> {
    await this.share(form);
    await expect(this.page.getByRole("button", { name: `${form} Copied` })).toBeVisible();
    await this.page.keyboard.press("Escape");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async openExample(file: string, title: string): Promise<void> {
    await this.menuButton("Examples").click();
    await this.segment("Language of the examples", LANGUAGES[extname(file)] ?? file).click();
    await this.page.getByRole("dialog").getByRole("button", { name: title, exact: true }).click();
  }

  async download(format: string): Promise<{ name: string; text: string }> {
    const started = this.page.waitForEvent("download");
    await this.page.getByRole("button", { name: `Download ${format}` }).click();
    const file = await started;
    return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
  }

  field(name: string): Locator {
    return this.output.getByRole("textbox", { name });
  }

  /** One of a row of buttons, such as the stages. */
  segment(group: string, name: string): Locator {
    return this.page.getByRole("group", { name: group, exact: true }).getByRole("button", { name, exact: true });
  }

  toggle(name: string): Locator {
    return this.output.getByRole("switch", { name });
  }

  async dropFile(name: string, text: string): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const data = new DataTransfer();
        data.items.add(new File([file.text], file.name));
        return data;
      },
      { name, text },
    );
    await this.editor.dispatchEvent("dragover", { dataTransfer });
    await expect(this.page.getByText("Drop to open")).toBeVisible();
    await this.editor.dispatchEvent("drop", { dataTransfer });
  }
}

export const test = base.extend<{ app: Playground }, { site: string }>({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const files = sirv(fileURLToPath(new URL("../../dist", import.meta.url)), { dev: true });
      const server = createServer((request, response) => {
        if (!request.url?.startsWith(`${SUB_PATH}/`)) return response.writeHead(404).end();
        request.url = request.url.slice(SUB_PATH.length);
        return files(request, response);
      });
      await once(server.listen(0, "127.0.0.1"), "listening");
      await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}/`);
      server.close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ site }, use) => use(site),
  app: async ({ page }, use) => {
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await use(new Playground(page));
    expect(errors).toEqual([]);
  },
});

export { expect };
