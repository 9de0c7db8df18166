//! What the doctor finds in an attachment beyond what loading does.

use bedrock_anim::{Channel, Clip};
use bedrock_json::{Diagnostic, Diagnostics, Node, quoted};

use super::fields::{MAX_ITEMS, text};
use super::file_cache::Origin;
use super::{Attachment, Points, codes, hint};

impl Attachment {
    /// What [loading](Self::diagnostics) does not report: the textures and points that it lacks, and
    /// the motion that Townstead may not play. `has_image` says whether there is a texture at a path.
    #[doc(alias = "check", alias = "lint")]
    pub fn doctor(&self, points: &Points, has_image: impl Fn(&str) -> bool) -> Diagnostics {
        let clips = self.0.clips.iter().zip(&self.0.clip_origins);
        let notes = clips.flat_map(|(clip, &origin)| [molang_note(clip), keys_note(clip, origin)]);
        let all = self.missing_textures(has_image).chain(self.missing_point(points));
        all.chain(notes.flatten()).map(|each| each.with_definition(self.id())).collect()
    }

    fn missing_textures(
        &self,
        has_image: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = Diagnostic> {
        let root = self.json();
        let unnamed = text(root, "texture").is_none().then(|| {
            let message = "there is no `texture`, so the attachment is drawn plain";
            root.diagnostic(codes::MISSING_TEXTURE, message)
                .with_hint("Townstead does not load a definition without one")
        });
        let paths = [self.texture(), self.emissive(), self.tint_mask()];
        let named = ["texture", "emissive", "tint_mask"].into_iter().zip(paths);
        unnamed.into_iter().chain(named.filter_map(move |(key, path)| {
            let path = path.filter(|path| !has_image(path))?;
            let message = format!("there is no image {}", quoted(path));
            Some(root.get(key)?.diagnostic(codes::MISSING_TEXTURE, message))
        }))
    }

    fn missing_point(&self, points: &Points) -> Option<Diagnostic> {
        let (target, written) = (&self.0.target, self.json().get("target")?);
        if let Some(tag) = &target.tag {
            return tag_fault(tag, written.get("tag")?, points);
        }
        let id = target.point.as_deref().filter(|id| !points.contains(id))?;
        let bone = quoted(&target.bone);
        let message = format!("there is no point {}, so it is worn on {bone}", quoted(id));
        let missing = written.get("point")?.diagnostic(codes::MISSING_POINT, message);
        Some(hint::listing(missing, id, "points", points.ids().take(MAX_ITEMS)))
    }
}

fn tag_fault(tag: &str, node: Node<'_>, points: &Points) -> Option<Diagnostic> {
    match points.most_with_tag(tag) {
        0 => {
            let message = format!("no point has the tag {}, so it is worn nowhere", quoted(tag));
            let mut known = Vec::from_iter(points.tags().take(MAX_ITEMS));
            known.sort_unstable();
            known.dedup();
            let missing = node.diagnostic(codes::MISSING_POINT, message);
            Some(hint::listing(missing, tag, "tags", known.into_iter()))
        }
        1..=MAX_ITEMS => None,
        count => {
            let message =
                format!("only the first {MAX_ITEMS} of this tag's {count} points are used");
            Some(node.diagnostic(bedrock_json::codes::LIMIT, message))
        }
    }
}

fn molang_note(clip: &Clip) -> Option<Diagnostic> {
    let first = clip.expressions().find(|value| value.expression().as_number().is_none())?;
    let message = format!("{} has Molang, which Townstead does not run", quoted(clip.name()));
    Some(first.place().diagnostic(codes::NOT_IN_TOWNSTEAD, message))
}

fn keys_note(clip: &Clip, origin: Origin) -> Option<Diagnostic> {
    let mut bones = clip.bones().iter().filter(|_| origin == Origin::Project);
    let first =
        bones.find(|bone| bone.animates(Channel::Position) || bone.animates(Channel::Scale))?;
    let message = format!(
        "{} has position or scale keys, which older releases of Townstead drop from a project",
        quoted(clip.name())
    );
    let note = first.place().diagnostic(codes::NOT_IN_TOWNSTEAD, message);
    Some(note.with_hint("export the clip as an `.animation.json`"))
}
