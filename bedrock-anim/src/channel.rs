//! What clips and poses both divide a bone into.

/// One of the three things that a clip can change about a bone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Channel {
    /// Euler angles, in degrees.
    Rotation,
    /// An offset in the parent's frame, in model units: 16 to a block.
    Position,
    /// A multiplier.
    Scale,
}

impl Channel {
    /// All three, in the order in which they are evaluated.
    pub const ALL: [Self; 3] = [Self::Rotation, Self::Position, Self::Scale];

    /// Its key in a file.
    pub fn name(self) -> &'static str {
        ["rotation", "position", "scale"][self as usize]
    }

    /// The channel with this key.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|channel| channel.name() == name)
    }

    /// The value that changes nothing.
    pub fn rest(self) -> f32 {
        if self == Self::Scale { 1.0 } else { 0.0 }
    }
}
