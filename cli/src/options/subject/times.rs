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

/// How long after a key its leaving value holds for certain.
const PAST_KEY: f32 = 0.001;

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
        let loops = matches!(clip.loop_mode(), LoopMode::Loop | LoopMode::PingPong) && own == whole;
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
            let moving = clip.still_from().map_or(end, |still| (still + PAST_KEY).min(end));
            let step = dt.max(moving / (most_of_one - 3) as f32);
            let mut times = sample_times(clip, moving, step)?;
            if times.len() >= most_of_one {
                times = frame_times((moving / step) as usize + 1, step)?;
            }
            times.extend((times.last() < Some(&end)).then_some(end));
            if step > dt {
                // A step that no ordinary clip could take is a mistake in the call.
                frame_times((ENDLESS_CLIP_SECONDS / dt) as usize, dt)?;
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

#[cfg(test)]
mod tests {
    use blockrig::Source;

    use super::*;
    use crate::output::report::Repeats;

    fn clips(bodies: &[&str]) -> Vec<Clip> {
        let parse = |body| {
            Clip::parse_named(
                &Source::new("f", format!(r#"{{"animations": {{"a": {{{body}}}}}}}"#)),
                "a",
            )
        };
        bodies.iter().map(|body| parse(body).unwrap()).collect()
    }

    fn laps(clips: &[Clip]) -> Vec<Lap<'_>> {
        clips.iter().map(|clip| (clip, clip.length())).collect()
    }

    const LOOP: &str = r#""loop": true, "animation_length": 1"#;
    const HELD: &str = r#""animation_length": 1"#;
    const STILL: &str = r#""animation_length": 5000, "bones": {"b": {"scale": {"0": 1, "3": 2}}}"#;
    const ENDLESS: &str = r#""animation_length": 5000, "bones": {"b": {"scale": "q.anim_time"}}"#;

    #[test]
    fn a_loop_closes_without_a_repeated_frame_and_any_other_clip_shows_its_end() {
        for (bodies, frames) in [
            (&[LOOP][..], 10),
            (&[HELD], 11),
            (&[LOOP, HELD], 11),
            (&[HELD, LOOP], 11),
            (&[LOOP, STILL], 31),
            (&[ENDLESS, LOOP], 10),
            (&[ENDLESS], 20),
        ] {
            let times = of_picture(&laps(&clips(bodies)), 0.1, &mut Reporter::new(Repeats::Few));
            assert_eq!(times.unwrap().len(), frames, "{bodies:?}");
        }
    }

    #[test]
    fn only_the_long_clips_of_an_export_take_longer_steps() {
        let clips = clips(&[ENDLESS, STILL, ENDLESS]);
        let all = of_export(&laps(&clips), 0.1, 1000, &mut Reporter::new(Repeats::Few)).unwrap();
        assert!(all.iter().map(Vec::len).sum::<usize>() <= 1000);
        assert!(all.iter().all(|times| times.last() == Some(&5000.0)));
        assert!(all[1].contains(&0.1) && all[0].len() > 200, "{all:?}");
    }
}
