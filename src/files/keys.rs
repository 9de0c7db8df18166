//! What a file holds, going by its top-level keys. It need not be valid JSON.

use super::layout::Content;

/// The endings that Blockbench and Mojang give to files.
const ENDINGS: [(&str, Content); 5] = [
    (".geo.json", Content::Geometry),
    (".animation.json", Content::Clips),
    (".animation_controllers.json", Content::Controllers),
    (".controller.json", Content::Controllers),
    (".render_controllers.json", Content::RenderControllers),
];

pub(super) fn content_by_ending(path: &str) -> Option<Content> {
    let path = path.to_ascii_lowercase();
    ENDINGS.iter().find(|(ending, _)| path.ends_with(ending)).map(|&(_, content)| content)
}

pub(super) fn content_by_keys(text: &str) -> Option<Content> {
    let (mut has_states, mut has_initial_state) = (false, false);
    TopLevel { rest: text, depth: 0 }.find_map(|(key, value)| {
        has_states |= key == "states";
        has_initial_state |= key == "initial_state";
        match key {
            "minecraft:client_entity" | "minecraft:attachable" => Some(Content::Entities),
            "minecraft:geometry" => Some(Content::Geometry),
            _ if has_states && has_initial_state => Some(Content::Controllers),
            // glTF, for one, has a list of `animations`.
            _ if value.starts_with(['[', '"']) => None,
            "animations" => Some(Content::Clips),
            "animation_controllers" => Some(Content::Controllers),
            "render_controllers" => Some(Content::RenderControllers),
            _ => key.starts_with("geometry.").then_some(Content::Geometry),
        }
    })
}

/// The keys of the outermost object, each with the text after its colon.
struct TopLevel<'a> {
    rest: &'a str,
    depth: isize,
}

impl<'a> Iterator for TopLevel<'a> {
    type Item = (&'a str, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let at = self.rest.bytes().position(|byte| b"{}[]\"/".contains(&byte))?;
            let mark = self.rest.as_bytes()[at];
            self.rest = &self.rest[at + 1..];
            match mark {
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' => self.depth -= 1,
                b'/' if self.rest.starts_with('/') => self.rest = self.rest.split_once('\n')?.1,
                b'/' if self.rest.starts_with('*') => {
                    self.rest = self.rest[1..].split_once("*/")?.1
                }
                b'"' => {
                    let key = self.string()?;
                    if let (1, Some(value)) = (self.depth, self.rest.trim_start().strip_prefix(':'))
                    {
                        return Some((key, value.trim_start()));
                    }
                }
                _ => {}
            }
        }
    }
}

impl<'a> TopLevel<'a> {
    /// Takes the rest of a string that has been opened.
    fn string(&mut self) -> Option<&'a str> {
        let mut is_escaped = false;
        let end = self.rest.bytes().position(|byte| {
            let ends = byte == b'"' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            ends
        })?;
        let string = &self.rest[..end];
        self.rest = &self.rest[end + 1..];
        Some(string)
    }
}
