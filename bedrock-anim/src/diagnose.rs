//! What Molang reports, as [`Diagnostic`]s with the codes that a pack would give it.

use bedrock_json::{Code, Diagnostic, Severity};
use molang::syntax::{Lint, LintKind};
use molang::{Warning, WarningKind};

use crate::codes;

/// A warning that evaluation raised. An unknown query gets the nearest of `queries` as a hint, which
/// are names without `query.`. A name that only the host could have supplied is a note.
///
/// ```
/// use bedrock_anim::{diagnose, molang};
///
/// let (program, mut state) = molang::compile("q.is_movng")?;
/// program.eval(&mut state);
/// let diagnostic = diagnose::warning(state.warnings().next().unwrap(), ["is_moving"]);
/// assert_eq!(diagnostic.code().name(), "unknown-query");
/// assert_eq!(diagnostic.hint(), Some("did you mean `is_moving`?"));
/// # Ok::<(), molang::Error>(())
/// ```
pub fn warning<'a>(warning: &Warning, queries: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    let coded = |code| Diagnostic::new(code, warning.to_string());
    match warning.kind() {
        WarningKind::UnknownQuery => coded(codes::UNKNOWN_QUERY)
            .with_suggestions(warning.name().trim_start_matches("query."), queries),
        WarningKind::NoHost => coded(codes::UNANSWERED_QUERY)
            .with_hint("supply a value for it, or answer it through `update_with`"),
        WarningKind::Unset => coded(codes::UNSET_VARIABLE),
        WarningKind::Unsupplied => coded(codes::UNSET_VARIABLE).with_severity(Severity::Note),
        WarningKind::BudgetSpent | WarningKind::TooLarge => coded(codes::BUDGET_SPENT),
        _ => coded(codes::UNEVALUATED_MOLANG),
    }
}

/// A lint of a parsed text. The caller adds the place.
pub fn lint(lint: &Lint) -> Diagnostic {
    if lint.kind().is_miscompilation() {
        Diagnostic::new(codes::MISCOMPILED_MOLANG, lint.to_string())
            .with_hint("store one operand in a `temp.` variable first")
    } else if lint.kind() == LintKind::BareWord {
        Diagnostic::new(codes::DOUBTFUL_MOLANG, lint.to_string())
            .with_hint("if that is meant, write `variable.` before it")
    } else if lint.kind().breaks_in_game() {
        Diagnostic::new(codes::LENIENT_MOLANG, format!("{lint}, which the game does not accept"))
    } else {
        Diagnostic::new(codes::DOUBTFUL_MOLANG, lint.to_string())
    }
}

/// An error with its hint, under `code`. The caller adds the place.
pub fn error(code: Code, error: &molang::Error) -> Diagnostic {
    let diagnostic = Diagnostic::new(code, error.message());
    match error.hint() {
        Some(hint) => diagnostic.with_hint(hint),
        None => diagnostic,
    }
}
