//! Animators in a cross-fade of two clips, each with 64 channels.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, ensure};
use blockrig::animator::{Animator, Claims, Clip, Machine, Target, Track, Transition, Value};
use blockrig::glam::{Quat, Vec3, Vec4};
use blockrig_bench::skeleton::{DT, start_time};
use blockrig_bench::timing::{race, time};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::Serialize;
use serde_json::json;

use crate::Bench;
use crate::key::Key;
use crate::report::Row;

const INSTANCES: usize = 256;
const NODES: usize = 16;
const PROPERTIES: [&str; 4] = ["opacity", "position", "color", "quaternion"];
const CHANNELS: usize = NODES * PROPERTIES.len();
/// Keys lie on this many steps a second.
const GRID: f32 = 32.0;
/// So long that it outlasts the timing.
const FADE: f32 = 4096.0;
const TOLERANCE: f32 = 1e-3;

#[derive(Clone, Copy, Default)]
struct Node {
    opacity: f32,
    position: Vec3,
    color: Vec4,
    quaternion: Quat,
}

struct Nodes([Node; NODES]);

#[derive(Serialize)]
struct Keys {
    path: String,
    times: Vec<f32>,
    values: Vec<Vec<f32>>,
}

impl Target for Nodes {
    fn resolve(&self, path: &str) -> Option<usize> {
        (0..CHANNELS).find(|&channel| path_of(channel) == path)
    }

    fn get(&self, channel: usize) -> Value {
        let node = &self.0[channel / PROPERTIES.len()];
        match channel % PROPERTIES.len() {
            0 => node.opacity.into(),
            1 => node.position.into(),
            2 => Value::Color(node.color),
            _ => node.quaternion.into(),
        }
    }

    #[inline]
    fn set(&mut self, channel: usize, value: Value) {
        let node = &mut self.0[channel / PROPERTIES.len()];
        match value {
            Value::Number(opacity) => node.opacity = opacity,
            Value::Vector3(position) => node.position = position,
            Value::Color(color) => node.color = color,
            Value::Quaternion(quaternion) => node.quaternion = quaternion,
            _ => {}
        }
    }
}

fn path_of(channel: usize) -> String {
    format!("node{}.{}", channel / PROPERTIES.len(), PROPERTIES[channel % PROPERTIES.len()])
}

fn value_of(numbers: &[f32], path: &str) -> Value {
    match *numbers {
        [x] => x.into(),
        [x, y, z] => Vec3::new(x, y, z).into(),
        _ if path.ends_with("color") => Value::Color(Vec4::from_slice(numbers)),
        _ => Quat::from_slice(numbers).into(),
    }
}

/// Five to nine keys, at times of the track's own.
fn keys(random: &mut Pcg32, channel: usize, steps: u8) -> Keys {
    let (count, mut chosen) = (random.random_range(5..=9), BTreeSet::from([0, steps]));
    while chosen.len() < count {
        chosen.insert(random.random_range(1..steps));
    }
    let value = |_| {
        let numbers = Vec4::from_array(std::array::from_fn(|_| random.random_range(-1.0..1.0)));
        match channel % PROPERTIES.len() {
            3 => Quat::from_scaled_axis(numbers.truncate() * 0.8).to_array().to_vec(),
            property => numbers.to_array()[..[1, 3, 4][property]].to_vec(),
        }
    };
    let times = chosen.into_iter().map(|step| f32::from(step) / GRID).collect();
    Keys { path: path_of(channel), times, values: (0..count).map(value).collect() }
}

fn machine(clips: &[Vec<Keys>; 2]) -> Result<Machine> {
    let mut machine = Machine::builder();
    for (name, tracks) in ["from", "to"].into_iter().zip(clips) {
        let tracks = tracks.iter().map(|Keys { path, times, values }| {
            Track::new(path, times.iter().zip(values).map(|(&at, key)| (at, value_of(key, path))))
        });
        machine.state(name, tracks.fold(Clip::new(name), Clip::with_track));
    }
    machine.transition(Transition::new("from", "to").with_duration(FADE));
    Ok(machine.build()?)
}

/// The summed differences from three's numbers. A quaternion equals its negative.
fn gap(ours: &Node, theirs: &[f32; 12]) -> f32 {
    let (linear, turn) = (&theirs[..8], Vec4::from_slice(&theirs[8..]));
    let own = Vec4::from(ours.quaternion);
    let numbers =
        ours.position.extend(ours.opacity).to_array().into_iter().chain(ours.color.to_array());
    let gaps = numbers.zip(linear).map(|(a, b)| (a - b).abs());
    gaps.sum::<f32>() + own.distance(turn).min(own.distance(-turn))
}

pub fn run(Bench { peers, report, .. }: &mut Bench) -> Result<()> {
    let mut random = Pcg32::seed_from_u64(1);
    let clips = [64, 70].map(|steps| {
        Vec::from_iter((0..CHANNELS).map(|channel| keys(&mut random, channel, steps)))
    });
    let starts = Vec::from_iter((0..INSTANCES).map(|index| FADE / 4.0 + start_time(index)));
    let workload =
        json!({"clips": clips, "nodes": NODES, "fade": FADE, "starts": starts, "dt": DT});
    let expected: Vec<[[f32; 12]; NODES]> = peers.ask("crossfade", workload)?;

    let (machine, mut instances) = (machine(&clips)?, Vec::new());
    ensure!(expected.len() == INSTANCES, "three gave {} instances", expected.len());
    for (start, expected) in starts.into_iter().zip(expected) {
        let (mut nodes, mut claims) = (Nodes([Node::default(); NODES]), Claims::new());
        let mut animator = Animator::new(&machine);
        animator.play(&mut nodes, &mut claims)?;
        // An `f32` would be taken for a decimal near it, where three is given its exact value.
        for dt in [0.0, start, DT].map(Duration::from_secs_f32) {
            animator.update(dt, &mut nodes, &claims)?;
        }
        let agree =
            nodes.0.iter().zip(&expected).all(|(ours, theirs)| gap(ours, theirs) <= TOLERANCE);
        ensure!(agree, "animator {} differs from three's mixer", instances.len());
        instances.push((animator, nodes, claims));
    }

    let mut advance = || {
        for (animator, nodes, claims) in &mut instances {
            animator.update(DT, std::hint::black_box(nodes), claims)?;
        }
        Ok(())
    };
    let [ours, three] =
        race(INSTANCES * CHANNELS, [&mut || time(&mut advance), &mut || peers.time("crossfade")])?;
    ensure!(instances.iter().all(|each| each.0.is_transitioning()), "the fade ended too soon");
    report.add(Key::AnimatorVsThree, Row::speedup("ns/channel", ours, ("three", three)));
    Ok(())
}
