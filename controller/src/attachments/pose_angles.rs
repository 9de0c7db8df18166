//! The angles of one bearer's attachment, as they ease towards its active poses.

use bedrock_anim::glam::Vec3;
use bedrock_anim::internal::Losses;
use bedrock_anim::{Channel, Pose};
use bedrock_json::quoted;
use molang::internal::stored::{Finite, List};
use molang::time::Seconds;
use rand_pcg::Pcg32;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::Bearer;
use super::poses::{DEFAULT_TRANSITION, Poses};
use crate::numbers::fade_share;

/// The degrees from its target within which an angle has arrived.
const ARRIVED: f64 = 0.01;

#[derive(Clone, Debug)]
pub(super) struct PoseAngles {
    whole: Angles,
    /// One for each posed bone.
    bones: Vec<Angles>,
}

#[derive(Clone, Copy, Debug)]
struct Angles {
    now: Vec3,
    target: Vec3,
    /// That of the last entry which set the target, in ticks.
    transition: f32,
}

/// Those that are not at rest. The whole model has no name.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(super) struct SavedAngles(List<SavedBone, { 1 << 18 }>);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedBone {
    bone: Option<Box<str>>,
    now: [Finite; 3],
    target: [Finite; 3],
    transition: Finite,
}

impl PoseAngles {
    pub fn new(poses: &Poses) -> Self {
        let rest = Angles { now: Vec3::ZERO, target: Vec3::ZERO, transition: DEFAULT_TRANSITION };
        Self { whole: rest, bones: vec![rest; poses.bones.len()] }
    }

    /// The degrees by which the whole model is turned.
    pub fn whole(&self) -> Vec3 {
        self.whole.now
    }

    /// Heads each angle for the last active entry that sets it, or else for 0.
    pub fn retarget(&mut self, poses: &Poses, bearer: &Bearer, rng: &mut Pcg32) {
        self.all_mut().for_each(|angles| angles.target = Vec3::ZERO);
        for entry in poses.entries.iter().filter(|entry| entry.condition.holds(bearer, rng)) {
            let transition = entry.transition;
            if let Some(target) = entry.whole {
                self.whole = Angles { target, transition, ..self.whole };
            }
            for &(bone, target) in &entry.bones {
                self.bones[bone] = Angles { target, transition, ..self.bones[bone] };
            }
        }
    }

    pub fn snap(&mut self) {
        self.all_mut().for_each(|angles| angles.now = angles.target);
    }

    pub fn ease(&mut self, seconds: Seconds) {
        for angles in self.all_mut().filter(|angles| angles.now != angles.target) {
            let kept = 1.0 - fade_share(angles.transition, seconds);
            for axis in 0..3 {
                // The difference of two `f32` may not fit in one.
                let target = f64::from(angles.target[axis]);
                let left = (f64::from(angles.now[axis]) - target) * kept;
                angles.now[axis] = if left.abs() < ARRIVED { target } else { target + left } as f32;
            }
        }
    }

    /// `bones` is as [`Poses::bones_in`] gives it for the geometry of `pose`.
    pub fn add_to(&self, bones: &[(usize, usize)], pose: &mut Pose) {
        for &(bone, posed) in bones {
            let sum = pose.get_at(bone, Channel::Rotation) + self.bones[posed].now;
            pose.set_at(bone, Channel::Rotation, sum);
        }
    }

    pub fn save(&self, poses: &Poses) -> SavedAngles {
        let bones = poses.bones.names().map(Some).zip(&self.bones);
        let all = [(None, &self.whole)].into_iter().chain(bones);
        let turned = all.filter(|(_, own)| own.now != Vec3::ZERO || own.target != Vec3::ZERO);
        let saved = turned.map(|(bone, own)| SavedBone {
            bone: bone.map(Into::into),
            now: own.now.to_array().map(Finite),
            target: own.target.to_array().map(Finite),
            transition: Finite(own.transition),
        });
        SavedAngles(saved.collect())
    }

    pub fn restore(&mut self, poses: &Poses, saved: &SavedAngles, losses: &mut Losses) {
        for SavedBone { bone, now, target, transition } in saved.0.iter() {
            let [now, target] = [now, target].map(|all| Vec3::from(all.map(|angle| angle.0)));
            let angles = Angles { now, target, transition: transition.0 };
            match bone.as_deref().map(|name| (name, poses.bones.index_of(name))) {
                None => self.whole = angles,
                Some((_, Some(position))) => self.bones[position] = angles,
                Some((name, None)) => losses.lose(|| format!("no pose turns {} now", quoted(name))),
            }
        }
    }

    fn all_mut(&mut self) -> impl Iterator<Item = &mut Angles> {
        [&mut self.whole].into_iter().chain(&mut self.bones)
    }
}
