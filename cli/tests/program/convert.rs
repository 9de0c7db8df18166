//! `convert`.

use std::fs;

use serde_json::json;

use super::{Folder, quietly};

/// One pixel.
const TGA: [u8; 22] = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, 8, 9, 9, 9, 255];

/// With a project whose textures have these names and links, and the picture `art/skin.tga`.
fn folder(textures: &[(&str, &str)]) -> Folder {
    let textures = textures.iter().map(|(name, link)| json!({"name": name, "relative_path": link}));
    let project = json!({"meta": {"format_version": "5.0"}, "outliner": [{"name": "body"}],
        "animations": [{"name": "idle"}], "textures": Vec::from_iter(textures)});
    let folder = Folder::with(&[("crab.bbmodel", &project.to_string()), ("art/skin.tga", "")]);
    fs::write(folder.0.path().join("art/skin.tga"), TGA).unwrap();
    folder
}

fn listing(folder: &Folder, path: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.0.path().join(path)).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|own| own.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn it_writes_the_files_and_each_texture_as_a_png() {
    let folder = folder(&[("../skin", "art/skin.tga"), ("lost", "art/lost.png")]);
    folder.run("convert crab.bbmodel -o out/new").assert_says(0, "`art/lost.png`");
    assert_eq!(listing(&folder, "out"), ["new"]);
    assert_eq!(listing(&folder, "out/new"), ["crab.animation.json", "crab.geo.json", "skin.png"]);
    assert!(fs::read(folder.0.path().join("out/new/skin.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_linked_png_that_is_in_its_place_stays_and_no_other_file_replaces_it() {
    let first = folder(&[("skin", "art/skin.tga")]);
    assert_eq!(first.run("convert crab.bbmodel -o ."), quietly(""));
    let with_png = |textures| {
        let folder = folder(textures);
        fs::copy(first.0.path().join("skin.png"), folder.0.path().join("skin.png")).unwrap();
        folder
    };
    assert_eq!(with_png(&[("skin", "skin.png")]).run("convert crab.bbmodel -o ."), quietly(""));

    let clash = with_png(&[("skin", "art/skin.tga"), ("coat", "skin.png")]);
    clash.run("convert crab.bbmodel -o art/new/../..").assert_says(2, "would overwrite `skin.png`");
    assert_eq!(listing(&clash, "."), ["art", "crab.bbmodel", "skin.png"]);
}

#[test]
#[cfg(unix)]
fn the_project_is_not_overwritten_through_a_link() {
    let folder = folder(&[]);
    let path = |name| folder.0.path().join(name);
    let project = fs::read(path("crab.bbmodel")).unwrap();
    fs::rename(path("crab.bbmodel"), path("art/crab.animation.json")).unwrap();
    std::os::unix::fs::symlink("art/crab.animation.json", path("crab.bbmodel")).unwrap();
    std::os::unix::fs::symlink("art", path("out")).unwrap();
    folder.run("convert crab.bbmodel -o out").assert_says(2, "would overwrite");
    assert_eq!(fs::read(path("crab.bbmodel")).unwrap(), project);
    assert_eq!(listing(&folder, "art"), ["crab.animation.json", "skin.tga"]);
}

#[test]
fn a_file_that_is_no_project_writes_nothing() {
    let folder = Folder::with(&[("a.json", "{}")]);
    folder.run("convert a.json -o out").assert_says(1, "meta");
    assert_eq!(listing(&folder, "."), ["a.json"]);
}
