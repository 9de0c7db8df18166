//! What each kind of material makes of a texel.

use bedrock_material::BlendFactor::{DestColor, One, OneMinusSrcAlpha, Zero};
use bedrock_material::{Baked, Blend, Dyes, Material, Materials, Recipe, Texture, Transparency};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type Rgba = [u8; 4];

const DYES: Dyes = Dyes { first: [255, 0, 0, 255], second: [0, 0, 255, 255] };
const CLEAR: Rgba = [0; 4];

const fn grey(alpha: u8) -> Rgba {
    [200, 200, 200, alpha]
}

fn recipe(material: Material, layers: &[Rgba]) -> Recipe {
    let layers = layers.iter().map(|&color| Some(Texture::uniform("dot", color)));
    Recipe::new(material, layers).with_dyes(DYES)
}

fn bake(material: &str, layers: &[Rgba]) -> Baked {
    recipe(Material::built_in(material).unwrap(), layers).bake().unwrap()
}

#[test]
fn each_material_bakes_a_texel_by_its_rules() {
    let green = |alpha| [0, 100, 0, alpha];
    let cases: &[(&str, &[Rgba], Rgba)] = &[
        ("entity", &[grey(0)], grey(255)),
        ("entity_alphatest", &[grey(127)], grey(0)),
        ("entity_alphatest", &[grey(128)], grey(255)),
        ("entity_alphatest", &[grey(0), green(255)], green(255)),
        ("entity_alphablend", &[grey(60)], grey(60)),
        ("sheep", &[grey(255)], [200, 0, 0, 255]),
        ("sheep", &[grey(51)], [200, 160, 160, 255]),
        ("sheep", &[grey(0)], grey(255)),
        ("armor_leather", &[grey(0)], grey(0)),
        ("armor_leather", &[grey(1)], [200, 199, 199, 255]),
        ("armor_enchanted", &[grey(255), green(255)], grey(255)),
        ("spider", &[grey(0)], grey(255)),
        ("spider", &[CLEAR], CLEAR),
        ("spider_invisible", &[grey(255)], grey(0)),
        ("spider_invisible", &[grey(3)], grey(255)),
        ("item_in_hand", &[], [255; 4]),
        ("llama", &[grey(0), green(51), CLEAR], [160, 180, 160, 255]),
        ("llama", &[grey(0), green(255), [9, 9, 9, 255]], [9, 9, 9, 255]),
        ("entity_multitexture_alpha_test", &[grey(0), green(0)], grey(0)),
        ("entity_multitexture_alpha_test", &[grey(0), green(255)], green(255)),
        ("horse_leather_armor", &[grey(255), green(255), CLEAR], green(255)),
        ("horse_leather_armor", &[green(255), CLEAR, grey(51)], [200, 160, 160, 255]),
        ("villager_v2_masked", &[grey(255), green(0)], grey(255)),
        ("villager_v2_masked", &[grey(255), green(255)], green(255)),
        ("villager_v2_masked", &[grey(255), CLEAR], CLEAR),
        ("villager_v2_masked", &[grey(255)], grey(255)),
        ("tropicalfish", &[grey(255), CLEAR], [200, 0, 0, 255]),
        ("tropicalfish", &[grey(0), grey(255)], [0, 0, 200, 255]),
        ("tropicalfish", &[grey(0), CLEAR], grey(0)),
        ("charged_creeper", &[green(9)], green(100)),
        ("breeze_wind_charge", &[green(51)], [0, 20, 0, 20]),
    ];
    for (material, layers, expected) in cases {
        assert_eq!(bake(material, layers).color().pixels(), [*expected], "{material} {layers:?}");
    }
}

#[test]
fn glow_is_one_minus_alpha() {
    let glow = |material, texel| Some(bake(material, &[texel]).glow()?.pixels()[0]);
    assert_eq!(glow("spider", grey(51)), Some([160, 160, 160, 204]));
    assert_eq!(glow("charged_creeper", grey(51)), Some(grey(255)));
    assert_eq!([glow("spider", grey(255)), glow("spider", CLEAR), glow("pig", grey(0))], [None; 3]);
}

#[test]
fn the_alphas_of_the_dye_and_the_overlay_count() {
    let alpha = |recipe: Recipe| recipe.bake().unwrap().color().pixels()[0][3];
    let [ghost, dissolving] = ["guardian_ghost", "entity_dissolve_layer0"]
        .map(|name| recipe(Material::built_in(name).unwrap(), &[grey(200)]));
    assert_eq!(alpha(ghost.with_dyes(Dyes { first: [255, 255, 255, 51], ..DYES })), 40);
    assert_eq!([170, 160].map(|a| alpha(dissolving.clone().with_overlay_alpha(a))), [255, 0]);
}

#[test]
fn a_tint_reaches_the_colour_and_the_glow() {
    let tinted =
        |material, texel| bake(material, &[texel]).tinted([255, 0, 0, 51], [0, 0, 250, 51]);
    let spider = tinted("spider", grey(0));
    assert_eq!(
        [spider.color().pixels(), spider.glow().unwrap().pixels()],
        [[[160, 0, 50, 255]]; 2]
    );
    assert_eq!(tinted("entity_alphablend", grey(255)).color().pixels(), [[160, 0, 50, 51]]);
    assert_eq!(tinted("charged_creeper", grey(255)).color().pixels(), [[32, 0, 10, 32]]);
}

#[test]
fn other_blend_factors_become_an_opacity() {
    let baked = |source, destination, texel| {
        let material = Material::BLANK.with_blend(Blend { source, destination });
        recipe(material, &[texel]).bake().unwrap().color().pixels()[0]
    };
    assert_eq!(baked(One, Zero, grey(0)), grey(255));
    assert_eq!(baked(One, OneMinusSrcAlpha, [51, 0, 0, 51]), [255, 0, 0, 51]);
    assert_eq!(baked(DestColor, Zero, grey(255)), [0, 0, 0, 55]);
}

#[test]
fn blockbench_blends_only_a_texture_that_needs_it() {
    let class = |alpha| recipe(Material::BLOCKBENCH, &[grey(alpha)]).bake().unwrap().transparency();
    let (cutout, blend) = (Transparency::Cutout, Transparency::Translucent);
    assert_eq!([0, 9, 255].map(class), [cutout, blend, cutout]);
    let emissive = |alpha| recipe(Material::BLOCKBENCH_EMISSIVE, &[grey(alpha)]).bake().unwrap();
    assert_eq!([0, 1].map(|alpha| emissive(alpha).color().pixels()[0]), [grey(0), grey(255)]);
}

#[test]
fn layers_are_baked_at_the_finest_resolution_and_keep_their_places() {
    let fine = Texture::new("fine", 2, vec![CLEAR, grey(255)]).ok();
    let layers = [Some(Texture::uniform("coarse", [9, 9, 9, 255])), None, fine];
    let horse = Material::built_in("horse_leather_armor").unwrap();
    let baked = Recipe::new(horse, layers).with_dyes(DYES).bake().unwrap();
    assert_eq!(baked.color().name(), "coarse+fine");
    assert_eq!(baked.color().pixels(), [[9, 9, 9, 255], [200, 0, 0, 255]]);
    assert_eq!(Recipe::new(horse, [None]).bake(), None);
    assert!(Texture::new("ragged", 2, vec![CLEAR; 3]).is_err());
}

#[test]
fn recipes_differ_only_in_what_the_material_reads() {
    let differs = |name| {
        let plain = recipe(Material::built_in(name).unwrap(), &[grey(9)]);
        plain != plain.clone().with_dyes(Dyes::default()).with_overlay_alpha(0).at(3.0)
    };
    assert_eq!(["pig", "sheep", "entity_dissolve_layer0"].map(differs), [false, true, true]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 32, ..ProptestConfig::default() })]

    #[test]
    fn baked_alpha_fits_the_class(layers: [Rgba; 3]) {
        for name in Materials::default().names() {
            let baked = bake(name, &layers);
            let [red, green, blue, alpha] = baked.color().pixels()[0];
            match baked.transparency() {
                Transparency::Opaque => prop_assert_eq!(alpha, 255),
                Transparency::Cutout => prop_assert!(alpha == 0 || alpha == 255),
                Transparency::Additive => prop_assert!(alpha == 0 || alpha == red.max(green).max(blue)),
                _ => {}
            }
        }
    }
}
