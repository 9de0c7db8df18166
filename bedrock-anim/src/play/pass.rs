//! An interval of clip time that a clock has crossed, and the events in it.

/// An interval of clip time, crossed in one direction. It includes its end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pass {
    pub(super) from: f32,
    pub(super) to: f32,
    pub(super) includes_from: bool,
    pub(super) is_backward: bool,
}

impl Pass {
    /// Forwards from just after a time, or with `None` from time 0 itself.
    pub fn forward(after: Option<f32>, to: f32) -> Self {
        Self { from: after.unwrap_or(0.0), to, includes_from: after.is_none(), is_backward: false }
    }

    /// The part of it that lies within a clip of this length.
    #[must_use]
    pub(super) fn within(self, length: f32) -> Self {
        Self {
            from: self.from.min(length),
            to: self.to.min(length),
            includes_from: self.includes_from && self.from <= length,
            ..self
        }
    }

    /// The indices of the events that it crosses, in firing order. They must be sorted by time.
    /// Those at one time keep their order in both directions.
    pub fn crossed<T>(self, events: &[T], time: fn(&T) -> f32) -> impl Iterator<Item = usize> {
        let before = move |moment| events.partition_point(|event| time(event) < moment);
        let up_to = move |moment| events.partition_point(|event| time(event) <= moment);
        let (start, end) = match (self.is_backward, self.includes_from) {
            (false, true) => (before(self.from), up_to(self.to)),
            (false, false) => (up_to(self.from), up_to(self.to)),
            (true, true) => (before(self.to), up_to(self.from)),
            (true, false) => (before(self.to), before(self.from)),
        };
        (start..end).map(move |index| {
            if !self.is_backward {
                return index;
            }
            // Reversing the whole and then each run of equal times leaves those runs in order.
            let reversed = start + end - 1 - index;
            let moment = time(&events[reversed]);
            before(moment) + up_to(moment) - 1 - reversed
        })
    }
}
