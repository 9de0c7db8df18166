//! The motion of `N` entities, and its update.

use molang::internal::{check_lane, refusal, vectorised};
use molang::time::{Seconds, TICKS_PER_SECOND};
use molang::{Error, ErrorKind, Host, Lanes, State};

use super::bindings::BoundOutput;
use super::columns::lane_state;
use super::gait::{FLAGS, Gait};
use super::outputs::Output;
use super::path::Path;
use super::saved::{SavedGait, SavedMotion, SavedPath};
use super::script::{evaluate, flags};
use super::{Motion, MotionBindings, MotionEvent};

/// The motion of `N` entities, kept beside their [`State`]. From positions, angles and events it
/// derives the walk cycle, the body's yaw, the speeds and the engine's variables.
///
/// It works in the game's ticks of 1/20 s, so a steady path gives the same values at any frame rate.
/// A value that the host or a script has set beats a derived one. An entity that has been given
/// neither motion nor an event is left alone, and until one has been, this is an empty pointer.
///
/// A call that writes fails, and changes nothing, for a lane from `N` on.
///
/// ```
/// use bedrock_query_api::{Catalog, Motion, MotionBindings, MotionRule, MotionState};
/// use molang::{Compiler, Environment, Lanes};
///
/// let mut environment = Environment::new();
/// Catalog::default().declare(&mut environment);
/// let mut compiler = Compiler::with_environment(environment);
/// let speed = compiler.compile("q.ground_speed")?;
/// let bindings = MotionBindings::new(&mut compiler, &MotionRule::default())?;
///
/// let (mut state, mut motion) = (compiler.state(), MotionState::default());
/// for z in [0.0, 0.25, 0.5] {
///     motion.set(0, Motion::at([0.0, 64.0, z]))?;
///     motion.advance(&mut state, &bindings, Lanes::only(0), 0.05, &())?;
/// }
/// assert_eq!(speed.eval(&mut state).to_number(), 5.0);
/// # Ok::<(), molang::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MotionState<const N: usize = 1>(Option<Box<Running<N>>>);

#[derive(Clone, Debug, Default)]
struct Running<const N: usize> {
    columns: Columns<N>,
    /// Those of the rule's script.
    variables: Option<State<N>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Columns<const N: usize> {
    uses: Uses<N>,
    path: Path<N>,
    gait: Gait<N>,
}

lane_state! {
    /// What each lane has been given.
    struct Uses {
        /// Motion or an event.
        given: Lanes,
        /// Those of them that have had an update since.
        started: Lanes,
        /// Those that have the view's constants whether or not they move, and those that have ever.
        viewing: Lanes,
        has_viewed: Lanes,
    }
}

impl<const N: usize> MotionState<N> {
    /// Says where an entity is now. That holds until it is changed.
    ///
    /// It also fails if a number is not finite.
    #[inline]
    pub fn set(&mut self, lane: usize, motion: Motion) -> Result<(), Error> {
        motion.check()?;
        let Columns { uses, path, .. } = self.columns_mut(lane)?;
        uses.given.set(lane, true);
        path.set(lane, &motion);
        Ok(())
    }

    /// Says that something has happened to an entity. If it has no motion yet, it gets the default.
    pub fn trigger(&mut self, lane: usize, event: MotionEvent) -> Result<(), Error> {
        let Columns { uses, path, gait } = self.columns_mut(lane)?;
        uses.given.set(lane, true);
        let waiting = match event {
            MotionEvent::Swing => &mut gait.to_swing,
            MotionEvent::Hurt => &mut gait.to_hurt,
            MotionEvent::Death => &mut gait.to_die,
            MotionEvent::Teleport => &mut path.teleporting,
        };
        waiting.set(lane, true);
        Ok(())
    }

    /// Gives an entity the constants that the first-person view needs, such as
    /// `variable.player_arm_height`, or takes them back. One with motion has them anyway.
    pub fn set_view_constants(&mut self, lane: usize, has_them: bool) -> Result<(), Error> {
        if !has_them && self.is_unused() {
            return check_lane(lane, N);
        }
        let uses = &mut self.columns_mut(lane)?.uses;
        uses.viewing.set(lane, has_them);
        uses.has_viewed |= uses.viewing;
        Ok(())
    }

    #[inline]
    fn columns_mut(&mut self, lane: usize) -> Result<&mut Columns<N>, Error> {
        check_lane(lane, N)?;
        Ok(&mut self.0.get_or_insert_default().columns)
    }

    /// Whether no entity has ever been given anything, so that [`advance`](Self::advance) would do
    /// nothing.
    #[inline]
    pub fn is_unused(&self) -> bool {
        self.0.is_none()
    }

    /// What an entity was last given, with its yaws between -180 and 180. `None` if it has no motion.
    #[inline]
    pub fn get(&self, lane: usize) -> Option<Motion> {
        let Columns { uses, path, .. } = &self.0.as_ref()?.columns;
        uses.given.contains(lane).then(|| path.get(lane))
    }

    /// The yaw at which to draw an entity, as of its last update. `None` if it had no motion then.
    pub fn body_yaw(&self, lane: usize) -> Option<f32> {
        let Columns { uses, path, gait } = &self.0.as_ref()?.columns;
        uses.started.contains(lane).then(|| gait.body_yaw(lane, path.alpha[lane]))
    }

    /// The ticks for which an entity still flashes from being hurt, whether or not a program reads them.
    pub fn hurt_time(&self, lane: usize) -> f32 {
        let ticks = self.0.as_ref().and_then(|own| own.columns.gait.hurt_time.get(lane));
        ticks.copied().unwrap_or(0.0)
    }

    /// Lets `dt` pass for some lanes: runs the ticks that are due, at most 100, and writes what they
    /// derive. `host` answers the registered queries that ticks read.
    ///
    /// An entity's motion begins in its first update after it is given any, whatever that `dt`. A `dt`
    /// that is negative or not finite counts as 0. A warm update allocates nothing.
    ///
    /// It fails, changing nothing, for a state of another compiler than the bindings'.
    pub fn advance(
        &mut self,
        state: &mut State<N>,
        bindings: &MotionBindings,
        lanes: Lanes,
        dt: impl Into<Seconds>,
        host: &dyn Host,
    ) -> Result<(), Error> {
        if !state.owns(bindings.is_alive) {
            let message = "the motion's bindings and the state belong to different compilers";
            return Err(refusal(ErrorKind::ForeignHandle, message));
        }
        if let Some(running) = &mut self.0 {
            let step = dt.into().or_zero().as_f64() * f64::from(TICKS_PER_SECOND);
            running.advance(state, bindings, lanes, step, host);
        }
        Ok(())
    }

    /// The motion of one entity, or `None` if it has been given nothing.
    pub fn save(&self, lane: usize) -> Option<SavedMotion> {
        let Running { columns: Columns { uses, path, gait }, variables } = self.0.as_deref()?;
        let Uses { given, started, viewing, has_viewed } = uses;
        let variables = variables.as_ref().filter(|_| started.contains(lane));
        (*given | *has_viewed).contains(lane).then(|| SavedMotion {
            is_given: given.contains(lane),
            has_started: started.contains(lane),
            has_view_constants: viewing.contains(lane),
            had_view_constants: has_viewed.contains(lane),
            path: SavedPath::new(path, lane),
            gait: SavedGait::new(gait, lane),
            variables: variables.map(|state| state.entity(lane).save()),
        })
    }

    /// Gives an entity the motion that was saved. It may go on under another rule, whose variables
    /// take the saved values of their names.
    ///
    /// It fails if that is damaged, and the entity then has no motion.
    pub fn restore(
        &mut self,
        lane: usize,
        saved: &SavedMotion,
        bindings: &MotionBindings,
    ) -> Result<(), Error> {
        check_lane(lane, N)?;
        let restored = self.try_restore(lane, saved, bindings);
        if restored.is_err() {
            self.copy_lane(lane, &MotionState::<1>::default(), 0)?;
        }
        restored
    }

    fn try_restore(
        &mut self,
        lane: usize,
        saved: &SavedMotion,
        bindings: &MotionBindings,
    ) -> Result<(), Error> {
        let damaged = |field| {
            refusal(ErrorKind::Misuse, &format!("the saved motion's `{field}` is out of range"))
        };
        let flag = |is_set| if is_set { Lanes::only(0) } else { Lanes::NONE };
        let columns = Columns {
            uses: Uses {
                given: flag(saved.is_given),
                started: flag(saved.has_started),
                viewing: flag(saved.has_view_constants),
                has_viewed: flag(saved.had_view_constants),
            },
            path: saved.path.columns().map_err(damaged)?,
            gait: saved.gait.columns().map_err(damaged)?,
        };
        let running = self.0.get_or_insert_default();
        running.columns.copy_lane(lane, &columns, 0);
        let Some(script) = &bindings.script else { return Ok(()) };
        let own = script.variables(&mut running.variables);
        let Some(variables) = &saved.variables else {
            script.start(own, Lanes::only(lane));
            return Ok(());
        };
        own.entity_mut(lane).restore(variables).into_iter().next().map_or(Ok(()), Err)
    }

    /// Gives an entity the motion of another, or none if that has none.
    pub fn copy_lane<const M: usize>(
        &mut self,
        lane: usize,
        from: &MotionState<M>,
        from_lane: usize,
    ) -> Result<(), Error> {
        check_lane(lane, N)?;
        check_lane(from_lane, M)?;
        let Some(from) = &from.0 else {
            if let Some(own) = &mut self.0 {
                own.columns.copy_lane(lane, &Columns::<1>::default(), 0);
            }
            return Ok(());
        };
        let own = self.0.get_or_insert_default();
        own.columns.copy_lane(lane, &from.columns, from_lane);
        let Some(variables) = &from.variables else { return Ok(()) };
        let own = own.variables.get_or_insert_with(|| variables.fresh());
        own.entity_mut(lane).copy_from(variables.entity(from_lane))
    }
}

impl<const N: usize> Columns<N> {
    fn copy_lane<const M: usize>(&mut self, lane: usize, from: &Columns<M>, from_lane: usize) {
        self.uses.copy_lane(lane, &from.uses, from_lane);
        self.path.copy_lane(lane, &from.path, from_lane);
        self.gait.copy_lane(lane, &from.gait, from_lane);
    }
}

impl<const N: usize> Running<N> {
    /// `step` is in ticks.
    #[inline(never)]
    fn advance(
        &mut self,
        state: &mut State<N>,
        bindings: &MotionBindings,
        lanes: Lanes,
        step: f64,
        host: &dyn Host,
    ) {
        vectorised::<N, _>(
            state.simd_level(),
            #[inline(always)]
            || {
                let given = lanes & self.columns.uses.given;
                if given.any() {
                    self.run_ticks(state, bindings, given, step, host);
                }
                self.write_outputs(state, bindings, lanes, host);
            },
        );
    }

    #[inline(always)]
    fn run_ticks(
        &mut self,
        state: &mut State<N>,
        bindings: &MotionBindings,
        lanes: Lanes,
        step: f64,
        host: &dyn Host,
    ) {
        let Columns { uses, path, gait } = &mut self.columns;
        let mut script =
            bindings.script.as_ref().map(|own| (own, own.variables(&mut self.variables)));
        let starting = lanes - uses.started;
        if starting.any() {
            uses.started |= starting;
            gait.start(starting, bindings.body, &path.yaw, &path.head_yaw);
            if let Some((script, variables)) = &mut script {
                script.start(variables, starting);
            }
        }
        let segment = path.advance(lanes, starting, step);
        let due = |index: f32| Lanes::matching::<N>(|lane| segment.ticks[lane] > index);
        let (mut index, mut ticking) = (0.0, due(0.0));

        // The ticks read these as queries, so that what the host supplies counts for them too.
        gait.dead |= gait.to_die & ticking;
        gait.to_die -= ticking;
        if gait.dead.any() {
            state.derive(bindings.is_alive, lanes & gait.dead, &[0.0; N]);
        }
        state.derive(bindings.is_on_ground, lanes, &flags(lanes - path.off_ground));
        state.derive(bindings.is_in_water, lanes, &flags(path.in_water));
        if ticking.is_empty() {
            return;
        }
        let mut conditions = [[0.0; N]; FLAGS.len()];
        bindings.flags.run_with(state, ticking, host, conditions.as_flattened_mut());
        if let Some((script, variables)) = &mut script {
            script.read_queries(variables, state, ticking, host);
        }
        while ticking.any() {
            let began_swing =
                gait.tick(ticking, bindings.body, &path.sample(&segment, index), &conditions);
            if let Some((script, variables)) = &mut script {
                script.tick(variables, ticking, gait, began_swing);
            }
            index += 1.0;
            ticking = due(index);
        }
    }

    #[inline(always)]
    fn write_outputs(
        &mut self,
        state: &mut State<N>,
        bindings: &MotionBindings,
        all: Lanes,
        host: &dyn Host,
    ) {
        let Columns { uses, path, gait } = &self.columns;
        let given = all & uses.given;
        for BoundOutput { output, slot, unkeyed } in bindings.outputs() {
            // The lanes that may hold an earlier value, and those that have one now.
            let (earlier, lanes) = match (output, unkeyed) {
                (Output::Swing, _) => (given, given & gait.swinging),
                (Output::ViewConstant, _) => (all & uses.has_viewed, given | (all & uses.viewing)),
                (_, Some(unkeyed)) => (given, given - state.supplied_lanes(unkeyed)),
                _ => (given, given),
            };
            state.clear_derived(slot, earlier - lanes);
            if lanes.any() {
                let reading = match output.reading() {
                    Some(index) => &evaluate(&bindings.readings[index], state, lanes, host),
                    None => &[0.0; N],
                };
                state.derive(slot, lanes, &output.values(path, gait, reading));
            }
        }
        if let Some(script) = bindings.script.as_ref().filter(|_| given.any()) {
            script.write_outputs(script.variables(&mut self.variables), state, given, &path.alpha);
        }
    }
}
