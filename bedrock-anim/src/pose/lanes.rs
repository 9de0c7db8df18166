//! What layers do to the pose of a batch: blending into it, and giving each entity a copy of its own.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use molang::Lanes;

use super::mask::{BlendMode, ChannelMask, mixed, stack_vector};
use super::planes::Pose;
use super::transpose::{Rows, active_vectors, part, part_mut, with_width};
use crate::channel::Channel;

#[doc(hidden)]
impl<const N: usize> Pose<N> {
    /// As [`blend`](Pose::blend), with a weight for each lane. One that has none is left as it is.
    pub fn blend_lanes(
        &mut self,
        level: Level,
        (values, channels): (&Self, &ChannelMask),
        mode: BlendMode,
        weight: &[f32; N],
    ) {
        if channels.fits(self) && channels.fits(values) {
            dispatch!(level, simd => self.blend_vectors(simd, (values, channels), mode, weight));
        }
    }

    #[inline(always)]
    fn blend_vectors<S: Simd>(
        &mut self,
        simd: S,
        (values, channels): (&Self, &ChannelMask),
        mode: BlendMode,
        weight: &[f32; N],
    ) {
        let (totals, values) = (self.columns_mut(), values.columns());
        for at in active_vectors::<S, N>(Lanes::matching::<N>(|lane| weight[lane] > 0.0)) {
            let weight = part(simd, weight, at);
            let (is_whole, is_none) = (weight.simd_eq(1.0), weight.simd_eq(0.0));
            channels.for_each_span(
                #[inline(always)]
                |channel, span| {
                    for (total, value) in totals[span.clone()].iter_mut().zip(&values[span]) {
                        let (old, value) = (part(simd, total, at), part(simd, value, at));
                        let new = match mode {
                            BlendMode::Additive => {
                                stack_vector(channel == Channel::Scale, old, value, weight)
                            }
                            BlendMode::Override => is_whole
                                .select(value, is_none.select(old, mixed(old, value, weight))),
                        };
                        new.store_slice(part_mut::<S>(total, at));
                    }
                },
            );
        }
    }

    /// Makes each of `copies` the pose of its lane, as [`copy_lane`](Self::copy_lane) would.
    pub fn copy_to_lanes(&self, level: Level, mut copies: [Option<&mut Pose>; N]) {
        let mut lanes = Lanes::NONE;
        for (lane, copy) in copies.iter_mut().enumerate() {
            let Some(copy) = copy else { continue };
            lanes.set(lane, true);
            copy.set_bones(&self.bones);
            copy.entity_space.clear();
            let flagged = self.entity_space.iter().filter(|(_, own)| own.contains(lane));
            copy.entity_space.extend(flagged.map(|&(bone, _)| (bone, Lanes::first(1))));
        }
        dispatch!(level, simd => self.copy_vectors(simd, lanes, &mut copies));
    }

    #[inline(always)]
    fn copy_vectors<S: Simd>(&self, simd: S, lanes: Lanes, copies: &mut [Option<&mut Pose>; N]) {
        with_width!(S, W => for at in active_vectors::<S, N>(lanes) {
            let rows = copies[at * W..].iter_mut().map(|copy| {
                copy.as_mut().map(|copy| copy.columns_mut().as_flattened_mut())
            });
            Rows::<W>::new(rows).finish(simd, self.columns(), at);
        });
    }
}
