/** Lines and columns count from 1, and columns count code points. A range ends one column past its last character. */
export interface Range {
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

export interface Place extends Range {
  text: string;
}

/** As in `warplens check --json`. Later releases may add fields. */
export interface Diagnostic extends Range {
  severity: "error" | "warning" | "note";
  /** As in `ir/dominance`. A code never changes. */
  code: string;
  /** Names in it are in backticks. */
  message: string;
  file: string;
  /** Words for the guilty place. May be empty. */
  label: string;
  /** The other places involved. */
  related: Place[];
  help: string | null;
  /** The range of each edit is replaced by its text. */
  fix: { title: string; edits: Place[] } | null;
}

export interface Result {
  /** In the order of the text. */
  diagnostics: Diagnostic[];
}

/** These override the text's own `warplens:` comment. */
export interface Options {
  /** Without it the extension of `file` decides, or else the text. */
  language?: "llvm" | "mlir" | "mim" | "ptx" | "cuda" | "mir";
  /** As in `sm_90a`. */
  chip?: string;
  /** As in `8.0`. */
  ptx?: string;
  /** Codes, or families such as `convergence/`, to report as errors. */
  deny?: readonly string[];
  /** What the diagnostics call the text. It is `<input>` if not given. */
  file?: string;
  /** For a page whose script is bundled: the address of a copy of the package's `dist/`. Node does not use it. */
  base?: string;
}

/**
 * Checks a text in a worker, which is started by the first call. Faults of the text are diagnostics. The promise is
 * rejected only if an argument has the wrong type, or if the checker cannot be loaded or crashes.
 */
export function analyze(text: string, options?: Options): Promise<Result>;
