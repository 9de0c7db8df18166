//! From byte spans to JSON paths.

use std::iter::successors;
use std::ops::Range;

use crate::parse::parse;
use crate::printable::{clipped, printable};
use crate::tape::{Kind, Tape};

/// A tape in which every slot knows its parent, so that a path costs a binary search and a climb.
pub(crate) struct Outline {
    tape: Tape,
    links: Vec<Option<Link>>,
}

#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    step: Step,
}

#[derive(Clone, Copy)]
enum Step {
    Item { position: u32 },
    Member { key: u32 },
}

impl Outline {
    /// `None` unless the text is JSON.
    pub fn new(text: &str) -> Option<Self> {
        let tape = parse(text).ok()?.tape;
        let mut links = vec![None; tape.slots.len()];
        for (parent, slot) in (0..).zip(&tape.slots) {
            let mut child = parent + 1;
            match slot.kind {
                Kind::Array(children) => {
                    for position in 0..children.len {
                        links[child as usize] =
                            Some(Link { parent, step: Step::Item { position } });
                        child = tape.after(child);
                    }
                }
                Kind::Object(children) => {
                    while child < children.end {
                        let link = Link { parent, step: Step::Member { key: child } };
                        links[child as usize..][..2].fill(Some(link));
                        child = tape.after(child + 1);
                    }
                }
                _ => {}
            }
        }
        Some(Self { tape, links })
    }

    /// The path of the innermost value round a span; `None` for the root.
    pub fn path(&self, text: &str, span: Range<usize>) -> Option<String> {
        let link = |index: u32| self.links[index as usize];
        let nearest = self.tape.last_starting_by(span.start);
        let steps: Vec<Step> = successors(nearest, |&index| Some(link(index)?.parent))
            .skip_while(|&index| self.tape.slot(index).span().end < span.end)
            .filter_map(|index| Some(link(index)?.step))
            .collect();

        let mut path = String::new();
        for step in steps.into_iter().rev() {
            match step {
                Step::Item { position } => path += &format!("[{position}]"),
                Step::Member { key } => push_key(&mut path, self.tape.string(key, text)),
            }
        }
        (!path.is_empty()).then_some(path)
    }
}

fn push_key(path: &mut String, key: &str) {
    let is_word = clipped(key).chars().all(|c| c.is_alphanumeric() || c == '_');
    if key.is_empty() || !is_word {
        *path += &format!("[\"{}\"]", printable(&clipped(key)));
        return;
    }
    if !path.is_empty() {
        path.push('.');
    }
    path.push_str(key);
}
