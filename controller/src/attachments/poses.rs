//! The `poses` block: angles that an attachment holds in some states and conditions.

use bedrock_anim::Geometry;
use bedrock_anim::glam::Vec3;
use bedrock_json::{Diagnostic, NameMap, Node, Severity};

use super::fields::{Fields, MAX_ITEMS};
use super::known_bones::KnownBones;
use super::placement::Signs;
use super::{Condition, ConditionReader};

const WHEN: &str = "when";
const FIELDS: [&str; 4] = ["rotation", "bones", "transition", "if"];
/// In ticks.
pub(super) const DEFAULT_TRANSITION: f32 = 4.0;

#[derive(Debug, Default)]
pub(super) struct Poses {
    /// Named states as written, then `when`.
    pub entries: Vec<PoseEntry>,
    /// Each bone that some entry turns.
    pub bones: NameMap<()>,
}

/// Its angles are in the degrees of a geometry file.
#[derive(Debug)]
pub(super) struct PoseEntry {
    pub condition: Condition,
    pub whole: Option<Vec3>,
    /// By position among the posed bones.
    pub bones: Vec<(usize, Vec3)>,
    /// In ticks.
    pub transition: f32,
}

impl Poses {
    pub fn read(
        definition: &mut Fields<'_, '_>,
        conditions: ConditionReader<'_>,
        known: &KnownBones<'_>,
    ) -> Self {
        let signs = Signs::of(definition.object);
        let Some(mut block) = definition.child("poses") else { return Self::default() };
        let states = block.own_members().into_iter().filter(|member| member.name != WHEN);
        let states = states.map(|member| (member.value, Condition::of_state(member)));
        let condition = |node: Node<'_>| conditions.read(node.require("if")?);
        let listed = block.items(WHEN).into_iter().map(|node| (node, condition(node)));

        let mut reader = PoseReader { poses: Self::default(), signs, known, missing_bones: 0 };
        for (node, condition) in states.chain(listed) {
            if let Some(mut fields) = Fields::of_object(node, block.diagnostics) {
                reader.entry(&mut fields, condition);
            }
        }
        reader.poses
    }

    /// Each bone of a geometry that some entry turns, with its position among the posed bones.
    pub fn bones_in(&self, geometry: &Geometry) -> Vec<(usize, usize)> {
        let first_of_its_name = |(index, name)| {
            let posed = self.bones.index_of(name)?;
            (geometry.bone_id(name)?.index() == index).then_some((index, posed))
        };
        geometry
            .bones()
            .iter()
            .map(|bone| bone.name())
            .enumerate()
            .filter_map(first_of_its_name)
            .collect()
    }
}

struct PoseReader<'a> {
    poses: Poses,
    signs: Signs,
    known: &'a KnownBones<'a>,
    missing_bones: usize,
}

impl PoseReader<'_> {
    /// Every part is read though the condition has failed, so that one pass finds all the faults.
    fn entry(&mut self, fields: &mut Fields<'_, '_>, condition: Result<Condition, Diagnostic>) {
        fields.warn_of_misspellings(&FIELDS);
        let condition = condition.map_err(|error| error.with_severity(Severity::Warning));
        let condition = fields.diagnostics.ok(condition);
        let whole = self.signs.whole_rotation(fields);
        let transition = fields.get("transition", Node::f32).unwrap_or(DEFAULT_TRANSITION);
        let mut bones = Vec::new();
        for bone in fields.members("bones") {
            let Some(mut own) = Fields::of_object(bone.value, fields.diagnostics) else { continue };
            own.warn_of_misspellings(&["rotation"]);
            let rotation = self.signs.bone_rotation(&mut own);
            if !self.known.lack(bone.name) {
                self.poses.bones.get_or_insert_with(bone.name, || ());
                bones.extend(self.poses.bones.index_of(bone.name).map(|index| (index, rotation)));
            } else if self.missing_bones < MAX_ITEMS {
                self.missing_bones += 1;
                fields.diagnostics.push(self.known.warning("a pose", bone.name, &bone.key.place()));
            }
        }
        if let Some(condition) = condition {
            self.poses.entries.push(PoseEntry { condition, whole, bones, transition });
        }
    }
}
