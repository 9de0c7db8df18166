//! The skeleton workload: 32 bones and two blended clips, as data and as a pack.

use std::collections::BTreeSet;
use std::f32::consts::GOLDEN_RATIO;

use anyhow::{Result, ensure};
use blockrig::glam::Vec3;
use blockrig::{Files, Instance, Pack, Rig};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::Serialize;
use serde_json::{Value as Json, json};

pub const BONES: usize = 32;
pub const INSTANCES: usize = 1024;
pub const DT: f32 = 1.0 / 60.0;

/// The short names of the clips.
pub const CLIPS: [&str; 3] = ["first", "second", "third"];

pub const ENTITY: &str = "bench:skeleton";
pub const WEIGHT: f32 = 0.5;
/// Blockbench snaps keys to this many steps a second.
const GRID: u32 = 24;
const CLIP_STEPS: [u32; 3] = [48, 52, 56];
/// The lengths of the bone chains below the root: a tail, a neck and four limbs.
const CHAINS: [usize; 6] = [6, 5, 5, 5, 5, 5];

#[derive(Debug, Serialize)]
pub struct Skeleton {
    pub bones: Vec<Bone>,
    pub clips: Vec<Clip>,
}

#[derive(Debug, Serialize)]
pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    /// From its parent's pivot to its own.
    pub offset: [f32; 3],
    #[serde(skip)]
    pub pivot: Vec3,
}

#[derive(Debug, Serialize)]
pub struct Clip {
    pub length: f32,
    /// One for each bone.
    pub tracks: Vec<Tracks>,
}

#[derive(Debug, Serialize)]
pub struct Tracks {
    pub rotation: Vec<Keyframe>,
    pub position: Vec<Keyframe>,
}

#[derive(Debug, Serialize)]
pub struct Keyframe {
    pub time: f32,
    pub value: [f32; 3],
}

/// How far into its clips an instance begins.
pub fn start_time(instance: usize) -> f32 {
    (instance as f32 * GOLDEN_RATIO).fract() * 4.0
}

/// We sum Euler angles where peers blend quaternions, so the poses are close but not equal.
/// This is the largest gap, as a share of the distance from the rest pose.
const TOLERANCE: f32 = 0.3;

/// The X, Y and Z axes, then the translation, in scene space.
pub type Matrix = [f32; 12];

/// An instance at its [`start_time`].
pub fn spawn(rig: &Rig, index: usize) -> Result<Instance> {
    let mut instance = rig.spawn();
    instance.update(0.0)?;
    instance.update(start_time(index))?;
    Ok(instance)
}

impl Default for Skeleton {
    fn default() -> Self {
        Self::with_clips(2)
    }
}

impl Skeleton {
    /// The skeleton with the first `count` of the [`CLIPS`].
    pub fn with_clips(count: usize) -> Self {
        let mut random = Pcg32::seed_from_u64(1);
        let mut bones: Vec<Bone> = Vec::new();
        let links = CHAINS.into_iter().flat_map(|length| (0..length).map(Some));
        for (index, link) in [None].into_iter().chain(links).enumerate() {
            let parent = link.map(|link| if link == 0 { 0 } else { index - 1 });
            let offset = vector(&mut random, 4.0);
            let pivot =
                parent.map_or(Vec3::ZERO, |parent| bones[parent].pivot) + Vec3::from(offset);
            bones.push(Bone { name: format!("bone{index}"), parent, offset, pivot });
        }
        let clips = CLIP_STEPS[..count].iter().map(|&steps| Clip::new(&mut random, steps));
        Self { bones, clips: clips.collect() }
    }

    /// Checks our matrices against a peer's, and gives the gap as a share of the motion.
    pub fn check(&self, ours: &[Matrix], theirs: &[Matrix]) -> Result<f32> {
        ensure!(ours.len() == BONES && theirs.len() == BONES, "some bones are not posed");
        let at_rest = |&Bone { pivot: Vec3 { x, y, z }, .. }| {
            [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, -x, y, z]
        };
        let distance = |other: &[Matrix]| {
            let pairs = other.as_flattened().iter().zip(theirs.as_flattened());
            pairs.map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
        };
        let gap = distance(ours) / distance(&self.bones.iter().map(at_rest).collect::<Vec<_>>());
        ensure!(gap <= TOLERANCE, "a pose is {gap} of its motion away from the peer's");
        Ok(gap)
    }

    pub fn rig(&self) -> Result<Rig> {
        Ok(self.pack().rig(ENTITY)?)
    }

    pub fn pack(&self) -> Pack {
        self.pack_playing(&CLIPS[..self.clips.len()])
    }

    /// A pack that has all its clips, and plays these in `scripts.animate`.
    pub fn pack_playing(&self, playing: &[&str]) -> Pack {
        let bone = |bone: &Bone| {
            let mut json = json!({"name": bone.name, "pivot": bone.pivot.to_array()});
            if let Some(parent) = bone.parent {
                json["parent"] = json!(self.bones[parent].name);
            }
            json
        };
        let geometry = json!({"format_version": "1.12.0", "minecraft:geometry": [{
            "description": {"identifier": "geometry.skeleton"},
            "bones": self.bones.iter().map(bone).collect::<Json>(),
        }]});
        let full_names = CLIPS.map(|name| format!("animation.{name}"));
        let clips = full_names.iter().zip(self.clips.iter().map(|clip| clip.to_json(&self.bones)));
        let clips = json!({"format_version": "1.8.0", "animations": clips.collect::<Json>()});
        let names = CLIPS.into_iter().zip(full_names).take(self.clips.len());
        let entity = json!({"format_version": "1.10.0", "minecraft:client_entity": {"description": {
            "identifier": ENTITY,
            "geometry": {"default": "geometry.skeleton"},
            "animations": names.collect::<Json>(),
            "scripts": {"animate": playing.iter().map(|&name| json!({name: WEIGHT})).collect::<Json>()},
        }}});
        let files = [("models", geometry), ("animations", clips), ("entity", entity)]
            .map(|(folder, json)| (format!("{folder}/skeleton.json"), json.to_string()));
        Pack::from_files(Files::from_iter(files))
    }
}

impl Clip {
    fn new(random: &mut Pcg32, steps: u32) -> Self {
        let tracks = (0..BONES).map(|_| Tracks {
            rotation: keyframes(random, steps, 30.0),
            position: keyframes(random, steps, 1.0),
        });
        Self { length: seconds(steps), tracks: tracks.collect() }
    }

    fn to_json(&self, bones: &[Bone]) -> Json {
        let keys = |keys: &[Keyframe]| -> Json {
            keys.iter().map(|key| (key.time.to_string(), json!(key.value))).collect()
        };
        let bones = bones.iter().zip(&self.tracks).map(|(bone, Tracks { rotation, position })| {
            (&bone.name, json!({"rotation": keys(rotation), "position": keys(position)}))
        });
        json!({"loop": true, "animation_length": self.length, "bones": bones.collect::<Json>()})
    }
}

/// Five to nine keys that end where they began.
fn keyframes(random: &mut Pcg32, steps: u32, reach: f32) -> Vec<Keyframe> {
    let count = random.random_range(5..=9);
    let mut chosen = BTreeSet::from([0, steps]);
    while chosen.len() < count {
        chosen.insert(random.random_range(1..steps));
    }
    let ends = vector(random, reach);
    let key = |step| {
        let value = if step % steps == 0 { ends } else { vector(random, reach) };
        Keyframe { time: seconds(step), value }
    };
    chosen.into_iter().map(key).collect()
}

/// The time of a step, rounded to four places, as Blockbench writes times.
fn seconds(step: u32) -> f32 {
    (step as f32 / GRID as f32 * 1e4).round() / 1e4
}

fn vector(random: &mut Pcg32, reach: f32) -> [f32; 3] {
    std::array::from_fn(|_| random.random_range(-reach..reach))
}
