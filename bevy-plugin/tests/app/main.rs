//! The plugin in an app with no window and no renderer. The expectations are model-labelled.

mod equipment;
mod knight;
mod loading;
mod locomotion;
#[cfg(feature = "mesh")]
mod materials;
#[cfg(feature = "mesh")]
mod meshes;
mod playing;
mod queries;
mod reloading;
#[cfg(feature = "mesh")]
mod skins;
mod support;
