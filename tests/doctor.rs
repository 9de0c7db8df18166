//! Attachments in packs, and the doctor.

use blockrig::controller::attachments::Conditions;
use blockrig::{Files, Pack};

const GEOMETRY: (&str, &str) = (
    "data/fox/attachment/geo/tail.geo.json",
    r#"{"geometry.tail": {"bones": [{"name": "tail"}]}}"#,
);
const DEFINITION: &str = r#"{"geometry": "tail", "animations": {"hurt": {"animation": "tail"}}}"#;
const CLIPS: &str = r#"{"animations": {"wag": {"timeline": {"0": "v.a = q.wingspan;"},
"bones": {"tail": {"rotation": ["q.anim_time + q.life_tme", 0, 0]}}}}}"#;

fn pack() -> Pack {
    let base = Pack::from_files(Files::from_iter([
        GEOMETRY,
        ("data/fox/attachment/tail.json", DEFINITION),
        ("data/fox/attachment/animations/tail.animation.json", "hidden by the pack above"),
    ]));
    Pack::builder().base(&base).load(Files::from_iter([
        ("data/fox/attachment/animations/tail.animation.json", CLIPS),
        ("data/fox/attachment/ears/left.json", "{"),
    ]))
}

#[test]
fn files_come_from_the_highest_pack() {
    assert_eq!(pack().attachment_ids(), ["fox:ears/left", "fox:tail"]);
    let tail = pack().attachment("fox:tail", &Conditions::new()).unwrap();
    assert_eq!((tail.clips()[0].name(), tail.diagnostics().len()), ("wag", 0));
}

#[test]
fn an_attachment_that_does_not_load_says_why() {
    let error = |id| pack().attachment(id, &Conditions::new()).unwrap_err();
    assert_eq!(error("tail").hint(), Some("did you mean `fox:tail`?"));
    assert_eq!(error("fox:ears/left").code().name(), "bad-json");
}

#[test]
fn the_doctor_checks_every_definition_and_its_queries() {
    let mut conditions = Conditions::new();
    conditions.register_flag("pheno:mood");
    let diagnostics = Vec::from_iter(pack().doctor(&conditions));
    let found: Vec<_> =
        diagnostics.iter().map(|one| (one.code().name(), one.definition())).collect();
    let unknown = ("unknown-query", Some("fox:tail"));
    assert_eq!(
        found,
        [("replaced-condition", None), ("bad-json", Some("fox:ears/left")), unknown, unknown]
    );
    assert_eq!(diagnostics[2].place().unwrap().text(), "q.wingspan");
    assert_eq!(diagnostics[3].place().unwrap().text(), "q.life_tme");
    assert!(diagnostics[3].hint().unwrap().contains("`life_time`"));
}
