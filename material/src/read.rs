//! Reads the definitions of a `.material` file.

use bedrock_json::codes::LIMIT;
use bedrock_json::{Diagnostic, Diagnostics, Member, Node, Place, Severity};

use crate::Material;
use crate::fields::{BlendFactor, Define, DepthFunc, Named, State, Wrap};

/// The most definitions in one file, with their variants.
const MAX_DEFINITIONS: usize = 1 << 16;
/// The most bytes in a name. That of a variant repeats its material's.
const MAX_NAME_BYTES: usize = 256;

/// With those that change nothing here, but are near to one that does.
#[rustfmt::skip]
const FIELDS: [&str; 17] = [
    "defines", "+defines", "-defines", "states", "+states", "-states",
    "samplerStates", "+samplerStates", "-samplerStates", "variants", "+variants", "-variants",
    "blendSrc", "blendDst", "alphaSrc", "alphaDst", "depthFunc",
];

/// A material as a file gives it.
#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub name: Box<str>,
    pub parent: Option<Box<str>>,
    pub place: Place,
    pub changes: Changes,
}

/// How a material differs from its parent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Changes {
    defines: ListChanges,
    states: ListChanges,
    source: Option<BlendFactor>,
    destination: Option<BlendFactor>,
    depth_func: Option<DepthFunc>,
    /// `Some(None)` takes the parent's away.
    wrap: Option<Option<Wrap>>,
}

/// Changes to a set of bits, in the order in which they apply.
#[derive(Clone, Copy, Debug)]
struct ListChanges {
    replacement: Option<u16>,
    added: u16,
    removed: u16,
}

impl Changes {
    pub fn apply(&self, mut material: Material) -> Material {
        material.defines = self.defines.apply(material.defines);
        material.states = self.states.apply(material.states);
        material.factors.source = self.source.unwrap_or(material.factors.source);
        material.factors.destination = self.destination.unwrap_or(material.factors.destination);
        material.depth_func = self.depth_func.or(material.depth_func);
        material.wrap = self.wrap.unwrap_or(material.wrap);
        material
    }

    fn read(body: Node<'_>, warnings: &mut Diagnostics) -> Result<Self, Diagnostic> {
        warnings.extend(body.object()?.filter_map(|member| member.misspelling_of(&FIELDS)));
        Ok(Self {
            defines: ListChanges::read(body, "defines", |define: Define| define as u16)?,
            states: ListChanges::read(body, "states", |state: State| state as u16)?,
            source: choice(body, "blendSrc", warnings)?,
            destination: choice(body, "blendDst", warnings)?,
            depth_func: choice(body, "depthFunc", warnings)?,
            wrap: wrap(body, warnings)?,
        })
    }
}

impl ListChanges {
    fn apply(self, inherited: u16) -> u16 {
        (self.replacement.unwrap_or(inherited) | self.added) & !self.removed
    }

    /// Names that change nothing here, such as those of stencil states, are passed over.
    fn read<T: Named>(body: Node<'_>, key: &str, bit: fn(T) -> u16) -> Result<Self, Diagnostic> {
        let bits = |sign: &str| {
            let Some(list) = field(body, &[sign, key].concat()) else { return Ok(None) };
            let mut bits = 0;
            for item in list.array()? {
                bits |= T::from_name(item.str()?).map_or(0, |known| 1 << bit(known));
            }
            Ok::<_, Diagnostic>(Some(bits))
        };
        Ok(Self {
            replacement: bits("")?,
            added: bits("+")?.unwrap_or(0),
            removed: bits("-")?.unwrap_or(0),
        })
    }
}

/// The definitions of a file, each followed by its variants. An error drops only its definition.
pub(crate) fn definitions(root: Node<'_>, diagnostics: &mut Diagnostics) -> Vec<Definition> {
    // The game's oldest files have their materials at the top.
    let listed = diagnostics.ok(root.get("materials").unwrap_or(root).object());
    let listed = listed.into_iter().flatten();
    let mut pending: Vec<(Member<'_>, Option<usize>)> = listed
        .filter(|member| !["version", "format_version", "$schema"].contains(&member.name))
        .map(|member| (member, None))
        .collect();
    pending.reverse();
    let mut all = Vec::<Definition>::new();
    while let Some((member, variant_of)) = pending.pop() {
        if all.len() == MAX_DEFINITIONS {
            let message = format!("a file has at most {MAX_DEFINITIONS} materials");
            diagnostics.push(member.key.diagnostic(LIMIT, message));
            break;
        }
        let (name, parent) = match (variant_of, member.name.split_once(':')) {
            (Some(index), _) => {
                let parent = &*all[index].name;
                (format!("{parent}.{}", member.name), Some(parent))
            }
            (None, Some((name, parent))) => (name.trim().to_owned(), Some(parent.trim())),
            (None, None) => (member.name.to_owned(), None),
        };
        if name.len() > MAX_NAME_BYTES {
            let message = format!("a name is longer than {MAX_NAME_BYTES} bytes");
            diagnostics.push(member.key.diagnostic(LIMIT, message));
            continue;
        }
        let mut own = Diagnostics::new();
        let read = Changes::read(member.value, &mut own)
            .and_then(|changes| Ok((changes, variants(member.value)?)));
        let read = own.ok(read);
        diagnostics.extend(own.into_iter().map(|each| each.with_definition(&name)));
        if let Some((changes, variants)) = read {
            let parent = parent.filter(|parent| !parent.is_empty()).map(Into::into);
            pending.extend(variants.into_iter().rev().map(|variant| (variant, Some(all.len()))));
            all.push(Definition { name: name.into(), parent, place: member.key.place(), changes });
        }
    }
    all
}

fn variants(body: Node<'_>) -> Result<Vec<Member<'_>>, Diagnostic> {
    let mut variants = Vec::new();
    for item in field(body, "variants").map(Node::array).transpose()?.into_iter().flatten() {
        variants.extend(item.object()?);
    }
    Ok(variants)
}

fn wrap(body: Node<'_>, warnings: &mut Diagnostics) -> Result<Option<Option<Wrap>>, Diagnostic> {
    let mut wrap = field(body, "samplerStates").map(|_| None);
    for key in ["samplerStates", "+samplerStates", "-samplerStates"] {
        for sampler in field(body, key).map(Node::array).transpose()?.into_iter().flatten() {
            sampler.object()?;
            let index = field(sampler, "samplerIndex").map(Node::f32).transpose()?;
            if index.is_some_and(|index| index != 0.0) {
                continue;
            }
            if key.starts_with('-') {
                wrap = Some(None);
            } else if let Some(own) = choice(sampler, "textureWrap", warnings)? {
                wrap = Some(Some(own));
            }
        }
    }
    Ok(wrap)
}

/// A field that names one of a few values. Any other name is ignored, with a warning.
fn choice<T: Named>(
    body: Node<'_>,
    key: &str,
    warnings: &mut Diagnostics,
) -> Result<Option<T>, Diagnostic> {
    let Some(node) = field(body, key) else { return Ok(None) };
    let value = T::from_name(node.str()?);
    if value.is_none() {
        let names: Vec<_> = T::ALL.iter().map(|&(name, _)| name).collect();
        let warning = node.expected(&format!("one of {}", names.join(", ")));
        warnings.push(warning.with_severity(Severity::Warning));
    }
    Ok(value)
}

pub(crate) fn field<'d>(object: Node<'d>, key: &str) -> Option<Node<'d>> {
    object.get(key).filter(|value| !value.is_null())
}
