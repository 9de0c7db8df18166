//! The names of output files.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};

/// Takes a path that ends in `extension`, so that a slip cannot overwrite an input.
pub fn with_extension(extension: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| {
        let fits = path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
        fits.then_some(path).ok_or_else(|| format!("expected a name that ends in .{extension}"))
    })
}
