//! A clip whose paths have become places in a machine's buffers.

use std::collections::BTreeMap;
use std::ops::Range;

use bedrock_anim::Pose;
use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::CompiledClip;

use super::bedrock::animated;
use super::channel::Channels;
use super::track::locate;
use super::values::{BASELINE, Values};
use super::{Clip, Track, Value};

/// A merged timeline may hold this many numbers for each key that it replaces.
const MERGED_NUMBERS_PER_KEY: usize = 256;

#[derive(Debug)]
pub(super) struct LinkedClip {
    pub definition: Clip,
    /// The times of all the plain tracks' keys, so that one search serves them all.
    times: Vec<f32>,
    /// For each of those times, a whole buffer of numbers.
    rows: Vec<f32>,
    /// The numbers that the rows do not set.
    gaps: Vec<Range<usize>>,
    /// The numeric tracks that are not merged into the rows.
    separate: Vec<PlacedTrack>,
    /// The Boolean and discrete tracks, each with the index of its first key among the machine's.
    switching: Vec<(PlacedTrack, usize)>,
    pub bedrock: Option<CompiledClip>,
    bones: Vec<PlacedBoneChannel>,
    /// The bones that its Bedrock clip may take in entity space, each with the offset of its flag.
    relative: Vec<(usize, usize)>,
    /// The offsets of the flags of the channels that its Bedrock clip overrides.
    overridden: Vec<usize>,
}

/// A track, by its index in the clip, and the offset of its channel in the buffers.
#[derive(Clone, Copy, Debug)]
struct PlacedTrack {
    index: usize,
    offset: usize,
}

/// A channel of a bone that a Bedrock clip sets, and its offset in the buffers.
#[derive(Clone, Copy, Debug)]
struct PlacedBoneChannel {
    bone: usize,
    channel: bedrock_anim::Channel,
    offset: usize,
}

impl LinkedClip {
    /// `channels` has every path of the clip. The values that never mix are added to `keys`.
    pub fn new(
        clip: &Clip,
        bedrock: Option<(CompiledClip, &Geometry)>,
        channels: &Channels,
        keys: &mut Vec<Value>,
    ) -> Self {
        let tracks = &clip.0.tracks;
        let last_by_path: BTreeMap<&str, usize> =
            tracks.iter().enumerate().map(|(index, track)| (&*track.path, index)).collect();
        let mut plain = Vec::new();
        let mut separate = Vec::new();
        let mut switching = Vec::new();
        for (path, &index) in &last_by_path {
            let track = &tracks[index];
            let placed = PlacedTrack { index, offset: channels.offset(path) };
            if track.kind.width() == 0 {
                switching.push((placed, keys.len()));
                keys.extend_from_slice(&track.values);
            } else if track.is_plain() {
                plain.push(placed);
            } else {
                separate.push(placed);
            }
        }
        let width = channels.layout.numbers;
        let mut times =
            Vec::from_iter(plain.iter().flat_map(|placed| &tracks[placed.index].times).copied());
        let budget = times.len() * MERGED_NUMBERS_PER_KEY;
        times.sort_by(f32::total_cmp);
        times.dedup();
        if times.len().saturating_mul(width) > budget {
            times.clear();
            separate.append(&mut plain);
        }
        let mut rows = vec![0.0; times.len() * width];
        for (row, &time) in times.iter().enumerate() {
            sample_each(tracks, &plain, time, &mut rows[row * width..]);
        }
        let (mut bones, mut relative, mut overridden) = (Vec::new(), Vec::new(), Vec::new());
        let geometry = bedrock.as_ref().map(|&(_, geometry)| geometry);
        for own in clip.0.bones.iter().zip(geometry).flat_map(|(clip, of)| animated(clip, of)) {
            let (bone, channel, offset) =
                (own.bone.index(), own.channel, channels.offset(&own.path));
            if own.has_value && !last_by_path.contains_key(own.path.as_str()) {
                bones.push(PlacedBoneChannel { bone, channel, offset });
            }
            if let Some(flags) = channels.position(&own.path).and_then(|at| channels.bone(at)) {
                relative.extend(flags.entity_space.map(|flag| (bone, flag)));
                overridden.extend(flags.overrides.filter(|_| own.overrides));
            }
        }
        let set = plain
            .iter()
            .map(|&PlacedTrack { index, offset }| offset..offset + tracks[index].kind.width());
        let gaps = gaps(set.collect(), width);
        let bedrock = bedrock.map(|(id, _)| id);
        Self {
            definition: clip.clone(),
            times,
            rows,
            gaps,
            separate,
            switching,
            bedrock,
            bones,
            relative,
            overridden,
        }
    }

    /// Sets every channel: to its track's value, or else to the baseline.
    pub fn sample(&self, time: f32, baseline: &[f32], out: &mut Values) {
        if !self.times.is_empty() {
            let (key, progress) = locate(&self.times, time);
            let (row, later) = self.rows[key * baseline.len()..].split_at(baseline.len());
            out.numbers.copy_from_slice(row);
            if let Some(t) = progress {
                out.mix_numbers(&later[..row.len()], t);
            }
        }
        for gap in &self.gaps {
            out.numbers[gap.clone()].copy_from_slice(&baseline[gap.clone()]);
        }
        let tracks = &self.definition.0.tracks;
        sample_each(tracks, &self.separate, time, &mut out.numbers);
        out.choices.fill(BASELINE);
        for &(PlacedTrack { index, offset }, first_key) in &self.switching {
            out.choices[offset] = first_key + locate(&tracks[index].times, time).0;
        }
    }

    /// Takes the channels that its Bedrock clip sets from a pose of that clip.
    pub fn copy_bones(&self, pose: &Pose, out: &mut Values) {
        for &PlacedBoneChannel { bone, channel, offset } in &self.bones {
            pose.get_at(bone, channel).write_to_slice(&mut out.numbers[offset..]);
        }
        for &(bone, flag) in &self.relative {
            out.numbers[flag] = pose.is_in_entity_space(bone).into();
        }
        self.overridden.iter().for_each(|&flag| out.numbers[flag] = 1.0);
    }
}

fn sample_each(tracks: &[Track], chosen: &[PlacedTrack], time: f32, out: &mut [f32]) {
    for &PlacedTrack { index, offset } in chosen {
        tracks[index].sample(time, &mut out[offset..]);
    }
}

/// The parts of `0..end` that some disjoint ranges do not cover.
fn gaps(mut ranges: Vec<Range<usize>>, end: usize) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.push(end..end);
    let mut reached = 0;
    let before = |range: Range<usize>| std::mem::replace(&mut reached, range.end)..range.start;
    ranges.into_iter().map(before).filter(|gap| !gap.is_empty()).collect()
}
