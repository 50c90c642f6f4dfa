// Shows how a listing differs from the stage before. Removed lines are widgets, so they are no part of its text.

import { type Range, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, GutterMarker, gutter, WidgetType } from "@codemirror/view";

/** The core's `RemovedLine`. */
export interface RemovedLine {
  above: number;
  text: string;
  source_line: number | null;
}

/** All the widgets at one place are drawn at once, however few of them are in view. */
const RUN_LIMIT = 200;
const LINE_HEIGHT = 19;

class Removed extends WidgetType {
  constructor(
    readonly text: string,
    readonly source: number,
  ) {
    super();
  }

  override eq(other: Removed): boolean {
    return this.text === other.text && this.source === other.source;
  }

  override get estimatedHeight(): number {
    return LINE_HEIGHT;
  }

  override toDOM(): HTMLElement {
    const line = Object.assign(document.createElement("del"), { className: "wl-removed", textContent: this.text });
    line.dataset.source = String(this.source);
    return line;
  }
}

class Sign extends GutterMarker {
  constructor(
    readonly sign: string,
    override readonly elementClass: string,
  ) {
    super();
  }

  override toDOM(): Node {
    return document.createTextNode(this.sign);
  }
}

const plus = new Sign("+", "wl-plus");
const minus = new Sign("−", "wl-minus");
const addedLine = Decoration.line({ class: "wl-added" });

function removedWidgets(doc: Text, removed: RemovedLine[]): Range<Decoration>[] {
  const runs = new Map<number, RemovedLine[]>();
  for (const line of removed) {
    if (!runs.get(line.above)?.push(line)) runs.set(line.above, [line]);
  }
  return [...runs].flatMap(([above, run]) => {
    const widgets = run.slice(0, RUN_LIMIT).map((line) => new Removed(line.text, line.source_line ?? 0));
    if (run.length > RUN_LIMIT) widgets.push(new Removed(`  … and ${run.length - RUN_LIMIT} more`, 0));
    const [at, side] = above < doc.lines ? [doc.line(above + 1).from, -1] : [doc.length, 1];
    return widgets.map((widget) => Decoration.widget({ widget, block: true, side }).range(at));
  });
}

interface Diff {
  decorations: DecorationSet;
  signs: RangeSet<GutterMarker>;
}

const setDiff = StateEffect.define<Diff>();
const diff = StateField.define<Diff>({
  create: () => ({ decorations: Decoration.none, signs: RangeSet.empty }),
  update: (old, { effects }) => effects.find((effect) => effect.is(setDiff))?.value ?? old,
  provide: (field) => EditorView.decorations.from(field, ({ decorations }) => decorations),
});

/** Must go with every change of the text. `added` holds line numbers of `doc`, in order. */
export function showDiff(doc: Text, added: number[], removed: RemovedLine[]): StateEffect<Diff> {
  const starts = added.filter((line) => line <= doc.lines).map((line) => doc.line(line).from);
  return setDiff.of({
    decorations: Decoration.set(
      [...starts.map((from) => addedLine.range(from)), ...removedWidgets(doc, removed)],
      true,
    ),
    signs: RangeSet.of(starts.map((from) => plus.range(from))),
  });
}

export const diffExtension = [
  diff,
  gutter({
    class: "wl-diff-gutter",
    markers: ({ state }) => state.field(diff).signs,
    widgetMarker: (_view, widget) => (widget instanceof Removed ? minus : null),
  }),
];

/** The source line of the removed line that an event is on, or 0. */
export function removedSource({ target }: Event): number {
  return target instanceof HTMLElement ? Number(target.dataset.source ?? 0) : 0;
}
