//! Attachment points: named and tagged places on a bearer.

use bedrock_anim::glam::{Affine3, Vec3};
use bedrock_anim::internal::rotation_matrix;
use bedrock_json::{NameMap, Node};

use super::fields::{Fields, MAX_ITEMS};
use super::placement::{DEFAULT_BONE, Signs};
use super::{Attachment, Mount};

const FIELDS: [&str; 7] = ["schema", "bone", "offset", "rotation", "mirror", "tags", "rig"];

/// Townstead's points for a humanoid: name, tag, bone and offset. Those on the right are mirrored.
const BUILT_IN: [(&str, &str, &str, [f32; 3]); 10] = [
    ("left_ear", "ear", "head", [4.0, -3.0, -1.5]),
    ("right_ear", "ear", "head", [-4.0, -3.0, -1.5]),
    ("horn", "horn", "head", [0.0, -8.0, -1.0]),
    ("crown", "crown", "head", [0.0, -8.0, 0.0]),
    ("brow", "brow", "head", [0.0, -6.0, -4.0]),
    ("snout", "snout", "head", [0.0, -4.0, -4.0]),
    ("wing_root_left", "wing_root", "body", [2.0, 2.0, 2.0]),
    ("wing_root_right", "wing_root", "body", [-2.0, 2.0, 2.0]),
    ("back", "back", "body", [0.0, 4.0, 2.0]),
    ("tail_root", "tail_root", "body", [0.0, 10.0, 2.0]),
];

/// The points that a definition's `target` chooses its [mounts](Attachment::mounts) from.
/// [`Loader::point`](crate::Loader::point) adds one. Ids, tags and rigs ignore ASCII case.
#[derive(Clone, Debug)]
#[doc(alias = "attachment_point", alias = "sockets")]
pub struct Points(NameMap<Point>);

#[derive(Clone, Debug)]
struct Point {
    mount: Mount,
    tags: Vec<String>,
    /// The only kind of bearer that it serves.
    rig: Option<String>,
}

impl Points {
    /// Townstead's ten points for a humanoid, such as `townstead:left_ear`.
    pub fn new() -> Self {
        let all = BUILT_IN.map(|(name, tag, bone, offset)| {
            let mount = Mount::optional(bone).with_offset(Signs::scene_offset(offset.into()));
            let mount = if name.contains("right") { mount.mirrored() } else { mount };
            (format!("townstead:{name}"), Point { mount, tags: vec![tag.to_owned()], rig: None })
        });
        Self(all.into_iter().collect())
    }

    /// Their ids: the built-in ones, then the others as they were added.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.names()
    }

    /// The id of the point at a pack's `path`, if that is where one lies.
    #[doc(hidden)]
    pub fn id_at(path: &str) -> Option<String> {
        let path = path.to_ascii_lowercase();
        let (namespace, rest) = path.strip_prefix("data/")?.split_once('/')?;
        let name = rest.strip_prefix("attachment_point/")?.strip_suffix(".json")?;
        Some(format!("{namespace}:{name}"))
    }

    pub(super) fn read(&mut self, id: &str, fields: &mut Fields<'_, '_>) {
        fields.warn_of_misspellings(&FIELDS);
        let signs = Signs::of(fields.object);
        let bone = fields.text("bone", Node::str).unwrap_or(DEFAULT_BONE);
        let offset = signs.offset(fields);
        let rotation = rotation_matrix(signs.whole_rotation(fields).unwrap_or(Vec3::ZERO));
        let mount =
            Mount::optional(bone).with_transform(Affine3::from_mat3_translation(rotation, offset));
        let is_mirrored = fields.get("mirror", Node::bool).unwrap_or(false);
        let tags = fields.items("tags").into_iter();
        let point = Point {
            mount: if is_mirrored { mount.mirrored() } else { mount },
            tags: tags.filter_map(|tag| fields.diagnostics.ok(tag.str())).map(Into::into).collect(),
            rig: fields.text("rig", Node::str).map(Into::into),
        };
        self.0.insert(id, point);
    }

    pub(super) fn contains(&self, id: &str) -> bool {
        self.0.contains(id)
    }

    /// The tags of each point in turn.
    pub(super) fn tags(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.values().flat_map(|point| &point.tags).map(String::as_str)
    }

    /// The most points that have a tag on any one rig, or on none.
    pub(super) fn most_with_tag(&self, tag: &str) -> usize {
        let mut counts = NameMap::new();
        for point in self.with_tag(tag) {
            *counts.get_or_insert_with(point.rig.as_deref().unwrap_or_default(), || 0) += 1;
        }
        counts.into_values().max().unwrap_or(0)
    }

    fn with_tag(&self, tag: &str) -> impl Iterator<Item = &Point> + Clone {
        self.0.values().filter(|point| point.tags.iter().any(|own| own.eq_ignore_ascii_case(tag)))
    }
}

impl Default for Points {
    fn default() -> Self {
        Self::new()
    }
}

impl Point {
    fn is_only_for(&self, rig: Option<&str>) -> bool {
        self.rig.as_deref().zip(rig).is_some_and(|(own, rig)| own.eq_ignore_ascii_case(rig))
    }
}

impl Attachment {
    /// Where its definition asks to be worn: at every point with its `target.tag`, of which there may
    /// be none; or else at its `target.point`, if that exists; or else on its `bone`.
    ///
    /// `rig` is the host's name for the kind of bearer. The points that name it replace the general
    /// ones of their tag. A bearer skips each of these mounts whose bone it lacks.
    pub fn mounts(&self, points: &Points, rig: Option<&str>) -> Vec<Mount> {
        let target = &self.0.target;
        if let Some(tag) = &target.tag {
            let tagged = points.with_tag(tag);
            let has_own = tagged.clone().any(|point| point.is_only_for(rig));
            let serving = tagged
                .filter(|point| if has_own { point.is_only_for(rig) } else { point.rig.is_none() });
            return serving.take(MAX_ITEMS).map(|point| point.mount.clone()).collect();
        }
        let point = target.point.as_deref().and_then(|id| points.0.get(id));
        let point = point.filter(|point| point.rig.is_none() || point.is_only_for(rig));
        vec![point.map_or_else(|| Mount::optional(&target.bone), |point| point.mount.clone())]
    }
}
