// Marks on what differs between threads.

import { type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { type Location, rangeOf } from "./findings";

// These mirror core/protocol/src/report/uniformity.rs.
export interface Mark {
  kind: "value" | "branch" | "join";
  divergence: "per-warp" | "per-thread";
  location: Location;
  cause: number;
}

export interface Cause {
  line: number;
  text: string;
  from: number | null;
}

export interface Uniformity {
  marks: Mark[];
  causes: Cause[];
  judged: Location[];
  cut_at_line: number | null;
}

/** The words at the end of a line, which are the graph's too. */
function noteOf({ kind, divergence }: Mark): string | undefined {
  if (kind === "branch") return divergence === "per-thread" ? "may split warp" : "may split block";
  return kind === "join" ? "rejoin" : undefined;
}

function decorate(doc: Text, { marks, cut_at_line }: Uniformity): DecorationSet {
  const ranges: Range<Decoration>[] = [];
  const addNote = (line: number, note: string) => {
    ranges.push(Decoration.line({ attributes: { "data-note": note } }).range(doc.line(Math.min(line, doc.lines)).from));
  };
  for (const mark of marks) {
    const { from, to } = rangeOf(doc, mark.location);
    if (from === to) continue;
    ranges.push(Decoration.mark({ class: `wl-varies wl-${mark.divergence}`, mark }).range(from, to));
    const note = noteOf(mark);
    if (note) addNote(mark.location.line, note);
  }
  if (cut_at_line) addNote(cut_at_line, "too many marks: none from here on");
  return Decoration.set(ranges, true);
}

interface Shown {
  decorations: DecorationSet;
  report?: Uniformity;
  /** The text that the report is about. */
  doc?: Text;
}

export const setUniformity = StateEffect.define<Uniformity | null>();

/** While the user types, the marks move with the text until the next report replaces them. */
export const uniformityMarks = StateField.define<Shown>({
  create: () => ({ decorations: Decoration.none }),
  update(shown, { changes, effects, newDoc: doc }) {
    const report = effects.find((effect) => effect.is(setUniformity))?.value;
    if (report === undefined) return { ...shown, decorations: shown.decorations.map(changes) };
    return report ? { decorations: decorate(doc, report), report, doc } : { decorations: Decoration.none };
  },
  provide: (field) => EditorView.decorations.from(field, ({ decorations }) => decorations),
});
