//! Tests on real packs, which are kept outside the repository in the folder `BLOCKRIG_CORPUS`.
//!
//! A test can only be marked as ignored when it is compiled. A macro does that as a
//! dev-dependency, whereas a build script would also run for everyone who depends on the crates.

use proc_macro::TokenStream;

/// Like `#[test]`, but the test is ignored unless `BLOCKRIG_CORPUS` is set.
#[proc_macro_attribute]
pub fn test(_: TokenStream, function: TokenStream) -> TokenStream {
    // `option_env!` makes Cargo compile the test again when the variable changes.
    let mut output = code(r#"const _: Option<&str> = option_env!("BLOCKRIG_CORPUS"); #[test]"#);
    if std::env::var_os("BLOCKRIG_CORPUS").is_none() {
        output.extend(code(r#"#[ignore = "BLOCKRIG_CORPUS is not set"]"#));
    }
    output.extend(function);
    output
}

/// The corpus's folder, as a `PathBuf`. It panics if there is no such folder.
#[proc_macro]
pub fn root(_: TokenStream) -> TokenStream {
    code(
        r#"std::env::var_os("BLOCKRIG_CORPUS")
            .map(std::path::PathBuf::from)
            .filter(|root| root.is_dir())
            .expect("BLOCKRIG_CORPUS must name the folder of real packs")"#,
    )
}

fn code(text: &str) -> TokenStream {
    text.parse().expect("the text is Rust")
}
