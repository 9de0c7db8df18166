//! From text to a tape, in one pass and without recursion.

mod duplicates;
mod fault;
mod parsed;
mod scanner;

use duplicates::OpenKeys;
pub(crate) use fault::{Cause, Container, Fault};
pub(crate) use parsed::Parsed;
use scanner::Scanner;

use crate::MAX_NESTING;
use crate::tape::{Children, Kind, Slot};

pub(crate) fn parse(text: &str) -> Result<Parsed, Fault> {
    /// A little under what exported files spend on a value, so that the tape seldom grows.
    const BYTES_PER_SLOT: usize = 12;
    let mut parsed = Parsed::default();
    parsed.tape.slots.reserve(text.len() / BYTES_PER_SLOT);
    let scanner = Scanner { text, at: 0 };
    Parser { scanner, parsed: &mut parsed, open: &mut Vec::new(), keys: &mut OpenKeys::default() }
        .run()
        .map_err(|fault| fault.or_missing_quote(text, &parsed.tape))?;
    Ok(parsed)
}

/// An array or object whose end is still to come.
struct Open {
    container: Container,
    index: u32,
    len: u32,
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    parsed: &'a mut Parsed,
    open: &'a mut Vec<Open>,
    keys: &'a mut OpenKeys,
}

impl Parser<'_> {
    fn run(mut self) -> Result<(), Fault> {
        loop {
            let container = match self.begin_value()? {
                Some(opened) if self.scanner.peek() != opened.closer() => opened,
                _ => match self.end_value()? {
                    Some(continued) => continued,
                    None => return self.end_file(),
                },
            };
            if let Some(open) = self.open.last_mut() {
                open.len += 1;
            }
            if container == Container::Object {
                self.key()?;
            }
        }
    }

    /// Reads a whole scalar, or opens a container and tells which.
    #[inline(always)]
    fn begin_value(&mut self) -> Result<Option<Container>, Fault> {
        let first = self.scanner.peek();
        let start = self.scanner.at;
        let kind = match first {
            b'-' | b'0'..=b'9' => Kind::Number(self.scanner.number()?),
            b'"' => self.scanner.string(&mut self.parsed.tape.unescaped)?,
            b'[' => return self.open(Container::Array).map(Some),
            b'{' => return self.open(Container::Object).map(Some),
            _ => self.scanner.word()?,
        };
        self.push(start, kind);
        Ok(None)
    }

    /// Closes the containers that end here, and gives the one that goes on with another entry.
    #[inline(always)]
    fn end_value(&mut self) -> Result<Option<Container>, Fault> {
        while let Some(&Open { container, index, .. }) = self.open.last() {
            let value_end = self.scanner.at;
            let next = self.scanner.peek();
            if next == b',' {
                let comma = self.scanner.at;
                self.scanner.at += 1;
                if self.scanner.peek() != container.closer() {
                    return Ok(Some(container));
                }
                self.parsed.trailing_commas.push(comma);
            } else if next != container.closer() {
                let opened_at = self.parsed.tape.slot(index).span().start;
                return Err(self.scanner.fault(Cause::NoComma { container, opened_at, value_end }));
            }
            self.close();
        }
        Ok(None)
    }

    #[inline(always)]
    fn end_file(&mut self) -> Result<(), Fault> {
        self.scanner.peek();
        if self.scanner.at < self.scanner.text.len() {
            return Err(self.scanner.fault(Cause::NoEnd));
        }
        Ok(())
    }

    /// Reads a key and its colon.
    #[inline(always)]
    fn key(&mut self) -> Result<(), Fault> {
        if self.scanner.peek() != b'"' {
            return Err(self.scanner.fault(Cause::NoKey));
        }
        let start = self.scanner.at;
        let kind = self.scanner.string(&mut self.parsed.tape.unescaped)?;
        let index = self.push(start, kind);
        self.keys.push(index, self.parsed.tape.string(index, self.scanner.text));
        if self.scanner.peek() != b':' {
            return Err(self.scanner.fault(Cause::NoColon));
        }
        self.scanner.at += 1;
        Ok(())
    }

    #[inline(always)]
    fn open(&mut self, container: Container) -> Result<Container, Fault> {
        if self.open.len() == MAX_NESTING {
            return Err(self.scanner.fault(Cause::TooDeep));
        }
        // `close` fills the slot in.
        let index = self.push(self.scanner.at, Kind::Null);
        self.open.push(Open { container, index, len: 0 });
        self.scanner.at += 1;
        Ok(container)
    }

    #[inline(always)]
    fn close(&mut self) {
        let Some(Open { container, index, len }) = self.open.pop() else { return };
        self.scanner.at += 1;
        let end = self.parsed.tape.slots.len() as u32;
        let kind = match container {
            Container::Array => Kind::Array(Children { len, end }),
            Container::Object => {
                let len = self.keys.close_object(len, self.scanner.text, self.parsed);
                Kind::Object(Children { len, end })
            }
        };
        let slot = &mut self.parsed.tape.slots[index as usize];
        (slot.kind, slot.end) = (kind, self.scanner.at as u32);
    }

    /// Adds a slot that ends at the cursor, and gives its index.
    #[inline(always)]
    fn push(&mut self, start: usize, kind: Kind) -> u32 {
        let slots = &mut self.parsed.tape.slots;
        slots.push(Slot { start: start as u32, end: self.scanner.at as u32, kind });
        slots.len() as u32 - 1
    }
}
