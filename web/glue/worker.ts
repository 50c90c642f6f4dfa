// Starts a worker, from any origin.

const importers = new Map<string, string>();

/** A worker's script must be of the page's origin. A blob is, and it may import one that is not. */
export function startWorker(address: string): Worker {
  const { href, origin } = new URL(address, document.baseURI);
  if (origin === window.origin) return new Worker(href, { type: "module" });
  const importer =
    importers.get(href) ??
    URL.createObjectURL(new Blob([`import ${JSON.stringify(href)};`], { type: "text/javascript" }));
  importers.set(href, importer);
  return new Worker(importer, { type: "module" });
}
