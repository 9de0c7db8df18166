//! States and transitions, as a host declares them.

use molang::time::Seconds;

use super::handle::Lookup;
use super::{Clip, Condition, NumberId, Ref, StateId};

/// The name that stands for any state.
pub(super) const ANY: &str = "*";

/// A clip or a blend tree, with a speed and a number of plays. A clip converts to one.
#[derive(Clone, Debug)]
#[must_use]
pub struct State {
    /// The parameters that place it among its points: none for a lone clip.
    pub(super) axes: Vec<Lookup<'static>>,
    pub(super) points: Vec<([f32; 2], Clip)>,
    pub(super) speed: f32,
    pub(super) plays: Option<u32>,
}

impl State {
    fn from_points<C: Into<Clip>>(
        axes: Vec<Lookup<'static>>,
        points: impl IntoIterator<Item = ([f32; 2], C)>,
    ) -> Self {
        let points = points.into_iter().map(|(point, clip)| (point, clip.into())).collect();
        Self { axes, points, speed: 1.0, plays: None }
    }

    /// Loops one clip.
    pub fn new(clip: impl Into<Clip>) -> Self {
        Self::from_points(Vec::new(), [([0.0; 2], clip)])
    }

    /// Mixes the two clips whose values lie around a parameter's.
    pub fn blend_1d<'a, C: Into<Clip>>(
        parameter: impl Into<Ref<'a, NumberId>>,
        points: impl IntoIterator<Item = (f32, C)>,
    ) -> Self {
        let points = points.into_iter().map(|(value, clip)| ([value, 0.0], clip));
        Self::from_points(vec![parameter.into().into_owned()], points)
    }

    /// Mixes the three clips nearest to the point of two parameters, by inverse distance.
    pub fn blend_2d<'a, C: Into<Clip>>(
        x: impl Into<Ref<'a, NumberId>>,
        y: impl Into<Ref<'a, NumberId>>,
        points: impl IntoIterator<Item = ([f32; 2], C)>,
    ) -> Self {
        Self::from_points(vec![x.into().into_owned(), y.into().into_owned()], points)
    }

    /// Scales its clock, but not that of a fade.
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Plays this many times in all, and then holds the final pose.
    pub fn with_plays(self, plays: u32) -> Self {
        Self { plays: Some(plays), ..self }
    }
}

impl<C: Into<Clip>> From<C> for State {
    fn from(clip: C) -> Self {
        Self::new(clip)
    }
}

/// A way from one state to another. By default it is taken at once, with no fade.
#[derive(Clone, Debug)]
#[must_use]
pub struct Transition {
    pub(super) from: Lookup<'static>,
    pub(super) to: Lookup<'static>,
    pub(super) conditions: Vec<Condition>,
    pub(super) options: TransitionOptions,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TransitionOptions {
    pub duration: f32,
    pub exit_time: f32,
    pub is_uninterruptible: bool,
    pub allows_self: bool,
}

impl Transition {
    /// Between two states, by handle or by name. If they are the same, it restarts that state.
    pub fn new<'a>(from: impl Into<Ref<'a, StateId>>, to: impl Into<Ref<'a, StateId>>) -> Self {
        let (from, to) = (from.into().into_owned(), to.into().into_owned());
        Self { from, to, conditions: Vec::new(), options: TransitionOptions::default() }
    }

    /// From any state but `to`. This is the same as from `"*"`.
    pub fn from_any<'a>(to: impl Into<Ref<'a, StateId>>) -> Self {
        Self::new(ANY, to)
    }

    /// Adds a condition. All must hold.
    pub fn when(mut self, condition: impl Into<Condition>) -> Self {
        self.conditions.push(condition.into());
        self
    }

    /// Cross-fades for this long.
    pub fn with_duration(mut self, seconds: impl Into<Seconds>) -> Self {
        self.options.duration = seconds.into().as_f32();
        self
    }

    /// Waits until the source has played for this long.
    pub fn with_exit_time(mut self, seconds: impl Into<Seconds>) -> Self {
        self.options.exit_time = seconds.into().as_f32();
        self
    }

    /// Lets no transition fire until its fade has ended.
    pub fn uninterruptible(mut self) -> Self {
        self.options.is_uninterruptible = true;
        self
    }

    /// Lets a transition from any state fire in its own destination too, which restarts it.
    pub fn allow_self(mut self) -> Self {
        self.options.allows_self = true;
        self
    }
}
