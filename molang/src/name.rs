//! Names as the host writes them: `q.is_baby`, `v.pos.x`, `q.position(1)`, `this`.

use std::borrow::Cow;
use std::fmt;

use crate::Value;
use crate::error::{Error, ErrorKind, quoted};
use crate::syntax::{MAX_SEGMENTS, Namespace};

/// The kinds of name that a state stores. The host's namespaces are among the queries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Query,
    Variable,
    Context,
    This,
}

impl Family {
    pub const COUNT: usize = 4;

    /// The full name of `root`, for messages.
    pub fn spell(self, root: &str) -> String {
        match self {
            Self::Query if root.contains('.') => root.into(),
            Self::Query => format!("query.{root}"),
            Self::Variable => format!("variable.{root}"),
            Self::Context => format!("context.{root}"),
            Self::This => "this".into(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Name<'a> {
    pub family: Family,
    pub root: Cow<'a, str>,
    /// Dotted, or empty.
    pub members: Cow<'a, str>,
    pub key: Option<Value<'a>>,
}

impl<'a> Name<'a> {
    /// The variable at a lower-case dotted path.
    pub fn variable(path: &'a str) -> Self {
        let (root, members) = split_path(path, 1);
        Self { family: Family::Variable, root: root.into(), members: members.into(), key: None }
    }

    /// Allocates only for a name with capitals.
    pub fn parse(text: &'a str) -> Result<Self, Error> {
        let refuse = |why: &str| {
            let message = format!("{} {why}", quoted(text));
            let hint = "names look like `query.is_baby`, `variable.x` or `query.position(1)`";
            Error::unplaced(ErrorKind::UnknownName, message).with_hint(Some(hint))
        };
        let (path, key) = match text.trim().strip_suffix(')').and_then(|call| call.split_once('('))
        {
            Some((path, key)) => {
                let why = "is keyed by neither a number nor a 'string'";
                (path.trim_end(), Some(parse_key(key.trim()).ok_or_else(|| refuse(why))?))
            }
            None => (text.trim(), None),
        };
        if !path.split('.').all(is_word) || path.split('.').count() > MAX_SEGMENTS {
            return Err(refuse("is not a name"));
        }
        let (family, rest, segments) = match path.split_once('.') {
            None if path.eq_ignore_ascii_case("this") => (Family::This, "", 1),
            None => return Err(refuse("has no namespace")),
            Some((word, rest)) => match Namespace::built_in(&lower_case(word)) {
                Some(Namespace::Query) => (Family::Query, rest, 1),
                Some(Namespace::Variable) => (Family::Variable, rest, 1),
                Some(Namespace::Context) => (Family::Context, rest, 1),
                Some(_) => return Err(refuse("is not a name that the host can set")),
                None => (Family::Query, path, 2),
            },
        };
        let (root, members) = split_path(rest, segments);
        if key.is_some() && (family != Family::Query || !members.is_empty()) {
            return Err(refuse("has a key, which only a query takes"));
        }
        Ok(Self { family, root: lower_case(root), members: lower_case(members), key })
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.family.spell(&self.root))?;
        if !self.members.is_empty() {
            write!(f, ".{}", self.members)?;
        }
        self.key.as_ref().map_or(Ok(()), |key| write!(f, "({key})"))
    }
}

/// The first `segments` segments of a dotted path, and the rest.
#[inline]
pub(crate) fn split_path(path: &str, segments: usize) -> (&str, &str) {
    let mut dots = path.bytes().enumerate().filter(|&(_, byte)| byte == b'.');
    dots.nth(segments - 1).map_or((path, ""), |(dot, _)| (&path[..dot], &path[dot + 1..]))
}

/// The segments of a dotted path, which may be empty.
pub(crate) fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split_terminator('.')
}

/// `name` without a namespace such as `math.`, if it starts with that in any letter case.
pub(crate) fn without_prefix<'a>(name: &'a str, prefix: &str) -> &'a str {
    match name.split_at_checked(prefix.len()) {
        Some((start, rest)) if start.eq_ignore_ascii_case(prefix) => rest,
        _ => name,
    }
}

/// Whether `text` can be one segment of a name.
pub fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn parse_key(text: &str) -> Option<Value<'_>> {
    match text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(string) => Some(string.into()),
        None => text.parse().ok().filter(|number: &f32| number.is_finite()).map(Value::Number),
    }
}

fn lower_case(text: &str) -> Cow<'_, str> {
    if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        text.to_ascii_lowercase().into()
    } else {
        text.into()
    }
}
