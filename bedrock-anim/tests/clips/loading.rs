//! The ways in: `parse`, which stops at an error, and the loader, which does not.

use bedrock_anim::geometry::GeometrySet;
use bedrock_anim::{Clip, Diagnostics, Geometry, Loader, Source, codes};
use serde_json::json;

fn file(text: impl ToString) -> Source {
    Source::new("f.json", text.to_string())
}

fn names(found: &Diagnostics) -> Vec<&str> {
    found.iter().map(|found| found.code().name()).collect()
}

#[test]
fn a_misspelt_clip_is_an_error_that_suggests_the_right_one() {
    let source = file(json!({"animations": {"animation.crab.wave": {}}}));
    assert_eq!(
        Clip::parse_named(&source, "animation.crab.WAVE").unwrap().name(),
        "animation.crab.wave"
    );
    let error = Clip::parse_named(&source, "animation.crab.wav").unwrap_err();
    assert_eq!((error.code(), error.file()), (codes::UNKNOWN_NAME, Some("f.json")));
    assert!(error.hint().unwrap().contains("animation.crab.wave"));
}

#[test]
fn broken_json_is_one_error_for_each_file() {
    let (mut loader, source) = (Loader::new(), file("{"));
    assert!(loader.clips(&source).is_empty());
    assert!(loader.geometry(&source).is_none() && loader.project(&source).is_none());
    assert_eq!(loader.diagnostics().errors().count(), 3);

    let (mut set, mut found) = (GeometrySet::new(), Diagnostics::new());
    set.add(&source, &mut found);
    assert_eq!((set.identifiers().len(), found.errors().count()), (0, 1));
}

#[test]
fn a_geometry_comes_with_its_warnings() {
    let mut loader = Loader::new();
    let source = file(json!({"geometry.g": {"bones": [{"name": "a", "parent": "lost"}]}}));
    assert_eq!(loader.geometry(&source).unwrap().bones().len(), 1);
    assert_eq!(names(loader.diagnostics()), ["unknown-parent-bone"]);
}

#[test]
fn a_geometry_that_fails_gives_the_error_of_parse_once() {
    for text in [
        json!([]),
        json!({}),
        json!({"geometry.g": {"bones": 1}}),
        json!({"geometry.g:geometry.lost": {}}),
    ] {
        let (mut loader, source) = (Loader::new(), file(&text));
        assert!(loader.geometry(&source).is_none(), "{text}");
        let errors = Vec::from_iter(loader.diagnostics().errors().map(ToString::to_string));
        assert_eq!(errors, [Geometry::parse(&source).unwrap_err().to_string()]);
    }
}
