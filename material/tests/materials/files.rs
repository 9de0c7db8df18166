//! Reading `.material` files, and inheritance.

use bedrock_material::{Define, Diagnostics, Material, MaterialSet, Source, State, Wrap};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::resolve;

fn built_in(name: &str) -> Material {
    Material::built_in(name).unwrap()
}

#[test]
fn a_material_is_its_parent_with_its_changes() {
    let entity = built_in("entity");
    let cases: &[(&[&str], Material)] = &[
        (&[r#""a:entity_alphablend": {}"#], built_in("entity_alphablend")),
        (&[r#""a": {"vertexShader": "x", "+states": ["StencilWrite"]}"#], Material::BLANK),
        (&[r#""A:b": {}"#, r#""B:Entity": {"+defines": ["GLINT"]}"#], built_in("entity_glint")),
        (&[r#""a:b": {}, "b:sheep": {}"#, r#""b:entity": {}"#], entity),
        (&[r#""a:entity": {}"#, r#""a": {"+states": ["Blending"]}"#], built_in("slime_outer")),
        (&[r#""a:entity": {}"#, r#""a:a": {"+states": ["Blending"]}"#], built_in("slime_outer")),
        (&[r#""entity": {"+defines": ["GLINT"]}, "a:entity": {}"#], built_in("entity_glint")),
        (&[r#""a:entity.skinning": {}"#], entity),
        (
            &[r#""a:sheep": {"-defines": ["GLINT"], "+defines": ["GLINT", "USE_OVERLAY"],
                "defines": ["USE_EMISSIVE"], "states": []}"#],
            built_in("entity_emissive"),
        ),
        (
            &[r#""a:b.lit.far": {}, "b:entity": {"variants": [{"lit": {"+defines": ["GLINT"],
                "variants": [{"far": {"+states": ["Blending"]}}]}}]}"#],
            entity.with_define(Define::Glint).with_state(State::Blending),
        ),
    ];
    for (files, expected) in cases {
        let (materials, diagnostics) = resolve(files);
        assert_eq!((materials.get("a"), diagnostics), (Some(*expected), vec![]), "{files:?}");
        assert_eq!(materials.get("a.unknown"), Some(*expected));
    }
}

#[test]
fn only_the_first_sampler_gives_the_wrap() {
    let cases = [
        (r#""+samplerStates": [{"samplerIndex": 0, "textureWrap": "Repeat"}]"#, Some(Wrap::Repeat)),
        (r#""+samplerStates": [{"samplerIndex": 1, "textureWrap": "Repeat"}]"#, Some(Wrap::Clamp)),
        (r#""+samplerStates": [{"samplerIndex": 0, "textureFilter": "Point"}]"#, Some(Wrap::Clamp)),
        (r#""samplerStates": [{"samplerIndex": 1, "textureWrap": "Repeat"}]"#, None),
        (r#""-samplerStates": [{"samplerIndex": 0}]"#, None),
    ];
    for (body, wrap) in cases {
        let (materials, _) = resolve(&[&format!(r#""a:llama": {{{body}}}"#)]);
        assert_eq!(materials.get("a").unwrap().wrap(), wrap, "{body}");
    }
}

#[test]
fn a_fault_costs_only_its_own_material() {
    let (materials, diagnostics) = resolve(&[r#"
        "orphan:entiti": {"+defines": ["GLINT"]}, "child:hen": {"+defines": ["GLINT"]},
        "hen:egg2": {}, "egg2:hen": {}, "me:me": {}, "broken:entity": {"+states": "Blending"},
        "odd:entity": {"blendSrc": "Half"}"#]);
    let expected = [
        "wrong-type broken",
        "wrong-type odd",
        "unknown-parent-material orphan",
        "material-cycle egg2",
        "material-cycle me",
    ];
    assert_eq!(diagnostics, expected);
    let [cutout, glint, entity] =
        ["entity_alphatest", "entity_alphatest_glint", "entity"].map(Material::built_in);
    let all = ["orphan", "child", "hen", "egg2", "me", "broken", "odd"];
    let resolved = all.map(|name| materials.get(name));
    assert_eq!(resolved, [glint, glint, cutout, cutout, cutout, None, entity]);
}

#[test]
fn a_file_may_inherit_from_a_hosts_material() {
    let (mut set, mut diagnostics) = (MaterialSet::new(), Diagnostics::new());
    let glass = Material::BLANK.with_state(State::Blending);
    set.insert("glass", glass);
    set.read(&Source::new("old.material", r#"{"pane:glass": {}}"#), &mut diagnostics);
    assert_eq!(set.resolve(&mut diagnostics).get("pane"), Some(glass));
    assert!(diagnostics.is_empty());
}

#[test]
fn a_long_chain_resolves_and_a_file_is_bounded() {
    let links = |count: u32| {
        Vec::from_iter((0..count).map(|n| format!(r#""m{n}:m{}": {{}}"#, n + 1))).join(",")
    };
    let (materials, diagnostics) = resolve(&[&links(20_000), r#""m20000:sheep": {}"#]);
    assert_eq!((materials.get("m0"), diagnostics), (Material::built_in("sheep"), vec![]));
    assert_eq!(resolve(&[&links(66_000)]).1[0], "limit ");
    assert_eq!(resolve(&[&format!(r#""{}": {{}}"#, "x".repeat(257))]).1, ["limit "]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_order_of_distinct_materials_does_not_matter(parents in prop::array::uniform6(0..7_usize)) {
        let defines = ["GLINT", "USE_EMISSIVE", "NO_TEXTURE", "USE_UV_ANIM", "USE_COLOR_MASK", "X"];
        let file = |n: usize| format!(r#""m{n}:m{}": {{"+defines": ["{}"]}}"#, parents[n], defines[n]);
        let files = [0, 1, 2, 3, 4, 5].map(file);
        let (forward, warnings) = resolve(&Vec::from_iter(files.iter().map(String::as_str)));
        let (backward, others) = resolve(&Vec::from_iter(files.iter().rev().map(String::as_str)));
        prop_assert_eq!(warnings.len(), others.len());
        for name in (0..6).map(|n| format!("m{n}")) {
            prop_assert_eq!(forward.get(&name).unwrap(), backward.get(&name).unwrap());
        }
    }
}
