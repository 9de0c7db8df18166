//! Definitions that an error dropped, so that an entity which falls back on another can say so.

use bedrock_json::{Diagnostic, NameMap};

use super::versions::Rank;
use crate::files::layout::Content;

/// The most names that are taken from the text of one file that did not load.
const MAX_NAMES_IN_TEXT: usize = 16_384;

/// The error that dropped the definition which would have won, by the definition's name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dropped {
    /// `None` where a sound definition has since replaced the broken one.
    by_name: NameMap<Option<Loss>>,
    /// The errors of files that have no text, and so may have held any name.
    blank_files: Vec<(Content, Diagnostic)>,
}

#[derive(Clone, Debug)]
struct Loss {
    error: Diagnostic,
    rank: Rank,
}

impl Dropped {
    /// The error that dropped a definition which was to replace the one of this name that loaded.
    pub fn error_of(&self, name: &str) -> Option<&Diagnostic> {
        self.by_name.get(name)?.as_ref().map(|loss| &loss.error)
    }

    /// The errors of the files of this content that are empty or unreadable.
    pub fn blank_files(&self, content: Content) -> impl Iterator<Item = &Diagnostic> {
        self.blank_files.iter().filter(move |(own, _)| *own == content).map(|(_, error)| error)
    }

    pub fn add(&mut self, name: &str, rank: Rank, error: &Diagnostic) {
        self.by_name.insert(name, Some(Loss { error: error.clone(), rank }));
    }

    /// Notes a file that did not load at all, with the names that its text appears to define. It
    /// gives their number.
    pub fn add_file(&mut self, content: Content, error: &Diagnostic) -> usize {
        /// A few are enough to explain a missing name, and each is copied for each such name.
        const MAX_BLANK_FILES: usize = 16;
        let text = error.place().map_or("", |place| place.source().text());
        if text.trim().is_empty() && self.blank_files.len() < MAX_BLANK_FILES {
            self.blank_files.push((content, error.clone()));
        }
        self.add_names_in(text, content, error)
    }

    /// Notes that `error` dropped what the text of a file appears to define, and gives its number.
    pub fn add_names_in(&mut self, text: &str, content: Content, error: &Diagnostic) -> usize {
        let names: Vec<_> = names_in(text, content).take(MAX_NAMES_IN_TEXT).collect();
        for name in &names {
            let rank =
                if content == Content::Entities { Rank::Unknown } else { Rank::WithinCap(None) };
            self.add(name, rank, error);
        }
        names.len()
    }

    /// Notes a sound definition that comes later in the same pack.
    pub fn replace(&mut self, name: &str, rank: Rank) {
        if let Some(loss) = self.by_name.get_mut(name) {
            loss.take_if(|loss| loss.rank <= rank);
        }
    }

    /// Stacks a higher pack on this one. `defines` says whether that has a sound definition.
    pub fn cover_with(&mut self, upper: &Self, defines: impl Fn(&str) -> bool) {
        let replaced: Vec<_> =
            self.by_name.names().filter(|name| defines(name)).map(str::to_owned).collect();
        self.by_name.extend(replaced.into_iter().map(|name| (name, None)));
        self.by_name.extend(upper.by_name.iter().map(|(name, loss)| (name, loss.clone())));
        self.blank_files.extend(upper.blank_files.iter().cloned());
    }
}

/// The strings of broken JSON that stand where a file of this content names its definitions.
fn names_in(text: &str, content: Content) -> impl Iterator<Item = &str> {
    let pieces = text.split('"');
    let windows = pieces.clone().zip(pieces.clone().skip(1)).zip(pieces.skip(2).chain([""]));
    windows.filter_map(move |((first, between), last)| match content {
        _ if between.trim_start().get(..1) != Some(":") => None,
        Content::Entities | Content::Geometry if first == "identifier" => Some(last),
        Content::Entities => None,
        Content::Geometry => {
            first.split(":geometry.").next().filter(|name| name.starts_with("geometry."))
        }
        _ => between.contains('{').then_some(first),
    })
}
