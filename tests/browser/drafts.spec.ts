import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { brokenStorage, expect, Playground, test } from "./playground";

const KEY = "warplens.draft";
const MINE = "define i32 @mine(i32 %n) {\n  ret i32 %n\n}";
const FIRST_EXAMPLE = "A warp sum with tokens";

function store(page: Page, stored: string) {
  return page.addInitScript(({ key, value }) => localStorage.setItem(key, value), { key: KEY, value: stored });
}

test("text and settings survive a reload, even one right after a keystroke", async ({ app, page }) => {
  await app.open();
  await app.setText(MINE);
  await app.pick("Chip", "sm_89");
  await app.pick("Theme", "Dark");
  await app.output.getByLabel("%n").fill("5");
  await app.editor.pressSequentially(" ; last words");
  await page.reload();
  await expect(app.editor).toContainText("; last words");
  await expect(app.menuButton("Chip")).toContainText("sm_89");
  await expect(page.locator(".wl")).toHaveAttribute("data-theme", "dark");
  await expect(app.listing).toContainText("[func_retval0], 5");
});

test("a new tab starts from the latest edit, and each tab then keeps its own text", async ({ app, page, context }) => {
  await app.open();
  await app.setText("; first tab");
  await page.reload();
  const other = new Playground(await context.newPage());
  await other.open();
  await expect(other.editor).toHaveText("; first tab");
  await other.setText("; second tab");
  await other.page.reload();
  await page.reload();
  await expect(app.editor).toHaveText("; first tab");
  await expect(other.editor).toHaveText("; second tab");
});

test("a draft of version 1 opens", async ({ app, page }) => {
  await store(page, readFileSync(new URL("draft-v1.json", import.meta.url), "utf8"));
  await app.open();
  await expect(app.source).toContainText("scale.ll");
  await expect(app.diagnostics).toContainText("sm_90a with PTX 8.4");
  await expect(app.graph.getByRole("combobox")).toHaveValue("scale");
  await expect(app.listing).toContainText("mul i32 %x, 7");
  await expect(page.locator(".wl")).toHaveAttribute("data-theme", "dark");
  await expect(page.getByRole("separator", { name: "Width of the source" })).toHaveAttribute("aria-valuenow", "40");
  await app.pick("Examples", /^old\.ll/);
  await expect(app.editor).toHaveText("; older work");
});

test("a draft of version 1 with a launch opens", async ({ app, page }) => {
  await store(page, readFileSync(new URL("draft-v1-launch.json", import.meta.url), "utf8"));
  await app.open();
  await expect(app.field("block")).toHaveValue("16,16");
  await expect(app.output.getByRole("combobox", { name: "Kernel" })).toHaveValue("b");
  await expect(app.segment("Stage", "Input")).toHaveAttribute("aria-pressed", "true");
  await expect(app.segment("Side of the graph", "Before")).toHaveAttribute("aria-pressed", "true");
  for (const name of ["Fold", "Diff"]) await expect(app.toggle(name)).not.toBeChecked();
});

for (const [kind, stored] of [
  ["damaged", '{"version":1,"draft":{"document":{"text":"; precious'],
  ["from a later release", '{"version":2,"draft":{"document":{"text":"; precious"}}}'],
] as const) {
  test(`a draft that is ${kind} is kept, and the page says so`, async ({ app, page }) => {
    await store(page, stored);
    await app.open();
    await expect(app.notice).toContainText("damaged or from a newer Warplens");
    await app.expectClean();
    await app.pick("Examples", /^Unreadable draft/);
    await expect(app.editor).toHaveText(stored);
  });
}

for (const [kind, script] of Object.entries(brokenStorage)) {
  test(`with ${kind} storage the page works, and warns`, async ({ app, page }) => {
    await page.addInitScript(script);
    await app.open();
    await app.setText(MINE);
    await expect(app.listing).toContainText("@mine");
    await expect(app.notice).toContainText("may not survive a reload");
  });
}

test("picking an example can be undone, with the settings that it replaced", async ({ app }) => {
  await app.open();
  await app.setText(MINE);
  await app.pick("Chip", "sm_35");
  await app.pick("Examples", FIRST_EXAMPLE);
  await expect(app.editor).toContainText("@warp_sum");
  await expect(app.menuButton("Chip")).toContainText("sm_80");
  await app.notice.getByRole("button", { name: "Undo" }).click();
  await expect(app.editor).toContainText("@mine");
  await expect(app.menuButton("Chip")).toContainText("sm_35");
});

test("a text that an example replaced is still there after a reload", async ({ app, page }) => {
  await app.open();
  await app.setText(MINE);
  await app.pick("Examples", FIRST_EXAMPLE);
  await expect(app.notice).toContainText("Your text is kept");
  await page.reload();
  await app.pick("Examples", /3 lines$/);
  await expect(app.editor).toContainText("@mine");
});

test("a dropped file opens, and the editor's undo brings the text back", async ({ app, page }) => {
  await app.open();
  await app.setText("; my own");
  await app.dropFile("dropped.ll", MINE.replaceAll("\n", "\r\n"));
  await expect(app.listing).toContainText("@mine");
  await expect(page.getByText("Drop to open")).toBeHidden();
  await expect(app.editor).not.toContainText("my own");
  await app.editor.press("ControlOrMeta+z");
  await expect(app.editor).toHaveText("; my own");
});

test("the button opens a file, and one that is not text is refused", async ({ app, page }) => {
  await app.open();
  const open = async (name: string, text: string) => {
    const chooser = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "Open file" }).click();
    await (await chooser).setFiles({ name, mimeType: "", buffer: Buffer.from(text, "latin1") });
  };
  await open("mine.ll", MINE);
  await expect(app.listing).toContainText("@mine");
  await open("kernel.bc", "BC\xc0\xde\x35\x14\0\0");
  await expect(app.notice).toContainText("llvm-dis");
  await expect(app.editor).toContainText("@mine");
});

test("an example that cannot be fetched leaves the text alone", async ({ app, page }) => {
  await page.route("**/examples/*.ll", (route) => route.abort());
  await app.open();
  await app.setText(MINE);
  await app.pick("Examples", FIRST_EXAMPLE);
  await expect(app.notice).toContainText("could not be loaded");
  await expect(app.editor).toContainText("@mine");
});
