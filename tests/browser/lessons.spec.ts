import { readFileSync } from "node:fs";
import { FIRST_COMPILATION } from "./cuda";
import { brokenStorage, expect, HOSTILE, type Playground, test } from "./playground";

const read = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");
const lessons: { track: string; name: string; title: string }[] = JSON.parse(read("../../static/lessons/index.json"));
const tracks = [...new Set(lessons.map(({ track }) => track))];
const lessonsOf = (track: string) => lessons.filter((lesson) => lesson.track === track);
const DOUBLING = read("lesson-v1.md");

const pane = (app: Playground) => app.page.getByRole("complementary", { name: "Lesson" });
const score = (app: Playground) => pane(app).getByRole("status", { name: "Goals" });
const press = (app: Playground, name: string) => pane(app).getByRole("button", { name, exact: true }).click();

async function open(app: Playground, id: string) {
  await app.page.goto(`./#lesson=${id}`);
  await expect(score(app)).toHaveText(/met$/);
}

/** Takes every hint, since the solution comes after them. */
async function showSolution(app: Playground) {
  const solution = pane(app).getByRole("button", { name: "Solution", exact: true });
  await expect(solution).toHaveAttribute("aria-disabled", "true");
  for (let hint = 1; (await solution.getAttribute("aria-disabled")) === "true"; hint++) {
    await press(app, hint === 1 ? "Hint" : "Next hint");
    await expect(pane(app).getByRole("heading", { name: `Hint ${hint}` })).toBeInViewport();
  }
  await solution.click();
  await expect(score(app)).toHaveText("Solution shown", FIRST_COMPILATION);
}

for (const track of tracks) {
  test(`every lesson of "${track}" starts unsolved, has hints, and is completed`, async ({ app, page }) => {
    test.setTimeout(600_000);
    const own = lessonsOf(track);
    await app.open();
    await app.pick("Lessons", own[0]?.title ?? "");
    for (const [index, { title }] of own.entries()) {
      await expect(pane(app).getByRole("heading", { level: 2 })).toHaveText(title);
      await expect(pane(app)).toContainText(`Lesson ${index + 1} of ${own.length}`);
      await expect(score(app)).toHaveText(/met$/, FIRST_COMPILATION);
      await showSolution(app);
      // An edit makes the text the student's own.
      await app.append(" ");
      await expect(score(app)).toHaveText("Solved");
      await expect(pane(app).locator(".wl-goals")).toHaveAttribute("aria-busy", "false", FIRST_COMPILATION);
      if (index + 1 < own.length) await press(app, "Next");
    }
    const following = tracks[tracks.indexOf(track) + 1];
    if (following) {
      await press(app, "Next track");
      await expect(pane(app).getByRole("heading", { level: 2 })).toHaveText(lessonsOf(following)[0]?.title ?? "");
    }
    await page.reload();
    await expect(pane(app).getByRole("heading", { level: 2 })).toBeFocused();
    await app.menuButton("Lessons").click();
    await expect(page.getByRole("group", { name: track })).toContainText(`${own.length} of ${own.length} done`);
  });
}

test("the solution marks no lesson as done, and Reset keeps the focus", async ({ app, page }) => {
  await open(app, "reading-ir");
  await showSolution(app);
  await press(app, "Reset");
  await expect(score(app)).toHaveText(/met$/);
  await expect(pane(app).getByRole("button", { name: "Reset", exact: true })).toBeFocused();
  await app.menuButton("Lessons").click();
  await expect(page.getByRole("group", { name: "From CUDA C to IR" })).toContainText(/ 0 of \d+ done/);
});

test("an example says that it closes the lesson, and Undo leads back", async ({ app }) => {
  await open(app, "branches");
  await app.append("; my attempt");
  await app.entries.getByRole("button", { name: "Explain ir/dominance" }).click();
  await app.entries.getByRole("button", { name: "Open this example" }).first().click();
  await expect(app.notice).toContainText("left the lesson");
  await expect(pane(app)).toBeHidden();
  await app.notice.getByRole("button", { name: "Undo" }).click();
  await expect(pane(app)).toContainText("Branches and phi");
  await expect(app.editor).toContainText("; my attempt");
});

test("a lesson is solved by typing, and not by deleting the kernel", async ({ app }) => {
  await open(app, "divergence");
  await expect(pane(app)).toContainText("Utilization is 76%");
  await app.setText("");
  await expect(score(app)).toHaveText("0 of 2 met");
  await app.editor.press("ControlOrMeta+z");
  await app.retype("%i = add i32 %t, 0", "%two = shl i32 %lane, 1\n%i = or i32 %two, %warp");
  await expect(score(app)).toHaveText("Solved");
});

test("a lesson is solved with the page's controls, where it leaves those free", async ({ app }) => {
  await open(app, "chips");
  await app.pick("Chip", "sm_100a");
  await expect(score(app)).toHaveText("1 of 2 met");
  await app.pick("Chip", "sm_100f");
  await expect(score(app)).toHaveText("Solved");

  await open(app, "specialization");
  for (const [name, value] of Object.entries({ "%taps": "3", "%n": "256", block: "64", grid: "4" })) {
    await app.field(name).fill(value);
  }
  await expect(score(app)).toHaveText("Solved");
});

test("edits and hints are kept for each lesson, apart from the user's own text", async ({ app, page }) => {
  await app.open();
  await app.setText("; my own");
  await app.pick("Lessons", "Reading IR");
  await expect(score(app)).toHaveText(/met$/);
  await app.retype("%scaled = fmul", "%scaled = fadd");
  await press(app, "Hint");
  await page.reload();
  await expect(app.editor).toContainText("%scaled = fadd");
  await expect(pane(app)).toContainText("Hint 1");

  await press(app, "Reset");
  await expect(app.editor).toContainText("%scaled = fmul");
  await app.notice.getByRole("button", { name: "Undo" }).click();
  await expect(app.editor).toContainText("%scaled = fadd");
  await press(app, "Leave the lesson");
  await expect(app.editor).toHaveText("; my own");
  await app.pick("Lessons", /^Reading IR/);
  await expect(app.editor).toContainText("%scaled = fadd");
});

test("a hint or a keystroke in an older tab erases neither the answer nor Done", async ({ app, page }) => {
  await open(app, "divergence");
  const newer = await app.newTab("./#lesson=divergence");
  await expect(score(newer)).toHaveText(/met$/);
  await newer.retype("%i = add i32 %t, 0", "%two = shl i32 %lane, 1\n%i = or i32 %two, %warp");
  await expect(score(newer)).toHaveText("Solved");
  await press(app, "Hint");
  const third = await app.newTab("./#lesson=divergence");
  await expect(score(third)).toHaveText("Solved");
  await expect(pane(third)).toContainText("Hint 1");

  await app.append(";");
  await page.reload();
  await app.expectTexts(["divergence.ll", "divergence.ll"]);
  await app.menuButton("Lessons").click();
  await expect(page.getByRole("dialog")).toContainText(`1 of ${lessonsOf("From CUDA C to IR").length} done`);
});

test("the student's text is back after Solution, Next and Back, and stays listed after Reset", async ({ app }) => {
  await open(app, "reading-ir");
  await app.append("; my attempt");
  await showSolution(app);
  await press(app, "Next");
  await expect(pane(app)).toContainText("Lesson 2 of");
  await press(app, "Previous lesson");
  await expect(pane(app)).toContainText("Lesson 1 of");
  await expect(app.editor).toContainText("; my attempt");
  await press(app, "Reset");
  await app.page.reload();
  await expect(score(app)).toHaveText(/met$/);
  await expect(app.editor).not.toContainText("; my attempt");
  await app.openText("reading-ir.ll");
  await expect(app.editor).toContainText("; my attempt");
});

test("two lesson files of one name are two lessons, and one with mended prose is the same", async ({ app, page }) => {
  const tripling = DOUBLING.replace("# Doubling", "# Tripling");
  await app.open();
  for (const [source, mark] of [
    [DOUBLING, "Doubling"],
    [tripling, "Tripling"],
  ] as const) {
    await app.dropFile("lesson.md", source);
    await expect(pane(app)).toContainText(mark);
    await expect(app.editor).not.toContainText("; for");
    await app.append(`; for ${mark}`);
  }
  await page.reload();
  await expect(app.editor).toContainText("; for Tripling");
  await app.dropFile("lesson.md", DOUBLING.replace("The kernel adds", "This kernel adds"));
  await expect(pane(app)).toContainText("This kernel adds");
  await expect(app.editor).toContainText("; for Doubling");
  await app.menuButton("Lessons").click();
  await expect(page.locator(".wl-own-lesson")).toContainText(["Doubling", "Tripling"]);
  await expect(page.locator(".wl-own-lesson")).toHaveCount(2);
});

test("a lesson whose author changed the start opens on the new one, and the old text is kept", async ({
  app,
  page,
  site,
}) => {
  let body = DOUBLING;
  await page.route("**/course/doubling.md", (route) => route.fulfill({ body }));
  await open(app, `${site}course/doubling.md`);
  await app.append("; my attempt");
  body = DOUBLING.replace("  ret void", "  ret void ; new start");
  await page.reload();
  await expect(app.editor).toContainText("; new start");
  await expect(app.notice).toContainText("has a new start");
  await app.openText("lesson.ll");
  await expect(app.editor).toContainText("; my attempt");
});

for (const [kind, script] of Object.entries(brokenStorage)) {
  test(`a lesson is solved by typing with ${kind} storage`, async ({ app, page }) => {
    await page.addInitScript(script);
    await open(app, "divergence");
    await app.retype("%i = add i32 %t, 0", "%two = shl i32 %lane, 1\n%i = or i32 %two, %warp");
    await expect(score(app)).toHaveText("Solved");
    await expect(app.unsaved).toBeVisible();
  });
}

test("each of two tabs reloads its own answer, with all the hints that were taken", async ({ app, page }) => {
  await open(app, "barriers");
  const other = await app.newTab("./#lesson=barriers");
  await expect(score(other)).toHaveText(/met$/);
  await app.append("; first");
  await press(app, "Hint");
  await press(app, "Next hint");
  await other.append("; second");
  await press(other, "Hint");
  await page.reload();
  await expect(score(app)).toHaveText(/met$/);
  await app.editor.press("ControlOrMeta+End");
  await expect(app.editor).toContainText("; first");
  await expect(pane(app)).toContainText("Hint 2");
});

test("a chip that is tried on the solution is no answer, and an earlier answer can be taken up again", async ({
  app,
  page,
}) => {
  await open(app, "reading-ir");
  await app.append("; my attempt");
  await showSolution(app);
  await app.pick("Chip", "sm_90");
  await page.reload();
  await expect(app.editor).toContainText("; my attempt");
  await press(app, "Reset");
  await app.openText("reading-ir.ll");
  await expect(app.editor).toContainText("; my attempt");
  await page.reload();
  await expect(score(app)).toHaveText(/met$/);
  await expect(app.editor).toContainText("; my attempt");
});

test("the user's own text can be renamed while it waits for the end of a lesson", async ({ app, page }) => {
  await app.open();
  await app.setText("; my own");
  await app.pick("Lessons", "Reading IR");
  await expect(score(app)).toHaveText(/met$/);
  await app.menuButton("Your texts").click();
  await app.texts.getByRole("button", { name: "Rename" }).click();
  await page.keyboard.type("sum.ll\n");
  await expect(app.texts).toContainText("sum.ll");
  await page.keyboard.press("Escape");
  await press(app, "Leave the lesson");
  await expect(app.source).toContainText("sum.ll");
  await app.expectTexts(["sum.ll"]);
});

test("a lecturer's lesson opens from a file, and stays in the menu", async ({ app, page }) => {
  await app.open();
  await app.dropFile("doubling.md", DOUBLING);
  await expect(score(app)).toHaveText("1 of 2 met");
  await app.retype("add i32 %old, 1", "shl i32 %old, 1");
  await expect(score(app)).toHaveText("Solved");
  await press(app, "Leave the lesson");
  await page.reload();
  await app.pick("Lessons", "Doubling Done");
  await expect(app.editor).toContainText("shl i32");
});

test("a lecturer's lesson opens from an address, and one that cannot be had says why", async ({ app, page, site }) => {
  await page.route("**/course/doubling.md", (route) => route.fulfill({ body: DOUBLING }));
  await page.route("**/course/later.md", (route) =>
    route.fulfill({ body: DOUBLING.replace("lesson: 1", "lesson: 9") }),
  );
  await open(app, `${site}course/doubling.md`);
  await expect(pane(app)).toContainText("Make it double the number.");
  const refused = {
    [`${site}course/later.md`]: "newer Warplens",
    [`${site}course/none.md`]: "status 404",
    "javascript:alert(1)": "must start with",
  };
  for (const [address, words] of Object.entries(refused)) {
    await app.menuButton("Lessons").click();
    await page.getByRole("textbox", { name: "Address of a lesson" }).fill(address);
    await page.keyboard.press("Enter");
    await expect(app.notice).toContainText(words);
  }
  await app.pick("Lessons", "Reading IR");
  await expect(pane(app)).toContainText("Finish the kernel");
  await expect(page.getByText("must start with")).toHaveCount(0);

  await page.route("**/course/doubling.md", (route) => route.fulfill({ status: 404, body: "Gone" }));
  await app.pick("Lessons", "Doubling");
  await expect(pane(app)).toContainText("Make it double the number.");
  await expect(app.notice).toContainText(/status 404.*the copy from the last time/);
});

test("a lesson's text runs nothing and fetches nothing", async ({ app, page }) => {
  const markup = `${HOSTILE}\n\n<iframe src="fetched"></iframe>\n\n![picture](fetched) [run](javascript:alert(1)) [web](https://example.org/"onclick="x)`;
  const source = DOUBLING.replace("# Doubling", `# ${HOSTILE}`)
    .replace("The kernel adds", `${markup}\n\nIt adds`)
    .replace("Only one line", HOSTILE)
    .replace("The number is doubled", HOSTILE);
  await app.open();
  await app.dropFile("hostile.md", source);
  await expect(score(app)).toHaveText(/met$/);
  await press(app, "Hint");
  await expect(pane(app).getByText("<img src=x onerror=")).toHaveCount(4);
  await expect(pane(app).locator("img, iframe, script, [onclick], [onerror]")).toHaveCount(0);
  await expect(pane(app).getByRole("link")).toHaveText(["web"]);
  await expect(page).toHaveTitle("Warplens");
});
