//! How a creature moves, from its transform or from what a server sends.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use bevy_transform::helper::TransformHelper;
use blockrig::codes::BAD_ARGUMENT;
use blockrig::glam::{DVec3, Quat, Vec3};
use blockrig::{Diagnostic, Motion, MotionEvent};

use crate::Playback;
use crate::report::LogOnce;

/// Makes a creature walk, turn and look by itself, as the game would from its movement.
///
/// By default it reads where the creature is in the world and which way that faces, so you move its
/// [`Transform`] or an ancestor's. Once it is [given a motion](Self::set_motion), it writes the
/// `Transform` instead. Either way the body is drawn at the yaw that the game would give it, which
/// trails the transform's and follows the head at rest.
///
/// A number that is not finite is logged once, and the last good motion holds. Without the component
/// the creature comes to rest, and faces its transform's forward again.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_blockrig::prelude::*;
///
/// let mut local = Locomotion::default();
/// local.set_look(Vec3::new(1.0, 0.2, -1.0));
/// local.trigger(MotionEvent::Swing);
///
/// let remote = Locomotion::from(Motion::at([12.0, 64.0, -3.5]).with_yaw(90.0));
/// ```
#[derive(Component, Clone, Debug, Default)]
#[require(Transform)]
pub struct Locomotion {
    /// Unless it is given, only its flags count.
    motion: Motion,
    is_given: bool,
    look: Vec3,
    /// Those since the last update, each once.
    events: Vec<MotionEvent>,
}

impl Locomotion {
    /// Says where it is and how it faces, as a server does. From now on the plugin writes the
    /// translation and the rotation of its [`Transform`], and does not read them.
    pub fn set_motion(&mut self, motion: Motion) {
        (self.motion, self.is_given) = (motion, true);
    }

    /// Turns its head to a direction in the world, of any length. With [`Vec3::ZERO`] it looks ahead
    /// again, or as its given motion says.
    pub fn set_look(&mut self, direction: impl Into<Vec3>) {
        self.look = direction.into();
    }

    /// Says whether it stands on something, as it does at first.
    pub fn set_on_ground(&mut self, is_on_ground: bool) {
        self.motion = self.motion.with_on_ground(is_on_ground);
    }

    /// Says whether it is in water.
    pub fn set_in_water(&mut self, is_in_water: bool) {
        self.motion = self.motion.with_in_water(is_in_water);
    }

    /// Makes it swing, be hurt, die or teleport, once its pack has loaded.
    pub fn trigger(&mut self, event: MotionEvent) {
        if !self.events.contains(&event) {
            self.events.push(event);
        }
    }

    fn present(&self, entity: Entity, transforms: &TransformHelper) -> Result<Motion, Diagnostic> {
        let refuse = |message: &str| Diagnostic::new(BAD_ARGUMENT, message);
        let mut motion = self.motion;
        if !self.is_given {
            let world = transforms.compute_global_transform(entity).map_err(|_| {
                refuse("a creature with `Locomotion` has an ancestor with no `Transform`")
            })?;
            let forward = world.affine().transform_vector3(Vec3::NEG_Z);
            motion = motion.with_position(world.translation().as_dvec3()).with_yaw(yaw_of(forward));
        }
        let Vec3 { x, y, z } = self.look;
        if !self.look.is_finite() {
            return Err(refuse("the direction in which a creature looks must be finite"));
        }
        // Straight up or down has no yaw.
        if x != 0.0 || z != 0.0 {
            motion = motion.with_head_yaw(yaw_of(self.look));
        }
        if self.look != Vec3::ZERO {
            motion = motion.with_pitch((-y).atan2(x.hypot(z)).to_degrees());
        }
        Ok(motion)
    }
}

impl From<Motion> for Locomotion {
    fn from(motion: Motion) -> Self {
        Self { motion, is_given: true, ..Self::default() }
    }
}

/// In the game's degrees, where 0 faces +Z and 90 faces -X.
fn yaw_of(direction: Vec3) -> f32 {
    (-direction.x).atan2(direction.z).to_degrees()
}

/// Puts each creature where its given motion says.
pub(super) fn place(mut creatures: Query<(&Locomotion, &mut Transform), Changed<Locomotion>>) {
    for (Locomotion { motion, is_given, .. }, mut transform) in &mut creatures {
        let translation = DVec3::from(motion.position()).as_vec3();
        if *is_given && motion.check().is_ok() && translation.is_finite() {
            let rotation = Quat::from_rotation_y((180.0 - motion.yaw() % 360.0).to_radians());
            transform.set_if_neq(Transform { translation, rotation, ..*transform });
        }
    }
}

pub(super) fn apply(
    errors: Local<LogOnce>,
    transforms: TransformHelper,
    mut creatures: Query<(Entity, &mut Locomotion, &mut Playback)>,
) {
    let errors = &*errors;
    creatures.par_iter_mut().for_each(|(entity, mut locomotion, mut playback)| {
        // Nothing shows until it is updated, so a paused creature need not be posed again.
        let playback = playback.bypass_change_detection();
        let motion = locomotion.present(entity, &transforms);
        let is_set = errors.check(motion.and_then(|motion| playback.set_motion(motion)));
        if is_set && !std::mem::replace(&mut playback.turns_with_body, true) {
            // It did not walk here from where an earlier component left it.
            errors.check(playback.trigger(MotionEvent::Teleport));
        }
        for event in locomotion.bypass_change_detection().events.drain(..) {
            errors.check(playback.trigger(event));
        }
    });
}

/// Leaves a creature standing and looking ahead, when its component is removed.
pub(super) fn halt(removed: On<Remove, Locomotion>, mut playbacks: Query<&mut Playback>) {
    let Ok(mut playback) = playbacks.get_mut(removed.entity) else { return };
    playback.turns_with_body = false;
    if let Some(placement) = playback.frame().placement() {
        // These numbers were accepted before, so this cannot fail.
        _ = playback.set_motion(Motion::at(placement.position()).with_yaw(placement.yaw()));
    }
}
