//! Behaviour entities and their properties. The expectations are model-labelled.

mod support;

use allocation_counter::measure;
use blockrig::{
    Checker, Command, Crowd, Diagnostics, EquipmentSlot, Files, Frame, Pack, PropertyType, Rig,
    Severity, Value, query,
};
use serde_json::{Value as Json, json};
use support::{clips, codes, controllers};

/// The files of a behaviour pack with the entity `test:x`.
fn behaviour(mut description: Json, others: &[(&str, Json)]) -> Files {
    description["identifier"] = "test:x".into();
    let all = [
        ("manifest.json", support::manifest("data")),
        ("entities/x.json", json!({"minecraft:entity": {"description": description}})),
    ];
    let with_version = |(path, mut json): (&str, Json)| {
        json.as_object_mut().unwrap().entry("format_version").or_insert("1.10.0".into());
        (path.to_owned(), format!("{json:#}"))
    };
    all.into_iter().chain(others.iter().cloned()).map(with_version).collect()
}

fn add_on(resources: &Files, behaviour: &Files) -> Files {
    let mut all = Files::new();
    for (folder, files) in [("r", resources), ("b", behaviour)] {
        for path in files.paths() {
            all.insert(&format!("{folder}/{path}"), files.read(path).unwrap());
        }
    }
    all
}

fn server_rig(files: Files) -> Rig {
    Pack::from_files(files).server().unwrap().rig("test:x").unwrap()
}

/// An entity whose one clip has this timeline, and loops every half second.
fn looping(properties: Json, timeline: Json) -> Files {
    let clip = json!({"loop": true, "animation_length": 0.5, "timeline": timeline});
    let description = json!({"properties": properties, "animations": {"a": "animation.a"}, "scripts": {"animate": ["a"]}});
    behaviour(description, &[clips(json!({"animation.a": clip}))])
}

fn findings(diagnostics: &Diagnostics) -> Vec<(&'static str, Severity)> {
    diagnostics.iter().map(|each| (each.code().name(), each.severity())).collect()
}

fn rolled() -> Json {
    json!({
        "t:rage": {"type": "int", "range": [0, 99], "default": "math.random(0, 99)", "client_sync": true},
        "t:mood": {"type": "enum", "values": ["calm", "cross"], "client_sync": true},
        "t:secret": {"type": "bool", "default": true},
    })
}

#[test]
fn commands_and_events_are_typed_and_in_order() {
    let list = json!(["@s  t:bite ", "v.a = 1;", " /say @s hi", "@e t:all", "@s"]);
    let rig = server_rig(looping(json!({}), json!({"0": list})));
    assert_eq!(findings(rig.diagnostics()), [("bad-molang", Severity::Warning); 2]);
    let mut mob = rig.spawn();
    let fired = Vec::from_iter(mob.update(0.05).unwrap().effects().map(|each| each.command()));
    assert_eq!(
        fired,
        [Some(Command::EntityEvent("t:bite")), Some(Command::Slash("say @s hi")), None, None]
    );
}

#[test]
fn an_early_return_leaves_the_temps_of_the_lanes_that_took_it() {
    let list = json!(["t.k = 1; q.is_baby ? { return 0; }; t.k = 2; v.late = 1;", 7, "v.k = t.k;"]);
    let rig = server_rig(looping(json!({}), json!({"0": list})));
    assert!(!rig.diagnostics().has_errors() && rig.diagnostics().len() == 1);
    let mut crowd = Crowd::new();
    let [adult, baby] = [(); 2].map(|()| crowd.spawn(&rig));
    crowd.member_mut(baby).unwrap().set(query::IS_BABY, true).unwrap();
    crowd.update(0.05).unwrap();
    let read = |member| ["v.k", "v.late"].map(|name| crowd.frame(member).unwrap().get(name));
    assert_eq!(read(adult), [Some(2.into()), Some(1.into())]);
    assert_eq!(read(baby), [Some(1.into()), None]);
}

#[test]
fn a_bad_property_drops_only_itself() {
    let files = looping(
        json!({
            "t:odd": {"type": "string"},
            "t:unranged": {"type": "int"},
            "t:reversed": {"type": "float", "range": [2, 1]},
            "t:empty": {"type": "enum", "values": []},
            "t:bare": 3,
            "t:sound": {"type": "int", "range": [2, 4], "default": "1 +"},
            "t:high": {"type": "int", "range": [2, 4], "default": 9},
            "t:typo": {"type": "enum", "values": ["red", "blue"], "default": "bleu"},
        }),
        json!({}),
    );
    let checked = Checker::default().check(&files);
    assert_eq!((checked.errors().count(), checked.len()), (5, 8), "{checked}");
    let rig = server_rig(files);
    assert_eq!(rig.diagnostics().len(), 8, "{}", rig.diagnostics());
    let mut mob = rig.spawn();
    let mut held = Vec::from_iter(
        mob.update(0.05).unwrap().properties().map(|(own, value)| (own.name(), value)),
    );
    held.sort_by_key(|&(name, _)| name);
    assert_eq!(held, [("t:high", 4.into()), ("t:sound", 2.into()), ("t:typo", "red".into())]);
}

#[test]
fn more_than_the_game_allows_is_a_warning_and_far_more_is_refused() {
    let many =
        |count| Json::from_iter((0..count).map(|n| (format!("t:p{n}"), json!({"type": "bool"}))));
    let one_enum = |values: Vec<String>| json!({"t:e": {"type": "enum", "values": values}});
    let values = |count| one_enum((0..count).map(|n| format!("v{n}")).collect());
    let cases: [(Json, &[&str], usize); 8] = [
        (many(32), &[], 32),
        (many(33), &["not-in-game"], 33),
        (many(1025), &["not-in-game", "limit"], 1024),
        (values(16), &[], 1),
        (values(17), &["not-in-game"], 1),
        (values(1025), &["limit"], 0),
        (one_enum(vec!["é".repeat(32)]), &[], 1),
        (one_enum(vec!["é".repeat(33)]), &["not-in-game"], 1),
    ];
    for (properties, expected, kept) in cases {
        let rig = server_rig(looping(properties, json!({})));
        assert_eq!((&*codes(rig.diagnostics()), rig.properties().len()), (expected, kept));
    }
}

#[test]
fn the_checker_covers_a_behaviour_pack_and_passes_over_its_components() {
    let states = json!({"states": {
        "default": {"animations": ["lost"], "on_entry": ["v.a = q.helth;"], "sound_effects": [{"effect": "moo"}]},
        "island": {},
    }});
    let description = json!({"animations": {"c": "controller.animation.c", "a": "animation.none"}, "scripts": {"animate": ["c"]}});
    let mut files =
        behaviour(description, &[controllers(json!({"controller.animation.c": states}))]);
    let talker = json!({"format_version": "1.10.0", "minecraft:entity": {
        "description": {"identifier": "test:y"},
        "components": {"minecraft:npc": {"name": "x".repeat(600)}},
    }});
    files.insert("entities/y.json", talker.to_string());
    files.insert("entities/broken.json", "{\"minecraft:entity\": ");
    let checked = Checker::default().check(&files);
    let mut found = codes(&checked);
    found.retain(|&code| checked.errors().all(|error| error.code().name() != code));
    found.sort_unstable();
    let expected = [
        "misplaced-field",
        "unknown-animation",
        "unknown-animation",
        "unknown-query",
        "unreachable-state",
    ];
    assert_eq!(found, expected, "{checked}");
    assert_eq!(
        Vec::from_iter(checked.errors().map(|each| each.file())),
        [Some("entities/broken.json")]
    );
}

#[test]
fn the_sides_share_no_name_in_an_add_on_or_over_a_base() {
    let description = json!({"animations": {"a": "animation.a"}, "scripts": {"animate": ["a"]}});
    let (resources, served) =
        (support::files(description, &[]), looping(json!({}), json!({"0": "/say hi"})));
    let stacked = |lower: &Files, upper: &Files| {
        Pack::builder().base(&Pack::from_files(lower.clone())).load(upper.clone())
    };
    let together = Pack::from_files(add_on(&resources, &served));
    let of_server = Pack::builder().base(together.server().unwrap()).load(resources.clone());
    for pack in [stacked(&served, &resources), stacked(&resources, &served), together, of_server] {
        assert!(pack.clip("animation.a").is_err());
        assert_eq!(codes(pack.rig("test:x").unwrap().diagnostics()), ["unknown-animation"]);
        let mut mob = pack.server().unwrap().rig("test:x").unwrap().spawn();
        assert_eq!(mob.update(0.05).unwrap().effects().count(), 1);
    }
    assert!(Pack::from_files(resources).server().is_none());
}

#[test]
fn a_behaviour_pack_overrides_its_base_and_needs_no_manifest() {
    let base = Pack::from_files(looping(json!({}), json!({"0": "/say base"})));
    let states = json!({"states": {"default": {"transitions": [{"a": "1"}]}, "a": {"animations": ["a"], "transitions": [{"b": "1"}]}, "b": {}}});
    let description = json!({"animations": {"a": "animation.a", "c": "controller.animation.c"}, "scripts": {"animate": ["c"]}});
    let whole = behaviour(description, &[controllers(json!({"controller.animation.c": states}))]);
    let bare = whole
        .paths()
        .filter(|&path| path != "manifest.json")
        .map(|path| (path, whole.read(path).unwrap()));
    let pack = Pack::builder().base(&base).load(bare.collect());
    let mut mob = pack.server().unwrap().rig("test:x").unwrap().spawn();
    let frame = mob.update(0.05).unwrap();
    assert_eq!(frame.state("controller.animation.c"), Some("a"));
    assert_eq!(frame.effects().next().unwrap().command(), Some(Command::Slash("say base")));
}

#[test]
fn a_client_and_its_attachables_read_the_synced_properties() {
    let script = "v.name = 't:mood'; v.mood = q.property('t:mood'); v.by_name = q.property(v.name);
        v.has = q.has_property('t:mood') * 100 + q.has_property(v.name) * 10 + q.has_property('t:secret');";
    let description = json!({"enable_attachables": true, "scripts": {"pre_animation": script}});
    let hat = json!({"minecraft:attachable": {"description": {"identifier": "t:hat", "scripts": {"pre_animation": script}}}});
    let resources = support::files(description, &[("attachables/hat.json", hat)]);
    let pack = Pack::from_files(add_on(&resources, &looping(rolled(), json!({}))));
    let mut mob = pack.rig("test:x").unwrap().spawn();
    mob.equip(EquipmentSlot::Head, "t:hat").unwrap();
    for mood in ["calm", "cross"] {
        let frame = mob.update(0.05).unwrap();
        for own in [frame, frame.equipment().next().unwrap().1] {
            let read = ["v.mood", "v.by_name", "v.has"].map(|name| own.get(name).unwrap());
            assert_eq!(read, [mood.into(), mood.into(), 110.into()], "{}", own.identifier());
        }
        mob.set_property_named("t:mood", "cross").unwrap();
    }
    let refusal = mob.set_property_named("t:secret", false).unwrap_err();
    assert!(refusal.hint().unwrap().contains("client_sync"), "{refusal}");
    let foreign = pack.server().unwrap().rig("test:x").unwrap().property("t:mood").unwrap();
    assert!(mob.set_property(foreign, "calm").is_err() && mob.frame().property(foreign).is_none());
}

#[test]
fn a_client_is_warned_when_its_behaviour_entity_is_broken() {
    let mut served = looping(rolled(), json!({}));
    served.insert(
        "entities/x.json",
        r#"{"minecraft:entity": {"description": {"identifier": "test:x", "#,
    );
    let pack = Pack::from_files(add_on(&support::files(json!({}), &[]), &served));
    let rig = pack.rig("test:x").unwrap();
    assert_eq!(
        Vec::from_iter(rig.diagnostics().iter().map(|each| each.severity())),
        [Severity::Warning]
    );
    assert!(pack.server().unwrap().rig("test:x").is_err());
}

fn brawler() -> Rig {
    let timeline = json!({"0.1": ["v.sum = (v.sum ?? 0) + q.property('t:rage') * math.random(1, 2);", "@s t:hit"],
        "0.3": ["v.is_cross = q.property('t:mood') == 'cross';", "/say done"]});
    server_rig(looping(rolled(), timeline))
}

fn outcome(frame: Frame<'_>) -> String {
    let properties = Vec::from_iter(frame.properties().map(|(_, value)| value));
    format!(
        "{properties:?} {:?} {:?}",
        Vec::from_iter(frame.variables()),
        Vec::from_iter(frame.effects())
    )
}

#[test]
fn a_crowd_gives_what_its_members_give_alone_as_they_come_and_go() {
    let (rig, mut crowd, mut mobs) = (brawler(), Crowd::new(), Vec::new());
    let mood = rig.property("t:mood").unwrap();
    for frame in 0..50 {
        for seed in [2 * frame, 2 * frame + 1] {
            let (member, mut alone) = (crowd.spawn(&rig), rig.spawn());
            alone.set_seed(seed);
            crowd.member_mut(member).unwrap().set_seed(seed);
            mobs.push((member, alone));
        }
        let chosen = frame as usize * 7 % mobs.len();
        let (member, alone) = &mut mobs[chosen];
        alone.set_property(mood, "cross").unwrap();
        crowd.member_mut(*member).unwrap().set_property(mood, "cross").unwrap();
        if frame % 3 == 2 {
            crowd.remove(mobs.remove(chosen / 2).0).unwrap();
        }
        crowd.update(0.05).unwrap();
        for (member, alone) in &mut mobs {
            assert_eq!(
                outcome(crowd.frame(*member).unwrap()),
                outcome(alone.update(0.05).unwrap())
            );
        }
    }
    let rages = mobs.iter().map(|(_, mob)| {
        mob.frame().property(rig.property("t:rage").unwrap()).unwrap().to_number() as u8
    });
    assert!(std::collections::HashSet::<u8>::from_iter(rages).len() > 20);
}

#[test]
fn a_warm_update_allocates_nothing() {
    let (rig, mut crowd) = (brawler(), Crowd::new());
    let (mood, member, mut alone) =
        (rig.property("t:mood").unwrap(), crowd.spawn(&rig), rig.spawn());
    let mut play = |moods: [&str; 2]| {
        for frame in 0..40 {
            alone.set_property(mood, moods[frame % 2]).unwrap();
            crowd
                .member_mut(member)
                .unwrap()
                .set_property_named("t:mood", moods[frame % 2])
                .unwrap();
            crowd.update(0.05).unwrap();
            assert!(alone.update(0.05).unwrap().effects().all(|each| each.command().is_some()));
        }
    };
    play(["calm"; 2]);
    assert_eq!(measure(|| play(["calm", "cross"])).count_total, 0);
}

#[test]
fn a_snapshot_carries_properties_and_a_changed_pack_reports_each_loss() {
    let mut mob = brawler().spawn();
    mob.set_property_named("t:rage", 80).unwrap();
    mob.set_property_named("t:mood", "cross").unwrap();
    mob.update(0.05).unwrap();
    let saved = mob.save();

    let mut twin = brawler().spawn();
    assert!(twin.restore(&saved).is_empty());
    for _ in 0..20 {
        assert_eq!(outcome(twin.update(0.05).unwrap()), outcome(mob.update(0.05).unwrap()));
    }

    let changed = json!({"t:rage": {"type": "int", "range": [0, 10]}, "t:mood": rolled()["t:mood"],
        "t:wit": {"type": "int", "range": [0, 9], "default": "2 + q.is_alive * 0"}});
    let mut heir = server_rig(looping(changed, json!({}))).spawn();
    assert_eq!(codes(&heir.restore(&saved)), ["not-restored"; 2]);
    let mut held = Vec::from_iter(
        heir.update(0.05).unwrap().properties().map(|(own, value)| (own.name(), value)),
    );
    held.sort_by_key(|&(name, _)| name);
    assert_eq!(held, [("t:mood", "cross".into()), ("t:rage", 10.into()), ("t:wit", 2.into())]);
}

#[corpus::test]
fn mojangs_behaviour_pack_checks_clean_and_each_of_its_entities_plays() {
    let files = Files::open(support::corpus("vanilla-behavior")).unwrap();
    let checked = Checker::default().check(&files);
    assert!(checked.is_empty(), "{checked}");
    let pack = Pack::from_files(files);
    let server = pack.server().unwrap();
    assert_eq!(server.entities().len(), 127);
    let mut with_properties = 0;
    for entity in server.entities() {
        let rig = server.rig(entity.identifier()).unwrap();
        let mut mob = rig.spawn();
        for _ in 0..5 {
            let frame = mob.update(0.05).unwrap();
            assert_eq!(
                (frame.draws().count(), frame.properties().count()),
                (0, rig.properties().len())
            );
        }
        assert!(rig.warnings().is_empty(), "{}", rig.warnings());
        with_properties += usize::from(rig.properties().len() > 0);
    }
    assert_eq!(with_properties, 18);
}

#[corpus::test]
fn over_mojangs_behaviour_pack_a_client_reads_its_synced_properties() {
    let base = Pack::open(support::corpus("vanilla-behavior")).unwrap();
    let pack = Pack::builder().base(&base).open(support::corpus("vanilla")).unwrap();
    let mut creaking = pack.rig("minecraft:creaking").unwrap().spawn();
    let state = creaking.rig().property("minecraft:creaking_state").unwrap();
    assert_eq!(creaking.update(0.05).unwrap().property(state), Some(Value::from("neutral")));

    let mut pig = pack.rig("minecraft:pig").unwrap().spawn();
    let (climate, declared) =
        pig.rig().properties().find(|(_, own)| own.name() == "minecraft:climate_variant").unwrap();
    assert_eq!(declared.value_type(), &PropertyType::enumeration(["temperate", "warm", "cold"]));
    let texture =
        |frame: Frame<'_>| Vec::from_iter(frame.draws().flat_map(|draw| draw.textures())).join(" ");
    let temperate = texture(pig.update(0.05).unwrap());
    pig.set_property(climate, "cold").unwrap();
    let cold = texture(pig.update(0.05).unwrap());
    assert!(cold.contains("cold") && !temperate.contains("cold"), "{temperate} {cold}");
}
