//! One texture of a project: where its picture is, and how it is drawn and animated.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bedrock_json::{Diagnostic, Node, Place, quoted};
use glam::Vec2;

use super::fields::{field, or_default};
use super::version::Version;
use crate::codes::UNREADABLE_TEXTURE;

const TICKS_PER_SECOND: f64 = 20.0;
/// Blockbench's speed for a flipbook that gives none.
const DEFAULT_FPS: f64 = 7.0;
/// The most steps of a `frame_order` that are read.
const MAX_FRAME_STEPS: usize = 1 << 16;

/// A texture of a [`Project`](crate::Project).
#[derive(Clone, Debug)]
pub struct ProjectTexture {
    name: String,
    place: Place,
    pub(super) file: Vec<u8>,
    link: Option<String>,
    uv_size: Vec2,
    render_mode: RenderMode,
    is_two_sided: bool,
    repeats: bool,
    frame_seconds: f64,
    frame_order: FrameOrder,
    interpolates: bool,
}

/// A texture's `render_mode`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RenderMode {
    /// Translucent texels blend. `layered` is read as this.
    Default,
    /// A texel that is not clear is solid, and glows by one minus its alpha.
    Emissive,
    /// Its colour is added.
    Additive,
}

/// A texture's `frame_order_type`.
#[derive(Clone, Debug, PartialEq)]
pub enum FrameOrder {
    /// 0 1 2.
    Loop,
    /// 2 1 0.
    Backwards,
    /// 0 1 2 1.
    BackAndForth,
    /// The frames of its `frame_order`, each with its seconds if it has its own.
    Custom(Vec<(u32, Option<f64>)>),
}

impl ProjectTexture {
    /// It fails, with a warning, if the picture is neither embedded nor linked.
    pub(super) fn read(
        texture: Node<'_>,
        format: &str,
        version: Version,
        uv_size: Vec2,
    ) -> Result<Self, Diagnostic> {
        let name = or_default(texture, "name", Node::str)?;
        let text = |key| field(texture, key).filter(|node| node.as_str() != Some(""));
        let skipped = |node: Node<'_>, cause: &str| {
            node.diagnostic(UNREADABLE_TEXTURE, format!("texture {} {cause}", quoted(name)))
        };
        let (node, file, link) = match (text("source"), text("relative_path")) {
            (Some(source), path) if path.is_none() || data_of(source).is_some() => {
                let data = data_of(source)
                    .ok_or_else(|| skipped(source, "is not embedded as a PNG or JPEG"))?;
                let file = BASE64_STANDARD.decode(data.trim());
                (source, file.map_err(|_| skipped(source, "is not valid Base64"))?, None)
            }
            (_, Some(path)) => (path, Vec::new(), Some(link(path.str()?, version))),
            (_, None) => {
                return Err(skipped(texture, "is not embedded, and has no `relative_path`"));
            }
        };

        let word = |key| texture.get(key).and_then(Node::as_str).unwrap_or_default();
        let positive = |key| texture.get(key)?.as_f64().filter(|&number| number > 0.0);
        // The formats of Java Edition and its mods count in ticks.
        let counts_ticks = format != "free" && !format.starts_with("bedrock");
        Ok(Self {
            name: name.to_owned(),
            place: node.place(),
            file,
            link,
            uv_size,
            render_mode: match word("render_mode") {
                "emissive" => RenderMode::Emissive,
                "additive" => RenderMode::Additive,
                _ => RenderMode::Default,
            },
            is_two_sided: word("render_sides") != "front",
            repeats: word("wrap_mode") == "repeat",
            frame_seconds: if counts_ticks {
                positive("frame_time").unwrap_or(1.0) / TICKS_PER_SECOND
            } else {
                positive("fps").unwrap_or(DEFAULT_FPS).recip()
            },
            frame_order: match word("frame_order_type") {
                "backwards" => FrameOrder::Backwards,
                "back_and_forth" => FrameOrder::BackAndForth,
                "custom" => FrameOrder::Custom(frame_steps(word("frame_order"), counts_ticks)),
                _ => FrameOrder::Loop,
            },
            interpolates: texture.get("frame_interpolate").and_then(Node::as_bool) == Some(true),
        })
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where the project embeds or links its picture.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// Its image file. That of a linked texture is empty until it is
    /// [loaded](crate::Project::load_linked_textures).
    pub fn file(&self) -> &[u8] {
        &self.file
    }

    /// If it is not embedded, the path of its picture from the project's folder, with `/` between
    /// its parts. It is the project's own text, so check it before you read it.
    pub fn link(&self) -> Option<&str> {
        self.link.as_deref()
    }

    /// The units that the UVs of its faces count in. A picture that is taller than this shape is
    /// a flipbook.
    pub fn uv_size(&self) -> Vec2 {
        self.uv_size
    }

    /// How it is drawn.
    pub fn render_mode(&self) -> RenderMode {
        self.render_mode
    }

    /// Whether the backs of its faces show, as they do unless `render_sides` is `front`.
    pub fn is_two_sided(&self) -> bool {
        self.is_two_sided
    }

    /// Whether it repeats beyond its edges, as it does if its `wrap_mode` is `repeat`.
    pub fn repeats(&self) -> bool {
        self.repeats
    }

    /// How long each frame of a flipbook lasts.
    pub fn frame_seconds(&self) -> f64 {
        self.frame_seconds
    }

    /// The order of a flipbook's frames.
    pub fn frame_order(&self) -> &FrameOrder {
        &self.frame_order
    }

    /// Whether each frame of a flipbook fades into the next.
    pub fn interpolates(&self) -> bool {
        self.interpolates
    }

    /// The warning that its linked picture cannot be used, and why.
    pub fn link_warning(&self, cause: &str) -> Diagnostic {
        let [name, link] = [self.name(), self.link().unwrap_or_default()].map(quoted);
        let message = format!("texture {name} is linked to {link}, which is not used: {cause}");
        self.place.diagnostic(UNREADABLE_TEXTURE, message)
    }
}

/// The Base64 text of an embedded picture.
fn data_of(source: Node<'_>) -> Option<&str> {
    let (format, data) = source.as_str()?.strip_prefix("data:image/")?.split_once(";base64,")?;
    ["png", "jpeg", "jpg"].contains(&format).then_some(data)
}

fn link(relative_path: &str, version: Version) -> String {
    let path = relative_path.replace('\\', "/");
    match path.strip_prefix("../") {
        Some(rest) if version.links_from_its_own_file() => rest.to_owned(),
        _ => path,
    }
}

/// The steps of a text such as `0 2:5 1`. Like Blockbench, it passes over what is not a number.
fn frame_steps(order: &str, counts_ticks: bool) -> Vec<(u32, Option<f64>)> {
    let step = |step: &str| {
        let (frame, ticks) = step.split_once(':').unwrap_or((step, ""));
        let ticks = ticks.parse::<f64>().ok().filter(|_| counts_ticks);
        Some((frame.parse().ok()?, ticks.map(|ticks| ticks / TICKS_PER_SECOND)))
    };
    let steps = order.split(|letter: char| letter.is_whitespace() || letter == ',');
    steps.filter_map(step).take(MAX_FRAME_STEPS).collect()
}
