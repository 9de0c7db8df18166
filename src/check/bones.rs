//! Bones of clips that are misspellings of a model's, or the other way round.

use bedrock_anim::Clip;
use bedrock_anim::codes::MISSING_BONE;
use bedrock_anim::geometry::Geometry;
use bedrock_json::{Diagnostic, NameMap, quoted};
use rustc_hash::FxHashMap;

use super::overrides::is_own;
use super::typos;
use crate::codes::MISSPELT_BONE;
use crate::{Pack, Rig};

/// What one use of a clip by a geometry costs of the budget for searching.
const USE_BYTES: usize = 64;

pub(super) fn check<'a>(pack: &'a Pack, rigs: &'a [Rig]) -> impl Iterator<Item = Diagnostic> {
    let of_geometries = rigs.iter().flat_map(|rig| against_base(pack, rig));
    players(pack, rigs)
        .into_iter()
        .flat_map(|(clip, rigs)| of_clip(pack, clip, &rigs))
        .chain(of_geometries)
}

/// Each of the top pack's clips, with the rigs that can play it.
fn players<'a>(pack: &'a Pack, rigs: &'a [Rig]) -> Vec<(&'a Clip, Vec<&'a Rig>)> {
    let (mut positions, mut all) = (FxHashMap::default(), Vec::<(_, Vec<_>)>::new());
    let uses = rigs.iter().flat_map(|rig| {
        pack.definitions().clips_of(rig.entity()).map(move |(_, clip)| (rig, clip))
    });
    for (rig, clip) in uses.filter(|(_, clip)| is_own(pack, clip.place())) {
        if !can_compare(pack, rig, clip) {
            return Vec::new();
        }
        let position =
            *positions.entry((clip.place().source().name(), clip.name())).or_insert(all.len());
        all.resize_with(all.len().max(position + 1), || (clip, Vec::new()));
        all[position].1.push(rig);
    }
    all
}

fn can_compare(pack: &Pack, rig: &Rig, clip: &Clip) -> bool {
    pack.resources()
        .budgets
        .searching
        .spend((USE_BYTES + clip.bones().len()) * rig.geometries().len().max(1))
}

/// A clip often serves several models, so a bone is suspect only if none of those has it.
fn of_clip(pack: &Pack, clip: &Clip, rigs: &[&Rig]) -> Vec<Diagnostic> {
    let geometries = || rigs.iter().flat_map(|rig| rig.geometries());
    let is_missing = |name| geometries().all(|geometry| geometry.bone_id(name).is_none());
    // Linking notes the missing bones of what plays, and a mod's model plays nothing by itself.
    let of_model =
        geometries().next().filter(|_| rigs.iter().all(|rig| rig.entity().clip_files.is_some()));
    let missing = clip.bones().iter().filter(|bone| is_missing(bone.name()));
    let found = missing.filter_map(|bone| {
        let name = quoted(bone.name());
        let known = geometries().flat_map(bone_names);
        match typos::meant(bone.name(), known, &pack.resources().budgets.searching) {
            Some(meant) => {
                let warning = bone.place().diagnostic(
                    MISSPELT_BONE,
                    format!("the model has no bone {name}, so it does not move"),
                );
                Some(warning.with_hint(format!("did you mean {}?", quoted(meant))))
            }
            None => of_model.map(|_| {
                bone.place().diagnostic(MISSING_BONE, format!("the model has no bone {name}"))
            }),
        }
    });
    found.map(|each| each.with_definition(clip.name())).collect()
}

/// The bones of the top pack's geometries that a base's clips miss by a slip.
fn against_base(pack: &Pack, rig: &Rig) -> Vec<Diagnostic> {
    let own = rig.geometries().filter_map(|geometry| {
        Some((geometry, geometry.place().filter(|place| is_own(pack, place))?))
    });
    let own = Vec::from_iter(own);
    let clips = pack.definitions().clips_of(rig.entity()).map(|(_, clip)| clip);
    let clips = clips.filter(|clip| {
        !own.is_empty() && !is_own(pack, clip.place()) && can_compare(pack, rig, clip)
    });
    let animated: NameMap<()> = clips.flat_map(Clip::bones).map(|bone| (bone.name(), ())).collect();
    let missing = animated
        .names()
        .filter(|name| rig.geometries().all(|geometry| geometry.bone_id(name).is_none()));
    let found = missing.filter_map(|wanted| {
        own.iter().find_map(|&(geometry, place)| {
            let budget = &pack.resources().budgets.searching;
            let written = typos::meant(wanted, bone_names(geometry), budget)
                .filter(|name| !animated.contains(name))?;
            let message = format!(
                "the bone {} does not move, since the base's clips call it {}",
                quoted(written),
                quoted(wanted)
            );
            Some(place.diagnostic(MISSPELT_BONE, message).with_definition(geometry.identifier()))
        })
    });
    found.collect()
}

fn bone_names(geometry: &Geometry) -> impl Iterator<Item = &str> {
    geometry.bones().iter().map(|bone| bone.name())
}
