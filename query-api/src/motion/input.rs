//! What a host knows of an entity's movement.

use molang::internal::refusal;
use molang::{Error, ErrorKind};

/// Where an entity is and how it faces, as a server would send it.
///
/// Positions are in blocks and angles in degrees. A yaw of 0 faces +Z, and one of 90 faces -X. The
/// default stands on the ground at the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Motion {
    position: [f64; 3],
    yaw: f32,
    head_yaw: Option<f32>,
    pitch: f32,
    is_on_ground: bool,
    is_in_water: bool,
}

/// Something that happens to an entity. It takes effect in the next tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MotionEvent {
    /// It swings an arm, for six ticks. This is ignored in the first half of an earlier swing.
    Swing,
    /// It flashes for ten ticks, and its limbs jerk.
    Hurt,
    /// It is no longer alive.
    Death,
    /// It did not walk to the position that the next update sees, so that move counts as none. A
    /// move of over 8 blocks a tick needs no such mark.
    Teleport,
}

impl Default for Motion {
    fn default() -> Self {
        Self::at([0.0; 3])
    }
}

impl Motion {
    /// On the ground at this position, facing +Z.
    #[inline]
    pub fn at(position: impl Into<[f64; 3]>) -> Self {
        Self {
            position: position.into(),
            yaw: 0.0,
            head_yaw: None,
            pitch: 0.0,
            is_on_ground: true,
            is_in_water: false,
        }
    }

    /// The same, at another position.
    #[inline]
    pub fn with_position(self, position: impl Into<[f64; 3]>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// The same, facing this way. The head does too, unless it has a yaw of its own.
    #[inline]
    pub fn with_yaw(self, yaw: f32) -> Self {
        Self { yaw, ..self }
    }

    /// The same, with the head facing this way in the world.
    #[inline]
    pub fn with_head_yaw(self, head_yaw: f32) -> Self {
        Self { head_yaw: Some(head_yaw), ..self }
    }

    /// The same, looking down by so much, or up if it is negative.
    #[inline]
    pub fn with_pitch(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }

    /// The same, on the ground or off it.
    #[inline]
    pub fn with_on_ground(self, is_on_ground: bool) -> Self {
        Self { is_on_ground, ..self }
    }

    /// The same, in water or out of it.
    #[inline]
    pub fn with_in_water(self, is_in_water: bool) -> Self {
        Self { is_in_water, ..self }
    }

    /// Its x, y and z.
    #[inline]
    pub fn position(&self) -> [f64; 3] {
        self.position
    }

    /// The way that it faces.
    #[inline]
    pub fn yaw(&self) -> f32 {
        self.yaw
    }

    /// The way that its head faces.
    #[inline]
    pub fn head_yaw(&self) -> f32 {
        self.head_yaw.unwrap_or(self.yaw)
    }

    /// How far it looks down.
    #[inline]
    pub fn pitch(&self) -> f32 {
        self.pitch
    }

    /// Whether it stands on something.
    #[inline]
    pub fn is_on_ground(&self) -> bool {
        self.is_on_ground
    }

    /// Whether it is in water.
    #[inline]
    pub fn is_in_water(&self) -> bool {
        self.is_in_water
    }

    /// Fails if a number is not finite, as every call that takes a motion does.
    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        if self.numbers().iter().fold(true, |all, (_, number)| all & number.is_finite()) {
            Ok(())
        } else {
            Err(self.not_finite())
        }
    }

    #[inline]
    fn numbers(&self) -> [(&'static str, f64); 6] {
        let [x, y, z] = self.position;
        [
            ("x position", x),
            ("y position", y),
            ("z position", z),
            ("yaw", self.yaw.into()),
            ("head yaw", self.head_yaw().into()),
            ("pitch", self.pitch.into()),
        ]
    }

    #[cold]
    fn not_finite(&self) -> Error {
        let bad = self.numbers().into_iter().find(|(_, number)| !number.is_finite());
        let (name, number) = bad.unwrap_or_default();
        refusal(ErrorKind::Misuse, &format!("a motion's {name} must be finite, but is {number}"))
    }
}
