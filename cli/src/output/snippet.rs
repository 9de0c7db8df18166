//! One diagnostic, laid out as rustc does.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use blockrig::json::printable;
use blockrig::{Diagnostic, Severity};

/// The text has styles, which an [`anstream`] stream drops where they are not wanted.
pub fn render(diagnostic: &Diagnostic) -> String {
    let level = match diagnostic.severity() {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut group =
        Group::with_title(level.primary_title(diagnostic.message()).id(diagnostic.code().name()));
    if let Some(place) = diagnostic.place() {
        let excerpt = place.excerpt();
        let line = Snippet::source(excerpt.text().to_owned())
            .path(printable(place.source().name()))
            .line_start(place.line())
            .annotation(AnnotationKind::Primary.span(excerpt.underline()));
        group = group.element(line);
    }
    let definition = diagnostic.definition().map(|name| format!("in {}", printable(name)));
    let group = group
        .elements(definition.map(|text| Level::NOTE.message(text)))
        .elements(diagnostic.hint().map(|hint| Level::HELP.message(hint)));
    let text = Renderer::styled().render(&[group]);
    diagnostic.column().and_then(|column| with_column(&text, column)).unwrap_or(text)
}

/// The renderer counts the column within the clipped excerpt. This puts the file's own in its
/// place, at the end of the second line.
fn with_column(text: &str, column: usize) -> Option<String> {
    let (title, rest) = text.split_once('\n')?;
    let (origin, rest) = rest.split_once('\n')?;
    let (file_and_line, _) = origin.rsplit_once(':')?;
    Some(format!("{title}\n{file_and_line}:{column}\n{rest}"))
}
