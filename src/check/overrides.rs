//! The entities of a base that the top pack changes, as one does that retextures or reanimates a mob.

use std::sync::Arc;

use bedrock_json::Place;

use crate::Pack;
use crate::definitions::ClientEntity;

/// Those that name a clip, controller, render controller, geometry or picture of the top pack.
pub(super) fn changed_entities(pack: &Pack) -> Vec<&Arc<ClientEntity>> {
    let all = pack.definitions();
    let is_changed = |entity: &&Arc<ClientEntity>| {
        all.used_by(entity).any(|(_, place)| is_own(pack, place))
            || entity.textures.values().any(|own| has_picture(pack, &own.name))
    };
    let of_bases = all.entities.values().chain(all.attachables.values());
    of_bases.filter(|entity| !is_own(pack, entity.place())).filter(is_changed).collect()
}

/// Whether a place is in the top pack.
pub(super) fn is_own(pack: &Pack, place: &Place) -> bool {
    pack.files().path_of(place.source()).is_some()
}

/// Whether the top pack gives a texture.
pub(super) fn has_picture(pack: &Pack, texture: &str) -> bool {
    pack.find_texture(texture, &mut |_| {})
        .is_some_and(|(files, _)| std::ptr::eq(files, pack.files()))
}
