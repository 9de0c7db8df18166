//! Reading values by type.

use crate::document;

#[test]
fn a_wrong_type_says_what_was_found() {
    let document = document(r#"[null, true, 1e39, "x", [1, 2], {}, [1, "2"]]"#);
    let items = Vec::from_iter(document.root().items());
    for (error, message) in [
        (items[0].bool().err(), "expected true or false, found null"),
        (items[1].str().err(), "expected a string, found true"),
        (
            items[2].f32().err(),
            "expected a number between -3.4e38 and 3.4e38, found the number 1e39",
        ),
        (items[3].require("a").err(), "expected an object, found the string `x`"),
        (items[4].f32s::<3>().err(), "expected an array of 3 numbers, found an array of 2 items"),
        (items[5].array().err(), "expected an array, found an object"),
        (items[6].f32s::<2>().err(), "expected a number, found the string `2`"),
    ] {
        assert_eq!(error.unwrap().message(), message);
    }
}

#[test]
fn a_missing_key_points_to_a_similar_one() {
    let error = document(r#"{"Bones": []}"#).root().require("bones").unwrap_err();
    assert_eq!(
        error.to_string(),
        "f:1:2: error[missing-field]: the key `bones` is missing (at Bones); hint: is `Bones` meant to be it?"
    );
}

#[test]
fn a_number_out_of_range_is_no_number() {
    let document = document("[1e39, 1e999]");
    let read = Vec::from_iter(document.root().items().map(|n| (n.as_f32(), n.as_f64())));
    assert_eq!(read, [(None, Some(1e39)), (None, None)]);
}

#[test]
fn only_containers_have_children() {
    assert_eq!(document("[1]").root().members().len(), 0);
    assert_eq!(document(r#"{"a": 1}"#).root().items().len(), 0);
    assert!(document("1").root().get("a").is_none());
}
