//! Firing the events that a step passes, in as few runs of their scripts as the lanes allow.

use molang::Lanes;

use super::Playhead;
use crate::link::ClipData;
use crate::play::context::UpdateContext;

impl<const N: usize> Playhead<N> {
    /// Fires what lies after the present time, up to and including `until`. Each lane meets its own
    /// events in order, and those whose next events have one script run it together.
    #[inline]
    pub(super) fn fire(
        &self,
        clip: &ClipData,
        until: &[f32; N],
        lanes: Lanes,
        context: &mut UpdateContext<'_, N>,
    ) {
        let events = &*clip.code.events;
        let is_due =
            |lane: usize, next: usize| events.get(next).is_some_and(|own| own.time <= until[lane]);
        let (mut next, mut due) = ([0; N], Lanes::NONE);
        for lane in lanes.iter() {
            let fired_until =
                if self.at_start.contains(lane) { 0_f32.next_down() } else { self.time[lane] };
            next[lane] = events.partition_point(|event| event.time <= fired_until);
            due.set(lane, is_due(lane, next[lane]));
        }
        while let Some(first) = due.iter().next() {
            let event = &events[next[first]];
            let (mut group, mut time) = (Lanes::NONE, [event.time; N]);
            for lane in due.iter().filter(|&lane| events[next[lane]].program == event.program) {
                group.set(lane, true);
                time[lane] = events[next[lane]].time;
            }
            context.set_anim_time(&time);
            context.run_event_script(clip, event, group);
            for lane in group.iter() {
                context.queue_event_effects(clip, &events[next[lane]], Lanes::only(lane));
                next[lane] += 1;
                due.set(lane, is_due(lane, next[lane]));
            }
        }
    }
}
