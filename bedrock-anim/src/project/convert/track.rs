//! The keys of one channel. Bedrock has only straight and Catmull-Rom segments, so a step becomes a
//! `pre` value and any other curve becomes many keys.

use std::ops::Range;

use bedrock_json::{Diagnostic, Diagnostics, quoted};
use serde::Serialize;

use super::json::{Form, Object};
use super::molang_text::{Value, is_simple};
use crate::clip::segment::{Segment, Shape};
use crate::clip::{AnimatedBone, Clip, Component, Curve, LoopMode, Track};
use crate::codes;

/// Blockbench's steps a second, for a clip that gives none, and its most.
const DEFAULT_SNAPPING: f32 = 24.0;
const MAX_SNAPPING: f32 = 500.0;

/// The length of Molang that counts as one more key towards the limit.
const BYTES_PER_KEY: usize = 64;

type Vector = [Value; 3];

pub(super) type TrackJson = Form<Vector, Object<Form<Vector, KeyJson>>>;

#[derive(Serialize)]
pub(super) struct KeyJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    pre: Option<Vector>,
    post: Vector,
    #[serde(skip_serializing_if = "Option::is_none")]
    lerp_mode: Option<&'static str>,
}

/// The times that a clip's keys are rounded to.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    steps_per_second: f64,
}

impl Grid {
    pub fn new(snapping: f32) -> Self {
        let snapping = if snapping >= 1.0 { snapping.min(MAX_SNAPPING) } else { DEFAULT_SNAPPING };
        Self { steps_per_second: snapping.into() }
    }

    pub fn snap(self, time: f32) -> f32 {
        self.time(self.step(time))
    }

    fn step(self, time: f32) -> i64 {
        (f64::from(time) * self.steps_per_second).round() as i64
    }

    /// With four decimals, as Blockbench writes it.
    fn time(self, step: i64) -> f32 {
        ((step as f64 / self.steps_per_second * 1e4).round() / 1e4) as f32
    }

    fn steps_between(self, start: f32, end: f32) -> Range<i64> {
        self.step(start).saturating_add(1)..self.step(end)
    }
}

struct WrittenKey {
    time: f32,
    arriving: Vector,
    leaving: Vector,
    is_smooth: bool,
}

pub(super) struct TrackWriter<'a> {
    pub clip: &'a Clip,
    pub grid: Grid,
    /// How many more keys curves may be cut into.
    pub keys_left: &'a mut usize,
}

impl TrackWriter<'_> {
    pub fn track(
        &mut self,
        bone: &AnimatedBone,
        track: &Track,
        diagnostics: &mut Diagnostics,
    ) -> Result<TrackJson, Diagnostic> {
        // An easing overrides the curves of the keys on either side, which a file cannot say.
        let is_eased = (0..track.keys.len()).any(|key| track.easing(key).is_some());
        let mut keys = Vec::new();
        let mut has_lost_a_curve = false;
        for (index, key) in track.keys.iter().enumerate() {
            let mut arriving = key.arriving;
            if let Some(previous) = index.checked_sub(1).map(|index| &track.keys[index]) {
                let loops = self.clip.loop_mode() == LoopMode::Loop;
                let segment = track.segment(previous.time.midpoint(key.time), loops, None);
                match segment.shape {
                    _ if previous.curve == Curve::Step && track.easing(index).is_none() => {
                        arriving = previous.leaving
                    }
                    Shape::Hold | Shape::Line => {}
                    Shape::Spline if !is_eased => {}
                    _ if !self.can_bake(track, &segment) => has_lost_a_curve = true,
                    _ => self.bake(bone, track, &segment, &mut keys)?,
                }
            }
            keys.push(WrittenKey {
                time: self.grid.snap(key.time),
                arriving: self.vector(bone, arriving)?,
                leaving: self.vector(bone, key.leaving)?,
                is_smooth: key.curve == Curve::CatmullRom && !is_eased,
            });
        }
        if has_lost_a_curve {
            let message = format!(
                "a curve of {} lies between Molang statements, and becomes a straight line",
                quoted(bone.name())
            );
            diagnostics.push(bone.place().diagnostic(codes::SKIPPED_MOTION, message));
        }
        Ok(track_json(keys))
    }

    fn vector(&mut self, bone: &AnimatedBone, value: [Component; 3]) -> Result<Vector, Diagnostic> {
        let vector = value.map(|component| self.value(component));
        self.spend(bone, molang_bytes(&vector) / BYTES_PER_KEY).map(|()| vector)
    }

    fn value(&self, component: Component) -> Value {
        match component.get().map_err(|index| self.clip.0.expressions[index].expression()) {
            Ok(number) => Value::Number(number),
            Err(expression) if component.negates() => Value::negated(expression),
            Err(expression) => Value::molang(expression.text()),
        }
    }

    fn can_bake(&self, track: &Track, segment: &Segment) -> bool {
        let components =
            segment.points.iter().flat_map(|at| track.keys[at.key as usize].value(at.side));
        let mut expressions = components.filter_map(|component| component.get().err());
        expressions.all(|index| is_simple(self.clip.0.expressions[index].expression()))
    }

    /// Adds a key at each step within a segment. A curve is a weighted sum of its keys' values, so
    /// Molang among them stays Molang.
    fn bake(
        &mut self,
        bone: &AnimatedBone,
        track: &Track,
        segment: &Segment,
        keys: &mut Vec<WrittenKey>,
    ) -> Result<(), Diagnostic> {
        let steps = self.grid.steps_between(segment.start, segment.start + segment.duration);
        self.spend(bone, steps.size_hint().0)?;
        let numbers = segment.points.map(|point| track.numbers(point));
        let values = segment
            .points
            .map(|at| track.keys[at.key as usize].value(at.side).map(|own| self.value(own)));
        for time in steps.map(|step| self.grid.time(step)).collect::<Vec<_>>() {
            let at = |points: &[[f32; 3]; 4]| track.value(segment, time, points, None);
            let of_numbers = at(&numbers);
            let weight = |point: usize, axis: usize| {
                let mut unit = [[0.0; 3]; 4];
                let base = at(&unit)[axis];
                unit[point][axis] = 1.0;
                at(&unit)[axis] - base
            };
            let vector = [0, 1, 2].map(|axis| {
                let terms = values.iter().enumerate().filter_map(|(point, value)| {
                    let Value::Molang(text) = &value[axis] else { return None };
                    let weight = weight(point, axis);
                    (weight != 0.0).then(|| format!(" + ({text}) * {weight}"))
                });
                match String::from_iter(terms) {
                    terms if terms.is_empty() => Value::Number(of_numbers[axis]),
                    terms => Value::Molang(format!("{}{terms}", of_numbers[axis])),
                }
            });
            self.spend(bone, molang_bytes(&vector) / BYTES_PER_KEY)?;
            keys.push(WrittenKey {
                time,
                arriving: vector.clone(),
                leaving: vector,
                is_smooth: false,
            });
        }
        Ok(())
    }

    fn spend(&mut self, bone: &AnimatedBone, keys: usize) -> Result<(), Diagnostic> {
        *self.keys_left = self.keys_left.checked_sub(keys).ok_or_else(|| {
            let message = format!("the curves of {} need too many keys", quoted(bone.name()));
            bone.place()
                .diagnostic(bedrock_json::codes::LIMIT, message)
                .with_hint("lower the clip's `snapping`")
        })?;
        Ok(())
    }
}

fn molang_bytes(vector: &Vector) -> usize {
    vector.iter().map(|value| if let Value::Molang(text) = value { text.len() } else { 0 }).sum()
}

fn track_json(mut keys: Vec<WrittenKey>) -> TrackJson {
    // Keys that round to one time make a jump from the first to the last.
    keys.dedup_by(|later, kept| {
        let is_one = later.time == kept.time;
        if is_one {
            (kept.leaving, kept.is_smooth) = (later.leaving.clone(), later.is_smooth);
        }
        is_one
    });
    if let [only] = &*keys
        && only.time == 0.0
        && only.arriving == only.leaving
    {
        return Form::Short(only.leaving.clone());
    }
    Form::Long(Object::timed(keys.into_iter().map(|key| {
        let pre = Some(key.arriving).filter(|pre| *pre != key.leaving);
        let lerp_mode = key.is_smooth.then_some("catmullrom");
        if pre.is_none() && lerp_mode.is_none() {
            return (key.time, Form::Short(key.leaving));
        }
        (key.time, Form::Long(KeyJson { pre, post: key.leaving, lerp_mode }))
    })))
}
