//! The check, run on a small workspace that has every kind of hidden item.

use super::*;

/// In these sources, `HIDDEN` stands for the attribute, which the check must not find in this file.
const LIBRARY: &str = r#"
    pub struct Thing { HIDDEN pub field: u8 }
    pub struct Other;
    pub enum Kind { Shown, HIDDEN Secret }
    impl Thing {
        pub fn new() -> Self { internal::shared(); Self { field: Self::LIMIT } }
        HIDDEN pub fn method(&self) {}
        HIDDEN pub const LIMIT: u8 = 1;
    }
    HIDDEN impl Thing { pub fn in_block(&self) {} }
    impl Other { pub fn method(&self) {} }
    mod private { pub fn shared() {} pub fn reexported() {} }
    HIDDEN pub use private::reexported;
    HIDDEN pub mod internal { pub use crate::private::shared; }
    HIDDEN #[macro_export] macro_rules! secret { () => {} }
"#;

/// The name of each example, its body, and whether it uses a hidden item.
const EXAMPLES: [(&str, &str, bool); 10] = [
    ("public", "Thing::new(); let _ = Kind::Shown;", false),
    ("public_namesake", "Other.method();", false),
    ("method", "Thing::new().method();", true),
    ("impl_block", "Thing::new().in_block();", true),
    ("field", "let _ = Thing::new().field;", true),
    ("constant", "let _ = Thing::LIMIT;", true),
    ("variant", "if let Kind::Secret = Kind::Shown {}", true),
    ("reexport", "reexported();", true),
    ("module", "use library::internal as alias; alias::shared();", true),
    ("macros", "secret!();", true),
];

fn check(files: &[(String, String)]) -> Result<String> {
    let (original, copy) = (tempfile::tempdir()?, tempfile::tempdir()?);
    for (file, text) in files {
        let path = original.path().join(file);
        fs::create_dir_all(path.parent().unwrap())?;
        fs::write(path, text.replace("HIDDEN", concat!("#[doc", "(hidden)]")))?;
    }
    copy_sources(original.path(), files.iter().map(|(file, _)| &**file), copy.path())?;
    let mut check = cargo(copy.path());
    check.args(["check", "--workspace", "--lib", "--examples", "--target-dir", "target"]);
    Ok(hidden_uses(&mut check)?.concat().replace('\\', "/"))
}

#[test]
fn each_use_of_a_hidden_item_is_reported_and_nothing_else() {
    let manifest = |name| format!("[package]\nname = {name:?}\nedition = '2024'\n");
    let mut files = vec![
        ("Cargo.toml".into(), manifest("library") + "[workspace]\nmembers = ['preview']"),
        ("src/lib.rs".into(), LIBRARY.into()),
        ("preview/Cargo.toml".into(), manifest("preview")),
        ("preview/src/lib.rs".into(), "HIDDEN pub fn own() {} pub fn caller() { own() }".into()),
    ];
    for (name, body, _) in EXAMPLES {
        let text = format!("use library::*; fn main() {{ {body} }}");
        files.push((format!("examples/{name}.rs"), text));
    }
    let report = check(&files).unwrap();
    for (name, _, is_hidden) in EXAMPLES {
        assert_eq!(
            report.contains(&format!("--> examples/{name}.rs")),
            is_hidden,
            "{name}\n{report}"
        );
    }
    assert!(report.contains("--> preview/src/lib.rs"), "{report}");
    assert!(!report.contains("--> src/lib.rs"), "{report}");
}

#[test]
fn a_hidden_module_of_another_name_is_refused() {
    let error = check(&[("src/lib.rs".into(), "HIDDEN pub mod plumbing {}".into())]).unwrap_err();
    assert!(error.to_string().contains("only a library's `internal`"), "{error}");
}

#[test]
fn a_check_that_cannot_run_is_a_failure() {
    let error = check(&[("Cargo.toml".into(), "not a manifest".into())]).unwrap_err();
    assert!(error.to_string().contains("Cargo failed"), "{error}");
}
