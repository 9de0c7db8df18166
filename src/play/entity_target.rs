//! An entity as the target of an animator.

use std::fmt;

use bedrock_anim::geometry::BoneId;
use bedrock_anim::glam::Vec3;
use bedrock_anim::{BlendMode, Channel, PoseEdits};
use bedrock_controller::animator::{Target, TargetId, Value};
use molang::Slot;

use super::batch::EntityBatch;
use crate::names::full_name;
use crate::rig::Compiled;

/// An entity as a [`Target`], so that an animator plays on top of its controllers and layers.
///
/// | Path | Value | Becomes |
/// |---|---|---|
/// | `<bone>.rotation`, `<bone>.position`, `<bone>.scale` | Three numbers, as in the files | A [pose edit](PoseEdits) |
/// | `variable.<name>`, `context.<name>` | A number | One of its rig's [`host_variables`](crate::Rig::host_variables) |
///
/// An edit holds when the animator has stopped, until it is [cleared](PoseEdits::clear_all).
pub struct EntityTarget<'a> {
    rig: &'a Compiled,
    entity: &'a mut dyn Editable,
    lane: usize,
    mode: BlendMode,
    id: TargetId,
}

/// A batch of any width.
trait Editable {
    fn edits(&self, lane: usize) -> Option<&PoseEdits>;
    fn edits_mut(&mut self, rig: &Compiled, lane: usize) -> &mut PoseEdits;
    fn number(&self, slot: Slot, lane: usize) -> f32;
    fn set_number(&mut self, slot: Slot, lane: usize, number: f32);
}

enum Property {
    Variable(Slot),
    Bone(BoneId, Channel),
}

impl<const N: usize> Editable for EntityBatch<N> {
    fn edits(&self, lane: usize) -> Option<&PoseEdits> {
        self.overlays[lane].as_ref().map(|overlay| &overlay.edits)
    }

    fn edits_mut(&mut self, rig: &Compiled, lane: usize) -> &mut PoseEdits {
        &mut self.overlay(rig, lane).edits
    }

    fn number(&self, slot: Slot, lane: usize) -> f32 {
        self.state.column(slot)[lane]
    }

    fn set_number(&mut self, slot: Slot, lane: usize, number: f32) {
        // The slot and the lane are the state's own, so this cannot fail.
        _ = self.state.entity_mut(lane).write(slot, number);
    }
}

impl<'a> EntityTarget<'a> {
    pub(crate) fn new<const N: usize>(
        rig: &'a Compiled,
        entity: &'a mut EntityBatch<N>,
        lane: usize,
        mode: BlendMode,
    ) -> Self {
        Self { rig, entity, lane, mode, id: TargetId::default() }
    }

    /// The same, with an id that tells it from the other targets of one set of claims.
    #[must_use]
    pub fn with_id(self, id: TargetId) -> Self {
        Self { id, ..self }
    }

    /// The variables come first, then the channels of each bone of each geometry.
    fn property(&self, number: usize) -> Option<Property> {
        let variables = self.rig.host_variables();
        let Some(number) = number.checked_sub(variables.len()) else {
            return Some(Property::Variable(variables[number].1.0));
        };
        let mut bone = number / Channel::ALL.len();
        for geometry in self.rig.own_skeletons().iter().map(|skeleton| skeleton.geometry()) {
            match geometry.bone_id_at(bone) {
                Some(id) => {
                    return Some(Property::Bone(id, Channel::ALL[number % Channel::ALL.len()]));
                }
                None => bone -= geometry.bones().len(),
            }
        }
        None
    }

    fn resolve_bone(&self, path: &str) -> Option<usize> {
        let (bone, channel) = path.rsplit_once('.')?;
        let (channel, mut earlier) = (Channel::named(channel)?, 0);
        for geometry in self.rig.own_skeletons().iter().map(|skeleton| skeleton.geometry()) {
            match geometry.bone_id(bone) {
                Some(id) => {
                    return Some((earlier + id.index()) * Channel::ALL.len() + channel as usize);
                }
                None => earlier += geometry.bones().len(),
            }
        }
        None
    }
}

impl Target for EntityTarget<'_> {
    fn resolve(&self, path: &str) -> Option<usize> {
        let (variables, name) = (self.rig.host_variables(), full_name(path));
        let variable = || variables.iter().position(|(known, _)| known.eq_ignore_ascii_case(&name));
        self.resolve_bone(path).map(|number| variables.len() + number).or_else(variable)
    }

    fn get(&self, property: usize) -> Value {
        match self.property(property) {
            Some(Property::Variable(slot)) => self.entity.number(slot, self.lane).into(),
            Some(Property::Bone(bone, channel)) => {
                let edit = self.entity.edits(self.lane).and_then(|edits| edits.get(bone, channel));
                edit.map_or(Vec3::splat(channel.rest()), |(_, value)| value).into()
            }
            None => Vec3::ZERO.into(),
        }
    }

    fn set(&mut self, property: usize, value: Value) {
        match (self.property(property), value) {
            (Some(Property::Variable(slot)), Value::Number(number)) => {
                self.entity.set_number(slot, self.lane, number);
            }
            (Some(Property::Bone(bone, channel)), Value::Vector3(value)) => {
                let edits = self.entity.edits_mut(self.rig, self.lane);
                let value = value.map(molang::finite_or_zero);
                let edit =
                    if self.mode == BlendMode::Additive { PoseEdits::add } else { PoseEdits::set };
                // Only a number that is not finite could be refused.
                _ = edit(edits, bone, channel, value);
            }
            _ => {}
        }
    }

    fn take_in_entity_space(&mut self, property: usize) {
        if let Some(Property::Bone(bone, Channel::Rotation)) = self.property(property) {
            self.entity.edits_mut(self.rig, self.lane).take_in_entity_space(bone);
        }
    }

    fn id(&self) -> TargetId {
        self.id
    }
}

impl fmt::Debug for EntityTarget<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("EntityTarget")
            .field(&self.rig.entity.identifier())
            .field(&self.mode)
            .finish()
    }
}
