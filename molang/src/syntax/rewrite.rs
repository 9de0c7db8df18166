//! Renaming and replacing. Both edit the text and read it again, so the result is checked as any
//! other text is, and the rest of it keeps its layout.

use std::borrow::Cow;

use super::tree::Origin;
use super::{Expression, Kind, MAX_LENGTH, Name, Namespace, NodeId, Span, parse};
use crate::error::{Error, ErrorKind};

type Edit<'a> = (Span, Cow<'a, str>);

impl Expression {
    /// The same with `from` renamed to `to` wherever it stands, after a `->` too. Its members go with
    /// it. Each is a name of any namespace, and `to` is written as it is given.
    ///
    /// It fails if either is not a name, or if `to` cannot stand where `from` does.
    ///
    /// ```
    /// let expression = molang::parse("V.Pos.x = (variable.pos.y) + v.position;")?;
    /// let renamed = expression.rename("v.pos", "v.aim")?;
    /// assert_eq!(renamed.text(), "v.aim.x = (v.aim.y) + v.position;");
    /// # Ok::<(), molang::Error>(())
    /// ```
    pub fn rename(&self, from: &str, to: &str) -> Result<Self, Error> {
        let ((namespace, path), _) = (self.read_name(from)?, self.read_name(to)?);
        let edit = |name: Name| {
            let members = self.path(name).strip_prefix(&*path)?;
            let is_same =
                name.namespace == namespace && matches!(members.get(..1), None | Some("."));
            let span = Span { end: name.path.end - members.len() as u32, ..name.span() };
            is_same.then(|| (span, to.trim().into()))
        };
        self.edited(self.nodes.iter().filter_map(|node| edit(node.kind.name()?)).collect())
    }

    /// The same with each of these nodes replaced by an expression, which keeps its own grouping.
    ///
    /// It fails if one node lies within another, or if a replacement cannot stand in its place.
    ///
    /// ```
    /// use molang::syntax::Style;
    ///
    /// let expression = molang::parse("q.size * 2")?;
    /// let size = expression.children(expression.root()).next().unwrap();
    /// let inlined = expression.replace([(size, &molang::parse("v.base + 1")?)])?;
    /// assert_eq!(inlined.print(Style::Minified), "(v.base+1)*2");
    /// # Ok::<(), molang::Error>(())
    /// ```
    pub fn replace<'a>(
        &self,
        replacements: impl IntoIterator<Item = (NodeId, &'a Self)>,
    ) -> Result<Self, Error> {
        let (mut edits, mut length) = (Vec::new(), 0);
        for (id, replacement) in replacements {
            let node = self.nodes.get(id.index()).ok_or_else(|| {
                Error::unplaced(ErrorKind::ForeignHandle, "the node belongs to another expression")
            })?;
            let span = if id == self.root { Span::new(0..self.text().len()) } else { node.span };
            let text = replacement.print_within(self);
            length += text.len();
            check_length(length)?;
            edits.push((span, text.into()));
        }
        self.edited(edits)
    }

    /// The namespace and path of a text that is just a name.
    fn read_name(&self, text: &str) -> Result<(Namespace, String), Error> {
        let read = parse(&self.language, text)?;
        match read[read.root].kind {
            Kind::Name(name) if !read[read.root].is_parenthesised() => {
                Ok((name.namespace, read.path(name).to_owned()))
            }
            _ => Err(Error::misused(text, "is not a name")),
        }
    }

    fn edited(&self, mut edits: Vec<Edit<'_>>) -> Result<Self, Error> {
        if edits.is_empty() {
            return Ok(self.clone());
        }
        edits.sort_by_key(|(span, _)| span.start);
        let (old, mut text, mut copied) = (self.text(), String::new(), 0);
        // Where each edit ends in the old text, and in the new.
        let mut ends = Vec::with_capacity(edits.len());
        for (span, replacement) in &edits {
            let Some(kept) = old.get(copied..span.range().start) else {
                let message = "this node lies within another that is replaced";
                return Err(Error::new(ErrorKind::Misuse, message, old, *span));
            };
            // `return(a)` has no space of its own.
            let gap = if kept.ends_with(|c: char| c.is_ascii_alphabetic()) { " " } else { "" };
            text.extend([kept, gap, replacement]);
            check_length(text.len())?;
            copied = span.range().end;
            ends.push((span.end, text.len() as u32));
        }
        text.push_str(&old[copied..]);
        let moved = |offset: u32| {
            let passed = ends.partition_point(|&(end, _)| end <= offset);
            let is_replaced = edits.get(passed).is_some_and(|(next, _)| next.start < offset);
            let (old_end, new_end) = ends[..passed].last().copied().unwrap_or_default();
            (!is_replaced).then_some(offset - old_end + new_end)
        };
        // A list stays one, unless an edit has reached from one item into the next.
        let item = |item: &Span| Some(Span { start: moved(item.start)?, end: moved(item.end)? });
        let items = match self.origin.as_deref() {
            Some(Origin::List(items)) => items.iter().map(item).collect(),
            _ => None,
        };
        let origin = items.map(|items| Origin::List(items).into());
        Ok(Self { origin, ..parse(&self.language, &text)? })
    }
}

/// Stops a text from growing far past what could be parsed.
fn check_length(length: usize) -> Result<(), Error> {
    if length <= MAX_LENGTH {
        return Ok(());
    }
    let message = format!("the rewritten text would be longer than {} KB", MAX_LENGTH / 1024);
    Err(Error::unplaced(ErrorKind::Limit, message))
}
