//! What each fuzz target does with its input. A panic is a find.

mod files;
mod lanes;
mod materials;
mod mutate;
mod packs;
mod snapshots;

pub use files::{clip, controller, geometry, project};
pub use lanes::molang;
pub use materials::material;
pub use mutate::mutate_json;
pub use packs::{archive, attachment, layers, pack};
pub use snapshots::snapshot;

use blockrig::Diagnostic;
use blockrig::glam::Affine3;

/// The seconds of each update: the first, short ones, and some that span many laps.
const STEPS: [f32; 6] = [0.0, 0.05, 0.3, 1.0, 7.5, 0.05];

#[track_caller]
fn assert_finite(matrices: &[Affine3]) {
    assert!(matrices.iter().all(Affine3::is_finite), "{matrices:?}");
}

/// Printing a diagnostic cuts its file at its span, which may be wrong.
fn print<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    for diagnostic in diagnostics.into_iter().take(8) {
        std::hint::black_box((diagnostic.to_string(), diagnostic.path(), diagnostic.excerpt()));
    }
}

fn ok<T>(result: Result<T, Diagnostic>) -> Option<T> {
    result.inspect_err(|error| print([error])).ok()
}
