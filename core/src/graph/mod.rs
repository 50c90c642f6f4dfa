//! The convergence graph: layout, SVG and DOT.
