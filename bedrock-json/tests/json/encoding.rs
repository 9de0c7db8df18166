//! Files that are not plain UTF-8.

use crate::parse;

#[test]
fn a_byte_order_mark_gets_a_note_and_no_column() {
    let (document, said) = parse("\u{feff}[1]");
    assert_eq!(document.unwrap().root().place().column(), 1);
    assert_eq!(said, "f:1:1: note[unusual-encoding]: the file starts with a byte order mark");
}

#[test]
fn utf16_is_read_in_either_order() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let (document, said) =
            parse(Vec::from_iter("\u{feff}\"é🦕\"".encode_utf16().flat_map(order)));
        assert_eq!(document.unwrap().root().as_str(), Some("é🦕"));
        assert_eq!(said, "f:1:1: note[unusual-encoding]: the file is UTF-16");
    }
}

#[test]
fn utf16_with_no_mark_is_refused_with_its_cause() {
    let cause =
        "error[bad-encoding]: the file has zero bytes, as UTF-16 with no byte order mark does";
    for text in ["{}", "// é\n[1]", "\n\"🦕\""] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let (document, said) = parse(Vec::from_iter(text.encode_utf16().flat_map(order)));
            assert!(document.is_none() && said.ends_with(cause), "{said}");
        }
    }
}

#[test]
fn stray_bytes_are_allowed_in_comments_only() {
    assert_eq!(parse(b"[\"a\" /* caf\xe9 */] // \xff\xfe").1, "");
    assert_eq!(parse(b"\"\xef\xbf\xbd\"").1, "", "a real U+FFFD is no stray");

    let cause = "error[bad-encoding]: the bytes here are not valid UTF-8 or UTF-16";
    assert_eq!(parse(b"[\"caf\xe9\"]").1, format!("f:1:6: {cause} (at [0])"));
    assert_eq!(parse(b"[1,\xa02]").1, format!("f:1:4: {cause}"));
    assert_eq!(parse(b"\xff\xfe[\0]\0 ").1, format!("f:1:3: {cause}"));
}
