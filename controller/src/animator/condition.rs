//! The tests of parameters that let a transition fire.

use bedrock_json::{Diagnostic, quoted};

use super::codes::REQUIRE;
use super::handle::{Handle, Lookup, ParameterKind, Parameters};
use super::{BooleanId, NumberId, TriggerId, codes};

/// One test of one parameter: `speed.greater(0.1)`, `grounded.is(true)`, a trigger's handle, or text
/// such as `"speed > 0.1"` and `"grounded"`.
#[derive(Clone, Debug)]
pub struct Condition(Form);

#[derive(Clone, Debug)]
enum Form {
    Typed { kind: ParameterKind, parameter: Handle, comparison: Comparison, constant: f32 },
    Text(Box<str>),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Test {
    pub parameter: usize,
    comparison: Comparison,
    constant: f32,
}

#[derive(Clone, Copy, Debug)]
enum Comparison {
    Greater,
    GreaterOrEqual,
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
}

impl Test {
    #[inline]
    pub fn holds(&self, parameters: &[f32]) -> bool {
        let (value, constant) = (parameters[self.parameter], self.constant);
        match self.comparison {
            Comparison::Greater => value > constant,
            Comparison::GreaterOrEqual => value >= constant,
            Comparison::Less => value < constant,
            Comparison::LessOrEqual => value <= constant,
            Comparison::Equal => value == constant,
            Comparison::NotEqual => value != constant,
        }
    }
}

impl Condition {
    fn typed(
        kind: ParameterKind,
        parameter: Handle,
        comparison: Comparison,
        constant: f32,
    ) -> Self {
        Self(Form::Typed { kind, parameter, comparison, constant })
    }

    pub(super) fn link(&self, parameters: &Parameters) -> Result<Test, Diagnostic> {
        match &self.0 {
            &Form::Typed { kind, parameter, comparison, constant } => {
                let parameter = parameters.find(&Lookup::Handle(parameter), &[kind])?;
                let name = quoted(parameters.names.get(parameter));
                REQUIRE.finite(format_args!("what {name} is compared to"), constant)?;
                Ok(Test { parameter, comparison, constant })
            }
            Form::Text(text) => {
                let (name, kinds, comparison, constant) = parse(text).ok_or_else(|| {
                    let message = format!("{} is not a condition", quoted(text));
                    Diagnostic::new(codes::BAD_CONDITION_TEXT, message)
                        .with_hint("write `name`, `name > 0.5` or `name == false`")
                })?;
                let parameter = parameters.find(&Lookup::Name(name.into()), kinds)?;
                Ok(Test { parameter, comparison, constant })
            }
        }
    }
}

/// The parameter's name, the kinds that it may be of, and its test.
fn parse(text: &str) -> Option<(&str, &'static [ParameterKind], Comparison, f32)> {
    use ParameterKind::{Boolean, Number, Trigger};
    let (name, rest) = split_while(text, |c| c.is_alphanumeric() || "_$.".contains(c));
    let (operator, literal) = split_while(rest, |c| "<>=!".contains(c));
    let comparison = match operator {
        _ if name.is_empty() => return None,
        "" if literal.is_empty() => {
            return Some((name, &[Boolean, Trigger], Comparison::Equal, 1.0));
        }
        ">" => Comparison::Greater,
        ">=" => Comparison::GreaterOrEqual,
        "<" => Comparison::Less,
        "<=" => Comparison::LessOrEqual,
        "==" | "===" => Comparison::Equal,
        "!=" | "!==" => Comparison::NotEqual,
        _ => return None,
    };
    if let (Ok(truth), Comparison::Equal | Comparison::NotEqual) =
        (literal.parse::<bool>(), comparison)
    {
        return Some((name, &[Boolean], comparison, truth.into()));
    }
    Some((name, &[Number], comparison, literal.parse().ok().filter(|x: &f32| x.is_finite())?))
}

fn split_while(text: &str, belongs: impl Fn(char) -> bool) -> (&str, &str) {
    let text = text.trim();
    let (head, rest) = text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()));
    (head, rest.trim_start())
}

macro_rules! comparisons {
    ($($method:ident: $comparison:ident $operator:literal),*) => {
        impl NumberId {$(
            #[doc = concat!("Holds while the number is `", $operator, " constant`, exactly.")]
            pub fn $method(self, constant: f32) -> Condition {
                Condition::typed(ParameterKind::Number, self.0, Comparison::$comparison, constant)
            }
        )*}
    };
}

comparisons! {
    greater: Greater ">", greater_or_equal: GreaterOrEqual ">=", less: Less "<",
    less_or_equal: LessOrEqual "<=", equal: Equal "==", not_equal: NotEqual "!="
}

impl BooleanId {
    /// Holds while the Boolean has this value.
    pub fn is(self, value: bool) -> Condition {
        Condition::typed(ParameterKind::Boolean, self.0, Comparison::Equal, value.into())
    }
}

impl From<TriggerId> for Condition {
    fn from(trigger: TriggerId) -> Self {
        Self::typed(ParameterKind::Trigger, trigger.0, Comparison::Equal, 1.0)
    }
}

impl From<&str> for Condition {
    fn from(text: &str) -> Self {
        Self(Form::Text(text.into()))
    }
}
