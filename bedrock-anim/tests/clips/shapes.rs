//! What meshes show, against the recorded cases.

use std::io::Cursor;
use std::path::Path;

use bedrock_anim::geometry::GeometrySet;
use bedrock_anim::glam::{Mat3, Vec2, Vec3};
use bedrock_anim::mesh::Silhouette;
use bedrock_anim::{Clip, Diagnostics, Geometry, Mesh, NameMap, Project, Sampler};
use serde_json::Value;

use crate::recorded::{cases, source, stack, text};

const NEAR: f32 = 0.02;

struct Picture {
    width: u32,
    height: u32,
    pixels: Vec<[u8; 4]>,
}

impl Picture {
    fn decode(file: &[u8]) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        assert_eq!(info.color_type, png::ColorType::Rgba);
        Self { width: info.width, height: info.height, pixels: bytes.as_chunks().0.to_vec() }
    }

    fn silhouette(&self) -> Silhouette {
        Silhouette::new(self.width, self.height, self.pixels.iter().map(|pixel| pixel[3]))
    }

    fn at(&self, uv: Vec2) -> [u8; 4] {
        let [x, y] = [(uv.x, self.width), (uv.y, self.height)]
            .map(|(at, side)| ((at * side as f32) as u32).min(side - 1));
        self.pixels[(y * self.width + x) as usize]
    }
}

/// Checks a case. `shape` gives the picture of a short name, and `paints` those of the faces.
fn check<'p>(
    case: &Value,
    (geometry, clips): (&Geometry, &NameMap<Clip>),
    shape: impl Fn(&str) -> &'p Picture,
    paints: &[&Picture],
) {
    let name = geometry.identifier();
    let mesh = Mesh::with_silhouettes(
        geometry,
        |name| Some(shape(name).silhouette()),
        &mut Diagnostics::new(),
    );
    let mut sampler = Sampler::new(stack(case, clips), geometry).unwrap();
    let matrices = sampler.sample(case["time"].as_f64().unwrap_or(0.0) as f32).matrices();
    let mut triangles = Vec::new();
    for quad in mesh.quads() {
        for corners in quad.triangles() {
            let points = corners.map(|at| {
                matrices[quad.bone.index()].transform_point3(quad.positions[at as usize])
            });
            triangles.push((points, corners.map(|at| quad.uvs[at as usize]), paints[quad.texture]));
        }
    }
    let vector = |list: &Value| Vec3::from([0, 1, 2].map(|at| list[at].as_f64().unwrap() as f32));
    for view in case["views"].as_array().unwrap() {
        // The first thing that is not clear on the line through a point, and how far beyond it lies.
        let seen = |point: &Value| {
            let met = triangles.iter().filter_map(|&([a, b, c], uvs, paint)| {
                let axes = Mat3::from_cols(b - a, c - a, -vector(&view["direction"]));
                let Vec3 { x: s, y: t, z: beyond } = axes.try_inverse()? * (vector(point) - a);
                let colour = paint.at(uvs[0] * (1.0 - s - t) + uvs[1] * s + uvs[2] * t);
                (s.min(t).min(1.0 - s - t) > -1e-5 && colour[3] >= 128).then_some((beyond, colour))
            });
            met.min_by(|a, b| a.0.total_cmp(&b.0))
        };
        for hit in view["hits"].as_array().unwrap() {
            let (beyond, colour) = seen(hit).unwrap_or_else(|| panic!("{name} lacks {hit}"));
            let colour = format!("{:08x}", u32::from_be_bytes(colour));
            assert!(
                beyond.abs() < NEAR && colour[..6] == text(&hit[3])[..6],
                "{name}: {beyond}, {colour} at {hit}"
            );
        }
        for miss in view["misses"].as_array().unwrap() {
            assert_eq!(seen(miss), None, "{name} at {miss}");
        }
    }
    if let Some(expected) = case["area"].as_f64() {
        let area: f32 =
            triangles.iter().map(|&([a, b, c], ..)| (b - a).cross(c - a).length() / 2.0).sum();
        assert!((area / expected as f32 - 1.0).abs() < 1e-3, "{name} has the area {area}");
    }
}

#[test]
fn texture_meshes_and_poly_meshes() {
    let (mut set, mut diagnostics) = (GeometrySet::new(), Diagnostics::new());
    set.add(&source("meshes", "all.geo.json"), &mut diagnostics);
    let clips = Clip::parse_all(&source("meshes", "all.animation.json")).unwrap();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/meshes");
    let cases = cases("meshes", "shapes.jsonl");
    for case in &cases {
        let geometry = set.resolve(text(&case["geometry"]), &mut diagnostics).unwrap();
        let read = |file| Picture::decode(&std::fs::read(folder.join(text(file))).unwrap());
        let textures = case["textures"].as_object().unwrap().iter();
        let pictures: NameMap<_> = textures.map(|(name, file)| (name, read(file))).collect();
        let paint = pictures.get(text(&case["paint"])).unwrap();
        check(case, (&geometry, &clips), |name| pictures.get(name).unwrap_or(paint), &[paint]);
    }
    assert_eq!((cases.len(), diagnostics.len()), (22, 0));
}

#[test]
fn the_meshes_of_projects() {
    let cases = cases("projects", "shapes.jsonl");
    for case in &cases {
        let project = Project::parse(&source("projects", text(&case["file"]))).unwrap();
        let pictures: Vec<_> = project.textures().map(|(_, file)| Picture::decode(file)).collect();
        check(
            case,
            (project.geometry(), project.clips()),
            |_| &pictures[0],
            &Vec::from_iter(&pictures),
        );
    }
    assert_eq!(cases.len(), 8);
}
