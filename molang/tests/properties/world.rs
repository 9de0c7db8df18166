//! The host that generated programs run in, and what is compared of a run.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use molang::{Call, Declaration, EngineVersion, Environment, FunctionId, Host, Rules, Value};

pub type Val = Value<'static>;

pub const QUERY_RULE: &str =
    "this == 'red' ? {return texture.a;}; return this + (v.b ?? 2) * q.unknown + q.ruled;";
pub const VARIABLE_RULE: &str =
    "t.a = q.number; v.a = 7; loop(2, { t.a = t.a + q.echo(v.a); }); t.a";

pub fn environment(version: EngineVersion, rules: Rules) -> Environment {
    let mut environment = Environment::new().with_engine_version(version).with_rules(rules);
    if has_catch_all(rules) {
        environment = environment.with_catch_all(FunctionId::new(1));
    }
    environment.declare_namespace("mod").unwrap();
    environment.declare_function("blend", 2, |numbers| blend(numbers[0], numbers[1])).unwrap();
    let rule = |text| molang::parse(text).unwrap();
    let declarations = [
        ("q.number", Declaration::number().with_default(2.5)),
        ("q.text", Declaration::any().with_default("Red")),
        ("q.fixed", Declaration::constant(3)),
        ("q.ruled", Declaration::any().with_default_rule(rule(QUERY_RULE))),
        ("q.echo", Declaration::any().with_default(-1).with_function(FunctionId::new(0))),
        ("q.shape", Declaration::any().with_default(member_defaults())),
        ("v.d.x", Declaration::number().with_default(1.5)),
        ("v.d.y.x", Declaration::any().with_default("Red")),
        ("v.preset", Declaration::any().with_default(4)),
        ("v.ruled", Declaration::any().with_default_rule(rule(VARIABLE_RULE))),
    ];
    for (name, declaration) in declarations {
        environment.declare(name, declaration).unwrap();
    }
    environment
}

/// A third of the scripts run with a catch-all, which answers as `q.echo` does.
pub fn has_catch_all(rules: Rules) -> bool {
    rules == Rules::BedrockPack
}

/// The default of `q.shape` and of `v.d`.
pub fn member_defaults() -> Val {
    let inner = Value::Struct(vec![("x".into(), "Red".into())]);
    Value::Struct(vec![("x".into(), 1.5.into()), ("y".into(), inner)])
}

pub fn blend(a: f32, b: f32) -> f32 {
    a * 0.25 + b
}

pub fn arrays() -> [(&'static str, Vec<Val>); 3] {
    let mixed = vec![1.5.into(), "RED".into(), Value::resource("texture.a")];
    [("mixed", mixed), ("single", vec![7.into()]), ("empty", vec![])]
}

/// What `q.echo` answers: its last argument, unless that is false.
pub fn echo(arguments: &[Val]) -> Option<Val> {
    arguments.last().filter(|last| last.is_true()).cloned()
}

/// Answers `q.echo`, and notes what each lane has asked and logged.
#[derive(Default)]
pub struct Witness {
    pub calls: RefCell<BTreeMap<usize, Vec<String>>>,
    pub logs: RefCell<Vec<String>>,
}

impl Host for Witness {
    fn call(&self, call: &Call<'_>) -> Option<Value<'_>> {
        let arguments: Vec<_> = call.arguments().map(Value::into_owned).collect();
        let seen = exact(&Value::Array(arguments.clone()));
        self.calls.borrow_mut().entry(call.lane()).or_default().push(seen);
        echo(&arguments)
    }

    fn log(&self, value: &Value<'_>) {
        self.logs.borrow_mut().push(exact(value));
    }
}

/// All that can be seen of one entity after its runs.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub results: Vec<String>,
    pub variables: BTreeMap<String, String>,
    pub calls: Vec<String>,
    pub next_draw: f32,
}

/// What is shared by all the lanes of a state.
#[derive(Debug, Default, PartialEq)]
pub struct Noise {
    pub logs: Vec<String>,
    /// By name. That of a spent budget is empty.
    pub warnings: BTreeSet<String>,
}

/// A text that differs wherever a bit does, but for those of a NaN and the order of members.
pub fn exact(value: &Value<'_>) -> String {
    match value {
        Value::Struct(members) => {
            let mut all: Vec<_> =
                members.iter().map(|(name, member)| format!("{name}: {}", exact(member))).collect();
            all.sort();
            format!("{{{}}}", all.join(", "))
        }
        Value::Array(items) => {
            format!("[{}]", items.iter().map(exact).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}
