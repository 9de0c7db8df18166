//! A geometry of the host's, linked in place of one of a rig's.

use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::{BoundSkeleton, SkinMap};
use bedrock_json::{Diagnostic, NameMap};

use super::draw_plan::BoneRules;
use super::{Compiled, SkeletonId};
use crate::names::not_found;

#[derive(Debug)]
pub(crate) struct LinkedSkin {
    /// The short name that it stands for, with the id that Molang gives that, and its skeleton.
    pub name: Box<str>,
    pub resource: f32,
    pub replaces: SkeletonId,
    pub skeleton: BoundSkeleton,
    /// From the rig's [common skeleton](Compiled::common_skeleton).
    pub map: SkinMap,
    /// For each of the rig's draws, its materials' and its visibility's.
    pub rules: Box<[[BoneRules; 2]]>,
}

impl Compiled {
    /// It compiles nothing, and binds no clip.
    pub fn link_skin(&self, name: &str, geometry: &Geometry) -> Result<LinkedSkin, Diagnostic> {
        let (resource, replaces) = self.geometry_named(name)?;
        let skeleton = self.library.skeletons(std::slice::from_ref(geometry)).remove(0);
        let rules = self.draws.iter().map(|plan| {
            [&plan.materials, &plan.visibility].map(|by_bone| by_bone.rules_for(geometry))
        });
        Ok(LinkedSkin {
            name: name.into(),
            resource,
            replaces,
            map: SkinMap::new(&skeleton, self.common_skeleton()?),
            skeleton,
            rules: rules.collect(),
        })
    }

    /// The id and the skeleton of a short name.
    pub fn geometry_named(&self, name: &str) -> Result<(f32, SkeletonId), Diagnostic> {
        let known = &self.resources.geometry_names;
        known.get(name).copied().ok_or_else(|| not_found("geometry", name, known.names()))
    }

    /// A skeleton of every bone that the entity's entries can move, on which all skins are posed.
    pub fn common_skeleton(&self) -> Result<&BoundSkeleton, Diagnostic> {
        let link = || {
            let bones = self.playlist.clips().flat_map(|clip| clip.definition().bones());
            let names: NameMap<()> = bones.map(|bone| (bone.name(), ())).collect();
            let geometry = Geometry::from_bone_names(names.names())?;
            let skeleton = self.library.skeletons(&[geometry]).remove(0);
            self.playlist.clips().for_each(|clip| skeleton.bind(clip));
            Ok(skeleton)
        };
        self.common_skeleton.get_or_init(link).as_ref().map_err(Clone::clone)
    }
}
