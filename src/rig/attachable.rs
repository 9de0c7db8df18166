//! What only an attachable's rig has: its bones' bindings.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bedrock_anim::geometry::{BoneId, Geometry};
use bedrock_anim::internal::Linker;
use bedrock_json::{Diagnostic, quoted};
use molang::Program;

use crate::codes::UNBOUND_BONE;

/// The `binding` of one bone, compiled.
#[derive(Debug)]
pub(crate) struct Binding {
    pub bone: BoneId,
    /// It gives the name of one of the holder's bones.
    pub program: Program,
    has_missed: AtomicBool,
}

impl Binding {
    /// Those of a geometry. One that does not parse is reported, and left out.
    pub fn link_all(geometry: &Geometry, linker: &mut Linker<'_>) -> Result<Vec<Self>, Diagnostic> {
        let mut all = Vec::new();
        for (bone, definition) in geometry.bone_ids().zip(geometry.bones()) {
            let Some(text) = definition.binding() else { continue };
            match linker.compiler().environment().parse(text) {
                Ok(tree) => {
                    let program = linker.expression(&tree)?;
                    all.push(Self { bone, program, has_missed: false.into() });
                }
                Err(error) => {
                    let fault = format!("does not compile: {}", error.message());
                    linker.report(warning(geometry, bone, &fault));
                }
            }
        }
        Ok(all)
    }

    /// Notes that it has named no bone, which is logged the first time.
    #[cold]
    pub fn report_miss(&self, geometry: &Geometry) {
        if !self.has_missed.load(Relaxed) && !self.has_missed.swap(true, Relaxed) {
            self.warning(geometry).inspect(|warning| log::warn!("{warning}"));
        }
    }

    pub fn warning(&self, geometry: &Geometry) -> Option<Diagnostic> {
        let has_missed = self.has_missed.load(Relaxed);
        has_missed.then(|| warning(geometry, self.bone, "names no bone of the holder"))
    }
}

fn warning(geometry: &Geometry, bone: BoneId, fault: &str) -> Diagnostic {
    let [bone, model] = [geometry.bones()[bone.index()].name(), geometry.identifier()].map(quoted);
    let warning =
        Diagnostic::new(UNBOUND_BONE, format!("the `binding` of {bone} in {model} {fault}"));
    geometry.place().cloned().into_iter().fold(warning, Diagnostic::with_place)
}
