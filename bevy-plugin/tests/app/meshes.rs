use bevy::mesh::skinning::SkinnedMesh;
use bevy::mesh::{MeshPlugin, VertexAttributeValues};
use bevy::prelude::*;
use bevy_blockrig::prelude::*;
use bevy_blockrig::{Joint, Paint, Surface};
use blockrig::{Files, Pack, Texture, Transparency};
use serde_json::json;

use crate::playing::{assert_at, somewhere, walker, walking};
use crate::support::{DINO, DT, Game};

pub fn game() -> Game {
    let mut game = Game::new();
    game.app.add_plugins(MeshPlugin).init_asset::<Image>();
    game
}

pub fn all<C: Component + Clone>(game: &mut Game) -> Vec<C> {
    let world = game.world();
    world.query::<&C>().iter(world).cloned().collect()
}

/// The vertices of all meshes in the world, skinned as the GPU would.
pub fn vertices(game: &mut Game) -> Vec<Vec3> {
    let mut all_vertices = Vec::new();
    let world = game.world();
    for (mesh, skin) in world.query::<(&Mesh3d, &SkinnedMesh)>().iter(world) {
        let mesh = world.resource::<Assets<Mesh>>().get(mesh).unwrap();
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
        let Some(VertexAttributeValues::Uint16x4(joints)) =
            mesh.attribute(Mesh::ATTRIBUTE_JOINT_INDEX)
        else {
            panic!("the mesh has no joints");
        };
        all_vertices.extend(positions.iter().zip(joints).map(|(&position, &[joint, ..])| {
            let joint = world.get::<GlobalTransform>(skin.joints[usize::from(joint)]).unwrap();
            joint.transform_point(position.into())
        }));
    }
    all_vertices
}

#[test]
fn joints_and_skinned_vertices_are_where_the_library_puts_them() {
    let ((mut game, _), mut walker) = (game().with_dino(walking()), walker());
    for _ in 0..20 {
        game.run(1);
        walker.update(DT).unwrap();
    }
    let (frame, world) = (walker.frame(), game.world());
    let joints: Vec<_> = world.query::<(&Joint, &Name, &GlobalTransform)>().iter(world).collect();
    assert_eq!(joints.len(), frame.matrices().len());
    joints.iter().for_each(|(_, name, placed)| assert_at(placed, frame.matrix(name).unwrap()));

    let (mesh, skinned) =
        (blockrig::anim::mesh::Mesh::new(frame.geometry().unwrap()), vertices(&mut game));
    assert_eq!(skinned.len(), mesh.vertices().count());
    for (skinned, vertex) in skinned.into_iter().zip(mesh.vertices()) {
        let posed = frame.matrices()[vertex.bone.index()].transform_point3(vertex.position);
        assert!(skinned.abs_diff_eq(somewhere().transform_point(posed / 16.0), 1e-4));
    }
}

#[test]
fn texture_parts_and_paint_follow_the_render_controller() {
    let (mut game, dino) = game().with_dino(());
    let pack = blockrig::demo::pack();
    for (variant, path) in
        [(1.0, "textures/entity/triceratops_dusk"), (0.0, "textures/entity/triceratops")]
    {
        game.queries(dino).set(query::VARIANT, variant);
        game.run(1);
        let [surface] = all::<Surface>(&mut game).try_into().unwrap();
        let image =
            game.world().resource::<Assets<Image>>().get(&surface.texture.unwrap()).unwrap();
        let expected = Texture::decode(path, &pack.texture_file(path).unwrap()).unwrap();
        assert!(image.data.as_deref() == Some(expected.pixels().as_flattened()), "{path}");
    }

    let hidden = |game: &mut Game| {
        let world = game.world();
        let mut joints = world.query::<(&Name, &GlobalTransform)>();
        let flat =
            joints.iter(world).filter(|(_, placed)| placed.affine().matrix3.determinant() == 0.0);
        flat.map(|(name, _)| name.to_string()).collect::<Vec<_>>()
    };
    assert_eq!((hidden(&mut game), all::<Paint>(&mut game)), (vec![], vec![Paint::default()]));
    game.queries(dino).set_named("variable.eyes_shut", true);
    game.queries(dino).set_named("hurt_time", 10.0);
    game.run(1);
    assert_eq!(hidden(&mut game), ["eyes"]);
    assert_eq!(all::<Paint>(&mut game)[0].overlay, Color::srgba(1.0, 0.1, 0.1, 0.5));
}

#[test]
fn geometry_and_materials_follow_it_too_past_the_limit_of_joints() {
    let geometry = |name, bones: u16| {
        let bone = |at| json!({"name": format!("b{at}"), "pivot": [0, at, 0], "cubes": [{"origin": [0, at, 0], "size": [1, 1, 1], "uv": [0, 0]}]});
        json!({"description": {"identifier": name}, "bones": (0..bones).map(bone).collect::<Vec<_>>()})
    };
    let files = [
        (
            "models/x.json",
            json!({"minecraft:geometry": [geometry("geometry.a", 2), geometry("geometry.b", 320)]}),
        ),
        (
            "entity/x.json",
            json!({"minecraft:client_entity": {"description": {
                "identifier": "test:x",
                "geometry": {"default": "geometry.a", "tower": "geometry.b"},
                "materials": {"default": "entity", "glass": "entity_alphablend"},
                "render_controllers": ["controller.render.x"],
            }}}),
        ),
        (
            "render_controllers/x.json",
            json!({"render_controllers": {"controller.render.x": {
                "geometry": "q.variant == 2 ? geometry.tower : geometry.default",
                "materials": [{"*": "material.default"}, {"b1": "q.variant == 1 ? material.glass : material.default"}],
            }}}),
        ),
    ];
    let pack = Pack::from_files(
        files.map(|(path, json)| (path, json.to_string())).into_iter().collect::<Files>(),
    );
    let mut game = game();
    let pack = game.world().resource_mut::<Assets<PackAsset>>().add(pack);
    let entity = game.spawn(Creature::new(pack, "test:x"));
    let (solid, glass) = (Transparency::Opaque, Transparency::Translucent);
    for (variant, surfaces, blocks) in [
        (0.0, vec![solid], 0.125),
        (1.0, vec![solid, glass], 0.125),
        (2.0, vec![solid, solid], 20.0),
    ] {
        game.queries(entity).set(query::VARIANT, variant);
        game.run(1);
        let shown: Vec<_> =
            all::<Surface>(&mut game).iter().map(|surface| surface.transparency).collect();
        let top = vertices(&mut game).into_iter().fold(0.0, |top, vertex| vertex.y.max(top));
        assert_eq!((shown, top), (surfaces, blocks));
        assert!(all::<SkinnedMesh>(&mut game).iter().all(|skin| skin.joints.len() <= 256));
    }
}

#[test]
fn a_herd_shares_its_assets_and_leaves_nothing_behind() {
    let mut game = game();
    let census = |game: &mut Game| {
        game.run(4);
        let world = game.world();
        let placed = world.query::<&GlobalTransform>().iter(world).count();
        (placed, world.resource::<Assets<Mesh>>().len(), world.resource::<Assets<Image>>().len())
    };
    let files = blockrig::demo::files();
    files.paths().for_each(|path| game.write(path, files.read(path).unwrap()));
    let dino = Creature::new(game.load("manifest.json"), DINO);
    let first = game.spawn(dino.clone());
    let (each, ..) = census(&mut game);
    let second = game.spawn(dino);
    assert_eq!(census(&mut game), (2 * each, 1, 1));

    game.edit("manifest.json", "{}");
    assert_eq!(census(&mut game), (2 * each, 1, 1));
    game.world().entity_mut(first).despawn_related::<Children>();
    assert_eq!(census(&mut game), (2 * each, 1, 1));
    game.world().despawn(first);
    assert_eq!(census(&mut game), (each, 1, 1));
    game.world().entity_mut(second).remove::<Creature>();
    game.run(4);
    assert_eq!(census(&mut game), (1, 0, 0));
}
