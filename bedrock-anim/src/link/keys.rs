//! Sorts a clip's channels by the cheapest way to sample each, and compiles their Molang.

use bedrock_json::NameMap;
use molang::internal::{ModuleBuilder, ProgramId};
use molang::{Error, Expression, Part};

use super::address::{ClipAxis, ClipChannel};
use super::keyed::KeyedTrack;
use crate::channel::Channel;
use crate::clip::{Clip, Component};

/// A clip's channels, in the clip's own terms.
#[derive(Debug, Default)]
pub(super) struct CompiledKeys {
    /// The axes that are one number, without those that are at rest.
    pub constants: Vec<(ClipAxis, f32)>,
    /// The tracks of numbers alone, which can share one timeline.
    pub plain: Vec<ClipChannel>,
    /// All the rest, in the order in which their Molang must run.
    pub steps: Vec<Step>,
}

#[derive(Debug)]
pub(super) enum Step {
    /// Axes that are one expression each, with one output each. The `negated` outputs change sign.
    Expressions { program: ProgramId, axes: Box<[ClipAxis]>, negated: Box<[usize]> },
    /// A track that is searched by itself.
    Keyed(KeyedTrack),
    /// A rotation made of turns about the `axes`, whose angles are the outputs.
    Turns { program: ProgramId, axes: Box<[usize]>, of: ClipChannel },
}

impl CompiledKeys {
    pub fn new(clip: &Clip, module: &mut ModuleBuilder<'_>) -> Result<Self, Error> {
        let mut sorter = Sorter { clip, module, keys: Self::default(), pending: Vec::new() };
        for channel in effective_channels(clip) {
            sorter.add(channel)?;
        }
        sorter.compile_pending()?;
        sorter.keys.steps.shrink_to_fit();
        Ok(sorter.keys)
    }
}

/// The channels in file order. Two spellings of a name are one bone, and the later one's channels win.
fn effective_channels(clip: &Clip) -> Vec<ClipChannel> {
    let mut taken = NameMap::<[bool; 3]>::with_capacity(clip.bones().len());
    let mut channels = Vec::new();
    for (index, bone) in clip.bones().iter().enumerate().rev() {
        let taken = taken.get_or_insert_with(bone.name(), Default::default);
        for channel in Channel::ALL.into_iter().rev() {
            if bone.animates(channel) && !std::mem::replace(&mut taken[channel as usize], true) {
                channels.push(ClipChannel { bone: index as u32, channel });
            }
        }
    }
    channels.reverse();
    channels
}

struct Sorter<'a, 'c> {
    clip: &'a Clip,
    module: &'a mut ModuleBuilder<'c>,
    keys: CompiledKeys,
    /// Neighbouring axes of one expression each, which will share a program.
    pending: Vec<PendingAxis<'a>>,
}

struct PendingAxis<'a> {
    axis: ClipAxis,
    expression: &'a Expression,
    is_negated: bool,
}

impl<'a> Sorter<'a, '_> {
    fn add(&mut self, of: ClipChannel) -> Result<(), Error> {
        let bone = &self.clip.bones()[of.bone as usize];
        let Some(track) = bone.track(of.channel) else {
            return self.add_turns(of);
        };
        // A slerp depends on the rest rotation, even between equal keys.
        let is_by_axis = !bone.slerps(of.channel);
        if let Some(value) = track.only_value().filter(|_| is_by_axis) {
            for (component, axis) in value.into_iter().zip(of.axes()) {
                self.add_single_value(component, axis);
            }
        } else if is_by_axis && !track.has_molang() && track.is_polynomial() {
            self.keys.plain.push(of);
        } else {
            if track.has_molang() {
                self.compile_pending()?;
            }
            self.keys.steps.push(Step::Keyed(KeyedTrack::new(self.clip, of, self.module)?));
        }
        Ok(())
    }

    fn add_single_value(&mut self, component: Component, axis: ClipAxis) {
        match component.get() {
            Ok(number) if number == axis.of.channel.rest() => {}
            Ok(number) => self.keys.constants.push((axis, number)),
            Err(index) => self.pending.push(PendingAxis {
                axis,
                expression: self.expression(index),
                is_negated: component.negates(),
            }),
        }
    }

    fn expression(&self, index: usize) -> &'a Expression {
        self.clip.0.expressions[index].expression()
    }

    fn add_turns(&mut self, of: ClipChannel) -> Result<(), Error> {
        self.compile_pending()?;
        let turns = &self.clip.bones()[of.bone as usize].turns;
        let angles = turns.iter().map(|(_, angle)| match angle.get() {
            Ok(number) => Expression::from(number),
            Err(index) => self.expression(index).clone(),
        });
        let angles: Vec<_> = angles.collect();
        let parts: Vec<_> = angles.iter().map(Part::Number).collect();
        let program = self.module.add(&parts)?;
        let axes = turns.iter().map(|&(axis, _)| axis).collect();
        self.keys.steps.push(Step::Turns { program, axes, of });
        Ok(())
    }

    fn compile_pending(&mut self) -> Result<(), Error> {
        let pending = std::mem::take(&mut self.pending);
        if pending.is_empty() {
            return Ok(());
        }
        if let Some(program) = self.module.add_if_pure(&parts_of(&pending))? {
            self.keys.steps.push(step_of(&pending, program));
            return Ok(());
        }
        // A bone that is masked or missing must have no side effects, so each gets its own program.
        for of_bone in pending.chunk_by(|a, b| a.axis.of.bone == b.axis.of.bone) {
            self.keys.steps.push(step_of(of_bone, self.module.add(&parts_of(of_bone))?));
        }
        Ok(())
    }
}

fn parts_of<'a>(pending: &[PendingAxis<'a>]) -> Vec<Part<'a>> {
    pending.iter().map(|own| Part::Number(own.expression)).collect()
}

fn step_of(pending: &[PendingAxis<'_>], program: ProgramId) -> Step {
    Step::Expressions {
        program,
        axes: pending.iter().map(|own| own.axis).collect(),
        negated: (0..pending.len()).filter(|&output| pending[output].is_negated).collect(),
    }
}
