//! Bone patterns, in which `*` stands for any run of characters.

/// Whether `name` fits `pattern`, ignoring ASCII case.
pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (pattern.to_ascii_lowercase(), name.to_ascii_lowercase());
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inside = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    inside
        .and_then(|inside| {
            middle.split('*').try_fold(inside, |rest, piece| Some(rest.split_once(piece)?.1))
        })
        .is_some()
}

#[cfg(test)]
mod tests {
    #[test]
    fn stars_match_any_run() {
        for (pattern, name, fits) in [
            ("*", "head", true),
            ("Head", "hEAD", true),
            ("head", "headwear", false),
            ("leg*", "leg", true),
            ("*arm*", "leftArmour", true),
            ("a*a", "a", false),
            ("a*b*c", "a_c_b_c", true),
            ("a*b*c", "a_c_b", false),
        ] {
            assert_eq!(super::matches(pattern, name), fits, "{pattern} on {name}");
        }
    }
}
