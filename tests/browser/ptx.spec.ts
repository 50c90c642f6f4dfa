import type { Locator } from "@playwright/test";
import { expect, type Playground, test } from "./playground";

const TWO_CHIPS = "Halves and an atomic on two chips";
const HALVES = `define ptx_kernel void @twice(ptr %out, half %x) {
  %sum = fadd half %x, %x
  store half %sum, ptr %out
  ret void
}`;

const chipPicker = (app: Playground, which: string) => app.output.getByRole("combobox", { name: `${which} chip` });
const second = (app: Playground) => app.page.getByRole("textbox", { name: "Output for the second chip" });
const line = (view: Locator, text: string) => view.locator(".cm-line", { hasText: text });
const top = async (locator: Locator) => (await locator.boundingBox())?.y;

test.beforeEach(async ({ app }) => {
  await app.open();
  await app.expectClean();
});

test("PTX is the last stage, with its own colours and file", async ({ app }) => {
  await app.dropFile("twice.ll", HALVES);
  await expect(app.listing).toContainText("@twice");
  await app.segment("Stage", "PTX").click();
  await expect(app.listing).toContainText(".target sm_75");
  await expect(line(app.listing, "add.rn.f16").locator(".tok-typeName")).toHaveText(".f16");
  await expect(app.counts).toHaveText("instructions 5 branches 0 blocks 1");
  const { name, text } = await app.download("the output");
  expect(name).toBe("twice.sm_75.ptx");
  expect(text).toMatch(/^\.version .*add\.rn\.f16 %sum, %x, %x;/s);
});

test("picking a chip shows its code, and each line is linked with its source", async ({ app }) => {
  await app.setText(HALVES);
  await app.pick("Chip", "sm_80");
  await expect(app.listing).toContainText("add.rn.f16");
  await app.pick("Chip", "sm_52");
  await expect(app.listing).toContainText("add.rn.f32");
  await line(app.listing, "st.b16").click();
  await expect(app.editor.locator(".cm-activeLine")).toContainText("store half");
  await app.line("fadd").click();
  await expect(app.listing.locator(".is-active").last()).toContainText("cvt.rn.f16.f32 %sum");
  await expect(app.listing.locator(".is-active", { hasText: "add.rn.f32" })).toBeVisible();
});

test("a value reaches the PTX, which stays listed", async ({ app }) => {
  await app.setText(`; warplens: --to ptx\n${HALVES}`);
  await expect(app.listing).toContainText("add.rn.f16");
  await app.field("%x").fill("1.5");
  await expect(app.listing).toContainText("0x4200");
  await expect(app.segment("Stage", "PTX")).toHaveAttribute("aria-pressed", "true");
  await app.segment("Stage", "Input").click();
  await expect(app.listing).toContainText("fadd half");
});

test("a refusal stands in place of the listing, and is no fault of the text", async ({ app }) => {
  await app.setText(`; warplens: --to ptx\ntarget triple = "amdgcn-amd-amdhsa"\ndefine void @f() {\n  ret void\n}`);
  await expect(app.output.getByRole("note")).toContainText(/There is no PTX for sm_75.*amdgcn/);
  await app.expectClean();
  await expect(app.editor.locator(".cm-lintRange")).toHaveCount(0);
  await expect(app.output.getByRole("button", { name: "Download the output" })).toBeHidden();
  await app.output.getByRole("button", { name: "line 2" }).click();
  await expect(app.editor.locator(".cm-activeLine")).toContainText("target triple");
});

test("two chips stand side by side, level with each other, and scroll together", async ({ app, page }) => {
  await app.pick("Examples", TWO_CHIPS);
  await expect(line(second(app), "cvt.f32.f16 %r1")).toBeInViewport();
  await expect(app.listing.locator(".wl-minus-line", { hasText: "mul.rn.f16" })).toBeVisible();
  await expect(line(second(app), "st.global")).not.toHaveClass(/wl-added/);
  await expect(app.counts).toHaveText("sm_80 15 instructions sm_52 26 instructions");
  const gap = async (text: string) =>
    ((await top(line(app.listing, text))) ?? Number.NaN) - ((await top(line(second(app), text))) ?? 0);
  await expect.poll(() => gap("st.global")).toBe(0);
  await app.output.locator(".cm-scroller").first().hover();
  await page.mouse.wheel(0, 1000);
  await expect(line(second(app), "ret;")).toBeInViewport();
  await expect.poll(() => gap("ret;")).toBe(0);
  await line(second(app), "atom.global.cas").click();
  await expect(app.editor.locator(".cm-activeLine")).toContainText("atomicrmw");
  await expect(app.listing.locator(".is-active")).toContainText("add.f64");
});

test("a phone shows one chip as a diff against the other", async ({ app, page }) => {
  await app.pick("Examples", TWO_CHIPS);
  await page.setViewportSize({ width: 390, height: 800 });
  await page.getByRole("tab", { name: "Output" }).click();
  await expect(app.listing).toBeHidden();
  await expect(second(app).locator(".wl-removed", { hasText: "mul.rn.f16" })).toBeVisible();
  await expect(app.segment("Stage", "PTX")).toBeInViewport({ ratio: 1 });
});

test("one chip may refuse what the other takes", async ({ app }) => {
  await app.pick("Examples", "A warp reduction that a T4 lacks");
  await app.pick("Chip", "sm_80");
  await chipPicker(app, "Second").selectOption("sm_75");
  await expect(app.output.getByRole("note")).toContainText("There is no PTX for sm_75");
  await expect(app.listing).toContainText(".target sm_80");
  await app.expectClean();
});

test("the stage and both chips survive a reload, and go into a snippet", async ({ app, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.setText(HALVES);
  await app.segment("Stage", "PTX").click();
  await chipPicker(app, "First").selectOption("sm_90");
  await chipPicker(app, "Second").selectOption("sm_80");
  await expect(app.counts).toContainText("The code is the same");
  await page.reload();
  await expect(chipPicker(app, "First")).toHaveValue("sm_90");
  await expect(chipPicker(app, "Second")).toHaveValue("sm_80");
  expect(await app.copy("Embed snippet")).toContain(`chip="sm_90" options="--to=ptx --compare=sm_80"`);
});

test("the comment's second chip can be taken away", async ({ app }) => {
  await app.pick("Examples", TWO_CHIPS);
  await chipPicker(app, "Second").selectOption("none");
  await expect(second(app)).toBeHidden();
  await expect(app.listing).toContainText(".target sm_80");
});

test("Mim's kernels reach PTX", async ({ app }) => {
  await app.openExample("round-trip.mim", "To the device and back");
  await expect(app.segment("Stage", "Kernels")).toBeVisible();
  await app.segment("Stage", "PTX").click();
  await expect(app.listing).toContainText(".entry");
});
