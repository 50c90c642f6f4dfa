// `analyze` under Node.

import { on } from "node:events";
import { Worker } from "node:worker_threads";
import { analyzerOf } from "./client";

export const analyze = analyzerOf((script) => {
  // A worker refuses some of the flags that it would inherit, such as --input-type.
  const worker = new Worker(new URL("node-worker.js", import.meta.url), { execArgv: [], workerData: script });
  return {
    send: (question) => worker.postMessage(question),
    async receive() {
      // It keeps the process alive only while an answer is due.
      worker.ref();
      for await (const [message] of on(worker, "message")) {
        if (Array.isArray(message)) continue;
        worker.unref();
        return message;
      }
    },
    stop: () => void worker.terminate(),
  };
});
