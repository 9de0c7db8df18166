//! What a host tells an entity. An instance and a crowd's member take the same calls.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Where an entity holds or wears an item. The names are those of Molang and of scenarios.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum EquipmentSlot {
    MainHand,
    OffHand,
    Head,
    Chest,
    Legs,
    Feet,
    Body,
}

impl EquipmentSlot {
    /// In the order of [`blockrig::EquipmentSlot::ALL`].
    const ALL: [Self; blockrig::EquipmentSlot::ALL.len()] = [
        Self::MainHand,
        Self::OffHand,
        Self::Head,
        Self::Chest,
        Self::Legs,
        Self::Feet,
        Self::Body,
    ];
}

impl From<EquipmentSlot> for blockrig::EquipmentSlot {
    fn from(slot: EquipmentSlot) -> Self {
        Self::ALL[slot as usize]
    }
}

impl From<blockrig::EquipmentSlot> for EquipmentSlot {
    fn from(slot: blockrig::EquipmentSlot) -> Self {
        Self::ALL[slot as usize]
    }
}

/// Where an entity is and how it faces, in blocks and degrees. A yaw of 0 faces +Z, and 90 faces -X.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Motion {
    position: [f64; 3],
    #[serde(default)]
    yaw: f32,
    /// The default is `yaw`.
    #[serde(default)]
    head_yaw: Option<f32>,
    #[serde(default)]
    pitch: f32,
    /// The default is true.
    #[serde(default)]
    on_ground: Option<bool>,
    #[serde(default)]
    in_water: bool,
}

impl From<Motion> for blockrig::Motion {
    fn from(given: Motion) -> Self {
        let motion = Self::at(given.position)
            .with_yaw(given.yaw)
            .with_pitch(given.pitch)
            .with_on_ground(given.on_ground.unwrap_or(true))
            .with_in_water(given.in_water);
        given.head_yaw.map_or(motion, |head_yaw| motion.with_head_yaw(head_yaw))
    }
}

/// Something that happens to an entity, and takes effect in its next tick.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum MotionEvent {
    Swing,
    Hurt,
    Death,
    Teleport,
}

impl From<MotionEvent> for blockrig::MotionEvent {
    fn from(event: MotionEvent) -> Self {
        match event {
            MotionEvent::Swing => Self::Swing,
            MotionEvent::Hurt => Self::Hurt,
            MotionEvent::Death => Self::Death,
            MotionEvent::Teleport => Self::Teleport,
        }
    }
}

/// The other fields of `/playanimation`.
#[derive(Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct PlayAnimationOptions {
    next_state: Option<String>,
    blend_out_time: f32,
    /// The default is `query.any_animation_finished`.
    stop_expression: Option<String>,
    controller: Option<String>,
}

impl PlayAnimationOptions {
    pub fn request(&self, animation: &str) -> blockrig::RuntimeAnimation {
        let mut request =
            blockrig::RuntimeAnimation::new(animation).with_blend_out_time(self.blend_out_time);
        if let Some(state) = &self.next_state {
            request = request.with_next_state(state);
        }
        if let Some(molang) = &self.stop_expression {
            request = request.with_stop_expression(molang);
        }
        if let Some(controller) = &self.controller {
            request = request.with_controller(controller);
        }
        request
    }
}

/// Two colours, as red, green, blue and alpha from 0 to 255. One that is left out is white.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct Dyes {
    first: Option<[u8; 4]>,
    second: Option<[u8; 4]>,
}

impl From<Dyes> for blockrig::Dyes {
    fn from(dyes: Dyes) -> Self {
        let white = Self::default();
        Self {
            first: dyes.first.unwrap_or(white.first),
            second: dyes.second.unwrap_or(white.second),
        }
    }
}

/// Gives a class the calls. `$borrow` makes `$entity`, which takes them, from `$this`.
macro_rules! supply_methods {
    ($class:ident, |$this:ident| -> $entity:ident { $($borrow:tt)* }) => {
        const _: () = {
            use blockrig_js_convert::from_js;
            use tsify::Ts;
            use wasm_bindgen::prelude::*;
            use $crate::diagnostic::{self, Diagnostic, Result};
            use $crate::plain;
            use $crate::supply::{Dyes, EquipmentSlot, Motion, MotionEvent, PlayAnimationOptions};

            #[wasm_bindgen]
            impl $class {
                /// Supplies a Molang name until it is changed: `is_moving`, `q.position(1)`, `v.size` or
                /// `c.slot`. A bare name is a query.
                pub fn set(
                    &self,
                    name: &str,
                    #[wasm_bindgen(unchecked_param_type = "ValueInput")] value: &JsValue,
                ) -> Result<()> {
                    let ($this, value) = (self, from_js(value)?);
                    $($borrow)*
                    Ok($entity.set_named(name, value)?)
                }

                /// Takes a value back, so that its default or what motion derives holds again.
                pub fn unset(&self, name: &str) -> Result<()> {
                    let $this = self;
                    $($borrow)*
                    Ok($entity.unset_named(name)?)
                }

                /// Sets a property that a behaviour pack declares.
                #[wasm_bindgen(js_name = setProperty)]
                pub fn set_property(
                    &self,
                    name: &str,
                    #[wasm_bindgen(unchecked_param_type = "number | boolean | string")]
                    value: &JsValue,
                ) -> Result<()> {
                    let ($this, value) = (self, from_js(value)?);
                    $($borrow)*
                    Ok($entity.set_property_named(name, value)?)
                }

                /// Says where it is and how it faces. It derives its walk cycle, speeds and body's yaw.
                #[wasm_bindgen(js_name = setMotion)]
                pub fn set_motion(&self, motion: Ts<Motion>) -> Result<()> {
                    let ($this, motion) = (self, plain::object(&motion)?);
                    $($borrow)*
                    Ok($entity.set_motion(motion.into())?)
                }

                /// Makes it swing, be hurt, die or teleport.
                pub fn trigger(&self, event: Ts<MotionEvent>) -> Result<()> {
                    let ($this, event) = (self, plain::variant(&event)?);
                    $($borrow)*
                    Ok($entity.trigger(event.into())?)
                }

                /// Puts an item such as `minecraft:bow` in a slot. With none, it empties the slot.
                pub fn equip(&self, slot: Ts<EquipmentSlot>, item: Option<String>) -> Result<()> {
                    let ($this, slot) = (self, plain::variant(&slot)?.into());
                    $($borrow)*
                    match item {
                        Some(item) => $entity.equip(slot, &item)?,
                        None => $entity.unequip(slot),
                    }
                    Ok(())
                }

                /// Says whether it is seen through its own eyes.
                #[wasm_bindgen(js_name = setFirstPerson)]
                pub fn set_first_person(
                    &self,
                    #[wasm_bindgen(js_name = isFirstPerson)] is_first_person: bool,
                ) -> Result<()> {
                    let $this = self;
                    $($borrow)*
                    Ok($entity.set_first_person(is_first_person)?)
                }

                /// Plays a clip on top of its own, as `/playanimation` does.
                #[wasm_bindgen(js_name = playAnimation)]
                pub fn play_animation(
                    &self,
                    animation: &str,
                    options: Option<Ts<PlayAnimationOptions>>,
                ) -> Result<()> {
                    let ($this, request) = (self, plain::options(options)?.request(animation));
                    $($borrow)*
                    Ok($entity.play_animation(&request)?)
                }

                /// Makes `query.action` read a name for so many ticks of 1/20 s.
                #[wasm_bindgen(js_name = startAction)]
                pub fn start_action(&self, name: &str, ticks: f32) -> Result<()> {
                    let $this = self;
                    $($borrow)*
                    $entity.start_action(name, ticks);
                    Ok(())
                }

                /// Sets the colours that its materials may dye it with, as a sheep's wool is.
                #[wasm_bindgen(js_name = setDyes)]
                pub fn set_dyes(&self, dyes: Ts<Dyes>) -> Result<()> {
                    let ($this, dyes) = (self, plain::object(&dyes)?);
                    $($borrow)*
                    $entity.set_dyes(dyes.into());
                    Ok(())
                }

                /// Restarts its random numbers. Equal seeds and inputs give equal bits.
                #[wasm_bindgen(js_name = setSeed)]
                pub fn set_seed(&self, seed: f64) -> Result<()> {
                    let $this = self;
                    $($borrow)*
                    $entity.set_seed(seed as u64);
                    Ok(())
                }

                /// Goes on from what `save` gave, here or in Rust. Names are what is stored, so the pack
                /// may have changed. It gives a warning for each thing that is gone.
                pub fn restore(&self, snapshot: &[u8]) -> Result<Vec<Ts<Diagnostic>>> {
                    let ($this, snapshot) = (self, blockrig::Snapshot::from_bytes(snapshot)?);
                    $($borrow)*
                    diagnostic::list(&$entity.restore(&snapshot))
                }
            }
        };
    };
}

pub(crate) use supply_methods;
