import type { Result } from "./index.js";

/** `<warplens-playground>`. Its settings are attributes. */
export interface WarplensPlayground extends HTMLElement {
  /** The text, with the reader's edits. */
  value: string;
}

declare global {
  interface HTMLElementTagNameMap {
    "warplens-playground": WarplensPlayground;
  }
  interface GlobalEventHandlersEventMap {
    /** Bubbles from an element after each analysis. */
    "warplens-result": CustomEvent<Result>;
  }
}
