//! What a compiler, its programs and its states share.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::layout::Layout;
use super::slot::Slot;
use crate::name::{Family, Name};
use crate::{Environment, Error, Value};

/// The newest layout of a compiler. A state keeps a snapshot of it, and comes back for another only
/// when it meets a program or a slot that is newer.
#[derive(Debug)]
pub struct Scope {
    pub(crate) environment: Environment,
    layout: Mutex<Arc<Layout>>,
    /// The layout's edition, to be read without the lock.
    edition: AtomicU32,
}

impl Scope {
    pub(crate) fn new(environment: Environment) -> Self {
        let mut layout = Layout::default();
        layout.symbols.is_case_sensitive = environment.rules().is_bedrock();
        Self { environment, layout: Mutex::new(Arc::new(layout)), edition: AtomicU32::new(0) }
    }

    fn lock(&self) -> MutexGuard<'_, Arc<Layout>> {
        self.layout.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn snapshot(&self) -> Arc<Layout> {
        self.lock().clone()
    }

    pub(crate) fn edit<T>(&self, change: impl FnOnce(&mut Layout) -> T) -> T {
        let mut guard = self.lock();
        let layout = Arc::make_mut(&mut guard);
        layout.edition += 1;
        self.edition.store(layout.edition, Relaxed);
        change(layout)
    }

    /// Adds to the layout, or fails and leaves it as it was if there is no room.
    pub(crate) fn grow<T>(&self, add: impl FnOnce(&mut Layout) -> T) -> Result<T, Error> {
        self.edit(|layout| {
            let before = layout.extent();
            let added = add(layout);
            layout.check_room(before).map(|()| added)
        })
    }

    /// A number that rises whenever names may have been added. Reading it takes no lock.
    #[inline]
    pub fn edition(&self) -> u32 {
        self.edition.load(Relaxed)
    }

    /// The slot of a plain name, made if need be, for a value that the host supplies. Unlike
    /// [`Compiler::slot`](crate::Compiler::slot), it does not make the name count as read.
    pub fn reserve(&self, name: &str) -> Result<Slot, Error> {
        let Name { family, root, .. } = Name::parse(name)?;
        let layout = self.snapshot();
        if let Some(input) = layout.find(family, &root) {
            return Ok(layout.inputs[input].slot);
        }
        // A snapshot that is still held would force the layout to be copied.
        drop(layout);
        self.grow(|layout| {
            let input = layout.input(family, &root, &self.environment);
            layout.inputs[input].slot
        })
    }

    /// The slot of a plain name, perhaps under a constant key, if the programs read it.
    pub fn slot_if_read(&self, name: &str, key: Option<Value<'_>>) -> Option<Slot> {
        self.snapshot().read_slot_of(&Name { key, ..Name::parse(name).ok()? })
    }

    /// Visits each query that the programs read, by its bare name, and gives the
    /// [`edition`](Self::edition) that the list belongs to.
    pub fn visit_read_queries(&self, mut visit: impl FnMut(&str, Slot)) -> u32 {
        let layout = self.snapshot();
        for input in &layout.inputs {
            if input.is_read && input.family == Family::Query {
                visit(&input.root, input.slot);
            }
        }
        layout.edition
    }
}
