import { expect, test } from "./playground";

const REDUX = `target triple = "nvptx64-nvidia-cuda"
define i32 @total(i32 %value) convergent {
  %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %value, i32 -1)
  ret i32 %sum
}
`;

test.beforeEach(async ({ app }) => {
  await app.open();
  await app.expectClean();
});

test("the picker lists every chip, and explains the suffixes", async ({ app, page }) => {
  await app.menuButton("Chip").click();
  const picker = page.getByRole("dialog", { name: "Chip" });
  await expect(picker.getByRole("button", { name: /^sm_/ })).toHaveCount(40);
  await expect(picker.getByRole("group", { name: "Hopper" })).toContainText("H100");
  await expect(picker).toContainText("a adds");
  await expect(picker).toContainText("f adds");
  await page.keyboard.press("Escape");
  await expect(picker).toBeHidden();
  await expect(app.menuButton("Chip")).toBeFocused();
});

test("the chip comes from the text, until the picker overrides it", async ({ app }) => {
  await app.setText(`; warplens: --chip sm_70\n${REDUX}`);
  await expect(app.menuButton("Chip")).toContainText("sm_70");
  await expect(app.entries).toContainText("chip/");

  await app.pick("Chip", "sm_90a");
  await expect(app.diagnostics).toContainText("sm_90a with PTX 8.0");
  await expect(app.menuButton("PTX")).toContainText("8.0 auto");

  await app.pick("Chip", /^None/);
  await app.expectClean();
  await expect(app.diagnostics).toContainText("Whether a chip takes it");

  await app.pick("Chip", /^From the text/);
  await expect(app.entries).toContainText("chip/");
});

test("a PTX version that is too old for the chip is an error", async ({ app }) => {
  await app.pick("PTX", "6.0");
  await expect(app.entries.first()).toContainText("chip/");
  await app.pick("PTX", /^Automatic/);
  await app.expectClean();
});

test("the theme follows the system, until one is picked", async ({ app, page }) => {
  const root = page.locator(".wl");
  await expect(root).toHaveAttribute("data-theme", "light");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(root).toHaveAttribute("data-theme", "dark");
  await app.pick("Theme", "Light");
  await expect(root).toHaveAttribute("data-theme", "light");
});

test("the matrix shows which chips take the text, and a click picks one", async ({ app, page }) => {
  await app.setText(`; warplens: --chip sm_70\n${REDUX}`);
  await expect(app.entries).toContainText("chip/unsupported");
  await app.menuButton("Matrix").click();
  const matrix = page.getByRole("dialog", { name: "Chip matrix" });
  await expect(matrix).toContainText("the whole file is sm_80, with PTX 7.0");
  const row = matrix.getByRole("row", { name: /redux\.sync\.add/ });
  await expect(row.getByTitle("Not on sm_75")).toHaveText("–");
  await expect(row.getByTitle("sm_90a with PTX")).toHaveText("8.0");

  await matrix.getByRole("button", { name: "sm_86", exact: true }).click();
  await expect(app.diagnostics).toContainText("sm_86 with PTX 7.1");
});
