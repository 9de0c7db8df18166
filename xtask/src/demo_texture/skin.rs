//! The markings of the triceratops. They are functions of the point on the model, so they run on
//! from cube to cube and survive a new UV layout.

use super::geometry::{Face, Texel};
use super::palette::{BEAK, Colour, GLINT, IVORY, MOUTH, PUPIL, Palette};

/// Where the jaws meet.
const LIP_Y: f32 = 14.0;

pub fn colour(bone: &str, texel: &Texel, palette: &Palette) -> Colour {
    let y = texel.point[1];
    // Toes and scutes have no bones of their own.
    let is_stud = texel.size == [2, 2, 2];
    match bone {
        "eyes" => eye(texel, palette),
        "head" => head(texel, palette),
        "jaw" => jaw(texel, palette),
        "frill" => frill(texel, palette),
        "frill_spikes" => IVORY.shade(0.7 + 0.3 * grain(texel)),
        "beak" | "lower_beak" => BEAK.shade(0.2 + 0.7 * rise(texel) + 0.15 * grain(texel)),
        "horn_nose" => horn(texel, (y - 19.0) / 6.0),
        "horn_left" => horn(texel, (y - 23.0) / 13.0),
        _ if bone.starts_with("foot") && is_stud => IVORY.shade(0.3 + 0.6 * rise(texel)),
        _ if is_stud => palette.display.shade(0.55 + 0.4 * grain(texel)),
        _ if ["leg", "shin", "foot"].iter().any(|part| bone.starts_with(part)) => {
            leg(texel, palette)
        }
        _ => trunk(texel, palette),
    }
}

/// Countershaded, with stripes that taper down the flanks.
fn trunk(texel: &Texel, palette: &Palette) -> Colour {
    let [_, y, z] = texel.point;
    let is_back_ridge = y > 25.0 && texel.size[1] == 2;
    let rise = if is_back_ridge { 1.0 } else { rise(texel) };
    let from_stripe = (z.rem_euclid(6.0) - 3.0).abs();
    if rise < 0.2 + 0.03 * from_stripe {
        let crease = if from_stripe > 2.0 { 0.2 } else { 0.0 };
        palette.belly.shade(0.55 + rise - crease + 0.2 * grain(texel))
    } else if rise > 0.45 + 0.22 * from_stripe + 0.1 * grain(texel) {
        palette.stripe.shade(0.55 + 0.5 * grain(texel))
    } else {
        palette.hide.shade(0.3 + 0.45 * rise + 0.25 * grain(texel))
    }
}

/// Darkens towards the ground.
fn leg(texel: &Texel, palette: &Palette) -> Colour {
    palette.hide.shade(0.2 + texel.point[1] / 40.0 + 0.15 * rise(texel) + 0.25 * grain(texel))
}

fn head(texel: &Texel, palette: &Palette) -> Colour {
    let [x, y, z] = texel.point;
    let is_palate = texel.face == Face::Bottom && y < LIP_Y + 1.0 && x.abs() < 5.0;
    let is_nostril = texel.face == Face::Side && y == 18.5 && (-36.0..-34.0).contains(&z);
    // The eyes cover this line until they are hidden for a blink.
    let is_shut_eye = y == 19.5 && x.abs() > 4.0 && z < -26.0;
    let is_mask = (18.0..23.0).contains(&y) && x.abs() > 4.0 && z < -23.0 - (y - 20.5).abs();
    let is_blaze = texel.face == Face::Top && x.abs() < 2.0;
    if is_palate {
        MOUTH.shade(0.3 + 0.4 * grain(texel))
    } else if is_nostril || is_shut_eye {
        palette.stripe.shade(0.0)
    } else if is_mask {
        palette.stripe.shade(0.9)
    } else if is_blaze {
        palette.display.shade(0.65 - 0.2 * x.abs() + 0.2 * grain(texel))
    } else {
        palette.hide.shade(0.4 + 0.4 * rise(texel) + 0.3 * grain(texel))
    }
}

fn jaw(texel: &Texel, palette: &Palette) -> Colour {
    let from_middle = texel.point[0].abs();
    let from_lip = texel.size[0] as f32 / 2.0 - from_middle;
    match texel.face {
        Face::Top if from_lip < 1.0 => IVORY.shade(0.6 + 0.4 * (texel.cell[2] % 2) as f32),
        Face::Top => MOUTH.shade(if from_middle < 1.5 { 0.85 } else { 0.3 } + 0.2 * grain(texel)),
        _ => palette.belly.shade(0.35 + 0.5 * rise(texel) + 0.25 * grain(texel)),
    }
}

fn eye(texel: &Texel, palette: &Palette) -> Colour {
    match texel.cell {
        [0, _, _] => palette.stripe.shade(0.9),
        [_, 2, 1] => GLINT,
        [_, 1 | 2, 0..=2] => PUPIL,
        [_, 0, 3] => palette.stripe.shade(0.9),
        _ => palette.iris,
    }
}

/// A sunburst with a dark rim and two eyespots. The back is plain hide.
fn frill(texel: &Texel, palette: &Palette) -> Colour {
    let [x, y, _] = texel.point;
    let radius = distance([x, y], [0.0, 25.0]);
    let from_eyespot = distance([x.abs(), y], [8.5, 29.5]);
    if radius > 12.3 || !matches!(texel.face, Face::Front | Face::Back) {
        palette.stripe.shade(0.55 + 0.5 * grain(texel))
    } else if texel.face == Face::Back || radius < 5.5 + grain(texel) {
        palette.hide.shade(0.75 - radius / 24.0 + 0.3 * grain(texel))
    } else if from_eyespot < 1.5 {
        palette.stripe.shade(0.0)
    } else if from_eyespot < 2.5 {
        palette.belly.shade(1.0)
    } else {
        palette.display.shade((radius - 5.0) / 7.5 + 0.2 * grain(texel))
    }
}

/// Pales from the base, where `along` is 0, to the tip, with growth rings.
fn horn(texel: &Texel, along: f32) -> Colour {
    let ring = if texel.cell[1] % 3 == 2 { 0.12 } else { 0.0 };
    IVORY.shade(0.3 + 0.7 * along - ring)
}

/// How far up its cube the texel is, from 0 to 1.
fn rise(texel: &Texel) -> f32 {
    match texel.face {
        Face::Top => 1.0,
        Face::Bottom => 0.0,
        _ => (texel.cell[1] as f32 + 0.5) / texel.size[1] as f32,
    }
}

/// Noise from -0.5 to 0.5, in staggered pairs of texels that read as scales.
fn grain(texel: &Texel) -> f32 {
    let [u, v] = texel.uv;
    let mut hash = ((u + v % 2) / 2 + (v << 8)).wrapping_mul(0x9e37_79b1);
    hash = (hash ^ (hash >> 15)).wrapping_mul(0x85eb_ca6b);
    (hash >> 24) as f32 / 255.0 - 0.5
}

/// Not `hypot`, whose last bit differs between platforms.
fn distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    let (x, y) = (a[0] - b[0], a[1] - b[1]);
    (x * x + y * y).sqrt()
}
