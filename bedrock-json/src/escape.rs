//! The backslash escapes of JSON strings.

/// The character that the escape at the start of `raw` stands for, and the escape's length.
pub(crate) fn decode(raw: &[u8]) -> Option<(char, usize)> {
    let character = match raw.get(1)? {
        b'"' => '"',
        b'\\' => '\\',
        b'/' => '/',
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        _ => return decode_unicode(raw),
    };
    Some((character, 2))
}

/// Decodes `\uXXXX`, or a surrogate pair of them.
fn decode_unicode(raw: &[u8]) -> Option<(char, usize)> {
    const LENGTH: usize = r"\uXXXX".len();
    let units = raw.as_chunks::<LENGTH>().0.iter().map_while(|escape| {
        let digits = escape.strip_prefix(br"\u")?;
        let push_digit = |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16);
        digits.iter().try_fold(0, push_digit)
    });
    let character = char::decode_utf16(units).next()?.ok()?;
    Some((character, character.len_utf16() * LENGTH))
}

/// Where in the `raw` contents of a string the byte at `offset` of its decoded text comes from.
pub(crate) fn raw_offset(raw: &[u8], offset: usize) -> usize {
    let (mut in_raw, mut in_decoded) = (0, 0);
    while in_decoded < offset && in_raw < raw.len() {
        let escape = if raw[in_raw] == b'\\' { decode(&raw[in_raw..]) } else { None };
        in_raw += escape.map_or(1, |(_, length)| length);
        in_decoded += escape.map_or(1, |(character, _)| character.len_utf8());
    }
    in_raw
}
