//! Small packs that ask for very much work.

mod support;

use blockrig::{Checker, Crowd, Files, Pack};
use serde_json::{Value as Json, json};
use support::{clips, controllers, files, render_controllers};

fn object(count: usize, member: impl Fn(usize) -> (String, Json)) -> Json {
    Json::Object((0..count).map(member).collect())
}

fn bones(count: usize) -> Json {
    json!({"bones": Vec::from_iter((0..count).map(|bone| json!({"name": format!("b{bone}")})))})
}

fn timeline(events: usize, event: Json) -> Json {
    object(events, |index| (format!("{}", index as f64 / events as f64), event.clone()))
}

fn long_script() -> Json {
    json!("v.a = v.a * v.b + 1;".repeat(1000))
}

#[track_caller]
fn assert_refused(files: Files, cause: &str) {
    let pack = Pack::from_files(files);
    let mut limits = pack.diagnostics().iter().filter(|found| found.code().name() == "limit");
    assert!(
        limits.any(|found| found.message().contains(cause)),
        "{:?}",
        pack.diagnostics().iter().next()
    );
}

#[test]
fn clips_times_geometries() {
    let models = object(200, |index| (format!("geometry.g{index}"), bones(1)));
    let geometry = object(200, |index| (format!("g{index}"), json!(format!("geometry.g{index}"))));
    let all = object(2000, |index| (format!("c{index}"), json!({"bones": {"b0": {"scale": 2}}})));
    let scripts = json!({"animate": Vec::from_iter((0..2000).map(|index| format!("c{index}")))});
    let others = [("models/g.json", models), clips(all)];
    let entity = json!({"geometry": geometry, "scripts": scripts});
    assert_refused(files(entity, &others), "too large to link");
}

/// Entities that each play `big`, after a script that depends on their number.
fn herd(count: usize, big: Json, script: impl Fn(usize) -> String) -> Files {
    let mut all = files(json!({}), &[clips(json!({"big": big}))]);
    for index in 0..count {
        let own = json!({
            "identifier": format!("a:e{index}"),
            "geometry": {"default": "geometry.x"},
            "animations": {"a": "big"},
            "scripts": {"pre_animation": [script(index)], "animate": ["a"]},
        });
        let entity = json!({"minecraft:client_entity": {"description": own}});
        all.insert(&format!("entity/{index}.json"), entity.to_string());
    }
    all
}

#[test]
fn a_clip_is_compiled_once_for_all_the_entities_that_share_it() {
    let keys = object(1000, |key| (key.to_string(), json!([format!("v.size + {key}"), 0, 0])));
    let big =
        json!({"timeline": timeline(10, long_script()), "bones": {"body": {"position": keys}}});
    // The entities keep `v.size` in different places.
    let script = |index| {
        let others: String = (0..index % 7).map(|other| format!("v.x{other} = -1;")).collect();
        format!("{others} v.size = {index};")
    };
    let pack = Pack::from_files(herd(1000, big, script));
    assert!(!pack.diagnostics().has_errors(), "{:?}", pack.diagnostics().errors().next());
    for index in [0, 1, 6, 999] {
        let mut mob = pack.rig(&format!("a:e{index}")).unwrap().spawn();
        mob.update(0.0).unwrap();
        let pose = mob.update(2.0).unwrap().bone_pose("body").unwrap();
        assert_eq!(pose.position.x, index as f32 + 2.0);
    }
}

#[test]
fn entities_that_declare_a_name_otherwise_each_read_their_own() {
    let big =
        json!({"bones": {"body": {"position": ["q.species == 'a:e1'", "v.kind == 'cat'", 0]}}});
    let pack = Pack::from_files(herd(3, big, |index| {
        format!("v.kind = '{}';", ["dog", "dog", "cat"][index])
    }));
    let position = |index| {
        let mut mob = pack.rig(&format!("a:e{index}")).unwrap().spawn();
        mob.update(0.0).unwrap().bone_pose("body").unwrap().position.to_array()
    };
    assert_eq!([0, 1, 2].map(position), [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
}

#[test]
fn entities_times_the_effects_of_a_shared_clip() {
    let big = json!({"timeline": timeline(20_000, json!("/say"))});
    assert_refused(herd(400, big, |_| "0".into()), "too large to link this entity too");
}

#[test]
fn empty_definitions_count_for_the_memory_that_they_take() {
    let empty = object(200_000, |index| (index.to_string(), json!({})));
    assert_refused(files(json!({}), &[clips(empty)]), "too large to read");
}

#[test]
fn the_packs_of_an_add_on_share_one_set_of_limits() {
    let manifest = support::manifest("resources").to_string();
    let packs = |count| {
        Files::from_iter((0..count).map(|index| (format!("{index}/manifest.json"), &manifest)))
    };
    assert!(Checker::default().check(&packs(100)).is_empty());
    let refusals = Checker::default().check(&packs(10_000));
    assert_eq!(support::codes(&refusals), ["limit"]);
}

#[test]
fn a_long_string_that_is_handed_to_a_query_spends_budget() {
    let asking = |name: &str| {
        let script = format!("loop(1000, {{ v.y = q.get_default_bone_pivot('{name}', 1); }});");
        let pack = Pack::from_files(files(json!({"scripts": {"pre_animation": [script]}}), &[]));
        let rig = pack.rig(pack.entities().next().unwrap().identifier()).unwrap();
        rig.spawn().update(0.0).unwrap();
        support::codes(&rig.warnings())
    };
    assert!(asking("body").is_empty());
    assert_eq!(asking(&"a".repeat(100_000)), ["budget-spent"]);
}

#[test]
fn heirs_times_a_base() {
    let heirs = object(20_000, |index| (format!("geometry.h{index}:geometry.base"), json!({})));
    let base = json!({"geometry.base": bones(16_000)});
    assert_refused(
        files(json!({}), &[("models/a.json", base), ("models/b.json", heirs)]),
        "resolve this geometry",
    );
}

#[test]
fn render_controllers_times_bones_times_patterns() {
    let patterns = Vec::from_iter((0..100).map(|index| json!({format!("*x{index}*"): true})));
    let entity =
        json!({"geometry": {"default": "geometry.big"}, "render_controllers": vec!["r"; 5000]});
    let others = [
        ("models/a.json", json!({"geometry.big": bones(4000)})),
        render_controllers(json!({"r": {"part_visibility": patterns}})),
    ];
    assert_refused(files(entity, &others), "too large to link");
}

#[test]
fn render_controllers_times_spliced_arrays() {
    let arrays = |name: &str| json!({"arrays": {"textures": {"array.a": vec![name; 200], "array.b": vec!["array.a"; 200]}}});
    let many = object(400, |index| (format!("r{index}"), arrays("texture.default")));
    assert_refused(files(json!({}), &[render_controllers(many)]), "too large to read");
    let long = json!({"r": arrays(&format!("texture.{}", "a".repeat(5000)))});
    assert_refused(files(json!({}), &[render_controllers(long)]), "elements in all");
}

#[test]
fn players_times_scripts() {
    let playing = |name: &str| json!({"states": {"default": {"animations": vec![name; 100]}}});
    let others = [
        clips(json!({"big": {"loop": true, "timeline": timeline(2, long_script())}})),
        controllers(json!({"outer": playing("inner"), "inner": playing("big")})),
    ];
    assert_refused(files(json!({"scripts": {"animate": ["outer"]}}), &others), "too much at once");
}

#[test]
fn floods_of_findings_are_counted() {
    let broken = object(30_000, |index| (format!("a{index}"), json!(1)));
    assert_refused(files(json!({}), &[clips(broken)]), "20000 more diagnostics are left out");

    let name = |index| format!("animation.{}{index:06}", "x".repeat(100));
    let defined = object(5000, |index| (name(index), json!({})));
    let missing = object(12_000, |index| (format!("a{index}"), json!(name(index + 5000))));
    assert_refused(
        files(json!({"animations": missing}), &[clips(defined)]),
        "2000 more diagnostics",
    );
}

#[test]
fn heavy_files_and_long_names() {
    let heavy = files(json!({}), &[clips(json!({"a": {"note": "x".repeat(3 << 20)}}))]);
    assert!(Pack::builder().scale_limits(2).load(heavy.clone()).clip("a").is_ok());
    assert_refused(heavy, "holds too much");
    assert_refused(files(json!({}), &[clips(json!({"x".repeat(600): {}}))]), "name is longer");
}

#[test]
fn one_update_has_only_so_many_scripts_and_effects() {
    let clip = json!({
        "loop": true,
        "animation_length": 1,
        "timeline": timeline(2000, json!("v.runs = v.runs + 1;")),
        "sound_effects": timeline(2000, json!({"effect": "a"})),
    });
    let entity = json!({"scripts": {"pre_animation": "v.runs = 0;", "animate": vec!["noisy"; 4]}});
    let rig =
        Pack::from_files(files(entity, &[clips(json!({"noisy": clip}))])).rig("test:x").unwrap();
    let (mut lone, mut crowd) = (rig.spawn(), Crowd::new());
    let members = [(); 3].map(|()| crowd.spawn(&rig));
    lone.update(0.0).unwrap();
    [0.0, 100.0].into_iter().for_each(|dt| crowd.update(dt).unwrap());
    for frame in
        members.map(|member| crowd.frame(member).unwrap()).into_iter().chain(lone.update(100.0))
    {
        assert_eq!(frame.effects().count(), 4096);
        assert!(frame.variables().any(|found| found == ("runs", 4095.0.into())));
    }
}

#[test]
fn a_sampler_bounds_the_molang_of_a_whole_pose() {
    let spin = "loop(1e9, { v.passes = (v.passes ?? 0) + 1; });";
    let clip = json!({"bones": {"head": {"rotation": [spin, 0, 0]}}});
    let all = (0..20).map(|number| (format!("animation.a{number}"), clip.clone())).collect();
    let pack = Pack::from_files(support::files(json!({}), &[support::clips(all)]));
    let geometry = pack.geometry("geometry.x").unwrap();
    let mut sampler = blockrig::Sampler::new(pack.clips(), &geometry).unwrap();
    sampler.molang_mut().set_budget(100);
    for passes in [400, 800] {
        sampler.sample(0.0);
        assert_eq!(sampler.molang().get("v.passes"), Some(passes.into()));
    }
}
