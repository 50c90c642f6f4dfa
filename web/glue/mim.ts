// Highlights Mim, in the older and the newer syntax alike, by the shape of its tokens.

import { StreamLanguage, type StringStream } from "@codemirror/language";

const words = (list: string) => new Set(list.split(" "));

const KEYWORDS = words(
  "and anx as axm ccon cfun cn con end extern fn fun import inj ins insert lam let lm match mod mutual nom norm " +
    "plugin priv pub rec ret rl rule use when where with",
);
const TYPES = words("Bool Cn Fn Idx Level Nat Rule Type Univ I1 I2 I4 I8 I16 I32 I64");
const CONSTANTS = words("tt ff top bot i1 i2 i4 i8 i16 i32 i64");
const DEFINES_FUNCTION = words("ccon cfun con fun lam");
const NUMBER = /^(0x[\da-f]+(\.[\da-f]*)?(p[-+]?\d+)?|0[bo]\d+|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)(i\d+|_\d+|[₀-₉]+)?/i;

interface State {
  inComment: boolean;
  /** The next name is that of a function. */
  isDefining: boolean;
}

function name(text: string, state: State): string {
  if (KEYWORDS.has(text)) {
    // The older syntax has `fun extern main`.
    if (text !== "extern") state.isDefining = DEFINES_FUNCTION.has(text);
    return "keyword";
  }
  if (state.isDefining) {
    state.isDefining = false;
    return "labelName";
  }
  if (CONSTANTS.has(text)) return "number";
  // A plugin's types start with a capital, as in `mem.M`.
  if (TYPES.has(text) || /\.[A-Z]\w*$/.test(text)) return "typeName";
  return text.includes(".") ? "namespace" : "variableName";
}

function token(stream: StringStream, state: State): string | null {
  if (state.inComment || stream.match("/*")) {
    state.inComment = !stream.match(/^.*?\*\//);
    if (state.inComment) stream.skipToEnd();
    return "comment";
  }
  if (stream.eatSpace()) return null;
  // The examples suggest an edit in these words.
  if (stream.match(/^\/\/ Try this:.*/)) return "strong";
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(/^(%(?=\w+\.))?[a-z_]\w*(\.[a-z_]\w*)*/i)) return name(stream.current(), state);
  state.isDefining = false;
  if (stream.match(/^"(\\.?|[^"\\])*"?/) || stream.match(/^'(\\.?|[^'\\])?'?/)) return "string";
  if (stream.match(NUMBER) || stream.eat(/[⊤⊥]/)) return "number";
  if (stream.eat("λ")) return "keyword";
  if (stream.eat(/[«»‹›⟪⟫⟨⟩★□]/)) return "typeName";
  return stream.next() === "\\" ? "invalid" : "punctuation";
}

export const mim = StreamLanguage.define<State>({
  name: "mim",
  startState: () => ({ inComment: false, isDefining: false }),
  token,
  languageData: { commentTokens: { line: "//", block: { open: "/*", close: "*/" } } },
});
