use bedrock_controller::attachments::{Bearer, BearerState, Condition, Conditions, Mood};

use crate::{Wearer, codes};

fn wearer(condition: &str, conditions: &Conditions) -> Wearer {
    Wearer::with(
        &format!(r#""when": [{{"if": {condition}, "animation": "tail#loop"}}]"#),
        &[],
        conditions,
    )
}

fn holds(condition: &str, conditions: &Conditions, bearer: &Bearer) -> bool {
    let mut wearer = wearer(condition, conditions);
    *wearer.player.bearer_mut() = bearer.clone();
    wearer.step(0.0);
    wearer.entry(0).is_playing
}

#[test]
fn each_state_triggers_its_own_entry() {
    let entry =
        |state: &BearerState| format!(r#""{}": {{"animation": "tail#loop"}}"#, state.name());
    let mut wearer = Wearer::new(&Vec::from_iter(BearerState::ALL.iter().map(entry)).join(","));
    for &state in BearerState::ALL {
        wearer.player.bearer_mut().set_state(state, true);
        wearer.step(1.0);
        let playing = wearer.worn().entries().filter(|entry| entry.is_playing);
        assert_eq!(Vec::from_iter(playing.map(|entry| entry.label)), [state.name()]);
        wearer.player.bearer_mut().set_state(state, false);
    }
    for (speed, is_moving) in [(0.11, true), (0.1, false)] {
        wearer.player.bearer_mut().set_walk_speed(speed);
        assert_eq!(wearer.player.bearer_mut().is_in(BearerState::Moving), is_moving);
    }
}

#[test]
fn built_in_types() {
    let mut bearer = Bearer::default();
    assert!(!holds(r#"{"type": "pheno:mood"}"#, &Conditions::new(), &bearer));
    bearer.set_mood(Mood::Happy, 8.0);
    for (fields, expected) in [
        (r#""Pheno:CONSTANT""#, true),
        (r#""pheno:constant", "inverted": true"#, false),
        (r#""pheno:and", "conditions": []"#, true),
        (r#""pheno:or", "conditions": []"#, true),
        (r#""pheno:and", "conditions": [YES, NO]"#, false),
        (r#""pheno:or", "conditions": [NO, YES]"#, true),
        (r#""pheno:or", "conditions": [NO]"#, false),
        (r#""pheno:not", "condition": NO"#, true),
        (r#""pheno:chance", "chance": 7"#, true),
        (r#""pheno:chance", "chance": -1"#, false),
        (r#""pheno:mood", "is": "happy""#, true),
        (r#""pheno:mood", "is": ["sad", "fine"]"#, false),
        (r#""pheno:mood", "min": 8, "max": 8"#, true),
        (r#""pheno:mood", "is": ["sad", "happy"], "min": 9"#, false),
    ] {
        let condition = format!(r#"{{"type": {fields}}}"#)
            .replace("YES", r#"{"type": "pheno:constant"}"#)
            .replace("NO", r#"{"type": "pheno:constant", "value": false}"#);
        assert_eq!(holds(&condition, &Conditions::new(), &bearer), expected, "{condition}");
    }
}

#[test]
fn chance_is_rolled_at_every_test() {
    let mut wearer = wearer(r#"{"type": "pheno:chance"}"#, &Conditions::new());
    let hits = (0..1000).filter(|_| {
        wearer.step(1.0);
        wearer.entry(0).is_playing
    });
    assert!((440..560).contains(&hits.count()));
}

#[test]
fn a_condition_that_does_not_parse_drops_its_entry() {
    let nots = r#"{"type": "pheno:not", "condition": "#.repeat(200);
    let deep = format!(r#"{nots}{{"type": "pheno:constant"}}{}"#, "}".repeat(200));
    for (condition, code) in [
        (r#"{"type": "game:biome", "inverted": true}"#, "unknown-condition"),
        (
            r#"{"type": "pheno:or", "conditions": [{"type": "pheno:constant"}, {}]}"#,
            "missing-field",
        ),
        (r#"{"type": "pheno:mood", "is": "glad"}"#, "unknown-mood"),
        (r#"{"type": "pheno:chance", "chance": 1e99}"#, "wrong-type"),
        ("true", "wrong-type"),
        (&deep, "limit"),
    ] {
        let wearer = wearer(condition, &Conditions::new());
        assert_eq!(codes(wearer.diagnostics()), [code]);
        assert_eq!(wearer.worn().entries().count(), 0);
    }
}

#[test]
fn a_host_adds_and_replaces_types() {
    let (mut conditions, mut bearer) = (Conditions::new(), Bearer::default());
    let (wet, health, biome) = (
        conditions.register_flag("g:wet"),
        conditions.register_number("g:health"),
        conditions.add_fact(),
    );
    conditions.register("g:biome", move |node, _| {
        let wanted = node.require("is")?.str()?.to_owned();
        Ok(Condition::new(move |bearer| bearer.text(biome) == Some(&wanted)))
    });
    let tests = [
        r#"{"type": "g:wet"}"#,
        r#"{"type": "g:health", "max": 6}"#,
        r#"{"type": "g:biome", "is": "taiga"}"#,
    ];
    assert_eq!(tests.map(|test| holds(test, &conditions, &bearer)), [false; 3]);
    bearer.set(wet, true);
    bearer.set(health, 6.0);
    bearer.set(biome, "taiga");
    assert_eq!(tests.map(|test| holds(test, &conditions, &bearer)), [true; 3]);

    bearer.set(health, 6.5);
    conditions.register("G:Wet", |_, _| Ok(Condition::new(|_| false)));
    assert_eq!(tests.map(|test| holds(test, &conditions, &bearer)), [false, false, true]);
    assert_eq!(codes(conditions.warnings()), ["replaced-condition"]);
}

#[test]
fn the_facts_of_two_registries_are_kept_apart() {
    let (mut ours, mut theirs) = (Conditions::new(), Conditions::new());
    let mut cloned = ours.clone();
    let wet = ours.register_flag("game:wet");
    let mut bearer = Bearer::new();
    for foreign in [theirs.register_flag("mod:burning"), cloned.add_fact()] {
        bearer.set(foreign, true);
        assert!(bearer.flag(foreign) && !bearer.flag(wet));
    }
    assert!(!holds(r#"{"type": "game:wet"}"#, &ours, &bearer));
    assert!(holds(r#"{"type": "mod:burning"}"#, &theirs, &bearer));
    bearer.set(wet, true);
    assert!(holds(r#"{"type": "game:wet"}"#, &ours.clone(), &bearer));
}
