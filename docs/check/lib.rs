//! Holds the manual to the code. Each Rust snippet in it is a doctest of this crate.

macro_rules! pages {
    ($($module:ident: $path:literal),* $(,)?) => {
        $(#[cfg(doctest)] #[doc = include_str!(concat!("../../", $path))] mod $module {})*

        /// From the repository's root.
        #[cfg(test)]
        const PAGES: &[&str] = &[$($path),*];
    };
}

pages! {
    architecture: "ARCHITECTURE.md",
    contributing: "CONTRIBUTING.md",
    readme: "README.md",
    actors: "docs/actors.md",
    animator: "docs/animator.md",
    attachments: "docs/attachments.md",
    cli: "docs/cli.md",
    clips: "docs/clips.md",
    compatibility: "docs/compatibility.md",
    controllers: "docs/controllers.md",
    convert: "docs/convert.md",
    crowds: "docs/crowds.md",
    diagnostics: "docs/diagnostics.md",
    export: "docs/export.md",
    formats: "docs/formats.md",
    layers: "docs/layers.md",
    limits: "docs/limits.md",
    materials: "docs/materials.md",
    meshes: "docs/meshes.md",
    mods: "docs/mods.md",
    molang: "docs/molang.md",
    packs: "docs/packs.md",
    performance: "docs/performance.md",
    preview: "docs/preview.md",
    queries: "docs/queries.md",
    servers: "docs/servers.md",
    viewer: "docs/viewer.md",
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::{Path, PathBuf};

    use super::PAGES;

    fn in_repository(path: &str) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
    }

    #[test]
    fn every_page_is_compiled_and_listed_in_the_readme() {
        let readme = fs::read_to_string(in_repository("README.md")).unwrap();
        for entry in fs::read_dir(in_repository("docs")).unwrap() {
            let page = format!("docs/{}", entry.unwrap().file_name().display());
            if page.ends_with(".md") {
                assert!(PAGES.contains(&&*page) && readme.contains(&page), "{page}");
            }
        }
    }

    #[test]
    fn the_table_of_codes_is_fresh() {
        let page = fs::read_to_string(in_repository("docs/diagnostics.md")).unwrap();
        let (_, table) = page.split_once("| Code | Severity | Meaning |").unwrap();
        let row = |code: &blockrig::json::Code| {
            format!("| `{}` | {} | {} |", code.name(), code.severity(), code.summary())
        };
        let rows: Vec<_> = blockrig::Checker::codes().iter().map(row).collect();
        assert!(table.lines().skip(2).eq(rows), "run `cargo xtask codes`");
    }

    #[test]
    fn every_link_leads_to_a_file_and_its_heading() {
        let slug = |heading: &str| {
            let kept = |c: char| c.is_alphanumeric() || " -_".contains(c);
            let words = heading.trim_start_matches('#').trim().to_lowercase();
            words.replace(|c| !kept(c), "").replace(' ', "-")
        };
        for page in PAGES.iter().copied().map(in_repository) {
            let text = fs::read_to_string(&page).unwrap();
            let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
            for link in links.filter(|link| !link.contains("://")) {
                let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
                let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
                let has_heading = |text: String| {
                    text.lines().any(|line| line.starts_with('#') && slug(line) == anchor)
                };
                let is_there = match anchor {
                    "" => target.exists(),
                    _ => fs::read_to_string(target).is_ok_and(has_heading),
                };
                assert!(is_there, "{}: {link}", page.display());
            }
        }
    }
}
