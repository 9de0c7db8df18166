//! What an entity holds outside the cells. Most entities have none of it.

use super::heap::Heap;
use crate::Value;
use crate::name::{Family, Name};

#[derive(Clone, Default)]
pub(super) struct Overflow {
    pub heap: Heap,
    /// The values that the host stored under names with no slot.
    pub unslotted: Vec<NamedValue>,
    /// What a parent gave, where no tag can say so.
    pub inherited: Vec<Inherited>,
    /// In the first lane, room for the outputs of a run whose caller has too little.
    pub outputs: Vec<f32>,
}

#[derive(Clone)]
pub(super) struct Inherited {
    /// Of a variable or one of its members, without `variable.`.
    pub path: Box<str>,
    pub value: Value<'static>,
}

/// A value with its own copy of its name.
#[derive(Clone, Debug)]
pub(super) struct NamedValue {
    pub family: Family,
    pub root: Box<str>,
    pub key: Option<Value<'static>>,
    pub value: Value<'static>,
}

impl NamedValue {
    /// The name without its members, holding 0.
    pub fn new(name: &Name<'_>) -> Self {
        let (root, key) = (name.root.as_ref().into(), name.key.clone().map(Value::into_owned));
        Self { family: name.family, root, key, value: Value::default() }
    }

    pub fn name(&self) -> Name<'_> {
        let key = self.key.as_ref().map(Value::borrowed);
        Name { family: self.family, root: (*self.root).into(), members: "".into(), key }
    }

    /// Whether it is stored under `name`, whose members are ignored.
    pub fn is(&self, name: &Name<'_>) -> bool {
        let has_key = match (&self.key, &name.key) {
            (Some(own), Some(key)) => own.matches(key),
            (own, key) => own.is_none() && key.is_none(),
        };
        has_key && self.has_root_of(name)
    }

    fn has_root_of(&self, name: &Name<'_>) -> bool {
        self.family == name.family && *self.root == *name.root
    }
}

impl Overflow {
    pub fn store(&mut self, name: &Name<'_>, value: Value<'_>) {
        let all = &mut self.unslotted;
        let position = all.iter().position(|own| own.is(name)).unwrap_or_else(|| {
            all.push(NamedValue::new(name));
            all.len() - 1
        });
        let target = all[position].value.member_mut(&name.members);
        // A host sets the same string on every frame, which should not allocate.
        if value.as_str().is_none() || *target != value {
            *target = value.into_owned();
        }
    }

    /// Drops the variable that was first stored longest ago, if there are more than `count`.
    pub fn keep_newest_variables(&mut self, count: usize) {
        let is_variable = |own: &NamedValue| own.family == Family::Variable;
        if self.unslotted.len() > count
            && self.unslotted.iter().filter(|own| is_variable(own)).count() > count
            && let Some(oldest) = self.unslotted.iter().position(is_variable)
        {
            self.unslotted.remove(oldest);
        }
    }

    /// Drops the value of a name. One with no key loses its keyed values too.
    pub fn forget(&mut self, name: &Name<'_>) {
        match name.key {
            Some(_) => self.unslotted.retain(|own| !own.is(name)),
            None => self.unslotted.retain(|own| !own.has_root_of(name)),
        }
    }
}
