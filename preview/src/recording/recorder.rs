//! Making a recording frame by frame.

use std::collections::HashMap;
use std::sync::Arc;

use blockrig::anim::mesh::Mesh;
use blockrig::codes::{BAD_ARGUMENT, UNUSABLE_TEXTURE};
use blockrig::glam::{Vec2, Vec3};
use blockrig::{Diagnostic, Diagnostics, Draw, Frame, Geometry, Pack, Sample};
use blockrig::{Texture, Transparency};

use super::{Model, RecordedDraw, RecordedFrame, Recording, check_frame_count};

/// The most posed bones, over all frames. Each takes about 100 bytes.
const MAX_POSED_BONES: usize = 1 << 22;
/// The most texels, over all textures that are decoded.
const MAX_TEXELS: usize = 1 << 26;

/// Makes a [`Recording`] from the frames of one pack, or from the samples of one sampler, for a
/// caller that drives them itself.
#[derive(Debug, Default)]
pub struct Recorder {
    recording: Recording,
    /// The index of each stacked texture, by the paths of its layers.
    stacks: HashMap<Vec<String>, Option<usize>>,
    sample_textures: Arc<[Option<usize>]>,
    posed_bones: usize,
    texels: usize,
}

impl Recorder {
    /// With no frames.
    pub fn new() -> Self {
        Self::default()
    }

    /// With room for `frames` frames, so that a run that is too long is refused before it is played.
    ///
    /// # Errors
    /// If that is more than the 10,000 frames that a recording holds.
    pub fn with_capacity(frames: usize) -> Result<Self, Diagnostic> {
        check_frame_count(frames)?;
        let mut recorder = Self::new();
        recorder.recording.frames.reserve(frames);
        Ok(recorder)
    }

    /// With the names and the image files of the textures that samples show.
    pub fn with_textures<'t>(textures: impl IntoIterator<Item = (&'t str, &'t [u8])>) -> Self {
        let mut recorder = Self::new();
        let load = |(name, file)| {
            recorder.add_texture(1, |warnings| warnings.ok(Texture::decode(name, file)))
        };
        recorder.sample_textures = textures.into_iter().map(load).collect();
        recorder
    }

    /// Adds a frame, whose textures are in `pack`. It fails once the recording is too large.
    pub fn add_frame(&mut self, pack: &Pack, frame: Frame<'_>) -> Result<(), Diagnostic> {
        let draws = frame.draws().filter_map(|draw| self.record(pack, draw)).collect();
        self.push(RecordedFrame { time: frame.time(), scale: frame.scale(), draws })
    }

    /// Adds a sample as a frame. It fails once the recording is too large.
    pub fn add_sample(&mut self, time: f32, sample: Sample<'_>) -> Result<(), Diagnostic> {
        let bones = sample.matrices().len();
        let draw = RecordedDraw {
            model: self.model(sample.geometry()),
            textures: self.sample_textures.clone(),
            matrices: sample.matrices().to_vec(),
            pose: Some(sample.pose().clone()),
            hidden: vec![false; bones],
            transparencies: vec![Transparency::Cutout; bones],
            uv_offset: Vec2::ZERO,
            uv_scale: Vec2::ONE,
            ignores_lighting: false,
            tints: Vec::new(),
        };
        self.push(RecordedFrame { time: time.into(), scale: Vec3::ONE, draws: vec![draw] })
    }

    /// The recording.
    pub fn finish(self) -> Recording {
        self.recording
    }

    fn push(&mut self, frame: RecordedFrame) -> Result<(), Diagnostic> {
        let frames = self.recording.frames.len();
        check_frame_count(frames + 1)?;
        self.posed_bones += frame.draws.iter().map(|draw| draw.matrices.len()).sum::<usize>();
        if self.posed_bones > MAX_POSED_BONES {
            let message = format!("the model has too many bones to record over {frames} frames");
            return Err(Diagnostic::new(BAD_ARGUMENT, message));
        }
        self.recording.frames.push(frame);
        Ok(())
    }

    fn record(&mut self, pack: &Pack, draw: Draw<'_>) -> Option<RecordedDraw> {
        // An unseen entity has no matrices.
        let bones = draw.matrices().first().map(|_| draw.geometry().bone_ids())?;
        let model = self.model(draw.geometry());
        Some(RecordedDraw {
            model,
            textures: (0..draw.texture_slot_count())
                .map(|slot| self.stack(pack, draw, slot))
                .collect(),
            matrices: draw.matrices().to_vec(),
            pose: draw.pose().cloned(),
            hidden: bones.clone().map(|bone| !draw.is_visible(bone)).collect(),
            transparencies: bones.map(|bone| draw.transparency(bone)).collect(),
            uv_offset: draw.uv_offset(),
            uv_scale: draw.uv_scale(),
            ignores_lighting: draw.ignores_lighting(),
            tints: draw.tints().collect(),
        })
    }

    fn model(&mut self, geometry: &Geometry) -> usize {
        let models = &mut self.recording.models;
        // Clones of a geometry share their bones.
        let is_same = |model: &Model| std::ptr::eq(model.geometry.bones(), geometry.bones());
        models.iter().position(is_same).unwrap_or_else(|| {
            models.push(Model { geometry: geometry.clone(), mesh: Mesh::new(geometry) });
            models.len() - 1
        })
    }

    fn stack(&mut self, pack: &Pack, draw: Draw<'_>, slot: usize) -> Option<usize> {
        let paths: Vec<_> = draw.textures_in(slot).map(Into::into).collect();
        if let Some(&known) = self.stacks.get(&paths) {
            return known;
        }
        let kept = self.add_texture(paths.len(), |warnings| {
            pack.decode_texture(draw.textures_in(slot), warnings)
        });
        self.stacks.insert(paths, kept);
        kept
    }

    /// Decodes and stores a texture, and gives its index. Each of its `layers` counts towards the
    /// limit at the size of the result, which is that of the largest layer.
    fn add_texture(
        &mut self,
        layers: usize,
        decode: impl FnOnce(&mut Diagnostics) -> Option<Texture>,
    ) -> Option<usize> {
        let Recording { textures, warnings, .. } = &mut self.recording;
        let mut diagnostics = Diagnostics::new();
        let texture = if self.texels > MAX_TEXELS {
            diagnostics
                .push(Diagnostic::new(UNUSABLE_TEXTURE, "there are too many textures to hold"));
            None
        } else {
            decode(&mut diagnostics)
        };
        for new in diagnostics {
            if warnings.iter().all(|known| known.message() != new.message()) {
                warnings.push(new);
            }
        }
        let texture = texture?;
        self.texels = self.texels.saturating_add(layers.saturating_mul(texture.pixels().len()));
        textures.push(texture);
        Some(textures.len() - 1)
    }
}

#[test]
fn every_layer_of_a_stack_counts_towards_the_limit() {
    let one_pixel = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, 8, 9, 9, 9, 255];
    let decode = |diagnostics: &mut Diagnostics| diagnostics.ok(Texture::decode("dot", &one_pixel));
    let mut recorder = Recorder::new();
    let kept = [MAX_TEXELS, 1, 1].map(|layers| recorder.add_texture(layers, decode));
    assert_eq!(kept, [Some(0), Some(1), None]);
    assert_eq!(recorder.finish().diagnostics().len(), 1);
}
