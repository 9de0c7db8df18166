//! How skins and equipment are drawn.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy_blockrig::prelude::*;
use bevy_blockrig::{Item, Paint, Surface};
use blockrig::anim::Loader;
use blockrig::{Dyes, Source, Transparency};
use wgpu_types::{Extent3d, TextureDimension, TextureFormat};

use crate::equipment::torch;
use crate::knight::{BLUE, GREY, RED, body};
use crate::materials::pixels;
use crate::meshes::{all, game, vertices};
use crate::support::{Game, logged};

/// The colour of each surface in order, and the height of all of them in blocks.
fn look(game: &mut Game) -> (Vec<[u8; 4]>, f32) {
    let mut surfaces = all::<Surface>(game);
    surfaces.sort_by_key(|surface| surface.order);
    let colors = surfaces.iter().map(|own| pixels(game, &own.texture).try_into().unwrap());
    (colors.collect(), vertices(game).into_iter().fold(0.0, |top, vertex| vertex.y.max(top)))
}

fn image(texel: [u8; 4], format: TextureFormat) -> Image {
    let usage = RenderAssetUsages::default();
    Image::new(Extent3d::default(), TextureDimension::D2, texel.into(), format, usage)
}

fn own_skin(game: &mut Game, blocks: u32, texel: [u8; 4]) -> Skin {
    let source = Source::new("skin.json", body("geometry.knight", blocks));
    let image = game.world().add_asset(image(texel, TextureFormat::Rgba8UnormSrgb));
    let geometry = Loader::new().geometry(&source).unwrap();
    Skin::default().with_geometry("default", geometry).with_texture("default", image)
}

fn tall() -> Skin {
    let skin = Skin::default().with_pack_geometry("Default", "geometry.tall");
    skin.with_pack_texture("Default", "textures/blue")
}

#[test]
fn equipment_has_its_own_textures_and_materials_and_follows_the_skin() {
    let dyes = Dyes { first: [0, 0, 255, 255], ..default() };
    let equipment = torch().with(EquipmentSlot::Chest, Item::new("test:mail").with_dyes(dyes));
    let (mut game, knight) = game().with_knight(equipment);
    assert_eq!(look(&mut game), (vec![GREY, RED, BLUE], 2.0));
    let held = all::<Surface>(&mut game).into_iter().find(|surface| surface.order == 1).unwrap();
    assert_eq!(held.transparency, Transparency::Cutout);

    // The mail has the knight's own texture, which a skin must not replace there.
    let skin = own_skin(&mut game, 4, RED);
    game.world().entity_mut(knight).insert(skin);
    game.run(1);
    assert_eq!(look(&mut game), (vec![RED, RED, BLUE], 5.0));

    game.get_mut::<Equipment>(knight).set_first_person(true);
    game.run(1);
    assert_eq!(look(&mut game).0, [RED, RED]);
}

#[test]
fn a_skin_comes_and_goes_while_paused_and_a_bad_one_changes_nothing() {
    let (mut game, knight) = game().with_knight(());
    game.world().resource_mut::<Time<Virtual>>().pause();
    let floats = game.world().add_asset(image(RED, TextureFormat::R32Float));
    let bad = || Skin::default().with_pack_geometry("default", "geometry.nowhere");
    for skin in [
        tall(),
        bad().with_texture("default", floats).with_pack_geometry("hat", "geometry.tall"),
        bad()
            .with_pack_texture("default", "textures/lost")
            .with_pack_texture("cloak", "textures/red"),
    ] {
        game.world().entity_mut(knight).insert(skin);
        game.run(1);
        assert_eq!(look(&mut game), (vec![BLUE], 4.0));
    }
    for text in ["geometry.nowhere", "R32Float", "`hat`", "textures/lost", "`cloak`"] {
        assert_eq!(logged(text).len(), 1, "{text}");
    }
    game.world().entity_mut(knight).remove::<Skin>();
    game.run(1);
    assert_eq!(look(&mut game), (vec![GREY], 2.0));
}

#[test]
fn an_image_shows_once_it_is_there_and_when_it_changes() {
    let (mut game, knight) = game().with_knight(());
    let handle = game.world().resource::<Assets<Image>>().reserve_handle();
    game.world().entity_mut(knight).insert(Skin::default().with_texture("default", handle.clone()));
    game.run(2);
    assert_eq!(look(&mut game).0, [GREY]);
    for texel in [RED, BLUE] {
        let mut images = game.world().resource_mut::<Assets<Image>>();
        images.insert(&handle, image(texel, TextureFormat::Rgba8Unorm)).unwrap();
        game.run(2);
        assert_eq!(look(&mut game).0, [texel]);
    }
}

#[test]
fn a_skin_of_the_pack_follows_a_reload() {
    let (mut game, _) = game().with_knight(tall());
    game.edit("models/tall.json", body("geometry.tall", 6));
    assert_eq!(look(&mut game), (vec![BLUE], 7.0));
}

#[test]
fn players_share_a_skin_and_leave_nothing_of_it_behind() {
    let (mut game, knight) = game().with_knight(());
    let creature = game.get::<Creature>(knight).clone();
    let census = |game: &mut Game| {
        game.run(6);
        let world = game.world();
        (world.resource::<Assets<Mesh>>().len(), world.resource::<Assets<Image>>().len())
    };
    for blocks in 2..12 {
        let texel = [blocks as u8, 0, 0, 255];
        let skin = own_skin(&mut game, blocks, texel);
        let players = [skin.clone(), skin].map(|skin| game.spawn((creature.clone(), skin)));
        let (mut colors, top) = look(&mut game);
        colors.sort_unstable();
        assert_eq!((colors, top), (vec![texel, texel, GREY], blocks as f32 + 1.0));
        assert_eq!(census(&mut game), (2, 3));
        players.into_iter().for_each(|player| _ = game.world().despawn(player));
        assert_eq!(census(&mut game), (1, 1));
    }
}

#[test]
fn being_hurt_tints_it_for_ten_ticks_though_its_pack_never_asks() {
    let (mut game, knight) = game().with_knight(Locomotion::default());
    game.get_mut::<Locomotion>(knight).trigger(MotionEvent::Hurt);
    let is_tinted = |_: &_| {
        game.run(1);
        all::<Paint>(&mut game) != [Paint::default()]
    };
    assert_eq!((0..20).take_while(is_tinted).count(), 10);
}

#[test]
fn the_meshes_turn_with_the_body() {
    let (mut game, knight) = game().with_knight(Locomotion::default());
    let before = vertices(&mut game);
    game.get_mut::<Locomotion>(knight).set_look(Vec3::NEG_X);
    game.run(40);
    let quarter = Quat::from_rotation_y(90_f32.to_radians());
    for (before, after) in before.into_iter().zip(vertices(&mut game)) {
        assert!(after.abs_diff_eq(quarter * before, 1e-4), "{before} went to {after}");
    }
}
