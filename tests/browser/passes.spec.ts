import { readFileSync } from "node:fs";
import { expect, test } from "./playground";

const DUMPS = readFileSync(new URL("../../static/examples/broken-by-a-pass.ll", import.meta.url), "utf8");

const LOOP = `define void @f(i1 %c) {
entry:
  br label %loop ; mine
loop:
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  br i1 %c, label %loop, label %done
done:
  ret void
}`;

test.beforeEach(async ({ app }) => {
  await app.open();
});

test("pasted dumps open at the first broken pass, with its diff and both graphs", async ({ app, page }) => {
  await expect(app.svg).toBeVisible();
  await app.setText(DUMPS);
  await expect(page.getByRole("listbox").getByRole("option", { selected: true })).toHaveText(
    /UnifyLoopExitsPass @poll first broken/,
  );
  await expect(app.added.first()).toContainText("loop.exit.guard");
  await expect(app.entries).toHaveCount(2);
  await expect(app.blocks).toHaveCount(6);
  await app.segment("Side of the graph", "Before").click();
  await expect(app.blocks).toHaveCount(5);
  expect((await app.download("DOT")).text).not.toContain("guard");

  // A removed line leads to the earlier dump, and the pass stays.
  await app.removed.first().click();
  await expect(page.getByRole("status", { name: "Chosen pass" })).toHaveText("4 of 5: against the dump at line 68");
});

test("a pass is chosen by key, by click and by the cursor, and quiet ones are listed on demand", async ({
  app,
  page,
}) => {
  await app.openExample("broken-by-a-pass.ll", "Which pass broke the tokens?");
  const list = page.getByRole("listbox", { name: "Passes" });
  const chosen = list.getByRole("option", { selected: true });
  await expect(list.getByRole("option")).toHaveCount(3);
  await list.press("ArrowUp");
  await expect(chosen).toContainText("PromotePass");
  await expect(app.removed.first()).toContainText("alloca");

  await page.getByRole("switch", { name: "All" }).click();
  await list.getByRole("option", { name: /EarlyCSEPass/ }).click();
  await expect(page.getByRole("status", { name: "Chosen pass" })).toContainText("3 of 5: the same as");
  await app.editor.press("ControlOrMeta+End");
  await expect(chosen).toContainText("DCEPass");
  await page.getByRole("button", { name: "Broken by UnifyLoopExitsPass" }).click();
  await expect(chosen).toContainText("first broken");

  await app.setText(LOOP);
  await expect(app.output).toBeVisible();
});

test("a long run of passes draws only the rows near the chosen one", async ({ app, page }) => {
  const dump = (n: number) => `; *** IR Dump After P${n} on f ***\ndefine i32 @f() {\n  ret i32 ${n}\n}\n`;
  await app.dropFile("run.log", Array.from({ length: 2000 }, (_, n) => dump(n)).join(""));
  const list = page.getByRole("listbox", { name: "Passes" });
  await list.press("End");
  await expect(list.getByRole("option", { selected: true })).toHaveText(/P1999/);
  await expect(list.getByRole("option", { selected: true })).toBeInViewport();
  await expect(list.getByRole("option")).toHaveCount(302);
});

test("tokens are inferred in one step of the history, or the reason is given", async ({ app, page }) => {
  const infer = page.getByRole("button", { name: "Infer tokens" });
  await app.setText(LOOP);
  await infer.click();
  await expect(app.line("%token.loop = call")).toBeVisible();
  await expect(app.line("; mine")).toBeVisible();
  await expect(infer).toBeHidden();
  await app.expectClean();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.editor).not.toContainText("convergen");

  await app.setText(
    LOOP.replace("br label %loop", "br i1 %c, label %loop, label %done").replace("ret void", "br label %loop"),
  );
  await expect(infer).toHaveAttribute("title", /irreducible/);
  await infer.click();
  await expect(app.notice).toContainText("@f gets no tokens");
});
