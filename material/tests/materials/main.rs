//! Materials, baking and flipbooks, through the public API.

mod baking;
mod files;
mod flipbooks;
mod listed;

use bedrock_material::{Diagnostics, MaterialSet, Materials, Source};

/// The materials of files with these members, and each diagnostic as its code and definition.
fn resolve(files: &[&str]) -> (Materials, Vec<String>) {
    let (mut set, mut diagnostics) = (MaterialSet::new(), Diagnostics::new());
    for members in files {
        let file = format!(r#"{{"materials": {{"version": "1.0.0", {members}}}}}"#);
        set.read(&Source::new("entity.material", file), &mut diagnostics);
    }
    let materials = set.resolve(&mut diagnostics);
    let brief =
        diagnostics.iter().map(|it| format!("{} {}", it.code(), it.definition().unwrap_or("")));
    (materials, brief.collect())
}
