//! Scenarios: an entity, a time step, and the inputs to give it frame by frame.

mod gait;

use bedrock_anim::read::Reader;
use bedrock_json::{Diagnostic, Diagnostics, Document, Node, Place, Severity, Source};
use molang::{Environment, Value};

use self::gait::Gait;
use crate::names::full_name;
use crate::{Frame, Instance, Pack, Rig, codes};

/// A scripted run of one entity.
///
/// ```json
/// {"entity": "demo:triceratops", "dt": 0.05, "frames": 100, "seed": 7,
///  "inputs": [{"frame": 10, "queries": {"is_moving": 1, "position(1)": 64}, "variables": {"size": 2}}]}
/// ```
///
/// Every field is optional. An input is supplied before its frame's update, and holds until changed.
#[derive(Clone, Debug)]
#[must_use]
pub struct Scenario {
    entity: Option<String>,
    dt: f32,
    frames: u32,
    seed: u64,
    is_walking: bool,
    /// By frame.
    inputs: Vec<Input>,
    warnings: Diagnostics,
}

#[derive(Clone, Debug)]
struct Input {
    frame: u32,
    name: String,
    value: Value<'static>,
    place: Option<Place>,
}

impl Default for Scenario {
    /// 100 frames of one tick, with no inputs.
    fn default() -> Self {
        Self {
            entity: None,
            dt: 0.05,
            frames: 100,
            seed: 0,
            is_walking: false,
            inputs: Vec::new(),
            warnings: Diagnostics::new(),
        }
    }
}

impl Scenario {
    /// Reads a scenario file.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let (document, mut scenario) = (Document::from_source(source)?, Self::default());
        let (environment, mut warnings) = (Environment::new(), Diagnostics::new());
        let reader = &mut Reader::new(&environment, &mut warnings);
        for member in document.root().object()? {
            let value = member.value;
            match member.name {
                "entity" => scenario.entity = Some(value.str()?.into()),
                "dt" => {
                    scenario.dt = value
                        .as_f32()
                        .filter(|&dt| dt >= 0.0)
                        .ok_or_else(|| value.expected("seconds, not below 0"))?
                }
                "frames" => scenario.frames = whole(value, u32::MAX.into())? as u32,
                "seed" => scenario.seed = whole(value, 1 << 53)?,
                "inputs" => {
                    value.array()?.try_for_each(|input| scenario.read_input(input, reader))?
                }
                _ => reader.unknown_field(member, &["entity", "dt", "frames", "seed", "inputs"]),
            }
        }
        scenario.inputs.sort_by_key(|input| input.frame);
        Ok(Self { warnings, ..scenario })
    }

    fn read_input(&mut self, node: Node<'_>, reader: &mut Reader<'_>) -> Result<(), Diagnostic> {
        let frame = node.get("frame").map_or(Ok(0), |frame| whole(frame, u32::MAX.into()))? as u32;
        for group in node.object()? {
            if !["queries", "variables"].contains(&group.name) {
                reader.unknown_field(group, &["frame", "queries", "variables"]);
                continue;
            }
            for input in group.value.object()? {
                let value =
                    match (input.value.as_str(), input.value.as_bool(), input.value.as_f32()) {
                        (Some(text), ..) => text.to_owned().into(),
                        (_, Some(flag), _) => flag.into(),
                        (.., Some(number)) => number.into(),
                        _ => return Err(input.value.expected("a number, a Boolean or a string")),
                    };
                let name = match full_name(input.name) {
                    name if group.name == "queries" || name.starts_with("variable.") => {
                        name.into_owned()
                    }
                    _ => format!("variable.{}", input.name),
                };
                self.inputs.push(Input { frame, name, value, place: Some(input.key.place()) });
            }
        }
        Ok(())
    }

    /// The same, for this entity.
    pub fn with_entity(self, identifier: &str) -> Self {
        Self { entity: Some(identifier.into()), ..self }
    }

    /// The same, with this many seconds between frames.
    pub fn with_dt(self, dt: f32) -> Self {
        Self { dt, ..self }
    }

    /// The same, with this many frames.
    pub fn with_frames(self, frames: u32) -> Self {
        Self { frames, ..self }
    }

    /// The same, with this seed.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The same, with the inputs of a mob that walks ahead at a steady pace, or swims if it is one
    /// of Mojang's fish. Each gives way to the scenario's own input of that name, once that is due.
    pub fn walking(self) -> Self {
        Self { is_walking: true, ..self }
    }

    /// The same, with a Molang name set from the start. This replaces its own inputs of that name.
    pub fn with_preset<'v>(mut self, name: &str, value: impl Into<Value<'v>>) -> Self {
        self.inputs.retain(|input| !input.name.eq_ignore_ascii_case(&full_name(name)));
        self.with_input(0, name, value)
    }

    /// The same, with a Molang name set before the update of `frame`.
    pub fn with_input<'v>(mut self, frame: u32, name: &str, value: impl Into<Value<'v>>) -> Self {
        let input = Input {
            frame,
            name: full_name(name).into(),
            value: value.into().into_owned(),
            place: None,
        };
        self.inputs.insert(self.inputs.partition_point(|input| input.frame <= frame), input);
        self
    }

    /// The identifier of its entity, if it names one.
    pub fn entity(&self) -> Option<&str> {
        self.entity.as_deref()
    }

    /// The seconds between frames.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// How many frames it has.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// Starts it in a pack. If it names no entity, the pack must have just one.
    pub fn start(&self, pack: &Pack) -> Result<Run<'_>, Diagnostic> {
        let mut entities = pack.entities().map(|entity| entity.identifier());
        let identifier = match (self.entity(), entities.next(), entities.next()) {
            (Some(identifier), ..) | (None, Some(identifier), None) => identifier,
            (None, None, _) => {
                let cause = pack.file_diagnostics().errors().next().cloned();
                return Err(cause.unwrap_or_else(|| {
                    Diagnostic::new(codes::BAD_ARGUMENT, "the pack has no client entity")
                }));
            }
            (None, Some(first), Some(_)) => {
                let error = Diagnostic::new(
                    codes::BAD_ARGUMENT,
                    format!("the pack has {} entities", pack.entities().len()),
                );
                return Err(
                    error.with_hint(format!("name one, such as {}", bedrock_json::quoted(first)))
                );
            }
        };
        self.start_with(&pack.rig(identifier)?)
    }

    /// Starts it on a rig, whatever entity it names.
    ///
    /// It fails for a bad `dt`, or for an input given in code that the rig cannot take. Such an
    /// input in a file is only a warning, since one file may serve several rigs.
    pub fn start_with(&self, rig: &Rig) -> Result<Run<'_>, Diagnostic> {
        crate::play::check_dt(self.dt)?;
        let (mut trial, mut warnings) = (rig.spawn(), self.warnings.clone());
        for input in &self.inputs {
            match (trial.set_named(&input.name, input.value.clone()), &input.place) {
                (Err(error), Some(place)) => {
                    warnings.push(error.at(place.clone()).with_severity(Severity::Warning))
                }
                (result, _) => result?,
            }
        }
        let mut instance = rig.spawn();
        instance.seed(self.seed);
        let gait = if self.is_walking { Gait::of(rig) } else { Gait::default() };
        Ok(Run { scenario: self, instance, gait, inputs: &self.inputs, next: 0, warnings })
    }
}

fn whole(node: Node<'_>, most: u64) -> Result<u64, Diagnostic> {
    let number = node
        .as_f64()
        .filter(|number| number.fract() == 0.0 && (0.0..=most as f64).contains(number));
    number
        .map(|number| number as u64)
        .ok_or_else(|| node.expected(&format!("a whole number from 0 to {most}")))
}

/// A [`Scenario`] being played.
#[derive(Clone, Debug)]
pub struct Run<'a> {
    scenario: &'a Scenario,
    instance: Instance,
    gait: Gait,
    inputs: &'a [Input],
    next: u32,
    warnings: Diagnostics,
}

impl Run<'_> {
    /// Plays the next frame, and gives it with its number; `None` after the last.
    pub fn next_frame(&mut self) -> Option<(u32, Frame<'_>)> {
        let number = Some(self.next).filter(|&next| next < self.scenario.frames)?;
        let due;
        (due, self.inputs) =
            self.inputs.split_at(self.inputs.partition_point(|input| input.frame <= number));
        for input in due {
            // Those that fail were reported at the start.
            _ = self.instance.set_named(&input.name, input.value.clone());
            self.gait.give_up(&input.name);
        }
        self.gait.supply(number as f32 * self.scenario.dt, &mut self.instance);
        self.next += 1;
        Some((number, self.instance.update(self.scenario.dt).ok()?))
    }

    /// How many frames are still to be played.
    pub fn frames_left(&self) -> u32 {
        self.scenario.frames - self.next
    }

    /// The instance, to change between frames.
    pub fn instance(&mut self) -> &mut Instance {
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
}
