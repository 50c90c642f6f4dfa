//! Runs the stages that a request needs.

use crate::{Report, Request};

pub fn analyze(_text: &str, request: &Request) -> Report {
    Report { options: request.options.clone(), ..Report::default() }
}
