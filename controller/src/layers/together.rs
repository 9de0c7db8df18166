//! Blending the layers of several entities in SIMD lanes.
//!
//! The entities that play one clip in one way at one place in their stacks take one pass together. A
//! stack that is not [steady](LayerStack::is_steady) is left to [`LayerStack::pose`].

use bedrock_anim::Pose;
use bedrock_anim::internal::{BoundSkeleton, Sampling, UpdateContext};
use molang::Lanes;

use super::sequence::CurrentClip;
use super::{Layer, LayerStack};

/// The stack of each lane that has one.
type Stacks<'a, const N: usize> = [Option<&'a mut LayerStack>; N];

#[doc(hidden)]
impl LayerStack {
    /// Whether [`advance`](Self::advance) neither reads nor writes the entity's Molang state.
    pub fn advances_without_state(&self) -> bool {
        let clips = &self.clips.0;
        let mut to_play = self.layers.iter().flat_map(|layer| layer.sequence.clips_to_play());
        clips.speed_slot.is_none()
            && to_play.all(|clip| clips.clips[clip].compiled.has_plain_clock())
    }

    /// Whether this update writes the channels that the last one did, nothing is in transition, and no
    /// clip has a `blend_weight`, or Molang that could read its layer's speed.
    pub fn is_steady(&self, index: usize) -> bool {
        let clips = &self.clips.0;
        let is_steady = |Layer { config, sequence, outputs, .. }: &Layer| match sequence.current() {
            None => outputs[index].written().is_none(),
            Some(current) => {
                let clip = &clips.clips[current.clip];
                current.transition.is_none()
                    && outputs[index].is_steady(config)
                    && (clip.is_plain
                        || (clips.speed_slot.is_none() && !clip.compiled.has_weight()))
            }
        };
        self.resets.get(index).is_some_and(|reset| reset.is_steady(self.updates))
            && self.layers.iter().all(is_steady)
    }

    /// As [`pose`](Self::pose) for each stack. All must be [steady](Self::is_steady), and have
    /// `skeleton` at `index`.
    pub fn pose_together<const N: usize>(
        stacks: &mut Stacks<'_, N>,
        (index, skeleton): (usize, &BoundSkeleton),
        context: &mut UpdateContext<'_, N>,
        pose: &mut Pose<N>,
    ) {
        let level = context.state().simd_level();
        let height = stacks.iter().flatten().map(|stack| stack.layers.len()).max().unwrap_or(0);
        for position in 0..height {
            let mut place = Place { stacks, position, index };
            let mut waiting: Lanes = (0..N).filter(|&lane| place.playing(lane).is_some()).collect();
            while waiting.any() {
                waiting -= place.write_group(waiting, skeleton, context, pose);
            }
            let places = stacks.each_mut().map(|stack| {
                let (layer, above) =
                    stack.as_mut()?.layers.get_mut(position..)?.split_first_mut()?;
                layer.outputs[index].place_to_note(&layer.config, above.is_empty())
            });
            pose.copy_to_lanes(level, places);
        }
        let last_poses = stacks.each_mut().map(|stack| {
            let LayerStack { resets, updates, .. } = &mut **stack.as_mut()?;
            resets[index].posed_in = Some(*updates);
            Some(&mut resets[index].last_pose)
        });
        pose.copy_to_lanes(level, last_poses);
    }
}

/// The layers at one position of the stacks, on the skeleton at `index`.
struct Place<'s, 'a, const N: usize> {
    stacks: &'s mut Stacks<'a, N>,
    position: usize,
    index: usize,
}

impl<const N: usize> Place<'_, '_, N> {
    fn playing(&self, lane: usize) -> Option<(&Layer, CurrentClip)> {
        let layer = self.stacks[lane].as_ref()?.layers.get(self.position)?;
        Some((layer, layer.sequence.current()?))
    }

    /// Writes the first of the `waiting` lanes and those that are like it, and gives them.
    fn write_group(
        &mut self,
        waiting: Lanes,
        skeleton: &BoundSkeleton,
        context: &mut UpdateContext<'_, N>,
        pose: &mut Pose<N>,
    ) -> Lanes {
        let playing = || waiting.iter().filter_map(|lane| Some((lane, self.playing(lane)?)));
        let Some((_, (first, current))) = playing().next() else { return waiting };
        let (clip, output) = (&first.clips.0.clips[current.clip], &first.outputs[self.index]);
        let (mut group, mut time, mut weight) = (Lanes::NONE, [0.0; N], [0.0; N]);
        for (lane, (layer, own)) in playing() {
            if layer.clips.0.clips[own.clip].compiled == clip.compiled
                && layer.config.blends_as(&first.config)
                && layer.outputs[self.index].has_channels_of(output)
            {
                group.set(lane, true);
                (time[lane], weight[lane]) = (own.time, layer.config.weight);
            }
        }
        let sampling = Sampling::in_lanes(&clip.compiled, skeleton, time, weight)
            .eased(first.config.easing.as_ref());
        let (level, is_plain) = (context.state().simd_level(), clip.is_plain);
        let mut values = context.scratch().take_pose();
        if output.only_stacks(&first.config, clip) {
            context.stack(sampling, pose);
        } else {
            context.sample_over(sampling, output.channels(), pose, &mut values);
            pose.blend_lanes(level, (&values, output.channels()), first.config.mode, &weight);
        }
        let mut lanes = 0..;
        let kept = self.stacks.each_mut().map(|stack| {
            let is_member = lanes.next().is_some_and(|lane| group.contains(lane));
            let layer = &mut stack.as_mut().filter(|_| is_member)?.layers[self.position];
            let output = &mut layer.outputs[self.index];
            output.note_sample(&layer.config, layer.sequence.current()?, is_plain)
        });
        values.copy_to_lanes(level, kept);
        context.scratch().return_pose(values);
        group
    }
}
