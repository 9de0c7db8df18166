//! Programs and entities, spelt out from a tape of choices. A shorter tape, or a lower choice, gives
//! a simpler case, which is how failures shrink.

use molang::{EngineVersion, Environment, Rules, Value};
use proptest::prelude::*;

use crate::world::{self, Val};

const NUMBERS: &str = "0 1 2 3 (-1) 0.5 (-0) 0.1 (-2.5) 4 90 180 (-540) 7.3 1e-7 1.1920929e-7 1e-45 \
    (-1e-39) 16777216 8e6 2147483648 3e38 (-1e20) 1e39 (-1e39) math.sqrt(-1) (-math.sqrt(-1)) \
    math.pi true 0.25 262144 131072";
const TEXTS: &str = "'' 'red' 'Red' 'RED' 'x' '1' texture.a Texture.A material.a";
const TARGETS: &str = "v.a t.a v.b t.b v.s v.s.x t.s v.s.y.x t.s.x v.s.y V.A.x v.preset v.ruled \
    v.m.x v.m.y v.m.x v.d v.d.x v.d.y.x";
const SOURCES: &str = "this c.a c.a.x v.never t.never q.number q.text q.fixed q.ruled q.echo \
    q.unknown q.list q.bone.x q.shape q.shape.x q.shape.y.x q.text.x mod.bone mod.bone.x array.mixed array.empty array.unknown (c.a->v.a)";
const OPERATORS: &str = "+ * - / < <= > >= + * -";
const FUNCTIONS: [&str; 3] = [
    "abs floor ceil trunc round sign sqrt sin cos min_angle hermite_blend exp ln asin acos atan",
    "min max mod copy_sign pow atan2 random random_integer blend",
    "clamp lerp inverse_lerp lerprotate die_roll die_roll_integer ease_in_quad ease_out_elastic",
];
const QUERIES: &str = "q.in_range q.all q.any q.approx_eq q.count q.log q.echo q.ruled q.number \
    q.text q.unknown q.fixed q.shape mod.bone";
const HOST_NAMES: &str = "v.a v.b v.s c.a this q.number q.text q.ruled q.echo q.list q.bone mod.bone \
    v.m v.d q.shape q.ruled(1) q.text('red') q.text(0) q.unknown(2) q.number('own') mod.bone('x')";

/// Variables that a prelude sets and no program assigns.
pub const INPUTS: [&str; 3] = ["v.in0", "v.in1", "v.in2"];

#[derive(Clone, Copy, Debug)]
pub enum Role {
    Number,
    Condition,
    /// With the next text, if there is one.
    FirstTrue,
    Effect,
}

#[derive(Clone, Debug)]
pub struct Script {
    pub version: EngineVersion,
    pub rules: Rules,
    pub texts: Vec<String>,
    /// Without roles, each text is a program of its own. With them, all are parts of one.
    pub roles: Option<Vec<Role>>,
    pub budget: u32,
    /// Whether the host fills the state before anything is compiled.
    pub is_state_older: bool,
}

#[derive(Clone, Debug)]
pub struct Setup {
    pub stored: Vec<(&'static str, Val)>,
    /// The literal that each of [`INPUTS`] is set to.
    pub inputs: [&'static str; 3],
    pub seed: u64,
}

impl Setup {
    pub fn prelude(&self) -> String {
        INPUTS
            .iter()
            .zip(self.inputs)
            .map(|(name, literal)| format!("{name} = {literal};"))
            .collect()
    }
}

pub fn script(versions: &'static str) -> impl Strategy<Value = Script> {
    prop::collection::vec(any::<u8>(), 0..300)
        .prop_map(move |tape| Tape::new(tape).script(versions))
}

pub fn setup() -> impl Strategy<Value = Setup> {
    prop::collection::vec(any::<u8>(), 0..60).prop_map(|tape| Tape::new(tape).setup())
}

struct Tape {
    choices: std::vec::IntoIter<u8>,
    environment: Environment,
}

impl Tape {
    fn new(choices: Vec<u8>) -> Self {
        Self { choices: choices.into_iter(), environment: Environment::new() }
    }

    fn below(&mut self, count: usize) -> usize {
        usize::from(self.choices.next().unwrap_or(0)) * count / 256
    }

    fn word(&mut self, words: &'static str) -> &'static str {
        let count = words.split_whitespace().count();
        words.split_whitespace().nth(self.below(count)).unwrap()
    }

    fn several<T>(
        &mut self,
        least: usize,
        most: usize,
        mut make: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        (0..least + self.below(most - least + 1)).map(|_| make(self)).collect()
    }

    fn setup(&mut self) -> Setup {
        let inputs = INPUTS.map(|_| self.literal());
        let seed = self.below(256) as u64;
        Setup {
            inputs,
            seed,
            stored: self.several(0, 12, |tape| {
                let (name, value) = (tape.word(HOST_NAMES), tape.host_value(2));
                // A numeric query refuses any other value.
                (name, if name.starts_with("q.number") { value.to_number().into() } else { value })
            }),
        }
    }

    fn host_value(&mut self, depth: usize) -> Val {
        match self.below(if depth == 0 { 4 } else { 6 }) {
            0..=1 => [0.0, 1.0, 2.0, -0.0, -3.5, 1e-40, 1e30][self.below(7)].into(),
            2 => ["red", "rEd", "", "own", "OWN", "X"][self.below(6)].into(),
            3 => Value::resource(self.word("texture.a texture.own")),
            4 => Value::Struct(
                ["x", "y", "own"].map(|name| (name.into(), self.host_value(depth - 1))).into(),
            ),
            _ => Value::Array(self.several(2, 2, |tape| tape.host_value(depth - 1))),
        }
    }

    fn script(&mut self, versions: &'static str) -> Script {
        let version = self.word(versions).parse().unwrap();
        self.environment = world::environment(version, Rules::Mod);
        let rules = [Rules::Mod, Rules::BedrockPack, Rules::Game][self.below(3)];
        let budget = [200, 200, 200, 12, 5, 2, 0][self.below(7)];
        let (is_state_older, has_roles) = (self.below(3) == 2, self.below(2) == 1);
        let all = [Role::Number, Role::Number, Role::Condition, Role::FirstTrue, Role::Effect];
        let (roles, texts) = self
            .several(1, 3, |tape| {
                let (role, depth) = (all[tape.below(all.len())], 1 + tape.below(4));
                let text = match tape.below(4) {
                    0 => tape.expression(depth),
                    1 => tape.arithmetic(depth),
                    _ => tape.statements(depth),
                };
                (role, text)
            })
            .into_iter()
            .unzip();
        Script { version, rules, texts, roles: has_roles.then_some(roles), budget, is_state_older }
    }

    fn literal(&mut self) -> &'static str {
        let words = if self.below(5) < 4 { NUMBERS } else { TEXTS };
        self.word(words)
    }

    fn leaf(&mut self) -> String {
        match self.below(8) {
            0..=1 => self.literal(),
            2..=3 => INPUTS[self.below(INPUTS.len())],
            4..=6 => self.word(TARGETS),
            _ => self.word(SOURCES),
        }
        .into()
    }

    /// Dense in the shapes that the compiler fuses.
    fn arithmetic(&mut self, depth: usize) -> String {
        match self.below(if depth == 0 { 2 } else { 10 }) {
            0 => self.word(NUMBERS).into(),
            1 => self.word("v.in0 v.in1 v.in2 this").into(),
            2 => {
                let prefix = self.word("- - ! math.sin math.cos math.min_angle");
                format!("{prefix}({})", self.arithmetic(depth - 1))
            }
            _ => {
                let (a, b) = (self.arithmetic(depth - 1), self.arithmetic(depth - 1));
                format!("({a} {} {b})", self.word("+ - * / + - * + - * < >= == && ||"))
            }
        }
    }

    /// An expression that may stand where a number must.
    fn operand(&mut self, depth: usize) -> String {
        let text = self.expression(depth);
        if self.environment.parse(&format!("-{text}")).is_ok() {
            text
        } else {
            format!("(1 ? {text})")
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf() };
        match self.below(20) {
            0..=2 => self.leaf(),
            3..=5 => format!(
                "({} {} {})",
                self.operand(depth),
                self.word(OPERATORS),
                self.operand(depth)
            ),
            6..=7 => {
                let (a, b) = (self.expression(depth), self.expression(depth));
                format!("({a} {} {b})", self.word("== != && ||"))
            }
            8 => format!("({}{})", self.word("- ! +"), self.operand(depth)),
            9 => format!(
                "({} ? {} : {})",
                self.expression(depth),
                self.expression(depth),
                self.expression(depth)
            ),
            10..=11 => format!("({} ?? {})", self.expression(depth), self.expression(depth)),
            12..=13 => {
                let arity = 1 + self.below(3);
                let arguments = self.several(arity, arity, |tape| tape.operand(depth));
                format!("math.{}({})", self.word(FUNCTIONS[arity - 1]), arguments.join(", "))
            }
            14..=15 => {
                let arguments = self.several(0, 3, |tape| tape.expression(depth)).join(", ");
                format!("{}({arguments}){}", self.word(QUERIES), ["", "", "", ".x"][self.below(4)])
            }
            16 => format!(
                "array.{}[{}]",
                self.word("mixed mixed single empty unknown"),
                self.expression(depth)
            ),
            17 => format!("{{{}}}", self.statements(depth)),
            _ => format!("({})", self.statement(depth)),
        }
    }

    fn statements(&mut self, depth: usize) -> String {
        self.several(1, 4, |tape| tape.statement(depth)).join("; ") + ["", ";"][self.below(2)]
    }

    fn statement(&mut self, depth: usize) -> String {
        let inner = depth.saturating_sub(1);
        match self.below(if depth == 0 { 8 } else { 15 }) {
            0 => self.expression(depth),
            1..=4 => format!("{} = {}", self.word(TARGETS), self.expression(inner)),
            5 => format!("{0} = {0} + 1", self.word(TARGETS)),
            6 => format!("return {}", self.expression(inner)),
            7 => self.word("break continue").into(),
            8..=10 => format!("{} ? {{{}}}", self.expression(inner), self.statements(inner)),
            11..=12 => {
                format!("loop({}, {{{}}})", self.word("2 3 1.5 v.in0 v.a"), self.statements(inner))
            }
            13 => format!("loop({}, {})", self.expression(inner), self.statement(inner)),
            _ => {
                let (name, array) =
                    (self.word(TARGETS), self.word("array.mixed q.list v.a c.a array.empty"));
                format!("for_each({name}, {array}, {{{}}})", self.statements(inner))
            }
        }
    }
}
