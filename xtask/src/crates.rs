//! Holds that the command line can be installed from what `cargo package` writes.

use crate::paths;
use crate::shell::{command, run};
use anyhow::Result;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Type-checks the unpacked crates outside the checkout, which finds any file that they use and do not hold.
pub fn check() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    let mut package = command("cargo", &["package", "--quiet", "--no-verify", "--allow-dirty"]);
    run(package.args(["--package", "warplens-core", "--package", "warplens", "--target-dir"]).arg(folder))?;
    let [core, cli] = ["warplens-core", "warplens"].map(|name| format!("{name}-{VERSION}"));
    for name in [&core, &cli] {
        run(command("tar", &["-xzf", &format!("package/{name}.crate")]).current_dir(folder))?;
    }
    let patch = format!("patch.crates-io.warplens-core.path='{}'", folder.join(core).display());
    let mut check = command("cargo", &["check", "--quiet", "--config", &patch, "--manifest-path"]);
    check.arg(folder.join(cli).join("Cargo.toml"));
    // The dependencies stay checked there. These two crates are in a new place each time.
    run(check.arg("--target-dir").arg(paths::root().join("target")).env("CARGO_INCREMENTAL", "0"))
}
