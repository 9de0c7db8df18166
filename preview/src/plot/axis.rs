//! Axes with ticks at round numbers.

/// About how many gaps there are between an axis's ticks.
const GAPS: f64 = 5.0;

/// In `f64`, so that the distance between any two `f32`s is finite.
pub(super) struct Axis {
    low: f64,
    high: f64,
    step: f64,
}

impl Axis {
    /// From 0 to exactly `end`, which is positive.
    pub fn up_to(end: f32) -> Self {
        Self { low: 0.0, high: end.into(), step: round_step(end.into()) }
    }

    /// From the tick below `low` to the one above `high`.
    pub fn around(low: f32, high: f32) -> Self {
        let (low, high) = (f64::from(low), f64::from(high));
        let size = low.abs().max(high.abs()).max(1.0);
        let margin = if high - low < size * 1e-5 { size / 2.0 } else { 0.0 };
        let (low, high) = (low - margin, high + margin);
        let step = round_step(high - low);
        let (first, last) = ((low / step + 1e-3).floor(), (high / step - 1e-3).ceil());
        Self { low: first * step, high: last * step, step }
    }

    /// How far along it a value is, from 0 to 1.
    pub fn fraction(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    /// Each tick's fraction and label.
    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let index = |value: f64| (value / self.step + 1e-4).floor() as i64;
        (index(self.low)..=index(self.high)).map(|index| {
            let value = index as f64 * self.step;
            let is_short = index == 0 || (1e-4..1e6).contains(&value.abs());
            let label = value as f32;
            (self.fraction(value), if is_short { format!("{label}") } else { format!("{label:e}") })
        })
    }
}

/// 1, 2 or 5 times a power of ten.
fn round_step(range: f64) -> f64 {
    let rough = range / GAPS;
    let power = 10_f64.powf(rough.log10().floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|step| step * power * 1.3 >= rough).unwrap_or(10.0)
}
