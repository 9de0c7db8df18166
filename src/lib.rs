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
pub mod project;
mod rig;
mod scenario;

mod vanilla;

pub use bedrock_anim::geometry::{BoneId, Geometry};
pub use bedrock_anim::hit::{Bounds, Hit, HitBox, Placement, Ray};
pub use bedrock_anim::{
    BlendMode, BonePose, Channel, Clip, Command, Easing, EffectKind, Emitter, PoseEdits, Sample,
    Sampler, glam,
};
pub use bedrock_controller::attachments::{AttachmentMut, Mount, Worn};
pub use bedrock_controller::{
    Controller, ControllerStatus, RuntimeAnimation, TakenTransition, TransitionLimit, animator,
    attachments, layers,
};
pub use bedrock_json::{Diagnostic, Diagnostics, Severity, Source};
pub use bedrock_material::{Dyes, Material, Texture, Transparency};
pub use bedrock_query_api::{
    EquipmentSlot, ItemId, Motion, MotionEvent, Property, PropertyId, PropertyType, Query,
    Registry, query,
};
pub use molang::time::{Seconds, Ticks};
pub use molang::{EntityId, Rules, Value};
pub use {
    bedrock_anim as anim, bedrock_controller as controller, bedrock_json as json,
    bedrock_material as material, bedrock_query_api as queries, molang,
};

pub use self::check::Checker;
pub use self::definitions::render_controller::Tint;
pub use self::definitions::{ClientEntity, EntityKind};
pub use self::files::Files;
use self::names::not_found;
pub use self::pack::{Pack, PackBuilder, RigBuilder};
#[cfg(feature = "image")]
pub use self::pack::{TextureCache, silhouette};
pub use self::play::{
    Cast, Crowd, Draw, Drawable, Effect, EntityTarget, Frame, GeometryBuffer, Herd, HerdMut,
    Instance, ItemMut, Member, MemberMut, Owner, Snapshot,
};
pub use self::rig::{Rig, Variable};
pub use self::scenario::{Run, Scenario};
pub use self::vanilla::restore_bind_poses;

/// How many of the units in a matrix or a mesh make one block.
pub const UNITS_PER_BLOCK: f32 = 16.0;
