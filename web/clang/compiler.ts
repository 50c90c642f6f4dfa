// Runs Clang's front end on a text. Clang's driver is passed by, since it knows no wasm host for CUDA.

import type { Command, Tree } from "@yowasp/clang";
import type { Compiled, Job } from "./job";
import { captureOutput, Stream } from "./output";

const FILE = "input.cu";
const DEVICE = "nvptx64-nvidia-cuda";
/** Its pointers have 64 bits, so both sides lay out a struct alike. */
const HOST = "wasm64-wasip1";
/** In the order of search. The first two are ours: clang/include, and include/ beside this file. */
const INCLUDE_FOLDERS = [
  "/warplens/cuda",
  "/warplens/library",
  "/usr/include/cuda_wrappers",
  "/usr/include/c++/v1",
  "/usr/include",
  "/usr/include/wasm32-wasip1",
];
/** What the driver would add. */
const FLAGS = [
  ...["-x", "cuda", "-nostdsysteminc", "-nobuiltininc", "-fgnuc-version=4.2.1", "-ferror-limit", "19"],
  ...["-debug-info-kind=constructor", "-dwarf-version=4", "-fcxx-exceptions", "-fexceptions"],
  ...["-disable-free", "-disable-llvm-verifier", "-fno-validate-pch"],
  // This halves the reading of the C++ library. Its headers then include about what libstdc++'s do.
  "-D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES",
  ...INCLUDE_FOLDERS.flatMap((folder) => ["-internal-isystem", folder]),
];

/** How many are kept: both sides, of this text and of a few others on the page. */
const KEPT_HEADERS = 6;
const KEPT_RESULTS = 16;

type Side = "device" | "host";

interface CompiledSide {
  /** Empty if Clang failed. */
  ir: string;
  messages: string;
}

interface Outcome {
  /** Absent if Clang failed. */
  result: Uint8Array | undefined;
  messages: string;
}

/** Keeps what was used last. */
class Recent<Value> {
  private readonly values = new Map<string, Value>();

  constructor(private readonly most: number) {}

  async get(parts: string[], make: () => Promise<Value>): Promise<Value> {
    const key = JSON.stringify(parts);
    const value = this.values.get(key) ?? (await make());
    this.values.delete(key);
    this.values.set(key, value);
    for (const oldest of [...this.values.keys()].slice(0, -this.most)) this.values.delete(oldest);
    return value;
  }
}

function flagsOf(job: Job, side: Side): string[] {
  const device = ["-fcuda-is-device", "-fno-threadsafe-statics", "-target-cpu", job.chip];
  const own =
    side === "device"
      ? ["-triple", DEVICE, "-aux-triple", HOST, ...device, "-target-feature", job.ptxFeature]
      : ["-triple", HOST, "-aux-triple", DEVICE];
  return [...own, ...FLAGS, ...job.flags];
}

/**
 * The `#include` lines that a text starts with. Nothing before them can change what they mean, so they can be
 * compiled once for many edits. Their guards then make the text's own lines free.
 */
function leadingIncludes(text: string): string {
  // A line that ends in a backslash goes on in the next, and ends the search.
  const parts = text.matchAll(/\s+|\/\/.*(?<!\\)$|\/\*[\s\S]*?\*\/|(#[ \t]*include[ \t]*[<"][\w./+-]+[>"])/gmy);
  return [...parts].flatMap(([, include]) => (include ? [`${include}\n`] : [])).join("");
}

export class Compiler {
  private readonly headers = new Recent<Tree | null>(KEPT_HEADERS);
  private readonly results = new Recent<CompiledSide>(KEPT_RESULTS);

  constructor(
    private readonly runLLVM: Command,
    private readonly ownHeaders: Tree,
  ) {}

  async compile(job: Job): Promise<Compiled> {
    const device = await this.compileSide(job, "device");
    // The host's side would only repeat the errors.
    const host = job.compilesHost && device.ir ? await this.compileSide(job, "host") : undefined;
    return {
      file: FILE,
      device: device.ir,
      host: host?.ir ?? null,
      messages: device.messages + (host?.messages ?? ""),
    };
  }

  private compileSide(job: Job, side: Side): Promise<CompiledSide> {
    const flags = flagsOf(job, side);
    return this.results.get([job.text, ...flags], async () => {
      // If an include fails, its error is to stand on the text's line.
      const header = (await this.precompile(leadingIncludes(job.text), flags)) ?? (await this.precompile("", flags));
      const action = ["-include-pch", "start.pch", "-emit-llvm", FILE];
      const { result, messages } = await this.run([...flags, ...action], { ...header, [FILE]: job.text });
      return { ir: new TextDecoder().decode(result), messages };
    });
  }

  /** Gives the files that a compilation then needs. */
  private precompile(includes: string, flags: string[]): Promise<Tree | null> {
    return this.headers.get([includes, ...flags], async () => {
      const files = { "start.h": `#include <cuda_runtime.h>\n#include <warplens_libcxx.h>\n${includes}` };
      const { result } = await this.run([...flags, "-emit-pch", "-fpch-instantiate-templates", "start.h"], files);
      return result ? { ...files, "start.pch": result } : null;
    });
  }

  /** The result goes to standard output, since each write to a file would copy the whole file. */
  private async run(flags: string[], files: Tree): Promise<Outcome> {
    const [output, errors] = [captureOutput(), new Stream()];
    const options = { stderr: errors.write, decodeASCII: false };
    let result: Uint8Array | undefined;
    try {
      await this.runLLVM(["clang", "-cc1", ...flags, "-o", "-"], { ...files, warplens: this.ownHeaders }, options);
      result = output.bytes();
    } catch {
      // Its messages say why. If there are none, as when its stack has run out, the checker says so.
    }
    return { result, messages: new TextDecoder().decode(errors.bytes()) };
  }
}
