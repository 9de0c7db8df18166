//! Sorts a clip's channels, for one skeleton, by the cheapest way to sample each.

use molang::{Compiler, Error, Expression, Part, Program};
use rustc_hash::FxHashSet;

use super::keyed::KeyedTrack;
use super::merged::MergedTracks;
use crate::channel::Channel;
use crate::clip::{AnimatedBone, Clip, Component, LoopMode};
use crate::geometry::BoneId;
use crate::pose::{Skeleton, column_of};

/// A clip's keys for one skeleton. Columns are those of a pose.
#[derive(Debug, Default)]
pub(crate) struct BoundClip {
    /// The bones that an override puts back to rest.
    pub(super) overridden: Vec<BoneId>,
    pub(super) entity_space: Vec<BoneId>,
    /// Without those that are at rest.
    pub(super) constants: Vec<(u32, f32)>,
    pub(super) merged: Option<MergedTracks>,
    /// The merged tracks one by one, for when their easing is replaced.
    pub(super) unmerged: Vec<Step>,
    /// In the order in which their Molang must run.
    pub(super) steps: Vec<Step>,
    /// The first of the scale's columns.
    pub(super) scales: u32,
}

#[derive(Debug)]
pub(super) enum Step {
    /// Axes that are one expression each, with one output each. The `negated` outputs change sign.
    Formulas { program: Program, targets: Box<[Target]>, negated: Box<[usize]> },
    /// A track that is searched by itself.
    Keyed { track: KeyedTrack, targets: [Target; 3] },
    /// A rotation made of turns about the `axes`, whose angles are the outputs.
    Turns { program: Program, axes: Vec<usize>, targets: [Target; 3] },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub column: u32,
    /// What `this` adds to the pose so far.
    pub rest: f32,
}

struct Binder<'a> {
    clip: &'a Clip,
    skeleton: &'a Skeleton,
    compiler: &'a mut Compiler,
    bound: BoundClip,
    /// Single expressions that await their common program.
    formulas: Vec<(Part<'a>, Target, Component)>,
    /// Tracks of numbers alone: the index of the clip's bone, and the channel.
    numeric: Vec<(usize, Channel, [Target; 3])>,
}

impl BoundClip {
    /// A merged timeline is made only if it fits in `bytes_left`, which it lowers.
    pub fn new(
        clip: &Clip,
        skeleton: &Skeleton,
        compiler: &mut Compiler,
        bytes_left: &mut usize,
    ) -> Result<Self, Error> {
        let bound = Self { scales: 6 * skeleton.bone_count() as u32, ..Self::default() };
        let mut binder =
            Binder { clip, skeleton, compiler, bound, formulas: Vec::new(), numeric: Vec::new() };
        // Two spellings of a name are one bone, and the later one's channels win.
        let mut taken = FxHashSet::default();
        let bones = clip.bones().iter().enumerate().rev().filter_map(|(index, bone)| {
            let id = skeleton.geometry().bone_id(bone.name())?;
            Some((
                index,
                id,
                Channel::ALL.map(|channel| bone.animates(channel) && taken.insert((id, channel))),
            ))
        });
        for (index, id, channels) in bones.collect::<Vec<_>>().into_iter().rev() {
            binder.bound.overridden.extend(clip.overrides_previous().then_some(id));
            binder.bound.entity_space.extend(clip.bones()[index].in_entity_space.then_some(id));
            for channel in Channel::ALL.into_iter().filter(|&channel| channels[channel as usize]) {
                binder.channel(index, id, channel)?;
            }
        }
        binder.flush()?;
        binder.merge(bytes_left)?;
        Ok(binder.bound)
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.steps.iter().flat_map(|step| {
            let (own, track) = match step {
                Step::Formulas { program, .. } | Step::Turns { program, .. } => {
                    (Some(program), None)
                }
                Step::Keyed { track, .. } => (None, Some(track)),
            };
            own.into_iter().chain(track.into_iter().flat_map(KeyedTrack::programs))
        })
    }

    pub fn entity_space_bones(&self) -> usize {
        self.entity_space.len()
    }

    /// The columns of scratch space that sampling needs.
    pub fn work_columns(&self) -> usize {
        self.programs()
            .map(Program::output_count)
            .chain(self.merged.as_ref().map(MergedTracks::work_columns))
            .max()
            .unwrap_or(0)
    }
}

impl Step {
    pub(super) fn targets(&self) -> &[Target] {
        match self {
            Self::Formulas { targets, .. } => targets,
            Self::Keyed { targets, .. } | Self::Turns { targets, .. } => targets,
        }
    }
}

impl<'a> Binder<'a> {
    fn channel(&mut self, index: usize, bone: BoneId, channel: Channel) -> Result<(), Error> {
        let animated = &self.clip.bones()[index];
        let targets = [0, 1, 2].map(|axis| Target {
            column: column_of(self.skeleton.bone_count(), bone, channel, axis) as u32,
            rest: self.skeleton.this_at_rest(bone, channel, axis),
        });
        let Some(track) = animated.track(channel) else { return self.turns(animated, targets) };
        if let Some(value) = track.only_value() {
            for (component, target) in value.into_iter().zip(targets) {
                match component.get() {
                    Ok(number) if number == channel.rest() => {}
                    Ok(number) => self.bound.constants.push((target.column, number)),
                    Err(snippet) => self.formulas.push((
                        Part::Number(self.expression(snippet)),
                        target,
                        component,
                    )),
                }
            }
        } else if track.has_molang() {
            self.flush()?;
            self.keyed(index, channel, targets)?;
        } else if !track.is_polynomial() {
            self.keyed(index, channel, targets)?;
        } else {
            self.numeric.push((index, channel, targets));
        }
        Ok(())
    }

    fn expression(&self, snippet: usize) -> &'a Expression {
        self.clip.0.expressions[snippet].expression()
    }

    fn keyed(&mut self, index: usize, channel: Channel, targets: [Target; 3]) -> Result<(), Error> {
        let track = KeyedTrack::new(self.clip, index, channel, self.compiler)?;
        self.bound.steps.push(Step::Keyed { track, targets });
        Ok(())
    }

    fn turns(&mut self, bone: &AnimatedBone, targets: [Target; 3]) -> Result<(), Error> {
        self.flush()?;
        let (axes, angles): (Vec<usize>, Vec<Component>) = bone.turns.iter().copied().unzip();
        let expression = |angle: &Component| {
            angle.get().map_or_else(|snippet| self.expression(snippet).clone(), Expression::from)
        };
        let angles: Vec<Expression> = angles.iter().map(expression).collect();
        let program =
            self.compiler.compile_parts(&angles.iter().map(Part::Number).collect::<Vec<_>>())?;
        self.bound.steps.push(Step::Turns { program, axes, targets });
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Error> {
        let formulas = std::mem::take(&mut self.formulas);
        let mut compile = |formulas: &[(Part<'_>, Target, Component)]| {
            let (parts, targets): (Vec<_>, Vec<_>) =
                formulas.iter().map(|&(part, target, _)| (part, target)).unzip();
            let negated = (0..formulas.len()).filter(|&at| formulas[at].2.negates()).collect();
            Ok(Step::Formulas {
                program: self.compiler.compile_parts(&parts)?,
                targets: targets.into(),
                negated,
            })
        };
        let mut steps =
            Vec::from_iter((!formulas.is_empty()).then(|| compile(&formulas)).transpose()?);
        // A mask must be able to keep a bone's side effects from running.
        if matches!(&steps[..], [Step::Formulas { program, .. }] if !program.is_pure()) {
            let bones = self.skeleton.bone_count() as u32;
            let by_bone = formulas.chunk_by(|a, b| a.1.column % bones == b.1.column % bones);
            steps = by_bone.map(compile).collect::<Result<_, Error>>()?;
        }
        self.bound.steps.extend(steps);
        Ok(())
    }

    fn merge(&mut self, bytes_left: &mut usize) -> Result<(), Error> {
        let numeric = std::mem::take(&mut self.numeric);
        let tracks: Vec<_> = numeric
            .iter()
            .filter_map(|&(index, channel, targets)| {
                Some((self.clip.bones()[index].track(channel)?, targets.map(|t| t.column)))
            })
            .collect();
        let loops = self.clip.loop_mode() == LoopMode::Loop;
        self.bound.merged = MergedTracks::new(&tracks, loops, self.bound.scales, bytes_left);
        let first = self.bound.steps.len();
        numeric
            .into_iter()
            .try_for_each(|(index, channel, targets)| self.keyed(index, channel, targets))?;
        if self.bound.merged.is_some() {
            self.bound.unmerged = self.bound.steps.split_off(first);
        }
        self.bound.steps.shrink_to_fit();
        Ok(())
    }
}
