//! An entity's properties, bound to the states of one compiler.

use molang::internal::{quoted, refusal};
use molang::{
    Compiler, Entity, Environment, Error, ErrorKind, Host, Lanes, Program, Slot, State, Value,
};

use super::Property;

/// The query under which a state keeps each property, with its name as the key. Saved states have
/// this name in them.
const STORE: &str = "stored_property";

/// The properties of one kind of entity, bound to the states of one [`Compiler`].
///
/// The values lie in the [`State`], so saving, restoring or copying that carries them.
/// `query.property(name)` reads one unless a value is supplied for the query itself, and
/// `query.has_property(name)` finds it.
///
/// ```
/// use bedrock_query_api::{Catalog, Properties, Property, PropertyType};
/// use molang::{Compiler, Environment, Lanes};
///
/// let mut environment = Environment::new();
/// Catalog::default().declare(&mut environment);
/// Properties::declare(&mut environment);
/// let mut compiler = Compiler::with_environment(environment);
/// let double = compiler.compile("q.property('demo:level') * 2")?;
///
/// let level = Property::new("demo:level", PropertyType::Int(0..=5))?;
/// let level = level.with_default_expression(molang::parse("q.is_baby ? 1 : 3")?);
/// let properties = Properties::new([level], &mut compiler)?;
///
/// let mut state = compiler.state();
/// properties.apply_defaults(&mut state, Lanes::first(1), &())?;
/// assert_eq!(double.eval(&mut state), 6.into());
///
/// properties.set(&mut state, 0, properties.find("demo:level").unwrap(), 40)?;
/// assert_eq!(double.eval(&mut state), 10.into());
/// # Ok::<(), molang::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Properties(Box<[Bound]>);

#[derive(Clone, Debug)]
struct Bound {
    property: Property,
    slot: Slot,
    default: Option<Program>,
}

/// The handle of a property. Using it takes no search, and any [`Properties`] but its own refuse it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PropertyId {
    index: u32,
    slot: Slot,
}

impl Properties {
    /// Lets the Molang of an environment read properties. Call it after all else that declares
    /// `query.property`, such as [`Catalog::declare`](crate::Catalog::declare).
    pub fn declare(environment: &mut Environment) {
        environment.declare_store("property", STORE);
    }

    /// Binds properties, before or after the programs that read them are compiled.
    ///
    /// It fails if two have one name, ignoring case; if there are some, and they were not
    /// [declared](Self::declare) in the compiler's environment; or if the compiler has no room for them.
    pub fn new(
        properties: impl IntoIterator<Item = Property>,
        compiler: &mut Compiler,
    ) -> Result<Self, Error> {
        let mut slots = std::collections::HashSet::new();
        let bind = |property: Property| {
            if compiler.environment().store_of("property") != Some(STORE) {
                let message = "the environment has not been given to `Properties::declare`";
                return Err(refusal(ErrorKind::Misuse, message));
            }
            let slot = compiler.slot(&format!("query.{STORE}('{}')", property.name()))?;
            if !slots.insert(slot) {
                let message = format!("the property {} is declared twice", quoted(property.name()));
                return Err(refusal(ErrorKind::Misuse, &message));
            }
            // A string that the compiler knows is stored with no allocation.
            compiler.add_strings(property.value_type().strings().iter().map(|value| &**value))?;
            let default =
                property.default_expression().map(|tree| compiler.compile_expression(tree));
            Ok(Bound { slot, default: default.transpose()?, property })
        };
        properties.into_iter().map(bind).collect::<Result<_, _>>().map(Self)
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each with its handle, in the order in which they were given.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (PropertyId, &Property)> + Clone {
        let all = self.0.iter().enumerate();
        all.map(|(index, own)| (PropertyId { index: index as u32, slot: own.slot }, &own.property))
    }

    /// The handle of a name, in any letter case.
    pub fn find(&self, name: &str) -> Option<PropertyId> {
        self.iter().find(|(_, own)| own.name().eq_ignore_ascii_case(name)).map(|(id, _)| id)
    }

    /// Sets a property of the entity in `lane` to what it [casts](Property::cast) `value` to. It
    /// allocates nothing.
    ///
    /// It fails, changing nothing, if that cast does, for a handle or a state of another compiler,
    /// or for a lane that the state does not have.
    pub fn set<'v, const N: usize>(
        &self,
        state: &mut State<N>,
        lane: usize,
        id: PropertyId,
        value: impl Into<Value<'v>>,
    ) -> Result<(), Error> {
        let foreign =
            || refusal(ErrorKind::ForeignHandle, "the property belongs to another entity");
        let own = self.bound(id).ok_or_else(foreign)?;
        state.entity_mut(lane).write(own.slot, own.property.cast(value)?)
    }

    /// What a property holds, whatever is supplied for the query. It is `None` until the property is
    /// set or has taken its default, and for a handle or an entity of another compiler.
    pub fn get<'s, const N: usize>(
        &self,
        entity: Entity<'s, N>,
        id: PropertyId,
    ) -> Option<Value<'s>> {
        entity.read(self.bound(id)?.slot)
    }

    /// Gives each property that has no value yet its default, in these lanes. Call it as each update
    /// begins: once all have values it only looks.
    ///
    /// Defaults in Molang run in order, after the others are in place. It fails for a state of
    /// another compiler.
    pub fn apply_defaults<const N: usize>(
        &self,
        state: &mut State<N>,
        lanes: Lanes,
        host: &dyn Host,
    ) -> Result<(), Error> {
        if self.0.first().is_some_and(|own| !state.owns(own.slot)) {
            return Err(refusal(ErrorKind::ForeignHandle, "the state belongs to another compiler"));
        }
        let lanes = lanes & Lanes::first(N);
        if self.0.iter().all(|own| (lanes - state.supplied_lanes(own.slot)).is_empty()) {
            return Ok(());
        }
        self.write_defaults(state, lanes, host)
    }

    /// Fits a restored entity to these properties, which may differ from those that it was saved with.
    ///
    /// It gives an error for each value that is lost. A number outside its range is clamped. Any other
    /// value that no longer fits is dropped, so that the property takes its default again.
    #[must_use = "it lists what was lost"]
    pub fn fit_restored<const N: usize>(&self, state: &mut State<N>, lane: usize) -> Vec<Error> {
        let stored = state.entity_mut(lane).take_keyed(STORE);
        let fit = |(key, value): (Value<'_>, Value<'_>)| {
            let name = key.as_str().unwrap_or_default();
            let lost = |why| {
                refusal(ErrorKind::UnknownName, &format!("the property {} {why}", quoted(name)))
            };
            let id = self.find(name).ok_or_else(|| lost("is no longer declared".to_owned()))?;
            self.set(state, lane, id, value.borrowed())?;
            match self.get(state.entity(lane), id) {
                Some(now) if now != value => {
                    Err(lost(format!("can no longer hold {value}, and is {now}")))
                }
                _ => Ok(()),
            }
        };
        stored.into_iter().map(fit).filter_map(Result::err).collect()
    }

    fn bound(&self, id: PropertyId) -> Option<&Bound> {
        self.0.get(id.index as usize).filter(|own| own.slot == id.slot)
    }

    #[cold]
    fn write_defaults<const N: usize>(
        &self,
        state: &mut State<N>,
        lanes: Lanes,
        host: &dyn Host,
    ) -> Result<(), Error> {
        for own in &self.0 {
            if own.default.is_some() {
                // A derived number counts as declared to the defaults before it, and as unset here.
                state.derive(own.slot, lanes, &[0.0; N]);
                continue;
            }
            for lane in (lanes - state.supplied_lanes(own.slot)).iter() {
                state.entity_mut(lane).write(own.slot, own.property.default())?;
            }
        }
        for own in &self.0 {
            let unset = lanes - state.supplied_lanes(own.slot);
            let Some(default) = own.default.as_ref().filter(|_| unset.any()) else { continue };
            default.run_with(state, unset, host, &mut []);
            for lane in unset.iter() {
                let value = own.property.value_type().coerce(&state.entity(lane).result());
                state.entity_mut(lane).write(own.slot, value)?;
            }
        }
        Ok(())
    }
}
