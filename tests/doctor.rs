//! Attachments in packs, and the doctor.

use blockrig::controller::attachments::Conditions;
use blockrig::{Checker, Diagnostics, Files, Pack};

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
    let [plain, molang] = ["missing-texture", "not-in-townstead"].map(|code| (code, unknown.1));
    let torn = ("bad-json", Some("fox:ears/left"));
    assert_eq!(found, [("replaced-condition", None), torn, unknown, unknown, plain, molang]);
    assert_eq!(diagnostics[2].place().unwrap().text(), "q.wingspan");
    assert_eq!(diagnostics[3].place().unwrap().text(), "q.life_tme");
    assert!(diagnostics[3].hint().unwrap().contains("`life_time`"));
}

#[test]
fn the_example_pack_has_only_a_note_on_its_molang() {
    let mut conditions = Conditions::new();
    conditions.register_flag("game:in_rain");
    let files = Files::open(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/fox")).unwrap();
    let diagnostics = Checker::default().with_conditions(conditions).check(&files);
    assert!(
        diagnostics.iter().map(|one| one.code().name()).eq(["not-in-townstead"]),
        "{diagnostics}"
    );
}

#[test]
fn points_and_textures_come_from_the_pack_and_its_bases() {
    let base = Pack::from_files(Files::from_iter([
        GEOMETRY,
        ("data/fox/attachment/textures/fur.png", ""),
        ("data/fox/attachment_point/a.json", r#"{"bone": "hidden", "tags": ["stump"]}"#),
        ("data/cat/attachment_point/b.json", r#"{"bone": "hip", "tags": ["stump"]}"#),
    ]));
    let definition =
        r#"{"geometry": "tail", "texture": "fur", "emissive": "gone", "target": {"tag": "stump"}}"#;
    let pack = Pack::builder().base(&base).load(Files::from_iter([
        ("data/fox/attachment/tail.json", definition),
        ("data/fox/attachment_point/a.json", r#"{"bone": "rump", "tags": ["stump"], "mirror": 1}"#),
    ]));
    let mut diagnostics = Diagnostics::new();
    let points = pack.attachment_points(&mut diagnostics);
    let mounts = pack.attachment("fox:tail", &Conditions::new()).unwrap().mounts(&points, None);
    assert!(mounts.iter().map(|mount| mount.anchor()).eq(["hip", "rump"]));
    assert_eq!(diagnostics.len(), 1);

    let diagnostics = pack.doctor(&Conditions::new());
    let found = diagnostics.iter().map(|one| (one.code().name(), one.definition().unwrap()));
    assert!(found.eq([("wrong-type", "fox:a"), ("missing-texture", "fox:tail")]), "{diagnostics}");
}

#[test]
fn a_pack_of_points_alone_is_checked() {
    let files = Files::from_iter([("data/fox/attachment_point/a.json", r#"{"offset": 1}"#)]);
    assert!(
        Checker::default().check(&files).iter().map(|one| one.code().name()).eq(["wrong-type"])
    );
}

#[test]
fn a_definition_outside_its_pack_is_not_read_as_clips() {
    let diagnostics =
        Checker::default().check(&Files::from_iter([("attachment/a.json", DEFINITION)]));
    assert!(diagnostics.iter().map(|one| one.code().name()).eq(["no-pack"]), "{diagnostics}");
}
