import { FIRST_COMPILATION } from "./cuda";
import { expect, linkTo, type Playground, test } from "./playground";

const SCALE = `define ptx_kernel void @scale(ptr %data) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr i32, ptr %data, i32 %i
  %old = load i32, ptr %at
  %new = mul i32 %old, 2
  store i32 %new, ptr %at
  ret void
}`;

const pane = (app: Playground) => app.page.getByRole("region", { name: "Compare", exact: true });
const verdict = (app: Playground) => pane(app).getByRole("status", { name: "Verdict" });
const side = (app: Playground, name: string) => pane(app).getByRole("region", { name, exact: true });

test("an edit is compared with the text as it was, and a reload keeps both", async ({ app, page }) => {
  await app.open();
  await app.setText(SCALE);
  await app.source.getByRole("button", { name: "Compare" }).click();
  await expect(verdict(app)).toContainText("The same on what was tried");
  await expect(pane(app).getByRole("note", { name: "What was tried" })).toContainText("launch");

  await app.retype("%old, 2", "%old, 3");
  await expect(verdict(app)).toContainText("Changed");
  await expect(app.entries).toContainText("changed/result");
  for (const name of ["Before", "After"]) {
    await expect(side(app, name).getByRole("status", { name: "Current step" })).toContainText("store i32 %new");
  }
  await side(app, "After").getByRole("button", { name: "Step back" }).click();
  await expect(app.source.locator(".cm-activeLine")).toContainText("%old, 3");
  await expect(side(app, "Before").getByRole("status", { name: "Current step" })).toContainText("store i32 %new");

  await page.reload();
  const earlier = pane(app).getByRole("textbox", { name: "Earlier version" });
  await expect(earlier).toContainText("%old, 2");
  await expect(verdict(app)).toContainText("Changed");
  await pane(app).getByRole("button", { name: "Swap" }).click();
  await expect(app.editor).toContainText("%old, 2");
  await expect(earlier).toContainText("%old, 3");

  await earlier.press("ControlOrMeta+a");
  await page.keyboard.insertText(SCALE.replace("%old, 2", "%gone, 2"));
  await expect(verdict(app)).toContainText("Not compared");
  await expect(pane(app).getByRole("list", { name: "Changes" })).toContainText(/earlier version, line 5.*%gone/);
  await app.segment("Compare with", "Folding").click();
  await expect(verdict(app)).toContainText("The same on what was tried");
  await pane(app).getByRole("button", { name: "Close Compare" }).click();
  await expect(app.svg).toBeVisible();
});

test("the earlier version may be CUDA, and so may both", async ({ app, page }) => {
  const cuda = "__global__ void scale(int *data) { data[threadIdx.x] *= 2; }";
  await page.goto(linkTo({ text: SCALE, earlier_text: cuda, shows_comparison: true }));
  await expect(verdict(app)).toContainText("The same on what was tried", FIRST_COMPILATION);
  await app.setText(cuda.replace("*=", "+="));
  await expect(verdict(app)).toContainText("Changed");
});

for (const [file, title, code] of [
  ["threaded-past-the-join.ll", "A pass changes who meets", "changed/lanes"],
  ["division-as-a-shift.ll", "A pass changes the result", "changed/result"],
  ["barrier-removed.ll", "A pass brings a race", "changed/fault"],
] as const) {
  test(`the pass behind ${code} is blamed, and its witness is on two timelines`, async ({ app, page }) => {
    await app.open();
    await app.openExample(file, title);
    await expect(page.getByRole("listbox").getByRole("option", { selected: true })).toContainText("first broken");
    await page.getByRole("button", { name: "Run before and after" }).click();
    await expect(pane(app).getByRole("list", { name: "Changes" })).toContainText(code);
    await expect(pane(app).locator(".wl-lanes-area svg.wl-lanes")).toHaveCount(2);
  });
}
