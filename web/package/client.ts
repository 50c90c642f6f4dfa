// Asks a checker one question at a time, wherever that runs. web/src/lib.rs has the other side.

import { wellFormedJson } from "../glue/json";
import { LANGUAGES } from "../glue/languages.generated";
import type { analyze, Diagnostic, Options } from "./index.js";

const CHECKER = "checker_loader.js";
const CLANG = "clang_worker.js";

export interface Thread {
  send(question: unknown): void;
  /** The next message that is no word of progress. It is rejected if the thread fails first. */
  receive(): Promise<unknown>;
  stop(): void;
}

function questionOf(text: string, { language, chip, ptx, deny = [], file }: Options): string {
  if (typeof text !== "string") throw new TypeError("The text must be a string");
  for (const [name, value] of Object.entries({ chip, ptx, file })) {
    if (value !== undefined && typeof value !== "string") throw new TypeError(`\`${name}\` must be a string`);
  }
  if (!Array.isArray(deny) || deny.some((code) => typeof code !== "string")) {
    throw new TypeError("`deny` must be an array of strings");
  }
  const names = LANGUAGES.map(({ name }) => name);
  if (language !== undefined && !names.includes(language)) {
    throw new TypeError(`\`language\` must be one of ${names.join(", ")}`);
  }
  const byExtension = LANGUAGES.find(({ extension }) => file?.endsWith(`.${extension}`))?.name;
  const options = { language: language ?? byExtension, chip, ptx, deny };
  // Node keeps the byte-order mark of a file that it reads.
  return wellFormedJson({
    text: text.replace(/^\ufeff/, ""),
    request: { options, views: { pass: { searches: true } } },
  });
}

export function analyzerOf(start: (script: string, options: Options) => Thread): typeof analyze {
  const threads = new Map<string, Thread>();
  let turn: Promise<unknown> = Promise.resolve();

  async function ask(script: string, question: unknown, options: Options): Promise<unknown> {
    let thread = threads.get(script);
    try {
      if (!thread) {
        thread = start(script, options);
        threads.set(script, thread);
        await thread.receive();
      }
      thread.send(question);
      return await thread.receive();
    } catch (error) {
      // The next question gets a fresh one.
      thread?.stop();
      threads.delete(script);
      throw error;
    }
  }

  /** For CUDA, the checker first answers with a job for Clang. */
  async function check(question: string, options: Options): Promise<string> {
    const answer = await ask(CHECKER, question, options);
    if (typeof answer === "string") return answer;
    const compiled = await ask(CLANG, answer, options);
    return String(await ask(CHECKER, [question, compiled], options));
  }

  return async (text, options = {}) => {
    const question = questionOf(text, options);
    const { file = "<input>" } = options;
    const answer = turn.then(() => check(question, options));
    turn = answer.catch(() => undefined);
    // The rest of the checker's report is not a stable format.
    const report: { diagnostics: Diagnostic[]; view_findings: Diagnostic[] } = JSON.parse(await answer);
    const found = [...report.diagnostics, ...report.view_findings];
    return { diagnostics: found.map((finding) => ({ ...finding, file })) };
  };
}
