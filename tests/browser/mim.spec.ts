import { expect, type Playground, test } from "./playground";

const LAUNCH = `plugin core;
plugin gpu;
plugin mem;

con fill (m1: gpu.GlobalM, m3: gpu.SharedM, m4: gpu.ConstM, m5: gpu.LocalM,
          group item: Idx 32, (), (cell: gpu.GlobalPtr I32, value: I32),
          return: Cn [gpu.GlobalM, gpu.SharedM, gpu.ConstM, gpu.LocalM]) =
    let m1 = mem.store (m1, cell, value);
    return (m1, m3, m4, m5);

extern fun main (m0: mem.M 0, argc: I32): [mem.M 0, I32] =
    let (m0, m1, m4) = gpu.init m0;
    let (m1, out) = gpu.alloc.block I32 m1;
    ret (m0, m1, m4) = gpu.launch (1, 32, gpu.default_stream, ff, ()) fill (out, argc) $ (m0, m1, m4);
    let m1 = gpu.free.block (m1, out);
    let m0 = gpu.deinit (m0, m1, m4);
    return (m0, argc);
`;

const OLDER = `plugin mem;
/* fun
   in a comment */
fun extern main (m: %mem.M 0, p: %mem.Ptr0 <<4; I32>>): %mem.M 0 = return (%mem.free (m, p));
`;

const language = (app: Playground) => app.source.getByRole("combobox", { name: "Language" });
const lastLine = (app: Playground) => app.editor.locator(".cm-line").last();

test.beforeEach(async ({ app }) => {
  await app.open();
  await app.expectClean();
  await app.dropFile("fill.mim", LAUNCH);
  await expect(language(app).locator("option:checked")).toHaveText("Mim (auto)");
});

test("a clean text says what was not checked, and downloads in the language of each stage", async ({ app }) => {
  await app.expectClean();
  await expect(app.diagnostics.getByRole("note")).toContainText("not type-checked");
  await expect(app.listing).toContainText("ptx_kernel");
  await expect(app.listing.locator(".tok-keyword", { hasText: "define" })).toBeVisible();
  expect(await app.download("the text")).toEqual({ name: "fill.mim", text: LAUNCH });
  expect((await app.download("the output")).name).toBe("fill.kernels.ll");
  await app.segment("Stage", "Input").click();
  await expect(app.listing.locator(".tok-labelName", { hasText: "fill" })).toBeVisible();
  expect((await app.download("the output")).name).toBe("fill.mim");
});

test("both syntaxes are highlighted", async ({ app }) => {
  await expect(app.editor.locator(".tok-typeName", { hasText: "gpu.GlobalM" }).first()).toBeVisible();
  await app.setText(OLDER);
  await expect(app.editor.locator(".tok-namespace")).toHaveText(["%mem.free"]);
  await expect(app.editor.locator(".tok-labelName")).toHaveText(["main"]);
  await expect(app.editor.locator(".tok-comment")).toHaveText(["/* fun", "in a comment */"]);
});

test("a token among a kernel's arguments is drawn crossing, and leads to its line", async ({ app }) => {
  await expect(app.svg.locator('.block[data-side="device"]')).toContainText("fill");
  await expect(app.svg.locator(".launch")).toHaveCount(1);
  await expect(app.svg.locator(".crossing")).toHaveCount(0);
  await app.retype("argc) $", "m0) $");
  await expect(app.svg.locator(".crossing .fault")).toHaveAttribute("data-code", "mim/mem-crosses-launch");
  await expect(app.svg.locator(".row.is-active")).toContainText("gpu.launch");
  await expect(app.diagnostics.getByRole("note")).toContainText("not type-checked");
  await app.svg.locator(".row", { hasText: "mem.store" }).click();
  await expect(app.editor.locator(".cm-activeLine")).toContainText("mem.store");
  expect((await app.download("SVG")).text).toContain('class="crossing error"');
  expect((await app.download("DOT")).text).toContain("cluster_device");
  await app.entries.locator(".wl-explain").first().click();
  await expect(app.diagnostics.locator(".language-mim .tok-keyword").first()).toBeVisible();
});

test("a kernel is specialized, and its stage and side survive a reload", async ({ app, page }) => {
  await app.field("%value").fill("7");
  await expect(app.segment("Stage", "Folded")).toHaveAttribute("aria-pressed", "true");
  await expect(app.listing).toContainText("store i32 7");
  await app.segment("Stage", "Kernels").click();
  await app.segment("Side of the graph", "After").click();
  await page.reload();
  await expect(app.listing).toContainText("store i32 %value");
  await expect(app.svg).toHaveAttribute("aria-label", "Convergence graph of fill");
  await app.segment("Side of the graph", "Before").click();
  await expect(app.svg.locator(".launch")).toHaveCount(1);
});

test("the output names the construct that stopped the lowering", async ({ app }) => {
  await app.setText(LAUNCH.replace("cell, value)", "cell, core.pe.hlt value)"));
  await expect(app.output.getByRole("note")).toContainText("core.pe.hlt");
  await expect(app.listing).toHaveCount(0);
  await app.output.getByRole("button", { name: "line 8" }).click();
  await expect(app.editor.locator(".cm-activeLine")).toContainText("core.pe.hlt");
  await app.segment("Stage", "Input").click();
  await expect(app.listing).toContainText("plugin core");
});

test("a backslash and a key give a symbol, and valid text is left alone", async ({ app, page: { keyboard } }) => {
  await app.editor.press("ControlOrMeta+End");
  await keyboard.type("let T = \\a4; Nat");
  await keyboard.press("End");
  await keyboard.type(" \\>");
  await expect(lastLine(app)).toHaveText("let T = «4; Nat» →");
  await keyboard.press("ControlOrMeta+z");
  await expect(lastLine(app)).toHaveText("let T = «4; Nat» \\>");
  const valid = `let x = (1 << 2 < 3, Nat -> Nat, "\\a\\t", '\\b'); /* \\l */ // \\p`;
  await keyboard.press("Enter");
  await keyboard.type(valid);
  await expect(lastLine(app)).toHaveText(valid);
});

test("the symbols have buttons on a phone, for Mim alone", async ({ app, page }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  const symbols = app.source.getByRole("group", { name: "Symbols" });
  await expect(symbols.getByRole("button", { name: "Insert ⊥" })).toBeInViewport({ ratio: 1 });
  await app.editor.press("ControlOrMeta+End");
  await page.keyboard.type("4; x");
  await page.keyboard.press("Shift+Home");
  await symbols.getByRole("button", { name: "Insert ‹›" }).click();
  await expect(lastLine(app)).toHaveText("‹4; x›");
  await expect(app.editor).toBeFocused();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(lastLine(app)).toHaveText("4; x");

  await language(app).selectOption("llvm");
  await expect(symbols).toHaveCount(0);
  await app.editor.press("End");
  await page.keyboard.type("\\l");
  await expect(lastLine(app)).toHaveText("4; x\\l");
});
