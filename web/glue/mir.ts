// Highlights Machine IR, in a .mir file and as llc prints it, by the shape of its tokens.

import { StreamLanguage, type StringStream } from "@codemirror/language";

const FLAGS = /^(implicit(-def)?|def|dead|killed|undef|internal|early-clobber|renamable|noconvergent)(?![\w-])/;

function token(stream: StringStream): string | null {
  if (stream.sol()) {
    // The examples suggest an edit in these words.
    if (stream.match(/^# Try this:.*/)) return "strong";
    if (stream.match(/^\s*#.*/)) return "comment";
    if (stream.match(/^(---|\.\.\.)/) || stream.match(/^\s*(?!bb\.)[a-z][\w-]*:(?=\s|$)/i)) return "keyword";
  }
  if (stream.eatSpace()) return null;
  if (stream.match(/^;.*/) || stream.match(/^\/\*.*?(\*\/|$)/)) return "comment";
  if (stream.match(/^"[^"]*"?/) || stream.match(/^'[^']*'?/)) return "string";
  if (stream.match(/^%?bb\.\d+[\w.$-]*/)) return "labelName";
  if (stream.match(/^[%$][\w.$-]+/)) return "variableName";
  if (stream.match(/^[@&][\w.$-]+/)) return "namespace";
  // The class or the bank of a register.
  if (stream.match(/^:[a-z_]\w*/)) return "typeName";
  if (stream.match(/^-?\d\w*/)) return "number";
  if (stream.match(FLAGS) || stream.match(/^[A-Z]\w*/)) return "keyword";
  if (stream.match(/^[a-z_][\w.-]*/)) return null;
  stream.next();
  return "punctuation";
}

export const mir = StreamLanguage.define<unknown>({
  name: "mir",
  token,
  languageData: { commentTokens: { line: ";" } },
});
