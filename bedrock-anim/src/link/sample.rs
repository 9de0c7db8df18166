//! Samples a bound clip and stacks it on a pose.

use fearless_simd::Simd;
use glam::{Mat3, Vec3};
use molang::lanes::{Lanes, column};

use super::bind::{BoundClip, Step, Target};
use crate::pose::matrices::{euler_angles, rotation_matrix};
use crate::stage::Evaluator;
use crate::{Clip, Pose};

/// Where sampled values go.
struct Stack<'a, const N: usize> {
    pose: &'a mut [[f32; N]],
    weight: &'a [f32; N],
    scales: usize,
}

impl<const N: usize> Stack<'_, N> {
    /// Rotations and positions add, and scales multiply. The columns are all of one sort.
    #[inline(always)]
    fn put(&mut self, first: usize, values: &[[f32; N]]) {
        let (totals, weight) = (&mut self.pose[first..][..values.len()], self.weight);
        // Lanes of no weight hold rubbish. A lone entity is not sampled at all then.
        let is_silent = |lane: usize| N > 1 && weight[lane] == 0.0;
        if first < self.scales {
            for (total, value) in totals.iter_mut().zip(values) {
                *total =
                    column(
                        |i| if is_silent(i) { total[i] } else { total[i] + weight[i] * value[i] },
                    );
            }
        } else {
            for (total, value) in totals.iter_mut().zip(values) {
                *total = column(|i| {
                    if is_silent(i) {
                        total[i]
                    } else {
                        total[i] * (1.0 + weight[i] * (value[i] - 1.0))
                    }
                });
            }
        }
    }

    #[inline(always)]
    fn put_each(&mut self, targets: &[Target], values: &[[f32; N]]) {
        for (target, value) in targets.iter().zip(values) {
            self.put(target.column as usize, std::slice::from_ref(value));
        }
    }

    #[inline(always)]
    fn this(&self, target: &Target) -> [f32; N] {
        let so_far = &self.pose[target.column as usize];
        column(|lane| so_far[lane] + target.rest)
    }
}

/// One clip at one moment. The weight is above 0 in `lanes`, and 0 elsewhere.
pub(crate) struct Moment<'a, const N: usize> {
    pub clip: &'a Clip,
    pub time: &'a [f32; N],
    pub weight: &'a [f32; N],
    pub lanes: Lanes,
}

impl BoundClip {
    #[inline(always)]
    pub fn apply<S: Simd, const N: usize>(
        &self,
        simd: S,
        &Moment { clip, time, weight, lanes }: &Moment<'_, N>,
        evaluator: &mut Evaluator<'_, N>,
        work: &mut [[f32; N]],
        pose: &mut Pose<N>,
    ) {
        for &bone in &self.overridden {
            pose.rest_bone(bone, lanes);
        }
        for &bone in &self.entity_space {
            pose.take_in_entity_space(bone, lanes);
        }
        let mut stack = Stack { pose: pose.columns_mut(), weight, scales: self.scales as usize };
        for &(column, value) in &self.constants {
            stack.put(column as usize, &[[value; N]]);
        }
        if let Some(merged) = &self.merged {
            let values = merged.sample(simd, time, lanes, work);
            for (span, first) in &merged.spans {
                stack.put(*first, &values[span.clone()]);
            }
        }
        for step in &self.steps {
            match step {
                Step::Formulas { program, targets } => {
                    let values = &mut work[..targets.len()];
                    for (value, target) in values.iter_mut().zip(targets) {
                        *value = stack.this(target);
                    }
                    evaluator.run(program, lanes, values);
                    stack.put_each(targets, values);
                }
                Step::Keyed { track, targets: targets @ [x, y, z] } => {
                    let this = [stack.this(x), stack.this(y), stack.this(z)];
                    stack.put_each(targets, &track.sample(clip, time, lanes, &this, evaluator));
                }
                Step::Turns { program, axes, targets } => {
                    let angles = &mut work[..axes.len()];
                    for (angle, &axis) in angles.iter_mut().zip(axes) {
                        *angle = stack.this(&targets[axis]);
                    }
                    evaluator.run(program, lanes, angles);
                    stack.put_each(targets, &compose_turns(axes, angles, lanes));
                }
            }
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
