//! An attachment's textures and tint.

use bedrock_json::{Diagnostic, Node};

use super::fields::Fields;
use super::reference::FileName;
use super::{Bearer, TintSource};

pub(super) const WHITE: [u8; 3] = [u8::MAX; 3];

/// What an attachment's texture is multiplied by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AttachmentTint {
    /// Red, green and blue. With no `tint` it is white.
    Fixed([u8; 3]),
    /// One of the colours that the host [sets](Bearer::set_tint).
    Bearer(TintSource),
}

/// The textures are paths in the pack.
#[derive(Debug)]
pub(super) struct Appearance {
    pub texture: Option<String>,
    pub emissive: Option<String>,
    pub tint_mask: Option<String>,
    pub tint: AttachmentTint,
    pub is_translucent: bool,
}

impl Appearance {
    pub fn read(fields: &mut Fields<'_, '_>, namespace: &str) -> Self {
        let path = |node: Node<'_>| {
            let name = FileName::parse(node.str()?, namespace);
            name.map(FileName::texture).map_err(|error| error.with_place(node.place()))
        };
        let is_translucent = |node: Node<'_>| match node.as_str() {
            Some("cutout") => Ok(false),
            Some("translucent") => Ok(true),
            _ => Err(node.expected("`cutout` or `translucent`")),
        };
        let mut tint = fields.text("tint", AttachmentTint::read);
        if fields.get("skin_tint", Node::bool) == Some(true) {
            tint = Some(AttachmentTint::Bearer(TintSource::Skin));
        }
        Self {
            texture: fields.text("texture", path),
            emissive: fields.text("emissive", path),
            tint_mask: fields.text("tint_mask", path),
            tint: tint.unwrap_or(AttachmentTint::Fixed(WHITE)),
            is_translucent: fields.text("render", is_translucent).unwrap_or(false),
        }
    }
}

impl AttachmentTint {
    fn read(node: Node<'_>) -> Result<Self, Diagnostic> {
        let text = node.as_str().unwrap_or_default();
        let tint = TintSource::named(text).map(Self::Bearer).or_else(|| rgb(text).map(Self::Fixed));
        tint.ok_or_else(|| node.expected("`#RRGGBB`, `skin`, `hair`, `eyes` or `gene`"))
    }

    pub(super) fn color(self, bearer: &Bearer) -> [u8; 3] {
        match self {
            Self::Fixed(color) => color,
            Self::Bearer(source) => bearer.tint(source).unwrap_or(WHITE),
        }
    }
}

/// As in Townstead, the `#` may be left out.
fn rgb(text: &str) -> Option<[u8; 3]> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let is_hex = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let [_, color @ ..] = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)?.to_be_bytes();
    Some(color)
}
