//! NVIDIA's PTX assembler, the reference for what each chip takes. It needs no GPU.

use super::{Source, Tool, chosen, on_path};
use crate::shell::has_version;
use anyhow::Result;
use std::path::{Path, PathBuf};

pub fn program() -> Result<PathBuf> {
    let is_usable = |ptxas: &Path| has_version(ptxas, "release 13.");
    if let Some(program) = chosen("PTXAS", "the ptxas of CUDA 13", is_usable)? {
        return Ok(program);
    }
    Tool {
        name: "ptxas 13",
        candidates: on_path("ptxas"),
        is_usable: &is_usable,
        sources: &[
            Source::Conda { packages: &["cuda-nvcc-tools=13.2"], program: "ptxas" },
            Source::Pip { package: "nvidia-cuda-nvcc==13.2.*", program: "nvidia/cu13/bin/ptxas" },
        ],
        advice: "It exists for Linux and Windows. Install micromamba, or install CUDA 13 and set PTXAS.",
    }
    .get()
}
