// warplens.js, the one script that a page needs for <warplens-playground>.

import { PlaygroundElement } from "./element";
import { TAG } from "./settings";
import { upgradeBlocks } from "./upgrade";

if (!customElements.get(TAG)) customElements.define(TAG, PlaygroundElement);

// Some docs tools take only an address for a script, so the query may stand in for the attributes.
const tag = [...document.scripts].find(({ src, dataset }) => src === import.meta.url && "upgrade" in dataset);
const query = new URL(import.meta.url).searchParams;
if (tag || query.has("upgrade")) upgradeBlocks(tag?.dataset.panes ?? query.get("panes") ?? undefined);
