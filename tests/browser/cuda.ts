// One story for the page, the offline page and the element: a program runs, loses a barrier, and races.

import { readFileSync } from "node:fs";
import { expect, type Locator } from "@playwright/test";

export const BLOCK_SUM = readFileSync(new URL("../../static/examples/block-sum.cu", import.meta.url), "utf8");
/** Clang's first compilation is slow on a busy machine. */
export const FIRST_COMPILATION = { timeout: 90_000 };

const lineOf = (code: string) => BLOCK_SUM.split("\n").findIndex((line) => line.includes(code)) + 1;

export async function expectSum(run: Locator): Promise<void> {
  await expect(run.locator("pre")).toHaveText("The sum is 20100", FIRST_COMPILATION);
}

/** The line stays, empty. */
export async function deleteBarrier(editor: Locator): Promise<void> {
  await editor.press("ControlOrMeta+Home");
  for (let line = 1; line < lineOf("All have ended this round"); line++) await editor.press("ArrowDown");
  await editor.press("Shift+End");
  await editor.press("Delete");
}

export async function expectRace(diagnostics: Locator): Promise<void> {
  const race = diagnostics.locator(".wl-entry", { hasText: "run/race" }).first();
  await expect(race).toContainText("partial");
  await expect(race).toContainText(new RegExp(`${lineOf("partial[tid] +=")}:\\d+`));
}
