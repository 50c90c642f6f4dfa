// A read-only view of printed IR, in which each line knows the source line that it came from.

import { type ChangeSpec, EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { diffExtension, type Marks, removedSource, showDiff } from "./diff";
import { CodeView, codeExtensions } from "./view";

const activeLine = Decoration.line({ class: "is-active" });
const setActiveLines = StateEffect.define<number[]>();
const activeLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, docChanged, newDoc }) => {
    const lines = effects.find((effect) => effect.is(setActiveLines))?.value;
    if (!lines) return docChanged ? Decoration.none : old;
    return Decoration.set(lines.map((line) => activeLine.range(newDoc.line(line).from)));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Replaces only the part that differs, so that the view does not move. */
function difference(before: string, after: string): ChangeSpec {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shortest - head && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}

export class ListingView extends CodeView {
  /** For each line, its source line, or 0. */
  private sources: number[] = [];
  private takenTo: [left: number, top: number] | undefined;

  constructor(label: string, onPick: (sourceLine: number) => void) {
    const extensions = [
      codeExtensions(label),
      diffExtension,
      activeLines,
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ inputmode: "none" }),
      EditorView.updateListener.of(({ selectionSet, state }) => {
        const source = selectionSet && this.sources[state.doc.lineAt(state.selection.main.head).number - 1];
        if (source) onPick(source);
      }),
    ];
    super(extensions);
    this.view.contentDOM.addEventListener("click", (event) => {
      const source = removedSource(event);
      if (source) onPick(source);
    });
  }

  /** `added` holds line numbers of `text`, in order, and `removed` is the JSON of the core's `Listing::removed`. */
  show(text: string, sources: Uint32Array, added: Uint32Array, removed: string): void {
    // The arrays are views of wasm memory, which last only for this call.
    this.showMarked(text, Array.from(sources), { added: Array.from(added), removed: JSON.parse(removed) });
  }

  showMarked(text: string, sources: number[], marks: Marks): void {
    const { state } = this.view;
    const changes = state.changes(difference(state.doc.toString(), text));
    const doc = changes.apply(state.doc);
    this.sources = sources.slice(0, doc.lines);
    this.view.dispatch({ changes, effects: showDiff(doc, marks) });
  }

  /** Takes the other along when this one is scrolled. */
  scrollWith(other: ListingView): void {
    const [ours, theirs] = [this.view.scrollDOM, other.view.scrollDOM];
    ours.addEventListener("scroll", () => {
      // One that was taken along, perhaps not all the way, must not pull the other back.
      if (this.takenTo?.[0] === ours.scrollLeft && this.takenTo[1] === ours.scrollTop) return;
      this.takenTo = undefined;
      theirs.scrollTo(ours.scrollLeft, ours.scrollTop);
      other.takenTo = [theirs.scrollLeft, theirs.scrollTop];
    });
  }

  /** Marks what came of a source line, or of the nearest one above it, as an instruction may span several. */
  highlight(sourceLine: number): number | undefined {
    const nearest = this.sources.reduce((best, line) => (line <= sourceLine && line > best ? line : best), 0);
    const lines = nearest ? this.sources.flatMap((line, index) => (line === nearest ? [index + 1] : [])) : [];
    this.view.dispatch({ effects: setActiveLines.of(lines) });
    return lines[0];
  }

  scrollTo(line: number): void {
    this.view.dispatch({ effects: EditorView.scrollIntoView(this.startOf(line), { yMargin: 40 }) });
  }

  /** Puts a line at the top. */
  startAt(line: number): void {
    this.view.dispatch({ effects: EditorView.scrollIntoView(this.startOf(line), { y: "start" }) });
  }

  private startOf(line: number): number {
    const { doc } = this.view.state;
    return doc.line(Math.max(1, Math.min(line, doc.lines))).from;
  }
}
