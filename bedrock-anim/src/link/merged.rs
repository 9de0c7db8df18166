//! All the plain tracks of a clip on one timeline, so that sampling takes one search and no gather.
//!
//! The timeline breaks wherever any track changes its formula. Between two breaks every axis is a
//! polynomial in time, and a row holds the coefficients of them all, side by side.

use std::ops::Range;

use fearless_simd::prelude::*;
use molang::internal::{Columns, column, finite};

use crate::clip::segment::{Shape, cubic};
use crate::clip::{Curve, Track};
use crate::easing::Easing;
use crate::pose::transpose::{part, transpose, width};

/// The axes that are worked out at a time, and the breaks that are searched at a time.
const RUN: usize = 16;
/// The most that one clip's rows may take. Uneven keys make them grow with the square of the bones.
const MAX_BYTES: usize = 256 << 10;
/// Larger coefficients could overflow while they are summed.
const MAX_COEFFICIENT: f32 = 1e20;

#[derive(Debug)]
pub(super) struct MergedTracks {
    timeline: Timeline,
    /// By row, then by run of axes, then by power of the time since the row began.
    coefficients: Columns<RUN>,
    /// The coefficients of one axis: 2, or 4 if there is a spline.
    powers: usize,
    /// Whether every key is joined to the next by a straight line.
    is_linear: bool,
    /// Axes that are neighbours in the pose too, with the pose's column for the first.
    spans: Vec<(Range<usize>, usize)>,
    /// By run, the pose's column for each axis. `u32::MAX` fills the last run.
    columns: Box<[[u32; RUN]]>,
}

/// When each row begins. It is searched by counting, a vector at a time, in two levels.
#[derive(Debug)]
struct Timeline {
    /// The first row has always begun. Infinities fill the last run.
    starts: Box<[[f32; RUN]]>,
    /// The first of each run of `starts`.
    index: Box<[[f32; RUN]]>,
}

/// The segments that a run of axes are in: when each began, its progress a second, and its
/// polynomial in that progress.
#[derive(Clone, Copy, Default)]
struct Segments {
    start: [f32; RUN],
    rate: [f32; RUN],
    polynomial: [[f32; RUN]; 4],
}

/// The tracks of numbers alone that move a bone of some skeleton.
pub(super) struct PlainTracks<'a> {
    /// Each with the pose's columns for its axes.
    pub tracks: Vec<(&'a Track, [u32; 3])>,
    /// The position of each among those of its clip.
    pub positions: Vec<u32>,
    pub loops: bool,
    /// The first of the scale's columns. No span crosses it.
    pub scales: u32,
}

impl PlainTracks<'_> {
    /// All that tells these from the same clip's tracks on another skeleton.
    pub fn layout(&self) -> Box<[u32]> {
        let columns = self.tracks.iter().flat_map(|&(_, columns)| columns);
        columns.chain(self.positions.iter().copied()).chain([self.scales]).collect()
    }

    pub fn key_count(&self) -> usize {
        self.tracks.iter().map(|(track, _)| track.keys.len()).sum()
    }
}

impl MergedTracks {
    /// It fails with the bytes that it would take, unless those [fit](Self::fits).
    pub fn new(plain: &PlainTracks<'_>, bytes_left: usize) -> Result<Self, usize> {
        let &PlainTracks { ref tracks, loops, scales, .. } = plain;
        let mut changes = Vec::new();
        for (index, (track, _)) in tracks.iter().enumerate() {
            changes.extend(track.breaks().chain([f32::MIN]).map(|time| (time, index)));
        }
        changes.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let rows = || changes.chunk_by(|a, b| a.0 == b.0);
        let mut axes: Vec<u32> = tracks.iter().flat_map(|(_, columns)| *columns).collect();
        axes.sort_unstable();

        let has_spline = tracks
            .iter()
            .flat_map(|(track, _)| &track.keys)
            .any(|key| key.curve == Curve::CatmullRom);
        let (powers, runs) = (if has_spline { 4 } else { 2 }, axes.len().div_ceil(RUN));
        let columns = rows().count().saturating_mul(runs * powers);
        let bytes = columns.saturating_mul(size_of::<[f32; RUN]>());
        if !Self::fits(bytes, bytes_left) {
            return Err(bytes);
        }

        let positions: Vec<_> = tracks
            .iter()
            .map(|(_, columns)| columns.map(|own| axes.partition_point(|&other| other < own)))
            .collect();
        let (mut coefficients, mut current) =
            (Columns::<RUN>::new(columns), vec![Segments::default(); runs]);
        for (changes, row) in rows().zip(coefficients.chunks_exact_mut(runs * powers)) {
            let start = changes[0].0;
            for &(_, index) in changes {
                Segments::enter(&mut current, tracks[index].0, positions[index], start, loops);
            }
            for (segments, run) in current.iter().zip(row.chunks_exact_mut(powers)) {
                run.copy_from_slice(&segments.in_seconds_since(start)[..powers]);
            }
        }
        // A fold with no early exit is vectorised, where `all` is not.
        let is_small = |all: bool, coefficient: &f32| all & (coefficient.abs() < MAX_COEFFICIENT);
        if !coefficients.as_flattened().iter().fold(true, is_small) {
            return Err(usize::MAX);
        }
        let timeline = Timeline::new(&rows().map(|changes| changes[0].0).collect::<Vec<_>>());
        let is_linear =
            tracks.iter().flat_map(|(track, _)| &track.keys).all(|key| key.curve == Curve::Linear);
        let spans = spans(&axes, scales);
        axes.resize(runs * RUN, u32::MAX);
        let columns = axes.as_chunks().0.into();
        Ok(Self { timeline, coefficients, powers, is_linear, spans, columns })
    }

    /// Whether rows of this size may be made.
    pub fn fits(bytes: usize, bytes_left: usize) -> bool {
        bytes <= MAX_BYTES.min(bytes_left)
    }

    /// The size of its rows.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.coefficients)
    }

    /// The work of making it. The memory of its rows has a limit of its own.
    pub fn weight(&self) -> usize {
        32 + self.bytes() / 256
    }

    /// Whether giving every key this easing would change nothing.
    #[inline]
    pub fn agrees_with(&self, easing: &Easing) -> bool {
        self.is_linear && easing.is_linear()
    }

    /// Gives `put` a vector of lanes for each of `W` axes at a time, with their columns in the pose.
    /// Those rise, and may go past the last.
    #[inline(always)]
    pub fn sample_lanes<S: Simd, const W: usize>(
        &self,
        simd: S,
        time: &[f32; W],
        put: impl FnMut(&[u32; W], [S::f32s; W]),
    ) {
        if self.powers == 2 {
            self.sample_squares::<S, W, 2>(simd, time, put);
        } else {
            self.sample_squares::<S, W, 4>(simd, time, put);
        }
    }

    /// Works out `W` axes for each lane in turn, and transposes that square.
    #[inline(always)]
    fn sample_squares<S: Simd, const W: usize, const POWERS: usize>(
        &self,
        simd: S,
        time: &[f32; W],
        mut put: impl FnMut(&[u32; W], [S::f32s; W]),
    ) {
        let (all, runs) = (self.coefficients.as_chunks::<POWERS>().0, self.columns.len());
        let (mut rows, mut since) = ([&all[..runs]; W], [S::f32s::splat(simd, 0.0); W]);
        for lane in 0..W {
            // A lane with no weight is sampled too, and its time could be anything.
            let (row, seconds) = self.timeline.find(simd, finite(time[lane]));
            (rows[lane], since[lane]) = (&all[row * runs..][..runs], S::f32s::splat(simd, seconds));
        }
        for (run, columns) in self.columns.iter().enumerate() {
            for (at, columns) in columns.as_chunks::<W>().0.iter().enumerate() {
                if columns[0] == u32::MAX {
                    return;
                }
                let mut square = [S::f32s::splat(simd, 0.0); W];
                for lane in 0..W {
                    square[lane] = values(simd, &rows[lane][run], at, since[lane]);
                }
                transpose(simd, &mut square);
                put(columns, square);
            }
        }
    }

    /// Gives `put` one entity's values for each span of neighbouring columns, with the first of those.
    #[inline(always)]
    pub fn sample_alone<S: Simd>(
        &self,
        simd: S,
        time: f32,
        work: &mut [f32],
        mut put: impl FnMut(usize, &[f32]),
    ) {
        if self.powers == 2 {
            self.sample_row::<S, 2>(simd, time, work.as_chunks_mut().0);
        } else {
            self.sample_row::<S, 4>(simd, time, work.as_chunks_mut().0);
        }
        for (span, first) in &self.spans {
            put(*first, &work[span.clone()]);
        }
    }

    /// The vectors are explicit, or the compiler would vectorise across the runs, with gathers.
    #[inline(always)]
    fn sample_row<S: Simd, const POWERS: usize>(&self, simd: S, time: f32, out: &mut [[f32; RUN]]) {
        let ((row, since), runs) = (self.timeline.find(simd, time), self.columns.len());
        let row = &self.coefficients.as_chunks::<POWERS>().0[row * runs..][..runs];
        for (out, run) in out.iter_mut().zip(row) {
            for (at, out) in out.chunks_exact_mut(width::<S>()).enumerate() {
                values(simd, run, at, S::f32s::splat(simd, since)).store_slice(out);
            }
        }
    }
}

/// One vector of the axes of a run, some seconds after its row began.
#[inline(always)]
fn values<S: Simd, const POWERS: usize>(
    simd: S,
    run: &[[f32; RUN]; POWERS],
    at: usize,
    since: S::f32s,
) -> S::f32s {
    match run.as_slice() {
        [c0, c1, c2, c3] => cubic(
            [part(simd, c0, at), part(simd, c1, at), part(simd, c2, at), part(simd, c3, at)],
            since,
        ),
        line => part(simd, &line[0], at) + since * part(simd, &line[1], at),
    }
}

/// How many of some times have come.
#[inline(always)]
fn count_reached<S: Simd>(simd: S, times: &[f32; RUN], now: f32) -> usize {
    let mut count = 0;
    for at in 0..RUN / width::<S>() {
        count += part(simd, times, at).simd_le(now).to_bitmask().count_ones() as usize;
    }
    count
}

fn spans(columns: &[u32], scales: u32) -> Vec<(Range<usize>, usize)> {
    let neighbours = columns.chunk_by(|&a, &b| b == a + 1 && b != scales);
    let span = |end: &mut usize, run: &[u32]| {
        *end += run.len();
        Some((*end - run.len()..*end, run[0] as usize))
    };
    neighbours.scan(0, span).collect()
}

impl Timeline {
    fn new(starts: &[f32]) -> Self {
        let runs = |times: &[f32]| -> Box<[_]> {
            times
                .chunks(RUN)
                .map(|run| column(|index| run.get(index).copied().unwrap_or(f32::INFINITY)))
                .collect()
        };
        Self {
            starts: runs(starts),
            index: runs(&starts.iter().copied().step_by(RUN).collect::<Vec<_>>()),
        }
    }

    /// The row that holds at a finite time, and the seconds since it began.
    #[inline(always)]
    fn find<S: Simd>(&self, simd: S, time: f32) -> (usize, f32) {
        let mut runs = 0;
        for index in &self.index {
            runs += count_reached(simd, index, time);
        }
        let run = runs.saturating_sub(1);
        let starts = &self.starts[run];
        let within = count_reached(simd, starts, time).saturating_sub(1) % RUN;
        // The first row only holds values, and its start is too far off to subtract.
        (run * RUN + within, if run + within == 0 { 0.0 } else { time - starts[within] })
    }
}

impl Segments {
    /// Puts a track's three axes in the segment that holds from `time`.
    fn enter(runs: &mut [Self], track: &Track, positions: [usize; 3], time: f32, loops: bool) {
        let segment = track.segment(time, loops, None);
        let points = segment.points.map(|point| track.numbers(point));
        let rate = if segment.shape == Shape::Hold { 0.0 } else { segment.duration.recip() };
        for (axis, position) in positions.into_iter().enumerate() {
            let (run, at) = (&mut runs[position / RUN], position % RUN);
            (run.start[at], run.rate[at]) = (segment.start, rate);
            for (power, coefficient) in
                run.polynomial.iter_mut().zip(segment.polynomial(points.map(|point| point[axis])))
            {
                power[at] = coefficient;
            }
        }
    }

    fn in_seconds_since(&self, time: f32) -> [[f32; RUN]; 4] {
        let Self { start, rate, polynomial: [c0, c1, c2, c3] } = self;
        let at: [f32; RUN] = column(|i| (time - start[i]) * rate[i]);
        [
            column(|i| cubic([c0[i], c1[i], c2[i], c3[i]], at[i])),
            column(|i| (c1[i] + at[i] * (2.0 * c2[i] + at[i] * 3.0 * c3[i])) * rate[i]),
            column(|i| (c2[i] + 3.0 * c3[i] * at[i]) * rate[i] * rate[i]),
            column(|i| c3[i] * rate[i] * rate[i] * rate[i]),
        ]
    }
}
