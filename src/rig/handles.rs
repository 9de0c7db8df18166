//! Handles for a rig's variables and bones.

use bedrock_anim::geometry::BoneId;
use bedrock_json::{Diagnostic, quoted};
use molang::Slot;

use super::Rig;
use crate::codes;
use crate::names::{full_name, not_found};

/// The handle of a variable or a context value of one [`Rig`]. Using it takes no search, and the
/// entities of any other rig refuse it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable(pub(crate) Slot);

impl Rig {
    /// The handle of a name such as `variable.size`, `v.size` or `c.slot`. The rig need not read it yet.
    ///
    /// It fails for any other kind of name, and for a member of a struct.
    pub fn variable(&self, name: &str) -> Result<Variable, Diagnostic> {
        let name = full_name(name);
        let namespace = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
        if !matches!(&*namespace, "variable" | "context" | "c") {
            let message = format!("{} is neither a variable nor a context value", quoted(&name));
            return Err(Diagnostic::new(codes::BAD_ARGUMENT, message));
        }
        if name.matches('.').count() > 1 {
            let message = format!("{} is a struct member, which has no handle", quoted(&name));
            return Err(Diagnostic::new(codes::BAD_ARGUMENT, message));
        }
        let slot = self.0.library.linker(&[]).compiler().slot(&name);
        slot.map(Variable)
            .map_err(|error| bedrock_anim::diagnose::error(codes::BAD_ARGUMENT, &error))
    }

    /// The variables and context values that its Molang reads and never sets, which are the host's to
    /// supply. Each comes with its full lower-case name. Some have a default, or follow from motion.
    pub fn host_variables(&self) -> impl ExactSizeIterator<Item = (&str, Variable)> + Clone {
        self.0.host_variables().iter().map(|(name, variable)| (&**name, *variable))
    }

    /// A bone of any of its geometries, for [pose edits](crate::Instance::edits_mut).
    pub fn bone(&self, name: &str) -> Result<BoneId, Diagnostic> {
        let known = self.geometries().flat_map(|geometry| geometry.bones()).map(|bone| bone.name());
        let found = self.geometries().find_map(|geometry| geometry.bone_id(name));
        found.ok_or_else(|| not_found("bone", name, known))
    }
}

impl super::Compiled {
    pub fn host_variables(&self) -> &[(Box<str>, Variable)] {
        self.host_variables.get_or_init(|| {
            let handle = |name: String| Some((Variable(self.state.slot(&name)?), name));
            let all = self.state.unassigned_names().filter_map(handle);
            all.map(|(variable, name)| (name.into(), variable)).collect()
        })
    }
}
