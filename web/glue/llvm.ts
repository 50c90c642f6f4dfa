// Highlights LLVM IR by the shape of its tokens. Judging the text is the core's job.

import { StreamLanguage, type StringStream } from "@codemirror/language";

const TYPE =
  /^(i\d+|ptr|void|token|label|metadata|half|bfloat|float|double|fp128|x86_fp80|ppc_fp128|x86_amx|opaque|vscale)$/;
const CONSTANT = /^(true|false|null|none|undef|poison|zeroinitializer)$/;
const NAME = /^([-\w$.\\]+|"[^"]*"?)/;

function token(stream: StringStream): string | null {
  if (stream.eatSpace()) return null;
  // The examples suggest an edit in these words.
  if (stream.match(/^; Try this:.*/)) return "strong";
  if (stream.match(/^(;.*|\/\*.*?\*\/)/)) return "comment";
  if (stream.match(/^([-\w$.]+|"[^"]*"):/)) return stream.string.slice(0, stream.start).trim() ? null : "labelName";
  if (stream.match(/^c?"[^"]*"?/)) return "string";

  const sigil = stream.eat(/[%@$!#^]/);
  if (sigil) {
    stream.match(NAME);
    if (sigil === "%") return "variableName";
    return sigil === "@" || sigil === "$" ? "namespace" : "meta";
  }

  if (stream.match(/^([-+]?[usf]?0x[\w.]+|[-+]?\d+(\.\d*)?(e[-+]?\d+)?)/i)) return "number";
  if (stream.match(/^[a-z_][\w.]*/i)) {
    if (TYPE.test(stream.current())) return "typeName";
    return CONSTANT.test(stream.current()) ? "number" : "keyword";
  }
  stream.next();
  return "punctuation";
}

export const llvm = StreamLanguage.define({ name: "llvm", token, languageData: { commentTokens: { line: ";" } } });
