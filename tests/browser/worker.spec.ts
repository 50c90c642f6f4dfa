import { basename } from "node:path";
import type { Page, Route } from "@playwright/test";
import { expect, test } from "./playground";

const LOADER = "**/checker_basic_loader.js";

/** Wraps the real worker, so that `misbehave` runs first on each question that holds `trigger`. Counts the starts. */
async function sabotage(page: Page, trigger: string, misbehave: string) {
  const starts = { count: 0 };
  await page.route(LOADER, async (route) => {
    starts.count++;
    const real = await (await route.fetch()).text();
    const wrapper = `addEventListener("message", (event) => { if (new TextDecoder().decode(event.data).includes("${trigger}")) { ${misbehave} } });`;
    await route.fulfill({ contentType: "text/javascript", body: `${wrapper}\n${real}` });
  });
  return starts;
}

const define = (name: string) => `define void @${name}() {\n  ret void\n}`;

test("a worker that panics is restarted once, and the text is kept", async ({ app, page }) => {
  // The real worker panics on a question that it cannot read.
  const starts = await sabotage(page, "poison", 'Object.defineProperty(event, "data", { value: "?" });');
  await page.clock.install();
  await app.open();
  await app.expectClean();
  await app.setText(define("poison"));
  await expect(app.diagnostics.getByRole("alert")).toContainText("crashed on this text and was restarted");
  await expect(app.editor).toContainText("@poison");
  await expect(app.graph).toContainText("The check did not finish");
  await expect.poll(() => starts.count).toBe(2);

  await app.setText(define("healthy"));
  await expect(app.listing).toContainText("@healthy");
  await page.clock.fastForward("05:00");
  await app.expectClean();
  expect(starts.count).toBe(2);
});

test("typing goes on while the worker hangs, and the worker is replaced", async ({ app, page }) => {
  await sabotage(page, "endless", "for (;;);");
  await page.clock.install();
  await app.open();
  await app.expectClean();
  await app.setText(define("endless"));
  await expect(app.diagnostics).toContainText("Checking…");
  await page.clock.fastForward(11_000);
  await expect(app.diagnostics.getByRole("alert")).toContainText("no answer in 10 seconds");
  await expect(app.editor).toContainText("@endless");

  await app.setText(define("healthy"));
  await expect(app.listing).toContainText("@healthy");
  await app.setText(define("endless"));
  await app.setText(define("typed_meanwhile"));
  await expect(app.editor).toContainText("@typed_meanwhile");
  await page.clock.fastForward(11_000);
  await expect(app.listing).toContainText("@typed_meanwhile");
  await expect(app.notice).toContainText("was restarted");
  await app.expectClean();
});

test("an answer about an earlier text is dropped", async ({ app, page }) => {
  // The worker waits on a request that the test answers, so the test decides when each answer comes.
  const waiting: (() => Promise<void>)[] = [];
  await page.route("**/gate", (route) => void waiting.push(() => route.fulfill()));
  await sabotage(page, "held", 'const gate = new XMLHttpRequest(); gate.open("GET", "gate", false); gate.send();');
  await app.open();
  await app.expectClean();

  await app.setText("held, and full of errors");
  await expect.poll(() => waiting.length).toBe(1);
  await app.setText("held, and never sent");
  await app.setText(define("held_last"));
  await waiting[0]?.();
  await expect.poll(() => waiting.length).toBe(2);
  expect(await app.entries.count()).toBe(0);
  await waiting[1]?.();
  await expect(app.listing).toContainText("@held_last");
});

test("a worker that cannot load is reported, and tried again only on request", async ({ app, page }) => {
  let attempts = 0;
  await page.route("**/checker_basic_bg.wasm", (route) => (++attempts === 1 ? route.abort() : route.continue()));
  await app.open();
  await expect(app.diagnostics.getByRole("alert")).toContainText("could not be started");
  await expect(app.graph).toContainText("no graph yet");
  expect(attempts).toBe(1);
  await app.diagnostics.getByRole("button", { name: "Try again" }).click();
  await app.expectClean();
});

test("a page whose app cannot load says so", async ({ page }) => {
  await page.route("**/app_bg.wasm", (route) => route.abort());
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText("could not start");
});

test("each checker is fetched when it is first needed, and takes the smaller one's place", async ({ app, page }) => {
  const fetched: string[] = [];
  const running = () => page.workers().map((worker) => basename(worker.url()));
  page.on("request", (request) => request.url().endsWith(".wasm") && fetched.push(basename(request.url())));
  await app.open();
  await app.expectClean();
  await app.setText(`> ${define("quoted").replaceAll("\n", "\n> ")}`);
  await expect(app.diagnostics).toContainText("syntax/pasted");
  expect(fetched).toEqual(["app_bg.wasm", "checker_basic_bg.wasm"]);

  await app.setText("define i32 @twice(i32 %n) {\n  %sum = add i32 %n, %n\n  ret i32 %sum\n}");
  await app.field("%n").fill("21");
  await expect(app.listing).toContainText("ret i32 42");
  await app.setText(define("emitted"));
  await app.segment("Stage", "PTX").click();
  await expect(app.listing).toContainText(".func emitted");
  await app.segment("Stage", "Input").click();
  await expect(app.listing).toContainText("define");
  expect(fetched.slice(2)).toEqual(["checker_llvm_bg.wasm"]);
  await expect.poll(running).toEqual(["checker_llvm_loader.js"]);

  await app.setText("func.func @other() {\n  return\n}");
  await expect(app.listing).toContainText("@other");
  expect(fetched.slice(3)).toEqual(["checker_bg.wasm"]);
  await expect.poll(running).toEqual(["checker_loader.js"]);
});

test("LLVM IR is still checked while the checker for another language is on its way", async ({ app, page }) => {
  const held: Route[] = [];
  await page.route("**/checker_bg.wasm", (route) => void held.push(route));
  await app.open();
  await app.expectClean();
  await app.setText("func.func @other() {\n  return\n}");
  await expect.poll(() => held.length).toBe(1);
  await app.setText(define("meanwhile"));
  await expect(app.listing).toContainText("@meanwhile");
  await held[0]?.continue();
  await app.setText("func.func @at_last() {\n  return\n}");
  await expect(app.listing).toContainText("@at_last");
});

test("a CPU's intrinsic, which the first checker lacks, is still checked", async ({ app }) => {
  const calling = (name: string) => `define void @f() {\n  call void @${name}()\n  ret void\n}`;
  for (const name of ["llvm.x86.sse2.pause", '"llvm.\\7886.sse2.pause"']) {
    await app.page.goto("about:blank");
    await app.open();
    await app.setText(calling(name));
    await expect(app.listing).toContainText("x86.sse2.pause");
    await app.expectClean();
    await app.setText(define("f"));
    await expect(app.listing).not.toContainText("pause");
  }
});
