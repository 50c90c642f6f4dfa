//! A kernel's launch bounds, from its attributes or its annotations.

use super::Emitted;
use crate::llvm::ir::{Annotations, Function, Module};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// The directives that follow a kernel's parameters. Chips without clusters ignore what is said of those.
pub fn directives(
    module: &Module,
    annotations: &Annotations,
    kernel: &Function,
    has_clusters: bool,
) -> Emitted<Vec<String>> {
    const BOUNDS: [(&str, &str, &[&str]); 6] = [
        (".maxntid", "maxntid", &["maxntidx", "maxntidy", "maxntidz"]),
        (".reqntid", "reqntid", &["reqntidx", "reqntidy", "reqntidz"]),
        (".minnctapersm", "minctasm", &["minctasm"]),
        (".maxnreg", "maxnreg", &["maxnreg"]),
        (".maxclusterrank", "maxclusterrank", &["maxclusterrank"]),
        (".reqnctapercluster", "cluster_dim", &["cluster_dim_x", "cluster_dim_y", "cluster_dim_z"]),
    ];
    let mut lines = Vec::new();
    for (directive, name, older) in BOUNDS.into_iter().filter(|(it, ..)| has_clusters || !it.contains("cluster")) {
        let mut sizes: Vec<_> = older.iter().map(|key| annotations.values(kernel.global, key).last()).collect();
        if let Some(text) = module.text_attribute(kernel.attrs, &format!("nvvm.{name}")) {
            sizes = text.split(',').map(|size| size.trim().parse().ok()).collect();
            if sizes.contains(&None) || sizes.len() > older.len() {
                return Err(format!("this value of `nvvm.{name}`"));
            }
        }
        let Some(last) = sizes.iter().rposition(Option::is_some) else { continue };
        if name == "cluster_dim" {
            lines.push(".explicitcluster".into());
        }
        // A cluster of size 0 is sized at the launch.
        if sizes[0] != Some(0) {
            let sizes: Vec<_> = sizes[..=last].iter().map(|size| size.unwrap_or(1).to_string()).collect();
            lines.push(format!("{directive} {}", sizes.join(", ")));
        }
    }
    Ok(lines)
}
