//! What one entity holds outside its cells: structs, the host's arrays, and the host's own texts.
//!
//! Nothing is freed when a cell is overwritten. A collection now and then finds what no cell refers
//! to, and that storage is used again, so a steady state does not allocate.

use super::symbols::{Symbol, Symbols, TextKind};
use super::tag::{Raw, Tag};
use crate::Value;

/// A text of the host's counts as this many members, since such texts are searched one by one.
const MEMBERS_PER_OWN_TEXT: usize = 16;
/// A text of the programs' counts as a member for this many bytes, since a host may copy it.
pub(super) const BYTES_PER_MEMBER: usize = 32;
/// The room for members that a heap keeps for reuse, beyond what its live objects need.
const SPARE_CAPACITY: usize = 1 << 16;
/// Moving this many members aside for a new one spends a unit of budget.
const MOVES_PER_UNIT: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(super) struct Heap {
    objects: Vec<Object>,
    free_objects: Vec<usize>,
    texts: Vec<Text>,
    /// Objects, members and texts made since the last collection, and how many survived that.
    fresh: usize,
    survivors: usize,
    /// The texts that are not free.
    text_count: usize,
    work: Vec<usize>,
    /// No fewer than the members in the variables' structs; `None` until they are counted again.
    pub member_bound: Option<usize>,
    /// How much of it the host's queries held, when it was last full.
    pub supplied: usize,
}

/// How large a value is to a host that reads it whole.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    /// Its members and elements at every depth, where a text counts as several.
    pub members: usize,
    pub depth: usize,
}

impl Size {
    /// Counting stops once it has passed `at_most` members.
    #[inline]
    pub fn of(value: Raw, heap: Option<&Heap>, symbols: &Symbols, at_most: usize) -> Self {
        if value.tag.class() == 0 {
            return Self::default();
        }
        let flat = |members| Self { members, depth: 0 };
        match (symbols.get(value.tag), heap.and_then(|heap| heap.object(value.tag))) {
            (_, Some(object)) => {
                Self::of_all(object.members.iter().map(|member| member.1), heap, symbols, at_most)
            }
            (Some(Symbol::Array(items)), _) => {
                Self::of_all(items.iter().copied(), heap, symbols, at_most)
            }
            (Some(Symbol::Text(_, spellings)), _) => flat(spellings[0].len() / BYTES_PER_MEMBER),
            (None, None) => flat(MEMBERS_PER_OWN_TEXT),
        }
    }

    fn of_all(
        values: impl Iterator<Item = Raw>,
        heap: Option<&Heap>,
        symbols: &Symbols,
        at_most: usize,
    ) -> Self {
        let mut total = Self { members: 0, depth: 1 };
        for value in values {
            let Some(left) = at_most.checked_sub(total.members) else { break };
            let inner = Self::of(value, heap, symbols, left);
            total.members += 1 + inner.members;
            total.depth = total.depth.max(1 + inner.depth);
        }
        total
    }
}

#[derive(Clone, Debug, Default)]
struct Object {
    is_array: bool,
    is_reached: bool,
    /// Sorted by key: the class of a member's name, or an element's index.
    members: Vec<(u32, Raw)>,
}

#[derive(Clone, Debug)]
struct Text {
    /// `None` while the entry is free.
    tag: Option<Tag>,
    kind: TextKind,
    text: String,
    is_reached: bool,
}

impl Text {
    /// 0 while the entry is free.
    fn class(&self) -> u32 {
        self.tag.map_or(0, Tag::class)
    }
}

impl Heap {
    /// Whether it holds a text for which the programs had no tag.
    pub fn has_texts(&self) -> bool {
        self.text_count > 0
    }

    /// Its objects, members and texts, with the garbage.
    pub fn allocated(&self) -> usize {
        self.survivors + self.fresh + self.text_count * (MEMBERS_PER_OWN_TEXT - 1)
    }

    /// The value's depth must have been checked.
    pub fn import(&mut self, symbols: &Symbols, value: &Value<'_>) -> Raw {
        Raw::tagged(match value {
            Value::Number(number) => return Raw::number(*number),
            Value::String(text) => return Raw::tagged(self.text(symbols, TextKind::String, text)),
            Value::Resource(name) => {
                return Raw::tagged(self.text(symbols, TextKind::Resource, name));
            }
            Value::Entity(entity) => {
                entity.with_text(|text| self.text(symbols, TextKind::Entity, text))
            }
            Value::Struct(members) => {
                let object = self.new_object(false);
                for (name, member) in members {
                    let key = self.key(symbols, name);
                    let member = self.import(symbols, member);
                    self.insert(object, key, member);
                }
                Tag::of_object(object)
            }
            Value::Array(items) => {
                let object = self.new_object(true);
                for (index, item) in items.iter().enumerate() {
                    let item = self.import(symbols, item);
                    self.insert(object, index as u32, item);
                }
                Tag::of_array(object)
            }
        })
    }

    /// As [`import`](Self::import), for a value of another state. It makes no [`Value`] of a struct
    /// on the way, which would allocate.
    pub fn adopt(&mut self, symbols: &Symbols, from: (Option<&Self>, &Symbols), raw: Raw) -> Raw {
        let Some((heap, original)) = from.0.and_then(|heap| Some((heap, heap.object(raw.tag)?)))
        else {
            return self.import(symbols, &Self::export(from.0, from.1, raw));
        };
        let object = self.new_object(original.is_array);
        for &(key, member) in &original.members {
            let key = match original.is_array {
                true => key,
                false => self.key(symbols, Self::key_text(Some(heap), from.1, key)),
            };
            let member = self.adopt(symbols, from, member);
            self.insert(object, key, member);
        }
        Raw::tagged(if original.is_array { Tag::of_array(object) } else { Tag::of_object(object) })
    }

    /// An unset value is 0.
    pub fn export<'a>(heap: Option<&'a Self>, symbols: &'a Symbols, raw: Raw) -> Value<'a> {
        let inner = |raw| Self::export(heap, symbols, raw);
        if raw.tag == Tag::EMPTY_STRING {
            return "".into();
        }
        if raw.tag.class() == 0 {
            return Value::Number(raw.number);
        }
        match symbols.get(raw.tag) {
            Some(Symbol::Array(items)) => {
                return Value::Array(items.iter().copied().map(inner).collect());
            }
            Some(Symbol::Text(kind, spellings)) if raw.tag.spelling() < spellings.len() => {
                return kind.value(&spellings[raw.tag.spelling()]);
            }
            _ => {}
        }
        let Some(heap) = heap else { return Value::default() };
        match heap.object(raw.tag) {
            Some(Object { is_array: true, members, .. }) => {
                Value::Array(members.iter().map(|&(_, item)| inner(item)).collect())
            }
            Some(Object { members, .. }) => {
                let name =
                    |key| Self::key_text(Some(heap), symbols, key).to_ascii_lowercase().into();
                let named = |&(key, member)| (name(key), inner(member));
                Value::Struct(members.iter().map(named).collect())
            }
            None => {
                let own = heap.texts.iter().find(|own| own.tag == Some(raw.tag));
                own.map_or_else(Value::default, |own| own.kind.value(&own.text))
            }
        }
    }

    /// The key of the member with this name.
    pub fn key(&mut self, symbols: &Symbols, name: &str) -> u32 {
        self.text(symbols, TextKind::String, name).class()
    }

    /// A member's name, in any of its spellings.
    pub fn key_text<'a>(heap: Option<&'a Self>, symbols: &'a Symbols, key: u32) -> &'a str {
        let own = || heap?.texts.iter().find(|own| own.tag.is_some_and(|tag| tag.class() == key));
        match symbols.get(Tag::new(key, 0)) {
            Some(Symbol::Text(_, spellings)) => &spellings[0],
            _ => own().map_or("", |own| &own.text),
        }
    }

    /// The class of a text that is known already.
    pub fn class_of(heap: Option<&Self>, symbols: &Symbols, text: &str) -> Option<u32> {
        let own = || heap?.spellings(TextKind::String, text).next().map(|(tag, _)| tag.class());
        symbols.find(TextKind::String, text).map(|(class, _)| class).or_else(own)
    }

    fn spellings<'a>(
        &'a self,
        kind: TextKind,
        text: &'a str,
    ) -> impl Iterator<Item = (Tag, &'a str)> {
        let alike = move |own: &&Text| own.kind == kind && own.text.eq_ignore_ascii_case(text);
        self.texts.iter().filter(alike).filter_map(|own| Some((own.tag?, own.text.as_str())))
    }

    /// The tag of a text that the programs have themselves, in just this spelling.
    pub fn shared_text(symbols: &Symbols, kind: TextKind, text: &str) -> Option<Tag> {
        if text.is_empty() {
            return Some(Tag::EMPTY_STRING);
        }
        let (class, spellings) = symbols.find(kind, text)?;
        spellings
            .iter()
            .position(|known| **known == *text)
            .map(|spelling| Tag::new(class, spelling))
    }

    pub fn text(&mut self, symbols: &Symbols, kind: TextKind, text: &str) -> Tag {
        let own = || self.spellings(kind, text).find(|&(_, own)| own == text).map(|(tag, _)| tag);
        if let Some(tag) = Self::shared_text(symbols, kind, text).or_else(own) {
            return tag;
        }
        let taken = |tag: Tag| self.texts.iter().any(|own| own.tag == Some(tag));
        let (class, first_spelling) =
            match (symbols.find(kind, text), self.spellings(kind, text).next()) {
                (Some((class, spellings)), _) => (class, spellings.len()),
                (None, Some((sibling, _))) => (sibling.class(), 0),
                (None, None) => (self.unused_class(), 0),
            };
        let mut spellings =
            (first_spelling..Tag::SPELLINGS).map(|spelling| Tag::new(class, spelling));
        let tag = match spellings.find(|&tag| !taken(tag)) {
            Some(tag) => tag,
            None if symbols.is_case_sensitive => Tag::new(self.unused_class(), 0),
            None => return Tag::new(class, 0),
        };
        self.fresh += 1;
        self.text_count += 1;
        match self.texts.iter_mut().find(|own| own.tag.is_none()) {
            Some(free) => {
                (free.tag, free.kind) = (Some(tag), kind);
                text.clone_into(&mut free.text);
            }
            None => {
                self.texts.push(Text { tag: Some(tag), kind, text: text.into(), is_reached: false })
            }
        }
        tag
    }

    fn unused_class(&self) -> u32 {
        let classes = || self.texts.iter().filter_map(|own| own.tag).map(Tag::class);
        let next = classes().max().map_or(0, |highest| highest + 1).max(Tag::FIRST_OWN);
        let mut candidates = (next..Tag::FIRST_TABLE).chain(Tag::FIRST_OWN..next);
        candidates.find(|&class| classes().all(|used| used != class)).unwrap_or(Tag::FIRST_OWN)
    }

    fn object(&self, tag: Tag) -> Option<&Object> {
        self.objects.get(tag.object()?)
    }

    fn struct_index(&self, tag: Tag) -> Option<usize> {
        tag.object().filter(|&index| self.objects.get(index).is_some_and(|object| !object.is_array))
    }

    /// The elements of an array, each with its index; none for any other value.
    pub fn elements(&self, tag: Tag) -> &[(u32, Raw)] {
        self.object(tag).filter(|object| object.is_array).map_or(&[], |array| &array.members)
    }

    fn new_object(&mut self, is_array: bool) -> usize {
        self.fresh += 1;
        let index = self.free_objects.pop().unwrap_or_else(|| {
            self.objects.push(Object::default());
            self.objects.len() - 1
        });
        self.objects[index].is_array = is_array;
        index
    }

    /// Gives how many members had to move aside.
    fn insert(&mut self, object: usize, key: u32, value: Raw) -> usize {
        let members = &mut self.objects[object].members;
        match members.binary_search_by_key(&key, |&(key, _)| key) {
            Ok(position) => {
                members[position].1 = value;
                0
            }
            Err(position) => {
                members.insert(position, (key, value));
                self.fresh += 1;
                members.len() - 1 - position
            }
        }
    }

    /// The members of a struct, each with its key; none for any other value.
    pub fn members(&self, of: Tag) -> &[(u32, Raw)] {
        self.struct_index(of).map_or(&[], |index| &self.objects[index].members)
    }

    pub fn members_mut(&mut self, of: Tag) -> impl Iterator<Item = (u32, &mut Raw)> {
        let object = self.struct_index(of).map(|index| &mut self.objects[index]);
        object
            .into_iter()
            .flat_map(|object| &mut object.members)
            .map(|(key, member)| (*key, member))
    }

    pub fn member(&self, of: Raw, key: u32) -> Raw {
        let members = self.members(of.tag);
        members.binary_search_by_key(&key, |&(key, _)| key).map_or(Raw::UNSET, |at| members[at].1)
    }

    pub fn take_member(&mut self, of: Raw, key: u32) -> Option<Raw> {
        let object = self.struct_index(of.tag)?;
        let members = &mut self.objects[object].members;
        let position = members.binary_search_by_key(&key, |&(key, _)| key).ok()?;
        Some(members.remove(position).1)
    }

    /// A copy of a struct, or a new one for an unset value, with a default at each path that is unset.
    pub fn with_defaults(&mut self, value: Raw, defaults: &[(Box<[u32]>, Raw)]) -> Raw {
        let is_open = |raw: &Raw| raw.tag == Tag::UNSET || raw.tag.is_struct();
        let mut whole = self.duplicate(value).0;
        for (path, default) in defaults {
            let step = |of: Raw, &key: &u32| is_open(&of).then(|| self.member(of, key));
            if path.iter().try_fold(whole, step).is_some_and(|own| own.tag == Tag::UNSET) {
                whole = self.set_member(whole, path, *default).0;
            }
        }
        whole
    }

    /// Writes `root.path = value`, making structs on the way, and gives the new root and the
    /// units of budget that this took, which is none but for a huge struct.
    pub fn set_member(&mut self, root: Raw, path: &[u32], value: Raw) -> (Raw, u32) {
        let Some((&last, inner)) = path.split_last() else { return (value, 0) };
        let first = self.struct_index(root.tag).unwrap_or_else(|| self.new_object(false));
        let (mut object, mut moved) = (first, 0);
        for &key in inner {
            let member = self.member(Raw::tagged(Tag::of_object(object)), key);
            let next = self.struct_index(member.tag).unwrap_or_else(|| self.new_object(false));
            moved += self.insert(object, key, Raw::tagged(Tag::of_object(next)));
            object = next;
        }
        moved += self.insert(object, last, value);
        (Raw::tagged(Tag::of_object(first)), (moved / MOVES_PER_UNIT) as u32)
    }

    /// A deep copy of a struct, and the members copied.
    pub fn duplicate(&mut self, value: Raw) -> (Raw, usize) {
        let Some(original) = self.struct_index(value.tag) else { return (value, 0) };
        let (root, mut copied) = (self.shallow_copy(original), 0);
        self.work.clear();
        self.work.push(root);
        while let Some(copy) = self.work.pop() {
            copied += self.objects[copy].members.len();
            for position in 0..self.objects[copy].members.len() {
                if let Some(shared) = self.struct_index(self.objects[copy].members[position].1.tag)
                {
                    let own = self.shallow_copy(shared);
                    self.objects[copy].members[position].1.tag = Tag::of_object(own);
                    self.work.push(own);
                }
            }
        }
        (Raw::tagged(Tag::of_object(root)), copied)
    }

    fn shallow_copy(&mut self, original: usize) -> usize {
        let copy = self.new_object(false);
        let mut members = std::mem::take(&mut self.objects[copy].members);
        members.clone_from(&self.objects[original].members);
        members.iter_mut().for_each(|(_, member)| member.tag = member.tag.assigned());
        self.fresh += members.len();
        self.objects[copy].members = members;
        copy
    }

    /// Frees what `cells` do not reach, if enough has been made since last time. Registers do not
    /// say what they hold, so any cell that looks like a tag counts as one.
    pub fn collect_if_due(&mut self, cells: impl ExactSizeIterator<Item = f32>) {
        // Waiting in proportion to what is scanned keeps the cost of each new object constant.
        let for_marking = self.survivors + 4 + cells.len() / 16;
        let for_sweeping = (self.objects.len() + self.texts.len()) / 16;
        if self.fresh >= for_marking.max(for_sweeping) {
            self.collect(cells);
        }
    }

    pub fn collect(&mut self, cells: impl Iterator<Item = f32>) {
        self.texts.sort_unstable_by_key(Text::class);
        self.work.clear();
        cells.for_each(|cell| self.reach(Tag(cell)));
        while let Some(object) = self.work.pop() {
            for position in 0..self.objects[object].members.len() {
                let (key, member) = self.objects[object].members[position];
                self.reach(member.tag);
                if !self.objects[object].is_array {
                    self.reach(Tag::new(key, 0));
                }
            }
        }
        self.sweep();
    }

    fn reach(&mut self, tag: Tag) {
        if let Some(index) = tag.object() {
            if let Some(object) = self.objects.get_mut(index).filter(|object| !object.is_reached) {
                object.is_reached = true;
                self.work.push(index);
            }
        } else if tag.class() > 0 {
            let first = self.texts.partition_point(|own| own.class() < tag.class());
            let alike = self.texts[first..].iter_mut().take_while(|own| own.class() == tag.class());
            alike.for_each(|own| own.is_reached = true);
        }
    }

    fn sweep(&mut self) {
        (self.fresh, self.survivors, self.text_count) = (0, 0, 0);
        self.free_objects.clear();
        let mut capacity = 0;
        for (index, object) in self.objects.iter_mut().enumerate() {
            capacity += object.members.capacity();
            if std::mem::take(&mut object.is_reached) {
                self.survivors += 1 + object.members.len();
            } else {
                object.members.clear();
                self.free_objects.push(index);
            }
        }
        // Otherwise one wide struct could leave its width in every object that it passes through.
        if capacity > 4 * self.survivors + SPARE_CAPACITY {
            self.objects.iter_mut().for_each(|object| object.members.shrink_to_fit());
        }
        for own in &mut self.texts {
            let is_reached = std::mem::take(&mut own.is_reached);
            own.tag = own.tag.filter(|_| is_reached);
            self.text_count += usize::from(is_reached);
        }
        self.survivors += self.text_count;
    }
}
