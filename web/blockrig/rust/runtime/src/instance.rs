//! One entity that plays.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use blockrig::glam::{Affine3, Mat4};
use blockrig_js_convert::to_js;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::controllers::{ControllerStatus, TakenTransition};
use crate::diagnostic::Result;
use crate::frame::{Effect, Frame};
use crate::plain;
use crate::supply::supply_methods;

/// One cube of a posed entity, or the box round one mesh.
#[derive(Serialize, Tsify)]
pub struct HitBox {
    bone: String,
    /// It takes the cube from -1 to 1 to the box, in blocks from where the entity stands, facing -Z.
    /// Its 16 numbers go column by column.
    #[tsify(type = "number[]")]
    matrix: [f32; 16],
}

/// One entity: its clocks, controller states, variables and last pose.
#[wasm_bindgen]
pub struct Instance(pub(crate) Home);

pub(crate) enum Home {
    Alone(Box<RefCell<blockrig::Instance>>),
    InRun(Rc<RefCell<blockrig::Run<'static>>>),
}

impl From<blockrig::Instance> for Instance {
    fn from(mut instance: blockrig::Instance) -> Self {
        instance.record_transitions(true);
        Self(Home::Alone(Box::new(instance.into())))
    }
}

impl Instance {
    pub(crate) fn inner(&self) -> RefMut<'_, blockrig::Instance> {
        match &self.0 {
            Home::Alone(instance) => instance.borrow_mut(),
            Home::InRun(run) => RefMut::map(run.borrow_mut(), blockrig::Run::instance_mut),
        }
    }
}

#[wasm_bindgen]
impl Instance {
    /// Lets `dt` seconds pass, and gives the new frame. The first update is at time 0, whatever its `dt`.
    pub fn update(&self, dt: f32) -> Result<Ts<Frame>> {
        self.advance(dt)?;
        self.frame()
    }

    /// The same with no frame, for when only a renderer looks at it.
    pub fn advance(&self, dt: f32) -> Result<()> {
        self.inner().update(dt)?;
        Ok(())
    }

    /// What the last update gave.
    pub fn frame(&self) -> Result<Ts<Frame>> {
        Ok(Frame::from(self.inner().frame()).into_ts()?)
    }

    /// A box for each cube of each bone that shows.
    #[wasm_bindgen(js_name = hitBoxes)]
    pub fn hit_boxes(&self) -> Result<Vec<Ts<HitBox>>> {
        plain::array(self.inner().frame().hit_boxes().map(|each| {
            let matrix = each.transform() * Affine3::from_scale(each.half_size());
            HitBox { bone: each.bone().name().into(), matrix: Mat4::from(matrix).to_cols_array() }
        }))
    }

    /// The value of some Molang for this entity. What it assigns is thrown away.
    #[wasm_bindgen(unchecked_return_type = "Value")]
    pub fn evaluate(&self, text: &str) -> Result<JsValue> {
        Ok(to_js(&self.inner().evaluate(text)?))
    }

    /// What each running controller is doing, with the value of each condition.
    pub fn controllers(&self) -> Result<Vec<Ts<ControllerStatus>>> {
        plain::array(self.inner().controller_statuses().iter().map(ControllerStatus::from))
    }

    /// The transitions that the last update took, in order, with each step of a chain.
    pub fn transitions(&self) -> Result<Vec<Ts<TakenTransition>>> {
        plain::array(self.inner().taken_transitions().iter().map(TakenTransition::from))
    }

    /// The sounds, particles and commands of the last update, with no whole frame around them.
    pub fn effects(&self) -> Result<Vec<Ts<Effect>>> {
        plain::array(self.inner().frame().effects().map(Effect::from))
    }

    /// All that it is doing, as bytes for `restore`.
    pub fn save(&self) -> Result<Vec<u8>> {
        Ok(self.inner().save().to_bytes()?)
    }

    /// A copy, which plays on exactly as this one would.
    #[wasm_bindgen(js_name = clone)]
    pub fn copy(&self) -> Self {
        self.inner().clone().into()
    }
}

supply_methods!(Instance, |this| -> entity {
    let mut entity = this.inner();
});
