//! The textures of a Blockbench project, for a host that reads one with no [`Pack`](crate::Pack).

use bedrock_anim::{ProjectTexture, RenderMode};
use bedrock_material::{Flipbook, FrameOrder, Material, State, Wrap};

/// The material of the faces that show a texture.
pub fn material(texture: &ProjectTexture) -> Material {
    let material = match texture.render_mode() {
        RenderMode::Emissive => Material::BLOCKBENCH_EMISSIVE,
        RenderMode::Additive => Material::BLOCKBENCH_ADDITIVE,
        _ => Material::BLOCKBENCH,
    };
    let material = if texture.repeats() { material.with_wrap(Wrap::Repeat) } else { material };
    if texture.is_two_sided() { material } else { material.without_state(State::DisableCulling) }
}

/// How a texture is animated, if its picture is tall enough for several frames.
pub fn flipbook(texture: &ProjectTexture) -> Flipbook {
    use bedrock_anim::FrameOrder as Saved;
    let order = match texture.frame_order() {
        Saved::Loop => FrameOrder::Forward,
        Saved::Backwards => FrameOrder::Backward,
        Saved::BackAndForth => FrameOrder::BackAndForth,
        Saved::Custom(steps) => FrameOrder::Custom(steps.clone()),
    };
    let size = texture.uv_size();
    let flipbook = Flipbook::strip(size.x / size.y, texture.frame_seconds()).with_order(order);
    if texture.interpolates() { flipbook.interpolated() } else { flipbook }
}

/// Reads the textures that the project at `path` links to, and gives a warning for each that it
/// cannot use.
///
/// The project may come from a stranger. So a link must be relative, and must lead to a regular
/// file that is named as a picture and decodes as one. Without the `image` feature, the file must
/// begin as a PNG or JPEG does.
#[cfg(feature = "fs")]
pub fn load_linked_textures(
    project: &mut bedrock_anim::Project,
    path: &std::path::Path,
) -> bedrock_json::Diagnostics {
    let mut pictures = crate::files::linked::LinkedPictures::beside(path);
    project.load_linked_textures(|texture| {
        pictures.read(texture.link().unwrap_or_default(), &flipbook(texture)).map(|(_, file)| file)
    })
}
