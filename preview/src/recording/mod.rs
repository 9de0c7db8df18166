//! What a run or a sampler gave.

mod images;
mod model;
mod recorder;

use blockrig::anim::Pose;
use blockrig::codes::BAD_ARGUMENT;
use blockrig::glam::{Affine2, Affine3, Vec3, Vec4};
use blockrig::material::Baked;
use blockrig::molang::time::Seconds;
use blockrig::{Diagnostic, Diagnostics, Material, Pack, Run, Sampler, Transparency};

pub(crate) use self::model::{FaceGroup, Model};
pub use self::recorder::Recorder;

/// The most frames that a [`Recording`] holds.
pub(crate) const MAX_FRAMES: usize = 10_000;

/// Frames of posed models, with all that is needed to show them.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    models: Vec<Model>,
    images: Vec<Baked>,
    frames: Vec<RecordedFrame>,
    warnings: Diagnostics,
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

/// A posed model: a draw of the entity, or something that it wears. Lists of bones go by
/// [`BoneId::index`](blockrig::BoneId::index).
#[derive(Clone, Debug)]
pub(crate) struct RecordedDraw {
    /// Its index in [`Recording::models`].
    pub model: usize,
    /// The model matrix of each bone.
    pub matrices: Vec<Affine3>,
    /// The deltas of the bones over their rest pose, for the entity's own models, unless it is in a crowd.
    pub pose: Option<Pose>,
    /// Whether each bone's own cubes are hidden.
    pub hidden: Vec<bool>,
    pub looks: Vec<Look>,
    /// For each of the model's groups of faces, an index in `looks`.
    pub group_looks: Vec<u32>,
}

/// How some faces are drawn in one frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Look {
    /// An index in [`Recording::images`]. Faces with none are plain.
    pub image: Option<usize>,
    /// The same with its flipbooks as in the recording's first frame.
    pub first_image: Option<usize>,
    pub is_animated: bool,
    pub material: Material,
    /// The class of its image.
    pub transparency: Transparency,
    /// What its texels are multiplied by.
    pub color: Vec4,
    /// What is then mixed over them, by its alpha.
    pub overlay: Vec4,
    pub uv_transform: Affine2,
    pub ignores_lighting: bool,
}

impl Recording {
    /// The most frames that it holds, and the most samples in an exported animation.
    pub const MAX_FRAMES: usize = MAX_FRAMES;

    /// Plays a run to its end, with the pack's [defaults for a preview](Pack::set_preview_defaults).
    /// A texture that cannot be used is only a warning.
    ///
    /// # Errors
    /// If it has more than 10,000 frames, or too many bones for so many.
    pub fn of_run(pack: &Pack, mut run: Run<'_>) -> Result<Self, Diagnostic> {
        let mut recorder = Recorder::with_capacity(run.frames_left() as usize)?;
        pack.set_preview_defaults(run.instance_mut());
        while let Some((_, frame)) = run.next_frame() {
            recorder.add_frame(pack, frame)?;
        }
        Ok(recorder.finish())
    }

    /// Samples at each time. `textures` are the names and the image files of the geometry's
    /// textures. For a project's render modes and flipbooks, use [`Recorder::with_project`].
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

    /// The images that any frame shows.
    pub(crate) fn images(&self) -> &[Baked] {
        &self.images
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
    pub fn look(&self, group: usize) -> &Look {
        &self.looks[self.group_looks[group] as usize]
    }

    /// Whether the faces of a bone show, if they have this look.
    pub fn shows(&self, bone: blockrig::BoneId, look: &Look) -> bool {
        !self.hidden[bone.index()] && look.material.writes_color()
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
