//! What is reported about a definition's fields, and about its points and textures.

use bedrock_controller::attachments::{BearerState, Points};
use bedrock_json::Diagnostics;
use bedrock_json::Severity::{self, Error, Note, Warning};

use crate::{Wearer, assert_near, codes, points, tail_with};

/// Each diagnostic's severity and code, and the text that it points at.
fn findings(diagnostics: &Diagnostics) -> Vec<(Severity, &str, &str)> {
    let all = diagnostics.iter();
    all.map(|one| (one.severity(), one.code().name(), one.place().unwrap().text())).collect()
}

#[test]
fn a_wrong_field_is_reported_at_its_place_and_the_rest_plays() {
    for (fields, expected) in [
        (r#""offset": [1, 2]"#, (Error, "wrong-type", "[1, 2]")),
        (r#""rotation": [1, 2, "x"]"#, (Error, "wrong-type", r#""x""#)),
        (r#""scale": [1, 1, 1]"#, (Error, "wrong-type", "[1, 1, 1]")),
        (r##""tint": "#+12345""##, (Error, "wrong-type", r##""#+12345""##)),
        (r#""skin_tint": 1"#, (Error, "wrong-type", "1")),
        (r#""render": "solid""#, (Error, "wrong-type", r#""solid""#)),
        (r#""emissive": "../x""#, (Error, "bad-reference", r#""../x""#)),
        (r#""target": "ear""#, (Error, "wrong-type", r#""ear""#)),
        (r#""target": {"tags": "ear"}"#, (Warning, "unknown-field", r#""tags""#)),
        (r#""ofset": [0, 0, 0]"#, (Warning, "unknown-field", r#""ofset""#)),
        (r#""hides_under": ["hat"]"#, (Warning, "unknown-armor-slot", r#""hat""#)),
        (r#""stages": {"cub": 3}"#, (Error, "wrong-type", "3")),
        (r#""stages": {"cub": {"scale": "s"}}"#, (Error, "wrong-type", r#""s""#)),
        (r#""poses": {"dozing": {}}"#, (Warning, "unknown-bearer-state", r#""dozing""#)),
        (r#""poses": {"when": [{}]}"#, (Warning, "missing-field", "{}")),
        (r#""poses": {"when": [{"if": {"type": "a"}}]}"#, (Warning, "unknown-condition", r#""a""#)),
        (r#""poses": {"hurt": {"bones": {"ear": {}}}}"#, (Warning, "missing-bone", r#""ear""#)),
        (r#""poses": {"hurt": {"bones": {"tail": 4}}}"#, (Error, "wrong-type", "4")),
        (r#""poses": {"hurt": {"transition": true}}"#, (Error, "wrong-type", "true")),
    ] {
        let playing = r#""animations": {"hurt": {"animation": "tail#still", "transition": 0}}"#;
        let mut wearer = Wearer::of(&tail_with(&format!("{fields}, {playing}")));
        assert_eq!(findings(wearer.diagnostics()), [expected]);
        wearer.player.bearer_mut().set_state(BearerState::Hurt, true);
        assert_near(wearer.step(0.0), 10.0);
        assert_eq!(wearer.worn().matrices().len(), 1);
    }
}

#[test]
fn the_doctor_finds_what_is_missing_and_what_townstead_may_not_play() {
    let (points, _) = points(&[("fox:fang", r#"{"rig": "fox:spider", "tags": ["fang"]}"#)]);
    let playing = |clip| format!(r#""animations": {{"hurt": {{"animation": "{clip}"}}}}"#);
    for (fields, expected) in [
        (r#""emissive": "fur", "target": {"tag": "ear", "point": "a"}"#, None),
        (r#""target": {"tag": "fang"}"#, None),
        (r#""target": {"tag": "", "point": "fox:fang"}"#, None),
        (&playing("tail#still"), None),
        (r#""emissive": "a""#, Some((Warning, "missing-texture", r#""a""#))),
        (r#""tint_mask": "b""#, Some((Warning, "missing-texture", r#""b""#))),
        (r#""target": {"tag": "eer"}"#, Some((Warning, "missing-point", r#""eer""#))),
        (r#""target": {"point": "horn"}"#, Some((Warning, "missing-point", r#""horn""#))),
        (&playing("tail#molang"), Some((Note, "not-in-townstead", r#""q.anim_time * 40""#))),
        (&playing("project#perk"), Some((Note, "not-in-townstead", r#""t""#))),
    ] {
        let tail = tail_with(&format!(r#""texture": "fur", {fields}"#));
        let found = tail.doctor(&points, |path| path.ends_with("/fur.png"));
        assert_eq!(findings(&found), Vec::from_iter(expected), "{fields}");
        assert!(found.iter().all(|one| one.definition() == Some("fox:tail")));
    }
    for fields in [r#""scale": 1"#, r#""texture": """#, r#""texture": "gone""#] {
        assert_eq!(
            codes(&tail_with(fields).doctor(&Points::new(), |_| false)),
            ["missing-texture"]
        );
    }
}

#[test]
fn a_wrong_point_is_reported_and_keeps_its_sound_fields() {
    let (points, diagnostics) = points(&[
        ("fox:torn", "{"),
        ("fox:odd", r#"{"bone": "hip", "offset": 3, "tags": [4, "odd"], "miror": true}"#),
    ]);
    assert_eq!(codes(&diagnostics), ["bad-json", "unknown-field", "wrong-type", "wrong-type"]);
    assert_eq!(diagnostics.iter().last().unwrap().definition(), Some("fox:odd"));
    assert!(points.ids().skip(10).eq(["fox:odd"]));
    assert_eq!(tail_with(r#""target": {"tag": "odd"}"#).mounts(&points, None)[0].anchor(), "hip");
}

#[test]
fn a_tag_gives_at_most_256_mounts() {
    let ids = Vec::from_iter((0..3000).map(|number| format!("fox:p{number}")));
    let (points, _) = points(&Vec::from_iter(ids.iter().map(|id| (&**id, r#"{"tags": ["t"]}"#))));
    let tail = tail_with(r#""texture": "fur", "target": {"tag": "t"}"#);
    assert_eq!(tail.mounts(&points, None).len(), 256);
    assert_eq!(codes(&tail.doctor(&points, |_| true)), ["limit"]);
}
