//! Which quads need not be painted.

use blockrig::anim::mesh::Quad;
use blockrig::glam::Vec3;

use super::surface::Texels;

const FACES_OF_A_BOX: usize = 6;

/// How much of a quad can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cover {
    /// It is all holes, and would spoil the framing.
    Nothing,
    BothSides,
    /// It is a face of a box with no holes, whose other faces hide its back.
    Front,
}

/// The cover of each quad of a mesh.
pub(super) fn covers<'a>(quads: &[Quad], texels: impl Fn(&Quad) -> Texels<'a>) -> Vec<Cover> {
    let is_solid = |quad: &Quad| texels(quad).is_solid(quad.uvs);
    let mut covers = Vec::with_capacity(quads.len());
    while let Some(rest @ [quad, ..]) = quads.get(covers.len()..) {
        match rest.first_chunk() {
            Some(faces) if is_box(faces) && faces.iter().all(is_solid) => {
                covers.extend([Cover::Front; FACES_OF_A_BOX]);
            }
            _ if texels(quad).has_paint(quad.uvs) => covers.push(Cover::BothSides),
            _ => covers.push(Cover::Nothing),
        }
    }
    covers
}

/// Whether these move together, meet in threes at every corner and face outwards.
fn is_box(faces: &[Quad; FACES_OF_A_BOX]) -> bool {
    let corners = || faces.iter().flat_map(|face| face.positions);
    let centre = corners().sum::<Vec3>() / corners().count() as f32;
    let faces_out = |face: &Quad| face.normal.dot(face.positions[0] - centre) > 0.0;
    faces.iter().all(|face| face.bone == faces[0].bone && faces_out(face))
        && corners().all(|corner| corners().filter(|other| *other == corner).count() == 3)
}

#[cfg(test)]
mod tests {
    use blockrig::Source;
    use blockrig::anim::{geometry::Geometry, mesh::Mesh};

    use super::*;

    fn of_cube(size: [i8; 3], alphas: [u8; 2]) -> Vec<Cover> {
        let cube = format!(r#"{{"origin": [0, 0, 0], "size": {size:?}, "uv": [0, 0]}}"#);
        let bones = format!(r#""bones": [{{"name": "a", "cubes": [{cube}]}}]"#);
        let file =
            format!(r#"{{"geometry.a": {{"texturewidth": 4, "textureheight": 4, {bones}}}}}"#);
        let mesh = Mesh::new(&Geometry::parse(&Source::new("a.geo.json", file)).unwrap());
        let pixels = alphas.map(|alpha| [0, 0, 0, alpha]);
        covers(mesh.quads(), |_| Texels::new(&pixels, 2))
    }

    #[test]
    fn only_a_closed_solid_box_hides_its_backs() {
        assert_eq!(of_cube([4, 4, 4], [255, 255]), [Cover::Front; 6]);
        assert_eq!(of_cube([4, 4, 4], [255, 0]), [Cover::BothSides; 6]);
        assert_eq!(of_cube([4, 4, 4], [0, 0]), [Cover::Nothing; 6]);
        assert_eq!(of_cube([-4, 4, 4], [255, 255]), [Cover::BothSides; 6]);
        assert_eq!(of_cube([4, 4, 0], [255, 255]), [Cover::BothSides; 2]);
    }
}
