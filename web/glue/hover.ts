// The editor's hover, for all that is not a diagnostic. Each source gives a section of it.

import type { EditorState, Extension } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  type EditorView,
  hasHoverTooltips,
  hoverTooltip,
  keymap,
} from "@codemirror/view";

export interface HoverContent {
  from: number;
  to: number;
  render(): HTMLElement;
}

export type HoverSource = (state: EditorState, position: number) => HoverContent | undefined;

function showAtCursor(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.head, 1, {
    until: ({ docChanged, selection }) => docChanged || !!selection,
  });
  return true;
}

function close(view: EditorView): boolean {
  const isOpen = hasHoverTooltips(view.state);
  if (isOpen) view.dispatch({ effects: closeHoverTooltips });
  return isOpen;
}

export function hover(...sources: HoverSource[]): Extension {
  const tooltips = (view: EditorView, position: number) =>
    sources
      .flatMap((source) => source(view.state, position) ?? [])
      .map(({ from, to, render }) => ({ pos: from, end: to, create: () => ({ dom: render() }) }));
  return [
    hoverTooltip(tooltips, { hideOnChange: true }),
    keymap.of([
      { key: "F2", run: showAtCursor },
      { key: "Escape", run: close },
    ]),
  ];
}
