//! Tells a slip of the keyboard from a name that only belongs to the same family.

use bedrock_json::internal::{SuggestionBudget, nearest};

/// Letters that tell a side or an axis, each pair or three of which makes a family of names.
const FAMILIES: [&str; 3] = ["lr", "fb", "xyz"];

/// The name among `known` that `name` is a misspelling of, if any.
pub(super) fn meant<'k>(
    name: &str,
    known: impl Iterator<Item = &'k str>,
    budget: &SuggestionBudget,
) -> Option<&'k str> {
    let similar =
        nearest(name, budget.candidates(name, known).filter(|other| is_slip(name, other)));
    similar.first().copied()
}

/// Whether two names differ by one slip, or two if they are long, and not by a number, a side, an
/// axis or a word.
fn is_slip(a: &str, b: &str) -> bool {
    const LONG: usize = 12;
    if a.len().abs_diff(b.len()) > 4 || a.len() < 3 || a.eq_ignore_ascii_case(b) {
        return false;
    }
    if has_further_word(a, b) || has_further_word(b, a) {
        return false;
    }
    let [a, b] = [a, b].map(|name| name.to_ascii_lowercase().replace(['_', '-', ' '], ""));
    let start = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let [a_rest, b_rest] = [&a, &b].map(|name| &name.as_bytes()[start..]);
    let end = a_rest.iter().rev().zip(b_rest.iter().rev()).take_while(|(a, b)| a == b).count();
    let differing = || [a_rest, b_rest].into_iter().flat_map(|rest| &rest[..rest.len() - end]);
    let is_sibling = a.len() == b.len()
        && FAMILIES
            .iter()
            .any(|family| differing().all(|letter| family.as_bytes().contains(letter)));
    let most = if a.len() < LONG || a.len() == b.len() { 1 } else { 2 };
    // A digit for a letter within a word, as in `b0dy`, numbers nothing.
    let is_numbered = differing().any(u8::is_ascii_digit)
        && (a.len() != b.len() || end == 0 || differing().all(u8::is_ascii_digit));
    // Short words that begin differently, or that differ at all by more than their order, are other words.
    let stem = a.rfind(':').map_or(0, |colon| colon + 1);
    let (length, is_swap) =
        (a.len().max(b.len()) - stem, differing().count() == 4 && a.len() == b.len());
    let is_other_word = !is_swap && (length < 4 || (length < 6 && start == stem));
    a == b
        || (!is_sibling && !is_numbered && !is_other_word && strsim::osa_distance(&a, &b) <= most)
}

/// As `MRoot` and `arm_l` have, beside `Root` and `arm`.
fn has_further_word(long: &str, short: &str) -> bool {
    let starts_a_word = |text: &str| text.starts_with(|c: char| c == '_' || c.is_ascii_uppercase());
    long.strip_prefix(short).is_some_and(starts_a_word)
        || long
            .strip_suffix(short)
            .is_some_and(|first| first.ends_with('_') || starts_a_word(short))
}

#[cfg(test)]
mod tests {
    use super::is_slip;

    #[test]
    fn slips_are_told_from_siblings() {
        for (a, b) in [
            ("clwa", "claw"),
            ("left_arm", "leftArm"),
            ("ears", "ear"),
            ("b0dy", "body"),
            ("obdy", "body"),
            ("boby", "body"),
            ("walk_sped", "walk_speed"),
        ] {
            assert!(is_slip(a, b), "{a}");
        }
        for (a, b) in [
            ("leg1", "leg2"),
            ("tail", "tail2"),
            ("arm_l", "arm_r"),
            ("rot_x", "rot_y"),
            ("hat", "hair"),
            ("a", "b"),
            ("ear", "rear"),
            ("wing", "ring"),
            ("lid", "lip"),
            ("demo:bat", "demo:rat"),
            ("MRoot", "Root"),
            ("arm", "arm_l"),
        ] {
            assert!(!is_slip(a, b), "{a}");
        }
    }
}
