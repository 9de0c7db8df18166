//! Walking arrays and objects.

use std::fmt;
use std::iter::FusedIterator;

use super::Node;
use crate::Document;
use crate::tape::{Children, Kind};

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
    document: &'d Document,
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
    pub(super) fn new(array: Node<'d>, children: Children) -> Self {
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
    pub(super) fn new(object: Node<'d>, children: Children) -> Self {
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
