// All of the editor's help that can wait. It is a file of its own in the site, fetched by ../assist.ts.

import type { Extension } from "@codemirror/state";
import { completion } from "./completion";
import { highlightUses } from "./navigation";

export { startCompletion } from "@codemirror/autocomplete";
export { announceCard, cardAt } from "./card";
export { goToDefinition, goToNextUse } from "./navigation";

export const extensions: Extension = [completion, highlightUses];
