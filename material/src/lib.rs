#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod bake;
mod built_in;
pub mod codes;
#[cfg(feature = "image")]
mod decode;
mod fields;
mod flipbook;
mod material;
mod read;
mod set;
mod texel;
mod texture;
mod transparency;

pub use bedrock_json::{Diagnostic, Diagnostics, Source};

pub use self::bake::{Baked, Recipe};
#[cfg(feature = "image")]
pub use self::decode::png_file;
pub use self::fields::{
    Blend, BlendFactor, Cull, Define, DepthFunc, Discard, Layering, State, Wrap,
};
pub use self::flipbook::{Flipbook, FrameOrder};
pub use self::material::Material;
pub use self::set::{MaterialSet, Materials};
pub use self::texel::Dyes;
pub use self::texture::Texture;
pub use self::transparency::Transparency;
