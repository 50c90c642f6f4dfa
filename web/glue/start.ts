// Starts the page, or says why it cannot.

import { loadApp } from "./load";
import { keepOffline, takeUpRelease } from "./offline";

await takeUpRelease();
try {
  (await loadApp()).startPage();
} catch (error) {
  const message = document.createElement("p");
  message.role = "alert";
  message.textContent = `Warplens could not start. Reload the page to try again. (${error})`;
  document.querySelector("[data-warplens]")?.replaceChildren(message);
}
await keepOffline();
