// Starts embed.html: one element that fills an iframe, set up by the address's fragment.

import { ATTRIBUTES, TAG } from "./element/settings";

function show(): void {
  const given = new URLSearchParams(location.hash.slice(1));
  const element = document.createElement(TAG);
  for (const [name, value] of given) {
    if (ATTRIBUTES.includes(name)) element.setAttribute(name, value);
  }
  element.append(Object.assign(document.createElement("pre"), { textContent: given.get("code") }));
  document.body.replaceChildren(element);
}

addEventListener("hashchange", show);
show();
