//! Suggestions for a name that was not found.

const MOST_SUGGESTIONS: usize = 3;

/// The most edits between a name and its suggestion.
pub(crate) const MOST_EDITS: usize = 4;

/// Longer names are not compared, since an edit distance is quadratic.
const LONGEST_NAME: usize = 128;

/// Up to three candidates that `name` may have been meant as, the best first.
///
/// Case is ignored, and a candidate that ends with the name counts.
///
/// ```
/// use bedrock_json::internal::nearest;
///
/// assert_eq!(nearest("lefarm", ["head", "leftArm"]), ["leftArm"]);
/// assert_eq!(nearest("dino", ["demo:dino", "demo:fish"]), ["demo:dino"]);
/// ```
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    if name.is_empty() || name.len() > LONGEST_NAME {
        return Vec::new();
    }
    let name = name.to_ascii_lowercase();
    let mut lower_case = String::new();
    let mut plausible: Vec<(Likeness, &str)> = candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= LONGEST_NAME)
        .filter_map(|candidate| {
            candidate.clone_into(&mut lower_case);
            lower_case.make_ascii_lowercase();
            Some((likeness(&name, &lower_case)?, candidate))
        })
        .collect();
    plausible.sort_unstable();
    plausible.dedup();
    plausible.into_iter().take(MOST_SUGGESTIONS).map(|(_, candidate)| candidate).collect()
}

/// Why a candidate is plausible, the best reason first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Same,
    /// The name is what follows a separator, as when a namespace was left out.
    LastPart,
    Edits(usize),
    Ending,
}

fn likeness(name: &str, candidate: &str) -> Option<Likeness> {
    // A shared start such as `controller.render.` makes no two names more alike.
    let shared = name.bytes().zip(candidate.bytes()).take_while(|(a, b)| a == b);
    let family = shared
        .enumerate()
        .filter(|&(_, (byte, _))| byte == b'.')
        .last()
        .map_or(0, |(dot, _)| dot + 1);
    let allowed_edits = ((name.len() - family) / 3).clamp(1, MOST_EDITS);
    match candidate.strip_suffix(name) {
        Some("") => Some(Likeness::Same),
        Some(head) if head.ends_with([':', '.', '/']) => Some(Likeness::LastPart),
        Some(head) if head.len() > allowed_edits => Some(Likeness::Ending),
        _ if name.len().abs_diff(candidate.len()) > allowed_edits => None,
        _ if fewest_edits(name, candidate) > allowed_edits => None,
        _ => {
            let edits = strsim::osa_distance(name, candidate);
            (edits <= allowed_edits).then_some(Likeness::Edits(edits))
        }
    }
}

/// A bound that takes linear time: each letter that one text has in surplus needs an edit.
fn fewest_edits(a: &str, b: &str) -> usize {
    let mut surplus = [0_i16; 32];
    a.chars().for_each(|letter| surplus[letter as usize % 32] += 1);
    b.chars().for_each(|letter| surplus[letter as usize % 32] -= 1);
    let total = |sign: i16| surplus.iter().map(|&count| (count * sign).max(0)).sum::<i16>();
    total(1).max(total(-1)) as usize
}
