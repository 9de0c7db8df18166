//! Render controllers as files define them.

use bedrock_anim::internal::{Defined, Reader, SpannedExpression};
use bedrock_json::codes::UNKNOWN_FIELD;
use bedrock_json::{Diagnostic, Member, Node, Place, quoted};

use super::arrays::{Arrays, MAX_ELEMENTS};
use crate::budget::Budget;

/// The footprint of one element of an array.
const ELEMENT_BYTES: usize = 64;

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
    pub arrays: Arrays,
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
            if !budget.spend(ELEMENT_BYTES * own.as_ref().map_or_else(at_worst, Self::elements)) {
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
        self.arrays.elements().map(|element| 1 + element.name.len() / 64).sum()
    }

    /// One that draws the default geometry, with no texture.
    pub fn blank(name: &str, place: Place) -> Self {
        Self {
            name: name.into(),
            place,
            arrays: Arrays::default(),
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
            let read = this.read_field(member, reader);
            reader.ok(read);
        }
        Ok(this)
    }

    fn read_field(
        &mut self,
        member: Member<'_>,
        reader: &mut Reader<'_>,
    ) -> Result<(), Diagnostic> {
        const PARTS: [&str; 4] = ["r", "g", "b", "a"];
        let value = member.value;
        match (member.name, Tint::ALL.into_iter().find(|tint| tint.name() == member.name)) {
            (_, Some(tint)) => {
                for other in value.object()?.filter(|part| !PARTS.contains(&part.name)) {
                    let message =
                        format!("{} is no part of a colour, and is ignored", quoted(other.name));
                    let warning = other.key.diagnostic(UNKNOWN_FIELD, message);
                    reader.report(warning.with_hint("the parts are `r`, `g`, `b` and `a`"));
                }
                self.tints[tint as usize] = Some(PARTS.map(|part| reader.value(value.get(part)?)));
            }
            ("arrays", _) => self.arrays = Arrays::read(value, reader)?,
            ("geometry", _) => self.geometry = reader.value(value),
            ("textures", _) if value.is_array() => {
                self.textures = value.items().filter_map(|layer| reader.value(layer)).collect()
            }
            ("textures", _) => self.textures.extend(reader.value(value)),
            ("materials", _) => self.materials = by_pattern(value, reader)?,
            ("part_visibility", _) => self.visibility = by_pattern(value, reader)?,
            ("uv_anim", _) => self.uv = uv_animation(value, reader)?,
            ("light_color_multiplier", _) => self.light = reader.value(value),
            ("ignore_lighting", _) => self.flags.ignores_lighting = value.bool()?,
            ("filter_lighting", _) => self.flags.filters_lighting = value.bool()?,
            ("rebuild_animation_matrices", _) => self.flags.rebuilds_matrices = value.bool()?,
            _ => reader.unknown_field(member, &FIELDS),
        }
        Ok(())
    }

    /// All its Molang.
    pub fn expressions(&self) -> impl Iterator<Item = &SpannedExpression> {
        let numbers =
            self.tints.iter().flatten().flatten().chain(&self.uv).chain([&self.light]).flatten();
        self.choices().chain(self.visibility.iter().map(|(_, shown)| shown)).chain(numbers)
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
    reader.unknown_fields(node, &["offset", "scale"]);
    let mut pair = |key| match node.get(key) {
        Some(pair) if pair.items().len() != 2 => Err(pair.expected("two values, for u and v")),
        pair => Ok([0, 1].map(|index| reader.value(pair?.items().nth(index)?))),
    };
    let ([u, v], [width, height]) = (pair("offset")?, pair("scale")?);
    Ok([u, v, width, height])
}
