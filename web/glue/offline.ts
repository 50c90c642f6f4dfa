// The page's side of the service worker in web/offline/. Where there can be none, the page works online only.

const HANDOVER_MS = 3000;
const ICON_MS = 300;

/**
 * Chromium hands over once the old worker has stopped. A request that comes just then starts that again, and the new
 * one is left waiting. The last request of a page is for its icon, just after it has loaded.
 */
async function quiet(): Promise<void> {
  if (document.readyState !== "complete") await new Promise((resolve) => addEventListener("load", resolve));
  await new Promise((resolve) => setTimeout(resolve, ICON_MS));
}

/** Call it before the app starts: a release that is waiting then takes over while there is no text to lose. */
export async function takeUpRelease(): Promise<void> {
  try {
    const workers = navigator.serviceWorker;
    const waiting = workers.controller && (await workers.getRegistration())?.waiting;
    if (!waiting) return;
    workers.addEventListener("controllerchange", () => location.reload());
    await quiet();
    await new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      waiting.postMessage("start", [port2]);
      setTimeout(resolve, HANDOVER_MS);
    });
  } catch {}
}

/** Stores the site, or looks for a newer release of it. A frame in another site does neither. */
export async function keepOffline(): Promise<void> {
  if (window.top !== window) return;
  try {
    const registration = await navigator.serviceWorker.register("service-worker.js");
    await registration.update();
  } catch {}
}
