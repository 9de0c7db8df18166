//! When the clips of a file are sampled, for a picture or an export.

use blockrig::anim::LoopMode;
use blockrig::codes::BAD_ARGUMENT;
use blockrig::json::codes::LIMIT;
use blockrig::json::quoted;
use blockrig::{Clip, Diagnostic, Severity};
use blockrig_preview::export::sample_times;
use blockrig_preview::{Recording, frame_times};

use crate::output::report::Reporter;

/// How long clips with no length are shown for.
const ENDLESS_CLIP_SECONDS: f32 = 2.0;

/// A clip, and the seconds that one lap of it takes. That is 0 if it has no end.
pub(super) type Lap<'c> = (&'c Clip, f32);

pub(super) fn checked_dt(dt: f32) -> Result<f32, Diagnostic> {
    if dt > 0.0 { Ok(dt) } else { Err(Diagnostic::new(BAD_ARGUMENT, "--dt must be above 0")) }
}

/// The frames of one lap of the longest clip that a recording can hold.
pub(super) fn of_picture(
    laps: &[Lap<'_>],
    dt: f32,
    reporter: &mut Reporter,
) -> Result<Vec<f32>, Diagnostic> {
    let steps = |seconds: f32| (seconds / dt).round() as usize;
    let (mut seconds, mut closes) = (0.0, false);
    let mut cut_short = Vec::new();
    for &(clip, whole) in laps {
        let fits = |seconds: &f32| steps(*seconds) < Recording::MAX_FRAMES;
        let Some(own) = [whole].into_iter().chain(clip.still_from()).find(fits) else {
            cut_short.push(clip);
            continue;
        };
        // The frame after a loop's last is its first, where any other clip has an end to show.
        let loops = clip.loop_mode() == LoopMode::Loop && own == whole;
        if own >= seconds {
            (seconds, closes) = (own, loops && (closes || own > seconds));
        }
    }
    if seconds == 0.0 {
        (seconds, closes) = (ENDLESS_CLIP_SECONDS, true);
    }
    let times = frame_times(steps(seconds).saturating_add(usize::from(!closes)).max(1), dt)?;
    for clip in cut_short {
        let fate = format!("is shown for its first {seconds} s");
        reporter.report([&too_long(clip, &fate).with_hint("choose with --frames and --dt")]);
    }
    Ok(times)
}

/// The times at which each clip is baked, of which there are at most `most` in all. The longest clips
/// take longer steps than `dt` if they must.
pub(super) fn of_export(
    laps: &[Lap<'_>],
    dt: f32,
    most: usize,
    reporter: &mut Reporter,
) -> Result<Vec<Vec<f32>>, Diagnostic> {
    let mut most_of_one = Recording::MAX_FRAMES;
    loop {
        let (mut all, mut total, mut warnings) = (Vec::new(), 0, Vec::new());
        for &(clip, lap) in laps {
            let end = if lap > 0.0 { lap } else { ENDLESS_CLIP_SECONDS };
            let moving = clip.still_from().map_or(end, |still| still.min(end));
            let step = dt.max(moving / (most_of_one - 3) as f32);
            let mut times = sample_times(clip, moving, step)?;
            if times.len() >= most_of_one {
                times = frame_times((moving / step) as usize + 1, step)?;
            }
            times.extend((times.last() < Some(&end)).then_some(end));
            if step > dt {
                let warning = too_long(clip, &format!("is sampled every {step} s"));
                warnings.push(warning.with_hint("to export only its start, give --frames"));
            }
            total += times.len();
            all.push(times);
            if total > most && most_of_one > 8 {
                break;
            }
        }
        if total <= most || most_of_one <= 8 {
            reporter.report(&warnings);
            return Ok(all);
        }
        most_of_one /= 2;
    }
}

fn too_long(clip: &Clip, fate: &str) -> Diagnostic {
    let message = format!("{} is too long for its steps, and {fate}", quoted(clip.name()));
    clip.place().diagnostic(LIMIT, message).with_severity(Severity::Warning)
}
