//! The materials of `data/materials.jsonl`.

use bedrock_material::{Material, Materials, Transparency};
use serde_json::{Value, json};

fn listed() -> impl Iterator<Item = Value> {
    include_str!("../data/materials.jsonl").lines().map(|line| serde_json::from_str(line).unwrap())
}

fn snake_case(value: impl std::fmt::Debug) -> String {
    let words = format!("{value:?}").chars().fold(String::new(), |text, letter| {
        text + if letter.is_uppercase() { "_" } else { "" } + &letter.to_lowercase().to_string()
    });
    words[1..].into()
}

fn assert_is_as_listed(material: Material, row: &Value) {
    let alpha = [
        ("opacity", material.has_opacity()),
        ("emissive", material.is_emissive()),
        ("color_mask", material.has_color_mask()),
    ];
    let fields = json!({
        "class": match material.transparency() {
            Transparency::Translucent => "blend".into(),
            class => snake_case(class),
        },
        "discard": material.discard().map(snake_case),
        "alpha": Vec::from_iter(alpha.iter().filter(|(_, holds)| *holds).map(|(name, _)| name)),
        "textures": snake_case(material.layering()),
        "blend": material.blend().map(|blend| [blend.source.name(), blend.destination.name()]),
        "cull": snake_case(material.cull()),
        "depth_write": material.writes_depth(),
        "depth_func": material.depth_func().map(|func| func.name()),
        "uv_anim": material.uses_uv_anim(),
        "wrap": material.wrap().map(|wrap| wrap.name()),
        "overlay": material.uses_overlay(),
    });
    for (key, value) in fields.as_object().unwrap() {
        assert_eq!(value, &row[key], "{key} of {}", row["name"]);
    }
    let hides = row["states"].as_array().unwrap().contains(&json!("DisableColorWrite"));
    assert_eq!(material.writes_color(), !hides, "{}", row["name"]);
}

#[test]
fn the_games_materials_are_built_in_as_listed() {
    let own: Vec<_> = listed().filter(|row| row["source"] != "pack").collect();
    for row in &own {
        assert_is_as_listed(Material::built_in(row["name"].as_str().unwrap()).unwrap(), row);
    }
    assert_eq!([own.len(), Materials::default().names().count()], [215, 215]);
}

#[test]
fn a_packs_materials_resolve_as_listed() {
    let (materials, diagnostics) = crate::resolve(&[r#"
        "entity_mark:spider_invisible": {"depthFunc": "Always"},
        "highlight_base:entity_alphatest": {
            "+states": ["EnableStencilTest", "StencilWrite"], "stencilRef": 2
        },
        "highlight_outliner:charged_creeper": {
            "+states": ["InvertCulling"], "-states": ["DisableCulling"], "depthFunc": "Always"
        },
        "highlight_outliner_no_depth:charged_creeper": {"states": ["Blending", "InvertCulling"]}
    "#]);
    assert_eq!(diagnostics, [""; 0]);
    for row in listed() {
        assert_is_as_listed(materials.get(row["name"].as_str().unwrap()).unwrap(), &row);
    }
}

#[test]
fn a_file_with_the_listed_defines_and_states_gives_the_listed_fields() {
    for row in listed() {
        let body = json!({
            "defines": row["defines"], "states": row["states"], "depthFunc": row["depth_func"],
            "blendSrc": row["blend"][0], "blendDst": row["blend"][1],
            "samplerStates": [{"samplerIndex": 0, "textureWrap": row["wrap"]}],
        });
        let (materials, _) = crate::resolve(&[&format!(r#""own:llama": {body}"#)]);
        assert_is_as_listed(materials.get("own").unwrap(), &row);
    }
}
