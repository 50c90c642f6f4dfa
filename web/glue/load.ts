// Downloads and starts the app, once.

/** The address of the site's files, with its final slash. */
export const base = new URL(".", import.meta.url).href;

export async function download(address: string): Promise<Response> {
  const response = await fetch(address).catch(() => {
    throw new Error(`${address} is out of reach, or blocked by CORS or a content security policy`);
  });
  if (!response.ok) throw new Error(`${address} answered with status ${response.status}`);
  return response;
}

export async function loadApp(): Promise<typeof import("./app.js")> {
  const [module_or_path, app] = await Promise.all([download(`${base}app_bg.wasm`), import("./app.js")]);
  await app.default({ module_or_path });
  return app;
}
