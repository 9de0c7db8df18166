//! Clips sampled at any time, with no pack.

use blockrig::anim::Loader;
use blockrig::anim::codes::UNKNOWN_NAME;
use blockrig::molang::Compiler;
use blockrig::{Clip, Diagnostics, Geometry, Source};
use blockrig_js_convert::from_js;
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::diagnostic::{self, Diagnostic, Result};
use crate::frame::PosedBones;
use crate::plain;

/// The files and the clips of a `Sampler`.
#[derive(Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct SamplerOptions {
    /// The text of an animation file or a `.bbmodel`.
    file: String,
    /// The full names of the clips to stack, lowest first.
    animations: Vec<String>,
    /// The text of a geometry file. Without it the bones are the project's, or those that the clips name.
    #[serde(default)]
    geometry: Option<String>,
}

/// Stacks clips at any clip time, as Blockbench's preview and `blockrig sample` do.
#[wasm_bindgen]
pub struct Sampler {
    inner: blockrig::Sampler,
    diagnostics: Diagnostics,
}

#[wasm_bindgen]
impl Sampler {
    /// It throws if a file cannot be read, or a clip is missing or has an error.
    #[wasm_bindgen(constructor)]
    pub fn new(options: Ts<SamplerOptions>) -> Result<Self> {
        let options = plain::object(&options)?;
        let environment = blockrig::Pack::builder().entity_environment()?;
        let loader = Loader::new().with_environment(environment.clone());
        let file = loader.clip_file(&Source::new("file", options.file))?;
        let clips = options.animations.iter().map(|name| {
            file.clip(name).ok_or_else(|| {
                let mut errors = file.diagnostics().errors();
                let cause = errors.find(|error| error.definition() == Some(name)).cloned();
                cause.unwrap_or_else(|| {
                    blockrig::Diagnostic::not_found(UNKNOWN_NAME, "clip", name, file.clip_names())
                })
            })
        });
        let clips: Vec<&Clip> = clips.collect::<std::result::Result<_, _>>()?;

        let other =
            options.geometry.map(|text| loader.geometry_file(&Source::new("geometry", text)));
        let other = other.transpose()?;
        let geometry = match other.as_ref().unwrap_or(&file).geometry() {
            Some(geometry) => blockrig::restore_bind_poses(geometry.clone()),
            None => Geometry::from_bone_names(
                clips.iter().flat_map(|clip| clip.bones()).map(|bone| bone.name()),
            )?,
        };
        let compiler = Compiler::with_environment(environment);
        let inner = blockrig::Sampler::with_compiler(clips, &geometry, compiler)?;
        let of_files = [&file].into_iter().chain(&other).flat_map(|own| own.diagnostics());
        Ok(Self { diagnostics: of_files.chain(inner.diagnostics()).cloned().collect(), inner })
    }

    /// Supplies a Molang name, such as `q.is_baby` or `v.size`.
    pub fn set(
        &mut self,
        name: &str,
        #[wasm_bindgen(unchecked_param_type = "ValueInput")] value: &JsValue,
    ) -> Result<()> {
        let refuse = |error| blockrig::anim::diagnose::error(blockrig::codes::BAD_ARGUMENT, &error);
        Ok(self.inner.molang_mut().set(name, from_js(value)?).map_err(refuse)?)
    }

    /// The pose at a clip time, which does not wrap.
    pub fn sample(&mut self, time: f32) -> Result<Ts<PosedBones>> {
        let sample = self.inner.sample(time);
        let (geometry, locator) = (sample.geometry(), |name: &str| sample.locator(name));
        Ok(PosedBones::new(geometry, Some(sample.pose()), sample.matrices(), locator).into_ts()?)
    }

    /// What is wrong in its files, and the bones that its geometry lacks.
    pub fn diagnostics(&self) -> Result<Vec<Ts<Diagnostic>>> {
        diagnostic::list(&self.diagnostics)
    }
}
