//! The forms that Bedrock's files share.

use serde::{Serialize, Serializer};

/// An object whose members keep their order.
pub(super) struct Object<V>(pub Vec<(String, V)>);

impl<V> Object<V> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Keyed by time, in order.
    pub fn timed(entries: impl IntoIterator<Item = (f32, V)>) -> Self {
        // The game wants a decimal point in a time, and no exponent.
        let key =
            |time: f32| if time.fract() == 0.0 { format!("{time:.1}") } else { time.to_string() };
        entries.into_iter().map(|(time, value)| (key(time + 0.0), value)).collect()
    }
}

impl<K: Into<String>, V> FromIterator<(K, V)> for Object<V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(members: I) -> Self {
        Self(members.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }
}

impl<V: Serialize> Serialize for Object<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// A field that has two forms.
#[derive(Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub(super) enum Form<S, L> {
    Short(S),
    Long(L),
}

/// A list, which is written bare if it has one item.
pub(super) fn one_or_many<T>(items: Vec<T>) -> Form<T, Vec<T>> {
    <[T; 1]>::try_from(items).map_or_else(Form::Long, |[only]| Form::Short(only))
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The text of a file, whose definitions lie under `key`.
pub(super) fn file_text(version: &str, key: &str, definitions: impl Serialize) -> String {
    let members = [("format_version", Form::Short(version)), (key, Form::Long(definitions))];
    let text = serde_json::to_string_pretty(&Object::from_iter(members));
    text.expect("every key is a string") + "\n"
}
