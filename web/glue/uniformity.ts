// Marks on what differs between threads, and the chain of causes behind each.

import { type EditorState, type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { element, type Location, rangeOf, row } from "./findings";
import type { HoverContent } from "./hover";

// These mirror core/src/report/uniformity.rs.
interface Mark {
  kind: "value" | "branch" | "join";
  spread: "per-warp" | "per-thread";
  location: Location;
  cause: number;
}

interface Cause {
  line: number;
  text: string;
  from: number | null;
}

export interface Uniformity {
  marks: Mark[];
  causes: Cause[];
  cut_at_line: number | null;
}

/** A longer chain keeps this many links at each end. */
const LINKS_AT_EACH_END = 5;

const HEADINGS = {
  value: { "per-thread": "May differ from thread to thread", "per-warp": "The same across a warp, but not the block" },
  branch: { "per-thread": "This branch may split a warp", "per-warp": "Each warp stays together, but warps may part" },
  join: { "per-thread": "The threads meet again here", "per-warp": "The warps meet again here" },
};

/** The words at the end of a line, which are the graph's too. */
function noteOf({ kind, spread }: Mark): string | undefined {
  if (kind === "branch") return spread === "per-thread" ? "splits warp" : "splits block";
  return kind === "join" ? "rejoin" : undefined;
}

function decorate(doc: Text, { marks, causes, cut_at_line }: Uniformity): DecorationSet {
  const ranges: Range<Decoration>[] = [];
  const addNote = (line: number, note: string) => {
    ranges.push(Decoration.line({ attributes: { "data-note": note } }).range(doc.line(Math.min(line, doc.lines)).from));
  };
  for (const mark of marks) {
    const { from, to } = rangeOf(doc, mark.location);
    if (from === to) continue;
    ranges.push(Decoration.mark({ class: `wl-varies wl-${mark.spread}`, mark, causes }).range(from, to));
    const note = noteOf(mark);
    if (note) addNote(mark.location.line, note);
  }
  if (cut_at_line) addNote(cut_at_line, "too many marks: none from here on");
  return Decoration.set(ranges, true);
}

export const setUniformity = StateEffect.define<Uniformity | null>();

/** While the user types, the marks move with the text until the next report replaces them. */
export const uniformityMarks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { changes, effects, newDoc }) {
    const given = effects.find((effect) => effect.is(setUniformity));
    if (!given) return marks.map(changes);
    return given.value ? decorate(newDoc, given.value) : Decoration.none;
  },
  provide: (field) => EditorView.decorations.from(field),
});

function explanation(mark: Mark, causes: Cause[]): HTMLElement {
  const chain: Cause[] = [];
  for (let link = causes[mark.cause]; link; link = causes[link.from ?? -1]) chain.push(link);
  chain.reverse();
  const leftOut = chain.length - 2 * LINKS_AT_EACH_END;
  const rows = (links: Cause[]) => links.map(({ line, text }) => row(`line ${line}`, text));
  const shown =
    leftOut > 1
      ? [
          ...rows(chain.slice(0, LINKS_AT_EACH_END)),
          row("…", `${leftOut} more steps`),
          ...rows(chain.slice(-LINKS_AT_EACH_END)),
        ]
      : rows(chain);
  const heading = element("p", "wl-hover-message", HEADINGS[mark.kind][mark.spread]);
  return element("div", "wl-hover wl-chain", heading, ...shown);
}

/** A branch or a join answers for its whole line. */
export function uniformityHover(state: EditorState, position: number): HoverContent | undefined {
  const line = state.doc.lineAt(position);
  let found: HoverContent | undefined;
  state.field(uniformityMarks).between(line.from, line.to, (from, to, { spec }) => {
    const mark: Mark | undefined = spec.mark;
    const range = mark?.kind === "value" ? { from, to } : { from, to: line.to };
    if (mark && range.from <= position && position <= range.to) {
      found = { ...range, render: () => explanation(mark, spec.causes) };
    }
  });
  return found;
}
