//! Animated GIF files, in which a frame holds only the pixels that changed.

use std::collections::HashMap;
use std::io::{self, Write};
use std::time::Duration;

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::{Picture, backdrop};

/// A GIF's unit of time.
const TICK: Duration = Duration::from_millis(10);
/// The shortest delay, in ticks. Viewers stretch a shorter delay to a tenth of a second.
const SHORTEST_DELAY: u64 = 2;
/// The seconds for which a frame shows if the next one has the same time.
const DEFAULT_STEP: f64 = 0.05;
/// The colours in a frame, beside the transparent one and the backdrop's shades. More would cost
/// bytes, and hardly show.
const COLOURS: usize = 63;
/// About how many pixels the palette's quantiser is trained on.
const TRAINING_PIXELS: usize = 8000;
/// A pixel of the model is not written again until a channel has changed by more than this.
const TOLERANCE: u8 = 14;

/// Writes [`Picture`]s of one size and style as a GIF that loops.
pub(super) struct GifEncoder<W: Write> {
    encoder: Encoder<W>,
    side: u16,
    /// Each pixel's colour when it was last written, before quantisation.
    shown: Vec<[u8; 4]>,
}

impl<W: Write> GifEncoder<W> {
    /// Starts a file of pictures with this many pixels each way.
    pub fn new(out: W, side: u32) -> io::Result<Self> {
        let side = u16::try_from(side).map_err(io::Error::other)?;
        let mut encoder = Encoder::new(out, side, side, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, side, shown: Vec::new() })
    }

    /// Adds a picture, which shows for `delay`, in whole hundredths of a second.
    pub fn add(&mut self, picture: &Picture, delay: Duration) -> io::Result<()> {
        if picture.width() != u32::from(self.side) {
            return Err(io::Error::other("the picture is not of the GIF's size"));
        }
        // A pixel cannot be made transparent again, unless the whole frame is cleared.
        if !picture.has_background {
            self.shown.clear();
        }
        self.shown.resize(picture.pixels().len(), [0; 4]);
        let (mut positions, mut colours) = (Vec::new(), Vec::new());
        for (position, (shown, &new)) in self.shown.iter_mut().zip(picture.pixels()).enumerate() {
            if *shown == new || new[3] <= u8::MAX / 2 {
                continue;
            }
            // The backdrop is kept exact, or the model would leave trails on it.
            let (new, tolerance) = match backdrop::steps_to(new) {
                Some(steps) => (backdrop::shade(steps), 0),
                None => (new, TOLERANCE),
            };
            if (0..4).any(|part| shown[part].abs_diff(new[part]) > tolerance) {
                *shown = new;
                positions.push(position);
                colours.push([new[0], new[1], new[2], u8::MAX]);
            }
        }
        let frame = Frame {
            delay: (delay.as_millis() / TICK.as_millis()).try_into().unwrap_or(u16::MAX),
            dispose: if picture.has_background {
                DisposalMethod::Keep
            } else {
                DisposalMethod::Background
            },
            ..patch(&positions, &colours, self.side.into())
        };
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    /// Ends the file.
    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map_err(io::Error::other)?.flush()
    }
}

/// The smallest frame that paints these colours at these pixel indices, which are ascending.
fn patch(positions: &[usize], colours: &[[u8; 4]], side: usize) -> Frame<'static> {
    let columns = positions.iter().map(|position| position % side);
    let (left, right) = (columns.clone().min().unwrap_or(0), columns.max().unwrap_or(0));
    let [top, bottom] =
        [positions.first(), positions.last()].map(|end| end.map_or(0, |at| at / side));
    let (width, height) = (right - left + 1, bottom - top + 1);
    let (mut palette, indices) = quantise(colours);
    let clear = (palette.len() / 3) as u8;
    palette.extend([0; 3]);
    let mut buffer = vec![clear; width * height];
    for (position, index) in positions.iter().zip(indices) {
        buffer[(position / side - top) * width + position % side - left] = index;
    }
    let [left, top, width, height] = [left, top, width, height].map(|number| number as u16);
    Frame {
        left,
        top,
        width,
        height,
        palette: Some(palette),
        transparent: Some(clear),
        buffer: buffer.into(),
        ..Frame::default()
    }
}

/// An RGB palette, and the index in it of each colour. It is exact where the colours are few.
fn quantise(colours: &[[u8; 4]]) -> (Vec<u8>, Vec<u8>) {
    let (mut known, mut palette) = (HashMap::new(), Vec::new());
    let exact = colours.iter().map(|colour| {
        let next = known.len();
        let index = *known.entry(colour).or_insert_with(|| {
            palette.extend(&colour[..3]);
            next
        });
        (index < COLOURS).then_some(index as u8)
    });
    if let Some(indices) = exact.collect() {
        return (palette, indices);
    }
    let is_model = |colour: &[u8; 4]| backdrop::steps_to(*colour).is_none();
    let training: Vec<_> = colours.iter().copied().filter(is_model).collect();
    let stride = (training.len() / TRAINING_PIXELS).clamp(1, 30) as i32;
    let network = NeuQuant::new(stride, COLOURS, training.as_flattened());
    let mut palette = network.color_map_rgb();
    palette
        .extend((0..backdrop::SHADES).flat_map(|steps| backdrop::shade(steps).into_iter().take(3)));
    let index = |colour: &[u8; 4]| match backdrop::steps_to(*colour) {
        Some(steps) => COLOURS as u8 + steps,
        None => network.index_of(colour) as u8,
    };
    (palette, colours.iter().map(index).collect())
}

/// Which of the frames at these times to show, and for how long each.
pub(super) fn schedule(times: &[f64]) -> Vec<(usize, Duration)> {
    let steps = times.windows(2).map(|pair| (pair[1] - pair[0]).abs());
    let last = steps.clone().next_back().unwrap_or(0.0);
    let mut shown = Vec::new();
    let mut clock = 0.0;
    // The tick at which the next GIF frame starts, and the recorded frame that it shows.
    let (mut start, mut first) = (0, 0);
    for (frame, step) in steps.chain([last]).enumerate() {
        clock += if step > 0.0 { step } else { DEFAULT_STEP };
        let end = (clock / TICK.as_secs_f64()).round() as u64;
        if end - start >= SHORTEST_DELAY || frame + 1 == times.len() {
            let ticks = (end - start).clamp(SHORTEST_DELAY, u16::MAX.into());
            shown.push((first, TICK * ticks as u32));
            (start, first) = (end, frame + 1);
        }
    }
    shown
}
