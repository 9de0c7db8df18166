//! Errors, lints and warnings.

use std::sync::Mutex;

use molang::syntax::LintKind;
use molang::{Environment, WarningKind};

use crate::{fresh, run};

fn error(text: &str) -> String {
    molang::parse(text).unwrap_err().to_string()
}

#[test]
fn an_error_names_its_cause_and_place() {
    let cases = [
        ("math.sin(", "`(` is never closed", "(", None),
        ("2 * (3 + 1))", "`)` has no opening bracket to match", ")", None),
        ("-", "expected a value after `-`", "", None),
        ("4 5", "expected an operator or `;` before `5`", "5", None),
        ("1 : 2", "this `:` has no `?` before it", ":", None),
        ("()", "these parentheses are empty", "()", None),
        ("loop 3", "expected `(` after `loop`", "3", None),
        ("loop(3)", "`loop(count, body)` takes 2 arguments, not 1", "loop(3)", None),
        ("math.min(1)", "`math.min` takes 2 arguments, not 1", "math.min(1)", None),
        ("1 + 'a'", "a string cannot be used as a number", "'a'", None),
        ("v.a = v.b = 1", "assignments do not chain: write `a = (b = 1)`", "=", None),
        ("7 % 2", "unexpected character `%`", "%", Some("write `math.mod(a, b)`")),
        ("'open", "unexpected character `'`", "'", Some("this string is never closed")),
        ("1,5", "unexpected `,`", ",", Some("a decimal number takes a point: 1.5")),
        (
            "v.a += 1",
            "expected a value after `+`",
            "=",
            Some("there is no compound assignment: write `v.a = v.a + 1`"),
        ),
        (
            "Math.Florr(1)",
            "unknown function `Math.Florr`",
            "Math.Florr",
            Some("did you mean `math.floor`?"),
        ),
        ("sin(1)", "unknown word `sin`", "sin", Some("did you mean `math.sin`?")),
        (
            "querry.x",
            "unknown namespace `querry` in `querry.x`",
            "querry.x",
            Some("did you mean `query.x`?"),
        ),
    ];
    for (text, message, place, hint) in cases {
        let error = molang::parse(text).unwrap_err();
        assert_eq!((error.message(), &text[error.span()], error.hint()), (message, place, hint));
    }
}

#[test]
fn the_caret_counts_characters_and_survives_line_breaks() {
    assert_eq!(
        error("'é' ==\n1 ^ 2"),
        "unexpected character `^`\n    'é' == 1 ^ 2\n             ^\nwrite `math.pow(a, b)`"
    );
    assert_eq!(error("1 +"), "expected a value after `+`\n    1 +\n       ^");
}

#[test]
fn a_long_text_is_quoted_around_the_place() {
    let message = error(&format!("{0}@{0}", "1 + ".repeat(100)));
    let [_, quote, caret] = message.lines().collect::<Vec<_>>()[..] else { panic!("{message}") };
    assert!(quote.starts_with("    …") && quote.ends_with('…') && quote.chars().count() < 90);
    assert_eq!(quote.chars().nth(caret.len() - 1), Some('@'));
}

#[test]
fn a_quote_cannot_drive_the_terminal() {
    assert!(!error("'\u{1b}[2J\u{202e}' \u{1b}").contains(['\u{1b}', '\u{202e}']));
}

#[test]
fn every_lint_marks_its_place() {
    let cases = [
        (" ", LintKind::Empty, ""),
        ("1 * +5", LintKind::UnaryPlus, "+5"),
        ("--5", LintKind::DoubleNegation, "--5"),
        ("t.a = 2; t.a * 3", LintKind::MissingSemicolon, "t.a * 3"),
        ("return 9", LintKind::MissingSemicolon, "return 9"),
        ("; return 2;", LintKind::LeadingSemicolon, ";"),
        ("6 * 7;", LintKind::DiscardedValue, "6 * 7"),
        ("return 1; v.a = 2;", LintKind::Unreachable, "v.a = 2"),
        ("v.c ? v.a = 1;", LintKind::BareBranch, "v.a = 1"),
        ("loop(4, t.n = 1);", LintKind::BareLoopBody, "t.n = 1"),
        ("loop(3000, {t.n = 1;});", LintKind::LongLoop, "3000"),
        ("loop({break;}, {continue;});", LintKind::StrayJump, "break"),
        ("-v.x ?? -1", LintKind::CoalesceOfValue, "-v.x"),
        ("q.bone('ear').x", LintKind::MemberOfCall, "q.bone('ear').x"),
        ("1 + v.a->v.b->v.c", LintKind::ChainedArrow, "v.a->v.b->v.c"),
        ("q.in_range(1, 2)", LintKind::QueryArguments, "q.in_range(1, 2)"),
    ];
    for (text, kind, place) in cases {
        let expression = molang::parse(text).unwrap();
        let lints: Vec<_> =
            expression.lints().iter().map(|lint| (lint.kind(), &text[lint.span()])).collect();
        assert_eq!(lints, [(kind, place)], "{text}");
    }
}

#[test]
fn sound_text_has_no_lint() {
    let texts = [
        "1 - -2",
        "-(-5)",
        "'note';",
        "v.a ?? 1",
        "v.c ? {v.a = 1;};",
        "q.log(1);",
        "loop(1024, {v.c ? break;});",
    ];
    for text in texts {
        assert_eq!(molang::parse(text).unwrap().lints(), [], "{text}");
    }
    assert_eq!(
        Environment::new()
            .with_dialect(molang::Dialect::YesSteveModel)
            .parse("6 * 7;")
            .unwrap()
            .lints(),
        []
    );
}

#[test]
fn warnings_say_what_was_missing() {
    let (mut compiler, mut state) = fresh();
    state.set_budget(3);
    run(
        &mut compiler,
        &mut state,
        "0 ? q.unread; v.caught ?? 1; v.late = q.nope + v.late + c.host; loop(4, {});",
    );
    let mut warnings: Vec<_> =
        state.warnings().map(|warning| (warning.name(), warning.kind())).collect();
    warnings.sort_by_key(|&(name, _)| name);
    let expected = [
        ("", WarningKind::BudgetSpent),
        ("context.host", WarningKind::Unsupplied),
        ("query.nope", WarningKind::UnknownQuery),
        ("variable.late", WarningKind::Unset),
    ];
    assert_eq!(warnings, expected);
}

#[test]
fn a_warning_is_logged_once_for_all_programs_and_states() {
    struct Recorder(Mutex<Vec<String>>);
    impl log::Log for Recorder {
        fn enabled(&self, _: &log::Metadata<'_>) -> bool {
            true
        }
        fn log(&self, record: &log::Record<'_>) {
            self.0.lock().unwrap().push(record.args().to_string());
        }
        fn flush(&self) {}
    }
    static RECORDER: Recorder = Recorder(Mutex::new(Vec::new()));
    log::set_logger(&RECORDER).unwrap();
    log::set_max_level(log::LevelFilter::Warn);

    let (mut compiler, _) = fresh();
    for text in ["loop(3, {q.told_once;});", "Query.Told_Once + 1"] {
        let program = compiler.compile(text).unwrap();
        program.eval(&mut compiler.state());
        program.run(&mut compiler.batch::<8>(), &mut []);
    }
    let lines = RECORDER.0.lock().unwrap().clone();
    let told: Vec<_> = lines.iter().filter(|line| line.contains("told_once")).collect();
    assert_eq!(told, ["`query.told_once` is unknown, and reads 0"]);
}
