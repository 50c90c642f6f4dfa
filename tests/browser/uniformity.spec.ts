// The marks on what differs between threads, in the editor and the graph.

import { expect, test } from "./playground";

test("marks follow the text, and the warning leads from threadIdx.x to the branch", async ({ app }) => {
  await app.open();
  await app.openExample("whole-warps.ll", "A branch that whole warps take");
  await expect(app.editor.locator(".wl-per-warp")).toHaveText(["%first", "br", "done"]);
  await expect(app.editor.locator(".wl-per-thread")).toHaveText(["%tid", "%other", "%result", "%place"]);
  await expect(app.line("br i1 %first")).toHaveAttribute("data-note", "may split block");
  await expect(app.line("done:")).toHaveAttribute("data-note", "rejoin");
  await expect(app.svg.locator(".split")).toContainText("may split block");
  await expect(app.svg.locator(".join")).toHaveCount(1);
  await app.expectClean();

  await app.retype("%tid, 32", "%tid, 16");
  await expect(app.line("br i1 %first")).toHaveAttribute("data-note", "may split warp");
  await expect(app.svg.locator(".split")).toContainText("may split warp");
  await expect(app.entries).toHaveCount(1);
  await expect(app.entries).toContainText("divergence/warp-op");

  await app.setText("define i32 @host(i32 %x) {\n  ret i32 %x\n}\n");
  await app.expectClean();
  await expect(app.editor.locator(".wl-varies")).toHaveCount(0);
});

test("a hover gives the chain of causes, by pointer and by key", async ({ app, page }) => {
  await app.open();
  await app.openExample("leaving-a-loop.ll", "Leaving a loop in different rounds");
  const chain = app.source.locator(".wl-chain p");
  await app.editor.locator(".wl-varies", { hasText: "%steps" }).hover();
  await expect(chain).toHaveText([
    "May differ from thread to thread",
    /^line 8%tid is threadIdx\.x/,
    /^line 15%more is computed from %tid/,
    /^line 16threads may go different ways on %more/,
    /^line 19%steps uses %i, from a loop/,
  ]);

  await app.line("br i1 %more").click({ position: { x: 60, y: 8 } });
  await page.mouse.move(0, 0);
  await expect(chain).toHaveCount(0);
  await page.keyboard.press("F2");
  await expect(chain.first()).toHaveText("This branch may split a warp");
  await page.keyboard.press("Escape");
  await expect(chain).toHaveCount(0);
});
