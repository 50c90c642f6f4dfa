// The two large files of the folder clang/: fetched once, kept for offline use, and unpacked.

/** A gzipped file. Its name holds a hash of its contents. */
export interface Pack {
  name: string;
  bytes: number;
}

export type Watcher = (doneBytes: number, allBytes: number) => void;

/** Absent on a plain http: page, and in some private windows. The packs are then fetched at each visit. */
async function openCache(folder: URL): Promise<Cache | undefined> {
  return globalThis.caches?.open(`warplens-clang ${folder}`).catch(() => undefined);
}

async function download(url: URL, onBytes: (count: number) => void): Promise<Blob> {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`${url} answered with status ${response.status}`);
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      onBytes(chunk.length);
      output.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).blob();
}

function unpack(packed: Blob): Promise<ArrayBuffer> {
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** `watch` counts only what has to be downloaded. */
export async function loadPacks(folder: URL, packs: Pack[], watch: Watcher): Promise<ArrayBuffer[]> {
  const cache = await openCache(folder);
  const urlOf = (pack: Pack) => new URL(pack.name, folder);
  const stored = await Promise.all(packs.map((pack) => cache?.match(urlOf(pack))));
  const allBytes = packs.reduce((sum, pack, index) => sum + (stored[index] ? 0 : pack.bytes), 0);
  let doneBytes = 0;
  watch(0, allBytes);

  const load = async (pack: Pack, index: number) => {
    const kept = stored[index];
    if (kept) return unpack(await kept.blob());
    const packed = await download(urlOf(pack), (count) => {
      doneBytes += count;
      watch(doneBytes, allBytes);
    });
    // Unpacking comes first, since it fails on a file that is cut short, or is a host's error page.
    const contents = await unpack(packed);
    await cache?.put(urlOf(pack), new Response(packed)).catch(() => undefined);
    return contents;
  };
  const contents = await Promise.all(packs.map(load));

  const wanted = packs.map((pack) => urlOf(pack).href);
  for (const request of (await cache?.keys()) ?? []) {
    if (!wanted.includes(request.url)) await cache?.delete(request);
  }
  return contents;
}
