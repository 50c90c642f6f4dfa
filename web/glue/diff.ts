// Shows how a listing differs from the stage before. Removed lines are widgets, so they are no part of its text.

import { type Range, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, GutterMarker, gutter, WidgetType } from "@codemirror/view";

/** The core's `RemovedLine`. */
export interface RemovedLine {
  above: number;
  text: string;
  source_line: number | null;
}

/** Lines count from 1, and are in order. */
export interface Marks {
  added?: number[];
  removed?: RemovedLine[];
  /** The lines that a listing beside this one lacks. */
  lacking?: number[];
  /** The empty rows above a line, which keep it level with that listing. */
  gaps?: Map<number, number>;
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

class Gap extends WidgetType {
  constructor(readonly rows: number) {
    super();
  }

  override eq(other: Gap): boolean {
    return this.rows === other.rows;
  }

  override get estimatedHeight(): number {
    return this.rows * LINE_HEIGHT;
  }

  override toDOM(): HTMLElement {
    const gap = Object.assign(document.createElement("div"), { className: "wl-gap" });
    gap.style.height = `${this.estimatedHeight}px`;
    return gap;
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
const lackingLine = Decoration.line({ class: "wl-minus-line" });

/** Above a line, or at the end. */
function placed(doc: Text, line: number, widget: WidgetType): Range<Decoration> {
  const [at, side] = line <= doc.lines ? [doc.line(line).from, -1] : [doc.length, 1];
  return Decoration.widget({ widget, block: true, side }).range(at);
}

function removedWidgets(doc: Text, removed: RemovedLine[]): Range<Decoration>[] {
  const runs = new Map<number, RemovedLine[]>();
  for (const line of removed) {
    if (!runs.get(line.above)?.push(line)) runs.set(line.above, [line]);
  }
  return [...runs].flatMap(([above, run]) => {
    const widgets = run.slice(0, RUN_LIMIT).map((line) => new Removed(line.text, line.source_line ?? 0));
    if (run.length > RUN_LIMIT) widgets.push(new Removed(`  … and ${run.length - RUN_LIMIT} more`, 0));
    return widgets.map((widget) => placed(doc, above + 1, widget));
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

/** Must go with every change of the text. */
export function showDiff(doc: Text, { added = [], removed = [], lacking = [], gaps }: Marks): StateEffect<Diff> {
  const starts = (lines: number[]) => lines.filter((line) => line <= doc.lines).map((line) => doc.line(line).from);
  const [plusses, minuses] = [starts(added), starts(lacking)];
  const decorations = [
    ...plusses.map((from) => addedLine.range(from)),
    ...minuses.map((from) => lackingLine.range(from)),
    ...removedWidgets(doc, removed),
    ...Array.from(gaps ?? [], ([line, rows]) => placed(doc, line, new Gap(rows))),
  ];
  const signs = [...plusses.map((from) => plus.range(from)), ...minuses.map((from) => minus.range(from))];
  return setDiff.of({ decorations: Decoration.set(decorations, true), signs: RangeSet.of(signs, true) });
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
