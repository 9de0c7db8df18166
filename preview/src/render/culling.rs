//! Culling: which quads, and which sides of them, need not be drawn.

use blockrig::anim::mesh::Quad;
use blockrig::glam::Vec3;

use super::surface::Texels;

const FACES_OF_A_BOX: usize = 6;

/// Which sides of a quad can be visible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sides {
    /// All its texels are transparent. It is left out of the framing too.
    Neither,
    Both,
    /// It is a face of a box with no holes, whose other faces hide its back.
    Front,
}

/// The visible sides of each quad of a mesh. `texels` gives those of the quad at an index, unless
/// they change with time.
pub(super) fn visible_sides<'a>(
    quads: &[Quad],
    texels: impl Fn(usize) -> Option<Texels<'a>>,
) -> Vec<Sides> {
    // A mesh may have very many triangles, each with much of the texture, so none is searched.
    let texels = |index: usize| texels(index).filter(|_| !quads[index].is_triangle());
    let is_solid = |index: usize| texels(index).is_some_and(|it| it.is_solid(quads[index].uvs));
    let mut visible_sides = Vec::with_capacity(quads.len());
    while let Some(rest @ [quad, ..]) = quads.get(visible_sides.len()..) {
        let index = visible_sides.len();
        match rest.first_chunk() {
            Some(faces) if is_box(faces) && (index..index + FACES_OF_A_BOX).all(is_solid) => {
                visible_sides.extend([Sides::Front; FACES_OF_A_BOX]);
            }
            _ if texels(index).is_none_or(|it| it.may_be_visible(quad.uvs)) => {
                visible_sides.push(Sides::Both)
            }
            _ => visible_sides.push(Sides::Neither),
        }
    }
    visible_sides
}

/// Whether the faces form a closed box: they have one bone, meet in threes and face outwards.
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

    fn of_cube(size: [i8; 3], alphas: [u8; 2]) -> Vec<Sides> {
        let cube = format!(r#"{{"origin": [0, 0, 0], "size": {size:?}, "uv": [0, 0]}}"#);
        let bones = format!(r#""bones": [{{"name": "a", "cubes": [{cube}]}}]"#);
        let file =
            format!(r#"{{"geometry.a": {{"texturewidth": 4, "textureheight": 4, {bones}}}}}"#);
        let mesh = Mesh::new(&Geometry::parse(&Source::new("a.geo.json", file)).unwrap());
        let pixels = alphas.map(|alpha| [0, 0, 0, alpha]);
        visible_sides(mesh.quads(), |_| Some(Texels::new(&pixels, 2)))
    }

    #[test]
    fn only_a_closed_solid_box_hides_its_backs() {
        assert_eq!(of_cube([4, 4, 4], [255, 255]), [Sides::Front; 6]);
        assert_eq!(of_cube([4, 4, 4], [255, 0]), [Sides::Both; 6]);
        assert_eq!(of_cube([4, 4, 4], [0, 0]), [Sides::Neither; 6]);
        assert_eq!(of_cube([-4, 4, 4], [255, 255]), [Sides::Both; 6]);
        assert_eq!(of_cube([4, 4, 0], [255, 255]), [Sides::Both; 2]);
    }
}
