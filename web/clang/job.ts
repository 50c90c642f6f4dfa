// What a checker asks of Clang, and what it gets back. web/src/compiling.rs has the other side.

export interface Job {
  text: string;
  /** As Clang names it. */
  chip: string;
  ptxFeature: string;
  compilesHost: boolean;
  /** For Clang's front end, on both sides. */
  flags: string[];
}

export interface Compiled {
  file: string;
  device: string;
  host: string | null;
  messages: string;
}
