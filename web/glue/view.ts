// What the editor and the read-only listing share.

import { defaultKeymap } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { llvm } from "./llvm";

export function codeExtensions(label: string): Extension {
  return [
    llvm,
    syntaxHighlighting(classHighlighter),
    lineNumbers(),
    highlightSpecialChars(),
    highlightSelectionMatches({ minSelectionLength: 2 }),
    search({ top: true }),
    keymap.of([...searchKeymap, ...defaultKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
}

/** A view that exists before it has a place in the page, and keeps its state if that place changes. */
export class CodeView {
  constructor(protected readonly view: EditorView) {}

  attach(parent: HTMLElement): void {
    parent.append(this.view.dom);
    this.view.setRoot(parent.getRootNode() as Document | ShadowRoot);
  }

  destroy(): void {
    this.view.destroy();
  }
}
