// Gives the checker or Clang what it uses of a browser's worker, and starts it.

import { readFile } from "node:fs/promises";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";

const port = parentPort as MessagePort;

Object.assign(globalThis, {
  addEventListener: port.addEventListener.bind(port),
  postMessage: port.postMessage.bind(port),
  fetch: async (file: URL) => new Response(await readFile(file), { headers: { "Content-Type": "application/wasm" } }),
});
await import(new URL(`dist/${workerData}`, import.meta.url).href);
