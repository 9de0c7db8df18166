//! What is said of faulty files, and what still loads.

use bedrock_anim::{Clip, Loader, Sampler};
use bedrock_json::{Diagnostics, NameMap, Source};
use serde_json::json;

use crate::{clip, geometry};

fn read(file: &str) -> (NameMap<Clip>, Diagnostics) {
    let mut loader = Loader::new();
    (loader.clips(&Source::new("pig.animation.json", file)), loader.diagnostics().clone())
}

/// Whether the clip loads, and the codes of what is said.
fn verdict(body: &str) -> (bool, String) {
    let (clips, said) = read(&format!(r#"{{"animations": {{"a": {body}}}}}"#));
    assert!(said.iter().all(|found| found.definition() == Some("a") && found.line() == Some(1)));
    (clips.len() == 1, Vec::from_iter(said.iter().map(|found| found.code().name())).join(" "))
}

#[test]
fn bad_molang_is_placed_and_quoted_and_drops_only_its_clip() {
    for (text, column) in [("-", 14), ("math.sin(", 21)] {
        let (clips, said) = read(&format!(
            r#"{{"animations": {{
"animation.pig.walk": {{"bones": {{"leg": {{"rotation": {{
"0.5": [0, "{text}", 0]}}}}}}}},
"animation.pig.sit": {{"bones": {{"leg": {{"rotation": 5}}}}}}}}}}"#
        ));
        assert_eq!(Vec::from_iter(clips.names()), ["animation.pig.sit"]);
        let [error] = said.iter().as_slice() else { panic!("{said:?}") };
        assert_eq!((error.file(), error.line()), (Some("pig.animation.json"), Some(3)));
        assert_eq!(error.column(), Some(column));
        assert_eq!(error.definition(), Some("animation.pig.walk"));
        assert!(error.message().ends_with(&format!("in `{text}`")), "{error}");
        let path = error.path().unwrap();
        assert!(["leg", "rotation", "0.5"].iter().all(|part| path.contains(part)), "{path}");
    }
}

#[test]
fn a_mistake_in_a_script_is_placed_in_its_own_string() {
    let (_, said) =
        read("{\"animations\": {\"a\": {\"timeline\": {\"0\": [\n\"v.a = 1\",\n\"v.b = * 2\"]}}}}");
    assert_eq!(Vec::from_iter(said.iter().map(|e| (e.line(), e.column()))), [(Some(3), Some(8))]);
}

#[test]
fn warnings_keep_the_clip() {
    for (body, codes) in [
        (r#"{"bones": {"b": {"scale": {"0,5": 1, "NaN": 1, "1": 2}}}}"#, "bad-time bad-time"),
        (r#"{"timeline": {"soon": "v.a = 1;"}}"#, "bad-time"),
        (
            r#"{"bones": {"b": {"scale": {"post": 1, "lerp_mode": "wavy"}}}}"#,
            "unknown-interpolation",
        ),
        (r#"{"bones": {"b": {"rotaton": 1}}, "made_by": "a tool"}"#, "unknown-field"),
        (r#"{"sound_effects": {"0": {"effect": ""}, "1": ""}}"#, "empty-effect empty-effect"),
        (r#"{"bones": {"b": {"scale": "v.a * 2;"}}}"#, "doubtful-molang"),
        (r#"{"timeline": {"0": "v.step = 1;"}, "blend_weight": "", "loop": null}"#, ""),
    ] {
        assert_eq!(verdict(body), (true, codes.into()), "{body}");
    }
}

#[test]
fn every_error_of_a_clip_is_reported() {
    let body = r#"{"bones": 1, "timeline": [], "sound_effects": 1, "particle_effects": {"0": {}},
        "loop": "yes", "animation_length": "1", "blend_weight": []}"#;
    let (loads, codes) = verdict(&body.replace('\n', ""));
    assert_eq!((loads, codes.split(' ').count()), (false, 7), "{codes}");
    for bone in [
        json!({"scale": [1, 2]}),
        json!({"scale": {"0": {"lerp_mode": "step"}}}),
        json!({"rotation": [{"x": 1, "y": 2}]}),
        json!({"relative_to": {"rotation": "world"}}),
    ] {
        assert!(!verdict(&json!({"bones": {"b": bone}}).to_string()).0, "{bone}");
    }
}

#[test]
fn a_missing_bone_is_named_once_and_the_rest_plays() {
    let walk = clip(json!({"bones": {"tial": {"scale": 2}, "leg": {"scale": 3}}}));
    let pig = geometry(json!([{"name": "leg"}, {"name": "tail"}]));
    let mut sampler = Sampler::new([&walk, &walk], &pig).unwrap();
    let said = Vec::from_iter(sampler.diagnostics().iter().map(|d| (d.message(), d.hint())));
    let message = "`a` animates bone `tial`, which `geometry.g` lacks";
    assert_eq!(said, [(message, Some("did you mean `tail`?"))]);
    assert_eq!(sampler.sample(0.0).bone("leg").unwrap().scale.x, 9.0);
}

#[test]
fn the_old_namespace_of_queries_gets_their_name_as_a_hint() {
    let text = r#"{"animations": {"a": {"blend_weight": "global.key_frame_lerp_time"}}}"#;
    let error = bedrock_anim::Clip::parse_all(&bedrock_anim::Source::new("f", text)).unwrap_err();
    assert_eq!(error.hint(), Some("did you mean `query.key_frame_lerp_time`?"));
}
