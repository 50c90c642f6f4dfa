//! The lines with which the tools of LLVM and MLIR announce a dump.

use warplens_protocol::request::Language;

/// When a dump was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// No pass has run, or the IR has no header.
    Start,
    /// The pass is about to run.
    Before,
    /// The pass has run.
    After,
    /// The pass has run, and it or the verifier after it gave an error.
    Failed,
    /// The pass changed nothing, and no IR follows.
    Omitted,
    /// The pass deleted the loop or the functions that it ran on. The whole module may follow.
    Deleted,
    /// A pass manager, or a function that was filtered out.
    Ignored,
}

/// What the line above a dump says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header<'a> {
    /// When the dump was made.
    pub moment: Moment,
    /// Its name, as it is written there.
    pub pass: &'a str,
    /// What the pass ran on, as LLVM puts it: `[module]`, `f`, `(f, g)` or `loop %l in function f`. For MLIR it is `[module]` or
    /// a symbol's name. May be empty.
    pub unit: &'a str,
}

const OPENINGS: [(&str, Moment); 7] = [
    ("IR Dump After ", Moment::After),
    ("IR Dump Before ", Moment::Before),
    ("IR Dump At Start", Moment::Start),
    ("IR Pass ", Moment::Ignored),
    ("IR Deleted After ", Moment::Deleted),
    ("Dump of IR Before Last Pass ", Moment::Before),
    ("Dump of Module IR Before Last Pass ", Moment::Before),
];

const ENDINGS: [(&str, Option<Moment>); 7] = [
    (" omitted because no change", Some(Moment::Omitted)),
    (" filtered out", Some(Moment::Ignored)),
    (" Filtered Out", Some(Moment::Ignored)),
    (" ignored", Some(Moment::Ignored)),
    (" (invalidated)", Some(Moment::Deleted)),
    (" invalidated", Some(Moment::Deleted)),
    (" Started", None),
];

const MLIR_OPENING: &str = "// -----// IR Dump ";

/// Whether any line is the header of a dump.
pub fn has_header(text: &str) -> bool {
    language_of_headers(text).is_some()
}

/// LLVM IR or MLIR, by the tool whose headers the text has.
pub fn language_of_headers(text: &str) -> Option<Language> {
    let has = |opening: &str| {
        // The search for one byte is fast, and ordinary code seldom has these.
        let mut starts = text.match_indices(char::from(opening.as_bytes()[0])).map(|(at, _)| at);
        starts.any(|at| {
            text[at..].starts_with(opening) && {
                let before = text[..at].trim_end_matches([';', '#', ' ', '\u{feff}']);
                (before.is_empty() || before.ends_with('\n'))
                    && text[at..].lines().next().and_then(Header::read).is_some()
            }
        })
    };
    if has("*** ") { Some(Language::Llvm) } else { has(MLIR_OPENING).then_some(Language::Mlir) }
}

impl<'a> Header<'a> {
    /// For code that comes before the first header.
    pub const INPUT: Self = Self { moment: Moment::Start, pass: "", unit: "" };
    /// For the tool's own result.
    pub const OUTPUT: Self = Self { moment: Moment::Start, pass: "Output", unit: "" };

    /// Absent for any other line.
    pub fn read(line: &'a str) -> Option<Self> {
        let line = line.trim_start_matches([';', '#', ' ', '\u{feff}']);
        if let Some(title) = line.strip_prefix(MLIR_OPENING) {
            return Self::of_mlir(title.split_once(" //----- //")?.0);
        }
        let (title, after) = line.strip_prefix("*** ")?.split_once(" ***")?;
        let (title, moment) =
            OPENINGS.iter().find_map(|&(start, moment)| Some((title.strip_prefix(start)?, moment)))?;
        let ending = ENDINGS.iter().find_map(|&(end, moment)| Some((title.strip_suffix(end)?, moment)));
        let (title, said) = ending.unwrap_or((title, None));
        let named_after = after.trim().strip_prefix("(function: ").and_then(|rest| rest.strip_suffix(')'));
        // The legacy pass manager's titles are prose, and end with the pass's flag in parentheses.
        let is_prose = |&(_, unit): &(&str, &str)| unit.ends_with(')') && !unit.starts_with('(');
        let parts = title.split_once(" on ").filter(|parts| !is_prose(parts));
        let (pass, unit) = parts.unwrap_or((title, named_after.unwrap_or_default()));
        Some(Self { moment: said.unwrap_or(moment), pass, unit })
    }

    /// From a title such as `After CSE (cse) ('func.func' operation: @f)`. That of a failure has `Failed` after the name.
    fn of_mlir(title: &'a str) -> Option<Self> {
        let (moment, title) = title.split_once(' ')?;
        let (pass, unit) = match title.split_once(" ('") {
            Some((pass, op)) => (pass, op.split_once(": @").map_or("[module]", |(_, name)| name.trim_end_matches(')'))),
            None => (title, ""),
        };
        match (moment, pass.split_once(" Failed")) {
            ("After", Some((pass, _))) => Some(Self { moment: Moment::Failed, pass, unit }),
            ("After", None) => Some(Self { moment: Moment::After, pass, unit }),
            ("Before", _) => Some(Self { moment: Moment::Before, pass, unit }),
            _ => None,
        }
    }

    /// The start of the dump, if it is on the header's line. `llc` ends no line after the header of a call-graph pass.
    pub(crate) fn code_on_line(line: &'a str) -> Option<&'a str> {
        let (_, title) = line.split_once("*** ")?;
        let (_, after) = title.split_once(" ***")?;
        after.starts_with(|first: char| first == ';' || first.is_ascii_alphabetic()).then_some(after)
    }

    pub(crate) fn function_of_loop(&self) -> Option<&'a str> {
        Some(self.unit.strip_prefix("loop ")?.rsplit_once(" in function ")?.1)
    }
}

#[cfg(test)]
mod tests {
    use super::Moment::*;
    use super::*;

    #[test]
    fn each_form_is_read() {
        let cases = [
            ("; *** IR Dump After SROAPass on k ***", After, "SROAPass", "k"),
            ("*** IR Dump Before InlinerPass on (f, g) ***\r", Before, "InlinerPass", "(f, g)"),
            ("; *** IR Dump After P on loop %l in function k (invalidated) ***", Deleted, "P", "loop %l in function k"),
            ("*** IR Dump After P on [module] omitted because no change ***", Omitted, "P", "[module]"),
            ("*** IR Pass LoopDeletionPass invalidated ***", Deleted, "LoopDeletionPass", ""),
            ("*** IR Pass PassManager<Function> on k ignored ***", Ignored, "PassManager<Function>", "k"),
            ("*** IR Dump After Work on loops (flag) *** (function: k)", After, "Work on loops (flag)", "k"),
            ("# *** IR Dump After Selection (isel) ***:", After, "Selection (isel)", ""),
            ("*** IR Dump After Selection (isel) on k ***", After, "Selection (isel)", "k"),
            ("// -----// IR Dump Before CSE (cse) //----- //", Before, "CSE (cse)", ""),
            ("// -----// IR Dump After CSE (cse) ('func.func' operation: @f) //----- //", After, "CSE (cse)", "f"),
            ("// -----// IR Dump After P Failed (p) ('builtin.module' operation) //----- //", Failed, "P", "[module]"),
            ("*** IR Dump At Start ***", Start, "", ""),
        ];
        for (line, moment, pass, unit) in cases {
            assert_eq!(Header::read(line), Some(Header { moment, pass, unit }), "{line}");
        }
        assert_eq!(Header::read("; CHECK: *** IR Dump After P on k ***"), None);
    }
}
