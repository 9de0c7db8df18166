//! Playing a scenario.

use std::borrow::Cow;

use bedrock_json::{Diagnostic, Diagnostics, Severity};

use super::Scenario;
use super::course::{Course, CourseChange};
use super::input::Input;
use crate::{Frame, Instance, Pack, Rig};

impl Scenario {
    /// Starts it in a pack. If it names no entity, the pack must have just one of [its own](Pack::own_entities).
    pub fn start(&self, pack: &Pack) -> Result<Run<'_>, Diagnostic> {
        self.start_with(&self.rig(pack)?)
    }

    /// The rig that it would [start](Self::start) on.
    pub fn rig(&self, pack: &Pack) -> Result<Rig, Diagnostic> {
        let entity = pack.chosen(self.entity())?;
        if self.animations.is_empty() {
            return pack.rig_of(entity);
        }
        pack.rig_builder_of(entity).animate(self.animations.iter().map(String::as_str)).build()
    }

    /// Starts it on a rig, whatever entity it names.
    ///
    /// It fails for a bad `dt`, or for an input given in code that the rig cannot take. Such an
    /// input in a file is only a warning, since one file may serve several rigs. A string that a
    /// file gives to a numeric query is an error among the run's diagnostics, and is left out.
    pub fn start_with(&self, rig: &Rig) -> Result<Run<'_>, Diagnostic> {
        crate::play::check_dt(self.dt.into())?;
        let warnings = self.try_inputs(rig)?;
        let mut instance = rig.spawn();
        instance.set_seed(self.seed);
        if self.is_first_person {
            instance.set_first_person(true)?;
        }
        let mut course = Course::default();
        if self.is_walking {
            course.change(&CourseChange::walking(rig), &mut instance)?;
        }
        Ok(Run {
            dt: self.dt,
            frames: self.frames,
            instance,
            course,
            inputs: Cow::Borrowed(&self.inputs),
            supplied: 0,
            next: 0,
            warnings,
            refusals: Diagnostics::new(),
        })
    }

    /// Its warnings, with those about the values that a rig would refuse.
    fn try_inputs(&self, rig: &Rig) -> Result<Diagnostics, Diagnostic> {
        let mut trial = rig.spawn();
        let mut warnings = self.warnings.clone();
        for input in &self.inputs {
            let Some((name, value)) = input.assignment() else { continue };
            match (trial.set_named(name, value.clone()), &input.place) {
                (Err(error), Some(place)) if error.code() == bedrock_json::codes::WRONG_TYPE => {
                    warnings.push(error.with_place(place.clone()))
                }
                (Err(error), Some(place)) => {
                    warnings.push(error.with_place(place.clone()).with_severity(Severity::Warning))
                }
                // With no file to blame, the fault is the caller's, as for any other bad preset.
                (Err(error), None) if error.code() == bedrock_json::codes::WRONG_TYPE => {
                    return Err(Diagnostic::new(
                        bedrock_json::codes::BAD_ARGUMENT,
                        error.message(),
                    ));
                }
                (result, _) => result?,
            }
        }
        Ok(warnings)
    }
}

/// A [`Scenario`] being played.
#[derive(Clone, Debug)]
pub struct Run<'a> {
    dt: f32,
    frames: u32,
    instance: Instance,
    course: Course,
    inputs: Cow<'a, [Input]>,
    /// How many of the inputs have acted.
    supplied: usize,
    next: u32,
    warnings: Diagnostics,
    refusals: Diagnostics,
}

impl Run<'_> {
    /// Plays the next frame, and gives it with its number; `None` after the last.
    pub fn next_frame(&mut self) -> Option<(u32, Frame<'_>)> {
        let number = Some(self.next).filter(|&next| next < self.frames)?;
        while let Some(input) = self.inputs.get(self.supplied).filter(|own| own.frame <= number) {
            self.supplied += 1;
            self.refusals.ok(input.apply(&mut self.instance, &mut self.course));
        }
        self.refusals.ok(self.course.advance(self.dt.into(), &mut self.instance));
        self.next += 1;
        Some((number, self.instance.update(self.dt).ok()?))
    }

    /// Adds the inputs of another scenario, as a live session makes them. Those whose frame has passed
    /// act before the next. It fails and warns as [`Scenario::start_with`] does.
    pub fn add_inputs(&mut self, more: &Scenario) -> Result<(), Diagnostic> {
        self.warnings.extend(more.try_inputs(self.rig())?);
        let mut waiting = [&self.inputs[self.supplied..], &more.inputs].concat();
        waiting.sort_by_key(Input::order);
        (self.inputs, self.supplied) = (waiting.into(), 0);
        Ok(())
    }

    /// The same run, which no longer borrows its scenario.
    pub fn into_owned(self) -> Run<'static> {
        let Self { dt, frames, instance, course, inputs, supplied, next, warnings, refusals } =
            self;
        let inputs = Cow::Owned(inputs.into_owned());
        Run { dt, frames, instance, course, inputs, supplied, next, warnings, refusals }
    }

    /// How many frames are still to be played.
    pub fn frames_left(&self) -> u32 {
        self.frames - self.next
    }

    /// The instance, to change between frames.
    pub fn instance_mut(&mut self) -> &mut Instance {
        &mut self.instance
    }

    /// The rig that is played.
    pub fn rig(&self) -> &Rig {
        self.instance.rig()
    }

    /// What is doubtful in the scenario's file.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The errors of the inputs that the entity has refused so far. Each changed nothing, and the run
    /// went on.
    pub fn refusals(&self) -> &Diagnostics {
        &self.refusals
    }
}
