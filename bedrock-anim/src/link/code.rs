//! All that compiling makes of a clip. It is the same for every library that shares it.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use molang::internal::{ModuleBuilder, ProgramId};
use molang::syntax::Kind;
use molang::{Error, Expression, Part};
use rustc_hash::FxHashMap;

use super::keys::CompiledKeys;
use crate::channel::Channel;
use crate::clip::Clip;
use crate::effect::Effect;
use crate::read::SpannedExpression;

/// A clip in terms of the programs of one module.
#[derive(Debug)]
pub(crate) struct ClipCode {
    pub(super) keys: CompiledKeys,
    pub values: ClipValues,
    /// In order of time.
    pub events: Box<[ClipEvent]>,
    /// Each with its time.
    pub(super) effects: Box<[(f32, Arc<Effect>)]>,
    /// Whether its keys and its weight assign no variable and draw no random number.
    pub(super) is_posing_pure: bool,
}

/// The fields of a clip that are one value each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ClipValues {
    pub start_delay: Option<ClipValue>,
    pub loop_delay: Option<ClipValue>,
    pub time_update: Option<ClipValue>,
    /// Whether that may add a step to `query.anim_time`, and is safe to evaluate twice.
    pub may_add_steps: bool,
    pub blend_weight: Option<ClipValue>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ClipValue {
    Constant(f32),
    Program(ProgramId),
}

/// A script or an effect on a clip's timeline: Molang to run, then effects to queue.
#[derive(Debug)]
pub(crate) struct ClipEvent {
    pub time: f32,
    pub program: Option<ProgramId>,
    /// Positions among the clip's effects.
    pub effects: Range<u32>,
}

impl ClipCode {
    pub(super) fn new(clip: &Clip, module: &mut ModuleBuilder<'_>) -> Result<Self, Error> {
        let definition = &*clip.0;
        let keys = CompiledKeys::new(clip, module)?;
        let blend_weight = value(&definition.blend_weight, module)?;
        let is_posing_pure = module.is_pure();
        let time_update = value(&definition.time_update, module)?;
        let update = definition.time_update.as_ref().map(SpannedExpression::expression);
        let values = ClipValues {
            may_add_steps: matches!(time_update, Some(ClipValue::Program(id)) if module.is_repeatable(id))
                && update.is_some_and(mentions_clip_time),
            start_delay: value(&definition.start_delay, module)?,
            loop_delay: value(&definition.loop_delay, module)?,
            time_update,
            blend_weight,
        };
        let (mut events, mut effects) = (Vec::new(), Vec::new());
        // Equal scripts share a program, which a crowd's members can run together at different keys.
        let mut programs = FxHashMap::default();
        for &(time, ref event) in &definition.events {
            let script = event.script();
            let program = script.part().map(|part| match programs.entry(script.expressions()) {
                Entry::Occupied(known) => Ok(*known.get()),
                Entry::Vacant(new) => Ok(*new.insert(module.add(&[part])?)),
            });
            let first = effects.len() as u32;
            effects.extend(event.effects().map(|effect| (time, Arc::new(effect))));
            let own_effects = first..effects.len() as u32;
            events.push(ClipEvent { time, program: program.transpose()?, effects: own_effects });
        }
        Ok(Self { keys, values, events: events.into(), effects: effects.into(), is_posing_pure })
    }

    /// The work of making it from `clip`, without that of its Molang.
    pub(super) fn weight(&self, clip: &Clip) -> usize {
        let tracks = clip.bones().iter().flat_map(|bone| Channel::ALL.map(|each| bone.track(each)));
        let keys: usize = tracks.flatten().map(|track| track.keys.len()).sum();
        let of_keys = 2 * clip.bones().len() + 4 * self.keys.steps.len() + keys / 16;
        16 + of_keys + self.events.len() + 12 * self.effects.len()
    }
}

fn mentions_clip_time(tree: &Expression) -> bool {
    tree.nodes()
        .any(|node| matches!(node.kind(), Kind::Name(name) if tree.path(name) == "anim_time"))
}

fn value(
    value: &Option<SpannedExpression>,
    module: &mut ModuleBuilder<'_>,
) -> Result<Option<ClipValue>, Error> {
    let Some(expression) = value.as_ref().map(SpannedExpression::expression) else {
        return Ok(None);
    };
    Ok(Some(match expression.as_number() {
        Some(number) => ClipValue::Constant(number),
        None => ClipValue::Program(module.add(&[Part::Number(expression)])?),
    }))
}
