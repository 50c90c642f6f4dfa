//! Where the graph lies in its pane, and how large. All lengths are CSS pixels from the pane's corner.

const MARGIN: f64 = 10.0;
const SMALLEST_SCALE: f64 = 0.002;
const LARGEST_SCALE: f64 = 4.0;
/// Fitting does not blow a small graph up past this.
const LARGEST_FIT: f64 = 1.15;
/// Below this, text cannot be read.
const READABLE_SCALE: f64 = 0.55;
/// For a graph that cannot be both whole and read.
const PARTIAL_SCALE: f64 = 0.8;

pub type Pair = [f64; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub offset: Pair,
    pub scale: f64,
}

impl Camera {
    pub const IDENTITY: Self = Self { offset: [0.0; 2], scale: 1.0 };

    /// Shows the whole graph.
    pub fn fit(graph: Pair, pane: Pair) -> Self {
        let [across, down] = [0, 1].map(|axis| (pane[axis] - 2.0 * MARGIN) / graph[axis]);
        Self::centred(graph, pane, across.min(down).clamp(SMALLEST_SCALE, LARGEST_FIT))
    }

    /// Shows the whole graph if it can then be read, and else its top.
    pub fn opening(graph: Pair, pane: Pair) -> Self {
        let whole = Self::fit(graph, pane);
        if whole.scale >= READABLE_SCALE { whole } else { Self::centred(graph, pane, PARTIAL_SCALE) }
    }

    fn centred(graph: Pair, pane: Pair, scale: f64) -> Self {
        let [x, y] = [0, 1].map(|axis| (pane[axis] - graph[axis] * scale) / 2.0);
        Self { offset: [x, y.max(MARGIN)], scale }
    }

    /// Whether an edited graph can stay where it is, without being cut off or lost in a corner.
    pub fn still_suits(self, graph: Pair, pane: Pair) -> bool {
        let best = Self::opening(graph, pane).scale;
        let inside =
            |axis: usize| self.offset[axis] >= 0.0 && self.offset[axis] + graph[axis] * self.scale <= pane[axis];
        let too_large_anyway = best == PARTIAL_SCALE && self.scale == PARTIAL_SCALE;
        too_large_anyway || (inside(0) && inside(1) && best < self.scale * 1.3)
    }

    pub fn pan(&mut self, by: Pair) {
        self.offset = [0, 1].map(|axis| self.offset[axis] + by[axis]);
    }

    /// Keeps what is under `anchor` in its place.
    pub fn zoom(&mut self, factor: f64, anchor: Pair) {
        let scale = (self.scale * factor).clamp(SMALLEST_SCALE, LARGEST_SCALE);
        self.offset = [0, 1].map(|axis| anchor[axis] - (anchor[axis] - self.offset[axis]) * scale / self.scale);
        self.scale = scale;
    }

    /// Pans as little as it takes to show a box, or its start if it is too large.
    pub fn reveal(&mut self, [start, end]: [Pair; 2], pane: Pair) {
        self.pan([0, 1].map(|axis| {
            let (before, after) = (start[axis], pane[axis] - end[axis]);
            if before >= 0.0 && after >= 0.0 { 0.0 } else { (after - 4.0 * MARGIN).min(0.0).max(4.0 * MARGIN - before) }
        }));
    }

    /// Where a point of the graph lies in the pane.
    pub fn in_pane(self, point: Pair) -> Pair {
        [0, 1].map(|axis| self.offset[axis] + point[axis] * self.scale)
    }

    /// The corners of what the pane shows of the graph, with `slack` times its size more on each side.
    pub fn view(self, pane: Pair, slack: f64) -> [Pair; 2] {
        [-slack, 1.0 + slack].map(|share| [0, 1].map(|axis| (pane[axis] * share - self.offset[axis]) / self.scale))
    }

    pub fn css(self) -> String {
        // Integers keep the code that prints floats out of the download.
        let [x, y] = self.offset.map(|length| length.round() as i64);
        format!("transform: translate({x}px, {y}px) scale({}e-5)", (self.scale * 1e5) as u32)
    }
}
