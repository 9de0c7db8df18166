//! The skeleton workload: 32 bones and two blended clips, as a pack and on `three`.

use std::collections::BTreeSet;
use std::f32::consts::GOLDEN_RATIO;

use anyhow::{Result, ensure};
use blockrig::glam::Vec3;
use blockrig::{Files, Instance, Pack, Rig};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::peers::Peers;

pub const BONES: usize = 32;
pub const INSTANCES: usize = 1024;
pub const DT: f32 = 1.0 / 60.0;
/// The pass of [`Peers::time`] that updates every instance once.
pub const THREE_PASS: &str = "pose";

/// The short names of the clips.
pub const CLIPS: [&str; 3] = ["first", "second", "third"];

const ENTITY: &str = "bench:skeleton";
pub const WEIGHT: f32 = 0.5;
/// Blockbench snaps keys to this many steps a second.
const GRID: u32 = 24;
const CLIP_STEPS: [u32; 3] = [48, 52, 56];
/// Below the root: a tail, a neck and four limbs.
const CHAINS: [usize; 6] = [6, 5, 5, 5, 5, 5];
/// We sum Euler angles where `three` blends quaternions, so the poses are close but not equal.
/// This is the largest gap, as a share of the distance from the rest pose.
const TOLERANCE: f32 = 0.3;

type Matrix = [f32; 12];

#[derive(Serialize)]
pub struct Skeleton {
    bones: Vec<Bone>,
    clips: Vec<Clip>,
}

#[derive(Serialize)]
struct Bone {
    name: String,
    parent: Option<usize>,
    /// From its parent's pivot to its own.
    offset: [f32; 3],
    #[serde(skip)]
    pivot: Vec3,
}

#[derive(Serialize)]
struct Clip {
    length: f32,
    /// One for each bone.
    tracks: Vec<Tracks>,
}

#[derive(Serialize)]
struct Tracks {
    rotation: Vec<Keyframe>,
    position: Vec<Keyframe>,
}

#[derive(Serialize)]
struct Keyframe {
    time: f32,
    value: [f32; 3],
}

/// The matrices of `three`, one update of [`DT`] after each instance's [`start_time`].
pub struct ThreePoses {
    posed: Vec<Vec<Matrix>>,
    rest: Vec<Matrix>,
}

/// How far into its clips an instance begins.
pub fn start_time(instance: usize) -> f32 {
    (instance as f32 * GOLDEN_RATIO).fract() * 4.0
}

/// An instance at its [`start_time`].
pub fn spawn(rig: &Rig, index: usize) -> Result<Instance> {
    let mut instance = rig.spawn();
    instance.update(0.0)?;
    instance.update(start_time(index))?;
    Ok(instance)
}

impl Skeleton {
    pub fn new() -> Self {
        Self::with_clips(2)
    }

    /// With so many of the [`CLIPS`].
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

    pub fn rig(&self) -> Result<Rig> {
        self.rig_playing(&CLIPS[..self.clips.len()])
    }

    /// With all its clips, and these in `scripts.animate`.
    pub fn rig_playing(&self, playing: &[&str]) -> Result<Rig> {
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
        Ok(Pack::from_files(Files::from_iter(files)).rig(ENTITY)?)
    }

    /// Makes [`INSTANCES`] of it in `three`, ready for [`THREE_PASS`].
    pub fn load_in_three(&self, peers: &Peers) -> Result<ThreePoses> {
        let starts: Vec<_> = (0..INSTANCES).map(start_time).collect();
        let workload = json!({"skeleton": self, "weight": WEIGHT, "starts": starts, "dt": DT});
        let rest = |&Bone { pivot: Vec3 { x, y, z }, .. }| {
            [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, -x, y, z]
        };
        let posed = peers.ask("skeleton", workload)?;
        Ok(ThreePoses { posed, rest: self.bones.iter().map(rest).collect() })
    }
}

impl ThreePoses {
    /// Checks our matrices for one instance, and gives the gap as [`TOLERANCE`] measures it.
    pub fn check(&self, instance: usize, ours: &[Matrix]) -> Result<f32> {
        ensure!(ours.len() == BONES, "instance {instance} has {} matrices", ours.len());
        let theirs = self.posed[instance].as_flattened();
        let distance = |other: &[Matrix]| {
            let squares = other.as_flattened().iter().zip(theirs).map(|(a, b)| (a - b).powi(2));
            squares.sum::<f32>().sqrt()
        };
        let gap = distance(ours) / distance(&self.rest);
        ensure!(gap <= TOLERANCE, "instance {instance} is {gap} of its motion away from three's");
        Ok(gap)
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

/// To four places, as Blockbench writes times.
fn seconds(step: u32) -> f32 {
    (step as f32 / GRID as f32 * 1e4).round() / 1e4
}

fn vector(random: &mut Pcg32, reach: f32) -> [f32; 3] {
    std::array::from_fn(|_| random.random_range(-reach..reach))
}
