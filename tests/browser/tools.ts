// Other programs that tests run. `cargo xtask test` fetches them, and names each in a variable.

import { spawnSync } from "node:child_process";
import { test } from "@playwright/test";

/** Skips the tests of this file or group if the variable is not set. Under CI they fail instead. */
export function needs(variable: string): string {
  const program = process.env[variable] ?? "";
  const reason = `${variable} is not set. \`cargo xtask test\` sets it.`;
  test.skip(!program && !process.env.CI, reason);
  test.beforeAll(() => {
    if (!program) throw new Error(reason);
  });
  return program;
}

/** What the program prints. If it fails, the error has all that it said. */
export function run(cwd: string, program: string, ...words: string[]): string {
  const { status, error, stdout, stderr } = spawnSync(program, words, { cwd, encoding: "utf8", timeout: 100_000 });
  if (status !== 0) throw new Error(`${program} ${words.join(" ")} failed: ${error ?? ""}\n${stdout}${stderr}`);
  return stdout;
}
