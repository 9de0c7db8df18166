//! The pixels that a draw shows.

use bedrock_json::Diagnostics;

use super::Pack;
use crate::texture::{Texture, unusable};

/// The most pixels that the layers of one texture may paint between them.
const MAX_STACKED_PIXELS: usize = 1 << 26;

impl Pack {
    /// Decodes the [layers of a draw](crate::Draw::textures), and paints them one over the other.
    ///
    /// A layer that is missing or broken is left out, with a warning. `None` if that leaves none.
    pub fn decode_texture<'a>(
        &self,
        layers: impl IntoIterator<Item = &'a str>,
        warnings: &mut Diagnostics,
    ) -> Option<Texture> {
        let mut stack = None::<Texture>;
        let mut painted = 0;
        for path in layers.into_iter().filter(|path| !is_glint(path)) {
            if painted > MAX_STACKED_PIXELS {
                warnings.push(unusable(path, "is one layer too many"));
                break;
            }
            let file = self.texture_file(path).ok_or_else(|| unusable(path, "is not in the pack"));
            if let Some(layer) = warnings.ok(file.and_then(|file| Texture::decode(path, &file))) {
                let stacked = stack.map(|below| below.under(&layer)).unwrap_or(layer);
                painted += stacked.pixels().len();
                stack = Some(stacked);
            }
        }
        stack
    }
}

/// The shimmer of an enchantment is a layer, but no colour of the model.
fn is_glint(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.starts_with("enchanted_") && name.contains("glint")
}
