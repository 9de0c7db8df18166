//! The game's own materials.

use crate::fields::Define::*;
use crate::fields::DepthFunc::{Equal, LessEqual};
use crate::fields::State::*;
use crate::fields::Wrap::{Clamp, Repeat};
use crate::fields::{Blend, BlendFactor};
use crate::{Material, Transparency};

const STATIC: Material = Material::BLANK;
const ENTITY: Material = STATIC.with_define(Overlay);
const CUTOUT: Material = Material::ALPHA_TEST;
const ADD: Blend = Blend { source: BlendFactor::One, destination: BlendFactor::One };
const ADD_BY_ALPHA: Blend = Blend { source: BlendFactor::SourceAlpha, ..ADD };

/// Each material, with all the names that it has.
#[rustfmt::skip]
const ALL: &[(Material, &[&str])] = &[
    (STATIC, &[
        "alpha_block", "entity_static", "opaque_block", "opaque_block_color", "particles_base",
        "particles_opaque", "sign",
    ]),
    (STATIC.with_blend(ADD).with_define(AlphaTest).with_define(UvAnim)
        .with_state(DisableCulling).with_wrap(Repeat), &[
        "charged_creeper", "wither_boss_armor",
    ]),
    (STATIC.with_blend(ADD_BY_ALPHA).with_define(AlphaTest).with_define(UvAnim)
        .with_state(DisableCulling).with_state(DisableDepthWrite).with_wrap(Repeat), &[
        "breeze_wind_charge",
    ]),
    (STATIC.with_blend(ADD_BY_ALPHA).with_define(NoTexture).with_state(DisableDepthWrite), &[
        "entity_beam_additive",
    ]),
    (STATIC.with_define(AlphaTest), &["alpha_block_color", "particles_alpha"]),
    (STATIC.with_define(AlphaTest).with_define(UvAnim).with_state(Blending)
        .with_state(DisableCulling).with_state(DisableDepthWrite).with_wrap(Repeat), &[
        "breeze_wind",
    ]),
    (STATIC.with_define(AlphaTest).with_depth_func(Equal), &[
        "entity_dissolve_layer1", "entity_dissolve_layer1.skinning",
    ]),
    (STATIC.with_define(MultiColorTint).with_define(NoTexture), &["item_in_hand_multicolor_tint"]),
    (STATIC.with_state(Blending).with_state(DisableCulling).with_state(DisableDepthWrite), &[
        "particles_blend",
    ]),
    (ENTITY, &[
        "agent", "bell", "boat", "camera", "chalkboard", "chest", "chest_boat", "chicken", "cow",
        "creeper", "dolphin", "enchanting_table_book", "entity", "fox", "leash_knot", "llama_spit",
        "mooshroom", "panda", "pig", "piston_arm", "player", "polar_bear", "rabbit", "shield",
        "silverfish", "snow_golem", "snow_golem_pumpkin", "squid", "trident", "turtle",
    ]),
    (ENTITY.with_define(AlphaTest), &["axolotl_limbs", "bat_v2", "entity_alphatest_one_sided"]),
    (ENTITY.with_define(AlphaTest).with_define(Emissive), &[
        "ender_dragon", "entity_emissive_alpha_one_sided",
    ]),
    (ENTITY.with_define(AlphaTest).with_define(MultiColorTint), &[
        "entity_alphatest_multicolor_tint",
    ]),
    (ENTITY.with_define(AlphaTest).with_define(UvAnim), &["experience_orb"]),
    (ENTITY.with_define(AlphaTest).with_state(Blending), &["entity_custom"]),
    (ENTITY.with_define(ColorMask).with_define(UvAnim).with_state(Blending), &["player_spectator"]),
    (ENTITY.with_define(ColorMask).with_state(Blending), &["guardian_ghost"]),
    (ENTITY.with_define(ColorMask).with_state(Blending).with_state(DisableCulling)
        .with_depth_func(Equal), &[
        "warden_bioluminescent_layer",
    ]),
    (ENTITY.with_define(ColorMask).with_state(DisableCulling), &[
        "entity_change_color", "sheep", "wolf",
    ]),
    (ENTITY.with_define(ColorSecondTexture).with_define(Multitexture).with_wrap(Clamp), &[
        "entity_multitexture_color_mask",
    ]),
    (ENTITY.with_define(Emissive), &["blaze_body", "entity_emissive", "glow_squid"]),
    (ENTITY.with_define(Glint), &[
        "dragon_head_glint", "entity_glint", "mob_head_glint", "shield_glint", "trident_glint",
    ]),
    (ENTITY.with_define(Glint).with_define(ColorMask), &["entity_change_color_glint"]),
    (ENTITY.with_define(Glint).with_define(NoTexture), &["item_in_hand_glint"]),
    (ENTITY.with_define(Glint).with_state(DisableCulling), &["entity_loyalty_rope"]),
    (ENTITY.with_define(Multitexture).with_wrap(Clamp), &["entity_multitexture", "llama"]),
    (ENTITY.with_define(NoTexture), &["item_in_hand"]),
    (ENTITY.with_define(TintedAlphaTest).with_state(DisableColorWrite), &[
        "entity_dissolve_layer0", "entity_dissolve_layer0.skinning",
    ]),
    (ENTITY.with_define(UvAnim).with_state(DisableCulling).with_wrap(Repeat), &["beacon_beam"]),
    (ENTITY.with_state(Blending), &[
        "entity_alphablend", "entity_alphablend_nocolor", "slime_outer", "sulfur_cube_outer",
    ]),
    (ENTITY.with_state(Blending).with_state(DisableCulling).with_state(DisableDepthWrite), &[
        "beacon_beam_transparent",
    ]),
    (ENTITY.with_state(DisableCulling), &["entity_lead_base", "entity_nocull"]),
    (CUTOUT, &[
        "allay", "armadillo", "armor", "armor_stand", "arrow", "axolotl", "bat", "bed", "bee",
        "bogged", "bogged_clothes", "breeze", "camel", "chicken_cold", "chicken_legs", "clownfish",
        "cod", "conduit", "copper_golem", "copper_golem_flower", "cow_cold", "creaking",
        "dragon_head", "egg", "elytra", "ender_crystal", "ender_pearl", "endermite",
        "entity_alphatest", "evoker", "eye_of_ender_signal", "fang", "fireball", "fireworks_rocket",
        "fishing_hook", "frog", "goat", "guardian", "hoglin", "horse", "husk", "husk_clothes",
        "item_in_hand_entity_alphatest", "item_in_hand_entity_alphatest_color", "map", "minecart",
        "mob_head", "mooshroom_mushrooms", "nautilus", "npc", "ocelot", "parrot", "pig_v3",
        "piglin", "piglin_brute", "pillager", "player_alphatest", "pufferfish", "ravager", "salmon",
        "shulker", "shulker_box", "shulker_bullet", "silverfish_layers", "skeleton", "slime",
        "sniffer", "snowball", "stray", "stray_clothes", "strider", "sulfur_cube", "tadpole",
        "trial_spawner", "trident_riptide", "vex", "villager", "vindicator", "wandering_trader",
        "warden", "witch", "wither_boss", "wither_skull", "wolf_armor", "zoglin", "zombie",
        "zombie_villager",
    ]),
    (CUTOUT.with_define(ColorMask), &["armor_leather", "cat", "entity_alphatest_change_color"]),
    (CUTOUT.with_define(ColorMask).with_depth_func(Equal), &["breeze_eyes"]),
    (CUTOUT.with_define(ColorSecondTexture).with_define(Multitexture).with_wrap(Clamp), &[
        "entity_multitexture_alpha_test_color_mask", "horse_leather_armor",
    ]),
    (CUTOUT.with_define(Emissive), &[
        "blaze_head", "drowned", "enderman", "entity_emissive_alpha", "ghast", "magma_cube",
        "phantom", "spider",
    ]),
    (CUTOUT.with_define(Emissive).with_define(OnlyEmissive), &[
        "enderman_invisible", "phantom_invisible", "spider_invisible",
    ]),
    (CUTOUT.with_define(Glint), &[
        "armor_enchanted", "elytra_glint", "entity_alphatest_glint", "entity_alphatest_glint_item",
        "lingering_potion_enchanted", "splash_potion_enchanted", "xp_bottle",
    ]),
    (CUTOUT.with_define(Glint).with_define(ColorMask), &[
        "armor_leather_enchanted", "entity_alphatest_change_color_glint",
    ]),
    (CUTOUT.with_define(MaskedMultitexture).with_depth_func(LessEqual).with_wrap(Clamp), &[
        "villager_v2_masked", "zombie_villager_v2_masked",
    ]),
    (CUTOUT.with_define(MaskedMultitexture).with_wrap(Clamp), &["entity_multitexture_masked"]),
    (CUTOUT.with_define(MultiplicativeTint).with_define(ColorMask).with_wrap(Clamp), &[
        "entity_multitexture_multiplicative_blend", "tropicalfish",
    ]),
    (CUTOUT.with_define(Multitexture).with_wrap(Clamp), &["entity_multitexture_alpha_test"]),
    (CUTOUT.with_define(UvAnim), &["conduit_wind", "player_animated"]),
    (CUTOUT.with_define(UvAnim).with_wrap(Repeat), &["entity_beam"]),
    (CUTOUT.with_depth_func(LessEqual), &[
        "copper_golem_eyes", "creaking_eyes", "iron_golem", "villager_v2", "zombie_villager_v2",
    ]),
    (CUTOUT.with_state(Blending), &["on_screen_effect"]),
];

impl Material {
    /// One of the game's own, such as `entity_alphablend` or `sheep`. The name ignores case.
    pub fn built_in(name: &str) -> Option<Self> {
        let is_named = |names: &[&str]| names.iter().any(|own| own.eq_ignore_ascii_case(name));
        ALL.iter().find(|(_, names)| is_named(names)).map(|&(material, _)| material)
    }
}

impl Transparency {
    /// The class of a built-in material such as `entity_alphablend`. Any other is a cutout.
    pub fn of_material(name: &str) -> Self {
        Material::built_in(name).unwrap_or_default().transparency()
    }
}

pub(crate) fn names<'a>() -> impl Iterator<Item = &'a str> + Clone {
    ALL.iter().flat_map(|(_, names)| names.iter().copied())
}
