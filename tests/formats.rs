//! The folders of GeckoLib and AzureLib, and real mods and projects.

use blockrig::anim::{Easings, Project, Timelines};
use blockrig::{Clip, Files, Geometry, Pack, Sampler};
use serde_json::{Value, json};

fn files(all: impl IntoIterator<Item = (String, Value)>) -> Files {
    all.into_iter().map(|(path, file)| (path, file.to_string())).collect()
}

fn model(bone: &str) -> Value {
    json!({"minecraft:geometry": [{"description": {"identifier": "geometry.unknown"}, "bones": [{"name": bone}]}]})
}

#[test]
fn every_layout_keeps_files_apart() {
    let folders = [["animations", "geo"], ["geckolib/animations", "geckolib/models"]];
    for root in ["assets/zoo/", "zoo/", ""] {
        for [clips, models] in folders {
            let pack = Pack::from_files(files(["bat", "owl"].into_iter().flat_map(|mob| {
                let idle = json!({"animations": {"idle": {"timeline": {"0": format!("{mob} (")}}}});
                [
                    (format!("{root}{clips}/entity/{mob}.animation.json"), idle),
                    (format!("{root}{models}/entity/{mob}.geo.json"), model(mob)),
                ]
            })));
            assert!(pack.diagnostics().is_empty(), "{}", pack.diagnostics());
            for (mob, [clips, models]) in ["bat", "owl"].into_iter().zip(folders) {
                let clips =
                    pack.clips_in(&format!("zoo:{clips}/entity/{mob}.animation.json")).unwrap();
                let (_, text) = clips.get("idle").unwrap().effects().next().unwrap();
                assert_eq!(text.name(), format!("{mob} ("));
                let geometry =
                    pack.geometry(&format!("zoo:{models}/entity/{mob}.geo.json")).unwrap();
                assert_eq!(geometry.bones()[0].name(), mob);
            }
        }
    }
}

#[test]
fn a_broken_file_answers_with_its_error() {
    let pack = Pack::from_files(Files::from_iter([
        ("zoo/geo/a.json", "{"),
        ("zoo/animations/a.json", "["),
    ]));
    assert_eq!(pack.geometry("zoo:geo/a.json").unwrap_err().file(), Some("zoo/geo/a.json"));
    assert_eq!(
        pack.clips_in("zoo:animations/a.json").unwrap_err().file(),
        Some("zoo/animations/a.json")
    );
    assert!(pack.clips_in("farm:animations/a.json").unwrap_err().file().is_none());
}

#[test]
fn the_host_gives_easings_and_says_what_timelines_are() {
    let keys = json!({"0": 0, "1": {"vector": 1, "easing": "mine"}});
    let clip = json!({"timeline": {"0": "("}, "bones": {"b": {"scale": keys}}});
    let files = files([("animations/a.json".into(), json!({"animations": {"a": clip}}))]);
    assert_eq!(Pack::from_files(files.clone()).diagnostics().len(), 2);
    let mut easings = Easings::new();
    easings.register("mine", |progress, _| progress);
    assert!(
        Pack::builder()
            .easings(easings)
            .timelines(Timelines::Text)
            .load(files)
            .diagnostics()
            .is_empty()
    );
}

/// A file whose own clips have the given length.
fn lending(name: &str, length: u8, own: &[&str], includes: &[(&str, &[&str])]) -> (String, Value) {
    let own: Value = own.iter().map(|&clip| (clip, json!({"animation_length": length}))).collect();
    let entry = |(file, clips): &(&str, _)| json!({"file_id": format!("zoo:animations/{file}.json"), "animations": clips});
    let includes: Value = includes.iter().map(entry).collect();
    (format!("assets/zoo/animations/{name}.json"), json!({"animations": own, "includes": includes}))
}

#[test]
fn own_clips_win_and_then_the_first_inclusion() {
    let base = Pack::from_files(files([lending("c", 3, &["run", "fly"], &[])]));
    let pack = Pack::builder().base(&base).load(files([
        lending("a", 1, &["idle"], &[("b", &["idle", "run", "fly"]), ("c", &["run"])]),
        lending("b", 2, &["run"], &[("c", &["fly"]), ("a", &["idle"])]),
    ]));
    assert!(pack.diagnostics().is_empty(), "{}", pack.diagnostics());
    let clips = pack.clips_in("zoo:animations/a.json").unwrap();
    assert_eq!(
        ["idle", "run", "fly"].map(|name| clips.get(name).unwrap().length()),
        [1.0, 2.0, 3.0]
    );
}

#[test]
fn bad_inclusions_are_named() {
    let pack = Pack::from_files(files([
        lending("a", 1, &["idle"], &[("a", &["spin"]), ("gone", &["run"]), ("b", &["fly"])]),
        lending("b", 1, &[], &[]),
    ]));
    assert_eq!(
        pack.diagnostics().iter().map(|found| found.message()).collect::<Vec<_>>(),
        [
            "`spin` is included in a circle through `zoo:animations/a.json`",
            "`run` is included from `zoo:animations/gone.json`, which is not loaded",
            "`zoo:animations/b.json` has no animation `fly` to include",
        ]
    );
    assert_eq!(pack.clips_in("zoo:animations/a.json").unwrap().len(), 1);
}

#[test]
fn a_chain_of_inclusions_has_a_limit() {
    let link = |at: u8| lending(&at.to_string(), 1, &[], &[(&(at - 1).to_string(), &["run"])]);
    let pack = Pack::from_files(files((1..=65).map(link).chain([lending("0", 1, &["run"], &[])])));
    let lengths =
        [64, 65].map(|at| pack.clips_in(&format!("zoo:animations/{at}.json")).unwrap().len());
    assert_eq!((lengths, pack.diagnostics().len()), ([1, 0], 1));
}

#[cfg(feature = "fs")]
#[corpus::test]
fn real_mods_and_projects_load_and_sample() {
    fn check(clips: &blockrig::json::NameMap<Clip>, geometry: &Geometry) -> usize {
        for clip in clips.values() {
            let mut sampler = Sampler::new([clip], geometry).unwrap();
            for step in 0..=16 {
                let sample = sampler.sample(clip.length() * step as f32 / 16.0);
                assert!(sample.matrices().iter().all(|own| own.is_finite()), "{}", clip.name());
            }
        }
        clips.len()
    }
    let corpus = corpus::root!();
    let pack = Pack::open(corpus.join("geckolib-examples")).unwrap();
    assert!(!pack.diagnostics().has_errors(), "{}", pack.diagnostics());
    let of_mod = pack.clip_files().map(|file| {
        let model = file.replace("animations/", "geo/").replace(".animation.", ".geo.");
        check(pack.clips_in(file).unwrap(), &pack.geometry(&model).unwrap())
    });
    let folder = Files::open(corpus.join("bettermodel")).unwrap();
    let of_projects = folder.paths().filter(|path| path.ends_with(".bbmodel")).map(|path| {
        let source = blockrig::json::Source::from_bytes(path, folder.read(path).unwrap());
        let project = Project::parse(&source).unwrap();
        check(project.clips(), project.geometry())
    });
    assert_eq!([of_mod.sum::<usize>(), of_projects.sum()], [61, 15]);
}
