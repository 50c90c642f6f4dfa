//! Finds the parts of the core's SVG that stand for a source line.

use crate::browser::find_all;
use web_sys::Element;

pub fn first_line(element: &Element) -> Option<u32> {
    element.get_attribute("data-line")?.parse().ok()
}

pub fn lines(element: &Element) -> Option<std::ops::RangeInclusive<u32>> {
    let first = first_line(element)?;
    Some(first..=element.get_attribute("data-end-line").and_then(|line| line.parse().ok()).unwrap_or(first))
}

/// Marks the block, the row and the faults of a line, and returns the row, or else the block.
pub fn mark(picture: &Element, line: Option<u32>) -> Option<Element> {
    for element in find_all(picture, ".is-active") {
        element.class_list().remove_1("is-active").ok();
    }
    let line = line?;
    let mark_all = |root: &Element, selector| {
        let mut found = find_all(root, selector);
        found.retain(|element| lines(element).is_some_and(|lines| lines.contains(&line)));
        for element in &found {
            element.class_list().add_1("is-active").ok();
        }
        found.into_iter().next()
    };
    mark_all(picture, ".fault");
    let block = mark_all(picture, ".block")?;
    mark_all(&block, ".row").or(Some(block))
}
