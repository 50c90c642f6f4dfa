// Hides lines of boilerplate behind a button.

import { codeFolding, foldEffect, foldedRanges, unfoldEffect } from "@codemirror/language";
import type { EditorState, StateEffect } from "@codemirror/state";

export const folding = codeFolding({
  preparePlaceholder: ({ doc }, { from, to }) => doc.lineAt(to).number - doc.lineAt(from).number + 1,
  placeholderDOM: (_view, onclick, count: number) =>
    Object.assign(document.createElement("button"), {
      type: "button",
      className: "wl-folded",
      textContent: `Show ${count} hidden ${count === 1 ? "line" : "lines"}`,
      onclick,
    }),
});

/** Folds these runs of lines, and no others. */
export function foldOnly(state: EditorState, runs: [first: number, last: number][]): StateEffect<unknown>[] {
  const { doc } = state;
  const effects: StateEffect<unknown>[] = [];
  foldedRanges(state).between(0, doc.length, (from, to) => void effects.push(unfoldEffect.of({ from, to })));
  for (const [first, last] of runs.filter(([first]) => first <= doc.lines)) {
    const [from, to] = [doc.line(first).from, doc.line(Math.min(last, doc.lines)).to];
    if (from < to) effects.push(foldEffect.of({ from, to }));
  }
  return effects;
}
