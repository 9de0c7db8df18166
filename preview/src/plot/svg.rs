//! Laying a chart out, and writing it.

use std::fmt::{self, Display, Formatter, Write};

use blockrig::anim::{Channel, LoopMode};
use blockrig::glam::Vec3;
use blockrig::json::printable;

use super::axis::Axis;
use super::{Chart, MAX_MARKED_KEYS, Panel};
use crate::text::shortened;

const WIDTH: f64 = 1200.0;
const HEADER: f64 = 64.0;
const ROW_HEIGHT: f64 = 230.0;
/// The margins around the area that a panel's curves are drawn in.
const LEFT: f64 = 76.0;
const RIGHT: f64 = 20.0;
const TOP: f64 = 30.0;
const BOTTOM: f64 = 46.0;
const HEIGHT: f64 = ROW_HEIGHT - TOP - BOTTOM;
const MUTED: &str = r##"fill="#555""##;

/// Each axis's name, colour and dashes. The dashes let equal curves show through each other.
const LINE_STYLES: [(&str, &str, &str); 3] =
    [("x", "#d55e00", "none"), ("y", "#009e73", "7 3"), ("z", "#0072b2", "2 3")];

impl Display for Chart<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let columns = match self.panels.len() {
            ..=3 => 1,
            4..=8 => 2,
            _ => 3,
        };
        let height = HEADER + ROW_HEIGHT * self.panels.len().div_ceil(columns) as f64;
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="Helvetica, Arial, 'DejaVu Sans', sans-serif" font-size="11">"#
        )?;
        writeln!(out, "<title>{}</title>", Text(self.clip.name(), 200))?;
        writeln!(out, r#"<rect width="{WIDTH}" height="{height}" fill="white"/>"#)?;
        self.header(out)?;
        let width = WIDTH / columns as f64;
        for (index, panel) in self.panels.iter().enumerate() {
            let x = (index % columns) as f64 * width + LEFT;
            let y = (index / columns) as f64 * ROW_HEIGHT + HEADER + TOP;
            writeln!(out, r#"<g class="panel" transform="translate({x} {y})">"#)?;
            self.panel(out, panel, width - LEFT - RIGHT)?;
            writeln!(out, "</g>")?;
        }
        writeln!(out, "</svg>")
    }
}

impl Chart<'_> {
    fn header(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let name = Text(self.clip.name(), 80);
        writeln!(out, r#"<text x="20" y="28" font-size="17" font-weight="bold">{name}</text>"#)?;
        write!(out, r#"<text x="20" y="48" font-size="12" {MUTED}>"#)?;
        match (self.clip.length(), self.clip.loop_mode()) {
            (0.0, _) => write!(out, "No length: the first {} s.", self.span)?,
            (length, LoopMode::Loop) => write!(out, "{length} s, looping.")?,
            (length, LoopMode::Hold) => write!(out, "{length} s, then held.")?,
            (length, LoopMode::PingPong) => write!(out, "{length} s, to and fro.")?,
            (length, LoopMode::RepeatXTimes) => {
                write!(out, "{length} s, {} times.", self.clip.repeat_times())?
            }
            (length, LoopMode::FreezeOnFrame) => {
                write!(out, "{length} s, frozen at {} s.", self.clip.freeze_at().unwrap_or(0.0))?
            }
            (length, _) => write!(out, "{length} s, once.")?,
        }
        if self.clip.is_driven() {
            write!(out, " Its clip time follows anim_time_update.")?;
        }
        match (self.panels.len(), self.left_out) {
            (0, _) => write!(out, " It has no curves.")?,
            (_, 0) => {}
            (shown, more) => {
                write!(
                    out,
                    " The {shown} channels that move most; name a bone to see the other {more}."
                )?;
            }
        }
        writeln!(
            out,
            "</text>\n<g class=\"legend\" transform=\"translate({} 44)\">",
            WIDTH - 250.0
        )?;
        for (x, (name, colour, dashes)) in (0..).step_by(60).zip(LINE_STYLES) {
            writeln!(
                out,
                r#"<path d="M{x} 0h28" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"/><text x="{}" y="4">{name}</text>"#,
                x + 34
            )?;
        }
        writeln!(out, r#"<circle cx="190" r="3" {MUTED}/><text x="200" y="4">key</text></g>"#)
    }

    fn panel(&self, out: &mut Formatter<'_>, panel: &Panel<'_>, width: f64) -> fmt::Result {
        let low = panel.values.iter().copied().fold(Vec3::MAX, Vec3::min).min_element();
        let high = panel.values.iter().copied().fold(Vec3::MIN, Vec3::max).max_element();
        let (across, up) = (Axis::up_to(self.span), Axis::around(low, high));
        let name = Text(panel.bone.name(), 32);
        writeln!(out, r#"<text y="-9" font-size="13" font-weight="bold">{name}</text>"#)?;
        if let keys = panel.keys(self.span).count()
            && keys > MAX_MARKED_KEYS
        {
            writeln!(
                out,
                r#"<text x="{width}" y="-9" text-anchor="end" {MUTED}>{keys} keys, unmarked</text>"#
            )?;
        }
        grid(out, &across, &up, width, panel.channel)?;

        for (axis, (name, colour, dashes)) in LINE_STYLES.into_iter().enumerate() {
            let point = |index: usize| {
                let fraction = up.fraction(panel.values[index][axis].into());
                [across.fraction(self.times[index].into()) * width, (1.0 - fraction) * HEIGHT]
            };
            write!(
                out,
                r#"<polyline class="{name}" fill="none" stroke="{colour}" stroke-width="1.6" stroke-linejoin="round" stroke-dasharray="{dashes}" points=""#
            )?;
            let points: Vec<_> = (0..self.times.len()).map(point).collect();
            corners(&points).into_iter().try_for_each(|[x, y]| write!(out, "{x:.1},{y:.1} "))?;
            writeln!(out, r#""/>"#)?;
            for key in panel.marked_keys(self.span) {
                let index = self.times.partition_point(|&time| time < key);
                let ([x, y], value) = (points[index], panel.values[index][axis] + 0.0);
                writeln!(
                    out,
                    r#"<circle cx="{x:.1}" cy="{y:.1}" r="2.6" fill="{colour}"><title>{name} = {value} at {key} s</title></circle>"#
                )?;
            }
        }
        Ok(())
    }
}

fn grid(
    out: &mut Formatter<'_>,
    across: &Axis,
    up: &Axis,
    width: f64,
    channel: Channel,
) -> fmt::Result {
    const LINE: &str = r##"stroke="#e4e4e4""##;
    writeln!(out, r#"<g {MUTED} text-anchor="middle">"#)?;
    for (fraction, label) in across.ticks() {
        let (x, y) = (fraction * width, HEIGHT + 15.0);
        writeln!(
            out,
            r#"<path d="M{x:.1} 0v{HEIGHT}" {LINE}/><text x="{x:.1}" y="{y}">{label}</text>"#
        )?;
    }
    for (fraction, label) in up.ticks() {
        let y = (1.0 - fraction) * HEIGHT;
        writeln!(
            out,
            r#"<path d="M0 {y:.1}h{width}" {LINE}/><text x="-6" y="{y:.1}" dy="4" text-anchor="end">{label}</text>"#
        )?;
    }
    let unit = match channel {
        Channel::Rotation => "degrees",
        Channel::Position => "1/16 block",
        Channel::Scale => "factor",
    };
    writeln!(out, r#"<text x="{}" y="{}">clip time (s)</text>"#, width / 2.0, HEIGHT + 31.0)?;
    let (middle, name) = (HEIGHT / 2.0, channel.name());
    writeln!(
        out,
        r#"<text transform="translate(-54 {middle}) rotate(-90)">{name} ({unit})</text>"#
    )?;
    writeln!(out, r##"</g><rect width="{width}" height="{HEIGHT}" fill="none" stroke="#999"/>"##)
}

/// The points that a line needs, in order to pass within a twentieth of a pixel of them all.
fn corners(points: &[[f64; 2]]) -> Vec<[f64; 2]> {
    const TOLERANCE: f64 = 0.05;
    const ANY_SLOPE: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);
    let mut kept = Vec::from_iter(points.first().copied());
    // The slopes from the last corner that fit every point since.
    let (mut least, mut most) = ANY_SLOPE;
    for &[previous, [x, y]] in points.array_windows() {
        let slope_from = |[x0, y0]: [f64; 2], slack: f64| (y + slack - y0) / (x - x0);
        if !(least..=most).contains(&slope_from(kept[kept.len() - 1], 0.0)) {
            kept.push(previous);
            (least, most) = ANY_SLOPE;
        }
        let corner = kept[kept.len() - 1];
        least = least.max(slope_from(corner, -TOLERANCE));
        most = most.min(slope_from(corner, TOLERANCE));
    }
    kept.extend(points.last());
    kept
}

/// A pack's text as XML character data, cut to so many characters.
struct Text<'a>(&'a str, usize);

impl Display for Text<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        printable(&shortened(self.0, self.1)).chars().try_for_each(|character| match character {
            '&' | '<' | '>' => write!(out, "&#{};", u32::from(character)),
            // XML has no way to write these two.
            '\u{fffe}' | '\u{ffff}' => write!(out, "{}", character.escape_unicode()),
            _ => out.write_char(character),
        })
    }
}
