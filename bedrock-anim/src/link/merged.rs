//! All the plain tracks of a clip on one timeline, so that sampling takes one search and no gather.
//!
//! The timeline breaks wherever any track changes its formula. Between two breaks every axis is a
//! polynomial in time, and a row holds the coefficients of them all, side by side.

use std::ops::Range;

use fearless_simd::Simd;
use molang::lanes::{Columns, Lanes, column};

use crate::clip::Track;
use crate::clip::stretch::{Shape, cubic};
use crate::pose::transpose::rows_to_columns;

/// The axes that are worked out at a time.
const RUN: usize = 16;
/// The most that one clip's rows may take. Uneven keys make them grow with the square of the bones.
const MAX_BYTES: usize = 256 << 10;

#[derive(Debug)]
pub(super) struct MergedTracks {
    /// Row `i` holds from `breaks[i - 1]` up to `breaks[i]`.
    breaks: Box<[f32]>,
    /// By row, then by run of axes, then by power of the time since the row began.
    coefficients: Columns<RUN>,
    /// The coefficients of one axis: 2, or 4 if there is a spline.
    powers: usize,
    runs: usize,
    /// Axes that are neighbours in the pose too, with the pose's column for the first.
    pub spans: Vec<(Range<usize>, usize)>,
}

impl MergedTracks {
    /// Each track comes with the pose's columns for its axes. No span crosses column `scales`.
    pub fn new(
        tracks: &[(&Track, [u32; 3])],
        loops: bool,
        scales: u32,
        bytes_left: &mut usize,
    ) -> Option<Self> {
        let keys = || tracks.iter().flat_map(|(track, _)| &track.keys);
        let mut breaks: Vec<f32> = keys().flat_map(|key| key.snap()).collect();
        // Where two keys snap at once, the later takes over just after its own time.
        for pair in tracks.iter().flat_map(|(track, _)| track.keys.windows(2)) {
            if pair[1].snap()[0] < pair[0].snap()[1] {
                breaks.extend([pair[0].time.next_up(), pair[1].time.next_up()]);
            }
        }
        breaks.sort_by(f32::total_cmp);
        breaks.dedup();

        let mut axes: Vec<_> = tracks
            .iter()
            .flat_map(|&(track, columns)| (0..3).map(move |axis| (columns[axis], track, axis)))
            .collect();
        axes.sort_by_key(|&(column, ..)| column);
        let powers =
            if keys().any(|key| key.curve == crate::clip::Curve::CatmullRom) { 4 } else { 2 };
        let runs = axes.len().div_ceil(RUN);
        let columns = (breaks.len() + 1).checked_mul(runs * powers)?;
        let bytes = columns.checked_mul(size_of::<[f32; RUN]>())?;
        if axes.is_empty() || bytes > MAX_BYTES.min(*bytes_left) {
            return None;
        }

        let mut coefficients = Columns::<RUN>::new(columns);
        for (row, numbers) in coefficients.chunks_exact_mut(runs * powers).enumerate() {
            let start = row.checked_sub(1).map_or(f32::MIN, |previous| breaks[previous]);
            for (index, &(_, track, axis)) in axes.iter().enumerate() {
                for (power, coefficient) in
                    polynomial_from(track, axis, start, loops).into_iter().enumerate().take(powers)
                {
                    // Larger ones could overflow while they are summed.
                    (coefficient.abs() < 1e20).then_some(())?;
                    numbers[index / RUN * powers + power][index % RUN] = coefficient;
                }
            }
        }
        let mut spans: Vec<(Range<usize>, usize)> = Vec::new();
        for (index, &(column, ..)) in axes.iter().enumerate() {
            match spans.last_mut() {
                Some((span, first))
                    if *first + span.len() == column as usize && column != scales =>
                {
                    span.end += 1
                }
                _ => spans.push((index..index + 1, column as usize)),
            }
        }
        *bytes_left -= bytes;
        Some(Self { breaks: breaks.into(), coefficients, powers, runs, spans })
    }

    pub fn work_columns(&self) -> usize {
        2 * self.runs * RUN
    }

    /// Gives a column for each axis, at the start of `work`.
    #[inline(always)]
    pub fn sample<'w, S: Simd, const N: usize>(
        &self,
        simd: S,
        time: &[f32; N],
        lanes: Lanes,
        work: &'w mut [[f32; N]],
    ) -> &'w [[f32; N]] {
        let (columns, rows) = work.split_at_mut(self.runs * RUN);
        if N == 1 {
            self.sample_one(time[0], columns.as_flattened_mut().as_chunks_mut().0);
        } else {
            let rows = rows.as_flattened_mut();
            for lane in lanes.iter() {
                self.sample_one(
                    time[lane],
                    &mut rows.as_chunks_mut().0[lane * self.runs..][..self.runs],
                );
            }
            rows_to_columns(simd, rows, lanes, columns);
        }
        columns
    }

    #[inline(always)]
    fn sample_one(&self, time: f32, out: &mut [[f32; RUN]]) {
        let row = self.breaks.partition_point(|&start| start <= time);
        let since = row.checked_sub(1).map_or(0.0, |previous| time - self.breaks[previous]);
        let length = self.runs * self.powers;
        let row = &self.coefficients[row * length..][..length];
        if self.powers == 2 {
            for (out, [value, slope]) in out.iter_mut().zip(row.as_chunks().0) {
                *out = column(|axis| value[axis] + since * slope[axis]);
            }
        } else {
            for (out, [c0, c1, c2, c3]) in out.iter_mut().zip(row.as_chunks().0) {
                *out = column(|axis| cubic([c0[axis], c1[axis], c2[axis], c3[axis]], since));
            }
        }
    }
}

/// An axis as a polynomial in the seconds since `start`.
fn polynomial_from(track: &Track, axis: usize, start: f32, loops: bool) -> [f32; 4] {
    let stretch = track.stretch(start, loops);
    let in_progress = stretch.polynomial(stretch.points.map(|point| track.numbers(point)[axis]));
    if stretch.shape == Shape::Hold {
        return in_progress;
    }
    let ([_, c1, c2, c3], at, rate) =
        (in_progress, stretch.progress(start), stretch.duration.recip());
    let slope = c1 + at * (2.0 * c2 + at * 3.0 * c3);
    [
        cubic(in_progress, at),
        slope * rate,
        (c2 + 3.0 * c3 * at) * rate * rate,
        c3 * rate * rate * rate,
    ]
}
