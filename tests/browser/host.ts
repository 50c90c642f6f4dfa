// A docs site of its own origin, whose pages embed dist/ from a second origin under a strict policy.

import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import sirv from "sirv";

const SUB_PATH = "/vendor/warplens";
const TYPES: Record<string, string> = { html: "text/html", css: "text/css", js: "text/javascript" };

export const escaped = (text: string) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");

export const tag = (code: string, attributes = "") =>
  `<warplens-playground ${attributes}><pre>${escaped(code)}</pre></warplens-playground>`;

export class Example {
  readonly editor: Locator;
  readonly diagnostics: Locator;
  readonly graph: Locator;
  readonly listing: Locator;
  readonly reset: Locator;
  readonly link: Locator;

  constructor(readonly element: Locator) {
    this.editor = element.getByRole("textbox", { name: "Source" });
    this.diagnostics = element.getByRole("region", { name: "Diagnostics" });
    this.graph = element.locator("svg.wl-graph");
    this.listing = element.getByRole("textbox", { name: "Lowered output" });
    this.reset = element.getByRole("region", { name: "Source" }).getByRole("button", { name: "Reset" });
    this.link = element.getByRole("link", { name: "Open in the playground" });
  }

  value(): Promise<string> {
    return this.element.evaluate((element: HTMLInputElement) => element.value);
  }

  setValue(text: string): Promise<void> {
    return this.element.evaluate((element, value) => void Object.assign(element, { value }), text);
  }

  set(name: string, value: string | null): Promise<void> {
    return this.element.evaluate(
      (element, { name, value }) =>
        value === null ? element.removeAttribute(name) : element.setAttribute(name, value),
      { name, value },
    );
  }

  async append(text: string): Promise<void> {
    await this.editor.press("ControlOrMeta+End");
    await this.element.page().keyboard.type(text);
  }

  async expectClean(): Promise<void> {
    await expect(this.diagnostics).toContainText("No problems found");
  }
}

export async function listen(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, close: () => server.close().closeAllConnections() };
}

/** The two origins, without a browser. */
export class Servers {
  /** The site's own files, by path. */
  readonly files = new Map([["/guide/site.css", ".gap { height: 4000px } .dark { color: #ddd; background: #111 }"]]);
  /** The names of those of Warplens that were asked for, and of those that are to be missing. */
  readonly requests: string[] = [];
  readonly missing = new Set<string>();
  origin = "";
  /** Where Warplens is. */
  base = "";
  policy = "";

  async serveDuring(work: () => Promise<void>): Promise<void> {
    const dist = sirv(fileURLToPath(new URL("../../dist", import.meta.url)), { dev: true });
    const vendor = await listen((request, response) => {
      response.setHeader("Access-Control-Allow-Origin", "*");
      if (!request.url?.startsWith(`${SUB_PATH}/`)) return response.writeHead(404).end();
      request.url = request.url.slice(SUB_PATH.length);
      this.requests.push(request.url.slice(1));
      return this.missing.has(request.url.slice(1)) ? response.writeHead(404).end() : dist(request, response);
    });
    const docs = await listen(({ url = "" }, response) => {
      const text = this.files.get(url);
      const type = TYPES[url.split(".").at(-1) ?? ""] ?? "text/plain";
      response.writeHead(text === undefined ? 404 : 200, {
        "Content-Type": type,
        "Content-Security-Policy": this.policy,
      });
      response.end(text);
    });
    this.origin = docs.origin;
    this.base = `${vendor.origin}${SUB_PATH}/`;
    // What docs/embedding.md asks for, and what the site needs for itself.
    this.policy = [
      `default-src 'none'; style-src 'self'; img-src 'self'; script-src ${vendor.origin} 'wasm-unsafe-eval'`,
      `connect-src 'self' ${vendor.origin}; worker-src blob: ${vendor.origin}`,
    ].join("; ");
    await work();
    vendor.close();
    docs.close();
  }

  /** Gives the page's address. */
  publish(body: string, script = `<script type="module" src="${this.base}warplens.js"></script>`): string {
    const head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Docs</title>';
    this.files.set("/guide/page.html", `<!doctype html>${head}<link rel="stylesheet" href="site.css">${script}${body}`);
    return `${this.origin}/guide/page.html`;
  }
}

export class Host extends Servers {
  constructor(readonly page: Page) {
    super();
  }

  async open(body: string, script?: string): Promise<Example> {
    await this.page.goto(this.publish(body, script));
    return this.example(0);
  }

  example(index: number): Example {
    return new Example(this.page.locator("warplens-playground").nth(index));
  }
}

export const test = base.extend<{ host: Host }>({
  host: async ({ page }, use) => {
    const host = new Host(page);
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (line) => /Content.Security.Policy/.test(line.text()) && faults.push(line.text()));
    await host.serveDuring(() => use(host));
    expect(faults).toEqual([]);
  },
});

export { expect };
