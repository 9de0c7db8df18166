//! The curves of a clip, as SVG.

mod axis;
mod svg;

use blockrig::anim::codes::UNKNOWN_NAME;
use blockrig::anim::{AnimatedBone, Channel};
use blockrig::codes::BAD_ARGUMENT;
use blockrig::glam::Vec3;
use blockrig::{Clip, Diagnostic, Sample, Sampler};

/// The seconds that are shown of a clip with no length.
const ENDLESS_SPAN: f32 = 4.0;
const MAX_PANELS: usize = 48;
/// More keys than this in a panel would hide its curves.
const MAX_MARKED_KEYS: usize = 120;
/// How many even steps a curve is drawn in, and how many it is sampled in to rank its motion.
const FINE_STEPS: u16 = 600;
const COARSE_STEPS: u16 = 61;
/// How far from a key to sample the curve beside it. A time within 1/1200 s counts as the key's.
pub(crate) const BESIDE_KEY: f32 = 0.001;

/// A chart of a clip, with a panel for each channel of each bone.
///
/// ```
/// use blockrig::{Pack, Sampler, demo};
///
/// let pack = Pack::from_files(demo::files());
/// let clip = pack.clip("animation.triceratops.walk")?;
/// let svg = blockrig_preview::plot::Plot::new(clip).svg(&mut Sampler::without_geometry([clip])?);
/// assert!(svg.contains("rotation (degrees)"));
/// # Ok::<(), blockrig::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct Plot<'a> {
    clip: &'a Clip,
    bones: Vec<&'a AnimatedBone>,
    span: f32,
}

/// One channel of one bone.
struct Panel<'a> {
    bone: &'a AnimatedBone,
    channel: Channel,
    /// One for each of the chart's times.
    values: Vec<Vec3>,
}

/// All that is drawn.
struct Chart<'a> {
    clip: &'a Clip,
    span: f32,
    times: Vec<f32>,
    panels: Vec<Panel<'a>>,
    left_out: usize,
}

impl<'a> Plot<'a> {
    /// Of all the clip's bones over its length, or over four seconds if it has none.
    pub fn new(clip: &'a Clip) -> Self {
        let span = if clip.length() > 0.0 { clip.length() } else { ENDLESS_SPAN };
        Self { clip, bones: Vec::new(), span }
    }

    /// Adds a bone to those shown, which by default are all. It fails for one that the clip lacks.
    pub fn with_bone(mut self, name: &str) -> Result<Self, Diagnostic> {
        let all = self.clip.bones().iter();
        let bone = all.clone().find(|bone| bone.name().eq_ignore_ascii_case(name));
        let bone = bone.ok_or_else(|| {
            Diagnostic::not_found(UNKNOWN_NAME, "bone", name, all.map(AnimatedBone::name))
        })?;
        if !self.bones.iter().any(|&chosen| std::ptr::eq(chosen, bone)) {
            self.bones.push(bone);
        }
        Ok(self)
    }

    /// Shows the clip times from 0 to `seconds`. It fails unless they are positive and finite.
    pub fn until(self, seconds: f32) -> Result<Self, Diagnostic> {
        if !(seconds > 0.0 && seconds.is_finite()) {
            return Err(Diagnostic::new(BAD_ARGUMENT, "a plot must last more than 0 seconds"));
        }
        Ok(Self { span: seconds, ..self })
    }

    /// Draws what `sampler`, which holds the clip, gives. Of more than 48 channels, those that
    /// move most are drawn and the rest are counted.
    pub fn svg(&self, sampler: &mut Sampler) -> String {
        let mut panels = self.panels();
        let left_out = panels.len().saturating_sub(MAX_PANELS);
        if left_out > 0 {
            panels = self.most_moving(panels, sampler);
        }
        let keys = panels.iter().flat_map(|panel| panel.marked_keys(self.span));
        let near_keys = keys.flat_map(|key| [key - BESIDE_KEY, key, key + BESIDE_KEY]);
        let mut times: Vec<_> = self.steps(FINE_STEPS).chain(near_keys).collect();
        times.retain(|time| (0.0..=self.span).contains(time));
        times.sort_by(f32::total_cmp);
        times.dedup();
        for &time in &times {
            let sample = sampler.sample(time);
            panels.iter_mut().for_each(|panel| panel.values.push(panel.value(sample)));
        }
        Chart { clip: self.clip, span: self.span, times, panels, left_out }.to_string()
    }

    fn panels(&self) -> Vec<Panel<'a>> {
        let all = self.clip.bones().iter().filter(|_| self.bones.is_empty());
        all.chain(self.bones.iter().copied())
            .flat_map(|bone| {
                Channel::ALL.map(|channel| Panel { bone, channel, values: Vec::new() })
            })
            .filter(|panel| panel.bone.animates(panel.channel))
            .collect()
    }

    fn steps(&self, count: u16) -> impl Iterator<Item = f32> {
        (0..=count).map(move |step| self.span * (f32::from(step) / f32::from(count)))
    }

    /// Keeps the panels that move most, still in the file's order.
    fn most_moving(&self, panels: Vec<Panel<'a>>, sampler: &mut Sampler) -> Vec<Panel<'a>> {
        let molang_before = sampler.molang_mut().clone();
        let mut ranges = vec![(Vec3::MAX, Vec3::MIN); panels.len()];
        for time in self.steps(COARSE_STEPS) {
            let sample = sampler.sample(time);
            for (panel, (low, high)) in panels.iter().zip(&mut ranges) {
                let value = panel.value(sample);
                (*low, *high) = (low.min(value), high.max(value));
            }
        }
        *sampler.molang_mut() = molang_before;
        let motion = |&(index, ref panel): &(usize, Panel<'_>)| {
            // A quarter turn, a block and a doubling count alike.
            let unit = [90.0, 16.0, 1.0][panel.channel as usize];
            (ranges[index].1 - ranges[index].0).max_element() / unit
        };
        let mut ranked: Vec<_> = panels.into_iter().enumerate().collect();
        ranked.sort_by(|a, b| motion(b).total_cmp(&motion(a)));
        ranked.truncate(MAX_PANELS);
        ranked.sort_by_key(|&(index, _)| index);
        ranked.into_iter().map(|(_, panel)| panel).collect()
    }
}

impl Panel<'_> {
    fn value(&self, sample: Sample<'_>) -> Vec3 {
        let bone = sample.geometry().bone_id(self.bone.name());
        bone.map_or(Vec3::splat(self.channel.rest()), |bone| sample.pose().get(bone, self.channel))
    }

    fn keys(&self, span: f32) -> impl Iterator<Item = f32> {
        let times = self.bone.track(self.channel).into_iter().flat_map(|track| track.times());
        times.filter(move |time| (0.0..=span).contains(time))
    }

    fn marked_keys(&self, span: f32) -> impl Iterator<Item = f32> {
        let is_crowded = self.keys(span).count() > MAX_MARKED_KEYS;
        self.keys(span).filter(move |_| !is_crowded)
    }
}
