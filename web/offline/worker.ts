// The service worker. It holds one release whole, and answers from that alone.

declare const self: ServiceWorkerGlobalScope;
/** Filled in by build.ts. `files` has the integrity hash of each path. */
declare const RELEASE: { id: string; files: Record<string, string> };

const { scope } = self.registration;
// Other copies of the site may share the origin, and with it the caches.
const CACHE_PREFIX = `warplens ${scope} `;
const CACHE = CACHE_PREFIX + RELEASE.id;
const FILES = new Map(Object.entries(RELEASE.files).map(([path, hash]) => [new URL(path, scope).href, hash]));

/** Stores all or nothing, so a release that is half uploaded is tried again at the next visit. */
async function store(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll([...FILES].map(([url, integrity]) => new Request(url, { integrity, cache: "no-cache" })));
}

async function takeOver(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await self.clients.claim();
  // A development server's worker takes over unasked, maybe before a page of the stored site could listen for that.
  const stale = FILES.size === 0 && older.length > 0 ? await self.clients.matchAll({ type: "window" }) : [];
  for (const page of stale) page.navigate(page.url).catch(() => undefined);
}

async function answer(event: FetchEvent, url: string): Promise<Response> {
  const stored = await caches.match(url, { cacheName: CACHE, ignoreVary: true }).catch(() => undefined);
  // Some hosts redirect index.html to its folder, and a navigation refuses an answer that was redirected.
  if (stored) return stored.redirected ? new Response(stored.body, stored) : stored;
  // Another program of the origin has cleared the caches.
  if (event.request.mode === "navigate") event.waitUntil(store());
  return fetch(event.request);
}

/** Any other open page runs the release before, and may still need its files. */
async function startIfAlone(reply: MessagePort | undefined): Promise<void> {
  const pages = await self.clients.matchAll({ includeUncontrolled: true });
  if (pages.filter((page) => page.url.startsWith(scope)).length <= 1) await self.skipWaiting();
  else reply?.postMessage("refused");
}

self.addEventListener("install", (event) => event.waitUntil(FILES.size > 0 ? store() : self.skipWaiting()));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("message", (event) => event.waitUntil(startIfAlone(event.ports[0])));
self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const url = origin + pathname.replace(/\/$/, "/index.html");
  if (event.request.method === "GET" && FILES.has(url)) event.respondWith(answer(event, url));
});

export {};
