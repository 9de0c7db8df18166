//! Samples a bound clip and stacks it on a pose.

use fearless_simd::prelude::*;
use glam::{Mat3, Vec3};
use molang::Lanes;
use molang::internal::column;

use super::bind::{BoundClip, BoundStep, Target};
use super::clip::ClipData;
use super::evaluator::{Evaluator, negate};
use super::keyed::KeyedTrack;
use super::keys::Step;
use super::merged::MergedTracks;
use crate::channel::Channel;

use crate::easing::Easing;
use crate::pose::transpose::{active_vectors, part, part_mut, with_width};
use crate::pose::{ChannelMask, Pose, UNWEIGHTED, stack_vector, stacked};
use crate::space::{euler_angles, rotation_matrix};

/// Where sampled values go.
struct Stack<'a, const N: usize> {
    pose: &'a mut [[f32; N]],
    /// If there is one, it takes the values as they are, and the pose is only read.
    output: Option<&'a mut [[f32; N]]>,
    weight: &'a [f32; N],
    rests: &'a [[f32; N]],
    scales: usize,
}

impl<const N: usize> Stack<'_, N> {
    /// Writes neighbouring columns, which must be all scales or have none among them.
    #[inline(always)]
    fn put(&mut self, first: usize, values: &[[f32; N]]) {
        match &mut self.output {
            Some(output) => output[first..][..values.len()].copy_from_slice(values),
            None if first < self.scales => self.stack::<false>(first, values),
            None => self.stack::<true>(first, values),
        }
    }

    #[inline(always)]
    fn stack<const IS_SCALE: bool>(&mut self, first: usize, values: &[[f32; N]]) {
        let weight = *self.weight;
        for (total, value) in self.pose[first..][..values.len()].iter_mut().zip(values) {
            // A lone entity with no weight is not sampled.
            *total = column(|i| {
                let value = if N > 1 && weight[i] == 0.0 { UNWEIGHTED } else { value[i] };
                stacked(IS_SCALE, total[i], value, weight[i])
            });
        }
    }

    #[inline(always)]
    fn put_merged<S: Simd>(
        &mut self,
        simd: S,
        merged: &MergedTracks,
        &SampleRequest { time, lanes, .. }: &SampleRequest<'_, N>,
        work: &mut [[f32; N]],
    ) {
        if const { N == 1 } {
            return merged.sample_alone(
                simd,
                time[0],
                work.as_flattened_mut(),
                #[inline(always)]
                |first, values| self.put(first, values.as_chunks().0),
            );
        }
        with_width!(S, W => for at in active_vectors::<S, N>(lanes) {
            self.put_merged_lanes::<S, W>(simd, merged, &time.as_chunks().0[at], at);
        });
    }

    /// Writes the `W` lanes that are `at` this position in each column.
    #[inline(always)]
    fn put_merged_lanes<S: Simd, const W: usize>(
        &mut self,
        simd: S,
        merged: &MergedTracks,
        time: &[f32; W],
        at: usize,
    ) {
        let weight = part(simd, self.weight, at);
        let (scales, is_output) = (self.scales, self.output.is_some());
        let columns = self.output.as_deref_mut().unwrap_or(self.pose);
        merged.sample_lanes(
            simd,
            time,
            #[inline(always)]
            |targets, square| {
                // This is the usual case, and needs no test for each axis.
                if !is_output && (targets[W - 1] as usize) < scales {
                    for axis in 0..W {
                        let own = &mut columns[targets[axis] as usize];
                        let sum = stack_vector(false, part(simd, own, at), square[axis], weight);
                        sum.store_slice(part_mut::<S>(own, at));
                    }
                    return;
                }
                for (&target, mut values) in targets.iter().zip(square) {
                    let Some(own) = columns.get_mut(target as usize) else { return };
                    if !is_output {
                        values = stack_vector(
                            target as usize >= scales,
                            part(simd, own, at),
                            values,
                            weight,
                        );
                    }
                    values.store_slice(part_mut::<S>(own, at));
                }
            },
        );
    }

    #[inline(always)]
    fn put_each(&mut self, targets: &[Target], values: &[[f32; N]]) {
        for (target, value) in targets.iter().zip(values) {
            if target.exists() {
                self.put(target.column as usize, std::slice::from_ref(value));
            }
        }
    }

    #[inline(always)]
    fn this(&self, target: &Target) -> [f32; N] {
        let so_far = self.pose.get(target.column as usize).unwrap_or(&[0.0; N]);
        match self.rests.get(target.column as usize) {
            Some(rests) => column(|lane| so_far[lane] + rests[lane]),
            None => column(|lane| so_far[lane] + target.rest),
        }
    }

    #[inline(always)]
    fn put_track(
        &mut self,
        track: &KeyedTrack,
        targets: &[Target],
        request: &SampleRequest<'_, N>,
        evaluator: &mut Evaluator<'_, N>,
    ) {
        let &SampleRequest { clip, time, lanes, easing, .. } = request;
        let this = [self.this(&targets[0]), self.this(&targets[1]), self.this(&targets[2])];
        let rest = Vec3::new(targets[0].rest, targets[1].rest, targets[2].rest);
        let values = track.sample(
            (&clip.definition, &clip.module),
            time,
            lanes,
            (&this, rest),
            easing,
            evaluator,
        );
        self.put_each(targets, &values);
    }
}

/// One clip at one moment. The weight is above 0 in `lanes`, and 0 elsewhere.
pub(crate) struct SampleRequest<'a, const N: usize> {
    pub clip: &'a ClipData,
    pub time: &'a [f32; N],
    pub weight: &'a [f32; N],
    pub lanes: Lanes,
    /// Replaces the easing of every key.
    pub easing: Option<&'a Easing>,
    /// Whether the clip's `override_previous_animation` counts.
    pub may_override: bool,
}

/// Takes a clip's values in place of the pose, for some channels. Others may be written too.
pub(crate) struct SampleOutput<'a, const N: usize> {
    pub values: &'a mut Pose<N>,
    pub channels: &'a ChannelMask,
}

impl BoundClip {
    #[inline(always)]
    pub fn apply<S: Simd, const N: usize>(
        &self,
        simd: S,
        request: &SampleRequest<'_, N>,
        evaluator: &mut Evaluator<'_, N>,
        work: &mut [[f32; N]],
        pose: &mut Pose<N>,
        output: Option<SampleOutput<'_, N>>,
    ) {
        let &SampleRequest { clip, weight, lanes, easing, may_override, .. } = request;
        let (output, wanted) =
            output.map(|output| (output.values.columns_mut(), output.channels)).unzip();
        for &bone in self.overridden.iter().filter(|_| may_override && wanted.is_none()) {
            pose.rest_bone(bone, lanes);
        }
        for &bone in &self.entity_space {
            if wanted.is_none_or(|wanted| wanted.contains(bone, Channel::Rotation)) {
                pose.take_in_entity_space(bone, lanes);
            }
        }
        let (rests, scales) = (evaluator.rests, self.scales as usize);
        let mut stack = Stack { pose: pose.columns_mut(), output, weight, rests, scales };
        for &(column, value) in &self.constants {
            stack.put(column as usize, &[[value; N]]);
        }
        let is_wanted = |targets: &[Target]| {
            let mut present = targets.iter().filter(|target| target.exists());
            wanted.is_none_or(|wanted| {
                present.any(|target| wanted.has_column(target.column as usize))
            })
        };
        match &self.merged {
            Some(merged) if easing.is_none_or(|easing| merged.agrees_with(easing)) => {
                stack.put_merged(simd, merged, request, work);
            }
            _ if self.bones.is_empty() => {}
            _ => {
                for &of in &clip.code.keys.plain {
                    if let Some(targets) = self.plain_targets(of).filter(|own| is_wanted(own)) {
                        stack.put_track(&KeyedTrack::plain(of), &targets, request, evaluator);
                    }
                }
            }
        }
        for BoundStep { position, program, targets } in &self.steps {
            if !is_wanted(targets) {
                continue;
            }
            let (program, negated) = match program {
                Some(program) => (*program, &[][..]),
                None => match &clip.code.keys.steps[*position as usize] {
                    Step::Expressions { program, negated, .. } => (*program, &**negated),
                    Step::Keyed(track) => {
                        stack.put_track(track, targets, request, evaluator);
                        continue;
                    }
                    Step::Turns { program, axes, .. } => {
                        let angles = &mut work[..axes.len()];
                        for (angle, &axis) in angles.iter_mut().zip(axes) {
                            *angle = stack.this(&targets[axis]);
                        }
                        evaluator.run_in(&clip.module, *program, lanes, angles);
                        stack.put_each(targets, &compose_turns(axes, angles, lanes));
                        continue;
                    }
                },
            };
            let values = &mut work[..targets.len()];
            for (value, target) in values.iter_mut().zip(targets) {
                *value = stack.this(target);
            }
            evaluator.run_in(&clip.module, program, lanes, values);
            negated.iter().for_each(|&output| negate(&mut values[output]));
            stack.put_each(targets, values);
        }
    }
}

/// The Euler angles of several turns, each about the axes as the earlier ones left them.
#[inline(never)]
fn compose_turns<const N: usize>(
    axes: &[usize],
    angles: &[[f32; N]],
    lanes: Lanes,
) -> [[f32; N]; 3] {
    let mut euler = [[0.0; N]; 3];
    for lane in lanes.iter() {
        let turns = axes
            .iter()
            .zip(angles)
            .map(|(&axis, angle)| rotation_matrix(Vec3::AXES[axis] * angle[lane]));
        let composed = euler_angles(turns.fold(Mat3::IDENTITY, |outer, turn| outer * turn));
        (0..3).for_each(|axis| euler[axis][lane] = composed[axis]);
    }
    euler
}
