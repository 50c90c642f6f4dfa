import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, readdirSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import sirv from "sirv";
import { deleteBarrier, expectRace, expectSum } from "./cuda";
import { test as base, expect, Playground } from "./playground";

const SUB_PATH = "/own/copy";
const EXAMPLE = "examples/warp-sum.ll";

/** A host of the test's own, whose files can change and whose network can fail. */
class Host {
  isUp = true;
  address = "";

  constructor(readonly folder: string) {}

  /** Marks a script that loads at the start, and a file that loads late. */
  release(name: string, env: Record<string, string> = {}): void {
    appendFileSync(join(this.folder, "app.js"), `\ndocument.title = "${name}";`);
    appendFileSync(join(this.folder, EXAMPLE), `; ${name}\n`);
    execFileSync("npm", ["run", "postbundle"], { env: { ...process.env, ...env, TRUNK_STAGING_DIR: this.folder } });
  }
}

const test = base.extend<{ host: Host }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  host: async ({}, use, info) => {
    const host = new Host(info.outputPath("site"));
    cpSync(new URL("../../dist", import.meta.url), host.folder, { recursive: true });
    const files = sirv(host.folder, { dev: true });
    const server = createServer((request, response) => {
      if (!host.isUp) return request.socket.destroy();
      if (!request.url?.startsWith(`${SUB_PATH}/`)) return response.writeHead(404).end();
      // As many hosts do.
      if (request.url.endsWith("/index.html")) return response.writeHead(308, { location: "./" }).end();
      request.url = request.url.slice(SUB_PATH.length);
      return files(request, response);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    host.address = `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}/`;
    await use(host);
    server.close();
    rmSync(host.folder, { recursive: true });
  },
  baseURL: ({ host }, use) => use(host.address),
});
test.use({ serviceWorkers: "allow" });

async function visit(app: Playground): Promise<void> {
  await app.open();
  await app.page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
  // This queues behind the page's own look for a release, which must not find one that the test makes next.
  await app.page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
}

/** Reloads, and waits until the release that this finds is stored. */
async function findRelease(page: Page): Promise<void> {
  await page.reload();
  const isWaiting = async () => Boolean((await navigator.serviceWorker.getRegistration())?.waiting);
  await expect.poll(() => page.evaluate(isWaiting)).toBe(true);
}

/** A request at the wrong moment leaves a new worker waiting until the next load: see `quiet` in web/glue/offline.ts. */
async function reloadInto(page: Page, release: string): Promise<void> {
  await expect(async () => {
    await page.reload({ waitUntil: "commit" });
    await expect(page).toHaveTitle(release, { timeout: 8000 });
  }).toPass({ timeout: 60_000 });
}

const fetchText = (page: Page, path: string) => page.evaluate(async (path) => (await fetch(path)).text(), path);
const cacheNames = (page: Page) => page.evaluate(() => caches.keys());

test("after one visit everything works with no network", async ({ app, page, host }) => {
  await visit(app);
  host.isUp = false;
  const paths = readdirSync(host.folder, { recursive: true, encoding: "utf8" }).filter(
    (path) => !/^(service-worker.js|clang\/)/.test(path) && statSync(join(host.folder, path)).isFile(),
  );
  const size = async (path: string) => (await (await fetch(path)).blob()).size;
  for (const path of paths) expect(await page.evaluate(size, path), path).toBe(statSync(join(host.folder, path)).size);

  await page.goto("./?from=somewhere");
  await app.expectClean();
  await app.setText("define i32 @f() {\n  ret i32 %missing\n}");
  await app.entries.getByRole("button", { name: /^Explain/ }).click();
  await expect(app.entries.locator("pre").first()).toBeVisible();
  await app.editor.press("ControlOrMeta+Home");
  await page.keyboard.press("F2");
  await expect(app.source.locator(".wl-card")).toContainText("Starts a function");
  await app.pick("Examples", "A warp sum with tokens");
  await expect(app.listing).toContainText("@warp_sum");
});

test("once CUDA has been used, it works with no network, also in the next release", async ({ app, page, host }) => {
  await visit(app);
  await app.openExample("block-sum.cu", "A sum in two launches");
  await expectSum(app.run);
  host.release("second");
  await findRelease(page);
  host.isUp = false;
  await reloadInto(page, "second");
  await expectSum(app.run);
  await deleteBarrier(app.editor);
  await expectRace(app.diagnostics);
});

test("without the folder clang/ the page says so, and all else works and is stored", async ({ app, page, host }) => {
  rmSync(join(host.folder, "clang"), { recursive: true });
  await visit(app);
  await app.setText("__global__ void k() {}");
  await expect(app.diagnostics.getByRole("alert")).toContainText("CUDA C++ needs Clang");
  await expect(app.diagnostics).not.toContainText("No problems found");
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await app.setText("define void @f() {\n  ret void\n}");
  await app.expectClean();
});

test("a new release is taken up whole, with the text, once no other tab needs the old", async ({ app, page, host }) => {
  await visit(app);
  const [old] = await cacheNames(page);
  const other = new Playground(await page.context().newPage());
  await other.open();
  await app.setText("; mine");
  host.release("second");
  await findRelease(page);
  await page.reload();
  await expect(app.editor).toHaveText("; mine");
  for (const tab of [page, other.page]) {
    await expect(tab).toHaveTitle("Warplens");
    expect(await fetchText(tab, EXAMPLE)).not.toContain("; second");
  }

  await other.page.close();
  host.isUp = false;
  await app.setText("; mine, to the last key");
  await reloadInto(page, "second");
  await expect(app.editor).toHaveText("; mine, to the last key");
  expect(await fetchText(page, EXAMPLE)).toContain("; second");
  expect(await cacheNames(page)).toEqual([expect.not.stringContaining(old ?? "")]);
});

test("a release that is half uploaded is not taken up", async ({ app, page, host }) => {
  await visit(app);
  await page.evaluate(async () => (await navigator.serviceWorker.ready).update().then(() => {}));
  host.release("second");
  cpSync(new URL(`../../dist/${EXAMPLE}`, import.meta.url), join(host.folder, EXAMPLE));
  const state = await page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing;
    await new Promise((resolve) => worker?.addEventListener("statechange", resolve));
    return worker?.state;
  });
  expect(state).toBe("redundant");
  await page.reload();
  await app.expectClean();
  await expect(page).toHaveTitle("Warplens");
});

test("caches that were cleared are filled again", async ({ app, page, host }) => {
  await visit(app);
  await page.evaluate(async () => Promise.all((await caches.keys()).map((name) => caches.delete(name))));
  await page.reload();
  await expect.poll(() => page.evaluate(async () => Boolean(await caches.match("app.js")))).toBe(true);
  host.isUp = false;
  await page.reload();
  await app.expectClean();
});

test("a development server replaces a stored site, and each rebuild shows", async ({ app, page, host }) => {
  await visit(app);
  host.release("served", { WARPLENS_NO_OFFLINE: "1" });
  await reloadInto(page, "served");
  await expect(async () => expect(await cacheNames(page)).toEqual([])).toPass();
  host.release("rebuilt", { WARPLENS_NO_OFFLINE: "1" });
  await page.reload();
  await expect(page).toHaveTitle("rebuilt");
});
