//! Textures, tints, hiding, and the fields that are the host's.

use bedrock_controller::attachments::BearerState::{
    Hurt, WearingBoots, WearingHelmet, WearingLeggings,
};
use bedrock_controller::attachments::{AttachmentTint, Conditions, Stock, TintSource};

use crate::{Wearer, assert_near, codes, load, tail_with};

#[test]
fn textures_are_references() {
    let tail = tail_with(
        r#""texture": "fur", "emissive": "cat:glow/tip", "tint_mask": "mask", "render": "translucent""#,
    );
    assert_eq!(tail.texture(), Some("data/fox/attachment/textures/fur.png"));
    assert_eq!(tail.emissive(), Some("data/cat/attachment/textures/glow/tip.png"));
    assert_eq!(tail.tint_mask(), Some("data/fox/attachment/textures/mask.png"));
    assert!(tail.is_translucent() && tail.diagnostics().is_empty());

    let plain = tail_with(r#""emissive": "", "tint_mask": null, "render": "cutout""#);
    assert_eq!((plain.emissive(), plain.tint_mask(), plain.is_translucent()), (None, None, false));
    assert!(plain.diagnostics().is_empty());
}

#[test]
fn a_tint_is_a_colour_or_one_of_the_bearers() {
    for (fields, expected) in [
        (r#""scale": 1"#, [255; 3]),
        (r##""tint": "#10a0Ff""##, [16, 160, 255]),
        (r#""tint": "skin""#, [0; 3]),
        (r#""tint": "hair", "skin_tint": false"#, [1; 3]),
        (r#""tint": "eyes""#, [2; 3]),
        (r#""tint": "gene""#, [3; 3]),
        (r#""tint": "hair", "skin_tint": true"#, [0; 3]),
    ] {
        let mut wearer = Wearer::of(&tail_with(fields));
        for (&source, shade) in TintSource::ALL.iter().zip(0..) {
            wearer.player.bearer_mut().set_tint(source, Some([shade; 3]));
        }
        wearer.step(0.0);
        assert_eq!((wearer.worn().tint(), wearer.diagnostics().len()), (expected, 0), "{fields}");
    }
}

#[test]
fn an_unset_colour_is_white_and_the_host_may_replace_any() {
    let mut wearer = Wearer::of(&tail_with(r#""tint": "gene""#));
    assert_eq!(wearer.attachment.tint(), AttachmentTint::Bearer(TintSource::Gene));
    wearer.step(0.0);
    for (color, expected) in [(Some([7, 8, 9]), [7, 8, 9]), (None, [255; 3])] {
        wearer.player.attachment_mut().set_tint(color);
        assert_eq!(wearer.worn().tint(), expected);
    }
}

#[test]
fn the_hosts_fields_are_accepted_and_handed_over() {
    let tail = tail_with(
        r#""morph": {"channels": {"length": {"axes": [0, 1, 0]}}}, "tint_blend": "screen",
        "visibility": [{"bones": ["tail"], "below": 0.5}], "tint_strength": 0.25,
        "physics": {"chains": [{"bones": ["tail"], "stiffness": 0.3}]}, "of_a_later_release": 1"#,
    );
    assert!(tail.diagnostics().is_empty(), "{}", tail.diagnostics());
    let field = |name| tail.json().get(name).unwrap();
    assert_eq!(field("tint_blend").as_str(), Some("screen"));
    assert_eq!(field("tint_strength").as_f32(), Some(0.25));
    assert_eq!(field("morph").place().text(), r#"{"channels": {"length": {"axes": [0, 1, 0]}}}"#);
}

#[test]
fn it_hides_under_the_listed_armour_and_while_its_condition_is_false() {
    let mut wearer = Wearer::of(&tail_with(
        r#""hides_under": ["helmet", "boots"], "when": {"type": "pheno:alive"}"#,
    ));
    for (armour, is_alive, is_hidden) in [
        (WearingLeggings, true, false),
        (WearingHelmet, true, true),
        (WearingBoots, true, true),
        (WearingLeggings, false, true),
        (WearingLeggings, true, false),
    ] {
        wearer.player.bearer_mut().set_state(armour, true);
        wearer.player.bearer_mut().set_stock(Stock::Alive, is_alive);
        wearer.step(0.1);
        let worn = wearer.worn();
        assert_eq!((worn.is_hidden(), worn.matrices().is_empty()), (is_hidden, is_hidden));
        wearer.player.bearer_mut().set_state(armour, false);
    }
}

#[test]
fn a_when_that_does_not_parse_holds() {
    let mut wearer = Wearer::of(&tail_with(r#""when": {"type": "game:nope", "inverted": true}"#));
    wearer.step(0.0);
    assert_eq!(codes(wearer.diagnostics()), ["unknown-condition"]);
    assert_eq!(wearer.worn().matrices().len(), 1);
}

#[test]
fn while_hidden_its_clocks_run_and_it_fires_nothing() {
    let clips = r#"{"animations": {"a": {"loop": true, "animation_length": 1,
        "sound_effects": {"0": {"effect": "early"}, "0.25": {"effect": "late"}},
        "bones": {"tail": {"rotation": ["q.anim_time * 20", 0, 0]}}}}}"#;
    let definition = r#"{"geometry": "tail", "hides_under": ["helmet"],
        "animations": {"hurt": {"animation": "a", "transition": 0}}}"#;
    let (tail, _) = load(definition, &[("animations/a.animation.json", clips)], &Conditions::new());
    let mut wearer = Wearer::of(&tail.unwrap());
    wearer.player.bearer_mut().set_state(Hurt, true);
    wearer.player.bearer_mut().set_state(WearingHelmet, true);
    wearer.step(0.0);
    assert_eq!(wearer.worn().effects().len(), 0);
    wearer.run(4);
    wearer.player.bearer_mut().set_state(WearingHelmet, false);
    assert_near(wearer.step(1.0), 5.0);
    assert!(wearer.worn().effects().map(|effect| effect.name()).eq(["late"]));
}
