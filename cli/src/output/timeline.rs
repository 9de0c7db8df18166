//! A run as people read it: what changed and what fired, then a summary.

use std::collections::{HashMap, HashSet};
use std::io;

use blockrig::glam::Affine3;
use blockrig::json::printable;
use blockrig::{Draw, Effect, Frame, Rig, Scenario};
use clap::builder::styling::{AnsiColor, Style};

use super::record::{kind_name, states};
use super::{BOLD, DIM, Out, column_width};

const STATE: Style = AnsiColor::Cyan.on_default();
const EFFECT: Style = AnsiColor::Yellow.on_default();
const DRAW: Style = AnsiColor::Magenta.on_default();

pub struct Timeline<'o> {
    out: &'o mut Out,
    time_width: usize,
    decimals: usize,
    frame_width: usize,
    subject_width: usize,
    /// The number and time of the latest frame.
    now: Option<(u32, f64)>,
    states: HashMap<String, String>,
    draws: Vec<(String, String)>,
    /// The latest matrices of each geometry.
    matrices: HashMap<usize, Vec<Affine3>>,
    /// By geometry and bone.
    moved: HashSet<(usize, usize)>,
    state_changes: usize,
    effects: usize,
}

impl<'o> Timeline<'o> {
    /// Prints the headings.
    pub fn start(out: &'o mut Out, rig: &Rig, scenario: &Scenario) -> io::Result<Self> {
        let decimals = if (scenario.dt() * 100.0).fract() == 0.0 { 2 } else { 3 };
        let end = f64::from(scenario.frame_count()) * f64::from(scenario.dt());
        let time_width = format!("{end:.decimals$}").len();
        let frame_width = scenario.frame_count().to_string().len().max("frame".len());
        let controllers = rig.controllers().map(|controller| short(controller.name()));
        let geometries = rig.geometries().map(|geometry| geometry.identifier());
        writeln!(out, "{BOLD}{}{BOLD:#}", printable(rig.identifier()))?;
        writeln!(out, "{DIM}{:>time_width$}  {:>frame_width$}{DIM:#}", "time", "frame")?;
        Ok(Self {
            out,
            time_width,
            decimals,
            frame_width,
            subject_width: column_width(controllers.chain(geometries)),
            now: None,
            states: HashMap::new(),
            draws: Vec::new(),
            matrices: HashMap::new(),
            moved: HashSet::new(),
            state_changes: 0,
            effects: 0,
        })
    }

    /// Prints what is new in a frame.
    pub fn add(&mut self, number: u32, frame: Frame<'_>) -> io::Result<()> {
        self.now = Some((number, frame.time()));
        self.add_draws(frame)?;
        self.add_states(frame)?;
        frame.draws().for_each(|draw| self.note_movement(draw));
        frame.effects().try_for_each(|effect| self.add_effect(effect))
    }

    /// Prints the summary.
    pub fn finish(self) -> io::Result<()> {
        let (frames, time) = self.now.map_or((0, 0.0), |(last, time)| (last as usize + 1, time));
        writeln!(
            self.out,
            "{BOLD}{}{BOLD:#} in {time:.decimals$} s: {}, {}, {} of {} moved",
            counted(frames, "frame"),
            counted(self.state_changes, "state change"),
            counted(self.effects, "effect"),
            self.moved.len(),
            counted(self.matrices.values().map(Vec::len).sum(), "bone"),
            decimals = self.decimals,
        )
    }

    fn add_draws(&mut self, frame: Frame<'_>) -> io::Result<()> {
        let describe = |draw: Draw<'_>| {
            (draw.geometry().identifier().to_owned(), Vec::from_iter(draw.textures()).join(" + "))
        };
        let shows = |draw: &Draw<'_>| draw.geometry().bone_ids().any(|bone| draw.is_visible(bone));
        let draws: Vec<_> =
            frame.drawables().filter_map(|each| each.draw()).filter(shows).map(describe).collect();
        if draws != self.draws {
            if draws.is_empty() {
                self.row(DRAW, "draw", "nothing", "")?;
            }
            for (geometry, textures) in &draws {
                self.row(DRAW, "draw", geometry, textures)?;
            }
            self.draws = draws;
        }
        Ok(())
    }

    fn add_states(&mut self, frame: Frame<'_>) -> io::Result<()> {
        let before = std::mem::take(&mut self.states);
        for (controller, state) in states(frame) {
            match before.get(controller) {
                None => self.row(STATE, "state", short(controller), state)?,
                Some(old) if old != state => {
                    self.state_changes += 1;
                    self.row(STATE, "state", short(controller), &format!("{old} -> {state}"))?;
                }
                Some(_) => {}
            }
            self.states.insert(controller.into(), state.into());
        }
        Ok(())
    }

    fn add_effect(&mut self, effect: Effect<'_>) -> io::Result<()> {
        self.effects += 1;
        let place = effect.locator().map(|locator| format!("at {locator}"));
        let detail = Vec::from_iter(effect.id().into_iter().chain(place.as_deref())).join(" ");
        self.row(EFFECT, kind_name(effect.kind()), effect.name(), &detail)
    }

    fn note_movement(&mut self, draw: Draw<'_>) {
        let geometry = draw.geometry_index();
        let now = draw.matrices();
        let before = self.matrices.insert(geometry, now.to_vec()).unwrap_or_default();
        let changed = before.iter().zip(now).enumerate().filter(|(_, (old, new))| old != new);
        self.moved.extend(changed.map(|(bone, _)| (geometry, bone)));
    }

    fn row(&mut self, style: Style, kind: &str, subject: &str, detail: &str) -> io::Result<()> {
        let Self { time_width, decimals, frame_width, subject_width, .. } = *self;
        let (number, time) = self.now.unwrap_or_default();
        let text = format!("{:subject_width$}  {}", printable(subject), printable(detail));
        writeln!(
            self.out,
            "{time:>time_width$.decimals$}  {DIM}{number:>frame_width$}{DIM:#}  {style}{kind:8}{style:#}  {}",
            text.trim_end()
        )
    }
}

fn short(controller: &str) -> &str {
    controller.strip_prefix("controller.animation.").unwrap_or(controller)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
