//! The forms that files take in the wild. Those of geometry, projects and GeckoLib's keys are tested
//! in `bedrock-anim`.

mod support;

use blockrig::{Files, Pack, Severity, demo, query};
use serde_json::json;
use support::motion::{arm_after, diagnostics, effects_after, playing, started, turning};
use support::{clips, codes, controllers, files, render_controllers};

/// All that the demo shows while it starts to walk. `Debug` tells any two numbers apart.
fn performance(files: Files) -> Vec<String> {
    let mut dino = Pack::from_files(files).rig(demo::ENTITY).unwrap().spawn();
    let frames = (0..40).map(|tick| {
        dino.set(query::IS_MOVING, tick > 10).unwrap();
        dino.set(query::MODIFIED_MOVE_SPEED, 0.5).unwrap();
        dino.set(query::MODIFIED_DISTANCE_MOVED, tick as f32 / 4.0).unwrap();
        let frame = dino.update(0.1).unwrap();
        let textures = Vec::from_iter(frame.draws().flat_map(|draw| draw.textures()));
        let effects = Vec::from_iter(frame.effects().map(|effect| effect.id()));
        format!("{:?} {textures:?} {effects:?}", frame.matrices())
    });
    frames.collect()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn marked(text: &str) -> String {
    format!("\u{feff}{text}")
}

/// Puts a comma before each closing bracket that starts a line.
fn with_trailing_commas(text: &str) -> String {
    let line = |line: &str| {
        let comma = if line.trim_start().starts_with(['}', ']']) { "," } else { "" };
        format!("{comma}{line}\n")
    };
    text.lines().map(line).collect()
}

#[test]
fn a_pack_plays_the_same_however_it_was_saved() {
    type Save = fn(&str) -> Vec<u8>;
    let editors: [(Save, Option<&str>); 8] = [
        (|text| marked(text).into(), Some("unusual-encoding")),
        (|text| text.replace('\n', "\r\n").into(), None),
        (|text| text.replace('\n', " // \"idle\": {\r\n/* ] \u{732b}\n*/").into(), None),
        (|text| with_trailing_commas(text).into(), Some("trailing-comma")),
        (|text| utf16(&marked(text), u16::to_le_bytes), Some("unusual-encoding")),
        (|text| utf16(&marked(text), u16::to_be_bytes), Some("unusual-encoding")),
        (|text| [b"// caf\xe9\n", text.as_bytes()].concat(), None),
        (|text| [text.as_bytes(), b"/* \xff */ // no line break"].concat(), None),
    ];
    let (clean, expected) = (demo::files(), performance(demo::files()));
    let usual = codes(&diagnostics(&clean));
    assert_ne!(expected[0], expected[39]);
    for (index, (save, note)) in editors.into_iter().enumerate() {
        let mut saved = clean.clone();
        for path in clean.paths().filter(|path| path.ends_with(".json")) {
            saved.insert(path, save(str::from_utf8(&clean.read(path).unwrap()).unwrap()));
        }
        let found = diagnostics(&saved);
        let new = found.iter().filter(|found| !usual.contains(&found.code().name()));
        let mut notes = Vec::from_iter(new.map(|found| (found.severity(), found.code().name())));
        notes.dedup();
        assert_eq!(notes, note.map(|code| (Severity::Note, code)).as_slice(), "{index}");
        assert!(performance(saved) == expected, "{index}");
    }
}

#[test]
fn any_version_mark_and_name_is_accepted() {
    for version in ["1.8.0", "1.10", "1.19.80", "99.0.1"] {
        for mark in ["made_by", "geckolib_format_version", "azurelib_format_version"] {
            for name in ["hold:axe", "two words!", "\u{732b}", "animation.a.v1.0"] {
                let file = json!({"format_version": version, mark: 2, "animations": {name: turning(4.into())}});
                let description =
                    json!({"animations": {"a.b": name}, "scripts": {"animate": ["a.b"]}});
                let files = files(description, &[("animations/x.json", file)]);
                assert_eq!(codes(&diagnostics(&files)), [""; 0], "{version} {mark} {name}");
                assert_eq!(arm_after(&mut started(files), 0.1), 4.0);
            }
        }
    }
}

/// Each case is the arm's rotation as text, its value after half a second, and the diagnostics.
#[track_caller]
fn check_channels(cases: &[(&str, f32, &[&str])]) {
    for &(channel, value, expected) in cases {
        let clip = r#"{"animation_length": 1, "bones": {"Arm": {"rotation": #}}}"#;
        let files = playing(clip.replace('#', channel));
        assert_eq!(codes(&diagnostics(&files)), expected, "{channel}");
        assert_eq!(arm_after(&mut started(files), 0.5), value, "{channel}");
    }
}

#[test]
fn keys_may_lie_anywhere_in_any_order() {
    check_channels(&[
        (r#"{"0.75": [3, 0, 0]}"#, 3.0, &[]),
        (r#"{"0.75": 3, "1": 9}"#, 3.0, &[]),
        (r#"{"0": 0, "2": 8}"#, 2.0, &[]),
        (r#"{"0": 0, "3": 9, "0.333333": 6, "0.666667": 8}"#, 7.0, &[]),
        (r#"{"0": 0, "1": 1, "1": 8}"#, 4.0, &["duplicate-key"]),
    ]);
}

#[test]
fn loose_molang_has_its_value() {
    check_channels(&[
        (r#""0.5f + 010.0 + .5 + 5. + 1e1""#, 26.0, &[]),
        (r#""1 - -2""#, 3.0, &[]),
        (r#""+2 * +3""#, 6.0, &["lenient-molang"; 2]),
        (r#""(q.is_baby ? 5) + true""#, 1.0, &[]),
        (r#""v.pos.x ?? 1""#, 1.0, &[]),
        (r#"{"0": "v.a = 2", "1": "v.a"}"#, 1.0, &["lenient-molang"]),
        (r#""q.my_thing + 1""#, 1.0, &["unknown-query"]),
        (r#"["", 1, 1]"#, 0.0, &[]),
    ]);
}

#[test]
fn broken_molang_is_an_error_and_reaches_no_pose() {
    for text in [
        "NaN + 2",
        "rate * 90",
        "2 * (3 + 1))",
        "2 3",
        "math.to_deg(1)",
        "mod.bone('ear').x",
        "1,5",
    ] {
        let files = playing(turning(text.into()));
        let found = diagnostics(&files);
        assert_eq!(
            Vec::from_iter(found.errors().map(|e| e.code().name())),
            ["bad-molang"],
            "{text}"
        );
        assert_eq!(arm_after(&mut started(files), 0.1), 0.0, "{text}");
    }
}

#[test]
fn a_decimal_comma_is_named() {
    let state = json!({"blend_transition": {"0": 1, "0,5": 0}});
    for files in [
        playing(turning(json!({"0": 0, "0,5": 1}))),
        playing(json!({"timeline": {"0,5": "v.a = 1;"}})),
        playing(json!({"sound_effects": {"0,5": {"effect": "a"}}})),
        files(json!({}), &[controllers(json!({"c": {"states": {"default": state}}}))]),
    ] {
        let found = diagnostics(&files);
        let hints = Vec::from_iter(found.iter().map(|found| found.hint()));
        assert_eq!(hints, [Some(r#"it has a decimal comma; write "0.5""#)], "{found}");
    }
}

#[test]
fn a_negative_or_repeated_time_warns() {
    check_channels(&[
        (r#"{"-0.5": 0, "1.5": 8}"#, 4.0, &["doubtful-time"]),
        (r#"{"0": 0, "1": 8, "1.0": 2}"#, 4.0, &["doubtful-time"]),
        (r#"{"1.00": 8, "0": 0, "1": 2}"#, 4.0, &["doubtful-time"]),
        (r#"{"-0": 0, "0": 0, "1": 8}"#, 4.0, &["doubtful-time"]),
        (r#"{"-0": 0, "1": 8}"#, 4.0, &[]),
    ]);
    let early = playing(json!({"sound_effects": {"-1": {"effect": "a"}}}));
    assert_eq!(codes(&diagnostics(&early)), ["doubtful-time"]);
}

#[test]
fn events_at_one_time_all_fire() {
    let files = playing(
        r#"{"sound_effects": {"0.5": [{"effect": "a"}, {"effect": "b"}], "0.50": {"effect": "c"}}}"#,
    );
    assert_eq!(codes(&diagnostics(&files)), [""; 0]);
    assert_eq!(effects_after(&mut started(files), 1.0), ["a", "b", "c"]);
}

#[test]
fn what_is_misplaced_warns_and_the_clip_plays() {
    for bones in [
        json!({"arm": {"rotation": 4}, "sound_effects": {"0": {"effect": "a"}}}),
        json!({"arm": {"rotation": 4}, "loop": true}),
        json!({"arm": {"rotation": 4, "timeline": {"0": "v.a = 1;"}}}),
        json!({"arm": {"rotation": 4, "0.5": [1, 2, 3]}}),
        json!({"arm": {"rotation": {"post": 4, "0.5": 9}}}),
        json!({"arm": {"rotation": {"post": 4, "scale": 9}}}),
        json!({"arm": {"rotation": 4, "lerp_mode": "catmullrom"}}),
        json!({"arm": {"rotation": 4, "head": {"scale": 2}}}),
    ] {
        let files = playing(json!({"bones": bones}));
        assert_eq!(codes(&diagnostics(&files)), ["misplaced-field"], "{bones}");
        assert_eq!(arm_after(&mut started(files), 0.1), 4.0, "{bones}");
    }
    for clip in [json!({"scale": 2}), json!({"arm": {"scale": 2}}), json!({"b": {"bones": {}}})] {
        assert_eq!(codes(&diagnostics(&playing(&clip))), ["misplaced-field"], "{clip}");
    }
    let pack = Pack::from_files(playing(json!({"bones": {"loop": {"scale": 2}}})));
    assert_eq!(pack.clip("a").unwrap().bones()[0].name(), "loop");
}

#[test]
fn a_script_is_joined_and_may_hold_notes_and_commands() {
    let script =
        ["'caf\u{e9}';", "q.anim_time > 0 ? {", "v.b = 5;", "};", "/say hi", "@s ns:event"];
    let mut clip = turning("v.b ?? 0".into());
    clip["timeline"] = json!({"0.5": script});
    clip["animation_length"] = 1.into();
    let mut mob = started(playing(clip));
    assert_eq!(effects_after(&mut mob, 0.5), ["/say hi", "@s ns:event"]);
    assert_eq!(arm_after(&mut mob, 0.0), 5.0);
}

#[test]
fn one_object_may_hold_several_entries_with_boolean_weights() {
    let all = json!({"a": turning(1.into()), "b": turning(20.into()), "c": turning(300.into())});
    let state = json!({"animations": [{"a": true, "b": false, "c": "!q.is_baby"}]});
    let others = [clips(all), controllers(json!({"main": {"states": {"default": state}}}))];
    let files = files(json!({"scripts": {"animate": ["main"]}}), &others);
    assert_eq!(arm_after(&mut started(files), 0.1), 301.0);
}

#[test]
fn an_entity_may_spell_its_fields_in_any_known_way() {
    let description = json!({
        "textures": {"skin.red": "textures/x"},
        "render_controllers": ["r"],
        "spawn_egg": {"base_color": "#102030"}, "enable_attachables": true, "hide_armor": true,
        "scripts": {"scale": "2", "scaleX": 3, "scaley": "4", "variables": {"variable.a": "public"},
            "should_update_effects_offscreen": "1", "should_update_bones_and_effects_offscreen": true},
    });
    let render = json!({"r": {"geometry": "Geometry.default", "textures": ["Texture.skin.red"],
        "materials": [{"*": "Material.default"}], "rebuild_animation_matrices": true}});
    let files = files(description, &[render_controllers(render)]);
    assert_eq!(codes(&diagnostics(&files)), [""; 0]);
    let mob = started(files);
    assert_eq!(mob.frame().scale().to_array(), [6.0, 8.0, 2.0]);
    assert!(mob.frame().draws().flat_map(|draw| draw.textures()).eq(["textures/x"]));
}

#[test]
fn a_long_flat_chain_plays_or_is_refused_on_a_small_stack() {
    let check = || {
        for (link, value) in
            [("1+", 201.0), ("-", 1.0), ("!", 1.0), ("v.a?2:", 1.0), ("v.a??", 1.0)]
        {
            let chain = |links| playing(turning((link.repeat(links) + "1").into()));
            assert_eq!(arm_after(&mut started(chain(200)), 0.1), value, "{link}");
            assert!(arm_after(&mut started(chain(500)), 0.1) >= 1.0, "{link}");
            for links in [40_000, 300_000] {
                let found = diagnostics(&chain(links));
                assert_eq!(found.errors().count(), 1, "{link}");
            }
        }
        let statements = "t.a=(t.a??0)+1;".repeat(2_000) + "return t.a;";
        assert_eq!(arm_after(&mut started(playing(turning(statements.into()))), 0.1), 2_000.0);
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}
