//! The input languages, and what is known of each without reading it. The page and the smallest checker know a
//! language by this alone.

use crate::request::Stage;
use alloc::string::String;
use alloc::vec::Vec;
use core::str::FromStr;
use serde::{Deserialize, Serialize};
use warplens_base::input::{Foreign, after_comments};

/// A language that can be pasted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// LLVM IR, or the dumps of LLVM's passes.
    #[default]
    Llvm,
    /// MLIR, in its custom or its generic form, or the dumps of its passes.
    Mlir,
    /// The language of MimIR.
    Mim,
    /// A whole module of NVIDIA's PTX.
    Ptx,
    /// CUDA C++, which Clang compiles first.
    Cuda,
    /// LLVM's Machine IR: a `.mir` file, or a function as llc prints it.
    Mir,
}

/// What llc starts each machine function with in a log. Its name follows.
pub const MACHINE_CODE: &str = "# Machine code for function ";

/// What llc's verifier starts each complaint with.
pub const BAD_MACHINE_CODE: &str = "*** Bad machine code: ";

/// The facts of one language.
pub struct Profile {
    /// Whose they are.
    pub language: Language,
    name: &'static str,
    extension: &'static str,
    title: &'static str,
    comment: &'static str,
    /// Whether a line of code starts as only this language's do.
    pub starts_line: fn(&str) -> bool,
    /// Its pipeline, in order.
    pub steps: &'static [Step],
    /// The first stage that is LLVM IR. Those before it are the language's own. It is not among the steps of
    /// a language that is not lowered.
    pub base: Stage,
    /// What a clean report has looked at.
    pub checked: &'static str,
    /// What more it has looked at with a chip.
    pub checked_for_chip: &'static str,
    /// What it says nothing of.
    pub unchecked: &'static str,
    /// A limit of the check that is stated whatever is found.
    pub caveat: Option<&'static str>,
    /// How a text names its chip.
    pub chip_hint: &'static str,
}

/// A stage, as the page presents it.
#[derive(PartialEq)]
pub struct Step {
    /// What to ask for.
    pub stage: Stage,
    /// On its button.
    pub label: &'static str,
    /// In the button's tooltip.
    pub title: &'static str,
}

const INPUT: Step = Step { stage: Stage::Input, label: "Input", title: "The text, printed again" };
const REPLACED: Step =
    Step { stage: Stage::Replaced, label: "Replaced", title: "With the values and launch sizes in place" };
const FOLDED: Step = Step { stage: Stage::Folded, label: "Folded", title: "With what has become constant worked out" };
const PTX: Step = Step { stage: Stage::Ptx, label: "PTX", title: "The code for the chip" };

/// In the order of [`Language::ALL`].
static PROFILES: [Profile; Language::ALL.len()] = [
    Profile {
        language: Language::Llvm,
        name: "llvm",
        extension: "ll",
        title: "LLVM IR",
        comment: ";",
        starts_line: starts_as_llvm,
        steps: &[INPUT, REPLACED, FOLDED, PTX],
        base: Stage::Input,
        checked: "Syntax, names, types, dominance, calls, convergence tokens and evident divergence at barriers.",
        checked_for_chip: "Intrinsics, inline assembly, address spaces and resources",
        unchecked: "The inside of debug info.",
        caveat: None,
        chip_hint: "`\"target-cpu\"`, or a comment such as `; warplens: --chip sm_80`",
    },
    Profile {
        language: Language::Mlir,
        name: "mlir",
        extension: "mlir",
        title: "MLIR",
        comment: "//",
        starts_line: starts_as_mlir,
        steps: &[
            INPUT,
            Step { stage: Stage::Outlined, label: "Outlined", title: "With the body of each gpu.launch as a kernel" },
            Step { stage: Stage::ControlFlow, label: "Branches", title: "With scf as branches between blocks" },
            Step {
                stage: Stage::HostData,
                label: "OpenACC",
                title: "With the data directives as calls of the runtime",
            },
            Step {
                stage: Stage::LlvmDialect,
                label: "LLVM dialect",
                title: "With what can be lowered in the llvm dialect",
            },
            Step {
                stage: Stage::Translated,
                label: "LLVM IR",
                title: "The module of the function in the graph, as LLVM IR",
            },
            REPLACED,
            FOLDED,
            PTX,
        ],
        base: Stage::Translated,
        checked: "Syntax, names, types, dominance, regions, symbols, targets and the rules of common ops.",
        checked_for_chip: "NVVM ops, memory spaces and resources",
        unchecked: "The finer rules of rare ops.",
        caveat: None,
        chip_hint: "A target such as `#nvvm.target<chip = \"sm_80\">`",
    },
    Profile {
        language: Language::Mim,
        name: "mim",
        extension: "mim",
        title: "Mim",
        comment: "//",
        starts_line: starts_as_mim,
        steps: &[
            INPUT,
            Step { stage: Stage::Kernels, label: "Kernels", title: "The launched kernels, as LLVM IR" },
            REPLACED,
            FOLDED,
            PTX,
        ],
        base: Stage::Kernels,
        checked: "Syntax, and the memory tokens of each `gpu.launch` and of `main`.",
        checked_for_chip: "The lowered kernels",
        unchecked: "Types at large, and whether each token is used once.",
        caveat: Some("Mim is not type-checked here, so MimIR may reject a text that passes."),
        chip_hint: "A comment such as `// warplens: --chip sm_80`",
    },
    Profile {
        language: Language::Ptx,
        name: "ptx",
        extension: "ptx",
        title: "PTX",
        comment: "//",
        starts_line: starts_as_ptx,
        steps: &[
            INPUT,
            Step { stage: Stage::Lifted, label: "LLVM IR", title: "The module, lifted to LLVM IR" },
            REPLACED,
            FOLDED,
            PTX,
        ],
        base: Stage::Lifted,
        checked: "Syntax, names, the modifiers and operand types of instructions, and evident divergence at barriers.",
        checked_for_chip: "Instructions, special registers and resources",
        unchecked: "The forms that a warning names, some finer rules of ptxas, and the registers that it gives a kernel.",
        caveat: None,
        chip_hint: "A directive such as `.target sm_80`",
    },
    Profile {
        language: Language::Cuda,
        name: "cuda",
        extension: "cu",
        title: "CUDA C++",
        comment: "//",
        // Its first word decides, in `guess`.
        starts_line: |_| false,
        steps: &[
            INPUT,
            Step { stage: Stage::Lifted, label: "LLVM IR", title: "What Clang makes of the kernels" },
            REPLACED,
            FOLDED,
            PTX,
        ],
        base: Stage::Lifted,
        checked: "All that Clang checks, and evident divergence at barriers.",
        checked_for_chip: "Intrinsics, inline assembly, address spaces and resources",
        unchecked: "What only the host's side compiles, until the program is run.",
        caveat: None,
        chip_hint: "A comment such as `// warplens: --chip sm_80`",
    },
    Profile {
        language: Language::Mir,
        name: "mir",
        extension: "mir",
        title: "Machine IR",
        comment: "#",
        starts_line: starts_as_mir,
        steps: &[INPUT],
        base: Stage::Llvm,
        // No report of it is clean, since a note always says this.
        checked: "Convergence tokens.",
        checked_for_chip: "",
        unchecked: "All else.",
        caveat: None,
        chip_hint: "Machine IR is checked for no chip",
    },
];

impl Language {
    /// In the order in which a text is tried against them.
    pub const ALL: [Self; 6] = [Self::Llvm, Self::Mlir, Self::Mim, Self::Ptx, Self::Cuda, Self::Mir];

    /// All that is known of it.
    pub fn profile(self) -> &'static Profile {
        &PROFILES[self as usize]
    }

    /// As in `--language`, and after the fence of a block of code.
    pub fn name(self) -> &'static str {
        self.profile().name
    }

    /// Of its files, without the dot.
    pub fn extension(self) -> &'static str {
        self.profile().extension
    }

    /// What starts a comment that runs to the end of its line.
    pub fn comment(self) -> &'static str {
        self.profile().comment
    }

    /// As in a sentence.
    pub fn title(self) -> &'static str {
        self.profile().title
    }

    /// A language's name counts as an extension too.
    pub fn of_extension(extension: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|language| [language.extension(), language.name()].contains(&extension))
    }

    /// The language that only a line of code which starts like this one can be in.
    pub fn of_line(line: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|language| (language.profile().starts_line)(line))
    }

    /// The first line that only one language could start with decides. Failing that, LLVM IR has no `//` comments.
    pub fn guess(text: &str) -> Self {
        if starts_as_ptx(after_comments(text)) {
            return Self::Ptx;
        }
        if matches!(Foreign::of(text), Some((Foreign::Cuda, _))) {
            return Self::Cuda;
        }
        let mut fallback = Self::Llvm;
        for line in text.trim_start_matches('\u{feff}').lines().map(str::trim) {
            if line.starts_with("//") {
                fallback = Self::Mlir;
            } else if let Some(language) = Self::of_line(line) {
                return language;
            }
        }
        fallback
    }
}

impl FromStr for Language {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|language| language.name() == name).ok_or_else(|| {
            let [others @ .., last] = Self::ALL.map(Self::name);
            alloc::format!("the language is `{}` or `{last}`", others.join("`, `"))
        })
    }
}

impl PartialEq for Profile {
    fn eq(&self, other: &Self) -> bool {
        self.language == other.language
    }
}

impl Profile {
    /// The stages that are still in the language itself, in order. LLVM IR has none.
    pub fn own_stages(&self) -> Vec<Stage> {
        self.steps.iter().map(|step| step.stage).take_while(|&stage| stage != self.base).collect()
    }

    /// Whether the stage comes before LLVM IR, so that values and folding have no effect on it.
    pub fn is_own(&self, stage: Stage) -> bool {
        self.own_stages().contains(&stage)
    }

    /// Whether it is turned into LLVM IR, and so can be specialized, run and emitted.
    pub fn is_lowered(&self) -> bool {
        self.base != Stage::Llvm
    }

    /// Whether it is lowered in steps that can each be listed.
    pub fn has_lowering_steps(&self) -> bool {
        self.base == Stage::Translated
    }

    /// Whether the stage is one of those steps, or their input.
    pub fn is_lowering_step(&self, stage: Stage) -> bool {
        self.has_lowering_steps() && self.is_own(stage)
    }

    /// Its input is drawn as the host and the device, and its later stages are its kernels.
    pub fn has_boundary(&self) -> bool {
        self.base == Stage::Kernels
    }

    /// Its input is drawn as the LLVM IR that it gives, which has the same blocks.
    pub fn is_drawn_as_llvm(&self) -> bool {
        matches!(self.base, Stage::Input | Stage::Lifted)
    }

    /// What a stage is listed in.
    pub fn language_of(&self, stage: Stage) -> Language {
        match stage {
            Stage::Ptx => Language::Ptx,
            _ if self.is_own(stage) => self.language,
            _ => Language::Llvm,
        }
    }
}

/// The name that a line starts with, and the rest.
pub fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) =
        line.split_at(line.find(|c: char| !c.is_alphanumeric() && !"_.$".contains(c)).unwrap_or(line.len()));
    (word, rest.trim_start())
}

/// What follows the `=` of a line that defines names with this sigil.
fn definition(line: &str, sigil: char) -> Option<&str> {
    Some(line.strip_prefix(sigil)?.split_once('=')?.1.trim_start())
}

fn starts_as_llvm(line: &str) -> bool {
    let (word, rest) = first_word(line);
    let is_numbered = line.get(1..).is_some_and(|name| name.starts_with(|c: char| c.is_ascii_digit()));
    // In PTX, `@` starts a guard.
    line.starts_with([';', '@']) && !line.starts_with("@%") && !line.starts_with("@!")
        || definition(line, '$').is_some_and(|value| first_word(value).0 == "comdat")
        || ["define", "declare", "target", "source_filename", "attributes"].contains(&word)
        || word == "module" && first_word(rest).0 == "asm"
        || definition(line, '%').is_some_and(|value| first_word(value).0 == "type")
        || definition(line, '!').is_some_and(|value| is_numbered || value.starts_with("!{"))
}

fn starts_as_mlir(line: &str) -> bool {
    let op = definition(line, '%').unwrap_or(line);
    let (name, rest) = first_word(op.strip_prefix('"').unwrap_or(op));
    let has_dialect = name.starts_with(char::is_alphabetic) && name.trim_end_matches('.').contains('.');
    // LLVM's labels have dots too, as in `for.body:`.
    let is_label = op.len() == line.len() && rest.trim_start_matches('"').starts_with(':');
    // `#` starts a comment of YAML too, as in `#RUN: llc -march=amdgcn`.
    let defined = line.strip_prefix(['#', '!']).and_then(|rest| rest.split_once('='));
    let is_alias = defined.is_some_and(|(name, _)| !name.trim_end().contains([' ', ':']));
    name == "module"
        || has_dialect && !is_label && !starts_as_ptx(line) && name.split('.').next() != Some("bb")
        || line.starts_with("{-#")
        || is_alias
}

fn starts_as_mim(line: &str) -> bool {
    const KEYWORDS: &[&str] = &[
        "plugin", "import", "fun", "con", "lam", "let", "axm", "rec", "rule", "extern", "pub", "anx", "mod", "priv",
        "use", "norm", "nom", "mutual", "ccon", "cfun",
    ];
    // Older Mim has a dot before its keywords, but no statement of it starts with `.extern`.
    let is_keyword = KEYWORDS.contains(&first_word(line.strip_prefix('.').unwrap_or(line)).0);
    line.starts_with("/*") || is_keyword && !starts_as_ptx(line)
}

fn starts_as_mir(line: &str) -> bool {
    // A label of LLVM IR may be `name:` too, with at most a comment after it.
    let has_name = line.strip_prefix("name: ").is_some_and(|name| !name.trim_start().starts_with(';'));
    let is_block = line.strip_prefix("bb.").is_some_and(|number| number.starts_with(|c: char| c.is_ascii_digit()));
    has_name || is_block || ["--- |", MACHINE_CODE, BAD_MACHINE_CODE].iter().any(|start| line.starts_with(start))
}

fn starts_as_ptx(line: &str) -> bool {
    const DIRECTIVES: &[&str] =
        &[".version", ".target", ".address_size", ".visible", ".weak", ".extern", ".entry", ".func", ".reg"];
    // No op of MLIR ends in `;`.
    let (word, code) = (first_word(line).0, line.split(['\n', '/']).next().unwrap_or_default());
    let has_modifier = word.starts_with(char::is_lowercase) && word.contains('.');
    DIRECTIVES.contains(&word) || (has_modifier || line.starts_with("@%")) && code.trim_end().ends_with(';')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_are(language: Language, texts: &[&str]) {
        texts.iter().for_each(|text| assert_eq!(Language::guess(text), language, "{text}"));
    }

    #[test]
    fn each_language_has_its_own_profile() {
        assert_eq!(Language::ALL.map(|language| language.profile().language), Language::ALL);
    }

    #[test]
    fn llvm_ir_is_known_by_any_first_line() {
        all_are(
            Language::Llvm,
            &[
                "",
                "; func.func @f()",
                "module asm \"nop\"",
                "%struct.pair = type { i32, i32 }",
                "%\"class.a\" = type opaque",
                "!0 = !DIFile(filename: \"a.c\", directory: \"\")",
                "!llvm.ident = !{}",
                "$f.g = comdat any",
                "// Copied from a forum.\ndefine void @f() {",
                "for.body:\n  %x = add i32 1, 2",
                "\"for.end\":",
            ],
        );
    }

    #[test]
    fn mlir_is_known_by_any_first_line() {
        all_are(
            Language::Mlir,
            &[
                "// Nothing yet.",
                "\u{feff}module {}",
                "module\n{}",
                "#map = affine_map<(d0) -> (d0)>",
                "!pointer = !llvm.ptr",
                "!row=memref<4xf32>",
                "// let it be\n\"builtin.module\"() ({",
                "tt.func public @f() {",
                "%c = arith.constant 1 : i32",
                "%a:2, %b = \"test.op\"() : () -> (i1, i1, i1)",
                "%t = gpu.subgroup_id : index",
                "{-# dialect_resources: {} #-}",
            ],
        );
    }

    #[test]
    fn ptx_is_known_by_its_first_directive() {
        all_are(
            Language::Ptx,
            &["//\n// Generated\n//\n\n.version 8.0", "/* a\nb.c */ .target sm_80", ".extern .func f();"],
        );
    }

    #[test]
    fn ptx_is_known_by_a_bare_instruction() {
        all_are(Language::Ptx, &["add.s32 %r1, %r2, 1; // one more", "$L__BB0_1:\n  @%p1 bra $L__BB0_1;"]);
    }

    #[test]
    fn machine_ir_is_known_in_each_of_its_forms() {
        all_are(
            Language::Mir,
            &[
                "# RUN: llc -mtriple=amdgcn %s\n--- |\n  define void @f() {",
                "---\nname:   f",
                "#RUN: llc -march=amdgcn %s\n#CHECK:%0 = COPY\n--- |- # IR\n  define void @f() {",
                "# After Greedy Register Allocator\n# Machine code for function f: NoPHIs",
                "bb.0 (%ir-block.0):",
            ],
        );
        all_are(Language::Llvm, &["name:  ; preds = %0\n  ret void", "---\ndefine void @f() {"]);
    }

    #[test]
    fn mim_is_known_by_any_first_line() {
        all_are(
            Language::Mim,
            &[
                "// RUN: mim\nplugin core;",
                ".plugin core;",
                "/* a.b */",
                "axm %foo.bar: Nat;",
                "extern con f() = g;",
                "pub mod foo",
                "use core.ops.n;",
                "ccon exit Nat;",
            ],
        );
    }
}
