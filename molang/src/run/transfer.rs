//! Moving values between slots, lanes, states and layouts.

use std::sync::Arc;

use super::layout::{RESULT, Slot};
use super::state::{Private, State};
use super::tag::Tag;
use crate::Value;
use crate::lanes::Lanes;
use crate::name::Name;

impl<const N: usize> State<N> {
    /// Copies whatever one slot holds to another, in some lanes.
    #[doc(hidden)]
    #[inline]
    pub fn copy(&mut self, from: Slot, to: Slot, lanes: Lanes) {
        self.make_room_for(to);
        let Some([&mut numbers, &mut mut tags]) = self.slot_cells(from) else { return };
        if from.holds_only_numbers() {
            tags = [Tag::NUMBER.0; N];
        }
        let objects = lanes & Lanes::matching::<N>(|lane| tags[lane] >= Tag::FIRST_OBJECT as f32);
        for lane in objects.iter() {
            tags[lane] = self.entity_mut(lane).duplicate(Tag(tags[lane])).0;
        }
        if let Some([number, tag]) = self.slot_cells(to) {
            lanes.assign(number, |lane| numbers[lane]);
            lanes.assign(tag, |lane| tags[lane]);
        }
    }

    /// Exchanges the entity in a lane with a lone one, with no allocation. It does nothing unless
    /// `lone` was made by [`fresh`](Self::fresh) from this state, or from a clone of it.
    #[doc(hidden)]
    pub fn swap_lane(&mut self, lane: usize, lone: &mut State) {
        if !Arc::ptr_eq(&self.layout, &lone.layout) {
            return;
        }
        let lane = lane % N;
        self.cells
            .iter_mut()
            .zip(&mut *lone.cells)
            .for_each(|(cell, [own])| std::mem::swap(&mut cell[lane], own));
        std::mem::swap(&mut self.private[lane], &mut lone.private[0]);
        let allowance = self.allowance.as_mut().map(|left| &mut left[lane]);
        lone.allowance =
            allowance.map(|left| [std::mem::replace(left, lone.allowance.map_or(0, |[own]| own))]);
    }

    pub(super) fn copy_lane<const M: usize>(&mut self, lane: usize, other: &State<M>, from: usize) {
        if !Arc::ptr_eq(&self.layout, &other.layout) {
            self.catch_up();
        }
        if Arc::ptr_eq(&self.layout, &other.layout) {
            self.cells.iter_mut().zip(&*other.cells).for_each(|(to, cell)| to[lane] = cell[from]);
            self.private[lane].clone_from(&other.private[from]);
        } else {
            self.translate_lane(lane, other, from);
        }
    }

    /// Takes on the compiler's newest layout.
    #[cold]
    pub(super) fn catch_up(&mut self) {
        if !self.scope.is_newer_than(self.layout.edition) {
            return;
        }
        let newest = Self {
            budget: self.budget,
            level: self.level,
            allowance: self.allowance,
            ..Self::new(self.scope.clone())
        };
        let old = std::mem::replace(self, newest);
        (0..N).for_each(|lane| self.translate_lane(lane, &old, lane));
    }

    /// Copies an entity by name, since a newer layout may have tags for texts that were its own.
    fn translate_lane<const M: usize>(&mut self, lane: usize, other: &State<M>, from: usize) {
        let layout = self.layout.clone();
        self.cells
            .iter_mut()
            .zip(&layout.initial)
            .for_each(|(cell, &initial)| cell[lane] = initial);
        self.private[lane] = Private { random: other.private[from].random.clone(), spill: None };
        let source = other.entity(from);
        let mut set = |family, root: &str, key: Option<Value<'_>>, value: Value<'_>| {
            let name = Name { family, root: root.into(), members: "".into(), key };
            match self.slot_of(&name) {
                Some(slot) => self.entity_mut(lane).restore(slot, value),
                None => self.entity_mut(lane).set_named(&name, value),
            }
        };
        for input in &other.layout.inputs {
            let keyed =
                input.keyed.iter().map(|&(key, slot)| (Some(source.erased().export(key)), slot));
            for (key, slot) in keyed.chain([(None, input.slot)]) {
                if let Some(value) = source.read(slot) {
                    set(input.family, &input.root, key, value);
                }
            }
        }
        for loose in source.loose() {
            set(loose.family, &loose.root, loose.key.clone(), loose.value.clone());
        }
        if Arc::ptr_eq(&self.scope, &other.scope) {
            for &slot in other.layout.spares.iter().chain([&RESULT]) {
                if let Some(value) = source.read(slot) {
                    self.entity_mut(lane).restore(slot, value);
                }
            }
        }
    }
}
