// The worker for runs: a second checker. The page first sends it the module that the checker compiled, if it has that.

import init from "./checker.js";

const module_or_path = await new Promise<WebAssembly.Module | undefined>((resolve) => {
  addEventListener("message", ({ data }) => resolve(data || undefined), { once: true });
  addEventListener("messageerror", () => resolve(undefined), { once: true });
});
await init({ module_or_path });
