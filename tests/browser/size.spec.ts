import { firstLoad, total } from "./first-load";
import { expect, test } from "./playground";

/** In kB. docs/performance.md has the goal, which is lower. This only stops the first load from growing. */
const BUDGET = 1160;

test("the first result needs no more than the budget", async ({ app }) => {
  const sizes = await firstLoad(app);
  expect([...sizes.keys()]).toEqual(expect.arrayContaining(["app_bg.wasm", "checker_basic_bg.wasm", "editor.js"]));
  expect(total(sizes), JSON.stringify(Object.fromEntries(sizes))).toBeLessThanOrEqual(BUDGET);
});
