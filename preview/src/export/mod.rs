//! A textured model and its baked animations, as binary glTF.
//!
//! Lengths are in blocks, and the model faces +Z: the scene's point (x, y, z) is (-x, y, -z) / 16.

mod bones;
mod document;
mod looks;
mod materials;
mod parts;
mod tracks;

use blockrig::UNITS_PER_BLOCK;
use blockrig::anim::Channel;
use blockrig::codes::BAD_ARGUMENT;
use blockrig::glam::{Vec3, vec3};
use blockrig::json::quoted;
use blockrig::{Clip, Diagnostic, Owner, Sampler};
use gltf_json::{Index, Node, Scene};

use self::bones::{Armature, Motion};
use self::document::Document;
use self::parts::Part;
use self::tracks::Tracks;
use crate::plot::BESIDE_KEY;
use crate::recording::{MAX_FRAMES, Recording, check_frame_count};

/// Half a turn about Y, from facing -Z to facing +Z.
const HALF_TURN: Vec3 = vec3(-1.0, 1.0, -1.0);
/// Bones times samples, over all the clips of a file.
const MAX_BAKED_BONES: usize = 1 << 24;

/// Builds a .glb file.
///
/// ```
/// use blockrig::{Pack, demo};
/// use blockrig_preview::{Recording, export::Glb};
///
/// let (pack, scenario) = (Pack::from_files(demo::files()), demo::scenario().with_frames(20));
/// let recording = Recording::of_run(&pack, scenario.start(&pack)?)?;
/// let mut glb = Glb::new(&recording)?;
/// glb.add_recording("tour");
/// assert!(glb.finish()?.starts_with(b"glTF"));
/// # Ok::<(), blockrig::Diagnostic>(())
/// ```
#[derive(Debug)]
pub struct Glb<'a> {
    recording: &'a Recording,
    document: Document,
    entity: Index<Node>,
    /// One for each of the recording's models.
    armatures: Vec<Armature>,
    /// The parts that some frames do not show.
    toggled_parts: Vec<Part>,
    /// How many samples the clips added so far have in all.
    samples: usize,
}

impl<'a> Glb<'a> {
    /// Starts a file with every model that a recording draws, posed as in its first frame.
    ///
    /// # Errors
    /// If it has too many faces, or has frames of a crowd, which keeps no poses.
    pub fn new(recording: &'a Recording) -> Result<Self, Diagnostic> {
        let mut document = Document::new();
        let scale = recording.frames().first().map(|frame| frame.scale.to_array());
        let entity =
            document.root.push(Node { name: Some("entity".into()), scale, ..Node::default() });
        let scene =
            Scene { nodes: vec![entity], name: None, extensions: None, extras: Default::default() };
        document.root.scene = Some(document.root.push(scene));

        let draws = recording.frames().iter().flat_map(|frame| &frame.draws);
        let is_own = |model: usize| recording.models()[model].owner == Owner::Entity;
        if draws.clone().any(|draw| is_own(draw.model) && draw.pose.is_none()) {
            let error = Diagnostic::new(BAD_ARGUMENT, "a crowd's frames have no poses to export");
            return Err(error.with_hint("record an `Instance`"));
        }
        let armatures = recording.models().iter().enumerate().map(|(index, model)| {
            let first = draws.clone().find(|draw| draw.model == index);
            let pose = first.and_then(|draw| draw.pose.as_ref());
            let armature = Armature::new(&model.geometry, pose, entity, &mut document);
            if let Some(worn) = first.filter(|draw| draw.pose.is_none()) {
                armature.place(&worn.matrices, &mut document);
            }
            armature
        });
        let armatures: Vec<_> = armatures.collect();
        let toggled_parts = parts::add(recording, &armatures, &mut document)?;
        Ok(Self { recording, document, entity, armatures, toggled_parts, samples: 0 })
    }

    /// Adds the recording's frames as an animation that starts at 0.
    pub fn add_recording(&mut self, name: &str) {
        let frames = self.recording.frames();
        let times: Vec<_> =
            frames.iter().map(|frame| (frame.time - frames[0].time) as f32).collect();
        let mut tracks = Tracks::new(&mut self.document);
        tracks
            .scale(self.entity, times.iter().zip(frames).map(|(&time, frame)| (time, frame.scale)));
        for (model, armature) in self.armatures.iter().enumerate() {
            let mut motion = Motion::new(armature);
            for (&time, frame) in times.iter().zip(frames) {
                let Some(draw) = frame.draws.iter().find(|draw| draw.model == model) else {
                    continue;
                };
                match &draw.pose {
                    Some(pose) => motion.push(time, pose),
                    None => motion.push_matrices(time, &draw.matrices),
                }
            }
            motion.write(&mut tracks);
        }
        for part in &self.toggled_parts {
            tracks.visibility(
                part.node,
                part.switches(frames.len()).map(|(frame, is_shown)| (times[frame], is_shown)),
            );
        }
        tracks.finish(name, self.entity, times.last().copied().unwrap_or(0.0));
    }

    /// Adds what a sampler gives at ascending `times`, as an animation that starts at 0.
    ///
    /// # Errors
    /// If the recording does not draw the sampler's geometry, or there are too many times: over
    /// 10,000 in this clip, or over 2²⁴ bones times samples in all the clips added.
    pub fn add_clip(
        &mut self,
        name: &str,
        sampler: &mut Sampler,
        times: &[f32],
    ) -> Result<(), Diagnostic> {
        check_frame_count(times.len())?;
        self.check_samples(times.len())?;
        let (Some(&start), Some(&end)) = (times.first(), times.last()) else { return Ok(()) };
        let geometry = sampler.geometry();
        let armature = self.armatures.iter().find(|armature| armature.fits(geometry));
        let armature = armature
            .ok_or_else(|| Diagnostic::new(BAD_ARGUMENT, "the clip is sampled on another model"))?;

        self.samples += times.len();
        let mut motion = Motion::new(armature);
        for &time in times {
            motion.push(time - start, sampler.sample(time).pose());
        }
        let mut tracks = Tracks::new(&mut self.document);
        motion.write(&mut tracks);
        tracks.finish(name, self.entity, end - start);
        Ok(())
    }

    /// How many more samples the clips of this model may have in all.
    pub fn samples_left(&self) -> usize {
        (MAX_BAKED_BONES / self.bones().max(1)).saturating_sub(self.samples)
    }

    fn bones(&self) -> usize {
        self.armatures.iter().map(Armature::bones).sum()
    }

    /// Refuses more samples than are left.
    fn check_samples(&self, more: usize) -> Result<(), Diagnostic> {
        if more <= self.samples_left() {
            return Ok(());
        }
        let (samples, bones) = (self.samples + more, self.bones());
        let message = format!("{samples} samples of {bones} bones are too many to export");
        Err(Diagnostic::new(BAD_ARGUMENT, message).with_hint("take fewer clips, or longer steps"))
    }

    /// The file's bytes.
    ///
    /// # Errors
    /// If they are more than the format's 4 GiB.
    pub fn finish(self) -> Result<Vec<u8>, Diagnostic> {
        let too_large = || Diagnostic::new(BAD_ARGUMENT, "the model is too large for a .glb file");
        self.document.into_glb().ok_or_else(too_large)
    }
}

/// When to sample a clip: every `dt` seconds from 0 to `end`, and at and beside each key, so that
/// corners and jumps stay sharp. The times at keys are left out if the total would exceed 10,000.
///
/// # Errors
/// If `dt` is not positive, or the steps alone are too many.
pub fn sample_times(clip: &Clip, end: f32, dt: f32) -> Result<Vec<f32>, Diagnostic> {
    if !(dt > 0.0 && dt.is_finite()) {
        return Err(Diagnostic::new(BAD_ARGUMENT, "the time between samples must be above 0"));
    }
    let steps = (end / dt).ceil() as usize;
    check_frame_count(steps.saturating_add(1)).map_err(|error| {
        error.with_hint(format!("{} is sampled for {end} s, every {dt} s", quoted(clip.name())))
    })?;
    let even: Vec<_> =
        (0..steps).map(|step| step as f32 * dt).filter(|&time| time < end).chain([end]).collect();
    let tracks =
        clip.bones().iter().flat_map(|bone| Channel::ALL.map(|channel| bone.track(channel)));
    let keys = tracks.flatten().flat_map(|track| track.times());
    let mut times: Vec<_> =
        keys.flat_map(|key| [key - BESIDE_KEY, key, key + BESIDE_KEY]).collect();
    times.retain(|&time| 0.0 < time && time < end);
    times.extend(&even);
    times.sort_by(f32::total_cmp);
    times.dedup();
    Ok(if times.len() <= MAX_FRAMES { times } else { even })
}

/// Converts a point or an offset from scene space to the file's.
fn in_blocks(point: Vec3) -> Vec3 {
    point * HALF_TURN / UNITS_PER_BLOCK
}
