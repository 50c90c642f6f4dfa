//! The command line's grammar.

use clap::builder::{NonEmptyStringValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, ValueEnum};
use std::path::PathBuf;
use warplens_core::options::{ChipOption, Dimensions, Expectation, Launch, Order, Specialization, Tolerance};
use warplens_core::request::{Language, Stage};
use warplens_core::target::{Chip, PtxVersion};
use warplens_core::{Options, catalog};

/// Checks, lowers and draws GPU compiler IR.
///
/// Exits with 0 if there are no errors, 1 if there are, and 2 for wrong usage or an unreadable file.
#[derive(Parser)]
#[command(name = "warplens", version)]
pub enum Command {
    /// Report everything that is wrong with the files
    Check(Check),
    /// Print a file at one stage of lowering
    Lower(Lower),
    /// Print the convergence graph
    Graph(Graph),
    /// Run a kernel in the warp simulator
    Run(Run),
    /// Run two versions of a kernel on the same launches, and report what the later one does otherwise
    Compare(Compare),
    /// Show which chips and PTX versions take each operation of a file
    Chips(Chips),
    /// List the passes in the output of -print-after-all, or show what one of them changed
    Passes(Passes),
    /// Print LLVM IR with convergence tokens added to the functions that have none
    InferTokens(InferTokens),
    /// Check lesson files: that the start fails the task, and that the solution passes
    Lesson(Lesson),
    /// Explain a diagnostic's code, or list all codes
    Explain { code: Option<String> },
}

#[derive(Args)]
pub struct Common {
    #[arg(long, help = language_help())]
    pub language: Option<Language>,
    /// The chip to check against, such as sm_90a, or none [default: the file's own, else none]
    #[arg(long, value_parser = chip_or_none)]
    pub chip: Option<ChipOption>,
    /// The PTX version, such as 8.0 [default: the lowest that works]
    #[arg(long, value_name = "VERSION")]
    pub ptx: Option<PtxVersion>,
    /// Report this code, or a family such as convergence/, as an error
    #[arg(long, value_name = "CODE", value_parser = catalog::code_or_family)]
    pub deny: Vec<String>,
    /// The module of MLIR to translate: the name of one, or host [default: the one with the function that another
    /// option names, else the first gpu.module, else the host module]
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub module: Option<String>,
    /// The runtime function that acc.use_device is lowered to [default: __tgt_acc_get_deviceptr]
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub acc_lookup: Option<String>,
    /// For CUDA: a folder to look for headers in
    #[arg(short = 'I', value_name = "FOLDER")]
    pub include_folders: Vec<PathBuf>,
    /// For CUDA: defines a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = NonEmptyStringValueParser::new())]
    pub macros: Vec<String>,
    /// For CUDA: a toolkit, whose headers are used in place of Warplens's own
    #[arg(long, value_name = "FOLDER")]
    pub cuda_path: Option<PathBuf>,
}

#[derive(Args)]
pub struct Lesson {
    /// Lessons, as Markdown. `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Judge this text against the goals instead, as the page would
    #[arg(long, value_name = "FILE")]
    pub answer: Option<PathBuf>,
}

#[derive(Args)]
pub struct Check {
    /// `-` is standard input. Of a .md or .rst file, the marked code blocks are checked
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The threads of a block, for the warnings of divergence [default: the kernel's own, else whole warps]
    #[arg(long, value_name = "X[,Y,Z]")]
    pub block: Option<Dimensions>,
    /// The kernel that --block is for, and that is run across the dumps of passes [default: all]
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<String>,
    /// Print the diagnostics as JSON, on standard output
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Lower {
    /// `-` is standard input
    pub file: PathBuf,
    #[arg(long, value_name = "STAGE", value_parser = stage())]
    pub to: Stage,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub specializing: Specializing,
}

#[derive(Args)]
#[command(next_help_heading = "Specialization")]
pub struct Specializing {
    /// Replace a parameter with a value, such as 7, 1.5, true, i32[1,2,3], f32[0;128] or bytes[00ff].
    /// POSITION counts from 0, or is the parameter's name
    #[arg(long, value_name = "FUNCTION:POSITION=VALUE")]
    pub specialize: Vec<Specialization>,
    /// Fix the threads of a block
    #[arg(long, value_name = "X[,Y,Z]")]
    pub block: Option<Dimensions>,
    /// Fix the blocks of the grid
    #[arg(long, value_name = "X[,Y,Z]")]
    pub grid: Option<Dimensions>,
    /// The kernel that --block and --grid are for [default: all]
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<String>,
    /// Propagate constants, remove dead code and unroll small loops
    #[arg(long)]
    pub fold: bool,
}

impl Specializing {
    pub fn options(&self, base: Options) -> Options {
        Options {
            specialize: self.specialize.clone(),
            block: self.block.clone(),
            grid: self.grid.clone(),
            kernel: self.kernel.clone(),
            fold: self.fold.then_some(true),
            ..base
        }
    }
}

fn language_help() -> String {
    let [others @ .., last] = Language::ALL.map(Language::name);
    format!("{} or {last} [default: by the extension, else by the content]", others.join(", "))
}

/// The stages that can be asked for by name, with their help.
const STAGES: [(Stage, &str); 10] = [
    (Stage::Input, "The parsed IR, printed again without comments"),
    (Stage::Kernels, "Mim's launched kernels as LLVM IR, before specialization"),
    (Stage::Outlined, "MLIR, with the body of each gpu.launch as a kernel"),
    (Stage::ControlFlow, "MLIR, with scf as branches between blocks too"),
    (Stage::HostData, "MLIR, with OpenACC's data directives as calls of its runtime too"),
    (Stage::LlvmDialect, "MLIR, with all that can be lowered in the llvm dialect"),
    (Stage::Translated, "One module of MLIR as LLVM IR, before specialization"),
    (Stage::Lifted, "PTX as LLVM IR, before specialization"),
    (Stage::Llvm, "LLVM IR, after specialization and folding"),
    (Stage::Ptx, "PTX for the chip, or for sm_75 if none is named"),
];

fn stage() -> impl TypedValueParser<Value = Stage> {
    let values = STAGES.map(|(stage, help)| PossibleValue::new(stage.name()).help(help));
    PossibleValuesParser::new(values).try_map(|name| name.parse::<Stage>())
}

/// Those of [`STAGES`] that the language has.
pub fn stages_of(language: Language) -> Vec<Stage> {
    let has = |stage: Stage| stage == Stage::Llvm || language.profile().steps.iter().any(|step| step.stage == stage);
    STAGES.into_iter().map(|(stage, _)| stage).filter(|&stage| has(stage)).collect()
}

#[derive(Args)]
pub struct Graph {
    /// `-` is standard input
    pub file: PathBuf,
    #[arg(long)]
    pub format: Format,
    /// The function to show [default: all for json, else the most interesting one]
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// The stage to draw [default: llvm if a specialization option is given, else input]
    #[arg(long, value_name = "STAGE", value_parser = stage())]
    pub of: Option<Stage>,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub specializing: Specializing,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Json,
    Dot,
    Svg,
}

#[derive(Args)]
pub struct Run {
    /// `-` is standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub launching: Launching,
    /// Write a buffer to a .npy file after the run, such as out=sums.npy
    #[arg(long, value_name = "PARAMETER=FILE", value_parser = saved_buffer)]
    pub save: Vec<(String, PathBuf)>,
    /// Print the results and the diagnostics as JSON, on standard output
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Compare {
    /// The earlier version. `-` is standard input
    pub before: PathBuf,
    /// The later version, in any language
    #[arg(required_unless_present = "fold")]
    pub after: Option<PathBuf>,
    /// Compare the one file before and after folding, with --specialize, --block and --grid put in place
    #[arg(long, conflicts_with = "after")]
    pub fold: bool,
    /// With --fold, replace a parameter with a value
    #[arg(long, value_name = "FUNCTION:POSITION=VALUE", conflicts_with = "after")]
    pub specialize: Vec<Specialization>,
    #[command(flatten)]
    pub launching: Launching,
    /// Print the verdict, the witnesses and the diagnostics as JSON, on standard output
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Launching {
    /// Any function with a body [default: the first kernel. Without --arg, `compare` takes all]
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<String>,
    /// The blocks of the grid [default: to suit the kernel]
    #[arg(long, value_name = "X[,Y,Z]")]
    pub grid: Option<Dimensions>,
    /// The threads of a block [default: to suit the kernel]
    #[arg(long, value_name = "X[,Y,Z]")]
    pub block: Option<Dimensions>,
    /// The blocks of a cluster [default: the kernel's own, or 1]
    #[arg(long, value_name = "X[,Y,Z]")]
    pub cluster: Option<Dimensions>,
    /// The next argument, such as 7, 1.5, i32[1,2,3], f32[0;128], i32[0..64] or @data.npy. A list or a file is a buffer.
    /// present:VALUE is on OpenACC's device already. '' leaves one open [default: to suit the kernel]
    #[arg(long = "arg", value_name = "VALUE", allow_hyphen_values = true)]
    pub args: Vec<String>,
    /// The size of the shared array that is declared without one [default: to suit the kernel]
    #[arg(long, value_name = "BYTES")]
    pub shared_bytes: Option<u32>,
    /// How many instructions all warps together may run [default: 10000000, and 20000 for each warp]
    #[arg(long, value_name = "COUNT")]
    pub max_steps: Option<u64>,
    /// Which warps and blocks go first: forward, backward or shuffled [default: each that can show another fault]
    #[arg(long)]
    pub order: Option<Order>,
    /// What a buffer must hold after the run, such as out=f32[1,2] or 0=@sums.npy
    #[arg(long, value_name = "PARAMETER=VALUE")]
    pub expect: Vec<Expectation>,
    /// How far a float may be from what is expected: an absolute and a relative error, or one number for both [default: 0]
    #[arg(long, value_name = "ABSOLUTE[,RELATIVE]")]
    pub tolerance: Option<String>,
}

impl Launching {
    pub fn launch(&self) -> Launch {
        Launch {
            kernel: self.kernel.clone(),
            grid: self.grid.clone(),
            block: self.block.clone(),
            cluster: self.cluster.clone(),
            args: self.args.clone(),
            shared_bytes: self.shared_bytes,
            max_steps: self.max_steps,
            order: self.order,
            expect: self.expect.clone(),
            tolerance: self.tolerance.clone().map(Tolerance),
        }
    }
}

fn saved_buffer(text: &str) -> Result<(String, PathBuf), &'static str> {
    match text.split_once('=') {
        Some((parameter, path)) if !parameter.is_empty() && !path.is_empty() => Ok((parameter.into(), path.into())),
        _ => Err("write it as `PARAMETER=FILE`, such as `out=sums.npy` or `0=sums.npy`"),
    }
}

#[derive(Args)]
pub struct Chips {
    /// `-` is standard input
    pub file: PathBuf,
    /// Print the matrix and the diagnostics as JSON, on standard output
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Passes {
    /// `-` is standard input
    pub file: PathBuf,
    /// List the passes that changed nothing too
    #[arg(long)]
    pub all: bool,
    /// Print the diff of the pass whose dump has this line
    #[arg(long, value_name = "LINE", conflicts_with_all = ["all", "json"])]
    pub diff: Option<u32>,
    /// The chip to check against and to run kernels for [default: none, and for runs the file's own]
    #[arg(long, value_parser = chip_or_none)]
    pub chip: Option<ChipOption>,
    /// Print all passes as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct InferTokens {
    /// `-` is standard input
    pub file: PathBuf,
    /// The function to give tokens [default: all]
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
}

fn chip_or_none(name: &str) -> Result<ChipOption, String> {
    match ChipOption::from(name) {
        ChipOption::Off => Ok(ChipOption::Off),
        ChipOption::Named(_) => name.parse::<Chip>().map(ChipOption::from),
    }
}
