//! `blockrig check`.

use super::Folder;

const DOUBTFUL: &str = r#"{"animations": {
"a": {"bones": {"head": {"rotation": ["2 * q.anim_tme", 0, 0]}}},
"b": {"blend_weight": "q.anim_tme",}
}}"#;
const BROKEN: &str = r#"{"animations": {"c": {"blend_weight": "4(2 + 1)"}}}"#;

fn packs() -> Folder {
    Folder::with(&[("doubtful/animations/a.json", DOUBTFUL), ("broken/animations/c.json", BROKEN)])
}

#[test]
fn findings_are_grouped_with_a_caret_in_the_molang_and_a_summary() {
    let outcome = packs().run("check doubtful");
    let wanted = r#"warning[unknown-query]: `query.anim_tme` is unknown, and reads 0
 --> doubtful/animations/a.json:2:44
  |
2 | …: {"bones": {"head": {"rotation": ["2 * q.anim_tme", 0, 0]}}},
  |                                          ^^^^^^^^^^
  |
  = note: in a
  = help: did you mean `anim_time`?
also at doubtful/animations/a.json:3:24

checked 1 pack: 0 errors, 2 warnings, 1 note (--notes shows them)
"#;
    assert_eq!((outcome.status, &*outcome.out, &*outcome.err), (0, wanted, ""));
    assert!(packs().run("check doubtful --notes").out.contains("note[trailing-comma]"));
}

#[test]
fn the_status_follows_errors_and_denied_warnings() {
    for (arguments, status) in [
        ("doctor broken", 1),
        ("check broken --allow bad-molang", 1),
        ("check doubtful --deny-warnings", 1),
        ("check doubtful --deny-warnings --allow unknown-query", 0),
        ("check doubtful --allow unknown-qery", 2),
        ("check nowhere", 2),
    ] {
        assert_eq!(packs().run(arguments).status, status, "{arguments}");
    }
}

#[test]
fn json_has_every_finding_ungrouped() {
    let out = packs().run("check --json doubtful broken").out;
    let row = |line| {
        let found: serde_json::Value = serde_json::from_str(line).unwrap();
        ["severity", "code", "file", "line", "column"]
            .map(|key| found[key].to_string().replace('"', ""))
            .join(" ")
    };
    let wanted = [
        "warning unknown-query doubtful/animations/a.json 2 44",
        "warning unknown-query doubtful/animations/a.json 3 24",
        "note trailing-comma doubtful/animations/a.json 3 35",
        "error bad-molang broken/animations/c.json 1 41",
    ];
    assert_eq!(out.lines().map(row).collect::<Vec<_>>(), wanted);
}

#[test]
fn a_path_with_nothing_to_check_fails_and_is_named() {
    let folder = Folder::with(&[
        ("hollow/notes.txt", ""),
        ("package.json", "{}"),
        ("a.animation.json", r#"{"format_version": "1.8.0"}"#),
        ("textures/manifest.json", "{}"),
    ]);
    for (path, code) in
        [("hollow", "no-pack"), ("package.json", "no-pack"), ("a.animation.json", "missing-field")]
    {
        let outcome = folder.run(&format!("check {path}"));
        assert!(
            outcome.status == 1 && outcome.out.contains(code) && outcome.out.contains(path),
            "{outcome:#?}"
        );
    }
    assert_eq!(folder.run("check textures").status, 0);
}
