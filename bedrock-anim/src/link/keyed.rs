//! A track that is sampled by itself: one with Molang in its keys, an easing, a bezier or
//! quaternions, or one too large to merge.

use glam::Vec3;
use molang::internal::{LinkedModule, ModuleBuilder, ProgramId, column};
use molang::{Error, Lanes, Part};

use super::address::ClipChannel;
use super::evaluator::{Evaluator, negate};
use crate::clip::segment::{Point, Segment};
use crate::clip::{Clip, LoopMode, Side, Track};
use crate::easing::Easing;

#[derive(Debug)]
pub(super) struct KeyedTrack {
    pub of: ClipChannel,
    /// For the points that have Molang, in order. Each has an output for each such axis.
    programs: Box<[(Point, ProgramId)]>,
}

impl KeyedTrack {
    /// A track whose keys have no Molang.
    pub fn plain(of: ClipChannel) -> Self {
        Self { of, programs: Box::default() }
    }

    pub fn new(
        clip: &Clip,
        of: ClipChannel,
        module: &mut ModuleBuilder<'_>,
    ) -> Result<Self, Error> {
        let mut programs = Vec::new();
        let track = clip.bones()[of.bone as usize].track(of.channel);
        for (index, key) in track.iter().flat_map(|track| &track.keys).enumerate() {
            for side in [Side::Arriving].into_iter().chain(key.is_split.then_some(Side::Leaving)) {
                let expressions =
                    key.value(side).iter().filter_map(|component| component.get().err());
                let parts: Vec<_> = expressions
                    .map(|index| Part::Number(clip.0.expressions[index].expression()))
                    .collect();
                if !parts.is_empty() {
                    programs.push((Point { key: index as u32, side }, module.add(&parts)?));
                }
            }
        }
        Ok(Self { of, programs: programs.into() })
    }

    /// The three axes at each lane's time. `this` has what those axes are so far, and `rest` what
    /// they are at rest.
    #[inline(never)]
    pub fn sample<const N: usize>(
        &self,
        (clip, module): (&Clip, &LinkedModule),
        time: &[f32; N],
        lanes: Lanes,
        (this, rest): (&[[f32; N]; 3], Vec3),
        easing: Option<&Easing>,
        evaluator: &mut Evaluator<'_, N>,
    ) -> [[f32; N]; 3] {
        let mut axes = [[0.0; N]; 3];
        let bone = &clip.bones()[self.of.bone as usize];
        let Some(track) = bone.track(self.of.channel) else {
            return axes;
        };
        let mut segments = [Segment::default(); N];
        let mut points = [[[0.0; 3]; 4]; N];
        for lane in lanes.iter() {
            segments[lane] = track.segment(time[lane], clip.loop_mode() == LoopMode::Loop, easing);
            points[lane] = segments[lane].points.map(|point| track.numbers(point));
        }
        if !self.programs.is_empty() {
            let progress = evaluator.slots.key_frame_lerp_time;
            evaluator
                .state
                .write_own_column(progress, &column(|lane| segments[lane].progress(time[lane])));
            let run = |program, lanes, outputs: &mut _| {
                evaluator.run_in(module, program, lanes, outputs);
            };
            self.evaluate(track, &segments, lanes, this, run, &mut points);
            evaluator.state.write_own_column(progress, &[0.0; N]);
        }
        for lane in lanes.iter() {
            let value = if bone.slerps(self.of.channel) {
                track.slerped_value(&segments[lane], time[lane], points[lane], easing, rest)
            } else {
                track.value(&segments[lane], time[lane], &points[lane], easing)
            };
            (0..3).for_each(|axis| axes[axis][lane] = value[axis]);
        }
        axes
    }

    /// Runs the Molang of each point that some lane needs, once and in order of time.
    fn evaluate<const N: usize>(
        &self,
        track: &Track,
        segments: &[Segment; N],
        lanes: Lanes,
        this: &[[f32; N]; 3],
        mut run: impl FnMut(ProgramId, Lanes, &mut [[f32; N]]),
        points: &mut [[[f32; 3]; 4]; N],
    ) {
        let needed = || lanes.iter().flat_map(|lane| segments[lane].points);
        let mut last = None;
        while let Some(point) = needed().filter(|&point| Some(point) > last).min() {
            last = Some(point);
            let Ok(found) = self.programs.binary_search_by_key(&point, |&(point, _)| point) else {
                continue;
            };
            let users = lanes & Lanes::matching::<N>(|lane| segments[lane].points.contains(&point));
            let value = track.keys[point.key as usize].value(point.side);
            let axes = || (0..3).filter(|&axis| value[axis].get().is_err());
            let mut outputs = [[0.0; N]; 3];
            outputs.iter_mut().zip(axes()).for_each(|(output, axis)| *output = this[axis]);
            run(self.programs[found].1, users, &mut outputs);
            for (output, _) in
                outputs.iter_mut().zip(axes()).filter(|&(_, axis)| value[axis].negates())
            {
                negate(output);
            }
            for lane in users.iter() {
                for (numbers, _) in points[lane]
                    .iter_mut()
                    .zip(segments[lane].points)
                    .filter(|&(_, own)| own == point)
                {
                    outputs
                        .iter()
                        .zip(axes())
                        .for_each(|(output, axis)| numbers[axis] = output[lane]);
                }
            }
        }
    }
}
