//! Names that no other has.

use std::borrow::Cow;

use bedrock_json::NameMap;

/// Numbers the names that are taken, as Blockbench does.
#[derive(Default)]
pub(super) struct FreeNames {
    taken: NameMap<()>,
    /// For each name without its digits, the last number that was tried.
    numbers: NameMap<usize>,
}

impl FreeNames {
    pub fn take<'d>(&mut self, wanted: &'d str) -> Cow<'d, str> {
        let mut name = Cow::Borrowed(wanted);
        while self.taken.contains(&name) {
            let stem = wanted.trim_end_matches(|last: char| last.is_ascii_digit());
            let number = self.numbers.get_or_insert_with(stem, || 1);
            *number += 1;
            name = format!("{stem}{number}").into();
        }
        self.taken.insert(&*name, ());
        name
    }
}
