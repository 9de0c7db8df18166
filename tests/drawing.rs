//! Render controllers.

mod support;

use blockrig::glam::{Vec2, Vec4};
use blockrig::{Instance, Pack, Tint, query};
use serde_json::{Value as Json, json};
use support::{codes, files, render_controllers};

fn pack(listed: Json, controllers: Json) -> Pack {
    let description = json!({
        "geometry": {"default": "geometry.x", "baby": "geometry.small"},
        "textures": {"default": "plain", "red": "red", "skin.blue": "blue"},
        "materials": {"default": "entity", "glow": "entity_emissive"},
        "render_controllers": listed,
    });
    Pack::from_files(files(description, &[render_controllers(controllers)]))
}

fn spawn(controller: Json) -> Instance {
    let pack = pack(json!(["c"]), json!({"c": controller}));
    assert_eq!(codes(pack.diagnostics()), [""; 0]);
    pack.rig("test:x").unwrap().spawn()
}

/// Each draw as `geometry: layer layer`.
fn drawn(mob: &mut Instance) -> Vec<String> {
    let draws = mob.update(0.05).unwrap().draws();
    draws
        .map(|draw| {
            format!(
                "{}: {}",
                draw.geometry().identifier(),
                draw.textures().collect::<Vec<_>>().join(" ")
            )
        })
        .collect()
}

#[test]
fn expressions_choose_the_geometry_and_the_layers() {
    let mut mob = spawn(json!({
        "arrays": {"textures": {"Array.bright": ["Texture.red", "Texture.skin.blue"], "Array.all": ["Texture.default", "Array.bright"]}},
        "geometry": "q.is_baby ? Geometry.baby : Geometry.default",
        "textures": ["Array.all[q.variant]", "q.is_saddled ? Texture.red : 0"],
    }));
    assert_eq!(drawn(&mut mob), ["geometry.x: plain"]);
    [query::IS_BABY, query::IS_SADDLED].into_iter().for_each(|flag| mob.set(flag, true).unwrap());
    mob.set(query::VARIANT, 5).unwrap();
    assert_eq!(drawn(&mut mob), ["geometry.small: blue red"]);
    assert_eq!(mob.frame().matrices().len(), 1);
}

#[test]
fn each_family_of_arrays_has_its_own_names() {
    let mut mob = spawn(json!({
        "arrays": {
            "geometries": {"Array.kinds": ["Geometry.default", "Geometry.baby"]},
            "materials": {"array.KINDS": ["Material.default", "Material.glow"]},
            "textures": {"Array.kinds": ["Texture.default", "Texture.red"], "Array.all": ["Array.kinds"]},
        },
        "geometry": "Array.kinds[q.variant]",
        "textures": ["Array.kinds[q.variant]", "Array.all[q.variant + 1]"],
        "materials": [{"*": "Array.kinds[q.variant]"}],
    }));
    for (variant, expected, material) in [
        (0, "geometry.x: plain red", "entity"),
        (1, "geometry.small: red plain", "entity_emissive"),
    ] {
        mob.set(query::VARIANT, variant).unwrap();
        assert_eq!(drawn(&mut mob), [expected]);
        let draw = mob.frame().draws().next().unwrap();
        assert_eq!(draw.material(draw.geometry().bone_ids().next().unwrap()), Some(material));
    }
}

#[test]
fn the_last_pattern_that_fits_a_bone_wins() {
    let mut mob = spawn(json!({
        "materials": [{"*": "Material.default"}, {"H*": "Material.glow"}],
        "part_visibility": [{"*": false}, {"*a*": "q.is_alive"}, {"arm": "q.is_saddled"}],
    }));
    let draw = mob.update(0.0).unwrap().draws().next().unwrap();
    let bones: Vec<_> = draw
        .geometry()
        .bone_ids()
        .map(|bone| (draw.material(bone).unwrap(), draw.is_visible(bone)))
        .collect();
    assert_eq!(bones, [("entity", false), ("entity_emissive", true), ("entity", false)]);
}

#[test]
fn a_bone_of_another_geometry_has_no_material_and_does_not_show() {
    let mut mob = spawn(json!({"materials": [{"*": "Material.default"}]}));
    let draw = mob.update(0.0).unwrap().draws().next().unwrap();
    let facts = |bone| (draw.material(bone), draw.is_visible(bone), draw.try_is_visible(bone));
    let first_of =
        |name| blockrig::Geometry::from_bone_names([name]).unwrap().bone_id(name).unwrap();
    assert_eq!(facts(first_of("fin")), (None, false, None));
    let own = draw.geometry().bones()[0].name();
    assert_eq!(facts(first_of(own)), (Some("entity"), true, Some(true)));
}

#[test]
fn colours_are_clamped_and_have_their_own_this() {
    let mut mob = spawn(json!({
        "color": {"r": "this * 0.5", "g": 7},
        "overlay_color": {"r": "this + 0.25", "a": "q.hurt_time - 1"},
        "uv_anim": {"offset": [0, "q.life_time + 0.5"]},
        "ignore_lighting": true,
    }));
    for _ in 0..2 {
        let draw = mob.update(0.0).unwrap().draws().next().unwrap();
        let tints =
            [Some(Vec4::new(0.5, 1.0, 0.0, 1.0)), Some(Vec4::new(0.25, 0.0, 0.0, 0.0)), None, None];
        let all = [Tint::Color, Tint::Overlay, Tint::Hurt, Tint::OnFire];
        assert_eq!(all.map(|tint| draw.tint(tint)), tints);
        assert_eq!((draw.uv_offset(), draw.uv_scale()), (Vec2::new(0.0, 0.5), Vec2::ONE));
        assert_eq!(
            (draw.light_multiplier(), draw.ignores_lighting(), draw.filters_lighting()),
            (1.0, true, false)
        );
    }
}

#[test]
fn the_default_draw_stands_in_for_nothing_and_for_the_first_unresolved() {
    let red = json!({"red": {"textures": "Texture.red"}, "void": {"geometry": "0"}});
    let draws = |listed| drawn(&mut pack(listed, red.clone()).rig("test:x").unwrap().spawn());
    assert_eq!(draws(json!([])), ["geometry.x: plain"]);
    assert_eq!(draws(json!([{"red": "q.is_baby"}])), ["geometry.x: plain"]);
    assert_eq!(draws(json!(["red", "lost", "gone"])), ["geometry.x: red", "geometry.x: plain"]);
    assert_eq!(draws(json!(["void"])), [""; 0]);
}

#[test]
fn bad_arrays_and_names_are_reported() {
    let found = |controller| codes(pack(json!(["c"]), json!({"c": controller})).diagnostics());
    assert_eq!(
        found(json!({"arrays": {"textures": {"Array.a": ["Array.b"], "Array.b": ["array.A"]}}})),
        ["array-cycle"]
    );
    assert_eq!(
        found(json!({"textures": ["Texture.redd", "Array.none[0]"]})),
        ["unknown-resource"; 2]
    );
    let doubling: serde_json::Map<_, _> = (0..30)
        .map(|i| (format!("Array.a{i}"), json!(vec![format!("Array.a{}", i + 1); 2])))
        .collect();
    assert_eq!(found(json!({"arrays": {"textures": doubling}})), ["limit"]);
}
