// Helps to type the symbols of Mim that a keyboard lacks: by a row of buttons, or by a backslash and a key.

import { isolateHistory } from "@codemirror/commands";
import { ensureSyntaxTree, language } from "@codemirror/language";
import type { EditorState, Extension } from "@codemirror/state";
import { EditorView, type Panel, showPanel } from "@codemirror/view";
import { mim } from "./mim";

interface Sign {
  name: string;
  /** What is typed after a backslash. */
  key: string;
  open: string;
  close?: string;
}

const SIGNS: Sign[] = [
  { name: "array type", key: "a", open: "«", close: "»" },
  { name: "pack", key: "p", open: "‹", close: "›" },
  { name: "function arrow", key: ">", open: "→" },
  { name: "update arrow", key: "<", open: "←" },
  { name: "lambda", key: "l", open: "λ" },
  { name: "top", key: "t", open: "⊤" },
  { name: "bottom", key: "b", open: "⊥" },
];

const isMim = (state: EditorState) => state.facet(language) === mim;

/** Puts a sign in place of a range, with `inside` between its brackets, as one step of the history. */
function put(view: EditorView, { open, close = "" }: Sign, from: number, to: number, inside = ""): void {
  const anchor = from + open.length;
  view.dispatch({
    changes: { from, to, insert: open + inside + close },
    selection: { anchor, head: anchor + inside.length },
    annotations: isolateHistory.of("full"),
    scrollIntoView: true,
    userEvent: "input.complete",
  });
}

/** Outside strings, characters and comments a backslash is never valid, so no text that means something is changed. */
function isStrayBackslash(state: EditorState, at: number): boolean {
  if (at < 0 || state.sliceDoc(at, at + 1) !== "\\") return false;
  return ensureSyntaxTree(state, at + 1)?.resolveInner(at, 1).name === "invalid";
}

const abbreviations = EditorView.inputHandler.of((view, from, to, text, typing) => {
  const sign = SIGNS.find(({ key }) => key === text);
  if (!sign || from !== to || !isMim(view.state) || !isStrayBackslash(view.state, from - 1)) return false;
  // Undo then brings back just what was typed.
  view.dispatch(typing());
  put(view, sign, from - 1, from + 1);
  return true;
});

function button(view: EditorView, sign: Sign): HTMLElement {
  const element = <K extends keyof HTMLElementTagNameMap>(tag: K, textContent = "") =>
    Object.assign(document.createElement(tag), { textContent });
  const [shown, keys] = [sign.open + (sign.close ?? ""), `\\${sign.key}`];
  const made = Object.assign(element("button"), { type: "button", className: "wl-button" });
  made.title = `Insert ${shown} (${sign.name}), or type ${keys}`;
  made.setAttribute("aria-label", made.title);
  made.append(element("span", shown), element("kbd", keys));
  // The editor keeps the focus, so a phone keeps its keyboard up.
  made.addEventListener("mousedown", (event) => event.preventDefault());
  made.addEventListener("click", () => {
    const { from, to } = view.state.selection.main;
    put(view, sign, from, to, sign.close ? view.state.sliceDoc(from, to) : "");
    view.focus();
  });
  return made;
}

function bar(view: EditorView): Panel {
  const dom = Object.assign(document.createElement("div"), { className: "wl-symbols" });
  dom.setAttribute("role", "group");
  dom.setAttribute("aria-label", "Symbols");
  dom.append(...SIGNS.map((sign) => button(view, sign)));
  // At the top, where a phone's keyboard does not cover it.
  return { dom, top: true };
}

export const symbols: Extension = [
  abbreviations,
  showPanel.compute([language], (state) => (isMim(state) ? bar : null)),
];
