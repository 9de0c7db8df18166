//! Which file gives a texture.

mod support;

use blockrig::{Checker, Files, Pack};
use serde_json::{Value as Json, json};
use support::{PIXEL, files};

const SET: &str = "textures/x.texture_set.json";

fn set(color: Json) -> String {
    json!({"minecraft:texture_set": {"color": color, "normal": "x_normal"}}).to_string()
}

/// A pack whose entity has the texture `textures/x`. Each image ends in its own path.
fn with(images: &[&str], set: Option<&str>) -> Files {
    let mut all = files(json!({}), &[]);
    images.iter().for_each(|path| {
        all.insert(&format!("textures/{path}"), [&PIXEL, path.as_bytes()].concat())
    });
    set.into_iter().for_each(|text| all.insert(SET, text));
    all
}

fn file(pack: &Pack, texture: &str) -> String {
    let file = pack.texture_file(texture).unwrap();
    String::from_utf8(file.strip_prefix(&PIXEL).unwrap_or(&file).into()).unwrap()
}

/// The code and the file of each diagnostic about a texture.
fn checked(files: &Files) -> Vec<String> {
    let all = Checker::default().check(files);
    let own = all.iter().filter(|each| each.code().name().ends_with("-texture"));
    own.map(|each| format!("{} {}", each.code().name(), each.file().unwrap())).collect()
}

#[test]
fn extensions_are_tried_in_the_games_order() {
    let images = ["x.tga", "x.png", "x.JPG", "x.jpeg"];
    for first in 0..images.len() {
        let all = with(&images[first..], None);
        assert!(Files::is_useful(images[first]));
        assert_eq!(checked(&all), [""; 0]);
        assert_eq!(file(&Pack::from_files(all), "textures/x"), images[first]);
    }
}

#[test]
fn a_set_names_an_image_of_its_own_pack() {
    let all = with(&["x.png", "shell.jpg"], Some(&set(json!("shell"))));
    assert_eq!(checked(&all), [""; 0]);
    let base = Pack::from_files(all);
    let over = |path| Pack::builder().base(&base).load(Files::from_iter([(path, "upper")]));
    assert_eq!(file(&base, "textures/x"), "shell.jpg");
    assert_eq!(file(&over("textures/shell.png"), "textures/x"), "shell.jpg");
    assert_eq!(file(&over("textures/x.png"), "textures/x"), "upper");
}

#[test]
fn an_unusable_set_is_passed_over_with_a_warning() {
    let warning = format!("unusable-texture {SET}");
    for text in
        [set(json!("gone")), set(json!("#12")), set(json!([0, 0, 256])), "{".into(), "{}".into()]
    {
        let all = with(&["x.png"], Some(&text));
        assert_eq!(checked(&all), [&*warning], "{text}");
        assert_eq!(file(&Pack::from_files(all), "textures/x"), "x.png");
        assert_eq!(checked(&with(&[], Some(&text))), ["missing-texture entity/x.json", &warning]);
    }
}

#[test]
#[cfg(feature = "image")]
fn a_set_may_be_one_colour() {
    for (color, expected) in [
        (json!([1, 2, 3, 4]), [1, 2, 3, 4]),
        (json!([1, 2, 3]), [1, 2, 3, 255]),
        (json!("#040102fF"), [1, 2, 255, 4]),
        (json!("#010203"), [1, 2, 3, 255]),
    ] {
        let pack = Pack::from_files(with(&[], Some(&set(color))));
        let decoded = pack.decode_texture(["textures/x"], &mut blockrig::Diagnostics::new());
        let from_file = blockrig::Texture::decode("x", &pack.texture_file("textures/x").unwrap());
        assert_eq!(decoded.unwrap().pixels(), [expected]);
        assert_eq!(from_file.unwrap().pixels(), [expected]);
    }
}

#[test]
fn accents_match_whether_they_are_composed_or_not() {
    let spellings = ["\u{e9}", "e\u{301}"];
    for (stored, asked) in spellings.into_iter().flat_map(|own| spellings.map(|other| (own, other)))
    {
        let pack = Pack::from_files(Files::from_iter([
            (format!("{stored}/manifest.json"), "{}".into()),
            (format!("{stored}/textures/{stored}.png"), "image".into()),
            (format!("{stored}/textures/{stored}2.texture_set.json"), set(json!(asked))),
            (format!("{stored}/animations/{stored}.json"), r#"{"animations": {}}"#.into()),
        ]));
        assert_eq!(file(&pack, &format!("textures/{asked}")), "image");
        assert_eq!(file(&pack, &format!("textures/{asked}2")), "image");
        assert!(pack.clips_in(&format!("animations/{asked}.json")).is_ok());
    }
}

#[test]
fn the_upper_pack_of_an_add_on_gives_a_texture_whatever_its_format() {
    let clips = r#"{"animations": {}}"#;
    let pack = Pack::from_files(Files::from_iter([
        ("a/manifest.json", "{}".to_owned()),
        ("a/animations/x.json", clips.into()),
        ("a/textures/x.tga", "lower".into()),
        ("a/textures/x.texture_set.json", set(json!("x"))),
        ("b/manifest.json", "{}".into()),
        ("b/animations/y.json", clips.into()),
        ("b/textures/x.png", "upper".into()),
    ]));
    assert_eq!(file(&pack, "textures/x"), "upper");
}
