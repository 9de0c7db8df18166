//! What one render controller chose in one update.

use std::fmt;

use bedrock_anim::Pose;
use bedrock_anim::geometry::{BoneId, Geometry};
use bedrock_anim::glam::{Affine3, Vec2, Vec4};
use bedrock_anim::internal::BoundSkeleton;
use bedrock_material::{Dyes, Material, Transparency};

use super::Frame;
use crate::definitions::render_controller::Tint;
use crate::play::batch::skin::Skin;
use crate::project;
use crate::rig::SkeletonId;
use crate::rig::draw_plan::{BoneRules, DrawPlan, ResourceTables};
use crate::rig::draw_values::DrawValue;

/// One thing to draw: a posed geometry, with its textures, materials and colours.
#[derive(Clone, Copy)]
pub struct Draw<'a> {
    pub(crate) frame: Frame<'a>,
    pub(crate) plan: &'a DrawPlan,
    pub(crate) skeleton: SkeletonId,
    /// What shows in that one's place, with its rules for materials and for visibility.
    pub(crate) skin: Option<(&'a Skin, &'a [BoneRules; 2])>,
}

impl<'a> Draw<'a> {
    /// The full name of the render controller; `None` for the default draw.
    pub fn controller(&self) -> Option<&'a str> {
        self.plan.name.as_deref()
    }

    /// The geometry.
    pub fn geometry(&self) -> &'a Geometry {
        self.bound_skeleton().geometry()
    }

    /// Whether that is a [skin](crate::Instance::set_skin), and not one of the rig's.
    pub fn is_skin(&self) -> bool {
        self.skin.is_some()
    }

    pub(crate) fn bound_skeleton(&self) -> &'a BoundSkeleton {
        self.skin.map_or_else(
            || self.frame.rig.skeleton(self.skeleton),
            |(skin, _)| &skin.linked.skeleton,
        )
    }

    /// Its position in [`Rig::geometries`](crate::Rig::geometries), or that of the one that its skin replaces.
    pub fn geometry_index(&self) -> usize {
        self.skeleton.index()
    }

    /// The model matrix of each of its bones, by [`BoneId::index`]; none if the entity is unseen.
    pub fn matrices(&self) -> &'a [Affine3] {
        match self.skin {
            None => self.frame.matrices_of(self.skeleton),
            Some((skin, _)) if skin.is_posed => &skin.posed.matrices,
            Some(_) => &[],
        }
    }

    /// The deltas of its bones, where there are any: see [`Frame::pose`].
    pub fn pose(&self) -> Option<&'a Pose> {
        match self.skin {
            None => self.frame.pose_of(self.skeleton),
            Some((skin, _)) => skin.is_posed.then_some(&skin.posed.pose),
        }
    }

    /// The paths of the texture layers, lowest first. [`Pack::texture_file`](crate::Pack::texture_file) reads one.
    pub fn textures(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let (frame, textures) = (self.frame, &self.frame.rig.entity.textures);
        let variant = self.plan.name.is_none().then(|| {
            let variant = frame.variant_name();
            variant.as_str().and_then(|name| textures.get(name)).or_else(|| textures.get("default"))
        });
        let layers = self.plan.textures.iter().filter_map(move |&layer| {
            ResourceTables::find(&frame.rig.resources.textures, frame.read(layer))
        });
        variant.flatten().map(|texture| &texture.name).into_iter().chain(layers).map(|path| &**path)
    }

    /// How many textures its faces choose between, by [`Quad::texture`](crate::anim::mesh::Quad::texture).
    /// Only a Blockbench project has more than one.
    pub fn texture_slot_count(&self) -> usize {
        self.frame.rig.entity.project.as_ref().map_or(1, |project| project.textures().len().max(1))
    }

    /// The texture layers of the faces that choose a slot. Those of slot 0 are [`textures`](Self::textures).
    pub fn textures_in(&self, slot: usize) -> impl Iterator<Item = &'a str> + use<'a> {
        let is_other = (1..self.texture_slot_count()).contains(&slot);
        let other = self.frame.rig.entity.textures.get_index(slot).filter(|_| is_other);
        let first = (slot == 0).then(|| self.textures());
        first.into_iter().flatten().chain(other.map(|(_, texture)| &*texture.name))
    }

    /// The materials that it chose, one for each pattern of bones. While these stay the same, so
    /// does the [`material`](Self::material) of every bone.
    pub fn materials(&self) -> impl Iterator<Item = Option<&'a str>> + use<'a> {
        let draw = *self;
        self.plan.materials.values.iter().map(move |&value| Some(&*draw.material_of(value)?.0))
    }

    /// The name of a bone's material, such as `entity_alphatest`. A bone that the geometry lacks has
    /// none.
    pub fn material(&self, bone: BoneId) -> Option<&'a str> {
        self.chosen_material(bone).map(|(name, _)| &**name)
    }

    /// How a bone is drawn: its material with all that it inherits. One that is unknown or not given
    /// is `entity_alphatest`.
    pub fn resolved_material(&self, bone: BoneId) -> Material {
        self.resolved_material_in(0, bone)
    }

    /// The same for the faces that choose a [slot](Self::textures_in). In a Blockbench project it
    /// comes from that texture's render mode.
    pub fn resolved_material_in(&self, slot: usize, bone: BoneId) -> Material {
        let project = self.frame.rig.entity.project.as_ref();
        match project.and_then(|project| project.texture_details().get(slot)) {
            Some(texture) => project::material(texture),
            None => self.chosen_material(bone).map(|&(_, material)| material).unwrap_or_default(),
        }
    }

    fn chosen_material(&self, bone: BoneId) -> Option<&'a (Box<str>, Material)> {
        if !self.geometry().has_bone(bone) {
            return None;
        }
        self.material_of(self.plan.materials.of(
            self.skeleton,
            self.skin.map(|(_, [materials, _])| materials),
            bone.index(),
        ))
    }

    fn material_of(&self, value: DrawValue) -> Option<&'a (Box<str>, Material)> {
        ResourceTables::find(&self.frame.rig.resources.materials, self.frame.read(value))
    }

    /// The class of a bone's material.
    pub fn transparency(&self, bone: BoneId) -> Transparency {
        self.resolved_material(bone).transparency()
    }

    /// What a [dyed](Material::is_dyed) material is dyed with: the entity's dyes, with the
    /// controller's `color` in place of the first if it gives one.
    pub fn dyes(&self) -> Dyes {
        let Dyes { first, second } = self.frame.dyes();
        let in_bytes = |color: Vec4| color.to_array().map(|part| (part * 255.0).round() as u8);
        Dyes { first: self.tint(Tint::Color).map_or(first, in_bytes), second }
    }

    /// Whether a bone's own cubes show. Its children decide for themselves. A bone that the geometry
    /// lacks does not show.
    pub fn is_visible(&self, bone: BoneId) -> bool {
        self.try_is_visible(bone).unwrap_or(false)
    }

    /// The same, or `None` if the geometry lacks the bone.
    pub fn try_is_visible(&self, bone: BoneId) -> Option<bool> {
        let is_visible = || {
            self.frame.read(self.plan.visibility.of(
                self.skeleton,
                self.skin.map(|(_, [_, visibility])| visibility),
                bone.index(),
            )) != 0.0
        };
        self.geometry().has_bone(bone).then(is_visible)
    }

    /// The bones that `part_visibility` hides.
    pub fn hidden(&self) -> impl Iterator<Item = BoneId> + use<'a> {
        let draw = *self;
        self.geometry().bone_ids().filter(move |&bone| !draw.is_visible(bone))
    }

    /// One of its colours, as red, green, blue and alpha from 0 to 1, if the controller gives it.
    pub fn tint(&self, tint: Tint) -> Option<Vec4> {
        self.plan.tints[tint as usize]
            .map(|parts| Vec4::from(parts.map(|part| self.frame.read(part).clamp(0.0, 1.0))))
    }

    /// All the colours that the controller gives.
    pub fn tints(&self) -> impl Iterator<Item = (Tint, Vec4)> + use<'a> {
        let draw = *self;
        Tint::ALL.into_iter().filter_map(move |tint| Some((tint, draw.tint(tint)?)))
    }

    /// What is added to texture coordinates after [`uv_scale`](Self::uv_scale), in fractions of the texture.
    pub fn uv_offset(&self) -> Vec2 {
        Vec2::new(self.frame.read(self.plan.uv[0]), self.frame.read(self.plan.uv[1]))
    }

    /// What texture coordinates are multiplied by.
    pub fn uv_scale(&self) -> Vec2 {
        Vec2::new(self.frame.read(self.plan.uv[2]), self.frame.read(self.plan.uv[3]))
    }

    /// Its `light_color_multiplier`.
    pub fn light_multiplier(&self) -> f32 {
        self.frame.read(self.plan.light)
    }

    /// Its `ignore_lighting`.
    pub fn ignores_lighting(&self) -> bool {
        self.plan.flags.ignores_lighting
    }

    /// Its `filter_lighting`.
    pub fn filters_lighting(&self) -> bool {
        self.plan.flags.filters_lighting
    }

    /// Its `rebuild_animation_matrices`.
    pub fn rebuilds_matrices(&self) -> bool {
        self.plan.flags.rebuilds_matrices
    }
}

impl fmt::Debug for Draw<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let textures: Vec<_> = self.textures().collect();
        f.debug_struct("Draw")
            .field("geometry", &self.geometry().identifier())
            .field("textures", &textures)
            .finish_non_exhaustive()
    }
}
