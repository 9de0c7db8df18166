//! Scenarios being played.

use std::cell::RefCell;
use std::rc::Rc;

use blockrig::{Scenario, Source};
use js_sys::JSON;
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::diagnostic::{self, Diagnostic, Result};
use crate::instance::{Home, Instance};
use crate::pack::Pack;
use crate::plain;
use crate::rig::Rig;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** A scenario file, as `blockrig play` reads it. Its field names are those of the file. */
export interface Scenario {
    entity?: string;
    dt?: number;
    frames?: number;
    seed?: number;
    inputs?: readonly ScenarioInput[];
}

/** What is supplied before a frame, and holds until it is changed. `null` takes a value or an item back. */
export interface ScenarioInput {
    frame?: number;
    queries?: Record<string, number | boolean | string | null>;
    variables?: Record<string, number | boolean | string | null>;
    properties?: Record<string, number | boolean | string>;
    equip?: Partial<Record<EquipmentSlot, string | null>>;
    motion?: {
        position?: [number, number, number];
        velocity?: [number, number, number];
        yaw?: number;
        head_yaw?: number;
        pitch?: number;
        on_ground?: boolean;
        in_water?: boolean;
    };
    swing?: boolean;
    hurt?: boolean;
    play_animation?: {
        animation: string;
        next_state?: string;
        blend_out_time?: number;
        stop_expression?: string;
        controller?: string;
    };
}
"#;

/// What the program takes as flags, and a scenario does not hold.
#[derive(Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct RunOptions {
    first_person: bool,
}

/// A scenario being played. It gives the frames that `blockrig play` does.
#[wasm_bindgen]
pub struct Run(Rc<RefCell<blockrig::Run<'static>>>);

fn parse(scenario: &JsValue) -> Result<Scenario> {
    let text = match scenario.as_string() {
        Some(text) => text,
        None => JSON::stringify(scenario)?.as_string().unwrap_or_default(),
    };
    Ok(Scenario::parse(&Source::new("scenario", text))?)
}

#[wasm_bindgen]
impl Run {
    /// Starts a scenario, or the text of one, on a rig. The entity that it names is not looked at.
    #[wasm_bindgen(constructor)]
    pub fn new(
        rig: &Rig,
        #[wasm_bindgen(unchecked_param_type = "Scenario | string")] scenario: &JsValue,
        options: Option<Ts<RunOptions>>,
    ) -> Result<Self> {
        let options = plain::options(options)?;
        let mut scenario = parse(scenario)?;
        if options.first_person {
            scenario = scenario.in_first_person();
        }
        let mut run = scenario.start_with(&rig.0)?.into_owned();
        run.instance_mut().record_transitions(true);
        Ok(Self(Rc::new(run.into())))
    }

    /// A handle to the instance that it plays, to be disposed of by itself.
    pub fn instance(&self) -> Instance {
        Instance(Home::InRun(self.0.clone()))
    }

    /// Plays the next frame, and gives its number. There is none after the last.
    pub fn advance(&self) -> Option<u32> {
        self.0.borrow_mut().next_frame().map(|(number, _)| number)
    }

    /// Adds the inputs of another scenario. Those whose frame has passed act before the next.
    #[wasm_bindgen(js_name = addInputs)]
    pub fn add_inputs(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Scenario | string")] scenario: &JsValue,
    ) -> Result<()> {
        let more = parse(scenario)?;
        Ok(self.0.borrow_mut().add_inputs(&more)?)
    }

    /// Gives three of Mojang's mobs the look that their behaviour pack would, as `blockrig render` does.
    #[wasm_bindgen(js_name = setPreviewDefaults)]
    pub fn set_preview_defaults(&self, pack: &Pack) {
        pack.inner.set_preview_defaults(self.0.borrow_mut().instance_mut());
    }

    /// Goes on with another rig, as when its pack has been loaded again. What that has under the same
    /// names carries on, and each loss gives a warning.
    #[wasm_bindgen(js_name = moveToRig)]
    pub fn move_to_rig(&self, rig: &Rig) -> Result<Vec<Ts<Diagnostic>>> {
        let mut run = self.0.borrow_mut();
        let old = std::mem::replace(run.instance_mut(), rig.0.spawn());
        run.instance_mut().record_transitions(true);
        diagnostic::list(&run.instance_mut().restore(&old.save()))
    }

    /// What is doubtful in the scenario, and the inputs that the entity has refused so far.
    pub fn diagnostics(&self) -> Result<Vec<Ts<Diagnostic>>> {
        let run = self.0.borrow();
        diagnostic::list(run.diagnostics().iter().chain(run.refusals()))
    }

    /// A copy, which plays on exactly as this one would.
    #[wasm_bindgen(js_name = clone)]
    pub fn copy(&self) -> Self {
        Self(Rc::new((*self.0).clone()))
    }
}
