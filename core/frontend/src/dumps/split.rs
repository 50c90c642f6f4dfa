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
        let (mut header, mut title) =
            open.unwrap_or((Header::INPUT, lines.first().copied().unwrap_or(&self.text[..0])));
        let Readers { main, later } = &*self.readers;
        let of_later = later.as_ref().map(|reader| reader.further_dumps(&header, lines));
        let further = of_later.filter(|dumps| !dumps.is_empty()).unwrap_or_else(|| main.further_dumps(&header, lines));
        let mut start = 0;
        for (end, next) in further {
            self.add(header, title, &lines[start..end]);
            (header, title, start) = (next, lines[end], end);
        }
        self.add(header, title, &lines[start..]);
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
