// Takes the README's picture: `npm run screenshot`, after a build.

import { expect, test } from "./playground";

test.use({ viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.5 });

test("the first example, after the edit that it suggests", async ({ app, page }) => {
  await app.open();
  await app.field("%width").fill("32");
  await expect(app.added.first()).toBeVisible();
  await app.retype("(token %round)", "(token %launch)");
  await expect(app.svg.locator(".fault").first()).toBeVisible();
  await expect(app.counts).toContainText("Not folded");
  await page.screenshot({ path: "docs/screenshot.png", animations: "disabled" });
});
