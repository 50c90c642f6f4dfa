//! Splits a lesson's file into its parts. Only headings and fences matter here: the prose is passed on as it is.

use super::{Fault, Free, Lesson, MAX_BYTES, VERSION, goals, patch};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use warplens_base::diagnostic::shortened;
use warplens_protocol::options::parse_comments;
use warplens_protocol::request::Language;

const SECTIONS: [&str; 5] = ["Start", "Task", "Goals", "Hints", "Solution"];
const MAX_HINTS: usize = 20;

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    place: Place,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Prose,
    Opens,
    Code,
    Closes,
}

struct Section<'a> {
    heading: Line<'a>,
    lines: &'a [Line<'a>],
}

impl Lesson {
    /// Reads the Markdown of a lesson. It stops at the first fault.
    pub fn read(source: &str) -> Result<Self, Fault> {
        if source.len() > MAX_BYTES {
            return Err(Fault::at(1, format!("a lesson may have at most {} KiB", MAX_BYTES / 1024)));
        }
        let mut lines = (1..).zip(source.trim_start_matches('\u{feff}').lines());
        let free = front_matter(&mut lines)?;
        let lines = find_fences(lines)?;
        let first = lines.iter().position(|line| !line.text.trim().is_empty()).unwrap_or(lines.len());
        let heading = lines[first..].split_first().and_then(|(line, rest)| Some((line.text.strip_prefix("# ")?, rest)));
        let Some((title, lines)) = heading.filter(|(title, _)| !title.trim().is_empty()) else {
            return Err(Fault::at(
                lines.get(first).map_or(1, |line| line.number),
                "a title such as `# Warps` is missing",
            ));
        };

        let (text, [start, task, goals, hints, solution]) = sections(lines)?;
        let end = lines.last().map_or(1, |line| line.number);
        let needed =
            |section: Option<_>, name| section.ok_or_else(|| Fault::at(end, format!("`## {name}` is missing")));
        let (start, task): (Section, Section) = (needed(start, "Start")?, needed(task, "Task")?);
        let (goals, solution): (Section, Section) = (needed(goals, "Goals")?, needed(solution, "Solution")?);

        let (fence, code) = start.listing()?;
        let language: Language = info(fence).parse().map_err(|why: String| Fault::at(fence.number, why))?;
        let code = joined(code);
        let mut options = goals::checked(parse_comments(&code)).map_err(|why| Fault::at(fence.number, why))?;
        options.language = Some(language);

        let mut remarks: Vec<Fault> = lines.iter().filter_map(misnamed_heading).collect();
        let mut hints = hints.map_or(Ok(Vec::new()), |section| section.items())?;
        let text = joined(text) + &start.rest(&mut hints, &mut remarks);
        let task = joined(task.lines) + &goals.rest(&mut hints, &mut remarks);
        let solved = solution.solution(&code, language, &mut remarks)?;
        remarks.sort_by_key(|remark| remark.line);
        Ok(Self {
            title: title.trim().into(),
            text,
            task,
            hints,
            explanation: joined(solution.lines),
            language,
            solution: solved,
            goals: goals::read(goals.listing()?.1, goals.heading.number, &options)?,
            start: code,
            remarks,
            free,
        })
    }
}

impl<'a> Line<'a> {
    /// Its words, if it is a heading of any level.
    fn heading(&self) -> Option<&'a str> {
        let words = self.text.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?;
        (self.place == Place::Prose).then_some(words.trim())
    }

    /// The one of [`SECTIONS`] that a heading such as `### hint 2` stands for.
    fn meant_section(&self) -> Option<&'static str> {
        let stem = |name: &'a str| name.trim_end_matches(|c: char| c.is_ascii_digit() || " :sS".contains(c));
        let words = stem(self.heading()?);
        SECTIONS.into_iter().find(|section| stem(section).eq_ignore_ascii_case(words))
    }
}

fn misnamed_heading(line: &Line) -> Option<Fault> {
    let meant = line.meant_section()?;
    let is_exact = line.text.strip_prefix("## ").map(str::trim) == Some(meant);
    (!is_exact).then(|| Fault::at(line.number, format!("`{}` is not `## {meant}`", shortened(line.text.trim()))))
}

/// The version comes first, so that a later format may change all the rest.
fn front_matter<'a>(lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<Free, Fault> {
    let mut next = || lines.next().map(|(number, text)| (number, text.trim()));
    let version = next().filter(|(_, text)| *text == "---").and_then(|_| next()?.1.strip_prefix("warplens-lesson:"));
    match version.and_then(|version| version.trim().parse::<u32>().ok()) {
        Some(1..=VERSION) => {}
        Some(version @ 1..) => {
            let message =
                format!("this lesson has format {version}, and needs a newer Warplens: this one reads {VERSION}");
            return Err(Fault::at(2, message));
        }
        _ => {
            return Err(Fault::at(1, format!("a lesson starts with the lines `---` and `warplens-lesson: {VERSION}`")));
        }
    }
    let mut free = Free::default();
    while let Some((number, text)) = next() {
        if text == "---" {
            return Ok(free);
        }
        // Other keys may be for a course's own site.
        for word in text.strip_prefix("free:").unwrap_or_default().split([',', ' ']).filter(|word| !word.is_empty()) {
            match word {
                "chip" => free.chip = true,
                "specialize" => free.specialize = true,
                _ => return Err(Fault::at(number, "`free` takes `chip` and `specialize`")),
            }
        }
    }
    Err(Fault::at(1, "no second `---` closes this one"))
}

fn find_fences<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<Vec<Line<'a>>, Fault> {
    let (mut found, mut open) = (Vec::new(), None::<(usize, &str)>);
    for (number, text) in lines {
        let rest = text.trim_start_matches(if text.starts_with('~') { '~' } else { '`' });
        let marks = &text[..text.len() - rest.len()];
        let place = match open {
            Some((_, opening)) if marks.starts_with(opening) && rest.trim().is_empty() => Place::Closes,
            Some(_) => Place::Code,
            None if marks.len() >= 3 && !rest.contains('`') => Place::Opens,
            None => Place::Prose,
        };
        match place {
            Place::Opens => open = Some((number, marks)),
            Place::Closes => open = None,
            _ => {}
        }
        found.push(Line { number, text, place });
    }
    open.map_or(Ok(found), |(number, _)| Err(Fault::at(number, "this block of code is never closed")))
}

/// The text, and then the parts in the order of [`SECTIONS`]. A heading of another name is a part of the prose.
fn sections<'a>(lines: &'a [Line<'a>]) -> Result<(&'a [Line<'a>], [Option<Section<'a>>; 5]), Fault> {
    let (mut found, mut end) = ([const { None }; 5], lines.len());
    for (at, &heading) in lines.iter().enumerate().rev().filter(|(_, line)| line.place == Place::Prose) {
        let name = heading.text.strip_prefix("## ").map(str::trim);
        let Some(index) = SECTIONS.iter().position(|&section| Some(section) == name) else { continue };
        if let Some(later) = found[index].replace(Section { heading, lines: &lines[at + 1..end] }) {
            return Err(Fault::at(later.heading.number, format!("there is already a `## {}`", SECTIONS[index])));
        }
        end = at;
    }
    Ok((&lines[..end], found))
}

impl<'a> Section<'a> {
    /// The fence and the lines of each block of code.
    fn listings(&self) -> impl Iterator<Item = (Line<'a>, &'a [Line<'a>])> {
        let blocks = self.lines.chunk_by(|_, next| next.place == Place::Code);
        blocks.filter(|block| block[0].place == Place::Opens).map(|block| (block[0], &block[1..]))
    }

    fn listing(&self) -> Result<(Line<'a>, &'a [Line<'a>]), Fault> {
        let missing = || Fault::at(self.heading.number, format!("`{}` has no block of code", self.name()));
        self.listings().next().ok_or_else(missing)
    }

    /// The prose round the first block of code. What stands under a heading such as `## Hint` joins the hints instead.
    fn rest(&self, hints: &mut Vec<String>, remarks: &mut Vec<Fault>) -> String {
        let at = |place| self.lines.iter().position(|line| line.place == place);
        let Some((opens, closes)) = at(Place::Opens).zip(at(Place::Closes)) else { return String::new() };
        let mut prose = String::new();
        let sides = [&self.lines[..opens], &self.lines[closes + 1..]];
        for part in sides.into_iter().flat_map(|side| side.chunk_by(|_, next| next.heading().is_none())) {
            if part[0].meant_section() == Some("Hints") {
                let section = Section { heading: part[0], lines: &part[1..] };
                hints.extend(section.items().unwrap_or_else(|_| Vec::from([joined(section.lines)])));
                continue;
            }
            if let Some(fence) = part.iter().find(|line| line.place == Place::Opens) {
                let message = format!("only the first block of `{}` counts, so this one is just shown", self.name());
                remarks.push(Fault::at(fence.number, message));
            }
            prose += "\n";
            prose += &joined(part);
        }
        prose
    }

    /// The code that solves the lesson. A block of another language only illustrates it, if there is a better one.
    fn solution(&self, start: &str, language: Language, remarks: &mut Vec<Fault>) -> Result<String, Fault> {
        let read = |(fence, code)| if info(fence) == "diff" { patch::apply(start, code) } else { Ok(joined(code)) };
        let is_foreign = |fence| match info(fence) {
            "c" | "cpp" | "c++" => language != Language::Cuda,
            name => name.parse().is_ok_and(|named: Language| named != language),
        };
        let first = self.listing()?;
        if !is_foreign(first.0) {
            return read(first);
        }
        match self.listings().find(|&(fence, _)| !is_foreign(fence)).map(read) {
            Some(Ok(solution)) => return Ok(solution),
            Some(Err(fault)) => remarks.push(fault),
            None => {}
        }
        let (found, wanted) = (info(first.0), language.name());
        let message = format!("this block of `{found}` is taken as the solution, though the start is `{wanted}`");
        remarks.push(Fault::at(first.0.number, message));
        read(first)
    }

    fn name(&self) -> &'a str {
        self.heading.text.trim()
    }

    /// The items of a list, each without its mark and its indentation.
    fn items(&self) -> Result<Vec<String>, Fault> {
        let (mut items, mut indent) = (Vec::<String>::new(), 0);
        // Under any other item, a `*` starts a list within that hint.
        let first_mark = self.lines.iter().find_map(list_item).map(|(mark, _)| mark);
        for line in self.lines {
            let item = list_item(line).filter(|&(mark, _)| matches!(mark, ". " | "- ") || Some(mark) == first_mark);
            let after_mark = item.map(|(_, words)| words);
            match (after_mark, items.last_mut()) {
                (Some(first), _) => {
                    indent = line.text.len() - first.len();
                    items.push(first.into());
                }
                (None, Some(item)) => {
                    let spaces = line.text.len() - line.text.trim_start_matches(' ').len();
                    item.extend(["\n", &line.text[spaces.min(indent)..]]);
                }
                (None, None) if line.text.trim().is_empty() => {}
                (None, None) => {
                    let message = format!("the hints are a list, and `{}` is no item of one", shortened(line.text));
                    return Err(Fault::at(line.number, message));
                }
            }
            if items.len() > MAX_HINTS {
                return Err(Fault::at(line.number, format!("a lesson may have at most {MAX_HINTS} hints")));
            }
        }
        Ok(items)
    }
}

/// The mark of an item, without its number, and the words after it.
fn list_item<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    let rest = line.text.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[&str] = if rest.len() < line.text.len() { &[". ", ") "] } else { &["- ", "* ", "+ "] };
    rest.split_at_checked(2).filter(|(mark, _)| line.place == Place::Prose && marks.contains(mark))
}

fn info<'a>(fence: Line<'a>) -> &'a str {
    fence.text.trim_start_matches(['`', '~']).trim()
}

fn joined(lines: &[Line]) -> String {
    lines.iter().flat_map(|line| [line.text, "\n"]).collect()
}
