//! Reads the lines of the core's SVG. Of a large picture the page holds only the parts near the view, since a browser takes
//! most of a second to lay out thousands of blocks.

use super::camera::Pair;
use std::fmt::Write;
use std::ops::{Range, RangeInclusive};

const BLOCK: &str = r#"<g class="block" "#;
/// With more blocks than this near the view they are too small to read, and only their outlines are drawn.
const MOST_DRAWN_BLOCKS: usize = 100;
/// Of the lines, frames and shades beside those outlines.
const MOST_OTHER_PARTS: usize = 1000;

/// The top left and the bottom right, from the picture's corner.
pub type Area = [Pair; 2];

#[derive(Default)]
pub struct Parts {
    /// Of the picture's corner, in its own coordinates.
    origin: Pair,
    all: Vec<Part>,
}

struct Part {
    bytes: Range<usize>,
    /// Absent if it is always drawn.
    area: Option<Area>,
    /// Of the source, if it is a block.
    lines: Option<RangeInclusive<u32>>,
}

/// The value of the first attribute whose start is `opening`, still escaped.
fn attribute<'a>(markup: &'a str, opening: &str) -> Option<&'a str> {
    markup.split_once(opening)?.1.split('"').next()
}

/// The first two pairs of numbers.
fn pairs(text: &str) -> Option<[Pair; 2]> {
    let mut numbers = text.split(' ').map(|number| number.parse::<i32>().ok().map(f64::from));
    let mut pair = || Some([numbers.next()??, numbers.next()??]);
    Some([pair()?, pair()?])
}

impl Parts {
    pub fn read(svg: &str) -> Self {
        let origin = attribute(svg, r#"viewBox=""#).and_then(pairs).unwrap_or_default()[0];
        let mut end = 0;
        let part = |line: &str| {
            end += line.len();
            let (place, markup) =
                line.strip_prefix("<!--").and_then(|rest| rest.split_once("-->")).unwrap_or(("", line));
            let number = |opening| attribute(markup.strip_prefix(BLOCK)?, opening)?.parse().ok();
            Part {
                bytes: end - markup.len()..end,
                area: pairs(place).map(|area| area.map(|[x, y]| [x - origin[0], y - origin[1]])),
                lines: number(r#"data-line=""#).zip(number(r#"data-end-line=""#)).map(|(first, last)| first..=last),
            }
        };
        Self { origin, all: svg.split_inclusive('\n').map(part).collect() }
    }

    pub fn is_large(&self) -> bool {
        self.all.iter().any(|part| part.area.is_some())
    }

    /// An SVG of the same size, with what lies in `window`.
    pub fn markup(&self, svg: &str, window: Area) -> String {
        let meets =
            |[start, end]: Area| (0..2).all(|axis| start[axis] <= window[1][axis] && window[0][axis] <= end[axis]);
        let near: Vec<&Part> = self.all.iter().filter(|part| part.area.is_none_or(meets)).collect();
        let blocks = || near.iter().filter(|part| part.lines.is_some()).filter_map(|part| part.area);
        let is_far = blocks().count() > MOST_DRAWN_BLOCKS;
        let has_others = near.len() - blocks().count() <= MOST_OTHER_PARTS;
        let is_drawn = |part: &&&Part| part.area.is_none() || !is_far || part.lines.is_none() && has_others;
        let mut markup: String = near.iter().filter(is_drawn).map(|part| &svg[part.bytes.clone()]).collect();
        if is_far {
            let mut outlines = String::from(r#"<path class="wl-outlines" d=""#);
            for area in blocks() {
                let [[left, top], [right, bottom]] =
                    area.map(|at| [0, 1].map(|axis| (at[axis] + self.origin[axis]) as i32));
                write!(outlines, "M{left} {top}H{right}V{bottom}H{left}z").ok();
            }
            markup.insert_str(markup.rfind("</svg>").unwrap_or(markup.len()), &(outlines + r#""/>"#));
        }
        markup
    }

    /// In a large picture.
    pub fn block_at(&self, line: u32) -> Option<Area> {
        self.all.iter().find(|part| part.lines.as_ref().is_some_and(|lines| lines.contains(&line)))?.area
    }

    /// In a large picture.
    pub fn first_faulty_block(&self, svg: &str) -> Option<Area> {
        let at = svg.find(r#"" data-worst=""#)?;
        self.all.iter().find(|part| part.bytes.contains(&at))?.area
    }

    /// Each block's first line, and its description as HTML.
    pub fn descriptions<'a>(&self, svg: &'a str) -> impl Iterator<Item = (u32, &'a str)> {
        let describe = |part: &Part| {
            Some((*part.lines.as_ref()?.start(), attribute(&svg[part.bytes.clone()], r#"aria-label=""#)?))
        };
        self.all.iter().filter_map(describe)
    }
}
