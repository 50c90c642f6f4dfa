import { expect, test } from "./playground";

const TYPO = `define i32 @f(i32 %count) {
  %"😀😀" = add i32 %cuont, 1
  ret i32 %"😀😀"
}
`;

test.beforeEach(async ({ app }) => {
  await app.open();
  await app.expectClean();
});

test("a first visit fills all four panes, and suggests an edit", async ({ app }) => {
  await expect(app.line("Try this")).toBeInViewport();
  await expect(app.diagnostics.getByText("Not checked")).toBeInViewport();
  await expect(app.svg.locator(".block")).toHaveCount(5);
  await expect(app.svg).toBeInViewport();
  await expect(app.listing.locator(".cm-line", { hasText: "@warp_sum" })).toBeInViewport();
});

test("a token error shows in the editor, the list and the graph, until it is mended", async ({ app }) => {
  await app.retype("(token %round)", "(token %launch)");
  await expect(app.entries).toHaveCount(1);
  await expect(app.entries).toContainText("convergence/");
  await expect(app.entries.locator(".wl-severity")).toHaveText("error");
  await expect(app.editor.locator(".cm-lintRange-error").first()).toBeVisible();
  await expect(app.editor.locator(".cm-lintRange-hint").first()).toBeVisible();
  await expect(app.svg.locator('.fault[data-code^="convergence/"]').first()).toBeVisible();
  await expect(app.graph).not.toContainText("Out of date");

  await app.editor.press("ArrowLeft");
  for (const _ of "launch") await app.editor.press("Backspace");
  await app.editor.pressSequentially("round");
  await app.expectClean();
  await expect(app.svg.locator(".fault")).toHaveCount(0);
  await expect(app.editor.locator(".cm-lintRange")).toHaveCount(0);
});

test("a hover gives the message and the help, and the list explains the rule", async ({ app }) => {
  await app.retype("(token %round)", "(token %launch)");
  const message = await app.entries.locator(".wl-message").innerText();
  await app.editor.locator(".cm-lintRange-error").first().hover();
  await expect(app.source.locator(".cm-tooltip-lint")).toContainText(message);
  await expect(app.source.locator(".cm-tooltip-lint")).toContainText("help");

  await app.entries.getByRole("button", { name: /^Explain/ }).click();
  await expect(app.entries.getByRole("heading", { name: "Fails" })).toBeVisible();
  await expect(app.entries.locator("pre").first()).toContainText("define");
});

test("a fix lands on the right characters, and can be undone", async ({ app }) => {
  await app.setText(TYPO);
  await expect(app.editor.locator(".cm-lintRange-error")).toHaveText("%cuont");
  await app.entries.getByRole("button", { name: /^Fix/ }).click();
  await expect(app.line("add")).toHaveText('  %"😀😀" = add i32 %count, 1');
  await app.expectClean();

  await app.editor.press("ControlOrMeta+z");
  await expect(app.editor.locator(".cm-lintRange-error")).toHaveText("%cuont");
  await app.line("add").click();
  await app.editor.press("ControlOrMeta+.");
  await app.expectClean();
});

test("while the text is broken, the last good graph and output stay, dimmed", async ({ app }) => {
  await app.retype("br i1 %first, label %write,", "br i1 %first label");
  await expect(app.entries.first()).toContainText("syntax/");
  for (const pane of [app.graph, app.output]) await expect(pane).toContainText("Out of date");
  await expect(app.graph.locator(".wl-picture")).not.toHaveCSS("opacity", "1");
  await expect(app.svg.locator(".block")).toHaveCount(5);
  await expect(app.listing).toContainText("@warp_sum");

  await app.setText("define void @mended() {\n  ret void\n}");
  await expect(app.listing).toContainText("@mended");
  for (const pane of [app.graph, app.output]) await expect(pane).not.toContainText("Out of date");
});

test("with no text, every pane says what it is for", async ({ app }) => {
  await app.editor.press("ControlOrMeta+a");
  await app.editor.press("Delete");
  await expect(app.diagnostics).toContainText("nothing to check");
  await expect(app.graph).toContainText("Define a function");
  await expect(app.output).toContainText("printed here");
});

test("the cursor, the graph, the output and the list highlight each other", async ({ app, page }) => {
  const cursorLine = app.editor.locator(".cm-activeLine");
  const activeBlock = app.svg.locator(".block.is-active");
  const activeOutput = app.listing.locator(".is-active");

  await app.line("%other = call").click();
  await expect(app.svg.locator(".row.is-active")).toContainText("shfl");
  await expect(activeOutput).toContainText("%other = call");
  await expect(activeOutput).toBeInViewport();

  await app.listing.press("ArrowDown");
  await app.listing.locator(".cm-line", { hasText: "%launch = call" }).click();
  await expect(cursorLine).toContainText("%launch = call");
  await app.listing.press("ArrowDown");
  await expect(cursorLine).toContainText("%lane = call");

  await app.svg.locator(".row", { hasText: "shfl" }).click();
  await expect(cursorLine).toContainText("%other = call");
  await page.keyboard.press("Tab");
  await expect(activeBlock).toBeFocused();
  await expect(cursorLine).toHaveText("done:");

  await app.retype("(token %round)", "(token %launch)");
  await expect(app.entries).toHaveClass(/is-active/);
  await app.line("target triple").click();
  await expect(app.entries).not.toHaveClass(/is-active/);
  await app.entries.locator(".wl-place", { hasText: /^line 9 / }).click();
  await expect(cursorLine).toContainText("%launch = call");
  await expect(app.editor).toBeFocused();
});

test("names from the text stay text", async ({ app, page }) => {
  const name = "</text><img src=x onerror=alert(1)>&amp;";
  const text = (value: string) => `define i32 @"${name}"(i32 %"${name}") {\n"b${name}":\n  ret i32 %"${value}"\n}`;
  await app.dropFile(`${name}.ll`, text(name));
  await expect(app.source.locator(".wl-file-name")).toHaveText(`${name}.ll`);
  await expect(app.svg).toContainText("</text><img");
  await expect(app.graph.getByRole("combobox")).toHaveValue(name);
  await expect(app.output.locator("label")).toContainText(name);

  await app.setText(text(`<b>${name}`));
  await expect(app.entries).toContainText("<b></text><img");
  await app.editor.locator(".cm-lintRange-error").hover();
  await expect(app.source.locator(".cm-tooltip-lint")).toContainText("<b></text><img");
  await expect(page.locator('img[src="x"]')).toHaveCount(0);
});

test("a long listing draws only the lines in view", async ({ app }) => {
  const body = Array.from({ length: 10_000 }, (_, index) => `  %v${index} = add i32 %n, ${index}\n`).join("");
  await app.dropFile("long.ll", `define void @long(i32 %n) {\n${body}  ret void\n}\n`);
  await expect(app.listing).toContainText("@long");
  await app.editor.press("ControlOrMeta+End");
  await expect(app.listing).toContainText("%v9999");
  expect(await app.listing.locator(".cm-line").count()).toBeLessThan(500);
});

test("a file in UTF-16 opens, and bitcode, or CUDA C that is taken for IR, is told what it is", async ({
  app,
  page,
}) => {
  await app.open();
  const choose = (name: string, buffer: Buffer) =>
    page
      .locator(".wl-toolbar > input[type=file], .wl-toolbar > * > input[type=file]")
      .setInputFiles({ name, mimeType: "text/plain", buffer });
  await choose("wide.ll", Buffer.from('\ufeffdefine void @"größe"() {\r\n  ret void\r\n}', "utf16le"));
  await expect(app.editor).toContainText("größe");
  await app.expectClean();
  await choose("kernel.bc", Buffer.from("4243c0de35140000", "hex"));
  await expect(app.notice).toContainText("kernel.bc is LLVM bitcode. Turn it into text with llvm-dis");
  await expect(app.editor).toContainText("größe");
  await app.setText("__global__ void f() {}");
  await app.source.getByRole("combobox", { name: "Language" }).selectOption("llvm");
  await expect(app.entries).toContainText(/this is CUDA C.*-emit-llvm/);
});

test("text from a terminal gets one message and its graph, and one fix mends it in place", async ({ app }) => {
  const clean = "define i32 @f(i32 %n) {\n  ret i32 %n\n}\n";
  const numbered = clean.replace(/.+/g, (line, at) => `${String(at + 1).padStart(6)}\t\x1b[1m${line}\x1b[0m`);
  await app.editor.press("ControlOrMeta+a");
  await app.paste(`$ cat -n f.ll\n${numbered}`);
  await expect(app.entries).toHaveText([/a shell prompt and line numbers/]);
  await expect(app.svg).toHaveAccessibleName("Convergence graph of f");
  await app.entries.getByRole("button", { name: /^Fix/ }).click();
  await app.expectClean();
  expect((await app.download("the output")).text).toBe(clean);
  await app.expectTexts(["untitled"]);
});
