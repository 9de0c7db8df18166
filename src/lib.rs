#![doc = include_str!("lib.md")]
#![forbid(unsafe_code)]

mod budget;
mod check;
pub mod codes;
mod definitions;
#[cfg(feature = "demo")]
pub mod demo;
mod diagnostics;
mod files;
mod footprint;
mod names;
mod pack;
mod play;
mod rig;
mod scenario;
#[cfg(feature = "image")]
mod texture;
mod transparency;
mod vanilla;

pub use bedrock_anim::geometry::{BoneId, Geometry};
pub use bedrock_anim::{BlendMode, BonePose, Clip, Easing, EffectKind, Sample, Sampler, glam};
pub use bedrock_controller::attachments::{AttachmentMut, Mount, Worn};
pub use bedrock_controller::{Controller, TransitionLimit, animator, attachments, layers};
pub use bedrock_json::{Diagnostic, Diagnostics, Severity, Source};
pub use bedrock_query_api::{Query, Registry, query};
pub use molang::time::{Seconds, Ticks};
pub use molang::{Rules, Value};
pub use {
    bedrock_anim as anim, bedrock_controller as controller, bedrock_json as json,
    bedrock_query_api as queries, molang,
};

pub use self::check::Checker;
pub use self::definitions::render_controller::Tint;
pub use self::definitions::{ClientEntity, EntityKind};
pub use self::files::Files;
use self::names::not_found;
pub use self::pack::{Pack, PackBuilder, RigBuilder};
pub use self::play::{
    Crowd, Draw, Effect, Frame, GeometryBuffer, Herd, HerdMut, HitBox, Instance, Member, MemberMut,
    Snapshot,
};
pub use self::rig::Rig;
pub use self::scenario::{Run, Scenario};
#[cfg(feature = "image")]
pub use self::texture::Texture;
pub use self::transparency::Transparency;

/// How many of the units in a matrix or a mesh make one block.
pub const UNITS_PER_BLOCK: f32 = 16.0;
