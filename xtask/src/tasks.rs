//! Building, serving, testing and linting.

use crate::crates;
use crate::shell::{command, output, run, say};
use crate::tools::{browser, docs, llvm, npm, ptxas, wasm};
use anyhow::{Context, Result, bail};
use std::env;
use std::net::{Ipv4Addr, TcpListener};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::Command;

const USUAL_PORTS: RangeInclusive<u16> = 8080..=8180;

pub fn build() -> Result<()> {
    npm::install()?;
    run(&mut wasm::trunk(&["build", "--release"])?)?;
    run(&mut npm::command(&["run", "--silent", "package"]))?;
    say("The site is in dist/, and the npm package in target/npm/");
    Ok(())
}

pub fn serve(port: Option<u16>, open: bool) -> Result<()> {
    let port = free_port(port)?;
    npm::install()?;
    // The served page has a script that reloads it after a change, which must not end up in dist/.
    let mut trunk = wasm::trunk(&["serve", "--release", "--dist", "target/serve", "--no-spa"])?;
    trunk.args(["--address", "127.0.0.1", "--disable-address-lookup", "--port", &port.to_string()]);
    // A stored copy of the site would hide each rebuild.
    trunk.env("WARPLENS_NO_OFFLINE", "1");
    trunk.args((open && has_desktop()).then_some("--open"));
    say(format_args!("When the build is done, the playground is at http://127.0.0.1:{port}/. Ctrl-C stops it"));
    run(&mut trunk)
}

pub fn test() -> Result<()> {
    let mut cargo = command("cargo", &["test", "--workspace", "--no-fail-fast"]);
    provide(
        &mut cargo,
        [
            ("LLVM_BIN", llvm::bin()),
            ("MLIR_BIN", llvm::mlir_bin()),
            ("CLANG_BIN", llvm::clang_bin()),
            ("PTXAS", ptxas::program()),
        ],
    )?;
    // Alone, or the other packages would turn its features on.
    let mut smallest = command("cargo", &["test", "--package", "warplens-core", "--no-default-features"]);
    match (run(&mut cargo).and(run(smallest.args(["--test", "smallest_build"]))), test_in_browser()) {
        (Err(rust), Err(browser)) => bail!("{rust:#}, and {browser:#}"),
        (rust, browser) => rust.and(browser),
    }
}

fn test_in_browser() -> Result<()> {
    build()?;
    match browser::chromium() {
        Ok(chromium) => {
            let mut tests = npm::command(&["test"]);
            let tools = [
                ("FIREFOX", browser::firefox()),
                ("MDBOOK", docs::mdbook()),
                ("DOCS_PYTHON", docs::python()),
                ("WARPLENS_CLANG", llvm::clang_bin().map(|folder| folder.join("clang"))),
            ];
            provide(&mut tests, tools)?;
            // `cargo test` has built the command line beside this program.
            run(tests.env("CHROMIUM", chromium).env("WARPLENS", env::current_exe()?.with_file_name("warplens")))
        }
        Err(error) if is_set("CI") || is_set("CHROMIUM") => Err(error),
        Err(error) => {
            say(format_args!("{error:#} These tests are skipped:"));
            run(&mut npm::command(&["test", "--", "--list"]))
        }
    }
}

pub fn test_on_gpu() -> Result<()> {
    run(&mut command("cargo", &["build", "--quiet", "--package", "run-on-gpu"]))?;
    let runner = env::current_exe()?.with_file_name("run-on-gpu");
    let chip = output(&mut Command::new(&runner)).context("there is no NVIDIA GPU with a driver")?;
    let mut cargo = command("cargo", &["test", "--package", "warplens-tests", "--no-fail-fast"]);
    run(cargo
        .args(["--test", "hardware", "--test", "ptx_execution"])
        .env("LLVM_BIN", llvm::bin()?)
        .env("PTXAS", ptxas::program()?)
        .env("GPU_RUNNER", runner)
        .env("GPU_CHIP", chip))
}

/// Tells the tests where each tool is, in a variable.
fn provide<'a>(tests: &mut Command, tools: impl IntoIterator<Item = (&'a str, Result<PathBuf>)>) -> Result<()> {
    for (variable, tool) in tools {
        match tool {
            Ok(path) => _ = tests.env(variable, path),
            Err(error) if is_set(variable) => return Err(error),
            Err(error) => say(format_args!("{error:#} The tests that need it are skipped, or fail under CI")),
        }
    }
    Ok(())
}

pub fn lint() -> Result<()> {
    run(&mut command("cargo", &["fmt", "--all", "--check"]))?;
    run(&mut command("cargo", &["clippy", "--locked", "--workspace", "--all-targets", "--", "-D", "warnings"]))?;
    // One package at a time, or the page's features would give the probe's dependencies std.
    for package in ["no-std-probe", "warplens-web"] {
        run(&mut wasm::cargo(&["clippy", "--package", package, "--target", wasm::TARGET, "--", "-D", "warnings"])?)?;
    }
    run(&mut command(
        "cargo",
        &["clippy", "--package", "warplens-core", "--no-default-features", "--tests", "--", "-D", "warnings"],
    ))?;
    crates::check()?;
    npm::install()?;
    run(&mut npm::command(&["run", "lint"]))?;
    run(&mut npm::command(&["run", "typecheck"]))
}

fn free_port(wanted: Option<u16>) -> Result<u16> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr().map(|address| address.port());
    match wanted {
        Some(port) => bind(port).with_context(|| format!("port {port} cannot be used")),
        None => {
            USUAL_PORTS.into_iter().find_map(|port| bind(port).ok()).context("no port is free: name one with --port")
        }
    }
}

fn has_desktop() -> bool {
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}
