//! A question for the checker, and the ways in which it may get no answer.

use std::rc::Rc;
use warplens_protocol::Request;

/// How long the checker has before it is taken to hang.
pub const ANSWER_SECONDS: u32 = 10;
/// The same for Clang, which may have much of the C++ library to read.
pub const COMPILE_SECONDS: u32 = 60;

/// How far the download of Clang is, in megabytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fetched {
    /// So far.
    pub done: u32,
    /// In the end.
    pub all: u32,
}

/// A text and what to work out about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    /// As the editor holds it.
    pub text: Rc<str>,
    /// The options and the views.
    pub request: Request,
}

/// Why the checker gave no report.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// With the worker's last words.
    Crashed(String),
    /// It took more than [`ANSWER_SECONDS`].
    Hung,
    /// Its files could not be loaded.
    NotStarted,
    /// The text is CUDA, and Clang's files could not be loaded.
    NoClang,
    /// Clang took more than [`COMPILE_SECONDS`].
    ClangHung,
}

impl Failure {
    /// One line for the reader.
    pub fn title(&self) -> String {
        match self {
            Self::Crashed(_) => "The checker crashed on this text and was restarted".into(),
            Self::Hung => format!("The checker gave no answer in {ANSWER_SECONDS} seconds and was restarted"),
            Self::NotStarted => "The checker could not be started".into(),
            Self::NoClang => "CUDA C++ needs Clang, which could not be loaded".into(),
            Self::ClangHung => format!("Clang gave no answer in {COMPILE_SECONDS} seconds and was restarted"),
        }
    }

    /// A sentence on why, or on what to do.
    pub fn advice(&self) -> &'static str {
        match self {
            Self::Crashed(_) => "This is a bug in Warplens.",
            Self::Hung | Self::ClangHung => "The text may be too large for the browser.",
            Self::NotStarted => "Check your connection.",
            Self::NoClang => {
                "Either you are offline, or this copy of Warplens leaves Clang out. The other languages work without it."
            }
        }
    }
}
