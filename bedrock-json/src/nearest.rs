//! Suggestions for a name that was not found.

const MOST_SUGGESTIONS: usize = 3;

/// Longer names are not compared, since an edit distance is quadratic.
const LONGEST_NAME: usize = 128;

/// Up to three candidates that `name` may have been meant as, the best first.
///
/// Case is ignored, and a candidate that ends with the name counts.
///
/// ```
/// use bedrock_json::nearest;
///
/// assert_eq!(nearest("lefarm", ["head", "leftArm"]), ["leftArm"]);
/// assert_eq!(nearest("dino", ["demo:dino", "demo:fish"]), ["demo:dino"]);
/// ```
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    if name.is_empty() || name.len() > LONGEST_NAME {
        return Vec::new();
    }
    let name = name.to_ascii_lowercase();
    let mut plausible: Vec<(Likeness, &str)> = candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= LONGEST_NAME)
        .filter_map(|candidate| {
            Some((likeness(&name, &candidate.to_ascii_lowercase())?, candidate))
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
    let allowed_edits = (name.len() / 3).clamp(1, 4);
    match candidate.strip_suffix(name) {
        Some("") => Some(Likeness::Same),
        Some(head) if head.ends_with([':', '.', '/']) => Some(Likeness::LastPart),
        Some(head) if head.len() > allowed_edits => Some(Likeness::Ending),
        _ if name.len().abs_diff(candidate.len()) > allowed_edits => None,
        _ => {
            let edits = strsim::osa_distance(name, candidate);
            (edits <= allowed_edits).then_some(Likeness::Edits(edits))
        }
    }
}
