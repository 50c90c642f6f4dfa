import { expect, test } from "./playground";

const TWICE = "define i32 @twice(i32 %value) {\n  %sum = add i32 %value, %value\n  ret i32 %sum\n}\n";

const kernel = (name: string) => `define ptx_kernel void @${name}(ptr %${name}) {
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  store i32 %size, ptr %${name}
  ret void
}
`;

test.beforeEach(async ({ app }) => {
  await app.open();
  await app.expectClean();
});

test("each type gets a field that fits it, with a hint", async ({ app }) => {
  await app.setText(`define float @all(i1 %flag, i8 %small, float %real, ptr %table, <2 x i32> %pair, { i8 } %record) {
  %first = load float, ptr %table
  %sum = fadd float %first, %real
  %member = extractelement <2 x i32> %pair, i8 %small
  %cast = sitofp i32 %member to float
  %result = select i1 %flag, float %sum, float %cast
  ret float %result
}`);
  await expect(app.segment("%flag", "any")).toHaveAttribute("aria-pressed", "true");
  await expect(app.field("%pair")).toHaveAttribute("placeholder", "e.g. i32[1;2]");
  await expect(app.output.getByRole("group", { name: "Parameters of @all" })).toContainText("%record");
  await expect(app.field("%record")).toHaveCount(0);

  const hint = app.output.getByText("bytes[00ff]");
  await expect(hint).toBeHidden();
  await app.field("%table").focus();
  await expect(hint).toBeVisible();
  await app.field("%table").fill("f32[2;128]");
  await expect(hint).toBeHidden();

  await app.field("%real").fill("1.5");
  await app.field("%pair").fill("i32[5,6]");
  await app.field("%small").fill("0x1");
  await app.segment("%flag", "true").click();
  await expect(app.added).toHaveText(/ret float 3\.5/);
  await app.segment("%flag", "false").click();
  await expect(app.added).toHaveText(/ret float 6\.0/);
});

test("a value that does not fit is reported at its field", async ({ app }) => {
  const field = app.field("%width");
  const place = await field.boundingBox();
  await field.pressSequentially("1.5");
  await expect(app.output.getByRole("alert")).toContainText("i32 %width cannot be 1.5");
  await expect(app.output.getByRole("alert")).toBeInViewport({ ratio: 1 });
  await expect(field).toHaveAttribute("aria-invalid", "true");
  await expect(app.field("%out")).toHaveAttribute("aria-invalid", "false");
  await expect(app.output).toContainText("A value does not fit");
  await expect(app.segment("Side of the graph", "After")).toBeDisabled();
  await expect(field).toBeFocused();
  expect(await field.boundingBox()).toEqual(place);
  await field.fill("15");
  await expect(app.output.getByRole("alert")).toHaveCount(0);
});

test("among more fields than fit, a fault stays in view and does not cover its field", async ({ app }) => {
  const parameters = Array.from({ length: 30 }, (_, index) => `i8 %p${index}`);
  await app.setText(`define void @many(${parameters.join(", ")}) {\n  ret void\n}`);
  await app.field("%p0").fill("256");
  await expect(app.output.getByRole("alert")).toContainText("-128 to 255");
  await expect(app.output.getByRole("alert")).toBeInViewport({ ratio: 0.9 });

  await app.field("%p0").fill("");
  await expect(app.output.getByRole("alert")).toHaveCount(0);
  await app.field("%p29").fill("256");
  await expect(app.output.getByRole("alert")).toBeInViewport({ ratio: 0.9 });
  const [field, fault] = [await app.field("%p29").boundingBox(), await app.output.getByRole("alert").boundingBox()];
  expect(field && fault && field.y + field.height <= fault.y).toBe(true);
});

test("a write through a specialized pointer is a warning at its field and in the text", async ({ app }) => {
  await app.field("%out").fill("i32[0]");
  await expect(app.output.getByRole("alert")).toHaveClass(/wl-warning/);
  await expect(app.output.getByRole("alert")).toContainText("%out");
  await expect(app.field("%out")).toHaveAttribute("aria-invalid", "false");
  await expect(app.output).not.toContainText("Out of date");
  await app.entries.locator(".wl-headline").click();
  await expect(app.editor.locator(".cm-lintRange-warning").first()).toBeVisible();
});

test("marked parameters are offered first, and their function is drawn", async ({ app }) => {
  await app.setText(`${kernel("plain")}define i32 @marked(i32 %free, i32 %fixed) {
  ret i32 %fixed
}
@jit = private constant [4 x i8] c"jit\\00"
@which = private constant { i32 } { i32 2 }
@llvm.global.annotations = appending global [1 x { ptr, ptr, ptr, i32, ptr }] [
  { ptr, ptr, ptr, i32, ptr } { ptr @marked, ptr @jit, ptr null, i32 1, ptr @which }
], section "llvm.metadata"`);
  await expect(app.output.getByRole("heading", { level: 3 })).toHaveText(["@marked", "@plain"]);
  await expect(app.graph.getByRole("combobox")).toHaveValue("marked");
  await expect(app.field("%fixed")).toHaveAccessibleName("i32 %fixed jit");
  await expect(app.field("%free")).toHaveCount(0);
  await app.output.getByRole("button", { name: "1 more" }).click();
  await expect(app.field("%free")).toHaveAccessibleName("i32 %free");

  await app.field("%plain").fill("0x1000");
  await expect(app.graph.getByRole("combobox")).toHaveValue("plain");
});

test("among many functions, a field keeps the focus while other rows come and go", async ({ app }) => {
  const functions = Array.from({ length: 20 }, (_, at) => `define i32 @f${at}(i32 %p${at}) {\n  ret i32 %p${at}\n}`);
  await app.setText(`; warplens: --specialize f3:0=1\n${functions.join("\n")}`);
  const rows = app.output.getByRole("heading", { level: 3 });
  await expect(rows).toHaveText(["@f3", "@f19"]);
  await app.field("%p3").fill("4");
  await expect(rows).toHaveText(["@f3"]);
  await expect(app.field("%p3")).toBeFocused();
});

test("a value for a function that is gone does no harm, and applies again when it is back", async ({ app }) => {
  await app.field("%width").fill("32");
  await app.field("block").fill("32");
  await app.setText(TWICE);
  await expect(app.listing).toContainText("@twice");
  await app.expectClean();
  await expect(app.toggle("Fold")).not.toBeChecked();
  await app.editor.press("ControlOrMeta+z");
  await expect(app.counts).toContainText("branches 2 → 1");
});

for (const parameter of ["value", "0"]) {
  test(`a field overrides or empties the comment's value for twice:${parameter}, until a reset`, async ({ app }) => {
    await app.setText(`; warplens: --specialize twice:${parameter}=3\n${TWICE}`);
    await expect(app.added).toHaveText(/add i32 3, 3/);
    await expect(app.field("%value")).toHaveValue("3");
    await app.field("%value").fill("4");
    await expect(app.added).toHaveText(/ret i32 8/);
    await app.field("%value").fill("");
    await expect(app.segment("Stage", "Input")).toHaveAttribute("aria-pressed", "true");
    await expect(app.segment("Stage", "Replaced")).toBeDisabled();
    await expect(app.field("%value")).toHaveValue("");
    await app.output.getByRole("button", { name: "Reset" }).click();
    await expect(app.added).toHaveText(/add i32 3, 3/);
    await expect(app.field("%value")).toHaveValue("3");
    await app.expectClean();
  });
}

test("launch sizes remove a bounds check, and a bad one is reported at its field", async ({ app }) => {
  await app.pick("Examples", "A launch that needs no bounds check");
  await expect(app.field("block")).toHaveValue("256");
  await expect(app.counts).toContainText("branches 1 → 0");
  await app.field("grid").fill("17");
  await expect(app.counts).toContainText("branches 1 → 1");

  for (const [name, other, bad] of [
    ["block", "grid", "2048"],
    ["grid", "block", "0"],
  ] as const) {
    await app.field(name).fill(bad);
    await expect(app.output.getByRole("alert")).toContainText(`the ${name} cannot be ${bad}`);
    await expect(app.field(name)).toHaveAttribute("aria-invalid", "true");
    await expect(app.field(other)).toHaveAttribute("aria-invalid", "false");
    await app.field(name).fill("16");
    await expect(app.counts).toContainText("branches 1 → 0");
  }
  await app.field("block").fill("");
  await expect(app.counts).toContainText("branches 1 → 1");
});

test("with several kernels, the launch is for all or for one", async ({ app }) => {
  await app.setText(kernel("a") + kernel("b"));
  const stores = app.added.filter({ hasText: "store i32 64" });
  await app.output.getByRole("group", { name: "Launch" }).getByLabel("block").fill("64");
  await app.segment("Stage", "Replaced").click();
  await expect(stores).toHaveText([/%a/, /%b/]);
  await app.output.getByRole("combobox", { name: "Kernel" }).selectOption("b");
  await expect(stores).toHaveText([/%b/]);
});
