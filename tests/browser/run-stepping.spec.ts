import { example, expect, test } from "./run";

const DIVERGE = example("divergent-branch.ll");
const WITH_BARRIER = example("shared-race.ll").replace("; call void", "call void");
const LANES = Array.from({ length: 32 }, (_, lane) => lane);

const CALLS = `; warplens: run --block 32
define i32 @twice(i32 %x) {
body:
  %doubled = add i32 %x, %x
  ret i32 %doubled
}

define ptx_kernel void @outer(ptr %out) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %got = call i32 @twice(i32 %tid)
  ret void
}`;

test("the editor and the graph follow each step, with the active lanes on the block", async ({ app, run }) => {
  await run.open(DIVERGE);
  const [line, mask] = [app.editor.locator(".cm-activeLine"), app.svg.locator(".wl-mask")];
  await expect(mask).toContainText("32/32");
  await run.button("Step forward").click();
  await expect(line).toContainText("%bit = and");
  await run.button("Step back").click();
  await expect(line).toContainText("%tid = call");

  await run.stepTo("%tripled");
  await expect(run.current).toContainText("lanes 1, 3, … 31 (0xaaaaaaaa); 0, 2, … 30 on another path");
  await expect(line).toContainText("%tripled = mul");
  await expect(app.svg.locator(".block.is-active")).toHaveAccessibleName(/^Block odd/);
  await expect(mask).toHaveAccessibleName(/0xaaaaaaaa/);
  const [badge, block] = [await mask.boundingBox(), await app.svg.locator(".block.is-active .card").boundingBox()];
  expect(Math.abs((badge?.y ?? 0) + (badge?.height ?? 0) - (block?.y ?? 99))).toBeLessThan(5);
  for (const part of [mask, line, run.picture]) await expect(part).toBeInViewport();
});

test("keys jump between changes of lanes and to the ends, and the pointer scrubs", async ({ run }) => {
  await run.open(DIVERGE);
  await run.stepTo("%rounds =");
  for (const lanes of ["8–31", "16–31", "24–31", "0–31"]) {
    await run.area.press("Shift+ArrowRight");
    await expect(run.current).toContainText(`Warp 0, lanes ${lanes} `);
  }
  await run.button("Previous change of lanes").click();
  await expect(run.current).toContainText("lanes 24–31");
  await run.slider.press("End");
  await expect(run.current).toContainText("ret void");
  await run.slider.press("Home");
  await expect(run.slider).toHaveValue("1");
  await run.slider.fill("4");
  await expect(run.current).toContainText("br i1 %is_odd");
  await run.picture.click({ position: { x: ((await run.picture.boundingBox())?.width ?? 0) - 12, y: 60 } });
  await expect(run.current).toContainText("ret void");
});

for (const [reducedMotion, steps] of [
  ["no-preference", 8],
  ["reduce", 2],
] as const) {
  test(`play takes ${steps} steps in two seconds with motion set to ${reducedMotion}`, async ({ page, run }) => {
    await page.emulateMedia({ reducedMotion });
    await page.clock.install();
    await run.open(DIVERGE);
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 2000);
    await run.area.press("Space");
    await expect(run.button("Pause")).toBeVisible();
    await page.clock.runFor(2010);
    await expect(run.slider).toHaveValue(String(1 + steps));
    await page.clock.runFor(40_000);
    await expect(run.current).toContainText("ret void");
    await expect(run.button("Play")).toBeVisible();
  });
}

test("a call switches the graph, and that is not stored", async ({ app, page, run }) => {
  await run.open(CALLS, { function: "outer" });
  await run.stepTo("%doubled");
  await expect(app.svg).toHaveAccessibleName(/of twice/);
  await expect(app.svg.locator(".wl-mask")).toBeVisible();
  await expect(run.cells("Values", "%doubled")).toHaveText(LANES.map((lane) => String(2 * lane)));
  await app.pick("Theme", "Dark");
  await page.reload();
  await expect(app.svg).toHaveAccessibleName(/of outer/);
});

test("values and buffers are those of the step, and of the end", async ({ run }) => {
  await run.open(DIVERGE);
  await expect(run.cells("Values", "%tid")).toHaveText(LANES.map(String));
  await expect(run.cells("Values", "%tripled")).toHaveText("not computed yet");
  await run.stepTo("%tripled");
  await expect(run.cells("Values", "%tripled")).toHaveText(LANES.map((lane) => (lane % 2 ? String(3 * lane) : "·")));
  await run.field("Find a value").fill("sum");
  await expect(run.pane.getByRole("rowheader")).toHaveText(["%sum"]);

  const results = LANES.map((lane) => String((lane % 2 ? 3 * lane : lane / 2) + 100 * (lane >> 3)));
  await run.button("Memory").click();
  await expect(run.cells("%out", "[16]")).toHaveText(Array(16).fill("0"));
  await run.button("At the end").click();
  await expect(run.cells("%out", "[16]")).toHaveText(results.slice(16));
  await run.button("Memory").click();
  await run.area.press("End");
  await expect(run.cells("%out", "[0]")).toHaveText(results.slice(0, 16));
});

test("the timeline names its blocks, gives each group a colour, and has a table", async ({ run }) => {
  await run.open(DIVERGE);
  for (const name of ["entry", "odd", "even", "join", "done"]) await expect(run.picture).toContainText(name);
  await expect(run.picture.locator(".name", { hasText: "loop" })).toHaveCount(3);
  // The whole warp, its two halves, and three rounds of the loop.
  await expect(run.picture.locator(".active")).toHaveCount(6);
  await expect(run.picture.locator(".elsewhere")).toHaveAttribute("stroke-width", "1");
  await run.button("Steps").click();
  await expect(run.cells("Steps", "1–4")).toHaveText(["0", "entry line 10", "0–31", "", "", ""]);
  await run.button("16–19").click();
  await expect(run.current).toContainText("lanes 16–31");
});

test("waiting and exited lanes have strokes of their own", async ({ run }) => {
  await run.open(`; warplens: --chip sm_80 run --block 32
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @meet() {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %part = lshr i32 %tid, 3
  switch i32 %part, label %leave [ i32 0, label %first
                                   i32 1, label %second ]
first:
  call void @llvm.nvvm.bar.warp.sync(i32 65535)
  ret void
second:
  %late = add i32 %tid, 1
  call void @llvm.nvvm.bar.warp.sync(i32 65535)
  ret void
leave:
  ret void
}`);
  await expect(run.picture.locator(".waiting")).toHaveAttribute("stroke-dasharray");
  await expect(run.picture.locator(".exited")).not.toHaveAttribute("stroke-dasharray");
  await run.stepTo("waiting");
  await run.area.press("End");
  await expect(run.current).toContainText("exited");
});

test("any thread block can be watched, by one warp or by all", async ({ run }) => {
  await run.open(WITH_BARRIER.replace("%mirror =", "%cta = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()\n  %mirror ="));
  const steps = Number(await run.slider.getAttribute("max"));
  const warp = run.pane.getByRole("combobox", { name: "Warp" });
  await warp.selectOption("warp 1");
  await expect(run.cells("Values", "%tid").first()).toHaveText("32");
  await warp.selectOption("all warps");
  await expect(run.slider).toHaveAttribute("max", String(2 * steps));
  await expect(run.picture).toContainText("w1");

  await run.field("grid").fill("3");
  await run.pane.getByRole("spinbutton", { name: "thread block" }).fill("2");
  await run.area.press("End");
  await expect(run.cells("Values", "%cta")).toHaveText("2 in every lane");
  await run.field("grid").fill("2");
  await expect(run.pane.getByRole("spinbutton")).toHaveValue("0");
  await run.area.press("End");
  await expect(run.cells("Values", "%cta")).toHaveText("0 in every lane");
});

test("tens of thousands of steps make no larger a picture than a few hundred", async ({ run }) => {
  await run.open(DIVERGE.replace("%rounds = lshr i32 %tid, 3", "%rounds = mul i32 %tid, 250"));
  expect(Number(await run.slider.getAttribute("max"))).toBeGreaterThan(30_000);
  await run.area.press("End");
  await expect(run.picture).toContainText("done");
  await expect(run.cells("Values", "%next").last()).toHaveText("7750");
  for (let times = 0; times < 10; times++) await run.area.press("-");
  await expect(run.picture).toHaveAccessibleName(/steps 1 to 3\d{4}\./);
  expect((await run.picture.innerHTML()).length).toBeLessThan(40_000);
});

test("counts tell of bank conflicts, coalescing and branches, and lead to their lines", async ({ app, run }) => {
  await run.open(example("bank-conflicts.ll"));
  await expect(run.outcome).toContainText("100% lane utilization");
  await run.button("Counts").click();
  const [shared, global] = [run.cells("Accesses", "line 16"), run.cells("Accesses", "line 19")];
  await expect(shared).toHaveText(["shared store", "1", "32", "1", "bank conflicts, up to 32 passes"]);
  await expect(global).toHaveText(["global store", "1", "32", "4", "13% coalesced, up to 32 sectors"]);
  await run.button("line 17").click();
  await expect(app.editor.locator(".cm-activeLine")).toContainText("%value = load");
  await run.field("%stride").fill("33");
  await expect(shared.last()).toHaveText("no bank conflicts");
  await run.field("%stride").fill("1");
  await expect(global.last()).toHaveText("coalesced");

  await run.open(DIVERGE);
  await expect(run.outcome).toContainText("4 of 5 branches diverged");
  await run.button("Expand").click();
  await expect(run.cells("Branches", "line 35")).toHaveText(["3 times", "2 times"]);
});

test("hostile names stay text, in the pane and in an SVG that stands alone", async ({ app, page, run }) => {
  const name = "<img src=x>&\\22\\01";
  await run.open(`; warplens: run --block 4
define ptx_kernel void @"${name}"(ptr %"p${name}") {
"${name}":
  %"v${name}" = add i32 1, 2
  store i32 %"v${name}", ptr %"p${name}"
  ret void
}`);
  await expect(run.picture).toContainText("<img src=x>&");
  for (const detail of ["Values", "Memory", "Steps"]) {
    await run.button(detail).click();
    await expect(run.pane.getByRole("group", { name: "Detail of the run" })).toContainText("<img src=x>&");
  }
  await expect(app.svg.locator(".wl-mask")).toContainText("4/4");
  await expect(page.locator("img, image")).toHaveCount(0);

  const file = await app.download("the timeline as SVG");
  expect(file.name).toMatch(/^\w+\.timeline\.svg$/);
  const { tags, words } = await page.evaluate((text) => {
    const root = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    return { tags: [...root.querySelectorAll("*")].map((each) => each.localName), words: root.textContent };
  }, file.text);
  expect(new Set(tags)).toEqual(new Set(["rect", "text", "g", "path"]));
  for (const part of ["@<img src=x>&", "thread block 0, warp 0", "waiting", "not a GPU's timing"]) {
    expect(words).toContain(part);
  }
});
