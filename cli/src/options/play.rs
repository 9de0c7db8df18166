//! Which entity to run, and with what inputs.

use std::path::PathBuf;

use blockrig::codes::BAD_ARGUMENT;
use blockrig::{Diagnostic, EquipmentSlot, ItemId, Pack, Run, Scenario, TransitionLimit, demo};
use clap::Args;

use super::first_given;
use super::pack::PackArgs;
use super::preset::PresetArgs;
use super::{read_source, seconds};
use crate::output::report::Reporter;

#[derive(Debug, Args)]
pub struct PlayArgs {
    /// The entity or attachable, such as minecraft:pig [default: the pack's only one, not counting its bases']
    #[arg(long, value_name = "ID")]
    entity: Option<String>,
    /// A JSON file of inputs by frame. The other flags override its fields
    #[arg(long, value_name = "FILE")]
    pub(super) scenario: Option<PathBuf>,
    #[command(flatten)]
    pub(super) presets: PresetArgs,
    /// Give it the motion of a walking mob. --set and a scenario's inputs override that
    #[arg(long)]
    walk: bool,
    /// Put an item in main_hand, off_hand, head, chest, legs, feet or body, as in head=diamond_helmet
    #[arg(long = "equip", value_name = "SLOT=ITEM", value_parser = slot_and_item)]
    equipment: Vec<(EquipmentSlot, ItemId)>,
    /// Play it as seen through its own eyes. A picture takes that view unless --eye is given
    #[arg(long)]
    pub first_person: bool,
    /// How many frames to play [default: 100]
    #[arg(long, value_name = "N")]
    pub(super) frames: Option<u32>,
    /// The seconds between frames [default: 0.05]
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    pub(super) dt: Option<f32>,
    /// The seed of its random numbers [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Let each controller take only one transition a frame, as in a pack with a manifest
    #[arg(long)]
    one_transition: bool,
}

impl PlayArgs {
    /// The scenario, with the flags laid over it. Any `animations` play in place of the entity's own.
    pub fn scenario(&self, pack: &PackArgs, animations: &[String]) -> Result<Scenario, Diagnostic> {
        let mut scenario = match &self.scenario {
            Some(path) => Scenario::parse(&read_source(path)?)?,
            None if pack.is_demo() && (self.walk || !animations.is_empty()) => {
                match demo::scenario().entity() {
                    Some(entity) => Scenario::default().with_entity(entity),
                    None => Scenario::default(),
                }
            }
            None if pack.is_demo() => demo::scenario(),
            None => Scenario::default(),
        };
        if let Some(entity) = &self.entity {
            scenario = scenario.with_entity(entity);
        }
        for name in animations {
            scenario = scenario.with_animation(name);
        }
        if let Some(frames) = self.frames {
            scenario = scenario.with_frames(frames);
        }
        if let Some(dt) = self.dt {
            scenario = scenario.with_dt(dt);
        }
        if let Some(seed) = self.seed {
            scenario = scenario.with_seed(seed);
        }
        for preset in &self.presets.all {
            scenario = scenario.with_preset(&preset.name, preset.value.clone());
        }
        for (slot, item) in &self.equipment {
            scenario = scenario.with_item(*slot, item.as_str());
        }
        if self.first_person {
            scenario = scenario.in_first_person();
        }
        Ok(if self.walk { scenario.walking() } else { scenario })
    }

    /// Whether the call says how many frames to play.
    pub fn has_own_length(&self) -> bool {
        self.frames.is_some() || self.scenario.is_some() || self.walk
    }

    /// A flag that is given, and means nothing without an entity.
    pub fn first_entity_flag(&self) -> Option<&'static str> {
        first_given([
            (self.entity.is_some(), "--entity"),
            (self.scenario.is_some(), "--scenario"),
            (self.walk, "--walk"),
            (!self.equipment.is_empty(), "--equip"),
            (self.first_person, "--first-person"),
            (self.seed.is_some(), "--seed"),
            (self.one_transition, "--one-transition"),
        ])
    }

    /// Starts a scenario, and reports what is wrong in it and in the definitions that it uses.
    pub fn start<'s>(
        &self,
        scenario: &'s Scenario,
        pack: &Pack,
        reporter: &mut Reporter,
    ) -> Result<Run<'s>, Diagnostic> {
        let mut run = scenario.start(pack).map_err(|error| match error.hint() {
            Some(hint)
                if scenario.entity().is_none()
                    && error.code() == BAD_ARGUMENT
                    && pack.own_entities().count() != 1 =>
            {
                let hint = format!("{hint}, with --entity; `blockrig list` shows them all");
                error.with_hint(hint)
            }
            _ if is_only_a_servers(pack, scenario.entity()) => {
                error.with_hint("`play --server` runs a behaviour pack's entity")
            }
            _ => error,
        })?;
        if self.one_transition {
            run.instance_mut().set_transition_limit(TransitionLimit::One);
        }
        reporter.report(run.diagnostics().iter().chain(run.rig().diagnostics()));
        Ok(run)
    }
}

/// Whether the entity, or any if none is named, is in the behaviour pack alone.
fn is_only_a_servers(pack: &Pack, entity: Option<&str>) -> bool {
    let has_it = |pack: &Pack| {
        pack.entities().any(|own| entity.is_none_or(|id| id.eq_ignore_ascii_case(own.identifier())))
    };
    !has_it(pack) && pack.server().is_some_and(has_it)
}

fn slot_and_item(text: &str) -> Result<(EquipmentSlot, ItemId), String> {
    let (slot, item) =
        text.split_once('=').ok_or("expected a slot and an item, such as main_hand=bow")?;
    let slots =
        || format!("the slots are {}", EquipmentSlot::ALL.map(EquipmentSlot::name).join(", "));
    let item =
        item.trim().parse().map_err(|error: blockrig::molang::Error| error.message().to_owned());
    Ok((EquipmentSlot::named(slot.trim()).ok_or_else(slots)?, item?))
}
