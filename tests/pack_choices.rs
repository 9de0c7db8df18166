//! Which of a pack's files play: engine versions and subpacks.

mod support;

use blockrig::{Checker, Diagnostics, Files, Pack};
use serde_json::{Value as Json, json};

fn manifest(version: Json, subpacks: &[&str]) -> String {
    let subpacks = Vec::from_iter(subpacks.iter().map(|folder| json!({"folder_name": folder})));
    let mut manifest = support::manifest("resources");
    if !version.is_null() {
        manifest["header"]["min_engine_version"] = version;
    }
    manifest["subpacks"] = subpacks.into();
    manifest.to_string()
}

/// A pack in `folder` with a file for `test:x` of each version, which is named after that version.
fn versioned(folder: &str, cap: Json, versions: &[&str]) -> Vec<(String, String)> {
    let entities = versions.iter().map(|&version| {
        let mut description = json!({"identifier": "test:x"});
        if version != "none" {
            description["min_engine_version"] = version.into();
        }
        let entity = json!({"minecraft:client_entity": {"description": description}});
        (format!("{folder}entity/{version}.json"), entity.to_string())
    });
    entities.chain([(format!("{folder}manifest.json"), manifest(cap, &[]))]).collect()
}

fn chosen(pack: &Pack) -> String {
    let file = pack.rig("test:x").unwrap().entity().place().source().name().to_owned();
    file.replace("entity/", "").replace(".json", "")
}

const VERSIONS: &[&str] = &["1.100.0", "1.20.0", "1.20.10", "1.9.0", "none"];

#[test]
fn the_highest_version_that_is_not_above_the_packs_wins() {
    for (cap, versions, expected) in [
        (json!([1, 20, 0]), VERSIONS, "1.20.0"),
        (json!("1.20.9"), VERSIONS, "1.20.0"),
        (json!([1, 8, 0]), VERSIONS, "none"),
        (json!([1, 8, 0]), &VERSIONS[..4], "1.9.0"),
        (Json::Null, VERSIONS, "1.100.0"),
    ] {
        let pack = Pack::from_files(Files::from_iter(versioned("", cap.clone(), versions)));
        assert_eq!(chosen(&pack), expected, "{cap}");
    }
}

#[test]
fn the_top_pack_caps_its_bases_and_still_replaces_them() {
    let base = Pack::from_files(Files::from_iter(versioned("", json!([1, 20, 0]), VERSIONS)));
    for (cap, versions, expected) in [
        (json!([1, 10, 0]), &[][..], "1.9.0"),
        (json!([1, 21, 0]), &[], "1.20.10"),
        (Json::Null, &[], "1.100.0"),
        (json!([1, 21, 0]), &["1.2.0"], "top/1.2.0"),
        (json!([1, 21, 0]), &["2.0.0"], "top/2.0.0"),
    ] {
        let top = versioned("top/", cap.clone(), versions);
        let stacked = Pack::builder().base(&base).load(Files::from_iter(top.clone()));
        assert_eq!(chosen(&stacked), expected, "{cap}");

        let clips = ("top/animations/a.json".to_owned(), r#"{"animations": {}}"#.to_owned());
        let add_on =
            versioned("a/", json!([1, 20, 0]), VERSIONS).into_iter().chain(top).chain([clips]);
        assert_eq!(
            chosen(&Pack::from_files(add_on.collect())).replace("a/", ""),
            expected,
            "{cap}"
        );
    }
    assert_eq!(chosen(&base), "1.20.0");
}

#[test]
fn a_broken_file_fails_the_rig_only_if_it_would_have_won() {
    for (version, has_errors) in [("1.15.0", true), ("1.30.0", false), ("1.5.0", false)] {
        let description = json!({"identifier": "test:x", "min_engine_version": version, "scripts": {"scale": "("}});
        let mut files = Files::from_iter(versioned("", json!([1, 20, 0]), &["1.10.0"]));
        files.insert(
            "entity/z.json",
            json!({"minecraft:client_entity": {"description": description}}).to_string(),
        );
        assert_eq!(
            Pack::from_files(files).rig("test:x").unwrap().diagnostics().has_errors(),
            has_errors
        );
    }
}

fn with_subpacks() -> Files {
    let clips = |names: &[&str]| {
        json!({"animations": Json::from_iter(names.iter().map(|name| (*name, json!({}))))})
            .to_string()
    };
    let manifest = manifest(json!([1, 21, 0]), &["lean", "Rich", "empty", "lean"]);
    Files::from_iter([
        ("p/manifest.json", manifest.clone()),
        ("p/animations/kept.json", clips(&["kept"])),
        ("p/animations/x.json", clips(&["a", "b"])),
        ("p/textures/x.tga", "own".into()),
        ("p/subpacks/lean/animations/X.json", clips(&["a"])),
        ("p/subpacks/lean/animations/more.json", clips(&["more"])),
        ("p/subpacks/lean/textures/x.png", "lean".into()),
        ("p/subpacks/rich/manifest.json", manifest),
        ("p/subpacks/rich/animations/kept.json", "{".into()),
        ("p/subpacks/unlisted/animations/kept.json", "[".into()),
    ])
}

fn files_of(diagnostics: &Diagnostics) -> Vec<&str> {
    diagnostics.errors().filter_map(|error| error.file()).collect()
}

#[test]
fn a_subpack_replaces_whole_files_and_adds_others() {
    for (folder, clips, texture, errors) in [
        (None, "a b kept", "own", &[][..]),
        (Some("lean"), "a kept more", "lean", &[]),
        (Some("RICH"), "a b", "own", &["p/subpacks/rich/animations/kept.json"]),
        (Some("empty"), "a b kept", "own", &[]),
        (Some("unlisted"), "a b kept", "own", &[]),
    ] {
        let pack =
            folder.into_iter().fold(Pack::builder(), |builder, folder| builder.subpack(folder));
        let pack = pack.load(with_subpacks());
        let mut names = Vec::from_iter(pack.clips().map(|clip| clip.name()));
        names.sort_unstable();
        assert_eq!(
            (&*names.join(" "), &*files_of(pack.diagnostics())),
            (clips, errors),
            "{folder:?}"
        );
        assert_eq!(*pack.texture_file("textures/x").unwrap(), *texture.as_bytes());
        assert_eq!(Vec::from_iter(pack.subpacks()), ["lean", "Rich", "empty"]);
    }
}

#[test]
fn the_checker_looks_at_every_subpack_and_reports_each_fault_once() {
    let mut files = with_subpacks();
    files.insert("p/animations/bad.json", "{");
    let description = json!({"identifier": "test:x", "animations": {"b": "b"}});
    files.insert(
        "p/entity/x.json",
        json!({"minecraft:client_entity": {"description": description}}).to_string(),
    );
    let found = Checker::default().check(&files);
    assert_eq!(files_of(&found), ["p/animations/bad.json", "p/subpacks/rich/animations/kept.json"]);
    let unknown = found.iter().filter(|each| each.code().name() == "unknown-animation");
    let hints = Vec::from_iter(unknown.map(|each| each.hint().unwrap().split(';').next().unwrap()));
    assert_eq!(hints, ["with the subpack `lean`"]);
}

#[test]
fn the_checker_stops_at_a_great_many_subpacks() {
    let folders = Vec::from_iter((0..200).map(|number| number.to_string()));
    for (count, codes) in [(100, &[][..]), (folders.len(), &["limit"])] {
        let manifest =
            manifest(Json::Null, &Vec::from_iter(folders[..count].iter().map(String::as_str)));
        assert_eq!(
            support::codes(
                &Checker::default().check(&Files::from_iter([("manifest.json", manifest)]))
            ),
            codes
        );
    }
}
