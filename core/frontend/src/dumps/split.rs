//! Cuts a tool's output into dumps at their headers, and hands each to the reader of its language.

use super::Readers;
use super::header::{Header, Moment};
use super::reader::Dump;
use alloc::vec::Vec;
use warplens_base::diagnostic::Span;

pub(super) fn split<'a>(text: &'a str, readers: &mut Readers<'a>) -> Vec<Dump<'a>> {
    let mut splitter = Splitter { text, readers, dumps: Vec::new() };
    let (mut open, mut lines) = (None, Vec::new());
    for line in text.lines() {
        let Some(header) = Header::read(line) else {
            lines.push(line);
            continue;
        };
        splitter.close(open, &lines);
        let code = Header::code_on_line(line);
        open = Some((header, &line[..line.len() - code.map_or(0, str::len)]));
        lines.clear();
        lines.extend(code);
    }
    splitter.close(open, &lines);
    splitter.dumps
}

struct Splitter<'a, 'b> {
    text: &'a str,
    readers: &'b mut Readers<'a>,
    dumps: Vec<Dump<'a>>,
}

impl<'a> Splitter<'a, '_> {
    /// `open` is the header above the lines, with its own line.
    fn close(&mut self, open: Option<(Header<'a>, &'a str)>, lines: &[&'a str]) {
        let Some((header, title)) = open else { return self.add_unnamed("", lines) };
        // The tool's own result may follow the last dump.
        let end = self.readers.main.output_start(&header, lines).unwrap_or(lines.len());
        self.add(header, title, &lines[..end]);
        self.add_unnamed("Output", &lines[end..]);
    }

    fn add_unnamed(&mut self, pass: &'a str, lines: &[&'a str]) {
        if let Some(first) = lines.first() {
            self.add(Header { moment: Moment::Start, pass, unit: "" }, first, lines);
        }
    }

    fn add(&mut self, header: Header<'a>, title: &str, lines: &[&'a str]) {
        let first = lines.iter().copied().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let reader = self.readers.claiming(first);
        let mut dump = Dump::empty(reader.language(), header, Span::of(title, self.text));
        if !matches!(header.moment, Moment::Omitted | Moment::Ignored) {
            reader.read(&mut dump, lines);
        }
        if header.moment != Moment::Start || dump.has_code() || dump.unread.is_some() {
            self.dumps.push(dump);
        }
    }
}
