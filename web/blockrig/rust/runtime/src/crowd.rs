//! Many entities that play together.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use blockrig::GeometryBuffer;
use blockrig::queries::Catalog;
use blockrig_js_convert::whole_number;
use js_sys::Float32Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::diagnostic::{Result, Thrown};
use crate::frame::{Effect, Frame};
use crate::instance::Instance;
use crate::plain;
use crate::rig::Rig;
use crate::supply::supply_methods;

/// The matrices of one rig's members for one geometry.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CrowdBuffer {
    /// The identifier of the rig.
    rig: String,
    geometry: String,
    bone_count: usize,
    /// The `index` of the member in each row.
    members: Vec<usize>,
    /// The rows that draw this geometry. The matrices of the others mean nothing.
    posed_rows: Vec<usize>,
}

#[derive(Serialize, Tsify)]
pub struct CrowdEffect {
    /// The `index` of the member that fired it.
    member: usize,
    effect: Effect,
}

/// Many entities of any rigs, updated in SIMD lanes. Each gets the bits that it would get alone.
#[wasm_bindgen]
#[derive(Default)]
pub struct Crowd(Rc<RefCell<blockrig::Crowd>>);

/// An entity in a crowd. Disposing of this handle leaves it there.
#[wasm_bindgen]
pub struct Member {
    crowd: Rc<RefCell<blockrig::Crowd>>,
    id: blockrig::Member,
}

#[wasm_bindgen]
impl Crowd {
    /// An empty crowd.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// How many members it has.
    #[wasm_bindgen(getter)]
    pub fn size(&self) -> usize {
        self.0.borrow().len()
    }

    /// The length of a column, which has gaps where members have left.
    #[wasm_bindgen(getter, js_name = columnLength)]
    pub fn column_length(&self) -> usize {
        self.0.borrow().column_len()
    }

    /// Adds a new entity. Its seed is the number of those that joined before it.
    pub fn spawn(&self, rig: &Rig) -> Member {
        Member { id: self.0.borrow_mut().spawn(&rig.0), crowd: self.0.clone() }
    }

    /// Adds a copy of an instance, which plays on from where that is.
    pub fn insert(&self, instance: &Instance) -> Member {
        Member { id: self.0.borrow_mut().insert(&instance.inner()), crowd: self.0.clone() }
    }

    /// Removes a member. A later one may get its `index`.
    pub fn remove(&self, member: &Member) -> Result<()> {
        Ok(self.0.borrow_mut().remove(member.id)?)
    }

    /// Supplies a query to every member, from `values[member.index]`.
    #[wasm_bindgen(js_name = setColumn)]
    pub fn set_column(&self, query: &str, values: &[f32]) -> Result<()> {
        static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::default);
        let catalog = &*CATALOG;
        let known = catalog.iter().map(|query| catalog.name(query));
        let code = blockrig::anim::codes::UNKNOWN_NAME;
        let missing = || blockrig::Diagnostic::not_found(code, "query", query, known);
        Ok(self.0.borrow_mut().set_column(catalog.find(query).ok_or_else(missing)?, values)?)
    }

    /// Lets `dt` seconds pass for every member.
    pub fn update(&self, dt: f32) -> Result<()> {
        Ok(self.0.borrow_mut().update(dt)?)
    }

    /// The layout of its matrices: a buffer for each geometry of each rig that some member was posed with.
    pub fn buffers(&self) -> Result<Vec<Ts<CrowdBuffer>>> {
        plain::array(self.0.borrow().buffers().map(CrowdBuffer::from))
    }

    /// A copy of the buffer at a position in `buffers()`: row after row, with 12 numbers for each bone,
    /// which are its X, Y and Z axes and its translation. It fills `target` if that has the right
    /// length, and otherwise gives a new array.
    pub fn matrices(&self, buffer: f64, target: Option<Float32Array>) -> Result<Float32Array> {
        if target.as_ref().is_some_and(|target| !target.has_type::<Float32Array>()) {
            return Err(Thrown::type_error("expected a Float32Array"));
        }
        let (crowd, buffer) = (self.0.borrow(), whole_number(buffer, "the buffer")?);
        let missing = || Thrown::bad_argument(format!("the crowd has no buffer {buffer}"));
        let bytes = crowd.buffers().nth(buffer).ok_or_else(missing)?.bytes();
        let numbers: &[f32] = bytemuck::cast_slice(bytes);
        let target = (target.filter(|target| target.length() as usize == numbers.len()))
            .unwrap_or_else(|| Float32Array::new_with_length(numbers.len() as u32));
        target.copy_from(numbers);
        Ok(target)
    }

    /// The sounds, particles and commands of the last update.
    pub fn effects(&self) -> Result<Vec<Ts<CrowdEffect>>> {
        let crowd = self.0.borrow();
        plain::array(
            crowd.effects().map(|(id, own)| CrowdEffect { member: id.index(), effect: own.into() }),
        )
    }
}

impl From<GeometryBuffer<'_>> for CrowdBuffer {
    fn from(buffer: GeometryBuffer<'_>) -> Self {
        Self {
            rig: buffer.herd().rig().identifier().into(),
            geometry: buffer.geometry().identifier().into(),
            bone_count: buffer.geometry().bones().len(),
            members: buffer.herd().members().iter().map(|member| member.index()).collect(),
            posed_rows: buffer.posed_rows().collect(),
        }
    }
}

#[wasm_bindgen]
impl Member {
    /// Its place in the crowd's columns, which never changes.
    #[wasm_bindgen(getter)]
    pub fn index(&self) -> usize {
        self.id.index()
    }

    /// What the crowd's last update gave it.
    pub fn frame(&self) -> Result<Ts<Frame>> {
        Ok(Frame::from(self.crowd.borrow().frame(self.id)?).into_ts()?)
    }

    /// All that it is doing, as bytes for `restore`.
    pub fn save(&self) -> Result<Vec<u8>> {
        Ok(self.crowd.borrow().save(self.id)?.to_bytes()?)
    }
}

supply_methods!(Member, |this| -> entity {
    let mut crowd = this.crowd.borrow_mut();
    let mut entity = crowd.member_mut(this.id)?;
});
