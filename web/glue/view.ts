// What the editor and the read-only listing share.

import { defaultKeymap } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { Compartment, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { languages } from "./languages";

const language = new Compartment();

export function codeExtensions(label: string): Extension {
  return [
    language.of([]),
    syntaxHighlighting(classHighlighter),
    lineNumbers(),
    highlightSpecialChars(),
    highlightSelectionMatches({ minSelectionLength: 2 }),
    search({ top: true }),
    keymap.of([...searchKeymap, ...defaultKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}

/** A view that exists before it has a place in the page, and keeps its state if that place changes. */
export class CodeView {
  protected readonly view: EditorView;

  constructor(extensions: Extension, doc = "") {
    // With the document as its first root, the view would put its styles there, even from inside an element.
    const root = document.createElement("div").attachShadow({ mode: "open" });
    this.view = new EditorView({ doc, extensions, root });
  }

  attach(parent: HTMLElement): void {
    parent.append(this.view.dom);
    this.view.setRoot(parent.getRootNode() as Document | ShadowRoot);
  }

  setLanguage(name: string): void {
    const wanted = languages.get(name);
    if (language.get(this.view.state) !== wanted) this.view.dispatch({ effects: language.reconfigure(wanted ?? []) });
  }

  destroy(): void {
    this.view.destroy();
  }
}
