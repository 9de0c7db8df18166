//! Entities that follow a bone or a locator.

use bevy_ecs::prelude::*;
use bevy_transform::components::{GlobalTransform, Transform};
use blockrig::anim::codes::UNKNOWN_NAME;
use blockrig::glam::{Quat, Vec3};
use blockrig::{Diagnostic, Rig};

use crate::{Playback, report};

/// Makes a child of a creature follow one of its bones or locators: a held item, a light, a hit box.
///
/// The plugin writes the entity's [`Transform`]. While no such bone is drawn, it stays where it was.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
#[cfg_attr(feature = "mesh", require(bevy_camera::visibility::Visibility))]
#[must_use]
pub struct Socket {
    kind: Kind,
    name: Box<str>,
    offset: Transform,
    is_checked: bool,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Bone,
    Locator,
}

impl Socket {
    /// At a bone's pivot.
    pub fn bone(name: &str) -> Self {
        Self { kind: Kind::Bone, name: name.into(), offset: Transform::IDENTITY, is_checked: false }
    }

    /// At a locator.
    pub fn locator(name: &str) -> Self {
        Self { kind: Kind::Locator, ..Self::bone(name) }
    }

    /// The same, moved, turned or scaled from there, in blocks.
    pub fn with_offset(self, offset: Transform) -> Self {
        Self { offset, ..self }
    }

    /// The name of its bone or locator.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Fails if no geometry of the rig has it.
    fn check(&self, rig: &Rig) -> Result<(), Diagnostic> {
        let geometries = rig.geometries();
        let (sort, names): (_, Vec<_>) = match self.kind {
            Kind::Bone => {
                ("bone", geometries.flat_map(|it| it.bones()).map(|it| it.name()).collect())
            }
            Kind::Locator => {
                ("locator", geometries.flat_map(|it| it.locators()).map(|it| it.name()).collect())
            }
        };
        if names.iter().any(|name| name.eq_ignore_ascii_case(&self.name)) {
            return Ok(());
        }
        Err(Diagnostic::not_found(UNKNOWN_NAME, sort, &self.name, names.into_iter())
            .with_definition(rig.identifier()))
    }
}

pub(crate) fn follow(
    playbacks: Query<&Playback>,
    mut sockets: Query<(&mut Socket, &ChildOf, &mut Transform)>,
) {
    sockets.par_iter_mut().for_each(|(mut socket, creature, mut transform)| {
        let Ok(playback) = playbacks.get(creature.parent()) else { return };
        let place = match socket.kind {
            Kind::Bone => playback.bone(&socket.name),
            Kind::Locator => playback.locator(&socket.name),
        };
        if let Some(place) = place {
            transform.set_if_neq(decompose(place * socket.offset));
        } else if !socket.is_checked {
            socket.is_checked = true;
            if let Err(error) = socket.check(playback.rig()) {
                report::log(&error);
            }
        }
    });
}

/// Packs hide a bone by scaling it to nothing, and such a matrix has no rotation to extract.
fn decompose(place: GlobalTransform) -> Transform {
    let (axes, translation) = (place.affine().matrix3, place.translation());
    if axes.determinant().is_normal() {
        let transform = place.compute_transform();
        // A sheared matrix has no exact rotation.
        return transform.with_rotation(transform.rotation.normalize());
    }
    Transform { translation, rotation: Quat::IDENTITY, scale: Vec3::ZERO }
}
