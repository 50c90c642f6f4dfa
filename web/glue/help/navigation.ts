// From a name to its definition and its uses.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { closeHoverTooltips, Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import { type Location, rangeOf } from "../findings";
import { type Card, describeAt } from "./guide";

/** A held arrow key asks nothing. */
const PAUSE_MS = 120;

const USE = Decoration.mark({ class: "wl-use" });
const DEFINITION = Decoration.mark({ class: "wl-use wl-definition" });

const setMentions = StateEffect.define<DecorationSet>();

const mentions = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { docChanged, effects }) =>
    effects.find((effect) => effect.is(setMentions))?.value ?? (docChanged ? Decoration.none : marks),
  provide: (field) => EditorView.decorations.from(field),
});

/** There is none if the text or the cursor has changed by the time of the answer. */
async function cardAtCursor(view: EditorView): Promise<Card | null | undefined> {
  const { doc, selection } = view.state;
  const isFresh = () => view.state.doc === doc && view.state.selection.eq(selection);
  const card = await describeAt(view.state, selection.main.head, isFresh);
  return isFresh() ? card : undefined;
}

async function highlight(view: EditorView): Promise<void> {
  const card = view.state.selection.main.empty ? await cardAtCursor(view) : null;
  if (card === undefined) return;
  const ranges = (card?.mentions ?? []).map((place) => {
    const isDefinition = place.line === card?.definition?.line && place.column === card.definition.column;
    const { from, to } = rangeOf(view.state.doc, place);
    return (isDefinition ? DEFINITION : USE).range(from, to);
  });
  if (ranges.length || view.state.field(mentions).size)
    view.dispatch({ effects: setMentions.of(Decoration.set(ranges)) });
}

/** Typing asks nothing either, so it costs the page no more than it did. */
const followCursor = ViewPlugin.define((view) => {
  const soon = () => setTimeout(() => highlight(view), PAUSE_MS);
  let timer = view.hasFocus && view.state.selection.main.head > 0 ? soon() : undefined;
  return {
    update({ docChanged, selectionSet }) {
      if (docChanged || selectionSet) clearTimeout(timer);
      if (selectionSet && !docChanged) timer = soon();
    },
    destroy: () => clearTimeout(timer),
  };
});

export function jumpTo(view: EditorView, place: Location): void {
  const { from } = rangeOf(view.state.doc, place);
  const effects = [
    EditorView.scrollIntoView(from, { yMargin: 60, xMargin: 80 }),
    EditorView.announce.of(`Line ${place.line}: ${view.state.doc.lineAt(from).text.slice(0, 200)}`),
    closeHoverTooltips,
  ];
  view.dispatch({ selection: { anchor: from }, effects, userEvent: "select.jump" });
  view.focus();
}

export async function goToDefinition(view: EditorView): Promise<void> {
  const definition = (await cardAtCursor(view))?.definition;
  if (definition) jumpTo(view, definition);
}

/** After the last it starts again. */
export async function goToNextUse(view: EditorView): Promise<void> {
  const card = await cardAtCursor(view);
  if (!card) return;
  const { line, column } = card.location;
  const here = card.mentions.findIndex((place) => place.line === line && place.column === column);
  const next = card.mentions[(here + 1) % card.mentions.length];
  if (next) jumpTo(view, next);
}

export const highlightUses: Extension = [mentions, followCursor];
