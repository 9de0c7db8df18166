//! Materials, dyes and textures in packs. The expectations are model-labelled.

mod support;

use blockrig::material::State;
use blockrig::{Crowd, Diagnostics, Dyes, Files, Material, Pack, Transparency};
use serde_json::{Value as Json, json};
use support::{codes, files, render_controllers};

const RED: Dyes = Dyes { first: [255, 0, 0, 255], second: [0, 0, 255, 255] };

fn materials(all: Json) -> (&'static str, Json) {
    ("materials/entity.material", json!({"materials": all}))
}

fn wearing(material: &str, others: &[(&str, Json)]) -> Files {
    files(json!({"materials": {"default": material}}), others)
}

fn material_of(pack: &Pack) -> Material {
    let mut mob = pack.rig("test:x").unwrap().spawn();
    let draw = mob.update(0.0).unwrap().draws().next().unwrap();
    draw.resolved_material(draw.geometry().bone_id("head").unwrap())
}

#[test]
fn a_material_inherits_through_the_bases_and_from_the_host() {
    let glass = Material::BLANK.with_state(State::Blending);
    let (path, lower) = materials(json!({"pane:glass": {}}));
    let builder = Pack::builder().material("glass", glass);
    let base = builder.load(Files::from_iter([(path, lower.to_string())]));
    let upper = materials(json!({"shell:pane": {"+states": ["DisableCulling"]}}));
    let pack = Pack::builder().base(&base).load(wearing("shell", &[upper]));
    assert_eq!(material_of(&pack), glass.with_state(State::DisableCulling));
    assert_eq!((pack.material("pane"), codes(pack.diagnostics())), (Some(glass), vec![]));
}

#[test]
fn what_does_not_resolve_is_reported_and_drawn_as_a_cutout() {
    let cases = [
        (json!({}), vec!["unknown-material"]),
        (json!({"shell:nothing": {}}), vec!["unknown-parent-material"]),
        (json!({"shell:husk2": {}, "husk2:shell": {}}), vec!["material-cycle"]),
        (json!({"shell:entity": {"+states": 1}}), vec!["wrong-type", "unknown-material"]),
    ];
    for (defined, expected) in cases {
        let pack = Pack::from_files(wearing("shell", &[materials(defined)]));
        assert_eq!(
            (material_of(&pack), codes(pack.diagnostics())),
            (Material::ALPHA_TEST, expected)
        );
        // A base's faults are not those of the pack on top of it.
        assert!(Pack::builder().base(&pack).load(Files::new()).diagnostics().is_empty());
    }
}

#[test]
fn dyes_follow_an_entity_into_a_crowd_and_a_snapshot() {
    let rig = Pack::from_files(wearing("sheep", &[])).rig("test:x").unwrap();
    let mut sheep = rig.spawn();
    sheep.set_dyes(RED);
    let mut crowd = Crowd::new();
    let members = [crowd.spawn(&rig), crowd.insert(&sheep), crowd.spawn(&rig), crowd.spawn(&rig)];
    crowd.member_mut(members[2]).unwrap().set_dyes(RED);
    crowd.member_mut(members[3]).unwrap().restore(&sheep.save());
    crowd.update(0.0).unwrap();
    let dyes = members.map(|member| crowd.frame(member).unwrap().draws().next().unwrap().dyes());
    assert_eq!(dyes, [Dyes::default(), RED, RED, RED]);
    sheep.switch_rig(&rig);
    assert_eq!(sheep.frame().dyes(), RED);
}

#[test]
fn a_controllers_color_dyes_a_dyed_material_and_multiplies_any_other() {
    let controller = json!({"controller.render.x": {"color": {"g": 1, "a": 0.2}}});
    let cases = [
        ("sheep", [0, 255, 0, 51], [1.0; 4]),
        ("guardian_ghost", [0, 255, 0, 255], [1.0, 1.0, 1.0, 0.2]),
        ("entity", [0, 255, 0, 51], [0.0, 1.0, 0.0, 1.0]),
        ("entity_alphablend", [0, 255, 0, 51], [0.0, 1.0, 0.0, 0.2]),
    ];
    for (name, first, color) in cases {
        let description =
            json!({"materials": {"default": name}, "render_controllers": ["controller.render.x"]});
        let pack = Pack::from_files(files(description, &[render_controllers(controller.clone())]));
        let mut mob = pack.rig("test:x").unwrap().spawn();
        mob.set_dyes(RED);
        let drawable = mob.update(0.0).unwrap().drawables().next().unwrap();
        let material = pack.material(name).unwrap();
        let found = (drawable.dyes(material), drawable.color(material).to_array());
        assert_eq!(found, (Dyes { first, ..RED }, color), "{name}");
    }
}

fn project(version: &str, texture: Json) -> String {
    json!({"meta": {"format_version": version, "model_format": "free"}, "textures": [texture],
        "outliner": [{"name": "body", "uuid": "a", "children": []}]})
    .to_string()
}

#[test]
fn a_link_leads_only_to_a_picture_of_the_pack() {
    let cases = [
        ("5.0", "../art/skin.png", None),
        ("5.0", "..\\art\\.\\skin.png", None),
        ("4.9", "../../art/skin.png", None),
        ("5.0", "../../art/skin.png", Some("outside the pack")),
        ("5.0", "skin.png", Some("no such file")),
        ("5.0", "../art/notes.txt", Some("not named as a PNG")),
        ("5.0", "/art/skin.png", Some("not a relative path")),
        ("5.0", "C:\\art\\skin.png", Some("not a relative path")),
    ];
    for (version, link, refusal) in cases {
        let project = project(version, json!({"name": "skin", "relative_path": link}));
        let files =
            [("src/crab.bbmodel", &*project), ("art/skin.png", "pixels"), ("art/notes.txt", "")];
        let pack = Pack::from_files(Files::from_iter(files));
        let (_, path) = pack.entities().next().unwrap().textures().next().unwrap();
        assert_eq!(pack.texture_file(path).as_deref(), refusal.is_none().then_some(&b"pixels"[..]));
        let report = pack.diagnostics().to_string();
        assert!(
            refusal.map_or(report.is_empty(), |cause| report.contains(cause)),
            "{link}: {report}"
        );
    }
}

#[test]
fn a_projects_render_mode_is_its_material() {
    let class = |mode| {
        let texture = json!({"source": "data:image/png;base64,AAAA", "render_mode": mode});
        let pack = Pack::from_files(Files::from_iter([("crab.bbmodel", project("5.0", texture))]));
        let mut crab = pack.rig("crab").unwrap().spawn();
        let draw = crab.update(0.0).unwrap().draws().next().unwrap();
        draw.transparency(draw.geometry().bone_id("body").unwrap())
    };
    let expected = [Transparency::Translucent, Transparency::Cutout, Transparency::Additive];
    assert_eq!(["layered", "emissive", "additive"].map(class), expected);
}

#[test]
fn an_mcmeta_file_animates_only_the_picture_beside_it() {
    let animated = [("textures/x.png", ""), ("textures/x.png.mcmeta", r#"{"animation": {}}"#)];
    let base = Pack::from_files(Files::from_iter(animated));
    let over = |upper| Pack::builder().base(&base).load(Files::from_iter([(upper, "")]));
    let is_animated = |pack: Pack| pack.flipbook("textures/x", &mut Diagnostics::new()).is_some();
    assert_eq!(["textures/y.png", "textures/x.png"].map(over).map(is_animated), [true, false]);
}

#[cfg(feature = "image")]
#[test]
fn the_checker_finds_a_picture_that_does_not_decode() {
    let mut pack = wearing("entity", &[("textures/x.png.mcmeta", json!({"animation": 1}))]);
    pack.insert("textures/x.png", b"\x89PNG\r\n\x1a\n");
    pack.insert("crab.bbmodel", project("5.0", json!({"source": "data:image/png;base64,AAAA"})));
    let found = blockrig::Checker::default().check(&pack);
    let found = Vec::from_iter(found.iter().map(|it| (it.code().name(), it.file().unwrap())));
    let expected = [
        ("unusable-texture", "crab.bbmodel"),
        ("unusable-texture", "entity/x.json"),
        ("bad-flipbook", "textures/x.png.mcmeta"),
    ];
    assert_eq!(found, expected);
}

#[corpus::test]
fn mojangs_mobs_have_their_materials_and_their_looks_in_a_preview() {
    let pack = support::vanilla();
    assert!(!codes(pack.diagnostics()).contains(&"unknown-material"));
    let dressed = |entity| {
        let mut mob = pack.rig(entity).unwrap().spawn();
        pack.set_preview_defaults(&mut mob);
        mob.update(0.0).unwrap();
        mob
    };
    assert_eq!(dressed("minecraft:tropicalfish").frame().dyes().first, [0xf9, 0x80, 0x1d, 0xff]);
    let llama = dressed("minecraft:trader_llama");
    let decor = llama.frame().draws().next().unwrap().textures().nth(1);
    assert_eq!(decor, Some("textures/entity/llama/decor/trader_llama_decor"));
}
