//! Compiles CUDA C++ with the Clang that is installed, and with the headers of `include/` in place of a toolkit.

#![deny(unreachable_pub, missing_docs)]

use include_dir::{Dir, include_dir};
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs, io};
use warplens_core::Request;
use warplens_core::cuda::Job;
use warplens_core::request::Compiled;

static HEADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/include");

/// The version that the core's tables were made from comes first.
const NAMES: [&str; 3] = ["clang-22", "clang", "clang++"];
const DRIVER_FLAGS: [&str; 5] =
    ["-g", "-fno-discard-value-names", "-fno-color-diagnostics", "-Wno-unknown-cuda-version", "-Qunused-arguments"];

/// How to compile.
#[derive(Clone, Default)]
pub struct Settings {
    /// The file that the text was read from. Its includes are looked for beside it.
    pub path: Option<PathBuf>,
    /// As after `-I`.
    pub include_folders: Vec<PathBuf>,
    /// As after `-D`.
    pub macros: Vec<String>,
    /// A toolkit, whose headers are then used in place of ours.
    pub cuda_path: Option<PathBuf>,
    /// In place of `WARPLENS_CLANG` and of those on `PATH`.
    pub clang: Option<PathBuf>,
}

/// A fault in the text is no error here, but one of Clang's messages.
pub fn compile(text: &str, request: &Request, settings: &Settings) -> io::Result<Compiled> {
    let text = warplens_core::text_for_clang(text, request);
    let job = Job::new(&text, request);
    let name = settings.path.as_deref().and_then(Path::file_name).and_then(|name| name.to_str());
    let file = name.filter(|name| !name.contains(char::is_control)).unwrap_or("input.cu");
    // The text may have been decoded or unfenced, so Clang gets a copy, alone in its folder.
    let root = tempfile::tempdir()?;
    let (headers, folder) = (root.path().join("include"), root.path().join("a/b"));
    fs::create_dir_all(&headers)?;
    fs::create_dir_all(&folder)?;
    HEADERS.extract(&headers)?;
    fs::write(folder.join(file), job.text.as_bytes())?;

    let shared = arguments(&job, settings, &headers)?;
    let start = |side: &str| {
        let mut arguments = shared.clone();
        arguments.extend([side, &format!("./{file}")].map(OsString::from));
        spawn(settings, &arguments, &folder)
    };
    let device = start("--cuda-device-only")?;
    let host = job.compiles_host.then(|| start("--cuda-host-only")).transpose()?;
    let mut messages = String::new();
    let mut finish = |child: Child| {
        let output = child.wait_with_output()?;
        messages += &String::from_utf8_lossy(&output.stderr);
        io::Result::Ok(if output.status.success() {
            String::from_utf8_lossy(&output.stdout).into()
        } else {
            String::new()
        })
    };
    let (device, host) = (finish(device)?, host.map(finish).transpose()?);
    Ok(Compiled { file: file.into(), device, host, messages })
}

fn arguments(job: &Job, settings: &Settings, headers: &Path) -> io::Result<Vec<OsString>> {
    let mut all: Vec<OsString> = ["-x", "cuda", "-S", "-emit-llvm", "-o", "-", "-nocudalib"].map(OsString::from).into();
    let mut add = |flag: &str, value: OsString| all.push([flag.into(), value].into_iter().collect());
    add("--cuda-gpu-arch=", job.chip_for_clang().into());
    add("--cuda-feature=", Job::PTX_FEATURE.into());
    // Clang runs in another folder.
    let absolute = |path: &Path| path::absolute(path.join(".")).map(PathBuf::into_os_string);
    add("-iquote", absolute(settings.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(".")))?);
    for folder in &settings.include_folders {
        add("-I", absolute(folder)?);
    }
    for definition in &settings.macros {
        add("-D", definition.into());
    }
    if let Some(toolkit) = &settings.cuda_path {
        add("--cuda-path=", absolute(toolkit)?);
    } else {
        add("-isystem", headers.into());
        all.extend(["-nocudainc", "-include", "cuda_runtime.h", "-Xclang", Job::TOOLKIT_FLAG].map(OsString::from));
    }
    all.extend(DRIVER_FLAGS.map(OsString::from));
    all.extend(Job::FLAGS.iter().flat_map(|&flag| ["-Xclang", flag]).map(OsString::from));
    Ok(all)
}

fn spawn(settings: &Settings, arguments: &[OsString], folder: &Path) -> io::Result<Child> {
    let start = |program: &Path| {
        // A relative path is meant from here, and a bare name is looked for on `PATH`.
        let program = if program.components().count() > 1 { path::absolute(program)? } else { program.into() };
        let mut command = Command::new(program);
        command.args(arguments).current_dir(folder).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.spawn()
    };
    let chosen = env::var_os("WARPLENS_CLANG").filter(|name| !name.is_empty()).map(PathBuf::from);
    if let Some(clang) = settings.clang.clone().or(chosen) {
        let explained =
            |error| io::Error::other(format!("cannot run {}, which WARPLENS_CLANG names: {error}", clang.display()));
        return start(&clang).map_err(explained);
    }
    NAMES.iter().find_map(|name| start(Path::new(name)).ok()).ok_or_else(|| {
        io::Error::other(
            "CUDA C++ needs Clang 22, and there is none on PATH. Install it, as with `apt install clang-22` or \
             `brew install llvm`, or set WARPLENS_CLANG. No CUDA toolkit is needed",
        )
    })
}
