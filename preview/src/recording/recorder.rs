//! Making a recording frame by frame.

use std::collections::HashMap;

use blockrig::anim::{Mesh, Project};
use blockrig::codes::BAD_ARGUMENT;
use blockrig::glam::Vec3;
use blockrig::material::Recipe;
use blockrig::{Diagnostic, Diagnostics, Drawable, Frame, Geometry, Material, Owner, Pack, Sample};
use blockrig::{Texture, TextureCache, project, silhouette};

use super::images::Images;
use super::{FaceGroup, Look, Model, RecordedDraw, RecordedFrame, Recording, check_frame_count};

/// The most posed bones, over all frames. Each takes about 100 bytes.
const MAX_POSED_BONES: usize = 1 << 22;
/// The most faces, over all models.
const MAX_FACES: usize = 1 << 22;
/// The most texels, over all the textures of samples.
const MAX_TEXELS: usize = 1 << 26;

/// Makes a [`Recording`] from the frames of one pack, or from the samples of one sampler, for a
/// caller that drives them itself.
#[derive(Debug, Default)]
pub struct Recorder {
    recording: Recording,
    images: Images,
    /// Made from the pack of the first frame.
    cache: Option<TextureCache>,
    /// The index of each model.
    models: HashMap<ModelKey, usize>,
    /// What samples show, for each texture slot.
    sample_slots: Vec<(Option<Texture>, Material)>,
    warnings: Diagnostics,
    posed_bones: usize,
    faces: usize,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct ModelKey {
    owner: Owner,
    /// The address of its bones, which the clones of a geometry share.
    geometry: usize,
    /// The paths of the pictures that shape its texture meshes.
    shapes: Vec<String>,
}

impl ModelKey {
    fn new(owner: Owner, geometry: &Geometry, shapes: Vec<String>) -> Self {
        Self { owner, geometry: geometry.bones().as_ptr() as usize, shapes }
    }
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

    /// With the names and the image files of the textures that samples show, each in the material
    /// `entity_alphatest`.
    pub fn with_textures<'t>(textures: impl IntoIterator<Item = (&'t str, &'t [u8])>) -> Self {
        Self::decoding(textures, |(name, file), warnings| {
            (warnings.ok(Texture::decode(name, file)), Material::ALPHA_TEST)
        })
    }

    /// With the textures of a project for its samples, each with its render mode and flipbook.
    /// [Load](blockrig::anim::Project::load_linked_textures) the linked ones first.
    pub fn with_project(project: &Project) -> Self {
        Self::decoding(project.texture_details(), |texture, warnings| {
            let (name, file) = (texture.name(), texture.file());
            // Loading has reported a link that leads nowhere.
            let decoded = (texture.link().is_none() || !file.is_empty()).then(|| {
                Texture::decode_flipbook(name, file, &project::flipbook(texture), warnings)
            });
            (decoded.and_then(|decoded| warnings.ok(decoded)), project::material(texture))
        })
    }

    /// With a texture, or none, and a material for each slot of the faces that samples show.
    pub fn with_materials(slots: impl IntoIterator<Item = (Option<Texture>, Material)>) -> Self {
        Self { sample_slots: slots.into_iter().collect(), ..Self::default() }
    }

    fn decoding<T>(
        slots: impl IntoIterator<Item = T>,
        decode: impl Fn(T, &mut Diagnostics) -> (Option<Texture>, Material),
    ) -> Self {
        let mut recorder = Self::new();
        let mut texels = 0;
        for slot in slots {
            if texels > MAX_TEXELS {
                recorder.warnings.push(super::images::too_many());
                break;
            }
            let (texture, material) = decode(slot, &mut recorder.warnings);
            texels += texture.as_ref().map_or(0, |texture| texture.pixels().len());
            recorder.sample_slots.push((texture, material));
        }
        recorder
    }

    /// Adds a frame, with all that the entity wears. Its textures are in `pack`. It fails once the
    /// recording is too large.
    pub fn add_frame(&mut self, pack: &Pack, frame: Frame<'_>) -> Result<(), Diagnostic> {
        // What is unseen has no matrices.
        let shown = frame.drawables().filter(|drawable| !drawable.matrices().is_empty());
        let draws = shown.map(|drawable| self.record(pack, &drawable)).collect::<Result<_, _>>()?;
        self.push(RecordedFrame { time: frame.time(), scale: frame.scale(), draws })
    }

    /// Adds a sample as a frame, with its flipbooks at `time`. It fails once the recording is too large.
    pub fn add_sample(&mut self, time: f32, sample: Sample<'_>) -> Result<(), Diagnostic> {
        let geometry = sample.geometry();
        let key = ModelKey::new(Owner::Entity, geometry, Vec::new());
        let model = self.model(key, geometry, |recorder| {
            let first = recorder.sample_slots.first().and_then(|(texture, _)| texture.as_ref());
            let mut shape = None;
            let shape = |_: &str| shape.get_or_insert_with(|| first.map(silhouette)).clone();
            Mesh::with_silhouettes(geometry, shape, &mut recorder.warnings)
        })?;
        let Self { recording, images, sample_slots, warnings, .. } = self;
        let (looks, group_looks) = looks(
            &recording.models[model],
            |group| sample_slots.get(group.slot).map(|slot| slot.1).unwrap_or_default(),
            |slot, material| {
                let texture = sample_slots.get(slot).and_then(|slot| slot.0.clone());
                images.look(Recipe::new(material, [texture]), time.into(), warnings)
            },
        );
        let draw = RecordedDraw {
            model,
            matrices: sample.matrices().to_vec(),
            pose: Some(sample.pose().clone()),
            hidden: vec![false; sample.matrices().len()],
            looks,
            group_looks,
        };
        self.push(RecordedFrame { time: time.into(), scale: Vec3::ONE, draws: vec![draw] })
    }

    /// The recording.
    pub fn finish(self) -> Recording {
        let mut seen = std::collections::HashSet::new();
        let warnings = self.warnings.into_iter();
        let warnings = warnings.filter(|each| seen.insert(each.message().to_owned())).collect();
        Recording { images: self.images.baked, warnings, ..self.recording }
    }

    fn push(&mut self, frame: RecordedFrame) -> Result<(), Diagnostic> {
        let frames = self.recording.frames.len();
        check_frame_count(frames + 1)?;
        // A look takes about as much memory as a bone.
        let size = |draw: &RecordedDraw| {
            draw.matrices.len().max(draw.looks.len()).max(draw.group_looks.len() / 16)
        };
        self.posed_bones += frame.draws.iter().map(size).sum::<usize>();
        if self.posed_bones > MAX_POSED_BONES {
            let message = format!("the model has too many bones to record over {frames} frames");
            return Err(Diagnostic::new(BAD_ARGUMENT, message));
        }
        self.recording.frames.push(frame);
        Ok(())
    }

    fn record(&mut self, pack: &Pack, drawable: &Drawable<'_>) -> Result<RecordedDraw, Diagnostic> {
        let geometry = drawable.geometry();
        let key =
            ModelKey::new(drawable.owner(), geometry, drawable.shapes().map(Into::into).collect());
        let new_cache = || TextureCache::new(pack);
        let model = self.model(key, geometry, |recorder| {
            recorder.cache.get_or_insert_with(new_cache).mesh(drawable, &mut recorder.warnings)
        })?;
        let Self { recording, images, cache, warnings, .. } = self;
        let cache = cache.get_or_insert_with(new_cache);
        let (looks, group_looks) = looks(
            &recording.models[model],
            |group| drawable.material_in(group.slot, group.bone),
            |slot, material| {
                let recipe = cache.recipe(drawable, slot, material, warnings);
                Look {
                    color: drawable.color(material),
                    overlay: drawable.overlay(material),
                    uv_transform: drawable.uv_transform(material),
                    ignores_lighting: drawable.ignores_lighting(),
                    ..images.look(recipe, drawable.flipbook_time(), warnings)
                }
            },
        );
        // Only the matrices say where something that is worn is.
        let own = drawable.draw().filter(|_| drawable.owner() == Owner::Entity);
        Ok(RecordedDraw {
            model,
            matrices: drawable.matrices().to_vec(),
            pose: own.and_then(|draw| draw.pose().cloned()),
            hidden: geometry.bone_ids().map(|bone| !drawable.is_visible(bone)).collect(),
            looks,
            group_looks,
        })
    }

    fn model(
        &mut self,
        key: ModelKey,
        geometry: &Geometry,
        mesh: impl FnOnce(&mut Self) -> Mesh,
    ) -> Result<usize, Diagnostic> {
        if let Some(&known) = self.models.get(&key) {
            return Ok(known);
        }
        let mesh = mesh(self);
        self.faces += mesh.quads().len();
        if self.faces > MAX_FACES {
            let message =
                format!("the models have too many faces to record: the most is {MAX_FACES}");
            return Err(Diagnostic::new(BAD_ARGUMENT, message));
        }
        let index = self.recording.models.len();
        self.recording.models.push(Model::new(key.owner, geometry, mesh));
        self.models.insert(key, index);
        Ok(index)
    }
}

/// The distinct looks of a model's groups of faces, and the index of each group's.
fn looks(
    model: &Model,
    material_of: impl Fn(&FaceGroup) -> Material,
    mut look_of: impl FnMut(usize, Material) -> Look,
) -> (Vec<Look>, Vec<u32>) {
    let (mut looks, mut known) = (Vec::new(), HashMap::new());
    let position = |group: &FaceGroup| {
        *known.entry((group.slot, material_of(group))).or_insert_with_key(|&(slot, material)| {
            looks.push(look_of(slot, material));
            looks.len() as u32 - 1
        })
    };
    let positions = model.groups.iter().map(position).collect();
    (looks, positions)
}
