//! All that an entity shows, in one form for a renderer.

use bedrock_anim::geometry::{BoneId, Geometry};
use bedrock_anim::glam::{Affine2, Affine3, Vec3, Vec4};
use bedrock_controller::attachments::Worn;
use bedrock_material::{Dyes, Material, State};

use bedrock_query_api::EquipmentSlot;

use super::{Draw, Frame};
use crate::definitions::render_controller::Tint;

/// A posed geometry that an entity shows: one of its own draws, or something that it wears.
/// [`Frame::drawables`] lists them.
#[derive(Clone, Copy, Debug)]
pub struct Drawable<'a> {
    owner: Owner,
    source: Source<'a>,
    seconds: f64,
}

/// Whose geometry a [`Drawable`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Owner {
    /// The entity's own.
    Entity,
    /// That of the attachment at this position in [`Frame::worn`].
    Attachment(usize),
    /// That of the attachable in this slot.
    Equipment(EquipmentSlot),
}

#[derive(Clone, Copy, Debug)]
enum Source<'a> {
    Draw(Draw<'a>),
    Worn(Worn<'a>),
    /// The second draw of an attachment that has an `emissive` texture.
    Emissive(Worn<'a>),
}

impl<'a> Frame<'a> {
    /// All that it shows, in order: its draws, its attachments, then its equipment. These may come and
    /// go from one update to the next. Their matrices are all in its own space, before its
    /// [`scale`](Self::scale). In first person its armour is left out, since the camera is inside that.
    ///
    /// An attachment is listed for each mount that is not hidden, and again if it has an `emissive` texture.
    pub fn drawables(&self) -> impl Iterator<Item = Drawable<'a>> + Clone + use<'a> {
        let own = self.draws().map(|draw| (Owner::Entity, Source::Draw(draw)));
        let worn = self.worn().enumerate().filter(|(_, worn)| !worn.is_hidden());
        let worn = worn.flat_map(|(index, worn)| {
            let emissive = worn.attachment().emissive().map(|_| Source::Emissive(worn));
            let sources = [Source::Worn(worn)].into_iter().chain(emissive);
            sources.map(move |source| (Owner::Attachment(index), source))
        });
        let seconds = self.life_time();
        let holder = *self;
        let shown =
            self.equipment().filter(move |(slot, _)| slot.is_hand() || !holder.is_first_person());
        let held = shown.flat_map(|(slot, frame)| {
            frame.draws().map(move |draw| (Owner::Equipment(slot), Source::Draw(draw)))
        });
        own.chain(worn).chain(held).map(move |(owner, source)| Drawable { owner, source, seconds })
    }
}

impl<'a> Drawable<'a> {
    /// Whose it is.
    pub fn owner(&self) -> Owner {
        self.owner
    }

    /// The draw that it is, unless it is an attachment.
    pub fn draw(&self) -> Option<Draw<'a>> {
        match self.source {
            Source::Draw(draw) => Some(draw),
            Source::Worn(_) | Source::Emissive(_) => None,
        }
    }

    /// The geometry.
    pub fn geometry(&self) -> &'a Geometry {
        match self.source {
            Source::Draw(draw) => draw.geometry(),
            Source::Worn(worn) | Source::Emissive(worn) => worn.geometry(),
        }
    }

    /// The matrix of each of its bones, by [`BoneId::index`]; none while it does not show.
    pub fn matrices(&self) -> &'a [Affine3] {
        match self.source {
            Source::Draw(draw) => draw.matrices(),
            Source::Worn(worn) | Source::Emissive(worn) => worn.matrices(),
        }
    }

    /// Whether a bone's own faces show.
    pub fn is_visible(&self, bone: BoneId) -> bool {
        self.draw().is_none_or(|draw| draw.is_visible(bone))
    }

    /// How many textures its faces choose between, as in [`Draw::texture_slot_count`].
    pub fn texture_slot_count(&self) -> usize {
        self.draw().map_or(1, |draw| draw.texture_slot_count())
    }

    /// The paths of the texture layers of the faces that choose a slot, lowest first.
    pub fn textures_in(&self, slot: usize) -> impl Iterator<Item = &'a str> + use<'a> {
        let (layers, single) = match self.source {
            Source::Draw(draw) => (Some(draw.textures_in(slot)), None),
            Source::Worn(worn) => (None, worn.attachment().texture()),
            Source::Emissive(worn) => (None, worn.attachment().emissive()),
        };
        layers.into_iter().flatten().chain(single)
    }

    /// The path of the picture that gives a texture mesh its shape: the entity's texture of that
    /// short name, or else the first that it is drawn with.
    pub fn texture_named(&self, name: &str) -> Option<&'a str> {
        let named = self.draw().and_then(|draw| draw.frame.rig.entity.textures.get(name));
        named.map(|texture| &*texture.name).or_else(|| self.textures_in(0).next())
    }

    /// Those paths for all its texture meshes. While they and the geometry stay the same, so does its
    /// mesh.
    pub fn shapes(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let drawable = *self;
        let meshes = self.geometry().bones().iter().flat_map(|bone| bone.texture_meshes());
        meshes.filter_map(move |mesh| drawable.texture_named(mesh.texture()))
    }

    /// The material of a bone's faces that choose a slot.
    pub fn material_in(&self, slot: usize, bone: BoneId) -> Material {
        match self.source {
            Source::Draw(draw) => draw.resolved_material_in(slot, bone),
            Source::Worn(worn) if !worn.attachment().is_translucent() => Material::ALPHA_TEST,
            Source::Worn(_) | Source::Emissive(_) => {
                Material::ALPHA_TEST.with_state(State::Blending)
            }
        }
    }

    /// The clock of its flipbooks, which is the entity's `query.life_time`.
    pub fn flipbook_time(&self) -> f64 {
        self.seconds
    }

    /// The dyes to bake one of its materials with. They leave out what [`color`](Self::color) gives.
    pub fn dyes(&self, material: Material) -> Dyes {
        let mut dyes = self.draw().map(|draw| draw.dyes()).unwrap_or_default();
        if fades_with_its_dye(material) {
            dyes.first[3] = u8::MAX;
        }
        dyes
    }

    /// What the baked texels of one of its materials are multiplied by. Its alpha is 1 unless the
    /// material [has an opacity](Material::has_opacity).
    pub fn color(&self, material: Material) -> Vec4 {
        let draw = match self.source {
            Source::Draw(draw) => draw,
            Source::Worn(worn) => {
                return (Vec3::from(worn.tint().map(f32::from)) / 255.0).extend(1.0);
            }
            Source::Emissive(_) => return Vec4::ONE,
        };
        let color = draw.tint(Tint::Color);
        if fades_with_its_dye(material) {
            let of_dye = || f32::from(draw.frame.dyes().first[3]) / 255.0;
            Vec3::ONE.extend(color.map_or_else(of_dye, |color| color.w))
        } else {
            let color = color.filter(|_| !material.is_dyed()).unwrap_or(Vec4::ONE);
            if material.has_opacity() { color } else { color.with_w(1.0) }
        }
    }

    /// The `overlay_color` that is mixed over one of its materials, by its alpha.
    pub fn overlay(&self, material: Material) -> Vec4 {
        let draw = self.draw().filter(|_| material.uses_overlay());
        draw.and_then(|draw| draw.tint(Tint::Overlay)).unwrap_or(Vec4::ZERO)
    }

    /// The same, but `is_hurt_color` while the entity of `frame` is hurt, and `on_fire_color` while it
    /// burns. Those are red and orange where the render controller gives none.
    pub fn overlay_with_damage(&self, material: Material, frame: Frame<'_>) -> Vec4 {
        const HURT: Vec4 = Vec4::new(1.0, 0.0, 0.0, 0.3);
        const ON_FIRE: Vec4 = Vec4::new(0.8, 0.3, 0.0, 0.3);
        let holds = |query| frame.get(query).is_some_and(|value| value.to_number() > 0.0);
        let given = |tint| self.draw().and_then(|draw| draw.tint(tint));
        let shows = |color: &Vec4| color.w > 0.0 && material.uses_overlay();
        // A pack may make a flash of its own with `overlay_color`.
        let own = given(Tint::Overlay).filter(shows);
        let tint = |tint, default| given(tint).or(own).or(Some(default)).filter(shows);
        tint(Tint::Hurt, HURT)
            .filter(|_| frame.hurt_time() > 0.0 || holds("query.is_hurt"))
            .or_else(|| tint(Tint::OnFire, ON_FIRE).filter(|_| holds("query.is_on_fire")))
            .unwrap_or_else(|| self.overlay(material))
    }

    /// From the mesh's texture coordinates to those that one of its materials shows.
    pub fn uv_transform(&self, material: Material) -> Affine2 {
        self.draw().filter(|_| material.uses_uv_anim()).map_or(Affine2::IDENTITY, |draw| {
            Affine2::from_scale_angle_translation(draw.uv_scale(), 0.0, draw.uv_offset())
        })
    }

    /// Whether all of it shines by itself.
    pub fn ignores_lighting(&self) -> bool {
        match self.source {
            Source::Draw(draw) => draw.ignores_lighting(),
            Source::Worn(_) => false,
            Source::Emissive(_) => true,
        }
    }
}

/// Whether the first dye's alpha only scales opacity. It is then kept out of the baked image, so
/// that a fade needs no new image in each frame.
fn fades_with_its_dye(material: Material) -> bool {
    material.has_color_mask() && material.has_opacity() && !material.is_emissive()
}
