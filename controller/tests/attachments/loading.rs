use bedrock_controller::attachments::{BearerState, Conditions};

use crate::{Wearer, assert_near, codes, definition, load};

const NAMES: &str = r#"{"animations": {
    "a.wag": {"bones": {"tail": {"scale": 2}}}, "b.wag": {"bones": {"tail": {"scale": 2}}},
    "wigwag": {"bones": {"tail": {"scale": 2}}}, "a.curl": {"bones": {"tail": {"scale": 2}}},
    "curl": {"bones": {"tail": {"scale": 2}}}}}"#;
const PROJECT: &str = r#"{"meta": {"format_version": "4.10"}, "elements": [],
    "outliner": [{"name": "tail", "uuid": "t", "origin": [0, 0, 0], "children": []}],
    "animations": [{"name": "sway", "length": 1, "loop": "loop", "animators": {"t": {"name": "tail",
        "keyframes": [{"channel": "rotation", "time": 0, "data_points": [{"x": "3 + 4"}]}]}}}]}"#;

fn hurt(reference: &str) -> String {
    format!(r#""hurt": {{"animation": "{reference}", "transition": 0}}"#)
}

#[test]
fn a_reference_finds_its_clip() {
    let files = [
        ("animations/x.animation.json", NAMES),
        ("bbmodel/x.bbmodel", PROJECT),
        ("data/cat/attachment/bbmodel/y.bbmodel", PROJECT),
    ];
    for (reference, clip, diagnostics) in [
        ("x#wag", Some("a.wag"), &[][..]),
        ("fox:x#b.wag", Some("b.wag"), &[]),
        ("x#curl", Some("curl"), &[]),
        ("x", Some("a.wag"), &["ambiguous-clip"]),
        ("x#gwag", None, &["missing-clip"]),
        ("x#sway", None, &["missing-clip"]),
        ("cat:y", Some("animation.y.sway"), &[]),
        ("cat:y#sway", Some("animation.y.sway"), &[]),
        ("y", None, &["missing-file"]),
        ("../x", None, &["bad-reference"]),
    ] {
        let wearer = Wearer::with(&hurt(reference), &files, &Conditions::new());
        let found = wearer.worn().entries().next().map(|entry| entry.clip);
        assert_eq!((found, &*codes(wearer.diagnostics())), (clip, diagnostics), "{reference}");
    }
}

#[test]
fn a_project_gives_both_geometry_and_clips() {
    let definition = format!(r#"{{"geometry": "x", "animations": {{{}}}}}"#, hurt("x"));
    let (attachment, _) = load(&definition, &[("bbmodel/x.bbmodel", PROJECT)], &Conditions::new());
    let mut wearer = Wearer::of(&attachment.unwrap());
    wearer.player.bearer_mut().set_state(BearerState::Hurt, true);
    assert_near(wearer.step(0.0), 7.0);
}

#[test]
fn each_finding_names_the_attachment_and_leaves_the_rest_playing() {
    let files = [
        ("animations/torn.animation.json", "{"),
        ("bbmodel/torn.bbmodel", PROJECT),
        ("animations/empty.animation.json", r#"{"animations": {"a": {"bones": {"tail": {}}}}}"#),
        (
            "animations/ear.animation.json",
            r#"{"animations": {"a": {"bones": {"ear": {"scale": 2}}}}}"#,
        ),
        (
            "animations/bad.animation.json",
            r#"{"animations": {"a.wag": {"blend_weight": "1 +"}, "b.wag": {}}}"#,
        ),
    ];
    for (block, expected, words) in [
        (
            r#""dozing": {"animation": "tail#loop"}"#,
            &["unknown-bearer-state"][..],
            "`wearing_boots`",
        ),
        (r#""when": [{"animation": "tail#loop"}]"#, &["missing-field"], "`if`"),
        (r#""when": 3"#, &["wrong-type"], "an array"),
        (r#""moving": {}"#, &["missing-field"], "`animation`"),
        (r#""moving": {"animation": "tail#loop", "transition": 1e99}"#, &["wrong-type"], "1e99"),
        (r#""random_idle": [{"animation": "tail#loop", "weight": "x"}]"#, &["wrong-type"], "`x`"),
        (r#""moving": {"animation": "gone"}"#, &["missing-file"], "gone.animation.json"),
        (r#""moving": {"animation": "torn"}"#, &["bad-json"], "torn.animation.json"),
        (r#""moving": {"animation": "tail#wag"}"#, &["missing-clip"], "`animation.tail.hold`"),
        (r#""moving": {"animation": "empty"}"#, &["empty-clip"], "`a`"),
        (r#""moving": {"animation": "ear"}"#, &["missing-bone"], "the bones are `tail`"),
        (r#""moving": {"animation": "bad#wag"}"#, &["bad-molang", "missing-clip"], "1 +"),
    ] {
        let mut wearer =
            Wearer::with(&format!("{}, {block}", hurt("tail#still")), &files, &Conditions::new());
        let diagnostics = wearer.diagnostics();
        assert_eq!(codes(diagnostics), expected);
        assert!(format!("{diagnostics:?}").contains(words), "{diagnostics:?}");
        assert!(diagnostics.iter().all(|each| each.definition() == Some("fox:tail")));
        wearer.player.bearer_mut().set_state(BearerState::Hurt, true);
        assert_near(wearer.step(0.0), 10.0);
    }
}

#[test]
fn a_bone_of_any_stage_is_known_and_a_stage_with_no_geometry_keeps_the_base() {
    let definition = r#"{"geometry": "tail", "animations": {"hurt": {"animation": "tuft"}},
        "stages": {"cub": {"geometry": "cub"}, "adult": {}, "elder": {"geometry": "gone"}}}"#;
    let files = [
        ("geo/cub.geo.json", r#"{"geometry.cub": {"bones": [{"name": "tuft"}]}}"#),
        (
            "animations/tuft.animation.json",
            r#"{"animations": {"a": {"bones": {"tuft": {"scale": 2}}}}}"#,
        ),
    ];
    let (attachment, diagnostics) = load(definition, &files, &Conditions::new());
    assert_eq!(codes(&diagnostics), ["missing-file"]);
    let attachment = attachment.unwrap();
    assert_eq!(
        Vec::from_iter(attachment.stages().map(|(name, geometry)| (name, geometry.identifier()))),
        [("cub", "geometry.cub"), ("adult", "geometry.tail"), ("elder", "geometry.tail")]
    );
}

#[test]
fn only_an_unreadable_definition_gives_nothing() {
    let crowded = definition(&format!(
        r#""random_idle": [{}]"#,
        [r#"{"animation": "tail#once"}"#; 300].join(",")
    ));
    for (text, loads, code) in [
        ("{", false, "bad-json"),
        ("[]", false, "wrong-type"),
        ("{}", true, "missing-field"),
        (&crowded, true, "limit"),
    ] {
        let (attachment, diagnostics) = load(text, &[], &Conditions::new());
        assert_eq!((attachment.is_some(), codes(&diagnostics)), (loads, vec![code]));
    }
}

#[test]
fn states_come_first_then_conditions_then_idles() {
    let wearer = Wearer::new(
        r#""random_idle": [{"animation": "tail#once"}], "sleeping": {"animation": "tail#once"},
        "when": [{"if": {"type": "pheno:constant"}, "animation": "tail#once"}], "hurt": {"animation": "tail#once"}"#,
    );
    assert_eq!(
        [0, 1, 2, 3].map(|index| wearer.entry(index).label),
        ["sleeping", "hurt", "when[0]", "random_idle[0]"]
    );
}
