//! A pack plays by the game's rules or by a mod's, as its files or the host say.

mod support;

use blockrig::molang::{Declaration, Environment};
use blockrig::{
    Checker, Crowd, Files, Frame, Instance, Pack, Registry, Rules, TransitionLimit, query,
};
use serde_json::{Value as Json, json};

fn manifest() -> (&'static str, Json) {
    ("manifest.json", json!({"header": {}, "modules": [{"type": "resources"}]}))
}

/// An entity with a chain of three transitions, and one render controller that is for babies.
fn files(top: &[(&'static str, Json)]) -> Files {
    let description = json!({
        "animations": {"main": "controller.animation.x"},
        "render_controllers": [{"controller.render.x": "q.is_baby"}],
        "scripts": {"animate": ["main"], "pre_animation": [
            "v.mark = q.mark_variant; v.same = 'Cat' == 'cat'; v.given = v.never + v.attack_time + 1;",
            "v.sum = v.late + 1;",
        ]},
    });
    let to = |state: &str| json!({"transitions": [{state: "1"}]});
    let states =
        json!({"default": to("a"), "a": to("b"), "b": to("c"), "c": {"on_entry": ["v.late = 5;"]}});
    let others = [
        support::controllers(json!({"controller.animation.x": {"states": states}})),
        support::render_controllers(
            json!({"controller.render.x": {"geometry": "Geometry.default"}}),
        ),
    ];
    support::files(description, &[&others, top].concat())
}

fn spawn(pack: &Pack) -> Instance {
    pack.rig("test:x").unwrap().spawn()
}

fn summary(frame: Frame<'_>) -> String {
    let mut parts: Vec<_> =
        frame.variables().map(|(name, value)| format!("{name}={value}")).collect();
    parts.sort();
    let (_, state) = frame.states().next().unwrap();
    format!("{} state={} draws={}", parts.join(" "), state.name(), frame.draws().count())
}

#[test]
fn the_top_packs_manifest_or_the_host_chooses_the_rules() {
    const MOD: &str = "given=1 late=5 mark=3 same=1 sum=1 state=c draws=1";
    const PACK: &str = "given=1 mark=0 same=0 sum=1 state=a draws=0";
    const GAME: &str = "given=1 mark=0 same=0 state=a draws=0";
    let (loose, bedrock) = (Pack::from_files(files(&[])), Pack::from_files(files(&[manifest()])));
    let only_manifest = Files::from_iter([(manifest().0, manifest().1.to_string())]);
    let as_game = Environment::new().with_rules(Rules::Game);
    for (pack, rules, expected) in [
        (Pack::builder().base(&loose).load(only_manifest), Rules::BedrockPack, PACK),
        (Pack::builder().base(&bedrock).load(Files::new()), Rules::Mod, MOD),
        (Pack::builder().rules(Rules::Game).load(files(&[])), Rules::Game, GAME),
        (Pack::builder().environment(as_game).load(files(&[manifest()])), Rules::Game, GAME),
        (loose, Rules::Mod, MOD),
        (bedrock, Rules::BedrockPack, PACK),
    ] {
        assert_eq!(pack.rules(), rules);
        let mut alone = spawn(&pack);
        alone.set(query::VARIANT, 3).unwrap();
        assert_eq!(summary(alone.update(0.0).unwrap()), expected);

        let mut crowd = Crowd::new();
        let members = [(); 3].map(|()| crowd.spawn(alone.rig()));
        crowd.set_by(query::VARIANT, |_| 3.0).unwrap();
        crowd.update(0.0).unwrap();
        assert_eq!(summary(crowd.frame(members[2]).unwrap()), expected);
    }
}

#[test]
fn a_snapshot_carries_the_hosts_transition_limit_and_not_its_packs() {
    let state_after_restoring = |from: &Instance, pack: &Pack| {
        let mut other = spawn(pack);
        _ = other.restore(&from.save());
        other.update(0.0).unwrap().states().next().unwrap().1.name().to_owned()
    };
    let (loose, bedrock) = (Pack::from_files(files(&[])), Pack::from_files(files(&[manifest()])));
    assert_eq!(state_after_restoring(&spawn(&loose), &bedrock), "a");
    let mut chained = spawn(&bedrock);
    chained.set_transition_limit(TransitionLimit::Chain);
    assert_eq!(state_after_restoring(&chained, &bedrock), "c");
}

#[test]
fn the_default_draw_serves_no_list_and_what_does_not_resolve() {
    for (listed, expected) in [
        (json!([]), 1),
        (json!(["controller.render.lost"]), 1),
        (json!([{"controller.render.lost": "0"}, {"controller.render.gone": "q.is_alive"}]), 1),
        (json!([{"controller.render.lost": "0"}, {"controller.render.gone": "q.is_baby"}]), 0),
    ] {
        let files = support::files(json!({"render_controllers": listed}), &[manifest()]);
        let mut instance = spawn(&Pack::from_files(files));
        assert_eq!(instance.update(0.0).unwrap().draws().count(), expected, "{listed}");
    }
}

#[test]
fn a_function_answers_a_built_in_query() {
    let mut registry = Registry::<bool>::with_rules(Rules::BedrockPack);
    registry.register_flag("is_baby", |is_baby, _| *is_baby).unwrap();
    let mut instance = spawn(&Pack::builder().queries(&registry).load(files(&[manifest()])));
    let draws = [false, true]
        .map(|is_baby| instance.update_with(0.0, &registry, &is_baby).unwrap().draws().count());
    assert_eq!(draws, [0, 1]);
}

#[test]
fn the_hosts_declarations_beat_every_default() {
    let names = ["q.health", "q.fuse_time", "q.property", "q.species", "v.gliding_speed_value"];
    let mut environment = Environment::new();
    for name in names {
        environment.declare(name, Declaration::any().with_default(20)).unwrap();
    }
    let script = format!("v.sum = {};", names.join(" + "));
    let files = support::files(json!({"scripts": {"pre_animation": [script]}}), &[]);
    let mut instance = spawn(&Pack::builder().environment(environment).load(files));
    let frame = instance.update(0.0).unwrap();
    assert_eq!(frame.variables().find(|(name, _)| *name == "sum"), Some(("sum", 100.into())));
}

#[test]
fn the_checker_warns_of_miscompilations_only_under_the_games_rules() {
    let check = |options, top: &[_]| {
        let scripts = json!({"scripts": {"pre_animation": ["v.x = 1;", "v.y = (v.x + 1) - v.x;"]}});
        let all = Checker::new(options).check(&support::files(scripts, top));
        let own = all.iter().filter(|each| each.code().name() == "miscompiled-molang");
        Vec::from_iter(own.map(|each| each.place().unwrap().text().to_owned()))
    };
    assert_eq!(check(Pack::builder(), &[]), [""; 0]);
    assert_eq!(check(Pack::builder(), &[manifest()]), ["(v.x + 1) - v.x"]);
    assert_eq!(check(Pack::builder().rules(Rules::Game), &[]), ["(v.x + 1) - v.x"]);
}

#[corpus::test]
fn a_variant_gives_no_horse_markings_and_moves_no_villager() {
    let pack = support::vanilla();
    let textures = |mob: &str, query| {
        let mut mob = pack.rig(mob).unwrap().spawn();
        mob.set(query, 3).unwrap();
        let frame = mob.update(0.0).unwrap();
        Vec::from_iter(frame.draws().flat_map(|draw| draw.textures())).join(" ")
    };
    for (mob, marked) in [("minecraft:horse", "whitedots"), ("minecraft:villager_v2", "savanna")] {
        assert!(!textures(mob, query::VARIANT).contains(marked), "{mob}");
        assert!(textures(mob, query::MARK_VARIANT).contains(marked), "{mob}");
    }
}
