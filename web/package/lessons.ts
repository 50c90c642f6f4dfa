// Copies the lessons into the site as .txt. A docs tool that is given the site would take .md files for its own pages.

import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";

const SOURCE = "static/lessons";
const site = process.env.TRUNK_STAGING_DIR ?? "dist";

for (const name of readdirSync(SOURCE)) {
  cpSync(join(SOURCE, name), join(site, "lessons", name.replace(/\.md$/, ".txt")));
}
