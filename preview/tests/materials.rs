//! Pictures and exports follow the materials. The expectations are model-labelled.

use blockrig::attachments::Conditions;
use blockrig::glam::{Affine3, Mat4, Vec3, vec3};
use blockrig::{Dyes, Files, Instance, Mount, Pack, Texture};
use blockrig_preview::export::Glb;
use blockrig_preview::{Recorder, Recording, Renderer, Style, View};
use gltf::Gltf;
use gltf::material::AlphaMode;
use serde_json::{Value as Json, json};

type Rgba = [u8; 4];

const RED: Rgba = [200, 0, 0, 255];
const BLUE: Rgba = [0, 0, 200, 255];
const CLEAR: Rgba = [0; 4];

/// A picture that is one pixel wide.
fn tga(column: &[Rgba]) -> Vec<u8> {
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, column.len() as u8, 0, 32, 0x28];
    header.into_iter().chain(column.iter().flat_map(|&[r, g, b, a]| [b, g, r, a])).collect()
}

fn geometry(mut bone: Json) -> String {
    bone["name"] = "body".into();
    json!({"minecraft:geometry": [{"description": {"identifier": "geometry.x"}, "bones": [bone]}]})
        .to_string()
}

/// A cube round the origin, with these faces, each of which shows the top of the texture.
fn cube(faces: &[&str]) -> Json {
    let uv: Json =
        faces.iter().map(|&face| (face, json!({"uv": [0, 0], "uv_size": [1, 1]}))).collect();
    json!({"cubes": [{"origin": [-4, -4, -4], "size": [8, 8, 8], "uv": uv}]})
}

/// An entity with a render controller for each of `draws`, which are a material, a texture's one
/// column, and further fields.
fn files(bone: Json, draws: &[(&str, &[Rgba], Json)], scripts: Json) -> Files {
    let own = json!({"materials": {"inside:entity": {"+states": ["InvertCulling"]},
        "unseen:entity": {"+states": ["DisableColorWrite"]}, "scrolled:entity": {"+defines": ["USE_UV_ANIM"]}}});
    let mut files = Files::from_iter([("materials/x.material", own.to_string())]);
    let mut description = json!({"identifier": "test:x", "geometry": {"default": "geometry.x"},
        "scripts": scripts, "render_controllers": []});
    for (index, (material, texture, fields)) in draws.iter().enumerate() {
        let (name, mut controller) = (format!("n{index}"), fields.clone());
        controller["textures"] = json!([format!("texture.{name}")]);
        controller["materials"] = json!([{"*": format!("material.{name}")}]);
        description["materials"][&name] = json!(material);
        description["textures"][&name] = json!(name);
        description["render_controllers"].as_array_mut().unwrap().push(json!(name));
        let file = json!({"render_controllers": {&name: controller}});
        files.insert(&format!("render_controllers/{name}.json"), file.to_string());
        files.insert(&format!("{name}.tga"), tga(texture));
    }
    let entity = json!({"minecraft:client_entity": {"description": description}});
    files.insert("entity/x.json", entity.to_string());
    files.insert("models/x.json", geometry(bone));
    files
}

/// Frames that are 0.05 s apart.
fn record(pack: &Pack, mut instance: Instance, frames: usize) -> Recording {
    let mut recorder = Recorder::new();
    for _ in 0..frames {
        recorder.add_frame(pack, instance.update(0.05).unwrap()).unwrap();
    }
    recorder.finish()
}

fn play(files: Files, frames: usize) -> Recording {
    let pack = Pack::from_files(files);
    let mut instance = pack.rig("test:x").unwrap().spawn();
    instance.set_dyes(Dyes { first: [255, 0, 0, 255], ..Dyes::default() });
    record(&pack, instance, frames)
}

fn simple(material: &str, texel: Rgba, faces: &[&str]) -> Recording {
    play(files(cube(faces), &[(material, &[texel], json!({}))], json!({})), 1)
}

/// What is seen at a point of the plane z = 0, from the north.
fn seen(recording: &Recording, style: Style, frame: usize, at: Vec3) -> Rgba {
    let view =
        View::default().with_style(style).with_size(1).with_eye(at - Vec3::Z * 9.0).looking_at(at);
    Renderer::new(recording, &view).unwrap().picture(frame).unwrap().pixels()[0]
}

fn middle(recording: &Recording) -> Rgba {
    seen(recording, Style::Flat, 0, Vec3::ZERO)
}

fn export(recording: &Recording) -> Gltf {
    let mut glb = Glb::new(recording).unwrap();
    glb.add_recording("run");
    Gltf::from_slice(&glb.finish().unwrap()).unwrap()
}

fn first_texel(file: &Gltf, info: Option<gltf::texture::Info<'_>>) -> Option<Rgba> {
    let gltf::image::Source::View { view, .. } = info?.texture().source().source() else {
        return None;
    };
    let png = &file.blob.as_ref()?[view.offset()..][..view.length()];
    Some(Texture::decode("embedded", png).unwrap().pixels()[0])
}

#[test]
fn a_picture_and_an_export_agree_with_the_material() {
    let grey = |alpha| [200, 200, 200, alpha];
    let cases = [
        ("entity", grey(0), grey(255), AlphaMode::Opaque, false, None),
        ("sheep", grey(255), RED, AlphaMode::Opaque, true, None),
        ("spider", grey(51), grey(255), AlphaMode::Mask, true, Some([160, 160, 160, 204])),
        ("slime_outer", [255, 0, 0, 51], [255, 0, 0, 51], AlphaMode::Blend, false, None),
    ];
    for (name, texel, expected, mode, is_two_sided, glow) in cases {
        let recording = simple(name, texel, &["north"]);
        let file = export(&recording);
        let material = file.materials().next().unwrap();
        let color = first_texel(&file, material.pbr_metallic_roughness().base_color_texture());
        assert_eq!((middle(&recording), color), (expected, Some(expected)), "{name}");
        assert_eq!(
            (material.alpha_mode(), material.double_sided()),
            (mode, is_two_sided),
            "{name}"
        );
        assert_eq!(first_texel(&file, material.emissive_texture()), glow, "{name}");
    }
}

#[test]
fn culling_follows_the_material_and_survives_a_mirror() {
    let cases = [
        ("entity", [RED, CLEAR]),
        ("entity_nocull", [RED, RED]),
        ("inside", [CLEAR, RED]),
        ("unseen", [CLEAR, CLEAR]),
    ];
    for (material, expected) in cases {
        for scale in [1, -1] {
            let shown = ["north", "south"].map(|face| {
                let draws = [(material, &[RED][..], json!({}))];
                middle(&play(files(cube(&[face]), &draws, json!({"scaleX": scale})), 1))
            });
            assert_eq!(shown, expected, "{material} {scale}");
        }
    }
}

#[test]
fn inverted_culling_reverses_an_exports_winding() {
    let facing = |material| {
        let file = export(&simple(material, RED, &["north"]));
        let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
        let reader = primitive.reader(|_| file.blob.as_deref());
        let points = Vec::from_iter(reader.read_positions().unwrap().map(Vec3::from));
        let corners =
            Vec::from_iter(reader.read_indices().unwrap().into_u32().map(|at| points[at as usize]));
        (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize()
    };
    assert_eq!(["entity", "inside"].map(facing), [Vec3::Z, -Vec3::Z]);
}

#[test]
fn light_is_added_last_and_a_glow_takes_no_shade() {
    let draws = [
        ("charged_creeper", &[[0, 90, 0, 255]][..], json!({})),
        ("slime_outer", &[BLUE], json!({})),
        ("entity", &[RED], json!({})),
    ];
    assert_eq!(middle(&play(files(cube(&["north"]), &draws, json!({})), 1)), [0, 90, 200, 255]);

    let lit = |alpha| {
        let recording = simple("spider", [0, 0, 200, alpha], &["south"]);
        seen(&recording, Style::Lit, 0, Vec3::Y * 0.5)
    };
    assert!(lit(0)[2] >= 199 && (1..195).contains(&lit(255)[2]), "{:?}", [lit(0), lit(255)]);
}

#[test]
fn a_triangle_covers_half_of_its_square_and_a_shared_edge_blends_once() {
    let polygon = |corners: &[u8]| {
        let corners = Vec::from_iter(corners.iter().map(|&corner| [corner, 0, 0]));
        let bone = json!({"poly_mesh": {"polys": [corners], "normals": [[0, 0, 1]], "uvs": [[1, 1]],
            "positions": [[-4, -4, 0], [4, -4, 0], [4, 4, 0], [-4, 4, 0]]}});
        play(files(bone, &[("slime_outer", &[[255, 0, 0, 51]], json!({}))], json!({})), 1)
    };
    let alphas = |recording: &Recording| {
        [-2.0, 0.0, 2.0].map(|y| seen(recording, Style::Flat, 0, Vec3::Y * y)[3])
    };
    assert_eq!([&polygon(&[0, 1, 2]), &polygon(&[0, 1, 2, 3])].map(alphas), [[51, 51, 0], [51; 3]]);
    let file = export(&polygon(&[0, 1, 2]));
    let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
    assert_eq!(
        (primitive.indices().unwrap().count(), primitive.material().double_sided()),
        (3, true)
    );
}

#[test]
fn a_flipbook_turns_in_pictures_and_an_export_has_its_first_frame() {
    let mut files = files(cube(&["north"]), &[("entity", &[RED, BLUE], json!({}))], json!({}));
    files.insert("n0.tga.mcmeta", r#"{"animation": {"frames": [1, 0]}}"#);
    let recording = play(files, 3);
    assert_eq!(
        [0, 1, 2].map(|at| seen(&recording, Style::Flat, at, Vec3::ZERO)),
        [BLUE, RED, BLUE]
    );
    let file = export(&recording);
    let [material] = &Vec::from_iter(file.materials())[..] else { panic!("one material") };
    assert_eq!(
        first_texel(&file, material.pbr_metallic_roughness().base_color_texture()),
        Some(BLUE)
    );
}

#[test]
fn an_export_steps_through_tints_and_uv_anim_up_to_a_limit() {
    let fields = json!({"overlay_color": {"b": 1, "a": "q.life_time > 0.01 ? 0.2 : 0"}});
    let file = export(&play(files(cube(&["north"]), &[("entity", &[RED], fields)], json!({})), 9));
    let colors = file.materials().map(|it| it.pbr_metallic_roughness().base_color_texture());
    let colors = Vec::from_iter(colors.filter_map(|color| first_texel(&file, color)));
    assert_eq!(colors, [RED, [160, 0, 51, 255]]);

    let meshes = |material, frames| {
        let fields = json!({"uv_anim": {"offset": [0, "q.life_time / 9"]}});
        let draws = [(material, &[RED][..], fields)];
        export(&play(files(cube(&["north"]), &draws, json!({})), frames)).meshes().len()
    };
    assert_eq!([meshes("entity", 9), meshes("scrolled", 9), meshes("scrolled", 99)], [1, 9, 64]);
}

#[test]
fn an_attachment_is_drawn_and_exported_where_it_is_worn() {
    let mut files = files(json!({"pivot": [0, 20, 0], "rotation": [0, 0, 30]}), &[], json!({}));
    files.insert("data/fox/attachment/ear.json", r#"{"geometry": "ear", "texture": "fur"}"#);
    files.insert("data/fox/attachment/geo/ear.geo.json", geometry(cube(&["north"])));
    files.insert("data/fox/attachment/textures/fur.png", tga(&[BLUE]));
    let pack = Pack::from_files(files);
    let ear = pack.attachment("fox:ear", &Conditions::new()).unwrap();
    let mount =
        Mount::on("body").with_transform(Affine3::from_scale(vec3(1.0, 0.5, 2.0))).mirrored();
    let mut fox = pack.rig_builder("test:x").unwrap().wear(&ear, [mount]).build().unwrap().spawn();
    let recording = record(&pack, fox.clone(), 2);
    assert_eq!([0.0, 20.0].map(|y| seen(&recording, Style::Flat, 0, Vec3::Y * y)), [CLEAR, BLUE]);

    let file = export(&recording);
    let node = file.nodes().find(|node| node.mesh().is_some()).unwrap();
    let to_file = Mat4::from_scale(vec3(-1.0, 1.0, -1.0) / 16.0);
    let found = to_file.inverse() * Mat4::from_cols_array_2d(&node.transform().matrix()) * to_file;
    let worn = fox.update(0.0).unwrap().worn().next().unwrap().matrices()[0];
    assert!(found.abs_diff_eq(worn.into(), 1e-4), "{found} {worn}");
}

/// A cube of one colour at the origin, on a mirrored mount, with these fields and a half-clear blue
/// texture named `glow`.
fn wearing(fields: &str, texel: Rgba) -> Recording {
    let mut files = files(json!({}), &[], json!({}));
    let definition = format!(r#"{{"geometry": "ear", "texture": "fur", {fields}}}"#);
    files.insert("data/fox/attachment/ear.json", definition);
    files.insert("data/fox/attachment/geo/ear.geo.json", geometry(cube(&["north"])));
    files.insert("data/fox/attachment/textures/fur.png", tga(&[texel]));
    files.insert("data/fox/attachment/textures/glow.png", tga(&[[0, 0, 200, 51]]));
    let pack = Pack::from_files(files);
    let mut fox = pack.rig("test:x").unwrap().spawn();
    let ear = pack.attachment("fox:ear", &Conditions::new()).unwrap();
    fox.put_on(&ear, [Mount::on("body").mirrored()]).unwrap();
    record(&pack, fox, 1)
}

#[test]
fn an_attachment_has_its_tint_its_render_mode_and_its_emissive_draw() {
    let faint = [200, 0, 0, 51];
    for (fields, texel, expected) in [
        (r##""tint": "#00ffff""##, [200, 100, 0, 255], [0, 100, 0, 255]),
        (r#""render": "cutout""#, faint, CLEAR),
        (r#""render": "translucent""#, faint, faint),
        (r##""emissive": "glow", "tint": "#ff0000""##, RED, [160, 0, 40, 255]),
        (r#""when": {"type": "pheno:tamed"}"#, RED, CLEAR),
    ] {
        assert_eq!(middle(&wearing(fields, texel)), expected, "{fields}");
    }
    let file = export(&wearing(r##""emissive": "glow", "tint": "#00ff00""##, [200, 100, 0, 255]));
    let [fur, glow] = &Vec::from_iter(file.materials())[..] else { panic!("two materials") };
    assert_eq!([fur.alpha_mode(), glow.alpha_mode()], [AlphaMode::Mask, AlphaMode::Blend]);
    let tinted = first_texel(&file, fur.pbr_metallic_roughness().base_color_texture());
    assert_eq!(tinted, Some([0, 100, 0, 255]));
    assert_eq!([fur.emissive_factor(), glow.emissive_factor()], [[0.0; 3], [1.0; 3]]);
}
