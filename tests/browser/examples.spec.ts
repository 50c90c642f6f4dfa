import { readFileSync } from "node:fs";
import { FIRST_COMPILATION } from "./cuda";
import { expect, test } from "./playground";

interface Group {
  group: string;
  examples: { file: string; title: string; expect: string[] }[];
}

const groups: Group[] = JSON.parse(readFileSync(new URL("../../static/examples/index.json", import.meta.url), "utf8"));

for (const { group, examples } of groups) {
  test(`each example under "${group}" opens, is drawn, and gives its codes`, async ({ app }) => {
    await app.open();
    for (const example of examples) {
      await app.openExample(example.file, example.title.replaceAll("`", ""));
      await expect(app.source.locator(".wl-file-name")).toHaveText(example.file);
      await expect(app.svg).toBeVisible(FIRST_COMPILATION);
      await expect(app.page.getByText("comparing what they do")).toBeHidden();
      if (await app.run.isVisible())
        await expect(app.run.locator(".wl-run")).toHaveAttribute("aria-busy", "false", FIRST_COMPILATION);
      const codes = await app.entries.locator(".wl-explain code").allTextContents();
      expect(new Set(codes), example.file).toEqual(new Set(example.expect));
    }
  });
}
