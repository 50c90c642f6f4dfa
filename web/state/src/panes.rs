//! The panes, and the place in the text that they all highlight.

use warplens_base::diagnostic::Location;

/// One of the parts that the page is split into. On a phone each is a tab.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PaneId {
    /// The editor.
    Source,
    /// The list of findings.
    Diagnostics,
    /// The convergence graph.
    Graph,
    /// The listing of a stage, with the fields that specialize it.
    Output,
    /// The simulator.
    Run,
    /// Two versions side by side. While it is open, it has the place of the last three.
    Compare,
}

impl PaneId {
    /// The usual ones, in the order of the tabs.
    pub const ALL: [Self; 5] = [Self::Source, Self::Diagnostics, Self::Graph, Self::Output, Self::Run];
    /// Those while Compare is open.
    pub const COMPARING: [Self; 3] = [Self::Source, Self::Diagnostics, Self::Compare];
    /// These two take turns in one place.
    pub const OUTPUT_OR_RUN: [Self; 2] = [Self::Output, Self::Run];

    /// As in the element's `panes` attribute.
    pub fn key(self) -> &'static str {
        ["source", "diagnostics", "graph", "output", "run", "compare"][self as usize]
    }

    /// Its heading.
    pub fn title(self) -> &'static str {
        ["Source", "Diagnostics", "Convergence graph", "Lowered output", "Run", "Compare"][self as usize]
    }

    /// Short enough for a phone.
    pub fn tab_title(self) -> &'static str {
        ["Source", "Diagnostics", "Graph", "Output", "Run", "Compare"][self as usize]
    }
}

/// The source line that every pane highlights. All but the pane that it came from also scroll to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// From 1.
    pub line: u32,
    /// The pane in which the reader pointed at it.
    pub origin: PaneId,
}

impl Spot {
    /// The place before the line's first character.
    pub fn start_of(line: u32) -> Location {
        Location { line, column: 1, end_line: line, end_column: 1, ..Location::default() }
    }
}
