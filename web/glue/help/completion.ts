// Proposes names, instructions, intrinsics and ops while the user types.

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { type Extension, Prec } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import { element } from "../findings";
import { kindName, meaning } from "./card";
import { complete, describeTerm } from "./guide";

const WITH_SENTENCE = new Set(["instruction", "intrinsic", "op", "axiom", "keyword", "attribute", "type"]);

async function propose(context: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos, explicit } = context;
  if (state.readOnly || !(explicit || context.matchBefore(/([%@^]|[%@^!#][\w.$-]+|[a-z_][\w.]+)$/i))) return null;
  const found = await complete(state, pos, () => !context.aborted);
  // A word that is whole already needs no list.
  if (!found || (!explicit && found.proposals.every(({ text }) => text === found.typed))) return null;
  const info = async ({ label }: Completion) => {
    const card = await describeTerm(state, label.replace(/^%(?=\w+\.)/, ""));
    const parts = card ? meaning(card) : [];
    return parts.length ? element("div", "wl-hover wl-card", ...parts) : null;
  };
  const options = found.proposals.map(({ text, kind, detail }) => ({
    label: text,
    detail: detail ?? kindName(kind),
    info: WITH_SENTENCE.has(kind) ? info : undefined,
  }));
  return listOf(options, pos - found.typed.length, found.typed, !found.is_cut);
}

const bare = (word: string) => word.replace(/^[%@^!#]/, "").toLowerCase();

/** The guide has picked and ordered the options. A whole list narrows as a word grows, with no new question. */
function listOf(options: Completion[], from: number, typed: string, isWhole: boolean): CompletionResult {
  return {
    from,
    options,
    filter: false,
    getMatch: ({ label }) => {
      const at = label.toLowerCase().indexOf(bare(typed));
      return at < 0 ? [] : [at, at + bare(typed).length];
    },
    update: (_list, from, to, { state }) => {
      const longer = state.sliceDoc(from, to);
      if (!isWhole || !longer.startsWith(typed) || !/^\w+$/.test(longer.slice(typed.length))) return null;
      const wanted = bare(longer);
      const rank = ({ label }: Completion) => Number(label !== longer) + Number(!bare(label).startsWith(wanted));
      const left = options.filter(({ label }) => bare(label).includes(wanted)).sort((a, b) => rank(a) - rank(b));
      return left.some(({ label }) => label !== longer) ? listOf(left, from, longer, true) : null;
    },
  };
}

function acceptFirst(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  // A list that waits for a new answer takes nothing, but Tab must not leave the editor either.
  return acceptCompletion(view) || view.dom.querySelector(".cm-tooltip-autocomplete") !== null;
}

export const completion: Extension = [
  // With nothing picked, Enter is a new line: the list never changes what is typed unless it is asked to.
  autocompletion({
    // A list that scrolled would need a focus of its own. The arrow keys turn its pages.
    maxRenderedOptions: 9,
    override: [propose],
    selectOnOpen: false,
    icons: false,
    interactionDelay: 0,
  }),
  Prec.highest(keymap.of([{ key: "Tab", run: acceptFirst }])),
];
