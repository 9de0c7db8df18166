//! What a run or a sampler gave.

mod recorder;

use std::sync::Arc;

use blockrig::anim::Pose;
use blockrig::anim::mesh::{Mesh, Quad};
use blockrig::codes::BAD_ARGUMENT;
use blockrig::glam::{Affine3, Vec2, Vec3, Vec4};
use blockrig::molang::time::Seconds;
use blockrig::{
    Diagnostic, Diagnostics, Geometry, Pack, Run, Sampler, Texture, Tint, Transparency,
};

pub use self::recorder::Recorder;

/// The most frames that a [`Recording`] holds.
pub(crate) const MAX_FRAMES: usize = 10_000;

/// Frames of posed models, with all that is needed to show them.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    models: Vec<Model>,
    textures: Vec<Texture>,
    frames: Vec<RecordedFrame>,
    warnings: Diagnostics,
}

/// A geometry that is drawn.
#[derive(Clone, Debug)]
pub(crate) struct Model {
    /// Its bones.
    pub geometry: Geometry,
    /// Its faces.
    pub mesh: Mesh,
}

/// One moment of a [`Recording`].
#[derive(Clone, Debug)]
pub(crate) struct RecordedFrame {
    /// In seconds.
    pub time: f64,
    /// What the whole entity is scaled by. It is not in the matrices.
    pub scale: Vec3,
    /// What to draw, in order.
    pub draws: Vec<RecordedDraw>,
}

/// A posed model, as one render controller chose it. Lists of bones go by
/// [`BoneId::index`](blockrig::BoneId::index).
#[derive(Clone, Debug)]
pub(crate) struct RecordedDraw {
    /// Its index in [`Recording::models`].
    pub model: usize,
    /// For each [`Quad::texture`], an index in [`Recording::textures`]. A render controller's
    /// layers are stacked into one texture. A quad with none is plain.
    pub textures: Arc<[Option<usize>]>,
    /// The model matrix of each bone.
    pub matrices: Vec<Affine3>,
    /// The deltas of the bones over their rest pose, which a crowd does not keep.
    pub pose: Option<Pose>,
    /// Whether each bone's own cubes are hidden.
    pub hidden: Vec<bool>,
    /// The class of each bone's material.
    pub transparencies: Vec<Transparency>,
    /// What is added to UVs, after `uv_scale`.
    pub uv_offset: Vec2,
    /// What UVs are multiplied by.
    pub uv_scale: Vec2,
    /// Whether it shines by itself.
    pub ignores_lighting: bool,
    tints: Vec<(Tint, Vec4)>,
}

impl Recording {
    /// Plays a run to its end. A texture that cannot be used is only a warning.
    ///
    /// # Errors
    /// If it has more than 10,000 frames, or too many bones for so many.
    pub fn of_run(pack: &Pack, mut run: Run<'_>) -> Result<Self, Diagnostic> {
        let mut recorder = Recorder::with_capacity(run.frames_left() as usize)?;
        while let Some((_, frame)) = run.next_frame() {
            recorder.add_frame(pack, frame)?;
        }
        Ok(recorder.finish())
    }

    /// Samples at each time. `textures` are the names and the image files of the geometry's
    /// textures, as [`Project::textures`](blockrig::anim::Project::textures) gives them.
    ///
    /// # Errors
    /// If there are more than 10,000 times, or too many bones for so many.
    pub fn of_samples<'t>(
        sampler: &mut Sampler,
        times: &[f32],
        textures: impl IntoIterator<Item = (&'t str, &'t [u8])>,
    ) -> Result<Self, Diagnostic> {
        check_frame_count(times.len())?;
        let mut recorder = Recorder::with_textures(textures);
        for &time in times {
            recorder.add_sample(time, sampler.sample(time))?;
        }
        Ok(recorder.finish())
    }

    /// How many frames it has.
    pub fn frame_count(&self) -> usize {
        self.frames.len()
    }

    /// The models that any frame draws.
    pub(crate) fn models(&self) -> &[Model] {
        &self.models
    }

    /// The textures that any frame shows.
    pub(crate) fn textures(&self) -> &[Texture] {
        &self.textures
    }

    /// The frames, in order.
    pub(crate) fn frames(&self) -> &[RecordedFrame] {
        &self.frames
    }

    /// The warnings about its textures.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.warnings
    }
}

impl RecordedDraw {
    /// The index in [`Recording::textures`] of what a quad of its model shows.
    pub fn texture_of(&self, quad: &Quad) -> Option<usize> {
        *self.textures.get(quad.texture)?
    }

    /// One of its colours, as [`Draw::tint`](blockrig::Draw::tint) gave it.
    pub fn tint(&self, tint: Tint) -> Option<Vec4> {
        self.tints.iter().find(|(known, _)| *known == tint).map(|&(_, colour)| colour)
    }
}

/// The times of `frames` frames that are `dt` seconds apart, from 0, for [`Recording::of_samples`].
///
/// # Errors
/// If there are more than the 10,000 frames that a recording holds.
pub fn frame_times(frames: usize, dt: impl Into<Seconds>) -> Result<Vec<f32>, Diagnostic> {
    check_frame_count(frames)?;
    let dt = dt.into().as_f32();
    Ok((0..frames).map(|frame| frame as f32 * dt).collect())
}

/// Refuses more frames than a recording holds.
pub(crate) fn check_frame_count(frames: usize) -> Result<(), Diagnostic> {
    if frames <= MAX_FRAMES {
        return Ok(());
    }
    let message = format!("{frames} frames are too many to record: the most is {MAX_FRAMES}");
    Err(Diagnostic::new(BAD_ARGUMENT, message))
}
