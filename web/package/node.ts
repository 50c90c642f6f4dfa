// `analyze` under Node.

import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { analyzerOf } from "./client";

export const analyze = analyzerOf(() => {
  // A worker refuses some of the flags that it would inherit, such as --input-type.
  const worker = new Worker(new URL("node-worker.js", import.meta.url), { execArgv: [] });
  return {
    send: (question) => worker.postMessage(question),
    async receive() {
      // It keeps the process alive only while an answer is due.
      worker.ref();
      const [message] = await once(worker, "message");
      worker.unref();
      return message;
    },
    stop: () => void worker.terminate(),
  };
});
