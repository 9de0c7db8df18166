//! A picture's size, style and camera.

use blockrig::Diagnostic;
use blockrig::codes::BAD_ARGUMENT;
use blockrig::glam::Vec3;

/// The most pixels that a picture may have each way.
const MAX_PICTURE_SIDE: u32 = 2048;

/// The look of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Soft light, smooth edges and a shadow, on a pale background.
    #[default]
    Lit,
    /// The texels as they are, on a clear background, as in a screenshot of Blockbench.
    Flat,
}

/// The size, style and camera of square pictures. Points are in scene space.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct View {
    pub(super) size: u32,
    pub(super) style: Style,
    pub(super) eye: Option<Vec3>,
    pub(super) look_at: Option<Vec3>,
    pub(super) is_first_person: bool,
}

impl Default for View {
    /// 512 pixels, lit, from in front and to the model's left.
    fn default() -> Self {
        Self {
            size: 512,
            style: Style::default(),
            eye: None,
            look_at: None,
            is_first_person: false,
        }
    }
}

impl View {
    /// The same, with this many pixels each way.
    pub fn with_size(self, size: u32) -> Self {
        Self { size, ..self }
    }

    /// The same, in this style.
    pub fn with_style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// The same, seen from this point, with a field of view of 45°.
    pub fn with_eye(self, eye: Vec3) -> Self {
        Self { eye: Some(eye), is_first_person: false, ..self }
    }

    /// The same, with Blockbench's camera for a player's own view: at (0, 27.41, 0), looking along +Z,
    /// with a field of view of 70.25°.
    pub fn in_first_person(self) -> Self {
        let eye = Vec3::new(0.0, 27.41, 0.0);
        Self { eye: Some(eye), look_at: Some(eye + Vec3::Z), is_first_person: true, ..self }
    }

    /// The same, with this point in the middle.
    pub fn looking_at(self, point: Vec3) -> Self {
        Self { look_at: Some(point), ..self }
    }

    /// Refuses a size of 0 or over 2,048, a point that is not finite, and an eye
    /// that looks at itself.
    pub fn check(&self) -> Result<(), Diagnostic> {
        let message = if !(1..=MAX_PICTURE_SIDE).contains(&self.size) {
            format!("a picture's size must be from 1 to {MAX_PICTURE_SIDE}, not {}", self.size)
        } else if !self.eye.iter().chain(&self.look_at).all(|point| point.is_finite()) {
            "the camera's points must be finite".into()
        } else if self.eye.is_some() && self.eye == self.look_at {
            "the eye is at the point that it looks at".into()
        } else {
            return Ok(());
        };
        Err(Diagnostic::new(BAD_ARGUMENT, message))
    }
}
