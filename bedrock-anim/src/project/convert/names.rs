//! File names for a project's textures.

use rustc_hash::FxHashSet;

/// Well within the 255 bytes that file systems allow a name.
const MAX_STEM_BYTES: usize = 200;

pub(super) fn of_textures<'n>(names: impl Iterator<Item = &'n str>) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let free_name = |(index, name)| {
        let (mut stem, extension) = split(name);
        while !taken.insert(stem.to_lowercase()) {
            stem += &format!("_{index}");
        }
        stem + extension
    };
    names.enumerate().map(free_name).collect()
}

/// The last part of a name, as a stem that any file system takes, and `.png` as it is spelt there.
fn split(name: &str) -> (String, &str) {
    let last = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let parts = last.split_at_checked(last.len().saturating_sub(".png".len()));
    let (stem, extension) =
        parts.filter(|(_, end)| end.eq_ignore_ascii_case(".png")).unwrap_or((last, ".png"));
    // On Windows a colon would name a drive, and so another folder.
    let is_reserved = |own: char| own.is_control() || r#":*?"<>|"#.contains(own);
    let stem = stem[..stem.floor_char_boundary(MAX_STEM_BYTES)].replace(is_reserved, "_");
    (if stem.trim_matches(['.', ' ']).is_empty() { "texture".into() } else { stem }, extension)
}
