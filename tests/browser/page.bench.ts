// Measures the page, and prints the figures. `cargo xtask bench page` gives it the inputs and the peer.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { firstLoad, total } from "./first-load";
import { expect, type Playground, test } from "./playground";

declare global {
  var lastQuestion: Uint8Array;
  var longTasks: number[];
  var memories: WebAssembly.Memory[];
}

/** Chromium is still optimizing the checker after 60. */
const ROUNDS = 200;
const input = (name: string): string => readFileSync(join(process.env.INPUTS ?? "", name), "utf8");
const say = (what: string, figure: string): boolean => process.stdout.write(`${what.padEnd(52)}${figure}\n`);
/** Of the later half, when the code is warm. */
const warmMedian = (times: number[]): number =>
  times.slice(times.length / 2).sort((a, b) => a - b)[times.length >> 2] ?? NaN;

async function settled(app: Playground): Promise<void> {
  await expect(app.diagnostics.locator("[aria-busy]")).toHaveAttribute("aria-busy", "false");
}

/** From sending a question to having its answer. Without JSON, it is the page's own last question. */
function timeChecker(page: Page, loader: string, json?: string): Promise<number[]> {
  return page.evaluate(
    async ([loader, json, rounds]) => {
      const question = json ?? globalThis.lastQuestion;
      const worker = new Worker(loader, { type: "module" });
      const answer = () => new Promise((resolve) => worker.addEventListener("message", resolve, { once: true }));
      await answer();
      const times: number[] = [];
      while (times.length < rounds) {
        const start = performance.now();
        worker.postMessage(question);
        await answer();
        times.push(performance.now() - start);
      }
      worker.terminate();
      return times;
    },
    [loader, json, ROUNDS] as const,
  );
}

function timeClang(page: Page, text: string): Promise<number[]> {
  return page.evaluate(
    async ([text, rounds, bundle]) => {
      const { runClang } = await import(bundle);
      const [times, words] = [[] as number[], "clang -O0 -S -emit-llvm -Wno-override-module in.ll -o out.ll"];
      while (times.length < rounds) {
        const start = performance.now();
        const files = await runClang(words.split(" "), { "in.ll": text }, { fetchProgress: () => {} });
        times.push(performance.now() - start);
        if (!files["out.ll"]) throw new Error("Clang wrote nothing.");
      }
      return times;
    },
    [text, ROUNDS, "/peer/gen/bundle.js"] as const,
  );
}

test("the first load", async ({ app }) => {
  const sizes = await firstLoad(app);
  for (const [name, size] of sizes) if (size >= 10) say(`  ${name}`, `${size.toFixed(0)} kB`);
  say("fetched before the first result, gzipped", `${total(sizes).toFixed(0)} kB`);
});

test("a small kernel, beside Clang", async ({ app, page }) => {
  await page.route("**/peer/**", (route) => {
    const path = new URL(route.request().url()).pathname.slice("/peer/".length);
    return route.fulfill({ path: join("node_modules/@yowasp/clang", path) });
  });
  await page.addInitScript(() => {
    const send = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message: unknown): void {
      if (message instanceof Uint8Array) globalThis.lastQuestion = message;
      send.call(this, message);
    };
  });
  await app.open();
  await app.dropFile("small.ll", input("small.ll"));
  await expect(app.listing).toContainText("@phase0");
  const peer = warmMedian(await timeClang(page, input("small.ll")));
  say("300 lines: Clang reads and prints them", `${peer.toFixed(1)} ms`);
  for (const [what, loader, json] of [
    [
      "all checks, as the npm package asks",
      "checker_loader.js",
      JSON.stringify({ text: input("small.ll"), request: {} }),
    ],
    ["all panes, as the page asks", "checker_basic_loader.js", undefined],
  ] as const) {
    const times = await timeChecker(page, loader, json);
    const own = warmMedian(times);
    say(`300 lines: ${what}`, `${own.toFixed(1)} ms, ${(peer / own).toFixed(0)} times as fast`);
    say("  its rounds 11 to 20, while it warms up", `${warmMedian(times.slice(0, 20)).toFixed(1)} ms`);
  }
});

test("a large function", async ({ app, page }) => {
  await app.open();
  await app.dropFile("large.ll", input("large.ll"));
  await expect(app.svg).toContainText("b0");
  await app.line("%next0 = add").click();
  await page.keyboard.press("End");
  await page.evaluate(() => {
    const note = (tasks: PerformanceObserverEntryList) =>
      longTasks.push(...tasks.getEntries().map((it) => it.duration));
    globalThis.longTasks = [];
    new PerformanceObserver(note).observe({ type: "longtask" });
  });
  const report = async (what: string) => {
    await settled(app);
    await page.waitForTimeout(2000);
    const tasks = await page.evaluate(() => longTasks.splice(0));
    const longest = `${Math.max(...tasks).toFixed(0)} ms, and ${tasks.length} of 50 ms or more`;
    say(`10,000 lines: the longest task in ${what}`, tasks.length ? longest : "under 50 ms");
  };
  await report("a pause");
  await page.keyboard.type(" ; twenty keystrokes", { delay: 150 });
  await report("typing");
  const pane = await app.graph.locator(".wl-viewport").boundingBox();
  if (!pane) throw new Error("The graph is not shown.");
  for (let drag = 0; drag < 10; drag++) {
    await page.mouse.move(pane.x + 20, pane.y + pane.height - 20);
    await page.mouse.down();
    await page.mouse.move(pane.x + 20, pane.y + 20, { steps: 20 });
    await page.mouse.up();
  }
  await report("panning");
});

test("a thousand edits", async ({ app, page, context }) => {
  const watchMemories = () => {
    const instantiate = WebAssembly.instantiateStreaming;
    globalThis.memories = [];
    WebAssembly.instantiateStreaming = async (...given) => {
      const made = await instantiate(...given);
      memories.push(made.instance.exports.memory as WebAssembly.Memory);
      return made;
    };
  };
  await page.addInitScript(watchMemories);
  await page.route("**/checker_basic_loader.js", async (route) => {
    const loader = await (await route.fetch()).text();
    await route.fulfill({ contentType: "text/javascript", body: `(${watchMemories})();\n${loader}` });
  });
  await app.open();
  await app.expectClean();
  await app.line("%other = call").click();
  await page.keyboard.press("End");
  const [session, checker] = [await context.newCDPSession(page), page.workers()[0]];
  const wasmBytes = () => memories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0);
  for (let edit = 1; edit <= 1100; edit++) {
    await page.keyboard.press(edit % 2 ? "Space" : "Backspace");
    await settled(app);
    if (edit % 500 !== 100) continue;
    await session.send("HeapProfiler.collectGarbage");
    const { usedSize } = await session.send("Runtime.getHeapUsage");
    const bytes = [usedSize, await page.evaluate(wasmBytes), (await checker?.evaluate(wasmBytes)) ?? NaN];
    say(`after ${edit} edits: script heap, app, checker`, `${bytes.map((it) => (it / 1e6).toFixed(1)).join(", ")} MB`);
  }
});

test("CUDA, from a keystroke to its results", async ({ app, page }) => {
  const phase = (index: number) =>
    `  tile[tid] = sum * ${index};\n  __syncthreads();\n  sum += sqrtf(tile[(tid + ${index}) % 64]);\n  __syncthreads();\n`;
  const phases = Array.from({ length: 24 }, (_, index) => phase(index)).join("");
  const kernel = `__global__ void k(float *data) {\n  __shared__ float tile[64];\n  int tid = threadIdx.x;\n  float sum = data[tid];\n${phases}  data[tid] = sum;\n}\n`;
  const program = `#include <iostream>\n#include <vector>\n${kernel}int main() {
  std::vector<float> numbers(64, 1);
  float *data;
  cudaMalloc(&data, 256);
  cudaMemcpy(data, numbers.data(), 256, cudaMemcpyHostToDevice);
  k<<<1, 64>>>(data);
  cudaMemcpy(numbers.data(), data, 256, cudaMemcpyDeviceToHost);
  std::cout << numbers.size() << " " << __LINE__ << std::endl;
}\n`;
  await app.open();
  for (const [what, text, pane, result, marker] of [
    ["a kernel of 100 lines, to its graph", kernel, "graph", "lines ", "__global__"],
    ["the same in a program with <vector> and <iostream>, to its output", program, "run", "64 ", "__LINE__"],
  ] as const) {
    // Each keystroke moves the marker down a line, and the result names that line.
    const line = text.split("\n").findIndex((it) => it.includes(marker)) + 1;
    const times: number[] = [];
    for (let round = 0; round <= 20; round++) {
      await app.editor.press("ControlOrMeta+Home");
      const start = performance.now();
      await (round === 0 ? app.setText(text) : page.keyboard.press("Enter"));
      const has = ({ pane, wanted }: { pane: string; wanted: string }) =>
        document.querySelector(`[data-pane="${pane}"]`)?.textContent?.includes(wanted);
      await page.waitForFunction(has, { pane, wanted: `${result}${line + round}` }, { timeout: 60_000 });
      times.push(performance.now() - start);
    }
    say(`CUDA: ${what}`, `${warmMedian(times.slice(1)).toFixed(0)} ms, and ${times[0]?.toFixed(0)} ms at first`);
  }
});
