import { expect, test } from "./playground";

const FLAG = "A flag that removes a branch";
const CHOOSE = `define i32 @choose(i32 %n) {
entry:
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}`;

test.beforeEach(async ({ app }) => {
  await app.open();
  await app.expectClean();
});

test("typing a value on the first page makes a branch leave the graph", async ({ app }) => {
  await expect(app.svg).toContainText("br %more");
  await expect(app.toggle("Fold")).not.toBeChecked();
  await app.field("%width").pressSequentially("32");
  await expect(app.toggle("Fold")).toBeChecked();
  await expect(app.counts).toContainText("branches 2 → 1");
  await expect(app.svg).not.toContainText("br %more");
  await expect(app.svg).toContainText("br %first");
  await expect(app.removed.first()).toBeInViewport();

  await app.output.getByRole("button", { name: "Reset" }).click();
  await expect(app.svg).toContainText("br %more");
  await expect(app.field("%width")).toHaveValue("");
  await expect(app.removed).toHaveCount(0);
});

test("a flag takes its branch out of the graph, and puts it back", async ({ app }) => {
  await app.pick("Examples", FLAG);
  await expect(app.svg).toContainText("br %relu");
  await app.segment("%relu", "true").click();
  await expect(app.blocks).toHaveCount(1);
  await expect(app.svg).not.toContainText("br %relu");
  await app.segment("%relu", "any").click();
  await expect(app.blocks).toHaveCount(4);
});

test("each stage has its diff and its counts", async ({ app }) => {
  await app.setText(CHOOSE);
  await app.field("%n").fill("7");
  await expect(app.counts).toHaveText("instructions 4 → 1 branches 1 → 0 blocks 3 → 1");
  await expect(app.segment("Stage", "Folded")).toHaveAttribute("aria-pressed", "true");
  await expect(app.removed).toHaveText([/icmp eq i32 7, 0/, /br i1 %zero/, "yes:", /ret i32 1/, "no:"]);

  await app.segment("Stage", "Replaced").click();
  await expect(app.removed).toHaveText([/icmp eq i32 %n, 0/]);
  await expect(app.added).toHaveText([/icmp eq i32 7, 0/]);
  await expect(app.output.locator(".wl-diff-gutter")).toHaveText("−+");
  await expect(app.counts).toHaveText("instructions 4 → 4 branches 1 → 1 blocks 3 → 3");

  await app.segment("Stage", "Input").click();
  await expect(app.counts).toHaveText("instructions 4 branches 1 blocks 3");
  await expect(app.added.or(app.removed)).toHaveCount(0);
  await app.field("%n").fill("0");
  await expect(app.counts).toContainText("instructions 4 → 1");
});

test("removed lines are no part of the text, and can be hidden", async ({ app, context, page }) => {
  await context.grantPermissions(["clipboard-read"]);
  await app.setText(CHOOSE);
  await app.field("%n").fill("7");
  await expect(app.removed).toHaveCount(5);
  await expect(app.output.locator(".cm-lineNumbers .cm-gutterElement:visible")).toHaveText(["1", "2", "3", "4"]);
  await app.listing.press("ControlOrMeta+a");
  await app.listing.press("ControlOrMeta+c");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toBe("define i32 @choose(i32 %n) {\nentry:\n  ret i32 2\n}");

  await app.removed.filter({ hasText: "ret i32 1" }).click();
  await expect(app.editor.locator(".cm-activeLine")).toContainText("ret i32 1");
  await app.toggle("Diff").click();
  await expect(app.removed).toHaveCount(0);
});

test("a long run of removed lines is cut short", async ({ app }) => {
  const dead = Array.from({ length: 1000 }, (_, index) => `  %v${index} = add i32 %n, 1\n`).join("");
  await app.dropFile("dead.ll", `define void @dead(i32 %n) {\n${dead}  ret void\n}`);
  await expect(app.listing).toContainText("@dead");
  await app.segment("Stage", "Folded").click();
  await expect(app.removed).toHaveCount(201);
  await expect(app.removed.last()).toHaveText("… and 800 more");
});

test("folding stays off once it is switched off, whatever is typed or the comment says", async ({ app }) => {
  await app.pick("Examples", FLAG);
  await expect(app.toggle("Fold")).toBeChecked();
  await app.toggle("Fold").click();
  await app.segment("%relu", "false").click();
  await expect(app.added).toHaveText(/br i1 false/);
  await expect(app.toggle("Fold")).not.toBeChecked();
  await expect(app.blocks).toHaveCount(4);
});

test("the trace names the function, the position and the value", async ({ app }) => {
  await app.pick("Examples", "A launch that needs no bounds check");
  await app.output.getByRole("button", { name: "Trace" }).click();
  const rows = app.output.getByRole("table", { name: "Trace" }).getByRole("row");
  await expect(rows.nth(1).getByRole("cell")).toHaveText(["@scale", "2", "%n", "i32 4096"]);
  await expect(rows.filter({ hasText: "blockDim.x" })).toContainText("i32 256");
});

test("the graph shows either side, and the exports follow it", async ({ app }) => {
  await app.setText(CHOOSE);
  await app.field("%n").fill("7");
  for (const [side, blocks, stem] of [
    ["Before", 3, "choose"],
    ["After", 1, "choose.folded"],
  ] as const) {
    await app.segment("Side of the graph", side).click();
    await expect(app.segment("Side of the graph", side)).toHaveAttribute("aria-pressed", "true");
    await expect(app.blocks).toHaveCount(blocks);
    await expect(app.svg).toBeInViewport({ ratio: 0.99 });
    for (const format of ["SVG", "DOT"]) {
      const { name, text } = await app.download(format);
      expect(name).toBe(`${stem}.${format.toLowerCase()}`);
      expect(text.includes("%zero")).toBe(side === "Before");
    }
  }
});

test("a token error is drawn in the input, and stops only the folding", async ({ app }) => {
  await app.field("%width").fill("32");
  await expect(app.counts).toContainText("branches 2 → 1");
  await app.retype("(token %round)", "(token %launch)");
  await expect(app.svg.locator(".fault").first()).toBeVisible();
  await expect(app.segment("Side of the graph", "After")).toBeDisabled();
  await expect(app.counts).toContainText("Not folded");
  await expect(app.added).toContainText("[ 32, %entry ]");
  await expect(app.output).not.toContainText("Out of date");

  await app.entries.getByRole("button", { name: /^Fix/ }).click();
  await expect(app.counts).toContainText("branches 2 → 1");
  await expect(app.svg).not.toContainText("br %more");
});

test("the settings survive a reload", async ({ app, page }) => {
  await app.field("%width").fill("8");
  await app.field("block").fill("32");
  await app.field("grid").fill("2,2");
  await app.segment("Stage", "Replaced").click();
  await app.segment("Side of the graph", "Before").click();
  await app.toggle("Diff").click();
  await page.reload();
  await expect(app.field("%width")).toHaveValue("8");
  await expect(app.field("block")).toHaveValue("32");
  await expect(app.field("grid")).toHaveValue("2,2");
  await expect(app.segment("Stage", "Replaced")).toHaveAttribute("aria-pressed", "true");
  await expect(app.segment("Side of the graph", "Before")).toHaveAttribute("aria-pressed", "true");
  await expect(app.toggle("Diff")).not.toBeChecked();

  await app.toggle("Fold").click();
  await page.reload();
  await expect(app.field("%width")).toHaveValue("8");
  await expect(app.toggle("Fold")).not.toBeChecked();
});
