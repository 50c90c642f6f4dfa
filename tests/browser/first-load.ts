// What the page fetches before it shows its first result.

import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import type { Playground } from "./playground";

/** Opens the page, and gives the gzipped size of each file in kB. */
export async function firstLoad(app: Playground): Promise<Map<string, number>> {
  const sizes = new Map<string, number>();
  await app.page.route("**/*", async (route) => {
    const response = await route.fetch();
    sizes.set(basename(route.request().url()), gzipSync(await response.body(), { level: 9 }).length / 1000);
    await route.fulfill({ response });
  });
  await app.open();
  await app.expectClean();
  await app.page.unrouteAll({ behavior: "wait" });
  return sizes;
}

export const total = (sizes: Map<string, number>): number => [...sizes.values()].reduce((sum, size) => sum + size, 0);
