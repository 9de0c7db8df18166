//! Animated textures: which part of a picture shows when.

use bedrock_json::{Diagnostic, Document, Node, Source, quoted};

use crate::codes::BAD_FLIPBOOK;
use crate::read::field;

const TICK: f64 = 1.0 / 20.0;
/// The most steps in a custom order.
const MAX_STEPS: usize = 1 << 16;
/// A time that rounding has left this short of a frame's start shows that frame.
const SLACK: f64 = 1e-5;

/// How a picture is cut into frames, and how those play.
/// [`Texture::with_flipbook`](crate::Texture::with_flipbook) applies it.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Flipbook {
    layout: Layout,
    order: FrameOrder,
    frame_seconds: f64,
    interpolates: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    /// Frames from the top down, whose width is this many times their height.
    Strip(f32),
    /// Frames of this width and height in pixels, row by row.
    Grid(Option<u32>, Option<u32>),
}

/// The order in which frames show, over and over.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum FrameOrder {
    /// 0 1 2.
    #[default]
    Forward,
    /// 2 1 0.
    Backward,
    /// 0 1 2 1.
    BackAndForth,
    /// These frames, each with its seconds if it has its own.
    Custom(Vec<(u32, Option<f64>)>),
}

/// A flipbook, fitted to a picture.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Frames {
    pub size: [u32; 2],
    /// The top left pixel of each step's frame, and the time at which the step ends.
    steps: Vec<([u32; 2], f64)>,
    interpolates: bool,
}

/// What a texture shows at some time: one frame, mixed towards another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FrameMix {
    /// The top left pixels of the two frames.
    pub from: [u32; 2],
    pub to: [u32; 2],
    /// In 255ths.
    pub amount: u8,
}

impl Flipbook {
    /// Frames stacked from the top, as in a Blockbench project. `aspect` is a frame's width over
    /// its height, so a picture that is no taller than that is still.
    pub fn strip(aspect: f32, frame_seconds: f64) -> Self {
        let (layout, order) = (Layout::Strip(aspect), FrameOrder::Forward);
        Self { layout, order, frame_seconds, interpolates: false }
    }

    /// The same in another order.
    pub fn with_order(self, order: FrameOrder) -> Self {
        Self { order, ..self }
    }

    /// The same, with each frame fading linearly into the next.
    pub fn interpolated(self) -> Self {
        Self { interpolates: true, ..self }
    }

    /// Reads a `.png.mcmeta` file. `None` if it has no `animation`.
    ///
    /// # Errors
    /// A warning, with the first fault in the file.
    pub fn parse_mcmeta(source: &Source) -> Result<Option<Self>, Diagnostic> {
        let read = |document: Document| {
            document.root().object()?;
            field(document.root(), "animation").map(Self::read).transpose()
        };
        Document::parse(source).and_then(read).map_err(|cause| {
            let message = format!("the texture is not animated: {}", cause.message());
            match cause.place() {
                Some(place) => place.diagnostic(BAD_FLIPBOOK, message),
                None => Diagnostic::new(BAD_FLIPBOOK, message),
            }
        })
    }

    fn read(animation: Node<'_>) -> Result<Self, Diagnostic> {
        animation.object()?;
        let seconds = |object, key| {
            let ticks = |node: Node<'_>| match node.f32()? {
                ticks if ticks > 0.0 => Ok(f64::from(ticks) * TICK),
                _ => Err(node.expected("a number of ticks above 0")),
            };
            field(object, key).map(ticks).transpose()
        };
        let side = |key| field(animation, key).map(|node| whole(node, 1)).transpose();
        let step = |step: Node<'_>| {
            let index = if step.is_object() { step.require("index")? } else { step };
            whole(index, 0)
        };
        let mut steps = Vec::new();
        for item in field(animation, "frames").map(Node::array).transpose()?.into_iter().flatten() {
            if steps.len() == MAX_STEPS {
                return Err(item.expected(&format!("at most {MAX_STEPS} frames")));
            }
            steps.push((step(item)?, seconds(item, "time")?));
        }
        Ok(Self {
            layout: Layout::Grid(side("width")?, side("height")?),
            order: FrameOrder::Custom(steps),
            frame_seconds: seconds(animation, "frametime")?.unwrap_or(TICK),
            interpolates: field(animation, "interpolate").map_or(Ok(false), Node::bool)?,
        })
    }

    /// The frames of the picture `name`, if it has several. `warn` is told what does not fit it.
    pub(crate) fn fit(
        &self,
        name: &str,
        [width, height]: [u32; 2],
        mut warn: impl FnMut(Diagnostic),
    ) -> Option<Frames> {
        let mut warn = |cause: String| {
            warn(Diagnostic::new(BAD_FLIPBOOK, format!("texture {} {cause}", quoted(name))));
        };
        let (size, rows) = match self.layout {
            Layout::Strip(aspect) => {
                let rows = (height as f32 / width as f32 * aspect - 0.05).ceil() as u32;
                let rows = rows.clamp(1, height);
                ([width, height / rows], rows)
            }
            Layout::Grid(None, None) => ([width.min(height); 2], height / width.min(height)),
            Layout::Grid(across, down) => {
                let size = [across.unwrap_or(width), down.unwrap_or(height)];
                (size, height / size[1])
            }
        };
        let columns = width / size[0];
        let count = columns * rows;
        if count == 0 {
            warn(format!("is smaller than its frames of {} by {} pixels", size[0], size[1]));
            return None;
        }
        if size == [width, height] {
            return None;
        }
        if count as usize > MAX_STEPS {
            warn(format!("has more than {MAX_STEPS} frames, so is not animated"));
            return None;
        }
        if let FrameOrder::Custom(steps) = &self.order
            && let Some((frame, _)) = steps.iter().find(|(frame, _)| *frame >= count)
        {
            warn(format!("has {count} frames, so frame {frame} is left out"));
        }
        let mut end = 0.0;
        let step = |(frame, seconds): (u32, Option<f64>)| {
            let is_usable = |seconds: &f64| (1e-6..1e9).contains(seconds);
            end += seconds.into_iter().chain([self.frame_seconds]).find(is_usable).unwrap_or(TICK);
            let row = frame / columns;
            let top = match self.layout {
                // The frames of a strip need not be a whole number of pixels high.
                Layout::Strip(_) => (u64::from(row) * u64::from(height) / u64::from(rows)) as u32,
                Layout::Grid(..) => row * size[1],
            };
            ([frame % columns * size[0], top], end)
        };
        let steps = self.order.steps(count).into_iter().map(step).collect();
        Some(Frames { size, steps, interpolates: self.interpolates })
    }
}

impl FrameOrder {
    /// At least one step, among `count` frames.
    fn steps(&self, count: u32) -> Vec<(u32, Option<f64>)> {
        let plain = |frame| (frame, None);
        let steps: Vec<_> = match self {
            Self::Forward => Vec::new(),
            Self::Backward => (0..count).rev().map(plain).collect(),
            Self::BackAndForth => (0..count).chain((1..count - 1).rev()).map(plain).collect(),
            Self::Custom(steps) => steps.iter().copied().filter(|step| step.0 < count).collect(),
        };
        if steps.is_empty() { (0..count).map(plain).collect() } else { steps }
    }
}

impl Frames {
    pub fn at(&self, seconds: f64) -> FrameMix {
        let last = self.steps.len() - 1;
        let time = (seconds + SLACK).rem_euclid(self.steps[last].1);
        let step = self.steps.partition_point(|&(_, end)| end <= time).min(last);
        let (from, end) = self.steps[step];
        let start = step.checked_sub(1).map_or(0.0, |before| self.steps[before].1);
        let to = self.steps[(step + 1) % self.steps.len()].0;
        match ((time - start) / (end - start) * 255.0).round() as u8 {
            amount if self.interpolates && amount > 0 && to != from => {
                FrameMix { from, to, amount }
            }
            _ => FrameMix { from, to: from, amount: 0 },
        }
    }
}

fn whole(node: Node<'_>, least: u32) -> Result<u32, Diagnostic> {
    let number = node.as_f64().filter(|n| n.fract() == 0.0 && *n >= f64::from(least));
    number.map(|n| n as u32).ok_or_else(|| node.expected(&format!("a whole number from {least}")))
}
