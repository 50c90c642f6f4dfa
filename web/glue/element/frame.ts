// The element's shadow root: a box of a fixed size that keeps the page and the app apart.

import styles from "./frame.css" with { type: "text" };

export function sheetOf(text: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  return sheet;
}

const frameSheet = sheetOf(styles);

function part(className: string, ...children: Node[]): HTMLElement {
  const node = Object.assign(document.createElement("div"), { className });
  node.append(...children);
  return node;
}

export class Frame {
  readonly app = part("app");
  private readonly slot = document.createElement("slot");
  private readonly code = part("code");
  private readonly failure = Object.assign(part("failure"), { role: "alert" });
  private readonly plain = part("plain", this.code);
  private readonly probe = part("probe");
  private readonly size = sheetOf("");
  private readonly root: ShadowRoot;

  constructor(
    private readonly host: HTMLElement,
    onTheme: () => void,
  ) {
    this.root = host.attachShadow({ mode: "open" });
    this.root.adoptedStyleSheets = [frameSheet, this.size];
    this.root.append(this.probe, this.app, this.plain);
    this.probe.addEventListener("transitionend", onTheme);
    // A hidden element has no transitions, so it looks again when it shows.
    new ResizeObserver(onTheme).observe(this.probe);

    // The page would see no text field here, and take the keys for its own shortcuts.
    for (const type of ["keydown", "keypress", "keyup"]) {
      this.root.addEventListener(type, (event) => event.stopPropagation());
    }
    // The wheel scrolls the page past a graph, until the reader clicks into that or holds Control.
    const passGraph = (event: Event) => {
      const isIdle = (event.target as Element).closest(".wl-viewport:not(:focus-within)");
      if (isIdle && !(event as WheelEvent).ctrlKey) event.stopPropagation();
    };
    this.root.addEventListener("wheel", passGraph, { capture: true, passive: true });
  }

  adopt(sheet: CSSStyleSheet): void {
    if (!this.root.adoptedStyleSheets.includes(sheet)) this.root.adoptedStyleSheets.push(sheet);
  }

  /** A `given` height that is no CSS length is ignored. */
  setHeight(given: string | null, usualPixels: number): void {
    this.size.replaceSync(`:host { height: ${usualPixels}px }`);
    if (given) (this.size.cssRules[0] as CSSStyleRule).style.height = given;
  }

  /** Without a text, the element's own content shows, as the page styles it. */
  showPlain(text: string | undefined): void {
    this.code.classList.toggle("has-pre", text === undefined && this.host.querySelector("pre") !== null);
    this.code.replaceChildren(text ?? this.slot);
  }

  showFailure(message: string | undefined): void {
    if (!message) this.failure.remove();
    else if (!this.failure.parentNode || this.failure.textContent !== message) {
      this.failure.textContent = message;
      this.plain.prepend(this.failure);
    }
  }

  /** Light text means a dark page, whatever switch the page has for that. */
  isPageDark(): boolean {
    const lightness = getComputedStyle(this.probe).backgroundColor.match(/^oklab\(([\d.]+)/)?.[1];
    return Number(lightness) > 0.62;
  }
}
