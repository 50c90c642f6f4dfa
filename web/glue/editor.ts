// The source editor.

import { history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, lintGutter, nextDiagnostic, previousDiagnostic, setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightActiveLineGutter, keymap, placeholder } from "@codemirror/view";
import { assist } from "./assist";
import { applyRepair, diagnosticsOf, type Finding, type Location, rangeOf } from "./findings";
import { folding, foldOnly } from "./folds";
import { beginText, identity, textNumber } from "./identity";
import { symbols } from "./symbols";
import { setUniformity, uniformityMarks } from "./uniformity";
import { CodeView, codeExtensions } from "./view";

const access = new Compartment();
const undoing = new Compartment();
const withoutRelatedPlaces = (all: readonly Diagnostic[]) => all.filter(({ severity }) => severity !== "hint");

export interface Edit {
  text: string;
  /** It changes when the edit brings another text. */
  number: number;
  isUndo: boolean;
}

export class Editor extends CodeView {
  private findings: Finding[] = [];
  /** The text that the findings are about. */
  private checked: Text | undefined;
  private explain: (code: string) => void = () => {};

  /** `onCursor` hears only of the user's own moves, not of those that `select` and `replace` make. */
  constructor(label: string, text: string, onChange: (edit: Edit) => void, onCursor: (line: number) => void) {
    const extensions = [
      lintGutter({ markerFilter: withoutRelatedPlaces }),
      keymap.of([
        ...historyKeymap,
        { key: "F8", run: nextDiagnostic, shift: previousDiagnostic },
        { key: "Mod-.", run: () => this.repairAtCursor() },
        { key: "F1", run: () => this.explainAtCursor() },
      ]),
      codeExtensions(label),
      undoing.of(history()),
      identity,
      bracketMatching({ brackets: "()[]{}«»‹›" }),
      access.of(symbols),
      folding,
      uniformityMarks,
      assist,
      highlightActiveLine(),
      highlightActiveLineGutter(),
      placeholder("Paste CUDA C++, LLVM IR, MLIR, Mim, PTX or Machine IR here, or drop a file."),
      // The app opens a dropped file; the editor's own way is to insert it.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of(({ docChanged, selectionSet, startState, state, transactions }) => {
        if (transactions.some((transaction) => transaction.isUserEvent("app"))) return;
        const number = state.field(textNumber);
        if (docChanged || number !== startState.field(textNumber)) {
          const isUndo = transactions.some((transaction) => transaction.isUserEvent("undo"));
          onChange({ text: state.doc.toString(), number, isUndo });
        }
        if (docChanged || selectionSet) onCursor(state.doc.lineAt(state.selection.main.head).number);
      }),
    ];
    super(extensions, text);
  }

  /** Puts in another text as one step of the history, and returns it as the editor holds it. */
  replace(text: string): Edit {
    const { view } = this;
    view.dispatch(setDiagnostics(view.state, []), {
      changes: { from: 0, to: view.state.doc.length, insert: text },
      selection: { anchor: 0 },
      effects: [setUniformity.of(null), beginText()],
      annotations: isolateHistory.of("full"),
      scrollIntoView: true,
      userEvent: "app",
    });
    return { text: view.state.doc.toString(), number: view.state.field(textNumber), isUndo: false };
  }

  forgetHistory(): void {
    this.view.dispatch({ effects: undoing.reconfigure([]) });
    this.view.dispatch({ effects: undoing.reconfigure(history()) });
  }

  setReadOnly(readOnly: boolean): void {
    if (readOnly === this.view.state.readOnly) return;
    const locked = [EditorState.readOnly.of(true), EditorView.contentAttributes.of({ inputmode: "none" })];
    this.view.dispatch({ effects: access.reconfigure(readOnly ? locked : symbols) });
  }

  /** Takes the JSON of a list of first and last lines. */
  fold(json: string): void {
    this.view.dispatch({ effects: foldOnly(this.view.state, JSON.parse(json)) });
  }

  onExplain(showRule: (code: string) => void): void {
    this.explain = showRule;
  }

  setFindings(json: string): void {
    const { doc } = this.view.state;
    this.findings = JSON.parse(json);
    this.checked = doc;
    const diagnostics = this.findings.flatMap((finding) => diagnosticsOf(doc, finding, this.explain));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  setUniformity(json: string): void {
    this.view.dispatch({ effects: setUniformity.of(JSON.parse(json)) });
  }

  /** Puts the cursor at the start of a place. It leaves the focus where it is, so that a list can be walked by key. */
  select(json: string): void {
    const place: Location = JSON.parse(json);
    const { from } = rangeOf(this.view.state.doc, place);
    const effects = EditorView.scrollIntoView(from, { yMargin: 60, xMargin: 80 });
    this.view.dispatch({ selection: { anchor: from }, effects, userEvent: "app" });
  }

  focus(): void {
    this.view.focus();
  }

  repair(json: string): void {
    applyRepair(this.view, this.checked, JSON.parse(json));
  }

  /** Those that the cursor is in come before the others of its line. */
  private findingsAtCursor(): Finding[] {
    const { doc, selection } = this.view.state;
    const { head } = selection.main;
    const cursor = doc.lineAt(head).number;
    const isApart = (finding: Finding) => {
      const { from, to } = rangeOf(doc, finding);
      return Number(head < from || to < head);
    };
    const near = this.findings.filter(({ line, end_line }) => line <= cursor && cursor <= end_line);
    return near.sort((a, b) => isApart(a) - isApart(b));
  }

  private repairAtCursor(): boolean {
    const fix = this.findingsAtCursor().find(({ fix }) => fix)?.fix;
    return fix ? applyRepair(this.view, this.checked, fix) : false;
  }

  private explainAtCursor(): boolean {
    const [finding] = this.findingsAtCursor();
    if (finding) this.explain(finding.code);
    return finding !== undefined;
  }
}
