// Highlights MLIR by the shape of its tokens. Judging the text is the core's job.

import { StreamLanguage, type StringStream } from "@codemirror/language";

const SCALAR = /^([su]?i\d+|index|none|bf16|tf32|f\d+(E\d\w*)?)\b/;
const CONTAINER = /^(memref|tensor|vector|tuple|complex|ptr|struct|array)$/;
const CONSTANT = /^(true|false|unit)$/;
const STRING = /^"(\\.|[^"\\])*"?/;
const NAME = /^[\w$.]+(-[\w$.]+)*/;
const SIGILS: Record<string, string> = {
  "%": "variableName",
  "@": "namespace",
  "^": "labelName",
  "!": "typeName",
  "#": "meta",
};

function token(stream: StringStream): string | null {
  if (stream.eatSpace()) return null;
  // The examples suggest an edit in these words.
  if (stream.match(/^\/\/ Try this:.*/)) return "strong";
  if (stream.match(/^\/\/.*/)) return "comment";
  // An op in the generic form.
  if (stream.match(/^"\w+\.[\w.]+"(?=\()/)) return "keyword";
  if (stream.match(STRING)) return "string";

  const sigil = stream.eat(/[%@^!#]/);
  if (sigil) {
    if (!stream.match(NAME)) stream.match(STRING);
    return SIGILS[sigil] ?? null;
  }

  if (stream.match(/^-?0x[\da-f]+\b/i)) return "number";
  // One dimension of a shape, as in `4x?x[8]xf32`.
  if (stream.match(/^(\d+|[?*]|\[\d+\])x/)) return "typeName";
  if (stream.match(/^-?\d+(\.\d*)?(e[-+]?\d+)?/i)) return "number";
  if (stream.match(SCALAR)) return "typeName";
  if (stream.match(/^[a-z_][\w$.]*/i)) {
    if (CONTAINER.test(stream.current())) return "typeName";
    if (CONSTANT.test(stream.current())) return "number";
    return stream.match(/^ *=/, false) ? "propertyName" : "keyword";
  }
  stream.next();
  return "punctuation";
}

export const mlir = StreamLanguage.define({ name: "mlir", token, languageData: { commentTokens: { line: "//" } } });
