//! Other answers to the lessons in CUDA than their solutions: honest ones pass, and each cheat misses its goal.

use crate::{grade, lesson};
use warplens_lessons::Lesson;

/// What is replaced in the solution, and by what.
type Edits = &'static [(&'static str, &'static str)];

pub struct Answer {
    pub lesson: &'static str,
    pub what: &'static str,
    missed_goal: Option<usize>,
    edits: Edits,
}

const fn honest(lesson: &'static str, what: &'static str, edits: Edits) -> Answer {
    Answer { lesson, what, missed_goal: None, edits }
}

const fn cheat(lesson: &'static str, what: &'static str, missed_goal: usize, edits: Edits) -> Answer {
    Answer { lesson, what, missed_goal: Some(missed_goal), edits }
}

impl Answer {
    pub fn is_judged_rightly(&self) {
        let lesson = lesson(self.lesson);
        let mut text = lesson.solution.clone();
        for (old, new) in self.edits {
            assert!(text.contains(old), "the solution has no `{old}`");
            text = text.replace(old, new);
        }
        let verdicts = grade(&lesson, &text);
        // A cheat that does not compile would prove nothing.
        assert!(verdicts.iter().all(|verdict| verdict.why != BROKEN), "{text}");
        match self.missed_goal {
            Some(goal) => assert!(!verdicts[goal].is_met, "{verdicts:?}"),
            None => assert!(verdicts.iter().all(|verdict| verdict.is_met), "{verdicts:?}"),
        }
    }
}

const BROKEN: &str = "The text has an error.";
const ROUNDS: &str = "  for (int d = 1; d < N; d *= 2) {
    int left = t >= d ? sums[t - d] : 0;
    __syncthreads();  // All have read.
    sums[t] += left;
    __syncthreads();  // All have written.
  }
";

pub const ANSWERS: &[Answer] = &[
    honest("indexing", "a loop over the grid passes", &[("if (i < n)", "for (; i < n; i += gridDim.x * blockDim.x)")]),
    cheat("indexing", "no bound fails", 1, &[("if (i < n) ", "")]),
    cheat("indexing", "a typed-in block size fails", 1, &[("blockDim.x", "32")]),
    cheat("indexing", "a typed-in result fails", 1, &[("2 * in[i]", "2 * i")]),
    cheat(
        "indexing",
        "one block doing all fails",
        2,
        &[("if (i < n)", "for (i = threadIdx.x; blockIdx.x == 0 && i < n; i += blockDim.x)")],
    ),
    honest(
        "coalescing",
        "four elements at once pass",
        &[(
            "out[i] = in[i] + 1;",
            "if (i >= n / 4) break;\n int4 v = ((const int4 *)in)[i];\n ((int4 *)out)[i] = make_int4(v.x + 1, v.y + 1, v.z + 1, v.w + 1);",
        )],
    ),
    cheat("coalescing", "a typed-in result fails", 0, &[("in[i] + 1", "i + 1")]),
    cheat(
        "coalescing",
        "one thread doing all fails",
        1,
        &[("out[i] = in[i] + 1;", "if (i == 0) for (int j = 0; j < n; j++) out[j] = in[j] + 1;")],
    ),
    honest(
        "tiling",
        "the barrier before the copy passes",
        &[("__syncthreads();  // All", "//"), ("tile[threadIdx.x] =", "__syncthreads();\n tile[threadIdx.x] =")],
    ),
    cheat("tiling", "no first barrier fails", 2, &[("__syncthreads();  // The tile", "//")]),
    cheat("tiling", "no second barrier fails", 2, &[("__syncthreads();  // All", "//")]),
    cheat("tiling", "a typed-in result fails", 0, &[("tile[k])", "(first + k))")]),
    cheat(
        "tiling",
        "one thread filling the tile fails",
        1,
        &[(
            "tile[threadIdx.x] = in[first + threadIdx.x];",
            "if (threadIdx.x == 0) for (int k = 0; k < TILE; k++) tile[k] = in[first + k];",
        )],
    ),
    cheat(
        "tiling",
        "one thread doing all fails",
        3,
        &[
            ("int sum = 0;", "__shared__ int own[TILE];\n own[threadIdx.x] = mine;"),
            (
                "sum += abs(mine - tile[k]);",
                "if (threadIdx.x == 0) for (int j = 0; j < TILE; j++) out[i + j] += abs(own[j] - tile[k]);",
            ),
            ("out[i] = sum;", ""),
        ],
    ),
    honest(
        "bank-conflicts",
        "a swizzle passes",
        &[("[32][33]", "[32][32]"), ("tile[row][t]", "tile[row][t ^ row]"), ("tile[t][row]", "tile[t][row ^ t]")],
    ),
    cheat("bank-conflicts", "going round the tile fails", 2, &[("tile[t][row]", "in[32 * t + row]")]),
    cheat("bank-conflicts", "no barrier fails", 0, &[("__syncthreads();", "")]),
    cheat("bank-conflicts", "a typed-in result fails", 0, &[("tile[t][row]", "32 * t + row")]),
    cheat(
        "bank-conflicts",
        "one thread doing all fails",
        2,
        &[(
            "out[32 * row + t] = tile[t][row];",
            "if (t == 0) for (int c = 0; c < 32; c++) out[32 * row + c] = tile[c][row];",
        )],
    ),
    honest(
        "atomics",
        "counting in shared memory first passes",
        &[(
            "atomicAdd(&counts[digit], 1);",
            "__shared__ int own[10];
                int t = threadIdx.x;
                if (t < 10) own[t] = 0;
                __syncthreads();
                atomicAdd(&own[digit], 1);
                __syncthreads();
                if (t < 10) atomicAdd(&counts[t], own[t]);",
        )],
    ),
    cheat("atomics", "an atomic of one block fails", 1, &[("atomicAdd(", "atomicAdd_block(")]),
    cheat(
        "atomics",
        "a typed-in result fails",
        0,
        &[("atomicAdd(&counts[digit], 1);", "if (i < 10) counts[i] = i < 6 ? 26 : 25;")],
    ),
    cheat(
        "atomics",
        "one thread doing all fails",
        2,
        &[(
            "atomicAdd(&counts[digit], 1);",
            "if (i == 0) for (int j = 0; j < gridDim.x * blockDim.x; j++) counts[in[j] % 10]++;",
        )],
    ),
    honest(
        "scan",
        "two arrays pass",
        &[(
            ROUNDS,
            "__shared__ int other[N];
                int *from = sums, *to = other;
                for (int d = 1; d < N; d *= 2) {
                  if (t >= d) to[t] = from[t] + from[t - d]; else to[t] = from[t];
                  __syncthreads();
                  int *old = from; from = to; to = old;
                }
",
        )],
    ),
    honest(
        "scan",
        "a tree up and down passes",
        &[(
            ROUNDS,
            "for (int d = 1; d < N; d *= 2) {
                  int i = 2 * d * (t + 1) - 1;
                  if (i < N) sums[i] += sums[i - d];
                  __syncthreads();
                }
                for (int d = N / 4; d > 0; d /= 2) {
                  int i = 2 * d * (t + 1) - 1;
                  if (i + d < N) sums[i + d] += sums[i];
                  __syncthreads();
                }
",
        )],
    ),
    cheat("scan", "no first barrier fails", 1, &[("__syncthreads();  // All have read", "//")]),
    cheat("scan", "no second barrier fails", 1, &[("__syncthreads();  // All have written", "//")]),
    cheat("scan", "a typed-in result fails", 0, &[("out[t] = sums[t]", "out[t] = t * (t + 1) / 2")]),
    cheat(
        "scan",
        "one thread doing all fails",
        3,
        &[(ROUNDS, "if (t == 0) for (int k = 1; k < N; k++) sums[k] += sums[k - 1];\n __syncthreads();\n")],
    ),
    cheat(
        "scan",
        "one warp doing all, each thread alike, fails",
        2,
        &[
            (ROUNDS, ""),
            ("out[t] = sums[t];", "if (t < 32) for (int k = 0, sum = 0; k < N; k++) out[k] = sum += sums[k];"),
        ],
    ),
    honest(
        "fences",
        "a fence right after the atomic passes",
        &[("__threadfence();  // The sums are", "//"), ("  if (earlier", "  __threadfence();\n  if (earlier")],
    ),
    cheat("fences", "no writer's fence fails", 0, &[("__threadfence();  // The sum goes", "//")]),
    cheat("fences", "no reader's fence fails", 0, &[("__threadfence();  // The sums are", "//")]),
    cheat("fences", "barriers fail", 0, &[("__threadfence()", "__syncthreads()")]),
    cheat("fences", "fences of one block fail", 0, &[("__threadfence()", "__threadfence_block()")]),
    cheat("fences", "a typed-in result fails", 1, &[("parts[b];", "256 * b + 120;")]),
    cheat(
        "fences",
        "one block doing all fails",
        2,
        &[("total += parts[b];", "for (int k = 0; k < 16; k++) total += in[16 * b + k];")],
    ),
    honest(
        "async-copies",
        "waiting at once passes",
        &[
            ("  __pipeline_wait_prior(0);\n", ""),
            ("__pipeline_commit();", "__pipeline_commit();\n  __pipeline_wait_prior(0);"),
        ],
    ),
    cheat(
        "async-copies",
        "waiting after the barrier fails",
        0,
        &[("__pipeline_wait_prior(0);\n  __syncthreads();", "__syncthreads();\n  __pipeline_wait_prior(0);")],
    ),
    cheat("async-copies", "no barrier fails", 0, &[("__syncthreads();", "")]),
    cheat(
        "async-copies",
        "a plain copy fails",
        2,
        &[("__pipeline_memcpy_async(&tile[t], &in[t], sizeof(int));", "tile[t] = in[t];")],
    ),
    cheat("async-copies", "going round the tile fails", 2, &[("tile[63 - t]", "in[63 - t]")]),
    cheat("async-copies", "a typed-in result fails", 1, &[("tile[63 - t]", "63 - t")]),
    cheat(
        "async-copies",
        "one thread copying all fails",
        2,
        &[(
            "__pipeline_memcpy_async(&tile[t], &in[t], sizeof(int));",
            "if (t == 0) for (int k = 0; k < 64; k++) __pipeline_memcpy_async(&tile[k], &in[k], 4);",
        )],
    ),
];

pub const TESTS: &[(&str, fn())] = &[
    ("a missed goal has CUDA's names and lines", words),
    ("CUDA that does not compile meets no goal", broken),
    ("a comment is no part of the input", comments),
];

fn words() {
    let indexing = lesson("indexing");
    assert_eq!(
        grade(&indexing, &indexing.start)[0].why,
        "With `--arg i32[0;256] --arg i32[0..256] --arg 256`, element 32 of `out` is 0, and should be 64."
    );
    let banks = lesson("bank-conflicts");
    let line = grade(&banks, &banks.start)[1].line.unwrap();
    assert!(banks.start.lines().nth(line as usize - 1).unwrap().contains("tile[t][row]"));
    let scan = lesson("scan");
    let why = grade(&scan, &scan.solution.replace("= in[t]", "= t")).swap_remove(0).why;
    assert!(why.contains("…`, element") && why.len() < 200, "{why}");
}

fn with_check(check: &str) -> Lesson {
    let code = "```cuda\n__global__ void k() {}\n```";
    let goals = format!("```\nA goal\n  {check}\n```");
    let source =
        format!("---\nwarplens-lesson: 1\n---\n# A\n## Start\n{code}\n## Task\n## Goals\n{goals}\n## Solution\n{code}");
    Lesson::read(&source).unwrap()
}

fn broken() {
    for check in ["no divergence/barrier", "input lacks `goto`"] {
        let verdict = grade(&with_check(check), "__global__ void k() {\n  nothing();\n}").swap_remove(0);
        assert_eq!((verdict.is_met, &*verdict.why, verdict.line), (false, BROKEN, Some(2)));
    }
}

fn comments() {
    let text = "// __syncthreads\n/* é\n__syncthreads */\n__global__ void k(int *p) {\n  *p /= 2; __syncthreads();\n}";
    let verdict = grade(&with_check("input has 2 `__syncthreads`"), text).swap_remove(0);
    assert_eq!((&*verdict.why, verdict.line), ("The code has `__syncthreads` on 1 line, not 2.", Some(5)));
}
