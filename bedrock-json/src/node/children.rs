//! Walking arrays and objects.

use std::fmt;
use std::iter::FusedIterator;

use super::cursor::Contents;
use super::cursor::Node;
use crate::tape::{Children, Kind};

/// What a [`Node`] holds.
#[derive(Clone, Debug)]
pub enum Value<'d> {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number. It is infinite if what is written is too large for an `f64`.
    Number(f64),
    /// A string, with its escapes decoded.
    String(&'d str),
    /// An array.
    Array(Items<'d>),
    /// An object.
    Object(Members<'d>),
}

impl<'d> Node<'d> {
    /// The value, to match on.
    #[inline]
    pub fn value(self) -> Value<'d> {
        match self.slot().kind {
            Kind::Null => Value::Null,
            Kind::Bool(value) => Value::Bool(value),
            Kind::Number(value) => Value::Number(value),
            Kind::Verbatim | Kind::Escaped { .. } | Kind::Overridden => {
                Value::String(self.string())
            }
            Kind::Array(children) => Value::Array(Items::new(self, children)),
            Kind::Object(children) => Value::Object(Members::new(self, children)),
        }
    }

    /// The items of an array. Any other value has none.
    #[inline]
    pub fn items(self) -> Items<'d> {
        match self.slot().kind {
            Kind::Array(children) => Items::new(self, children),
            _ => Items::new(self, Children::default()),
        }
    }

    /// The members of an object in file order, each key once. Any other value has none.
    #[inline]
    pub fn members(self) -> Members<'d> {
        match self.slot().kind {
            Kind::Object(children) => Members::new(self, children),
            _ => Members::new(self, Children::default()),
        }
    }

    /// The member with exactly this key. It walks the object, so use [`members`](Self::members)
    /// to visit many.
    #[inline]
    pub fn get(self, key: &str) -> Option<Node<'d>> {
        self.members().find(|member| member.name == key).map(|member| member.value)
    }
}

/// The items of an array.
#[derive(Clone)]
pub struct Items<'d>(Walk<'d>);

/// The members of an object, in file order. Of a repeated key, only the last is there.
#[derive(Clone)]
pub struct Members<'d>(Walk<'d>);

/// A key of an object, and its value.
#[derive(Clone, Copy, Debug)]
pub struct Member<'d> {
    /// The key's text.
    pub name: &'d str,
    /// The key, to point a diagnostic at.
    pub key: Node<'d>,
    /// The value.
    pub value: Node<'d>,
}

#[derive(Clone)]
struct Walk<'d> {
    document: &'d Contents,
    next: u32,
    remaining: u32,
}

impl<'d> Walk<'d> {
    #[inline]
    fn new(parent: Node<'d>, children: Children) -> Self {
        Self { document: parent.document, next: parent.index + 1, remaining: children.len }
    }

    #[inline]
    fn step(&mut self) -> Node<'d> {
        let node = Node::new(self.document, self.next);
        self.next = self.document.tape.after(self.next);
        node
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining as usize, Some(self.remaining as usize))
    }
}

impl<'d> Items<'d> {
    #[inline]
    fn new(array: Node<'d>, children: Children) -> Self {
        Self(Walk::new(array, children))
    }
}

impl<'d> Iterator for Items<'d> {
    type Item = Node<'d>;

    #[inline]
    fn next(&mut self) -> Option<Node<'d>> {
        self.0.remaining = self.0.remaining.checked_sub(1)?;
        Some(self.0.step())
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<'d> Members<'d> {
    #[inline]
    fn new(object: Node<'d>, children: Children) -> Self {
        Self(Walk::new(object, children))
    }
}

impl<'d> Iterator for Members<'d> {
    type Item = Member<'d>;

    #[inline]
    fn next(&mut self) -> Option<Member<'d>> {
        self.0.remaining = self.0.remaining.checked_sub(1)?;
        loop {
            let (key, value) = (self.0.step(), self.0.step());
            if !matches!(key.slot().kind, Kind::Overridden) {
                return Some(Member { name: key.string(), key, value });
            }
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Items<'_> {}
impl ExactSizeIterator for Members<'_> {}
impl FusedIterator for Items<'_> {}
impl FusedIterator for Members<'_> {}

impl fmt::Debug for Items<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl fmt::Debug for Members<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.clone().map(|member| (member.name, member.value))).finish()
    }
}
