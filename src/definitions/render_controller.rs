//! Render controllers as files define them.

use bedrock_anim::internal::{Defined, Reader, SpannedExpression};
use bedrock_json::{Diagnostic, Member, NameMap, Node, Place, quoted};

use crate::budget::Budget;
use crate::codes;

/// The most references in all the arrays of one controller, once nested arrays are spliced in.
const MAX_ELEMENTS: usize = 65_536;
/// How deep arrays may be spliced into one another.
const MAX_SPLICES: usize = 32;

/// One of a draw's four colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tint {
    /// `color`, which multiplies the texture.
    Color,
    /// `overlay_color`, which is laid over it.
    Overlay,
    /// `is_hurt_color`, the overlay for an entity that is hurt.
    Hurt,
    /// `on_fire_color`, the overlay for an entity that burns.
    OnFire,
}

impl Tint {
    pub(crate) const ALL: [Self; 4] = [Self::Color, Self::Overlay, Self::Hurt, Self::OnFire];

    /// Its key in a file.
    pub fn name(self) -> &'static str {
        ["color", "overlay_color", "is_hurt_color", "on_fire_color"][self as usize]
    }
}

#[derive(Debug)]
pub(crate) struct RenderController {
    pub name: Box<str>,
    pub place: Place,
    /// By lower-case full name. The elements are references, with nested arrays spliced in.
    pub arrays: NameMap<Vec<Element>>,
    pub geometry: Option<SpannedExpression>,
    pub textures: Vec<SpannedExpression>,
    /// Each with its bone pattern.
    pub materials: Vec<(Box<str>, SpannedExpression)>,
    pub visibility: Vec<(Box<str>, SpannedExpression)>,
    pub tints: [Option<[Option<SpannedExpression>; 4]>; 4],
    /// The offset, then the scale.
    pub uv: [Option<SpannedExpression>; 4],
    pub light: Option<SpannedExpression>,
    pub flags: Flags,
}

#[derive(Clone, Debug)]
pub(crate) struct Element {
    /// In lower case.
    pub name: Box<str>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flags {
    pub ignores_lighting: bool,
    pub filters_lighting: bool,
    pub rebuilds_matrices: bool,
}

const FIELDS: [&str; 14] = [
    "arrays",
    "geometry",
    "textures",
    "materials",
    "part_visibility",
    "color",
    "overlay_color",
    "is_hurt_color",
    "on_fire_color",
    "uv_anim",
    "light_color_multiplier",
    "ignore_lighting",
    "filter_lighting",
    "rebuild_animation_matrices",
];

impl RenderController {
    /// Splicing multiplies the elements of arrays, so `budget` pays for them.
    pub fn read_all<'d>(
        root: Node<'d>,
        reader: &mut Reader<'_>,
        budget: &Budget,
    ) -> Vec<Defined<'d, Self>> {
        let listed = reader.ok(root.require("render_controllers").and_then(Node::object));
        let mut all = Vec::new();
        for member @ Member { name, key, value } in listed.into_iter().flatten() {
            let own =
                reader.definition(name, |reader| Self::read(name, key.place(), value, reader));
            let at_worst = || value.get("arrays").map_or(0, |_| MAX_ELEMENTS);
            if !budget.spend(2 * own.as_ref().map_or_else(at_worst, Self::elements)) {
                let message = "the pack is too large to read render controllers from here on";
                reader.report(key.diagnostic(bedrock_json::codes::LIMIT, message));
                break;
            }
            all.push(Defined::of(member, own));
        }
        all
    }

    /// The size of all its arrays: one for each element, and more for a long name.
    pub fn elements(&self) -> usize {
        self.arrays.values().flatten().map(|element| 1 + element.name.len() / 64).sum()
    }

    /// One that draws the default geometry, with no texture.
    pub fn blank(name: &str, place: Place) -> Self {
        Self {
            name: name.into(),
            place,
            arrays: NameMap::new(),
            geometry: None,
            textures: Vec::new(),
            materials: Vec::new(),
            visibility: Vec::new(),
            tints: Default::default(),
            uv: Default::default(),
            light: None,
            flags: Flags::default(),
        }
    }

    fn read(
        name: &str,
        place: Place,
        node: Node<'_>,
        reader: &mut Reader<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut this = Self::blank(name, place);
        for member in node.object()?.filter(|member| !member.value.is_null()) {
            let value = member.value;
            match (member.name, Tint::ALL.into_iter().find(|tint| tint.name() == member.name)) {
                (_, Some(tint)) => {
                    value.object()?;
                    this.tints[tint as usize] =
                        Some(["r", "g", "b", "a"].map(|part| reader.value(value.get(part)?)));
                }
                ("arrays", _) => this.arrays = arrays(value, reader)?,
                ("geometry", _) => this.geometry = reader.value(value),
                ("textures", _) if value.is_array() => {
                    this.textures = value.items().filter_map(|layer| reader.value(layer)).collect()
                }
                ("textures", _) => this.textures.extend(reader.value(value)),
                ("materials", _) => this.materials = by_pattern(value, reader)?,
                ("part_visibility", _) => this.visibility = by_pattern(value, reader)?,
                ("uv_anim", _) => this.uv = uv_animation(value, reader)?,
                ("light_color_multiplier", _) => this.light = reader.value(value),
                ("ignore_lighting", _) => this.flags.ignores_lighting = value.bool()?,
                ("filter_lighting", _) => this.flags.filters_lighting = value.bool()?,
                ("rebuild_animation_matrices", _) => this.flags.rebuilds_matrices = value.bool()?,
                _ => reader.unknown_field(member, &FIELDS),
            }
        }
        Ok(this)
    }

    /// The expressions that choose a resource.
    pub fn choices(&self) -> impl Iterator<Item = &SpannedExpression> {
        self.geometry
            .iter()
            .chain(&self.textures)
            .chain(self.materials.iter().map(|(_, material)| material))
    }
}

fn by_pattern(
    node: Node<'_>,
    reader: &mut Reader<'_>,
) -> Result<Vec<(Box<str>, SpannedExpression)>, Diagnostic> {
    let mut rules = Vec::new();
    for item in node.array()? {
        rules.extend(
            item.object()?.filter_map(|rule| Some((rule.name.into(), reader.value(rule.value)?))),
        );
    }
    Ok(rules)
}

fn uv_animation(
    node: Node<'_>,
    reader: &mut Reader<'_>,
) -> Result<[Option<SpannedExpression>; 4], Diagnostic> {
    node.object()?;
    let mut pair = |key| match node.get(key) {
        Some(pair) if pair.items().len() != 2 => Err(pair.expected("two values, for u and v")),
        pair => Ok([0, 1].map(|index| reader.value(pair?.items().nth(index)?))),
    };
    let ([u, v], [width, height]) = (pair("offset")?, pair("scale")?);
    Ok([u, v, width, height])
}

fn arrays(node: Node<'_>, reader: &mut Reader<'_>) -> Result<NameMap<Vec<Element>>, Diagnostic> {
    let families = node.object()?.map(|family| family.value.object());
    let by_name = reader.by_name(families.collect::<Result<Vec<_>, _>>()?.into_iter().flatten());
    let written: NameMap<_> = by_name.iter().map(|(name, array)| (name, array.value)).collect();
    let mut splicer = Splicer { written: &written, open: Vec::new(), visited: 0 };
    let flattened = written.iter().map(|(name, &array)| {
        let mut elements = Vec::new();
        splicer.splice(name, array, &mut elements).map(|()| (name.to_ascii_lowercase(), elements))
    });
    flattened.collect()
}

struct Splicer<'a, 'd> {
    written: &'a NameMap<Node<'d>>,
    open: Vec<&'a str>,
    visited: usize,
}

impl<'a, 'd: 'a> Splicer<'a, 'd> {
    fn splice(
        &mut self,
        name: &'a str,
        array: Node<'d>,
        elements: &mut Vec<Element>,
    ) -> Result<(), Diagnostic> {
        self.open.push(name);
        for item in array.array()? {
            let member = item.str()?.trim();
            self.visited += 1;
            if self.open.iter().any(|open| open.eq_ignore_ascii_case(member)) {
                return Err(item.diagnostic(
                    codes::ARRAY_CYCLE,
                    format!("{} contains itself", quoted(member)),
                ));
            }
            self.visited += member.len() / 64;
            if self.visited > MAX_ELEMENTS || self.open.len() > MAX_SPLICES {
                let message = format!(
                    "arrays may have {MAX_ELEMENTS} elements in all, nested {MAX_SPLICES} deep"
                );
                return Err(item.diagnostic(bedrock_json::codes::LIMIT, message));
            }
            match self.written.get(member) {
                Some(&nested) => self.splice(member, nested, elements)?,
                None => elements.push(Element {
                    name: member.to_ascii_lowercase().into(),
                    place: item.place(),
                }),
            }
        }
        self.open.pop();
        Ok(())
    }
}
