// The keys and the gestures of the editor's help. What answers them is fetched at the first of them, or with the focus.

import { Compartment, type Extension } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  EditorView,
  hasHoverTooltips,
  hoverTooltip,
  keymap,
} from "@codemirror/view";

type Help = typeof import("./help/help");

const loaded = new Compartment();

/** The editor works without it. */
async function load(view: EditorView): Promise<Help | undefined> {
  const help = await import("./help/help").catch(() => undefined);
  if (help && loaded.get(view.state) !== help.extensions)
    view.dispatch({ effects: loaded.reconfigure(help.extensions) });
  return help;
}

const command = (name: "goToDefinition" | "goToNextUse" | "startCompletion") => (view: EditorView) => {
  void load(view).then((help) => void help?.[name](view));
  return true;
};

function showAtCursor(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.head, 1, {
    until: (change) => change.docChanged || !!change.selection,
  });
  void load(view).then((help) => help?.announceCard(view));
  return true;
}

function close(view: EditorView): boolean {
  const isOpen = hasHoverTooltips(view.state);
  if (isOpen) view.dispatch({ effects: closeHoverTooltips });
  return isOpen;
}

function followClick(event: MouseEvent, view: EditorView): boolean {
  const anchor = (event.ctrlKey || event.metaKey) && event.button === 0 ? view.posAtCoords(event) : null;
  if (anchor === null) return false;
  view.dispatch({ selection: { anchor }, userEvent: "select.pointer" });
  return command("goToDefinition")(view);
}

export const assist: Extension = [
  loaded.of([]),
  hoverTooltip(async (view, position, side) => (await load(view))?.cardAt(view, position, side) ?? null, {
    hideOnChange: true,
  }),
  keymap.of([
    { key: "F2", run: showAtCursor },
    { key: "Escape", run: close },
    { key: "F12", run: command("goToDefinition"), shift: command("goToNextUse") },
    { key: "Ctrl-Space", run: command("startCompletion") },
  ]),
  EditorView.domEventHandlers({ focus: (_, view) => void load(view), mousedown: followClick }),
];
