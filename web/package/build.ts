// Packs a finished dist/, whatever files that has, as target/npm/warplens-VERSION.tgz.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { buildSync } from "esbuild";

const OUTPUT = "target/npm";
const STAGE = join(OUTPUT, "stage");
const COPIED = ["NOTICE", "web/package/README.md", "web/package/index.d.ts", "web/package/element.d.ts"];

const manifest = {
  name: "warplens",
  version: readFileSync("Cargo.toml", "utf8").match(/^version = "(.+)"$/m)?.[1],
  description: "Checks GPU compiler IR in a script, or live in a page.",
  type: "module",
  engines: { node: ">=20" },
  exports: {
    ".": { types: "./index.d.ts", node: "./node.js", default: "./dist/analyze.js" },
    "./element": { types: "./element.d.ts", default: "./dist/warplens.js" },
    "./dist/*": "./dist/*",
    "./package.json": "./package.json",
  },
};

rmSync(OUTPUT, { recursive: true, force: true });
mkdirSync(STAGE, { recursive: true });
cpSync("dist", join(STAGE, "dist"), { recursive: true });
cpSync("docs", join(STAGE, "docs"), { recursive: true, filter: (path) => !path.endsWith(".png") });
for (const path of COPIED) cpSync(path, join(STAGE, basename(path)));
writeFileSync(join(STAGE, "package.json"), JSON.stringify(manifest, null, 2));
buildSync({
  entryPoints: {
    "dist/analyze": "web/package/browser.ts",
    node: "web/package/node.ts",
    "node-worker": "web/package/node-worker.ts",
  },
  outdir: STAGE,
  bundle: true,
  format: "esm",
  target: "es2022",
  external: ["node:*"],
});
execFileSync("npm", ["pack", "--loglevel=warn", "--pack-destination", ".."], { cwd: STAGE });
rmSync(STAGE, { recursive: true });
