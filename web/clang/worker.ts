// The worker that holds Clang. It speaks as the other workers do (web/src/lib.rs), with a `Job` for a question and the
// JSON of a `Compiled` for an answer. While it starts, its progress is the megabytes done and to do, as in "3 24".

import type { Command, Tree } from "@yowasp/clang";
import { parseTar } from "nanotar";
import { Compiler } from "./compiler";
import type { Job } from "./job";
import { interceptOutput } from "./output";
import { loadPacks, type Pack } from "./packs";

/** Filled in by build.ts. Our own headers are part of this script, so that a new release needs no new pack. */
declare const BUILD: { program: Pack; library: Pack; headers: Tree };

const MEGABYTE = 1e6;
const PROGRESS_MS = 100;

function tellProgress(): (doneBytes: number, allBytes: number) => void {
  let told = Number.NEGATIVE_INFINITY;
  return (doneBytes, allBytes) => {
    if (performance.now() - told < PROGRESS_MS && doneBytes < allBytes) return;
    told = performance.now();
    postMessage([`${Math.ceil(doneBytes / MEGABYTE)} ${Math.ceil(allBytes / MEGABYTE)}`]);
  };
}

async function loadClang(): Promise<Command> {
  const folder = new URL("clang/", import.meta.url);
  const [program, library] = await loadPacks(folder, [BUILD.program, BUILD.library], tellProgress());
  const files = new Map(parseTar(program as ArrayBuffer).map(({ name, data }) => [name, data as BodyInit]));
  files.set("llvm-resources.tar", library as ArrayBuffer);
  // The package gets its files through the `fetch` that it finds when it is imported.
  globalThis.fetch = async (url) => {
    const name = String(url).split("/").pop() ?? "";
    return new Response(files.get(name), { headers: { "Content-Type": "application/wasm" } });
  };
  const { runLLVM } = await import("@yowasp/clang");
  await runLLVM(undefined, {}, { fetchProgress: () => undefined });
  files.clear();
  interceptOutput();
  return runLLVM;
}

async function serve(): Promise<void> {
  const compiler = new Compiler(await loadClang(), BUILD.headers);
  addEventListener("message", async ({ data }: MessageEvent<Job>) => {
    postMessage(JSON.stringify(await compiler.compile(data)));
  });
  postMessage(null);
}

// Only what is thrown outside a promise reaches the page, as the worker's `error` event.
serve().catch((error) =>
  setTimeout(() => {
    throw error;
  }),
);
