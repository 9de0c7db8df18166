use crate::{quietly, run};

#[test]
fn it_tidies_and_minifies() {
    for (arguments, text) in [
        ("V.a=((Q.b)*2.50);", "variable.a = query.b * 2.5;"),
        ("--minify variable.a=((query.b)*2.50);", "v.a=q.b*2.5;"),
        ("-- -(1+2)", "-(1 + 2)"),
        ("--minify (1||0)&&(1)", "(1||0)&&1"),
        ("--minify --engine-version 1.18.10 (1||0)&&(1)", "1||0&&1"),
        ("--namespace ysm YSM.Yaw", "ysm.yaw"),
        ("'A\x1b[2J'", r"'A\u{1b}[2J'"),
    ] {
        assert_eq!(run(&format!("fmt {arguments}")), quietly(&format!("{text}\n")), "{arguments}");
    }
}

#[test]
fn json_has_the_names_that_are_read_and_written() {
    let out = r#"{"text":"t.a=q.z('\u001b');v.p.x=v.b+c.c;v.b=t.a;","reads":["context.c","query.z","variable.b"],"writes":["variable.b","variable.p.x"]}"#;
    let outcome = run("fmt --json --minify t.a=Q.z('\x1b');V.P.x=v.b+c.c;v.b=t.a;");
    assert_eq!(outcome, quietly(&format!("{out}\n")));
}

#[test]
fn a_lint_is_a_warning_and_an_error_prints_nothing() {
    run("fmt 1+1;").assert_says(0, "warning[doubtful-molang]");
    let outcome = run("fmt 1+");
    outcome.assert_says(1, "expression:1:3");
    assert_eq!(outcome.out, "");
    run("fmt --engine-version x 1").assert_says(2, "a version is numbers");
}
