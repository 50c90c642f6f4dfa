/** Rust's strings cannot hold half of a surrogate pair, which JSON would keep. */
export function wellFormedJson(value: unknown): string {
  return JSON.stringify(value, (_, part) => (typeof part === "string" ? part.replace(/\p{Cs}/gu, "\ufffd") : part));
}
