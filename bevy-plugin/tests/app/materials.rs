//! Materials, flipbooks, shapes and attachments. The expectations are model-labelled.

use bevy::prelude::*;
use bevy_blockrig::prelude::*;
use bevy_blockrig::{Joint, Mirroring, Paint, Surface};
use blockrig::material::Cull;
use blockrig::{Dyes, Files, Mount, Owner, Pack, Transparency};
use serde_json::{Value as Json, json};

use crate::knight::{BLUE, GREY};
use crate::meshes::{all, game, vertices};
use crate::support::{Game, tga};

fn geometry(mut bone: Json) -> String {
    bone["name"] = "body".into();
    json!({"minecraft:geometry": [{"description": {"identifier": "geometry.x"}, "bones": [bone]}]})
        .to_string()
}

fn cube() -> Json {
    json!({"cubes": [{"origin": [0, 0, 0], "size": [16, 16, 16], "uv": [0, 0]}]})
}

/// The files of `test:x`, with more fields for its render controller.
fn files(material: &str, bone: Json, texture: &[[u8; 4]], mut controller: Json) -> Files {
    let entity = json!({"minecraft:client_entity": {"description": {
        "identifier": "test:x", "geometry": {"default": "geometry.x"},
        "materials": {"default": material}, "textures": {"default": "textures/x"},
        "render_controllers": ["controller.render.x"],
    }}});
    controller["textures"] = json!(["texture.default"]);
    let controllers = json!({"render_controllers": {"controller.render.x": controller}});
    let mut files = Files::from_iter([
        ("manifest.json", "{}".into()),
        ("entity/x.json", entity.to_string()),
        ("models/x.json", geometry(bone)),
        ("render_controllers/x.json", controllers.to_string()),
    ]);
    files.insert("textures/x.tga", tga(texture));
    files
}

fn spawn(files: Files, dress: impl FnOnce(Creature) -> Creature) -> (Game, Entity) {
    let mut game = game();
    let pack = game.world().resource_mut::<Assets<PackAsset>>().add(Pack::from_files(files));
    let creature = game.spawn(dress(Creature::new(pack, "test:x")));
    (game, creature)
}

pub fn pixels(game: &mut Game, image: &Option<Handle<Image>>) -> Vec<u8> {
    let images = game.world().resource::<Assets<Image>>();
    image.iter().flat_map(|image| images.get(image).unwrap().data.clone().unwrap()).collect()
}

fn shown(game: &mut Game) -> Vec<u8> {
    let [surface] = all::<Surface>(game).try_into().unwrap();
    pixels(game, &surface.texture)
}

#[test]
fn a_surface_has_its_materials_class_sides_and_images() {
    let cases: [(_, _, _, &[u8], &[u8]); 4] = [
        ("entity", Transparency::Opaque, Cull::Back, &GREY, &[]),
        ("spider", Transparency::Cutout, Cull::None, &GREY, &[160, 160, 160, 204]),
        ("slime_outer", Transparency::Translucent, Cull::Back, &[200, 200, 200, 51], &[]),
        ("charged_creeper", Transparency::Additive, Cull::None, &GREY, &[]),
    ];
    for (material, class, cull, color, glow) in cases {
        let (mut game, _) =
            spawn(files(material, cube(), &[[200, 200, 200, 51]], json!({})), |it| it);
        let [surface] = all::<Surface>(&mut game).try_into().unwrap();
        assert_eq!((surface.transparency, surface.cull), (class, cull), "{material}");
        assert_eq!(
            [shown(&mut game), pixels(&mut game, &surface.glow)],
            [color, glow],
            "{material}"
        );
    }
}

#[test]
fn a_new_dye_gives_a_new_image() {
    let (mut game, sheep) = spawn(files("sheep", cube(), &[GREY], json!({})), |it| it);
    assert_eq!(shown(&mut game), GREY);
    let blue = Dyes { first: [0, 0, 255, 255], ..Dyes::default() };
    game.world().get_mut::<Playback>(sheep).unwrap().set_dyes(blue);
    game.run(1);
    assert_eq!(shown(&mut game), BLUE);
}

#[test]
fn a_flipbook_turns_with_time_and_bakes_each_frame_once() {
    let mut game = game();
    let files = files("entity", cube(), &[GREY, BLUE], json!({}));
    files.paths().for_each(|path| game.write(path, files.read(path).unwrap()));
    game.write("textures/x.tga.mcmeta", r#"{"animation": {"frametime": 2}}"#);
    game.spawn(Creature::new(game.load("manifest.json"), "test:x"));
    for expected in [GREY, GREY, BLUE, BLUE, GREY, GREY, BLUE] {
        assert_eq!(shown(&mut game), expected);
        game.run(1);
    }
    assert_eq!(game.world().resource::<Assets<Image>>().len(), 2);
}

#[test]
fn hurt_and_fire_tint_a_creature_whose_files_read_neither() {
    let controller = json!({"on_fire_color": {"g": 1, "a": 0.5}});
    let (mut game, creature) = spawn(files("entity", cube(), &[GREY], controller), |it| it);
    let mut overlay_after = |query, value: f32| {
        game.queries(creature).set(query, value);
        game.run(1);
        all::<Paint>(&mut game)[0].overlay
    };
    assert_eq!(overlay_after(query::HURT_TIME, 0.0), Paint::default().overlay);
    assert_eq!(overlay_after(query::IS_ON_FIRE, 1.0), Color::srgba(0.0, 1.0, 0.0, 0.5));
    assert_eq!(overlay_after(query::HURT_TIME, 5.0), Color::srgba(1.0, 0.0, 0.0, 0.3));
}

#[test]
fn polygons_are_two_sided_and_a_texture_mesh_follows_its_picture() {
    let bone = json!({
        "texture_meshes": [{"texture": "default"}],
        "poly_mesh": {
            "positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "normals": [[0, 0, 1]], "uvs": [[0, 0]],
            "polys": [[[0, 0, 0], [1, 0, 0], [2, 0, 0]]],
        },
    });
    let (mut game, _) = spawn(files("entity", bone, &[GREY, [0; 4]], json!({})), |it| it);
    let world = game.world();
    let mut surfaces = world.query::<(&Surface, &Mesh3d)>();
    let meshes = world.resource::<Assets<Mesh>>();
    let corners = |mesh: &Mesh3d| meshes.get(mesh).unwrap().indices().unwrap().len();
    let mut found = Vec::from_iter(surfaces.iter(world).map(|(it, mesh)| (it.cull, corners(mesh))));
    found.sort();
    assert_eq!(found, [(Cull::None, 3), (Cull::Back, 36)]);
}

#[test]
fn an_attachment_is_drawn_at_each_of_its_mounts() {
    let mut files = files("entity", json!({}), &[GREY], json!({}));
    files.insert("data/fox/attachment/ear.json", r#"{"geometry": "ear", "texture": "fur"}"#);
    files.insert("data/fox/attachment/geo/ear.geo.json", geometry(cube()));
    files.insert("data/fox/attachment/textures/fur.png", tga(&[BLUE]));
    let mounts = [Mount::on("body").with_offset(Vec3::Y * 32.0), Mount::on("body").mirrored()];
    let (mut game, _) = spawn(files, |creature| creature.wearing("fox:ear", mounts));

    let owners = all::<Joint>(&mut game).iter().map(Joint::owner).collect::<Vec<_>>();
    assert_eq!(owners, [Owner::Entity, Owner::Attachment(0), Owner::Attachment(1)]);
    let mirrorings = Vec::from_iter(all::<Paint>(&mut game).iter().map(|paint| paint.mirroring));
    assert_eq!(mirrorings, [Mirroring::None, Mirroring::All]);
    for surface in all::<Surface>(&mut game) {
        assert_eq!(pixels(&mut game, &surface.texture), BLUE);
    }
    let far = vertices(&mut game).into_iter().fold(Vec3::ZERO, Vec3::max);
    assert_eq!(far, Vec3::new(1.0, 3.0, 1.0));
}

#[test]
fn an_attachment_at_its_own_target_glows_until_it_is_taken_off() {
    let mut files = files("entity", json!({}), &[GREY], json!({}));
    let definition = r#"{"geometry": "ear", "texture": "fur", "emissive": "fur"}"#;
    files.insert("data/fox/attachment/ear.json", definition);
    files.insert("data/fox/attachment/geo/ear.geo.json", geometry(cube()));
    files.insert("data/fox/attachment/textures/fur.png", tga(&[BLUE]));
    let (mut game, creature) = spawn(files, |creature| creature.wearing_at_target("fox:ear"));

    let mut unlit = Vec::from_iter(all::<Paint>(&mut game).iter().map(|it| it.ignores_lighting));
    unlit.sort_unstable();
    assert_eq!(unlit, [false, true]);
    game.world().get_mut::<Playback>(creature).unwrap().take_off("fox:ear").unwrap();
    game.run(1);
    assert_eq!(all::<Surface>(&mut game), []);
}

#[test]
fn a_project_finds_its_linked_texture_among_the_assets() {
    let project = json!({
        "meta": {"format_version": "5.0", "model_format": "free"},
        "elements": [{"uuid": "a", "from": [0, 0, 0], "to": [1, 1, 1], "box_uv": true}],
        "outliner": ["a"],
        "textures": [{"name": "skin", "relative_path": "../art/skin.tga"}],
    });
    let mut game = game();
    game.write("models/crab.bbmodel", project.to_string());
    game.write("art/skin.tga", tga(&[BLUE]));
    game.spawn(Creature::new(game.load("models/crab.bbmodel"), "crab"));
    assert_eq!(shown(&mut game), BLUE);
}

#[test]
fn equipment_comes_and_goes() {
    let mut files = files("entity", json!({}), &[GREY], json!({}));
    let holder = String::from_utf8(files.read("entity/x.json").unwrap().into()).unwrap();
    let holder = holder.replace(r#""identifier""#, r#""enable_attachables": true, "identifier""#);
    let hat = json!({"minecraft:attachable": {"description": {"identifier": "test:hat",
        "geometry": {"default": "geometry.hat"}, "textures": {"default": "textures/hat"}}}});
    files.insert("entity/x.json", holder);
    files.insert("attachables/hat.json", hat.to_string());
    files.insert("models/hat.json", geometry(cube()).replace("geometry.x", "geometry.hat"));
    files.insert("textures/hat.tga", tga(&[BLUE]));
    let (mut game, creature) = spawn(files, |it| it);

    let slot = blockrig::EquipmentSlot::Head;
    game.world().get_mut::<Playback>(creature).unwrap().equip(slot, "test:hat").unwrap();
    game.run(1);
    assert_eq!(shown(&mut game), BLUE);
    game.world().get_mut::<Playback>(creature).unwrap().unequip(slot);
    game.run(1);
    assert_eq!(all::<Surface>(&mut game), []);
}
