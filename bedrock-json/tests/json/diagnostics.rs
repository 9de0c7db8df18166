//! Places, paths, excerpts and lists of diagnostics.

use bedrock_json::{Diagnostic, Diagnostics, Document, Place, Severity, Source, codes};

use crate::document;

#[test]
fn places_and_diagnostics_are_small_and_cross_threads() {
    fn size<T: Send + Sync + Clone>() -> usize {
        size_of::<T>()
    }
    assert_eq!(size::<Diagnostic>(), size_of::<usize>());
    assert!(size::<Option<Place>>() <= 16);
    size::<Document>();
}

#[test]
fn a_diagnostic_names_its_place_definition_and_path() {
    let document = document("{\"bras\": {\r\n  \"é\": {\"0.5\": [0, [], \"?\"]}}}");
    let key = ["bras", "é", "0.5"].iter().fold(document.root(), |node, key| node.get(key).unwrap());
    let error = key.items().last().unwrap().expected("luck");
    assert_eq!(
        error.with_definition("wave").with_definition("outer").to_string(),
        r#"f:2:24: error[wrong-type]: expected luck, found the string `?` (in wave, at bras.é["0.5"][2])"#
    );
}

#[test]
fn a_range_of_decoded_text_maps_through_escapes() {
    let document = document(r#"{"a": "\"\ud83e\udd95\" + oops\n"}"#);
    let string = document.root().get("a").unwrap();
    let start = string.as_str().unwrap().find("oops").unwrap();
    let within = |range| string.place().within_string(range);
    assert_eq!(within(start..start + 4).text(), "oops");
    assert_eq!(within(1..5).text(), r"\ud83e\udd95");
    assert_eq!(within(start..999).text(), r"oops\n");
    assert_eq!(within(999..999).path().as_deref(), Some("a"));
    assert_eq!(document.root().place().within_string(1..2).span(), 0..34);
}

#[test]
fn an_excerpt_is_one_short_line() {
    let marked = |text: &str, span| {
        let excerpt = Source::new("f", text).place(span).excerpt();
        let mut marked = excerpt.text().to_owned();
        marked.insert(excerpt.underline().end, '>');
        marked.insert(excerpt.underline().start, '<');
        marked
    };
    assert_eq!(marked("a\n\t b\tc d\r\ne", 6..7), "b <c> d");
    assert_eq!(marked("a [\n1]", 2..6), "a <[>");
    assert_eq!(marked("a\u{1b}", 2..2), "a\u{fffd}<>");
    let window = "é".repeat(40);
    assert_eq!(marked(&"é".repeat(999), 200..900), format!("…{window}<{window}>{window}…"));
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let source = Source::new("\u{7}", r#"{"\u001b[2J": "\u202e\u009b"}"#);
    let document = Document::parse(&source).unwrap();
    let member = document.root().members().next().unwrap();
    assert_eq!(
        member.value.expected("\n").with_definition(member.name).to_string(),
        r#"\u{7}:1:15: error[wrong-type]: expected \n, found the string `\u{202e}\u{9b}` (in \u{1b}[2J, at ["\u{1b}[2J"])"#
    );
}

#[test]
fn an_error_drops_only_its_definition() {
    let fault = || Diagnostic::new(codes::LIMIT, "too much");
    let mut diagnostics = Diagnostics::new();
    let mut pushing = |name, severity| {
        diagnostics.definition(name, |diagnostics| {
            diagnostics.push(fault().with_severity(severity));
            Ok(())
        })
    };
    assert_eq!(pushing("a", Severity::Error), None);
    assert_eq!(pushing("b", Severity::Warning), Some(()));
    assert_eq!(diagnostics.definition("c", |_| Err::<(), _>(fault())), None);
    assert_eq!(
        diagnostics.to_string(),
        "error[limit]: too much (in a)\n\
         warning[limit]: too much (in b)\n\
         error[limit]: too much (in c)\n"
    );
}

/// Walking the line or the array for each one would take minutes.
#[test]
fn many_diagnostics_on_one_line_stay_cheap() {
    let document = document(&format!("[{}0]", "\"a fairly long string\",".repeat(50_000)));
    let lines = document.root().items().map(|item| item.expected("null").to_string());
    assert_eq!(
        lines.fold(String::new(), |_, line| line),
        "f:1:1150002: error[wrong-type]: expected null, found the number 0 (at [50000])"
    );
}
