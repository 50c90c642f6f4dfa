// CUDA C++ through the Clang that is built for wasm.

import { readdirSync, readFileSync } from "node:fs";
import { BLOCK_SUM, deleteBarrier, expectRace, expectSum, FIRST_COMPILATION } from "./cuda";
import { tag, test as testOfElement } from "./host";
import { expect, linkTo, test } from "./playground";

const KERNEL = "__global__ void fill(int *out) {\n  int tid = threadIdx.x;\n  out[tid] = tid;\n}\n";

test("a pasted program prints, lists its launches, and races without its barrier", async ({ app, page }) => {
  const asked: string[] = [];
  page.context().on("request", (request) => asked.push(request.url()));
  await app.open();
  await app.expectClean();
  expect(asked.filter((url) => url.includes("clang"))).toEqual([]);

  let letThrough = () => {};
  const seen = new Promise<void>((resolve) => {
    letThrough = resolve;
  });
  await page.context().route("**/clang/program-*", async (route) => {
    await seen;
    await route.continue();
  });
  await app.editor.press("ControlOrMeta+a");
  await app.paste(BLOCK_SUM);
  await expect(app.notice).toContainText(/Fetching Clang for CUDA C\+\+: 2\d MB/);
  await expect(page.getByRole("progressbar", { name: "Download of Clang" })).toBeVisible();
  letThrough();
  await expectSum(app.run);
  await expect(app.notice).toBeEmpty();

  const launches = app.run.getByRole("table", { name: "Launches" }).locator("tbody tr");
  await expect(launches).toHaveText([/1\. blockSum.*line 37.*4.*64/, /2\. blockSum.*line 38.*1.*64/]);
  await launches
    .nth(1)
    .getByRole("button", { name: /blockSum/ })
    .click();
  await expect(app.run.getByRole("combobox", { name: "Launch to step through" })).toHaveValue("1");
  await expect(app.run.getByRole("group", { name: "Detail of the run" })).toContainText("tid");

  await deleteBarrier(app.editor);
  await expectRace(app.diagnostics);
  await app.run.locator(".wl-marked-step").first().click();
  await expect(app.run.getByRole("combobox", { name: "Launch to step through" })).toHaveValue("0");
  await expect(app.source.locator(".cm-activeLine")).toContainText("partial[tid] +=");

  await app.run.getByRole("combobox", { name: "Kernel to run" }).selectOption({ label: "blockSum" });
  await expect(app.run.getByRole("textbox", { name: "grid" })).toBeVisible();
  await expect(app.segment("Detail", "Program")).toBeHidden();
  await app.run.getByRole("combobox", { name: "Kernel to run" }).selectOption({ label: "The whole program" });
  await expect(launches.first()).toBeVisible();
});

test("a link's kernel gets Clang's error and its fix, then PTX, and its IR goes to the editor", async ({
  app,
  page,
}) => {
  await page.goto(linkTo({ name: "fill.cu", chip: "sm_80", text: KERNEL.replace("= tid;", "= tid") }));
  await expect(app.entries).toContainText("expected ; after expression", FIRST_COMPILATION);
  await app.entries.getByRole("button", { name: /^Fix/ }).click();
  await app.expectClean();
  await expect(app.svg).toContainText(/lines 1–4.*per thread: tid/);
  await app.segment("Stage", "PTX").click();
  await expect(app.listing).toContainText(".target sm_80");
  await app.segment("Stage", "LLVM IR").click();
  await app.output.getByRole("button", { name: "Edit this IR" }).click();
  await expect(app.source.locator(".wl-file-name")).toHaveText("fill.ll");
  await expect(app.editor).toContainText("%tid = call");
  await expect(app.diagnostics).toContainText("sm_80");
  await app.expectClean();
  await app.notice.getByRole("button", { name: "Undo" }).click();
  await expect(app.editor).toContainText("out[tid] = tid;");

  await app.setText(`#include <thrust/sort.h>\n${KERNEL}`);
  await expect(app.entries).toContainText(/1:\d+.*cuda\/missing-header/s);
});

test("a lesson in CUDA is judged", async ({ app, page }) => {
  const lesson = [
    "---\nwarplens-lesson: 1\n---\n# Twice\n## Start\n```cuda",
    `${KERNEL}\`\`\``,
    "## Task\nStore twice the index.\n## Goals\n```\nIt stores 0, 2, 4",
    "  with run --grid 1 --block 3 --arg i32[0;3]\n  result 0 = solution\n```\n## Solution\n```cuda",
    `${KERNEL.replace("= tid;", "= 2 * tid;")}\`\`\`\n`,
  ];
  await app.open();
  await app.menuButton("Lessons").click();
  const file = { name: "twice.md", mimeType: "text/markdown", buffer: Buffer.from(lesson.join("\n")) };
  await page.getByRole("dialog").locator("input[type=file]").setInputFiles(file);
  const score = page.getByRole("complementary", { name: "Lesson" }).getByRole("status", { name: "Goals" });
  await expect(score).toHaveText("0 of 1 met", FIRST_COMPILATION);
  await app.retype("= tid;", "= tid + tid;");
  await expect(score).toHaveText("Solved");
});

testOfElement("an element runs a program, and shows its race", async ({ host }) => {
  const example = await host.open(tag(BLOCK_SUM, 'language="cuda" panes="diagnostics run"'));
  await expectSum(example.element.getByRole("region", { name: "Run", exact: true }));
  await deleteBarrier(example.editor);
  await expectRace(example.diagnostics);
});

// The page's Clang has another C and C++ library than the command line's, so the same files are run through it.
test("each file of tests/cuda/ gives its findings and its output", async ({ app, page }) => {
  test.setTimeout(600_000);
  await app.open();
  const ask = await page.evaluateHandle(async () => {
    const start = async (script: string) => {
      const worker = new Worker(script, { type: "module" });
      const next = () =>
        new Promise<unknown>((resolve) => {
          worker.onmessage = ({ data }) => Array.isArray(data) || resolve(data);
        });
      await next();
      return (question: unknown) => {
        worker.postMessage(question);
        return next();
      };
    };
    const [checker, clang] = await Promise.all([start("checker_loader.js"), start("clang_worker.js")]);
    return async (question: string) => String(await checker([question, await clang(await checker(question))]));
  });
  const folder = new URL("../cuda/", import.meta.url);
  for (const name of readdirSync(folder).filter((name) => name.endsWith(".cu"))) {
    const text = readFileSync(new URL(name, folder), "utf8");
    const views = /warplens:.* run\b/.test(text) ? { run: {} } : {};
    const question = JSON.stringify({ text, request: { options: { language: "cuda" }, views } });
    const report = JSON.parse(await ask.evaluate((ask, question) => ask(question), question));

    const found = [...report.diagnostics, ...(report.view_findings ?? [])];
    const wanted = text
      .split("\n")
      .flatMap((line, index) =>
        [...line.matchAll(/\b(error|warning|note): ([\w-]+\/[\w-]+)/g)].map(([it]) => `${index + 1} ${it}`),
      );
    expect.soft(found.map((it) => `${it.line} ${it.severity}: ${it.code}`).sort(), name).toEqual(wanted.sort());
    const printed = [...text.matchAll(/\/\/ prints: (.*)/g)].map(([, line]) => line).join("\n");
    expect.soft((report.run.ready?.printed ?? "").replace(/\n$/, ""), name).toBe(printed);
  }
});
