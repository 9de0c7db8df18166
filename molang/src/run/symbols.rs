//! The strings, resources and arrays that are known at compile time.

use std::cmp::Ordering;

use super::tag::{Raw, Tag};
use crate::{EntityId, Value};

#[derive(Clone, Debug, Default)]
pub(crate) struct Symbols {
    /// By class: from 1 for a text, and from 1 past [`Tag::FIRST_TABLE`] for an array.
    symbols: Vec<Symbol>,
    /// The classes of the texts, sorted so that a search neither hashes nor allocates.
    sorted: Vec<u32>,
    /// How many spellings have ever been added.
    spelling_count: usize,
    /// Whether spellings compare as different, so that none may stand in for another.
    pub is_case_sensitive: bool,
    /// Whether a text has more spellings than its class can tell apart, where that matters.
    has_lost_spelling: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Symbol {
    Text(TextKind, Vec<Box<str>>),
    Array(Box<[Raw]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum TextKind {
    String,
    Resource,
    Entity,
}

impl TextKind {
    pub fn value(self, text: &str) -> Value<'_> {
        match self {
            Self::String => Value::String(text.into()),
            Self::Resource => Value::Resource(text.into()),
            Self::Entity => EntityId::from_text(text).into(),
        }
    }
}

impl Symbols {
    pub fn is_full(&self) -> bool {
        self.symbols.len() + 1 >= Tag::FIRST_OWN as usize || self.has_lost_spelling
    }

    pub fn len(&self) -> usize {
        self.symbols.len()
    }

    /// It differs between two editions if any text may have got a new tag.
    pub fn spelling_count(&self) -> usize {
        self.spelling_count
    }

    pub fn truncate(&mut self, len: usize) {
        self.has_lost_spelling = false;
        self.symbols.truncate(len);
        self.sorted.retain(|&class| class as usize <= len);
    }

    pub fn get(&self, tag: Tag) -> Option<&Symbol> {
        let class = tag.class().checked_sub(Tag::FIRST_TABLE).unwrap_or(tag.class());
        self.symbols.get(class.checked_sub(1)? as usize)
    }

    /// The class of a text, in any case, and its known spellings.
    pub fn find(&self, kind: TextKind, text: &str) -> Option<(u32, &[Box<str>])> {
        let class = self.sorted[self.search(kind, text).ok()?];
        Some((class, self.text(class).1))
    }

    pub fn intern(&mut self, kind: TextKind, text: &str) -> Tag {
        if text.is_empty() {
            return Tag::EMPTY_STRING;
        }
        let class = match self.search(kind, text) {
            Ok(position) => self.sorted[position],
            Err(_) if self.is_full() => return Tag::NUMBER,
            Err(position) => {
                self.symbols.push(Symbol::Text(kind, Vec::with_capacity(1)));
                self.sorted.insert(position, self.symbols.len() as u32);
                self.symbols.len() as u32
            }
        };
        let Symbol::Text(_, spellings) = &mut self.symbols[class as usize - 1] else {
            return Tag::NUMBER;
        };
        let known = spellings.iter().position(|spelling| **spelling == *text);
        if known.is_none() && spellings.len() < Tag::SPELLINGS {
            spellings.push(text.into());
            self.spelling_count += 1;
        } else if known.is_none() {
            self.has_lost_spelling |= self.is_case_sensitive;
        }
        Tag::new(class, known.unwrap_or(spellings.len() - 1))
    }

    /// A struct has no constant form, and becomes 0.
    pub fn constant(&mut self, value: &Value<'_>) -> Raw {
        match value {
            Value::Number(number) => Raw::number(*number),
            Value::String(text) => Raw::tagged(self.intern(TextKind::String, text)),
            Value::Resource(name) => Raw::tagged(self.intern(TextKind::Resource, name)),
            Value::Entity(entity) => {
                Raw::tagged(entity.with_text(|text| self.intern(TextKind::Entity, text)))
            }
            Value::Array(items) if !self.is_full() => {
                let items = items.iter().map(|item| self.constant(item)).collect();
                self.symbols.push(Symbol::Array(items));
                Raw::tagged(Tag::new(Tag::FIRST_TABLE + self.symbols.len() as u32, 0))
            }
            Value::Array(_) | Value::Struct(_) => Raw::default(),
        }
    }

    fn text(&self, class: u32) -> (TextKind, &[Box<str>]) {
        match &self.symbols[class as usize - 1] {
            Symbol::Text(kind, spellings) => (*kind, spellings),
            Symbol::Array(_) => (TextKind::String, &[]),
        }
    }

    fn search(&self, kind: TextKind, text: &str) -> Result<usize, usize> {
        self.sorted.binary_search_by(|&class| {
            let (known_kind, spellings) = self.text(class);
            known_kind.cmp(&kind).then_with(|| compare(spellings.first().map_or("", |s| s), text))
        })
    }
}

fn compare(a: &str, b: &str) -> Ordering {
    let lower = |byte: u8| byte.to_ascii_lowercase();
    a.len().cmp(&b.len()).then_with(|| a.bytes().map(lower).cmp(b.bytes().map(lower)))
}
