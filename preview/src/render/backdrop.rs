//! The background of a lit picture: a pale colour, with a soft shadow under the model.

use blockrig::glam::vec2;

pub(super) const BACKGROUND: [u8; 4] = [236, 239, 243, 255];

pub(super) const SHADOW_SIDE: usize = 128;
const SHADOW_OPACITY: f32 = 70.0;

/// How many shades a GIF has for the backdrop, and how far apart they are.
pub(super) const SHADES: u8 = 15;
const SHADE_STEP: u8 = 4;

/// The shadow's texture: a dark disc that fades out towards its rim.
pub(super) fn shadow() -> Vec<[u8; 4]> {
    let texel = |at: usize| {
        let place = vec2((at % SHADOW_SIDE) as f32, (at / SHADOW_SIDE) as f32) + 0.5;
        let inside = (1.0 - (place * 2.0 / SHADOW_SIDE as f32 - 1.0).length_squared()).max(0.0);
        [30, 33, 37, (SHADOW_OPACITY * inside * inside) as u8]
    };
    (0..SHADOW_SIDE * SHADOW_SIDE).map(texel).collect()
}

/// The background colour, darkened by `steps` steps.
pub(super) fn shade(steps: u8) -> [u8; 4] {
    let [red, green, blue, alpha] = BACKGROUND;
    let darkness = steps * SHADE_STEP;
    [red - darkness, green - darkness, blue - darkness, alpha]
}

/// The number of steps of the [`shade`] that is close to `colour`, if one is.
pub(super) fn steps_to(colour: [u8; 4]) -> Option<u8> {
    let steps = (BACKGROUND[0] + SHADE_STEP / 2).checked_sub(colour[0])? / SHADE_STEP;
    let is_near = |(own, other): (u8, u8)| own.abs_diff(other) < SHADE_STEP;
    (steps < SHADES && shade(steps).into_iter().zip(colour).all(is_near)).then_some(steps)
}
