// Writes the service worker of a finished site. Any change to a file changes the worker, which is how a browser
// learns of a release.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

const WORKER = "service-worker.js";
const site = process.env.TRUNK_STAGING_DIR ?? "dist";

function digest(data: string | Buffer): string {
  return createHash("sha256").update(data).digest("base64");
}

function hashes(): Record<string, string> {
  const paths = readdirSync(site, { recursive: true, encoding: "utf8" }).sort();
  // Hosts often refuse hidden files. Clang's folder may be left out, and its worker stores it when it is first used.
  const served = paths.filter((path) => path !== WORKER && !/(^|\/)\.|^clang\//.test(path));
  const files = served.filter((path) => statSync(join(site, path)).isFile());
  const address = (path: string) => path.split("/").map(encodeURIComponent).join("/");
  return Object.fromEntries(files.map((path) => [address(path), `sha256-${digest(readFileSync(join(site, path)))}`]));
}

// A worker with no files stores nothing, and at once replaces any that an earlier site left at the same address.
const files = process.env.WARPLENS_NO_OFFLINE ? {} : hashes();
buildSync({
  entryPoints: ["web/offline/worker.ts"],
  outfile: join(site, WORKER),
  define: { RELEASE: JSON.stringify({ id: digest(JSON.stringify(files)), files }) },
  bundle: true,
  minify: true,
  target: "es2022",
});
