//! What is accepted, and what is said about the rest.

use bedrock_json::{MAX_FILE_SIZE, MAX_NESTING};
use serde_json::json;

use crate::{agrees, parse};

#[test]
fn comments_are_skipped_but_not_inside_strings() {
    let (document, said) =
        parse("// top\r\n{/**/\"a\"/* x */:/*\n*/\"//b\", // c\r\n\"d\": [/*/ */]} // end");
    assert!(agrees(document.unwrap().root(), &json!({ "a": "//b", "d": [] })));
    assert_eq!(said, "");
}

#[test]
fn a_string_may_hold_line_breaks_and_tabs() {
    let (document, said) = parse("[\"\n\ta;\r\n\t\\u0062;\n\"]");
    let string = document.as_ref().unwrap().root().items().next().unwrap();
    assert_eq!((string.as_str(), &*said), (Some("\n\ta;\r\n\tb;\n"), ""));
    let last = string.place().within_string(8..9);
    assert_eq!((last.text(), last.line(), last.column()), (";", 3, 8));
}

#[test]
fn any_missing_quote_is_blamed_on_its_own_line() {
    let file =
        json!({"a": ["v.a ? {", " v.b = 1;", "};", "", "/say hi"], "b": {"c": "d"}, "e": "f"});
    let text = format!("{file:#}");
    for (at, _) in text.match_indices('"') {
        let line = text[..at].lines().count();
        let said = parse([&text[..at], &text[at + 1..]].concat()).1;
        assert!(said.starts_with(&format!("f:{line}:")), "line {line}: {said}");
    }
}

#[test]
fn trailing_commas_get_one_note() {
    let (document, said) = parse(r#"{"a": [1, 2, /* 3 */], }"#);
    assert!(agrees(document.unwrap().root(), &json!({ "a": [1, 2] })));
    assert_eq!(
        said,
        "f:1:12: note[trailing-comma]: a comma follows the last entry; \
         the file has 1 more like it (at a)"
    );
}

#[test]
fn the_last_of_a_repeated_key_wins() {
    let (document, said) = parse(r#"{"z": [1], "m": 2, "\u007a": 3, "a": {"z": 4}}"#);
    let document = document.unwrap();
    assert_eq!(Vec::from_iter(document.root().members().map(|m| m.name)), ["m", "z", "a"]);
    assert_eq!(document.root().get("z").unwrap().as_f32(), Some(3.0));
    assert_eq!(
        said,
        "f:1:20: warning[duplicate-key]: the key `z` is repeated, and the last wins (at z)"
    );
}

#[test]
fn a_flood_of_repeats_is_counted() {
    let (document, said) = parse(format!("{{{}\"a\":1}}", "\"a\":0,".repeat(50_000)));
    assert_eq!(document.unwrap().root().members().len(), 1);
    assert_eq!(said.lines().count(), 100);
    assert!(said.ends_with("the file has 49900 more like it (at a)"));
}

#[test]
fn errors_name_their_cause() {
    for (text, place, cause) in [
        (" ", "1:2", "the file is empty"),
        ("{\"a\": 1\n \"b\": 2}", "1:8", "a comma is missing after this value"),
        (r#"["a""b"]"#, "1:5", "a comma is missing after this value"),
        ("[{}{}]", "1:4", "a comma is missing after this value"),
        ("[1,, 2]", "1:4", "there is one comma too many"),
        ("{'a': 1}", "1:2", "strings need double quotes, not single quotes"),
        ("[“a”]", "1:2", "strings need straight double quotes, not typographic ones"),
        ("{a: 1}", "1:2", "the key `a` needs double quotes"),
        ("[q.life_time]", "1:2", "the text `q.life_time` needs double quotes"),
        ("[2*q.x]", "1:3", "expected a comma, found `*`"),
        (r#"{"a" 1}"#, "1:6", "expected a colon after the key, found `1`"),
        (r#"{"a": }"#, "1:7", "expected a value, found `}`"),
        ("[NaN]", "1:2", "JSON has no number `NaN`"),
        ("[-Infinity]", "1:2", "JSON has no number `-Infinity`"),
        ("[True]", "1:2", "`True` must be written true"),
        (r#"{"a": 1,5}"#, "1:8", "a number has a decimal comma"),
        ("[.5]", "1:2", "`.5` is not a valid number"),
        ("[5.]", "1:2", "`5.` is not a valid number"),
        ("[007]", "1:2", "`007` is not a valid number"),
        ("[1e]", "1:2", "`1e` is not a valid number"),
        ("[\"a,\n\"b\"]", "1:2", "this string is not closed"),
        ("[\"a,\n\" b\"]", "1:2", "this string is not closed"),
        ("[\"a,\n\"};\"]", "1:2", "this string is not closed"),
        ("[\"a,\n\"\"]", "1:2", "this string is not closed"),
        ("[\"a\n]\n", "1:2", "this string is not closed"),
        ("{\"a: 1,\r\n\"b\": 2}", "1:2", "this string is not closed"),
        ("[\"a\nb\",\n\"c,\n\"d\"]", "3:1", "this string is not closed"),
        ("[\"a\nb\"\n\"c\"]", "2:3", "a comma is missing after this value"),
        ("[[\"a\nb\"] 1]", "2:4", "a comma is missing after this value"),
        ("[\"a\nb\", x]", "2:5", "the text `x` needs double quotes"),
        ("[\"a\x1bb\"]", "1:4", "a string cannot hold this control character"),
        ("<lz>\u{3d91}", "1:1", "the file is compressed, as Blockbench's automatic backups are"),
        (r#"["a\models"]"#, "1:4", "this backslash does not start a valid escape"),
        (r#"["\ud800"]"#, "1:3", "this backslash does not start a valid escape"),
        ("[1 /* two", "1:4", "this comment is never closed"),
        ("# note\n1", "1:1", "a comment starts with //, not with #"),
        ("[\u{a0}1]", "1:2", r"JSON does not allow the blank \u{a0}"),
        ("{\"a\": [1]\n", "1:1", "this object is never closed"),
        ("[1,", "1:4", "the file ends too early"),
        ("[1,\n2}", "2:2", r#"expected "]" to close the array of line 1, found `}`"#),
        ("{}}", "1:3", "expected the end of the file, found `}`"),
        ("{} \0", "1:4", r#"expected the end of the file, found `\u{0}`"#),
    ] {
        assert_eq!(parse(text).1, format!("f:{place}: error[bad-json]: {cause}"), "{text}");
    }
}

#[test]
fn nesting_is_limited() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert_eq!(parse(nested(MAX_NESTING)).1, "");
    assert_eq!(
        parse(nested(1_000_000)).1,
        "f:1:257: error[limit]: arrays and objects nest more than 256 deep"
    );
}

#[test]
fn size_is_limited() {
    let said = parse(vec![0; MAX_FILE_SIZE + 1]).1;
    assert_eq!(said, "f:1:1: error[limit]: the file is larger than 64 MiB");
}
