// The one card that a hover shows for a word.

import type { Text } from "@codemirror/state";
import { EditorView, type Tooltip } from "@codemirror/view";
import { element, prose, rangeOf } from "../findings";
import { type Card, describeAt } from "./guide";
import { jumpTo } from "./navigation";
import { lineVerdict, verdictOn } from "./verdict";

const KINDS: Record<string, string> = { op: "operation", axiom: "plugin member" };

export const kindName = (kind: string) => KINDS[kind] ?? kind.replace("-", " ");

function fact(name: string, ...content: (Node | string)[]): HTMLElement[] {
  return [element("dt", "", name), element("dd", "", ...content)];
}

const code = (text: string) => element("code", "wl-plain", text);

/** What holds for a word wherever it stands. */
export function meaning({ sentence, cuda, type, chips }: Card, ...more: HTMLElement[]): HTMLElement[] {
  const facts = [
    ...(cuda ? fact("CUDA C", code(cuda)) : []),
    ...(type ? fact("Type", code(type)) : []),
    ...(chips ? fact("Chips", ...prose(chips)) : []),
    ...more,
  ];
  return [
    ...(sentence ? [element("p", "", ...prose(sentence))] : []),
    ...(facts.length ? [element("dl", "", ...facts)] : []),
  ];
}

function origin(view: EditorView, doc: Text, { definition, defining_line, use_count }: Card): HTMLElement[] {
  if (!definition) return [];
  const used = fact("Used", ["nowhere", "once"][use_count] ?? `${use_count} times`);
  if (!defining_line) return used;
  const link = element("button", "wl-link", `line ${definition.line}`);
  link.onclick = () => view.state.doc === doc && jumpTo(view, definition);
  return [...fact("Defined", link, " ", element("kbd", "", "F12"), element("div", "", code(defining_line))), ...used];
}

function render(view: EditorView, doc: Text, position: number, card: Card): HTMLElement {
  // A token stands for threads, and is no value of theirs.
  const subject = card.type === "token" || card.type?.startsWith("token (") ? null : card.subject;
  const own = subject && verdictOn(view.state, position, rangeOf(doc, subject), card.kind === "block");
  const verdict = own ?? lineVerdict(view.state, position)?.content;
  const title = element("p", "wl-card-title", code(card.title), " ", element("span", "", kindName(card.kind)));
  const threads = verdict ? fact("Threads", ...verdict) : [];
  return element("div", "wl-hover wl-card", title, ...meaning(card, ...threads, ...origin(view, doc, card)));
}

export async function cardAt(view: EditorView, position: number, side: number): Promise<Tooltip | null> {
  const { state } = view;
  const isFresh = () => view.state.doc === state.doc;
  // The side tells the two words that meet at a position apart.
  const card = await describeAt(state, side < 0 ? Math.max(position - 1, 0) : position, isFresh);
  if (!isFresh()) return null;
  const shown = card ? undefined : lineVerdict(view.state, position);
  const range = card ? rangeOf(state.doc, card.location) : shown;
  if (!range) return null;
  const dom = card
    ? render(view, state.doc, position, card)
    : element("div", "wl-hover wl-card", element("dl", "", ...fact("Threads", ...(shown?.content ?? []))));
  return { pos: range.from, end: range.to, create: () => ({ dom }) };
}

/** Has a screen reader say the card of the cursor, since a tooltip never takes the focus. */
export async function announceCard(view: EditorView): Promise<void> {
  const parts = (await cardAt(view, view.state.selection.main.head, 1))?.create(view).dom.querySelectorAll("p, dt, dd");
  const said = [...(parts ?? [])].filter((part) => !part.parentElement?.closest("dd")).map((part) => part.textContent);
  view.dispatch({ effects: EditorView.announce.of(said.join(" ") || "Nothing is known of this.") });
}
