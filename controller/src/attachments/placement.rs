//! Where a definition puts its model: its target, offset, rotation and scale.

use bedrock_anim::glam::{Affine3, Vec3};
use bedrock_anim::internal::rotation_matrix;
use bedrock_json::Node;
use molang::finite_or_zero;

use super::Mount;
use super::fields::Fields;

/// The bone of a definition or a point that names none.
pub(super) const DEFAULT_BONE: &str = "body";

/// What the numbers of one file are multiplied by, which its `schema` decides.
#[derive(Clone, Copy)]
pub(super) struct Signs {
    /// It gives an offset in scene space.
    offset: Vec3,
    /// These give the angles of a geometry file: for the whole model, and for a posed bone.
    whole: Vec3,
    bone: Vec3,
}

impl Signs {
    /// Java Edition's model space, whose Y points down.
    const V1: Self = Self { offset: Vec3::new(-1.0, -1.0, 1.0), whole: Vec3::ONE, bone: Vec3::ONE };
    const V2: Self = Self {
        offset: Vec3::new(-1.0, 1.0, 1.0),
        whole: Vec3::new(-1.0, 1.0, -1.0),
        bone: Vec3::new(-1.0, -1.0, 1.0),
    };

    pub fn of(file: Node<'_>) -> Self {
        let schema = file.get("schema").and_then(Node::as_str);
        if schema.is_some_and(|schema| schema.ends_with("/v2")) { Self::V2 } else { Self::V1 }
    }

    /// Takes an offset of the first schema to scene space.
    pub fn scene_offset(offset: Vec3) -> Vec3 {
        offset * Self::V1.offset
    }

    pub fn offset(self, fields: &mut Fields<'_, '_>) -> Vec3 {
        fields.vector("offset").unwrap_or_default() * self.offset
    }

    pub fn whole_rotation(self, fields: &mut Fields<'_, '_>) -> Option<Vec3> {
        Some(fields.vector("rotation")? * self.whole)
    }

    pub fn bone_rotation(self, fields: &mut Fields<'_, '_>) -> Vec3 {
        fields.vector("rotation").unwrap_or_default() * self.bone
    }
}

/// What chooses a definition's mounts, in order of precedence.
#[derive(Debug)]
pub(super) struct Target {
    pub tag: Option<String>,
    pub point: Option<String>,
    pub bone: String,
}

impl Target {
    pub fn read(fields: &mut Fields<'_, '_>) -> Self {
        let bone = fields.text("bone", Node::str).unwrap_or(DEFAULT_BONE).to_owned();
        let Some(mut target) = fields.child("target") else {
            return Self { tag: None, point: None, bone };
        };
        target.warn_of_misspellings(&["tag", "point"]);
        let [tag, point] = ["tag", "point"].map(|key| target.text(key, Node::str).map(Into::into));
        Self { tag, point, bone }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    /// In scene space.
    offset: Vec3,
    /// In the degrees of a geometry file.
    rotation: Vec3,
    scale: f32,
}

impl Placement {
    pub fn read(fields: &mut Fields<'_, '_>, signs: Signs) -> Self {
        let rotation = signs.whole_rotation(fields).unwrap_or_default();
        Self { offset: Vec3::ZERO, rotation, scale: 1.0 }.with_stage(fields, signs)
    }

    /// The same, with an `offset` added and a `scale` multiplied in.
    pub fn with_stage(self, fields: &mut Fields<'_, '_>, signs: Signs) -> Self {
        Self {
            offset: (self.offset + signs.offset(fields)).map(finite_or_zero),
            scale: finite_or_zero(self.scale * fields.get("scale", Node::f32).unwrap_or(1.0)),
            ..self
        }
    }

    /// Where the model's origin is, given the matrix of the mount's anchor and the degrees by which a
    /// pose turns the whole.
    pub fn origin(&self, anchor: Affine3, mount: &Mount, posed: Vec3) -> Affine3 {
        let mut local = mount.transform();
        local.translation += self.offset;
        // To mirror before the rotations is to make them (x, -y, -z), and mirror after them.
        if mount.is_mirrored() {
            local.matrix3.x_axis = -local.matrix3.x_axis;
        }
        for degrees in [self.rotation, posed] {
            if degrees != Vec3::ZERO {
                local.matrix3 *= rotation_matrix(degrees);
            }
        }
        local.matrix3 *= self.scale;
        anchor * local
    }
}
