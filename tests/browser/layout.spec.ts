import { expect, test } from "./playground";

test("panes resize by mouse and by key, and keep their sizes", async ({ app, page }) => {
  await app.open();
  const width = async () => (await app.source.boundingBox())?.width;
  const splitter = page.getByRole("separator", { name: "Width of the source" });
  await splitter.hover({ position: { x: 0, y: 100 } });
  await page.mouse.down();
  await page.mouse.move(320, 200, { steps: 2 });
  await page.mouse.up();
  await expect.poll(width).toBe(320);

  await splitter.press("ArrowRight");
  await expect(splitter).toHaveAttribute("aria-valuenow", "27");
  await page.reload();
  await expect.poll(width).toBeCloseTo(1280 * 0.27, 0);
});

test("one pane can take the room of all four", async ({ app }) => {
  await app.open();
  await expect(app.svg).toBeVisible();
  await app.graph.getByRole("button", { name: "Expand" }).click();
  await expect(app.editor).toBeHidden();
  expect((await app.graph.boundingBox())?.width).toBe(1280);
  await app.graph.getByRole("button", { name: "Show all panes" }).click();
  await expect(app.editor).toBeVisible();
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("the panes are tabs, and nothing is wider than the screen", async ({ app, page }) => {
    await app.open();
    await expect(app.graph).toBeHidden();
    await page.getByRole("tab", { name: "Graph" }).tap();
    await expect(app.svg).toBeInViewport({ ratio: 0.99 });
    await expect(app.source).toBeHidden();
    await page.getByRole("tab", { name: "Graph" }).press("ArrowRight");
    await expect(app.listing).toContainText("@warp_sum");

    await app.pick("Chip", "sm_121a");
    await expect(app.menuButton("Theme")).toBeInViewport({ ratio: 1 });
    await app.menuButton("Chip").tap();
    await expect(page.getByRole("dialog")).toBeInViewport({ ratio: 1 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });

  test("the tab counts the errors, and one of them leads back to its line", async ({ app, page }) => {
    await app.open();
    await app.setText("define i32 @f() {\n  ret i32 %missing\n}");
    await page.getByRole("tab", { name: /^Diagnostics ?1$/ }).tap();
    await app.entries.locator(".wl-headline").tap();
    await expect(app.editor).toBeFocused();
    await expect(app.editor.locator(".cm-activeLine")).toContainText("%missing");
  });
});

test("the presentation size enlarges everything, is kept, and leaves the pointer true", async ({ app, page }) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  await app.open();
  const height = async () => (await app.line("entry:").boundingBox())?.height ?? 0;
  const usual = await height();
  await app.pick("Theme", "Presentation");
  await page.reload();
  await expect.poll(height).toBeCloseTo(usual * 1.5, 0);
  await expect(app.svg).toBeInViewport({ ratio: 0.99 });
  expect(
    await page.evaluate(() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight]),
  ).toEqual([1920, 1080]);

  await app.line("%half = lshr").click();
  await expect(app.editor.locator(".cm-activeLine")).toContainText("%half = lshr");
  const before = await app.svg.boundingBox();
  await app.svg.hover();
  await page.mouse.down();
  await page.mouse.move((before?.x ?? 0) + (before?.width ?? 0) / 2 + 90, 400, { steps: 3 });
  await expect
    .poll(async () => Math.abs(((await app.svg.boundingBox())?.x ?? 0) - (before?.x ?? 0) - 90))
    .toBeLessThan(2);
});
