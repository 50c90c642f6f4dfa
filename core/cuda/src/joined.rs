//! One text that holds the CUDA and the LLVM IR of both sides.

use alloc::string::String;
use warplens_base::diagnostic::Span;
use warplens_protocol::request::Compiled;

/// Clang writes the chip that it compiled for, and the newest PTX, which is not what the user asked to be held to.
const TARGET_ATTRIBUTES: [&str; 2] = [" \"target-cpu\"=\"", " \"target-features\"=\""];
/// What Clang calls a `main` with parameters if the host is WebAssembly, as on the page.
const MAIN_ON_WASM: &str = "@__main_argc_argv(";

/// The CUDA comes first, so its own spans need no change.
pub struct Joined<'a> {
    /// All of it.
    pub text: String,
    pub(crate) compiled: &'a Compiled,
    pub(crate) cuda: Span,
    pub(crate) device: Span,
    pub(crate) host: Option<Span>,
}

impl<'a> Joined<'a> {
    /// Together they are within the limit of a text.
    pub fn new(cuda: &str, compiled: &'a Compiled) -> Self {
        let mut text = String::from(cuda);
        let mut append = |ir: &str| {
            text.push('\n');
            let start = text.len() as u32;
            for line in ir.split_inclusive('\n') {
                if line.starts_with("attributes #") {
                    text += &without_target(line);
                } else {
                    text += line;
                }
            }
            Span::new(start, text.len() as u32)
        };
        let device = append(&compiled.device);
        let host = compiled.host.as_deref().map(|ir| append(&ir.replace(MAIN_ON_WASM, "@main(")));
        Self { text, compiled, cuda: Span::new(0, cuda.len() as u32), device, host }
    }

    /// The user's text.
    pub fn cuda(&self) -> &str {
        &self.text[self.cuda.range()]
    }
}

fn without_target(line: &str) -> String {
    let mut line = String::from(line);
    for attribute in TARGET_ATTRIBUTES {
        if let Some((before, value)) = line.split_once(attribute)
            && let Some((_, after)) = value.split_once('"')
        {
            line = [before, after].concat();
        }
    }
    line
}
