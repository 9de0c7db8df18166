//! Generated input, with `serde_json` and the standard library as the judges.

use bedrock_json::{Diagnostics, Document, Source};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::{agrees, document, parse};

fn value() -> impl Strategy<Value = Value> {
    let text = || vec(any::<char>(), 0..12).prop_map(String::from_iter);
    let scalar = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        (-1e6..1e6).prop_map(Value::from),
        text().prop_map(Value::from),
    ];
    scalar.prop_recursive(4, 32, 5, move |inner| {
        prop_oneof![
            vec(inner.clone(), 0..5).prop_map(Value::from),
            btree_map(text(), inner, 0..5).prop_map(Value::from_iter),
        ]
    })
}

/// Pieces of JSON and of its usual mistakes, in any order.
fn soup() -> impl Strategy<Value = Vec<u8>> {
    let pieces =
        b"{|}|[|]|,|:|\"|\"a\"|\"a\":|\\|\\u00e9|0|12|-|.|e|null| |\n|//|/*|*/|\xff|\xc3\xa9|\0";
    let pieces = Vec::from_iter(pieces.split(|&byte| byte == b'|'));
    vec(select(pieces), 0..10).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_serde_json_writes_is_read_back(value in value()) {
        for text in [value.to_string(), format!("{value:#}")] {
            prop_assert!(agrees(document(&text).root(), &value));
        }
    }

    #[test]
    fn a_damaged_file_is_judged_as_serde_json_does(value in value(), at: Index, junk in soup()) {
        let mut bytes = value.to_string().into_bytes();
        let at = at.index(bytes.len());
        bytes.splice(at..=at, junk.into_iter().take(2));
        let (document, said) = parse(bytes.clone());
        match serde_json::from_slice(&bytes) {
            Ok(expected) => prop_assert!(agrees(document.unwrap().root(), &expected)),
            Err(error) => {
                let is_tolerated = bytes.contains(&b'/')
                    || error.to_string().contains("range")
                    || bytes.contains(&b'\n') && error.to_string().contains("control character");
                prop_assert!(is_tolerated || !said.is_empty());
            }
        }
    }

    #[test]
    fn numbers_are_rounded_correctly(
        text in "-?(0|[1-9][0-9]{0,17})(\\.[0-9]{1,17})?([eE][+-]?[0-9]{1,2})?",
    ) {
        let read = document(&text).root().as_f64().map(f64::to_bits);
        prop_assert_eq!(read, text.parse().ok().map(f64::to_bits));
    }

    #[test]
    fn any_bytes_give_a_document_or_a_printable_error(bytes in soup()) {
        let mut diagnostics = Diagnostics::new();
        let document = Document::read(&Source::from_bytes("f", bytes), &mut diagnostics);
        prop_assert_eq!(document.is_none(), diagnostics.has_errors());
        for diagnostic in diagnostics {
            let shown = diagnostic.to_string() + diagnostic.excerpt().unwrap().text();
            prop_assert!(!shown.contains(char::is_control));
        }
    }

    #[test]
    fn lines_and_columns_are_those_of_a_plain_count(text in "[aé🦕]{0,200}\n?[a\n🦕]{0,200}") {
        let place = Source::new("f", &text).place(text.len()..text.len());
        let lines = Vec::from_iter(text.split('\n'));
        prop_assert_eq!(place.line(), lines.len());
        prop_assert_eq!(place.column(), lines.last().unwrap().chars().count() + 1);
    }

    #[test]
    fn any_range_within_a_string_stays_inside_it(text: String, start in 0..60_usize, end in 0..60_usize) {
        let place = document(&Value::from(text).to_string()).root().place();
        let inner = place.within_string(start..end).span();
        prop_assert!(0 < inner.start && inner.start <= inner.end && inner.end < place.span().end);
    }
}
