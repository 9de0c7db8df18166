//! The arrays of a render controller.

use bedrock_anim::internal::Reader;
use bedrock_json::{Diagnostic, Member, NameMap, Node, Place, quoted};

use crate::codes;

/// The most references in all the arrays of one controller, once nested arrays are spliced in.
pub(super) const MAX_ELEMENTS: usize = 65_536;
/// How deep arrays may be spliced into one another.
const MAX_SPLICES: usize = 32;

/// What an array is listed under. Each family has its own names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Geometries,
    Textures,
    Materials,
}

impl Family {
    pub const ALL: [Self; 3] = [Self::Geometries, Self::Textures, Self::Materials];

    /// A name is looked for in every family, so it does no harm to file an unknown key under any.
    fn of_key(key: &str) -> Self {
        match key {
            "geometries" => Self::Geometries,
            "materials" => Self::Materials,
            _ => Self::Textures,
        }
    }
}

/// For each family, by lower-case full name. Nested arrays are spliced in.
#[derive(Debug, Default)]
pub(crate) struct Arrays([NameMap<Vec<Element>>; 3]);

/// A reference to a geometry, texture or material.
#[derive(Clone, Debug)]
pub(crate) struct Element {
    /// In lower case.
    pub name: Box<str>,
    pub place: Place,
}

impl Arrays {
    pub fn read(node: Node<'_>, reader: &mut Reader<'_>) -> Result<Self, Diagnostic> {
        let mut members: [Vec<_>; 3] = Default::default();
        for family in node.object()? {
            reader.unknown_field(family, &["geometries", "textures", "materials"]);
            members[Family::of_key(family.name) as usize].extend(family.value.object()?);
        }
        let written = members.map(|members| reader.by_name(members.into_iter()));
        let mut splicer = Splicer { written: &written, open: Vec::new(), visited: 0 };
        let mut arrays = Self::default();
        for family in Family::ALL {
            for &array in written[family as usize].values() {
                let mut elements = Vec::new();
                splicer.splice(family, array, &mut elements)?;
                arrays.0[family as usize].insert(array.name.to_ascii_lowercase(), elements);
            }
        }
        Ok(arrays)
    }

    pub fn of(&self, family: Family) -> &NameMap<Vec<Element>> {
        &self.0[family as usize]
    }

    /// Whether any family has an array of this name.
    pub fn contains(&self, name: &str) -> bool {
        self.0.iter().any(|family| family.contains(name))
    }

    /// Whether some name means one array in one family, and another in the next.
    pub fn share_a_name(&self) -> bool {
        let is_shared = |name| self.0.iter().filter(|family| family.contains(name)).count() > 1;
        self.0.iter().flat_map(NameMap::names).any(is_shared)
    }

    pub fn elements(&self) -> impl Iterator<Item = &Element> {
        self.0.iter().flat_map(NameMap::values).flatten()
    }
}

struct Splicer<'a, 'd> {
    written: &'a [NameMap<Member<'d>>; 3],
    open: Vec<(Family, &'d str)>,
    visited: usize,
}

impl<'d> Splicer<'_, 'd> {
    fn splice(
        &mut self,
        family: Family,
        array: Member<'d>,
        elements: &mut Vec<Element>,
    ) -> Result<(), Diagnostic> {
        self.open.push((family, array.name));
        for item in array.value.array()? {
            let member = item.str()?.trim();
            let nested = self.find(family, member);
            if nested.is_some_and(|(family, array)| self.open.contains(&(family, array.name))) {
                let message = format!("{} contains itself", quoted(member));
                return Err(item.diagnostic(codes::ARRAY_CYCLE, message));
            }
            self.visited += 1 + member.len() / 64;
            if self.visited > MAX_ELEMENTS || self.open.len() > MAX_SPLICES {
                let message = format!(
                    "arrays may have {MAX_ELEMENTS} elements in all, nested {MAX_SPLICES} deep"
                );
                return Err(item.diagnostic(bedrock_json::codes::LIMIT, message));
            }
            match nested {
                Some((family, nested)) => self.splice(family, nested, elements)?,
                None => elements.push(Element {
                    name: member.to_ascii_lowercase().into(),
                    place: item.place(),
                }),
            }
        }
        self.open.pop();
        Ok(())
    }

    /// The array of this name in the `own` family, or else in another.
    fn find(&self, own: Family, name: &str) -> Option<(Family, Member<'d>)> {
        let mut families = [own].into_iter().chain(Family::ALL);
        families.find_map(|family| Some((family, *self.written[family as usize].get(name)?)))
    }
}
