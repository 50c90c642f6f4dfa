// Clang's standard output. Under WASI it has no buffer, so LLVM IR comes word by word, and the package's way from a
// write to a callback took as long as the compilation. These writes are therefore taken where they leave the program.

const STANDARD_OUTPUT = 1;

type Write = (file: number, pieces: number, count: number, writtenAt: number) => number;

export class Stream {
  private buffer = new Uint8Array(1 << 16);
  private length = 0;

  readonly write = (bytes: Uint8Array | null): void => {
    if (!bytes) return;
    const length = this.length + bytes.length;
    if (length > this.buffer.length) {
      const larger = new Uint8Array(2 * length);
      larger.set(this.buffer);
      this.buffer = larger;
    }
    this.buffer.set(bytes, this.length);
    this.length = length;
  };

  bytes(): Uint8Array {
    return this.buffer.slice(0, this.length);
  }
}

let output = new Stream();

/** Gets all that Clang prints until the next call. */
export function captureOutput(): Stream {
  output = new Stream();
  return output;
}

/** WASI's `fd_write`. A piece is an address and a length, of 32 bits each. */
function takeWrites(usual: Write, memory: () => WebAssembly.Memory): Write {
  return (file, pieces, count, writtenAt) => {
    if (file !== STANDARD_OUTPUT) return usual(file, pieces, count, writtenAt);
    const { buffer } = memory();
    const words = new DataView(buffer);
    let written = 0;
    for (let piece = pieces >>> 0; count > 0; count--, piece += 8) {
      const length = words.getUint32(piece + 4, true);
      output.write(new Uint8Array(buffer, words.getUint32(piece, true), length));
      written += length;
    }
    words.setUint32(writtenAt >>> 0, written, true);
    return 0;
  };
}

/** Call it once, in a worker that holds nothing but Clang. */
export function interceptOutput(): void {
  const instantiate = WebAssembly.instantiate;
  const intercepting = async (module: WebAssembly.Module, imports?: WebAssembly.Imports) => {
    const wasi = imports?.wasi_snapshot_preview1;
    if (wasi) wasi.fd_write = takeWrites(wasi.fd_write as Write, () => instance.exports.memory as WebAssembly.Memory);
    const instance: WebAssembly.Instance = await instantiate(module, imports);
    return instance;
  };
  Object.assign(WebAssembly, { instantiate: intercepting });
}
