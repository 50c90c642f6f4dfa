// <warplens-playground>. It holds the text, and hands it to the app once that is wanted and has loaded.

import type { WarplensPlayground } from "../../package/element";
import type { Embedded } from "../app.js";
import { wellFormedJson } from "../json";
import { base, download, loadApp } from "../load";
import { Frame, sheetOf } from "./frame";
import { ATTRIBUTES, contentOf, normalized, settingsOf, usualHeight } from "./settings";

const NEAR = "400px";

const fetchText = async (address: string) => (await download(address)).text();
const reasonOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
const load = () => Promise.all([loadApp(), fetchText(`${base}warplens.css`).then(sheetOf)]);

/** One download for all elements. */
let loading: ReturnType<typeof load> | undefined;

export class PlaygroundElement extends HTMLElement implements WarplensPlayground {
  static observedAttributes = ATTRIBUTES;

  #frame = new Frame(this, () => this.#configure());
  #nearness = new IntersectionObserver(
    (entries) => entries.some(({ isIntersecting }) => isIntersecting) && this.#load(),
    // The second is for docs that scroll in a box of their own.
    { rootMargin: NEAR, scrollMargin: NEAR } as IntersectionObserverInit,
  );
  #loaded: Awaited<ReturnType<typeof load>> | undefined;
  #app: Embedded | undefined;
  #text = "";
  #content = "";
  /** What Reset goes back to. */
  #original = "";
  /** The download of `src` that is under way. */
  #pending: Promise<string> | undefined;
  #sourceFailure: string | undefined;
  #loadFailure: string | undefined;

  constructor() {
    super();
    // The parser, or a framework, may fill the element after it is connected.
    new MutationObserver(() => this.#readContent()).observe(this, {
      childList: true,
      characterData: true,
      subtree: true,
    });
  }

  get value(): string {
    this.#readContent();
    return this.#text;
  }

  set value(given: string) {
    this.#readContent();
    const text = normalized(String(given ?? ""));
    if (!this.#content && !this.getAttribute("src")) this.#original = text;
    this.#pending = undefined;
    this.#open(text);
  }

  connectedCallback(): void {
    // A value that was set before this script ran would hide the accessors.
    const early = Object.getOwnPropertyDescriptor(this, "value");
    if (early && Reflect.deleteProperty(this, "value")) this.value = early.value;
    this.#readContent();
    this.#refresh();
    if (!this.#app) this.#nearness.observe(this);
  }

  disconnectedCallback(): void {
    this.#nearness.disconnect();
    // One that was only moved is back by then, and keeps all its state. Any other keeps its text.
    setTimeout(() => this.isConnected || this.#unmount());
  }

  attributeChangedCallback(name: string, before: string | null, after: string | null): void {
    if (before === after) return;
    if (name === "src") void this.#readSource(after);
    this.#refresh();
  }

  #readContent(): void {
    const content = contentOf(this);
    if (content === this.#content) return;
    this.#content = content;
    const isUnedited = this.#text === this.#original;
    // With `src`, the content only stands in until the file is there.
    const isStandIn = this.#pending !== undefined || this.#sourceFailure !== undefined;
    if (!this.getAttribute("src") || (isStandIn && !this.#app)) {
      this.#original = content;
      if (isUnedited) this.#open(content);
    }
    this.#refresh();
  }

  async #readSource(address: string | null): Promise<void> {
    const pending = address ? fetchText(address) : Promise.resolve(contentOf(this));
    this.#pending = pending;
    const [outcome] = await Promise.allSettled([pending]);
    if (this.#pending !== pending) {
      // A script has set the text meanwhile, which the file must not replace.
      if (outcome.status === "fulfilled" && address === this.getAttribute("src")) {
        this.#original = normalized(outcome.value);
      }
      this.#refresh();
      return;
    }
    this.#pending = undefined;
    if (outcome.status === "fulfilled") {
      this.#original = normalized(outcome.value);
      this.#open(this.#original);
    } else {
      this.#sourceFailure = `The code of this example could not be loaded: ${reasonOf(outcome.reason)}.`;
      this.#unmount();
      this.#refresh();
    }
  }

  #open(text: string): void {
    this.#text = text;
    this.#sourceFailure = undefined;
    const running = this.#app;
    this.#refresh();
    running?.open(text);
  }

  async #load(): Promise<void> {
    this.#nearness.disconnect();
    loading ??= load();
    try {
      this.#loaded = await loading;
    } catch (error) {
      this.#loadFailure = `Warplens could not load, so this code is not live: ${reasonOf(error)}.`;
    }
    this.#refresh();
  }

  #refresh(): void {
    this.#frame.setHeight(this.getAttribute("height"), usualHeight(this.#content, settingsOf(this)));
    this.#frame.showFailure(this.#sourceFailure ?? this.#loadFailure);
    this.#showPlain();
    if (this.#app) this.#configure();
    else this.#mount();
  }

  #showPlain(): void {
    this.#frame.showPlain(this.#text === this.#content ? undefined : this.#text);
  }

  #settings(): string {
    const theme = this.getAttribute("theme");
    const dark = theme === "dark" || (theme !== "light" && this.#frame.isPageDark());
    return wellFormedJson({ ...settingsOf(this), original: this.#original, dark });
  }

  #configure(): void {
    this.#app?.configure(this.#settings());
  }

  #mount(): void {
    if (!this.#loaded || !this.isConnected || this.#pending || this.#sourceFailure) return;
    const [{ Embedded }, sheet] = this.#loaded;
    const onText = (text: string) => {
      this.#text = text;
      this.#showPlain();
    };
    const onResult = (json: string) => {
      const detail = { diagnostics: JSON.parse(json) };
      this.dispatchEvent(new CustomEvent("warplens-result", { detail, bubbles: true, composed: true }));
    };
    this.#frame.adopt(sheet);
    this.#app = new Embedded(this.#frame.app, base, this.#text, this.#settings(), onText, onResult);
  }

  #unmount(): void {
    this.#app?.destroy();
    this.#app = undefined;
  }
}
