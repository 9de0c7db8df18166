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
    /// Those of a geometry. One that does not parse is left out, as reading its file has reported.
    pub fn link_all(geometry: &Geometry, linker: &mut Linker<'_>) -> Result<Vec<Self>, Diagnostic> {
        let mut all = Vec::new();
        for (bone, definition) in geometry.bone_ids().zip(geometry.bones()) {
            let Some(text) = definition.binding() else { continue };
            let Ok(tree) = linker.compiler().environment().parse(text) else { continue };
            all.push(Self { bone, program: linker.expression(&tree)?, has_missed: false.into() });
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
        self.has_missed.load(Relaxed).then(|| {
            let names = [geometry.bones()[self.bone.index()].name(), geometry.identifier()];
            let [bone, model] = names.map(quoted);
            let message = format!("the `binding` of {bone} in {model} names no bone of the holder");
            let warning = Diagnostic::new(UNBOUND_BONE, message);
            geometry.place().cloned().into_iter().fold(warning, Diagnostic::with_place)
        })
    }
}
