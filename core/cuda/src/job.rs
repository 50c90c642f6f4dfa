//! What Clang is asked to do, wherever it runs.

use alloc::borrow::Cow;
use alloc::string::String;
use warplens_base::input::{has_main, unfenced};
use warplens_gpu::target::{Chip, Parsed};
use warplens_protocol::options::parse_comments;
use warplens_protocol::{Options, Request};

/// The compilation that a request needs.
pub struct Job<'a> {
    /// What is compiled. Its lines are those of the user's text.
    pub text: Cow<'a, str>,
    /// Decides `__CUDA_ARCH__`, and which built-in functions there are.
    pub chip: Chip,
    /// The host's side is needed too, to run `main`.
    pub compiles_host: bool,
}

impl<'a> Job<'a> {
    /// For Clang's front end, on both sides. A shell also asks for debug info and for the names of values.
    pub const FLAGS: &'static [&'static str] = &[
        "-std=c++20",
        // An optimizer may delete a racing access, or the place where a warp meets again.
        "-O0",
        // Or a header's path would be given from the folder that it shares with Clang's.
        "-fdebug-compilation-dir=.",
        // `try` and `throw` compile, and need no landing pads.
        "-fignore-exceptions",
        // The host then has no floats that the device lacks. `<random>` computes with them.
        "-mlong-double-64",
        // The form that `messages` reads. Without its quotes of the source, Clang leaves out the fix-its too.
        "-fdiagnostics-parseable-fixits",
        "-fdiagnostics-print-source-range-info",
        "-fmessage-length=0",
    ];

    /// For our own headers. From this version on, a launch calls `cudaLaunchKernel`.
    pub const TOOLKIT_FLAG: &'static str = "-target-sdk-version=12.8";

    /// Unlocks all built-in functions. The PTX that Warplens writes has the lowest version that works.
    pub const PTX_FEATURE: &'static str = "+ptx90";

    /// The request's options go over those of the text's comment, as in an analysis.
    pub fn new(text: &'a str, request: &Request) -> Self {
        let text = unfenced(text);
        let own = parse_comments(&text).options;
        // The matrix asks for no chip, but the text still has to compile.
        let named = request.options.chip().or(own.chip());
        let chip = named.and_then(Parsed::known).unwrap_or(Options::USUAL_CHIP);
        let launch = request.options.run.clone().over(own.run);
        let is_launch_given = launch.grid().is_some() || launch.block().is_some() || !launch.args.is_empty();
        let runs_main = launch.kernel.as_deref().map_or(!is_launch_given, |kernel| kernel == "main");
        Self { compiles_host: request.views.run.is_some() && runs_main && has_main(&text), text, chip }
    }

    /// Clang knows no family such as sm_103f. The chip's own target has all that its family has.
    pub fn chip_for_clang(&self) -> String {
        self.chip.name().replace('f', "a")
    }
}
