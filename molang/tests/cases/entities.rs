//! `->` and `for_each` over the entities that a host supplies.

use molang::{Call, Compiler, EntityCall, EntityId, Host, State, Value};

const GONE: EntityId = EntityId::new(u64::MAX);

struct World(Vec<State>);

impl Host for World {
    fn call(&self, _: &Call<'_>) -> Option<Value<'_>> {
        None
    }

    fn has_entity(&self, _: usize, entity: EntityId) -> bool {
        entity.get() < self.0.len() as u64
    }

    fn ask_entity(&self, call: &EntityCall<'_>) -> Option<Value<'_>> {
        match call.query() {
            Some("echo") => Some(call.argument(1).into_owned()),
            Some("lane") => Some((call.lane() as f32).into()),
            _ => self.0[call.entity().get() as usize].get(call.name()),
        }
    }
}

fn world() -> World {
    let mut all = vec![Compiler::new().state(); 2];
    for (state, health) in all.iter_mut().zip([20, 5]) {
        state.set("q.health", health).unwrap();
        state.set("v.aim.x", health + 1).unwrap();
        state.set("q.eye.y", 3).unwrap();
    }
    all[0].set("v.name", "Ada").unwrap();
    all[0].set("v.friend", EntityId::new(1)).unwrap();
    World(all)
}

fn asker<const N: usize>(compiler: &Compiler) -> State<N> {
    let mut state = compiler.batch::<N>();
    for lane in 0..N {
        let mut entity = state.entity_mut(lane);
        let [ada, bob] = [0, 1].map(EntityId::new);
        entity.set("c.ada", ada).unwrap();
        entity.set("v.bob", bob).unwrap();
        entity.set("v.gone", GONE).unwrap();
        entity.set("v.n", 7).unwrap();
        entity.set("q.near", Value::Array(vec![ada.into(), GONE.into(), bob.into()])).unwrap();
    }
    state
}

#[test]
fn arrows_read_what_the_host_answers() {
    let cases: [(&str, Value<'_>); 18] = [
        ("c.ada->q.health + v.bob->q.health", 25.into()),
        ("c.ada->v.name", "Ada".into()),
        ("V.Bob->V.Aim.X", 6.into()),
        ("t.aim = c.ada->v.aim; return t.aim.x;", 21.into()),
        ("c.ada->q.eye.y", 3.into()),
        ("c.ada->q.eye(1).y", 3.into()),
        ("c.ada->q.echo(0, v.n + 1)", 8.into()),
        ("c.ada->v.n", 0.into()),
        ("v.gone->q.health + v.n->q.health + v.unset->q.health", 0.into()),
        ("v.gone->q.echo(0, v.n = 1); return v.n;", 7.into()),
        ("v.bob->q.echo(0, v.n = 1); return v.n;", 1.into()),
        ("c.ada->v.friend->q.health", 0.into()),
        ("t.friend = c.ada->v.friend; return t.friend->q.health;", 5.into()),
        ("c.ada->v.friend == v.bob", 1.into()),
        ("c.ada == v.bob || c.ada == 0 || c.ada == '0000000000000000' || !c.ada", 0.into()),
        ("v.bob + 1", 1.into()),
        ("v.gone", GONE.into()),
        ("t.n = 0; for_each(t.e, q.near, { t.n = t.n + t.e->q.health; }); return t.n;", 25.into()),
    ];
    for (text, expected) in cases {
        let mut compiler = Compiler::new();
        let program = compiler.compile(text).unwrap();
        assert_eq!(program.eval_with(&mut asker(&compiler), &world()), expected, "{text}");
        let mut batch = asker::<4>(&compiler);
        assert_eq!(program.eval_batch_with(&mut batch, &world())[3], expected, "{text}");
    }
}

#[test]
fn each_lane_asks_for_itself() {
    let mut compiler = Compiler::new();
    let program = compiler.compile("c.ada->q.lane + 10").unwrap();
    let mut batch = asker::<3>(&compiler);
    batch.entity_mut(1).unset("c.ada").unwrap();
    let values = program.eval_batch_with(&mut batch, &world());
    assert_eq!(values.map(|value| value.to_number()), [10.0, 10.0, 12.0]);
}

#[test]
fn with_no_host_an_arrow_is_0_and_does_not_warn() {
    let mut compiler = Compiler::new();
    let program = compiler.compile("c.ada->q.health + c.nobody->v.x").unwrap();
    let mut state = asker(&compiler);
    assert_eq!(program.eval(&mut state), 0.into());
    assert_eq!(state.warnings().count(), 0);
}

#[test]
fn a_reference_is_saved_and_restored() {
    let (program, mut state) = molang::compile("v.bob->q.health").unwrap();
    assert!(state.restore(&asker::<1>(&Compiler::new()).save()).is_empty());
    assert_eq!(program.eval_with(&mut state, &world()), 5.into());
}
