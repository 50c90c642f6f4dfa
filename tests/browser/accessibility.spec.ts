// axe-core, with all its rules, on every view in both themes.

import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expectSum } from "./cuda";
import { test as hosted, tag } from "./host";
import { expect, type Playground, test } from "./playground";
import { example, Run } from "./run";

async function audit(page: Page, view: string, within?: string) {
  await expect(page.locator('[aria-busy="true"]')).toHaveCount(0);
  const axe = new AxeBuilder({ page }).setLegacyMode();
  const { violations } = await (within ? axe.include(within) : axe).analyze();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`),
  );
  expect.soft(found, view).toEqual([]);
}

async function auditExample(app: Playground, file: string, title: string) {
  await app.openExample(file, title);
  await expect(app.source.locator(".wl-file-name")).toHaveText(file);
  await expect(app.svg).toBeVisible();
  await audit(app.page, file);
}

for (const colorScheme of ["light", "dark"] as const) {
  test.describe(`in the ${colorScheme} theme`, () => {
    test.use({ colorScheme });

    test("the first page and its menus", async ({ app, page }) => {
      await app.open();
      await app.expectClean();
      await audit(page, "the first page");
      await app.append("; mine");
      for (const menu of ["Examples", "Lessons", "Your texts", "Chip", "PTX", "Matrix", "Share", "Theme"]) {
        await app.menuButton(menu).click();
        await expect(page.getByRole("dialog")).not.toContainText("Loading");
        await audit(page, menu, ".wl-toolbar");
        await page.keyboard.press("Escape");
      }
      await app.graph.getByRole("button", { name: "Show as text" }).click();
      await app.field("%width").fill("32");
      await app.output.getByRole("button", { name: "Trace" }).click();
      await audit(page, "a diff, its trace, and the graph as text");
    });

    test("diagnostics, help and broken text", async ({ app, page }) => {
      await app.open();
      await auditExample(app, "use-in-cycle.ll", "An outer token inside a loop");
      await app.entries.getByRole("button", { name: /^Explain/ }).click();
      await expect(app.entries.locator(".wl-explanation pre").first()).toBeVisible();
      await app.line("%tid = call").getByText("%tid").click();
      await page.keyboard.press("F2");
      await expect(page.locator(".cm-tooltip-hover")).toBeVisible();
      await audit(page, "an explanation and a card");
      await app.editor.press("End");
      await page.keyboard.type("\n%x = call i32 @llvm.nvvm.rea");
      await expect(page.getByRole("listbox")).toBeVisible();
      await expect(app.graph.getByText("Out of date")).toHaveCSS("opacity", "1");
      await expect(app.graph.locator(".wl-picture")).not.toHaveCSS("opacity", "1");
      await audit(page, "completion, beside views that are out of date");
    });

    test("each kind of output", async ({ app }) => {
      await app.open();
      await auditExample(app, "two-chips.ll", "Halves and an atomic on two chips");
      await auditExample(app, "broken-by-a-pass.ll", "Which pass broke the tokens?");
      await auditExample(app, "barrier-in-branch.ll", "A barrier inside a branch");
      await auditExample(app, "shuffle-sum.mlir", "A kernel with loops and a shuffle");
      await auditExample(app, "mem-crosses-launch.mim", "A token in the argument of a kernel");
      await auditExample(app, "host-data-mapped.mlir", "Which address the body gets");
    });

    test("a whole program, and a comparison", async ({ app, page }) => {
      await app.open();
      await app.openExample("block-sum.cu", "A sum in two launches");
      await expectSum(app.run);
      await audit(page, "a program");
      await app.source.getByRole("button", { name: "Compare" }).click();
      await app.retype("= partial[0]", "= partial[1]");
      await expect(page.getByRole("status", { name: "Verdict" })).toContainText("Changed");
      await audit(page, "a comparison");
    });

    test("a run and its details", async ({ app, page }) => {
      const run = new Run(app.run);
      await run.open(example("shared-race.ll"));
      await audit(page, "a run");
      for (const detail of ["Memory", "At the end", "Counts", "Steps"]) {
        await app.segment("Detail", detail).click();
        await audit(page, detail, '[data-pane="run"]');
      }
    });

    test("a lesson, on a laptop and on a phone", async ({ app, page }) => {
      await page.goto("./#lesson=reduction");
      for (const name of ["Hint", "Next hint", "Next hint", "Solution"]) {
        await page.getByRole("button", { name, exact: true }).click();
      }
      await expect(page.getByRole("status", { name: "Goals" })).toHaveText("Solution shown");
      await audit(page, "a lesson");
      await page.setViewportSize({ width: 390, height: 844 });
      await audit(page, "a lesson on a phone");
      await page.getByRole("button", { name: "Leave the lesson" }).click();
      await expect(app.editor).toContainText("@warp_sum");
      for (const name of ["Diagnostics", "Graph", "Output", "Run"]) {
        await page.getByRole("tab", { name }).click();
        await audit(page, `${name} on a phone`);
      }
    });
  });

  hosted(`the element in the ${colorScheme} theme`, async ({ host, page }) => {
    const attributes = `theme="${colorScheme}" panes="diagnostics graph output"`;
    await expect(
      (await host.open(tag(example("use-in-cycle.ll"), attributes))).graph.locator(".fault").first(),
    ).toBeVisible();
    await audit(page, "the element", "warplens-playground");
  });
}
