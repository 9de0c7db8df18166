//! The space that a posed geometry takes up, and what a ray hits there. Lengths are in blocks.
//!
//! ```
//! use bedrock_anim::glam::Affine3;
//! use bedrock_anim::hit::{Body, Placement, Ray};
//! use bedrock_anim::{Geometry, Source};
//!
//! let file = r#"{ "geometry.crate": { "bones": [
//!     { "name": "box", "cubes": [{ "origin": [-8, 0, -8], "size": [16, 16, 16] }] }
//! ] } }"#;
//! let geometry = Geometry::parse(&Source::new("crate.geo.json", file))?;
//! let body = Body::new(&geometry, &[Affine3::IDENTITY]);
//!
//! let arrow = Ray::new([100.0, 64.5, 0.0], [0.0, 0.0, 1.0])?;
//! let placement = Placement::at([100.0, 64.0, 10.0]).with_size(2.0);
//! let hit = body.raycast(arrow, placement, |_bone| true).unwrap();
//! assert_eq!((hit.bone().name(), hit.distance()), ("box", 9.0));
//! # Ok::<(), bedrock_anim::Diagnostic>(())
//! ```

mod body;
mod bounds;
mod hit_box;
mod placement;
mod radii;
mod ray;

pub use self::body::{Body, Hit};
pub use self::bounds::Bounds;
pub use self::hit_box::HitBox;
pub use self::placement::Placement;
pub use self::ray::Ray;
