// Fetches a lecturer's lesson, and tells its host as little as a request can.

const SECONDS = 20;

/** Rejects with a sentence for the reader. */
export async function fetchLesson(address: string, mostBytes: number): Promise<string> {
  const url = URL.canParse?.(address, document.baseURI) === false ? null : new URL(address, document.baseURI);
  if (!url || !/^https?:$/.test(url.protocol)) throw "its address must start with `https://`.";
  const unreachable = () => {
    throw `\`${url.host}\` is out of reach, or does not let other sites read its files (CORS). Download the file and open it instead.`;
  };
  const signal = AbortSignal.timeout(SECONDS * 1000);
  const asked = fetch(url, { credentials: "omit", referrerPolicy: "no-referrer", cache: "no-cache", signal });
  const response = await asked.catch(unreachable);
  if (!response.ok || !response.body) throw `\`${url.host}\` answered with status ${response.status}.`;

  const reader = response.body.getReader();
  const decoder = new TextDecoder();
  let [text, bytes] = ["", 0];
  for (;;) {
    const { value } = await reader.read().catch(unreachable);
    if (!value) return text + decoder.decode();
    bytes += value.length;
    if (bytes > mostBytes) {
      await reader.cancel();
      throw `it is over ${mostBytes / 1024} KiB.`;
    }
    text += decoder.decode(value, { stream: true });
  }
}
