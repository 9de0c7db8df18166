//! Any number of entities, in batches.

use std::fmt;
use std::ops::{Bound, Range, RangeBounds};

use super::call::{Host, Renumbered};
use super::entity::Entity;
use super::entity_mut::EntityMut;
use super::program::Program;
use super::slot::Slot;
use super::state::{Batch, State, entity_generator};
use super::warning::Warning;
use crate::lanes::{Columns, Lanes};
use crate::{Error, ErrorKind, Value};

const WIDTH: usize = 64;

/// Any number of entities of one [`Compiler`](crate::Compiler), numbered from 0, which programs run
/// on a [`Batch`] at a time. Each gets exactly what it would get alone, and has random numbers of its own.
///
/// To a [`Host`], an entity's [lane](crate::Call::lane) is its index here.
///
/// ```
/// let mut compiler = molang::Compiler::new();
/// let height = compiler.compile("v.age * v.direction.y")?;
/// let (age, up) = (compiler.slot("v.age")?, compiler.slot("v.direction.y")?);
///
/// let mut sparks = compiler.population(7);
/// sparks.spawn(1000);
/// sparks.write_column(age, &[0.5; 1000])?;
/// sparks.write_column(up, &Vec::from_iter((0..1000).map(|index| index as f32)))?;
/// let mut heights = vec![0.0; sparks.len()];
/// sparks.run(&height, &mut heights)?;
/// assert_eq!(heights[999], 499.5);
/// # Ok::<(), molang::Error>(())
/// ```
#[derive(Clone)]
pub struct Population {
    /// Those past the last entity are kept for reuse.
    batches: Vec<Batch>,
    len: usize,
    /// What a new entity is a copy of.
    blank: State,
    seed: u64,
    spawned: u64,
    /// The outputs of one batch.
    outputs: Columns<WIDTH>,
}

impl Population {
    pub(crate) fn new(blank: State, seed: u64) -> Self {
        Self { batches: Vec::new(), len: 0, blank, seed, spawned: 0, outputs: Columns::default() }
    }

    /// How many entities it has.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds entities with nothing set, and gives their indices. They are
    /// [seeded](State::set_seeds) by how many were spawned before them, so none repeats another.
    pub fn spawn(&mut self, count: usize) -> Range<usize> {
        let (added, room) = (self.len..self.len.saturating_add(count), self.batches.len() * WIDTH);
        self.blank.catch_up();
        if added.end > room {
            self.batches.resize_with(added.end.div_ceil(WIDTH), || self.blank.fresh());
        }
        for index in added.clone() {
            let (batch, lane) = (&mut self.batches[index / WIDTH], index % WIDTH);
            if index < room {
                batch.copy_lane(lane, &self.blank, 0);
            }
            batch.lanes[lane].random = entity_generator(self.seed, self.spawned);
            self.spawned += 1;
        }
        self.len = added.end;
        added
    }

    /// Removes an entity, and moves the last one to its index, as [`Vec::swap_remove`] does. It fails
    /// if there is no such entity.
    pub fn swap_remove(&mut self, index: usize) -> Result<(), Error> {
        self.check_index(index)?;
        self.len -= 1;
        let (earlier, later) = self.batches.split_at_mut(self.len / WIDTH);
        let (last, lanes) = (&mut later[0], [index % WIDTH, self.len % WIDTH]);
        match earlier.get_mut(index / WIDTH) {
            Some(batch) => batch.copy_lane(lanes[0], last, lanes[1]),
            None => last.swap_lanes(lanes),
        }
        Ok(())
    }

    /// Removes the entities from index `len` on, and keeps their memory for new ones.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// One entity, to read. It fails if there is none at that index.
    pub fn entity(&self, index: usize) -> Result<Entity<'_, WIDTH>, Error> {
        self.check_index(index)?;
        Ok(self.batches[index / WIDTH].entity(index % WIDTH))
    }

    /// One entity, to write. It fails if there is none at that index.
    pub fn entity_mut(&mut self, index: usize) -> Result<EntityMut<'_, WIDTH>, Error> {
        self.check_index(index)?;
        Ok(self.batches[index / WIDTH].entity_mut(index % WIDTH))
    }

    /// Each batch of 64, with the lanes that hold entities, for a host that hands them to threads.
    pub fn batches_mut(&mut self) -> impl ExactSizeIterator<Item = (&mut Batch, Lanes)> {
        let len = self.len;
        let batches = self.batches[..len.div_ceil(WIDTH)].iter_mut().enumerate();
        batches.map(move |(index, batch)| (batch, Lanes::first(len - index * WIDTH)))
    }

    /// Lets every entity read the variables that `parent` has now, as [`State::inherit`] does.
    pub fn inherit<const M: usize>(&mut self, parent: Entity<'_, M>) -> Result<(), Error> {
        self.blank.check_parent(parent)?;
        self.batches_mut().for_each(|(batch, lanes)| batch.inherit_in(lanes, parent));
        Ok(())
    }

    /// Stores a number in a slot for each entity, as [`State::write_column`] does. It also fails
    /// unless there is exactly one number for each.
    pub fn write_column(&mut self, slot: Slot, numbers: &[f32]) -> Result<(), Error> {
        self.blank.check_owner(slot)?;
        check_length("the column", numbers.len(), self.len)?;
        let (whole, rest) = numbers.as_chunks();
        for (batch, column) in self.batches.iter_mut().zip(whole) {
            batch.write_own_column(slot, column);
        }
        if !rest.is_empty() {
            let mut column = [0.0; WIDTH];
            column[..rest.len()].copy_from_slice(rest);
            self.batches[whole.len()].write_own_column(slot, &column);
        }
        Ok(())
    }

    /// The number in a slot for each entity, as [`State::column`] gives it.
    pub fn column(&self, slot: Slot) -> impl Iterator<Item = f32> {
        self.batches.iter().flat_map(move |batch| *batch.column(slot)).take(self.len)
    }

    /// Runs a program for every entity, and gives their values, as [`Program::eval_with`] does.
    /// `&()` is the host that answers nothing.
    ///
    /// It fails if the program is another compiler's.
    pub fn eval_with<'a>(
        &'a mut self,
        program: &Program,
        host: &dyn Host,
    ) -> Result<impl ExactSizeIterator<Item = Value<'a>> + use<'a>, Error> {
        self.batches_mut().for_each(|(batch, _)| batch.clear_result());
        self.run_with(program, .., host, &mut [])?;
        let batches = &self.batches;
        Ok((0..self.len).map(|index| batches[index / WIDTH].entity(index % WIDTH).result()))
    }

    /// Runs a program for every entity. `outputs` takes one number for each entity, for each of the
    /// program's outputs in turn, as in [`Program::run`]. If it is empty, they are dropped.
    ///
    /// It fails, and runs nothing, if `outputs` has another length or the program is another compiler's.
    pub fn run(&mut self, program: &Program, outputs: &mut [f32]) -> Result<(), Error> {
        self.run_with(program, .., &(), outputs)
    }

    /// As [`run`](Self::run), for a range of the entities and with a host to answer calls. It also
    /// fails if the range reaches past the last entity.
    pub fn run_with(
        &mut self,
        program: &Program,
        entities: impl RangeBounds<usize>,
        host: &dyn Host,
        outputs: &mut [f32],
    ) -> Result<(), Error> {
        let entities = self.checked_range(entities)?;
        if program.owner != self.blank.owner {
            let message = "the program and the population belong to different compilers";
            return Err(Error::unplaced(ErrorKind::ForeignHandle, message));
        }
        let count = if outputs.is_empty() { 0 } else { program.column_count() };
        check_length("the output", outputs.len(), count * entities.len())?;
        let (columns, reads_this) = (self.outputs.scratch(count), program.reads_this());
        for index in entities.start / WIDTH..entities.end.div_ceil(WIDTH) {
            let first = index * WIDTH;
            let own = entities.start.max(first)..entities.end.min(first + WIDTH);
            let lanes = own.start - first..own.end - first;
            let start = |output: usize| output * entities.len() + own.start - entities.start;
            for (output, column) in columns.iter_mut().enumerate().filter(|_| reads_this) {
                column[lanes.clone()].copy_from_slice(&outputs[start(output)..][..own.len()]);
            }
            let (batch, host) = (&mut self.batches[index], Renumbered { host, first });
            let active = Lanes::first(lanes.end) - Lanes::first(lanes.start);
            program.run_with(batch, active, &host, columns.as_flattened_mut());
            for (output, column) in columns.iter().enumerate() {
                outputs[start(output)..][..own.len()].copy_from_slice(&column[lanes.clone()]);
            }
        }
        Ok(())
    }

    /// Sets what one run may spend for each entity, as [`State::set_budget`] does.
    pub fn set_budget(&mut self, units: u32) {
        self.blank.set_budget(units);
        self.batches.iter_mut().for_each(|batch| batch.set_budget(units));
    }

    /// The warnings raised so far, as [`State::warnings`] gives them.
    pub fn warnings(&self) -> impl Iterator<Item = &Warning> {
        let layouts = self.batches.iter().map(|batch| &batch.layout).chain([&self.blank.layout]);
        let newest = layouts.max_by_key(|layout| layout.edition);
        newest.into_iter().flat_map(|layout| layout.raised_warnings())
    }

    fn check_index(&self, index: usize) -> Result<(), Error> {
        if index < self.len {
            return Ok(());
        }
        let message = format!("there is no entity {index} in a population of {}", self.len);
        Err(Error::unplaced(ErrorKind::NoSuchLane, message))
    }

    fn checked_range(&self, range: impl RangeBounds<usize>) -> Result<Range<usize>, Error> {
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.len,
        };
        if start <= end && end <= self.len {
            return Ok(start..end);
        }
        let message = format!("{start}..{end} is not a range in a population of {}", self.len);
        Err(Error::unplaced(ErrorKind::NoSuchLane, message))
    }
}

fn check_length(what: &str, given: usize, wanted: usize) -> Result<(), Error> {
    if given == wanted {
        return Ok(());
    }
    let message = format!("{what} has {given} numbers, where {wanted} are needed");
    Err(Error::unplaced(ErrorKind::WrongLength, message))
}

impl fmt::Debug for Population {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Population").field("len", &self.len).finish_non_exhaustive()
    }
}
