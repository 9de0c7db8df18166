//! Bones of clips that are misspellings of a model's.

use bedrock_anim::Clip;
use bedrock_anim::geometry::Geometry;
use bedrock_json::{Diagnostic, NameMap, quoted};
use rustc_hash::FxHashMap;

use super::typos;
use crate::codes::MISSPELT_BONE;
use crate::{Pack, Rig};

/// A clip often serves several models, so a bone is suspect only if none of those has it.
pub(super) fn check(pack: &Pack, rigs: &[Rig]) -> Vec<Diagnostic> {
    let (all, budget) = (pack.definitions(), &pack.resources().budgets.searching);
    let mut positions = FxHashMap::default();
    let mut players = Vec::<(&Clip, Vec<&Geometry>)>::new();
    for rig in rigs {
        for (_, clip) in all.clips_of(rig.entity()) {
            let key = (clip.place().source().name(), clip.name());
            let position = *positions.entry(key).or_insert(players.len());
            players.resize_with(players.len().max(position + 1), || (clip, Vec::new()));
            players[position].1.extend(rig.geometries());
        }
    }
    let mut found = Vec::new();
    for (clip, geometries) in players {
        if pack.files().path_of(clip.place().source()).is_none()
            || !budget.spend(clip.bones().len() * geometries.len())
        {
            continue;
        }
        let animated: NameMap<()> = clip.bones().iter().map(|bone| (bone.name(), ())).collect();
        let is_missing = |name| geometries.iter().all(|geometry| geometry.bone_id(name).is_none());
        for bone in clip.bones().iter().filter(|bone| is_missing(bone.name())) {
            let known =
                geometries.iter().flat_map(|geometry| geometry.bones()).map(|own| own.name());
            // A clip that has both spellings was made for models of both.
            let meant =
                typos::meant(bone.name(), known, budget).filter(|name| !animated.contains(name));
            found.extend(meant.map(|meant| {
                let message =
                    format!("the model has no bone {}, so it does not move", quoted(bone.name()));
                let warning = bone.place().diagnostic(MISSPELT_BONE, message);
                warning
                    .with_hint(format!("did you mean {}?", quoted(meant)))
                    .with_definition(clip.name())
            }));
        }
    }
    found
}
