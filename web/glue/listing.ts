// A read-only view of printed IR, in which each line knows the source line that it came from.

import { type ChangeSpec, EditorState, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter } from "@codemirror/view";
import { CodeView, codeExtensions } from "./view";

/** A set of line numbers, drawn with a class. */
function markedLines(className: string) {
  const set = StateEffect.define<number[]>();
  const field = StateField.define<number[]>({
    create: () => [],
    update: (lines, { effects, docChanged }) =>
      effects.find((effect) => effect.is(set))?.value ?? (docChanged ? [] : lines),
  });
  const starts = (state: EditorState) => state.field(field).map((line) => state.doc.line(line).from);
  const decoration = Decoration.line({ class: className });
  const decorations = EditorView.decorations.compute([field], (state) =>
    Decoration.set(starts(state).map((from) => decoration.range(from))),
  );
  return { set, starts, extension: [field, decorations] };
}

const changedLines = markedLines("wl-changed");
const activeLines = markedLines("is-active");

class ChangeMarker extends GutterMarker {
  override toDOM(): Node {
    return Object.assign(document.createElement("span"), { textContent: "±", title: "Changed by specialization" });
  }
}

const changeMarker = new ChangeMarker();
const changeGutter = gutter({
  class: "wl-change-gutter",
  markers: ({ state }) => RangeSet.of(changedLines.starts(state).map((from) => changeMarker.range(from))),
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

  constructor(label: string, onPick: (sourceLine: number) => void) {
    const extensions = [
      codeExtensions(label),
      changeGutter,
      changedLines.extension,
      activeLines.extension,
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ inputmode: "none" }),
      EditorView.updateListener.of(({ selectionSet, state }) => {
        const source = selectionSet && this.sources[state.doc.lineAt(state.selection.main.head).number - 1];
        if (source) onPick(source);
      }),
    ];
    super(new EditorView({ extensions }));
  }

  /** `changed` holds line numbers of `text`, in order. */
  show(text: string, sources: Uint32Array, changed: Uint32Array): void {
    const { state } = this.view;
    const changes = state.changes(difference(state.doc.toString(), text));
    const { lines } = changes.apply(state.doc);
    // The arrays are views of wasm memory, which last only for this call.
    this.sources = Array.from(sources.subarray(0, lines));
    this.view.dispatch({ changes, effects: changedLines.set.of(Array.from(changed).filter((line) => line <= lines)) });
  }

  /** Marks what came of a source line, or of the nearest one above it, as an instruction may span several. */
  highlight(sourceLine: number): number | undefined {
    const nearest = this.sources.reduce((best, line) => (line <= sourceLine && line > best ? line : best), 0);
    const lines = nearest ? this.sources.flatMap((line, index) => (line === nearest ? [index + 1] : [])) : [];
    this.view.dispatch({ effects: activeLines.set.of(lines) });
    return lines[0];
  }

  scrollTo(line: number): void {
    const { doc } = this.view.state;
    const effects = EditorView.scrollIntoView(doc.line(Math.min(line, doc.lines)).from, { yMargin: 40 });
    this.view.dispatch({ effects });
  }
}
