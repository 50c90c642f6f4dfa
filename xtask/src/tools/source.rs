//! The package managers that tools are fetched with. Each is used through its own client and its own settings.

use crate::shell::{command, output, run};
use crate::{paths, tools::npm};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// `program` is a file name, but for Debian a full path, and for pip a path inside the package.
pub enum Source<'a> {
    Rustup {
        target: &'a str,
    },
    Conda {
        packages: &'a [&'a str],
        program: &'a str,
    },
    Cargo {
        package: &'a str,
        version: &'a str,
        program: &'a str,
    },
    Npm {
        package: &'a str,
        program: &'a str,
    },
    Pip {
        package: &'a str,
        program: &'a str,
    },
    /// A Python of its own, with these packages and what they depend on.
    Venv {
        packages: &'a [&'a str],
    },
    Playwright,
    Debian {
        package: &'a str,
        program: &'a str,
    },
}

impl Source<'_> {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Rustup { .. } => "rustup",
            Self::Conda { .. } => "conda-forge",
            Self::Cargo { .. } => "cargo, which takes a few minutes",
            Self::Npm { .. } => "npm",
            Self::Pip { .. } | Self::Venv { .. } => "pip",
            Self::Playwright => "Playwright",
            Self::Debian { .. } => "apt",
        }
    }

    /// Where the program is once it has been fetched.
    pub fn program(&self) -> Result<PathBuf> {
        Ok(match *self {
            Self::Rustup { .. } => which::which("rustc")?,
            Self::Conda { program, .. } => folder("conda", program)?.join("bin").join(program),
            Self::Cargo { program, .. } => folder("cargo", program)?.join("bin").join(program),
            Self::Npm { program, .. } => folder("npm", program)?.join("node_modules/.bin").join(program),
            Self::Pip { program, .. } => folder("pip", program)?.join(program),
            Self::Venv { .. } => folder("pip", "venv")?.join("bin/python"),
            Self::Playwright => {
                let script = "require('@playwright/test').chromium.executablePath()";
                output(&mut playwright("node", &["--print", script])?).context("Playwright names no browser")?.into()
            }
            Self::Debian { program, .. } => program.into(),
        })
    }

    pub fn fetch(&self) -> Result<()> {
        match *self {
            Self::Rustup { target } => run(&mut command("rustup", &["target", "add", target])),
            Self::Conda { packages, program } => {
                let client = ["micromamba", "mamba", "conda"].into_iter().find_map(|name| which::which(name).ok());
                let client = client.context("none of micromamba, mamba and conda is on PATH")?;
                let mut create = command(client, &["create", "--yes", "--quiet", "--override-channels"]);
                run(create
                    .args(["--channel", "conda-forge", "--prefix"])
                    .arg(emptied("conda", program)?)
                    .args(packages))
            }
            // An unoptimized build is ready much sooner, and these tools run for seconds either way.
            Self::Cargo { package, version, program } => {
                let mut install = command("cargo", &["install", package, "--version", version, "--bin", program]);
                install.args(["--locked", "--debug", "--quiet", "--root"]).arg(emptied("cargo", program)?);
                run(install.env("CARGO_PROFILE_DEV_DEBUG", "false"))
            }
            Self::Npm { package, program } => {
                run(npm::command(&["install", package, "--no-audit", "--no-fund", "--prefix"])
                    .arg(emptied("npm", program)?))
            }
            Self::Pip { package, program } => {
                let mut install = command("python3", &["-m", "pip", "install", "--quiet", "--no-deps", package]);
                run(install.arg("--target").arg(emptied("pip", program)?))
            }
            Self::Venv { packages } => {
                run(command("python3", &["-m", "venv"]).arg(emptied("pip", "venv")?))?;
                run(command(self.program()?, &["-m", "pip", "install", "--quiet"]).args(packages))
            }
            Self::Playwright => run(&mut playwright("npx", &["playwright", "install", "--no-shell", "chromium"])?),
            Self::Debian { package, .. } => {
                ensure!(output(&mut command("id", &["-u"])).is_some_and(|user| user == "0"), "apt needs root");
                run(&mut command("apt-get", &["update", "-qq"]))?;
                let mut install = command("apt-get", &["install", "-qq", "--no-install-recommends", package]);
                run(install.env("DEBIAN_FRONTEND", "noninteractive"))
            }
        }
    }
}

fn playwright(program: &str, arguments: &[&str]) -> Result<Command> {
    let mut command = command(program, arguments);
    command.env("PLAYWRIGHT_BROWSERS_PATH", paths::cache()?.join("playwright"));
    Ok(command)
}

/// Each tool has a folder of its own, so that one can be replaced without the others.
fn folder(source: &str, program: &str) -> Result<PathBuf> {
    Ok(paths::cache()?.join(source).join(Path::new(program).file_name().unwrap_or_default()))
}

fn emptied(source: &str, program: &str) -> Result<PathBuf> {
    let folder = folder(source, program)?;
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let parent = paths::cache()?.join(source);
    fs::create_dir_all(&parent).with_context(|| format!("could not make {}: set WARPLENS_CACHE", parent.display()))?;
    Ok(folder)
}
