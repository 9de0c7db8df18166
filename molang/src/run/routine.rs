//! The operations that run one lane at a time.

use rand_pcg::rand_core::Rng;

use super::call::{Call, EntityCall, Host};
use super::entity_mut::EntityMut;
use super::instruction::Instruction;
use super::layout::Cells;
use super::quota::{Stop, spend};
use super::symbols::Symbol;
use super::tag::{Raw, Tag};

use crate::declaration::FunctionId;
use crate::math::{self, Formula, HostFunction};
use crate::syntax::MAX_ARGUMENTS;

/// The length of a string for which a call of the host spends a unit of budget.
const BYTES_PER_UNIT: usize = 64;

#[derive(Clone, Debug)]
pub(crate) enum Routine {
    /// For [`Op::Formula`](super::instruction::Op::Formula).
    Formula(Formula),
    /// For [`Op::Lookup`](super::instruction::Op::Lookup): the constant array with this tag.
    Table(Tag),
    /// The host's function for the input with this index.
    Query(FunctionId, usize),
    /// As `Query`, for the function of a default, which reads only its arguments.
    Default(FunctionId, usize),
    Function(HostFunction),
    Log,
    Random,
    RandomInteger,
    /// What the host stored for this input, under the key given as the argument.
    Keyed(usize),
    /// Follows these names from the argument.
    Member(Box<[u32]>),
    /// Writes the second argument at these names within the first, and gives the new first.
    SetMember(Box<[u32]>),
    /// Copies a struct, for a place that lies within this many others.
    Duplicate(usize),
    /// The argument, with a default at each of these paths that is unset in it.
    WithDefaults(Box<[(Box<[u32]>, Raw)]>),
    /// The length of an array; unset for any other value.
    Length,
    /// Of an array and an index.
    Element,
    /// The [`Reach`] of the argument.
    Reach,
    /// Reads this full name of the entity that is the first argument, with the other arguments.
    Ask(Box<str>),
}

/// What the left side of `->` refers to.
#[derive(Clone, Copy)]
pub(crate) enum Reach {
    Nothing,
    Entity,
    /// An entity whose queries are the asker's too.
    SameQueries,
}

impl Reach {
    pub fn number(self) -> f32 {
        f32::from(self as u8)
    }
}

/// Element `max(0, trunc(index)) mod length`.
#[inline]
pub(crate) fn element<T: Copy>(items: &[T], index: f32) -> Option<T> {
    let position = match index as usize {
        position if position < items.len() => position,
        _ if index.is_finite() => math::modulo(index.trunc(), items.len() as f32) as usize,
        _ => 0,
    };
    items.get(position).copied()
}

impl Routine {
    pub fn spends_budget(&self) -> bool {
        matches!(self, Self::Duplicate(_) | Self::SetMember(_) | Self::WithDefaults(_))
    }

    /// It lowers `budget` by what it spends.
    pub(super) fn call<const N: usize>(
        &self,
        mut entity: EntityMut<'_, N>,
        arguments: &[Instruction],
        host: &dyn Host,
        budget: &mut u32,
    ) -> Result<Raw, Stop> {
        if matches!(self, Self::Query(..) | Self::Default(..) | Self::Log | Self::Ask(_)) {
            // The host is handed a copy of each array or struct, and the log one of each text.
            for argument in arguments {
                let value =
                    entity.as_ref().view().raw(Cells { number: argument.a, tag: argument.b });
                if value.tag.class() >= Tag::FIRST_TABLE || matches!(self, Self::Log) {
                    entity.measure(value, budget)?;
                } else if value.tag.class() > 0 {
                    // The host is likely to read a text through, as in looking up a bone.
                    let text = entity.as_ref().view().export(value);
                    spend(budget, text.as_str().map_or(0, |text| text.len() / BYTES_PER_UNIT))?;
                }
            }
        }
        let view = entity.as_ref();
        let unnamed = |arguments| Call::new(FunctionId::new(0), "", view.view(), arguments);
        let argument = |index| unnamed(arguments).raw(index);
        let (first, second) = (argument(0), argument(1));
        let constant_array = || match view.layout().symbols.get(first.tag) {
            Some(Symbol::Array(items)) => Some(items),
            _ => None,
        };
        let own_array =
            || view.heap().filter(|_| !first.tag.is_struct() && first.tag.object().is_some());
        // Exporting an array or a struct would copy it, and neither is a key or an entity.
        let flat = |raw: Raw| (raw.tag.class() < Tag::FIRST_TABLE).then(|| view.view().export(raw));
        let asked = || flat(first)?.as_entity();
        Ok(match self {
            Self::Formula(_) | Self::Table(_) => Raw::default(),
            Self::Query(function, input) | Self::Default(function, input) => {
                let input = &view.layout().inputs[*input];
                match host.call(&Call::new(*function, &input.root, view.view(), arguments)) {
                    Some(value) => entity.admit_answer(&value, budget)?,
                    None => {
                        let warning =
                            input.warning.map(|index| &view.layout().warnings[index as usize]);
                        if let Some(warning) = warning.filter(|warning| !warning.is_raised())
                            && !host.has_function(*function)
                            && !view.is_supplied(input, arguments.first().and(Some(first)))
                        {
                            warning.raise();
                        }
                        Raw::UNSET
                    }
                }
            }
            Self::Function(function) => {
                let mut numbers = [0.0; MAX_ARGUMENTS];
                let numbers = &mut numbers[..arguments.len()];
                numbers.iter_mut().enumerate().for_each(|(index, to)| *to = argument(index).number);
                Raw::number((function.body)(numbers))
            }
            Self::Log => {
                host.log(&unnamed(arguments).argument(0));
                first
            }
            Self::Random | Self::RandomInteger => {
                let unit = (entity.random().next_u32() >> 8) as f32 / (1 << 24) as f32;
                let draw =
                    if let Self::Random = self { math::random } else { math::random_integer };
                Raw::number(draw(first.number, second.number, unit))
            }
            Self::Keyed(input) => {
                let query = &view.layout().inputs[*input].root;
                match flat(first).and_then(|key| host.shared_keyed_value(query, key)) {
                    Some(value) => entity.admit_answer(&value, budget)?,
                    None => entity.admit(budget, |entity| entity.keyed(*input, first))?,
                }
            }
            Self::Reach => Raw::number(Reach::number(match asked() {
                Some(asked) if host.shares_queries_with(asked) => Reach::SameQueries,
                Some(asked) if host.has_entity(view.lane, asked) => Reach::Entity,
                _ => Reach::Nothing,
            })),
            Self::Ask(name) => {
                let call = unnamed(&arguments[1..]);
                match asked().and_then(|entity| host.ask_entity(&EntityCall { entity, name, call }))
                {
                    Some(value) => entity.admit_answer(&value, budget)?,
                    None => Raw::default(),
                }
            }
            Self::Member(path) => view.member(first, path.iter().copied()),
            Self::SetMember(path) => entity.set_member(first, path, second, budget)?,
            Self::Duplicate(depth) => entity.duplicate(first, *depth, budget)?,
            Self::WithDefaults(defaults) => entity
                .admit(budget, |entity| entity.collected_heap().with_defaults(first, defaults))?,
            Self::Length => match (constant_array(), own_array()) {
                (Some(items), _) => Raw::number(items.len() as f32),
                (_, Some(heap)) => Raw::number(heap.elements(first.tag).len() as f32),
                _ => Raw::UNSET,
            },
            Self::Element => match (constant_array(), own_array()) {
                (Some(items), _) => element(items, second.number),
                (_, Some(heap)) => {
                    element(heap.elements(first.tag), second.number).map(|(_, item)| item)
                }
                _ => None,
            }
            .unwrap_or_default(),
        })
    }
}
