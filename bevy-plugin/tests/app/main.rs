//! The plugin in an app with no window and no renderer. The expectations are model-labelled.

mod loading;
#[cfg(feature = "mesh")]
mod materials;
#[cfg(feature = "mesh")]
mod meshes;
mod playing;
mod queries;
mod reloading;
mod support;
