//! Measures which chips and PTX versions take each NVVM intrinsic.

use crate::{paths, tools};
use anyhow::{Result, bail};

pub fn generate() -> Result<()> {
    let (llvm, root) = (tools::llvm::bin()?, paths::root());
    bail!("no table can be measured with {} for {} yet", llvm.display(), root.display())
}
