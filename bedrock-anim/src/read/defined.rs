//! What reading a file gives: each of its definitions, whether it loaded or not.

use std::borrow::Cow;

use bedrock_json::codes::LIMIT;
use bedrock_json::{Diagnostic, Diagnostics, Member, NameMap, Node};

/// One definition of a file. A file gives them in its own order, with those that an error dropped
/// and those that a later one of the same name replaces.
#[derive(Clone, Debug)]
pub struct Defined<'d, T> {
    /// Empty if the definition is too broken to have one.
    pub name: Cow<'d, str>,
    /// Where the name is written.
    pub key: Node<'d>,
    /// The JSON that it was read from.
    pub body: Node<'d>,
    /// `None` if an error dropped it.
    pub value: Option<T>,
}

impl<'d, T> Defined<'d, T> {
    /// One that an object's member defines.
    pub fn of(member: Member<'d>, value: Option<T>) -> Self {
        Self { name: member.name.into(), key: member.key, body: member.value, value }
    }

    /// The same, with its value converted.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Defined<'d, U> {
        Defined { name: self.name, key: self.key, body: self.body, value: self.value.map(convert) }
    }

    /// Those that loaded, by name. Of several with one name, the last wins.
    pub fn loaded(all: Vec<Self>) -> NameMap<T> {
        all.into_iter().filter_map(|defined| Some((defined.name, defined.value?))).collect()
    }

    /// As [`loaded`](Self::loaded), with `None` under each name of which nothing loaded.
    pub fn loaded_or_dropped(all: impl IntoIterator<Item = Self>) -> NameMap<Option<T>> {
        let mut by_name = NameMap::new();
        for Self { name, value, .. } in all {
            let known = by_name.get_or_insert_with(&name, || None);
            if value.is_some() {
                *known = value;
            }
        }
        by_name
    }
}

/// What becomes of a definition that has an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Faulty {
    /// It is dropped, since it would not play as it was meant to.
    Dropped,
    /// What could be read of it is kept, so that its other mistakes can be found.
    Kept,
}

impl Faulty {
    /// Reads one definition, naming it in all that is reported meanwhile.
    pub(crate) fn read<T>(
        self,
        name: &str,
        diagnostics: &mut Diagnostics,
        read: impl FnOnce(&mut Diagnostics) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        let mut value = None;
        let sound = diagnostics.definition(name, |own| {
            let read = read(own)?;
            value = own.errors().all(|error| error.code() != LIMIT).then_some(read);
            Ok(())
        });
        value.filter(|_| sound.is_some() || self == Self::Kept)
    }
}
