// `analyze` in a page.

import { startWorker } from "../glue/worker";
import { analyzerOf } from "./client";

export const analyze = analyzerOf((script, { base }) => {
  const folder = base === undefined ? import.meta.url : new URL(base.replace(/([^/])$/, "$1/"), document.baseURI);
  const address = new URL(script, folder).href;
  const worker = startWorker(address);
  return {
    send: (question) => worker.postMessage(question),
    receive: () =>
      new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => Array.isArray(data) || resolve(data);
        worker.onerror = (event) => {
          event.preventDefault();
          const reason = event.message ?? "it could not be loaded. In a bundle, `base` must name a copy of dist/";
          reject(new Error(`The worker at ${address} failed: ${reason}`));
        };
      }),
    stop: () => worker.terminate(),
  };
});
