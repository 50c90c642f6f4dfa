// Two listings side by side, which scroll together. Where there is no room for that, one shows the other as a diff.

import type { RemovedLine } from "./diff";
import { ListingView } from "./listing";

/** What is needed of the core's `Listing`. */
interface Listing {
  text: string;
  lines: { source_line: number | null }[];
}

/** The core's `Row`. */
interface Row {
  lines: [number | null, number | null];
  differs: boolean;
}

/** In pixels. */
const NARROWEST_PAIR = 540;

/** For each line from 1, how many rows above it have nothing on this side. */
function gaps(rows: Row[], side: 0 | 1): Map<number, number> {
  const found = new Map<number, number>();
  let next = 1;
  for (const { lines } of rows) {
    if (lines[side] === null) found.set(next, (found.get(next) ?? 0) + 1);
    else next++;
  }
  return found;
}

function differing(rows: Row[], side: 0 | 1): number[] {
  return rows.flatMap(({ lines, differs }) => (differs && lines[side] !== null ? [lines[side] + 1] : []));
}

/** The left's own lines, above the right's for the same source. */
function interleaved(left: Listing, rows: Row[]): RemovedLine[] {
  const texts = left.text.split("\n");
  const removed: RemovedLine[] = [];
  let [next, above] = [0, 0];
  let source: number | null | undefined;
  for (const { lines, differs } of rows) {
    const [ours, theirs] = lines;
    if (differs && ours !== null) {
      const source_line = left.lines[ours]?.source_line ?? null;
      if (source_line !== source) above = next;
      source = source_line;
      removed.push({ above, text: texts[ours] ?? "", source_line });
    } else source = undefined;
    if (theirs !== null) next = theirs + 1;
  }
  return removed;
}

export class ComparisonView {
  private readonly dom = Object.assign(document.createElement("div"), { className: "wl-comparison" });
  private readonly views: [ListingView, ListingView];
  private readonly observer = new ResizeObserver(() => this.fit());
  private shown?: [Listing, Listing, Row[]];
  private sourceLine = 0;
  private isPaired = true;

  constructor(onPick: (sourceLine: number) => void) {
    this.views = [new ListingView("Lowered output", onPick), new ListingView("Output for the second chip", onPick)];
    for (const view of this.views) view.setLanguage("ptx");
    this.views[0].scrollWith(this.views[1]);
    this.views[1].scrollWith(this.views[0]);
  }

  attach(parent: HTMLElement): void {
    parent.append(this.dom);
    this.dom.replaceChildren();
    for (const view of this.views) view.attach(this.dom.appendChild(document.createElement("div")));
    this.observer.observe(this.dom);
  }

  /** Takes the JSON of the two listings and their rows. */
  show(json: string): void {
    this.shown = JSON.parse(json);
    this.draw();
  }

  highlight(sourceLine: number, scrolls: boolean): void {
    this.sourceLine = sourceLine;
    const [, line] = this.views.map((view) => view.highlight(sourceLine));
    if (scrolls && line) this.views[1].scrollTo(line);
  }

  /** Puts a line of the second listing at the top. */
  startAt(line: number): void {
    this.views[1].startAt(line);
  }

  destroy(): void {
    this.observer.disconnect();
    for (const view of this.views) view.destroy();
  }

  private fit(): void {
    const width = this.dom.clientWidth;
    if (width === 0 || width >= NARROWEST_PAIR === this.isPaired) return;
    this.isPaired = !this.isPaired;
    this.draw();
    this.highlight(this.sourceLine, false);
  }

  private draw(): void {
    this.dom.classList.toggle("is-paired", this.isPaired);
    if (!this.shown) return;
    const [left, right, rows] = this.shown;
    const sources = ({ lines }: Listing) => lines.map((line) => line.source_line ?? 0);
    this.views[0].showMarked(left.text.trimEnd(), sources(left), { lacking: differing(rows, 0), gaps: gaps(rows, 0) });
    const rest = this.isPaired ? { gaps: gaps(rows, 1) } : { removed: interleaved(left, rows) };
    this.views[1].showMarked(right.text.trimEnd(), sources(right), { added: differing(rows, 1), ...rest });
  }
}
