//! Archives, wrapped packs, add-ons and loose files, sound and hostile.
#![cfg(all(feature = "zip", feature = "fs"))]

mod support;

use std::io::{Cursor, Write};
use std::path::PathBuf;

use blockrig::{Files, Pack};
use support::codes;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const RESOURCES: &[u8] = br#"{"modules": [{"type": "resources"}]}"#;
const BEHAVIOUR: &[u8] = br#"{"modules": [{"type": "data"}]}"#;
const WALK: &[u8] = br#"{"animations": {"walk": {}}}"#;
const SAY: &[u8] = br#"{"animations": {"say": {"timeline": {"0": "/say hi"}}}}"#;
const MODEL: &[u8] = br#"{"minecraft:geometry": [
    {"description": {"identifier": "geometry.unknown"}, "bones": [{"name": "root"}]}]}"#;

fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in entries {
        writer.start_file(*path, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Rewrites the unpacked size of every entry in the central directory.
fn claiming(size: u32, mut zip: Vec<u8>) -> Vec<u8> {
    for at in 0..zip.len() {
        if zip[at..].starts_with(b"PK\x01\x02") {
            zip[at + 24..][..4].copy_from_slice(&size.to_le_bytes());
        }
    }
    zip
}

fn load(bytes: &[u8]) -> Pack {
    Pack::from_files(Files::from_archive("x.mcpack", bytes).unwrap())
}

fn refusal(bytes: &[u8]) -> String {
    Files::from_archive("x.mcpack", bytes).unwrap_err().message().to_owned()
}

fn clip_names(pack: &Pack) -> Vec<&str> {
    pack.clips().map(|clip| clip.name()).collect()
}

fn empty_folder(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("archives").join(name);
    std::fs::remove_dir_all(&folder).ok();
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

#[test]
fn a_wrapped_pack_loads_and_findings_name_the_archive() {
    let pack = load(&zip(&[
        ("My Pack/manifest.json", RESOURCES),
        ("My Pack\\animations\\a.json", WALK),
        ("My Pack/animations/b.json", b"{"),
        ("My Pack/subpacks/low/animations/a.json", SAY),
        ("My Pack/textures/a.png", b"image"),
        ("__MACOSX/My Pack/animations/._a.json", b"junk"),
    ]));
    let files: Vec<_> = pack.diagnostics().iter().map(|found| found.file()).collect();
    assert_eq!(files, [Some("x.mcpack/My Pack/animations/b.json")]);
    assert_eq!(clip_names(&pack), ["walk"]);
    assert_eq!(*pack.texture_file("textures/a").unwrap(), *b"image");
}

#[test]
fn an_add_on_plays_its_resource_packs_whatever_its_name() {
    let resources = zip(&[("manifest.json", RESOURCES), ("animations/a.json", WALK)]);
    let behaviour = zip(&[("manifest.json", BEHAVIOUR), ("animations/a.json", SAY)]);
    let more = br#"{"animations": {"run": {}}}"#;
    let path = empty_folder("add-on").join("download");
    let entries =
        [("r.mcpack", &*resources), ("b.mcpack", &behaviour), ("z/animations/a.json", more)];
    std::fs::write(&path, zip(&entries)).unwrap();
    assert_eq!(Files::open(&path).unwrap().packs().len(), 3);
    assert_eq!(clip_names(&Pack::open(&path).unwrap()), ["walk", "run"]);
    assert_eq!(clip_names(&load(&behaviour)), ["say"]);
}

#[test]
fn a_folder_is_parted_into_its_packs() {
    let folder = empty_folder("mixed");
    let jar =
        zip(&[("assets/zoo/geo/bat.geo.json", MODEL), ("assets/zoo/models/item/a.json", b"{")]);
    for (path, bytes) in [
        ("BP/entities/a.json", &br#"{"minecraft:entity": {"animations": {"#[..]),
        ("RP/animations/a.json", WALK),
        ("RP/models/block.json", br#"{"elements": ["#),
        ("broken.json", br#"{"animations": {"a": tru"#),
        ("export.json", MODEL),
        ("package.json", b"{,"),
        ("steve/models/arm.json", MODEL),
        ("steve/models/main.json", MODEL),
        ("steve/ysm.json", b"{}"),
        ("zoo.jar", &jar),
    ] {
        std::fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
        std::fs::write(folder.join(path), bytes).unwrap();
    }
    let describe = |files| {
        let pack = Pack::from_files(files);
        let names: Vec<_> =
            pack.geometry_ids().chain(clip_names(&pack)).chain(codes(pack.diagnostics())).collect();
        names.join(" ")
    };
    let packs: Vec<_> = Files::open(&folder).unwrap().packs().into_iter().map(describe).collect();
    let steve = "models/arm.json models/main.json";
    assert_eq!(
        packs,
        ["geometry.unknown bad-json", "bad-json", "walk", steve, "zoo:geo/bat.geo.json"]
    );
    assert_eq!(describe(Files::open(folder.join("export.json")).unwrap()), "geometry.unknown");
    assert_eq!(describe(Files::open(folder.join("package.json")).unwrap()), "bad-json");
}

#[test]
fn hostile_archives_are_refused() {
    assert!(refusal(&zip(&[("a/../../b.json", WALK)])).contains("leads out"));
    assert!(refusal(&zip(&[("C:\\b.json", WALK)])).contains("leads out"));
    assert!(refusal(&zip(&[(&"a/".repeat(300), b"")])).contains("longer than"));
    assert!(refusal(&claiming(1 << 30, zip(&[("a.json", WALK)]))).contains("bytes of JSON"));
    assert!(refusal(&b"PK\x01\x02".repeat(200_000)).contains("files and folders"));
}

#[test]
fn hostile_entries_are_refused_and_the_rest_loads() {
    let only_error = |bytes: &[u8]| {
        let pack = load(bytes);
        assert_eq!(pack.diagnostics().len(), 1, "{}", pack.diagnostics());
        pack.diagnostics().to_string()
    };
    let bomb = zip(&[("animations/a.json", &vec![b' '; 1 << 20])]);
    assert!(
        only_error(&claiming(10, bomb.clone()))
            .contains("cannot read `x.mcpack/animations/a.json`")
    );
    assert!(only_error(&claiming(100 << 20, bomb)).contains("larger than"));
    assert!(only_error(&zip(&[("a.json", WALK), ("A.json", SAY)])).contains("twice"));

    let nested = (0..8).fold(zip(&[]), |inner, _| zip(&[("a.zip", &inner), ("a.json", WALK)]));
    assert!(only_error(&nested).contains("nested more than 4"));
    assert_eq!(clip_names(&load(&nested)), ["walk"]);

    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    writer.add_symlink("animations/a.json", "b.json", SimpleFileOptions::default()).unwrap();
    assert!(only_error(writer.finish().unwrap().get_ref()).contains("is a link"));
}

#[test]
fn no_damage_to_an_archive_causes_a_panic() {
    let sound = zip(&[("manifest.json", RESOURCES), ("animations/a.json", WALK)]);
    let still_plays = |&at: &usize| {
        let mut bytes = sound.clone();
        bytes[at] ^= 0xff;
        Files::from_archive("x", bytes)
            .is_ok_and(|files| Pack::from_files(files).clip("walk").is_ok())
    };
    assert!((1..sound.len()).contains(&(0..sound.len()).filter(still_plays).count()));
}

#[cfg(unix)]
#[test]
fn links_neither_loop_nor_leave_nor_fan_out() {
    use std::os::unix::fs::symlink;
    let (folder, outside) = (empty_folder("links"), empty_folder("outside"));
    std::fs::write(outside.join("a.json"), SAY).unwrap();
    std::fs::write(folder.join("walk.txt"), WALK).unwrap();
    symlink("walk.txt", folder.join("walk.json")).unwrap();
    symlink(".", folder.join("loop")).unwrap();
    symlink(&outside, folder.join("animations")).unwrap();
    let pack = Pack::open(&folder).unwrap();
    assert_eq!((clip_names(&pack), codes(pack.diagnostics())), (vec!["walk"], vec!["unreadable"]));

    for level in 0..30 {
        std::fs::create_dir(folder.join(level.to_string())).unwrap();
        for name in ["a", "b"] {
            symlink(format!("../{}", level + 1), folder.join(format!("{level}/{name}"))).unwrap();
        }
    }
    assert!(Files::open(&folder).unwrap_err().message().contains("1024 links"));
}

#[corpus::test]
fn the_corpus_is_parted_into_its_packs() {
    for (name, count) in [
        ("vanilla", 1),
        ("origins-pe", 2),
        ("ysm-default", 3),
        ("geckolib-examples", 1),
        ("ms-samples", 22),
    ] {
        let path = support::corpus(name);
        let packs = Files::open(path).unwrap().packs();
        assert_eq!(packs.len(), count, "{name}");
        for files in packs {
            assert!(!codes(Pack::from_files(files).diagnostics()).contains(&"limit"), "{name}");
        }
    }
}

#[test]
fn the_resource_packs_of_a_world_a_template_or_a_behaviour_pack_play() {
    let template = br#"{"modules": [{"type": "world_template"}]}"#;
    for top in [&template[..], BEHAVIOUR] {
        let archive = zip(&[
            ("manifest.json", top),
            ("animations/a.json", SAY),
            ("resource_packs/r/manifest.json", RESOURCES),
            ("resource_packs/r/animations/a.json", WALK),
        ]);
        assert_eq!(clip_names(&load(&archive)), ["walk"]);
        for name in ["beach.mcworld", "beach.mctemplate"] {
            assert_eq!(clip_names(&load(&zip(&[(name, &archive)]))), ["walk"]);
        }
    }
}

#[test]
fn a_repeated_entry_is_an_error_only_if_something_useful_is_lost() {
    let twice = |extension: &str, second: &[u8]| {
        let [name, other] = ["a", "~"].map(|stem| format!("{stem}.{extension}"));
        let mut archive = zip(&[("w.json", WALK), (&name, SAY), (&other, second)]);
        while let Some(at) = archive.windows(other.len()).position(|own| own == other.as_bytes()) {
            archive[at] = b'a';
        }
        let pack = load(&archive);
        assert!(pack.clip("walk").is_ok());
        codes(pack.diagnostics())
    };
    assert_eq!(twice("txt", WALK), [""; 0]);
    assert_eq!(twice("json", SAY), [""; 0]);
    assert_eq!(twice("json", WALK), ["unreadable"]);
    assert_eq!(twice("png", WALK), ["unreadable"]);
}

#[test]
fn a_file_that_another_hides_by_case_is_named() {
    let pack = load(&zip(&[
        ("p/textures/A.png", b"1"),
        ("p/textures/a.png", b"2"),
        ("p/manifest.json", RESOURCES),
    ]));
    assert!(pack.diagnostics().to_string().contains("cannot read `x.mcpack/p/textures/A.png`"));
    assert_eq!(*pack.texture_file("textures/a").unwrap(), *b"2");

    let folder = empty_folder("cases");
    std::fs::write(folder.join("A.json"), SAY).unwrap();
    std::fs::write(folder.join("a.json"), WALK).unwrap();
    let is_case_sensitive = folder.read_dir().unwrap().count() == 2;
    let pack = Pack::open(&folder).unwrap();
    assert_eq!(clip_names(&pack), ["walk"]);
    assert_eq!(pack.diagnostics().to_string().contains("A.json"), is_case_sensitive);
}

#[cfg(unix)]
#[test]
fn a_link_to_nothing_is_reported_where_a_pack_could_have_used_it() {
    let folder = empty_folder("dangling");
    std::fs::write(folder.join("walk.json"), WALK).unwrap();
    for name in ["animations", "run.json", "latest.log", ".cache"] {
        std::os::unix::fs::symlink("nowhere", folder.join(name)).unwrap();
    }
    let pack = Pack::open(&folder).unwrap();
    assert_eq!(
        (clip_names(&pack), codes(pack.diagnostics())),
        (vec!["walk"], vec!["unreadable"; 2])
    );
    let said = pack.diagnostics().to_string();
    assert!(said.contains("dangling/animations`") && said.contains("dangling/run.json`"), "{said}");
}

#[test]
fn an_unsupported_compression_is_named() {
    let mut archive = zip(&[("animations/a.json", WALK)]);
    let record = archive.windows(4).position(|start| start == b"PK\x01\x02").unwrap();
    for method in [8, record + 10] {
        archive[method] = 12;
    }
    assert!(load(&archive).diagnostics().to_string().contains("its compression, Bzip2, is not"));
}

#[test]
fn a_json_schema_is_no_definition() {
    let schema = br#"{"$schema": "http://json-schema.org/draft-07/schema#", "type": "object"}"#;
    let with_schema = br#"{"$schema": "entity.schema.json", "format_version": "1.10.0"}"#;
    let part = br#"{"definitions": {"clip": {"type": "object"}}}"#;
    let pack = load(&zip(&[
        ("entity/a.json", schema),
        ("entity/b.json", with_schema),
        ("animations/c.json", part),
    ]));
    let files: Vec<_> = pack.diagnostics().iter().map(|error| error.file()).collect();
    assert_eq!(files, [Some("x.mcpack/entity/b.json")]);
}

#[test]
fn a_subpack_is_chosen_within_an_archive() {
    let manifest = br#"{"subpacks": [{"folder_name": "low"}]}"#;
    let entries = [
        ("manifest.json", &manifest[..]),
        ("animations/a.json", WALK),
        ("subpacks\\low\\animations\\a.json", SAY),
    ];
    let add_on = Files::from_archive("x.mcaddon", zip(&[("r.mcpack", &zip(&entries))])).unwrap();
    let pack = Pack::builder().subpack("low").load(add_on);
    assert_eq!(clip_names(&pack), ["say"]);
    let file = pack.clip("say").unwrap().place().source().name();
    assert_eq!(file, "x.mcaddon/r.mcpack/subpacks/low/animations/a.json");
}

#[test]
fn an_archive_that_a_host_inserts_counts_as_a_folder() {
    let mut files = Files::new();
    for (path, bytes) in [("a.MCPACK", zip(&[("entity/a.json", b"{}")])), ("b.zip", vec![1, 2])] {
        assert!(Files::is_archive(path));
        files.insert_archive(path, bytes);
    }
    assert_eq!(&*files.read("a.MCPACK/entity/a.json").unwrap(), b"{}");
    assert!(files.read("b.zip").is_err() && !Files::is_archive("entity/a.json"));
}
