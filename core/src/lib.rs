//! The core of Warplens: text and options go in, plain data comes out.
//!
//! [`analyze`] is the one entry point that the command line and the browser's worker use.
//! docs/architecture.md lists the crates below this one.

#![no_std]
#![deny(unreachable_pub, missing_docs)]
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

extern crate alloc;
#[cfg(test)]
extern crate std;

pub mod catalog;
mod languages;
mod middle;
mod pasted;
pub mod rules;

pub use languages::editor_help;
#[cfg(feature = "cuda")]
pub use pasted::text_for_clang;
pub use warplens_base::{diagnostic, input, limits};
#[cfg(feature = "cuda")]
pub use warplens_cuda as cuda;
pub use warplens_frontend::help;
pub use warplens_gpu::target;
pub use warplens_protocol::{Feature, Options, Report, Request, options, report, request};

use report::run::Progress;

/// Checks a text, and makes the views that the request asks for. The same text and request always give the same report.
pub fn analyze(text: &str, request: &Request) -> Report {
    analyze_watched(text, request, &|_| true)
}

/// As [`analyze`]. `watcher` is told now and then how far a run is, and answers whether to go on.
pub fn analyze_watched(text: &str, request: &Request, watcher: &dyn Fn(Progress) -> bool) -> Report {
    let caller = middle::Caller {
        watcher,
        #[cfg(feature = "sim")]
        later: None,
    };
    let report = analyze_for(caller, text, request);
    #[cfg(feature = "sim")]
    let report = middle::compare::with_places(report, request);
    report
}

fn analyze_for(caller: middle::Caller, text: &str, request: &Request) -> Report {
    if text.len() > limits::MAX_TEXT_BYTES {
        return refuse_as_too_long(request);
    }
    #[cfg(feature = "cuda")]
    if let Some(compiled) = &request.compiled {
        return pasted::analyze_compiled(text, request, &|text| middle::cuda::analyze(text, request, compiled, caller));
    }
    pasted::analyze(text, request, &|text| middle::analyze(text, request, caller))
}

/// The one that an analysis takes the text for.
pub fn language_of(text: &str, request: &Request) -> request::Language {
    let text = &*input::unfenced(text);
    let named = request.options.language.or_else(|| options::parse_comments(text).options.language);
    named.unwrap_or_else(|| languages::guess(text))
}

/// The answer to any text past [`limits::MAX_TEXT_BYTES`], for a caller that knows its length without having read it.
pub fn refuse_as_too_long(request: &Request) -> Report {
    middle::refuse(request, limits::text_too_long())
}
