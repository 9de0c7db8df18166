//! Expressions that every runtime can be given: numbers in, and one number out.

use blockrig::molang::Expression;
use blockrig::molang::syntax::{Kind, Namespace, NodeId};

use super::collect::is_random;

/// It is in lower case with its namespaces in full, which is what the peers run fastest.
pub struct Plain {
    pub text: String,
    /// The distinct names that it reads.
    pub inputs: Vec<String>,
}

impl Plain {
    /// `None` if it has strings, statement lists, query arguments or random numbers, or reads
    /// nothing. An assignment gives its right side. `this`, temps and members become inputs.
    pub fn new(expression: &Expression) -> Option<Self> {
        let span = expression[value(expression, expression.root())?].span();
        let whole = span.range();
        let mut names = Vec::new();
        for node in expression.nodes() {
            let range = node.span().range();
            if range.start < whole.start || range.end > whole.end {
                continue;
            }
            let input = match node.kind() {
                Kind::Number(_) | Kind::Unary(..) | Kind::Binary(..) => continue,
                Kind::Conditional(..) | Kind::Coalesce(..) => continue,
                Kind::Name(name) | Kind::Call(name, _) if name.namespace() == Namespace::Math => {
                    if is_random(expression.path(name)) {
                        return None;
                    }
                    continue;
                }
                Kind::This => "query.this_value".into(),
                Kind::Name(name) => input_name(name.namespace(), expression.path(name))?,
                _ => return None,
            };
            names.push((range.start - whole.start..range.end - whole.start, input));
        }
        names.sort_by_key(|(range, _)| range.start);
        let mut text = expression.lower_case(span).to_owned();
        for (range, input) in names.iter().rev() {
            // A node's span takes in the parentheses around it.
            let spelling = text[range.clone()].trim_matches(['(', ')', ' ']);
            let respelt = text[range.clone()].replace(spelling, input);
            text.replace_range(range.clone(), &respelt);
        }
        let mut inputs: Vec<_> = names.into_iter().map(|(_, input)| input).collect();
        inputs.sort();
        inputs.dedup();
        (!inputs.is_empty()).then_some(Self { text, inputs })
    }
}

/// The node that a lone statement takes its value from.
fn value(expression: &Expression, node: NodeId) -> Option<NodeId> {
    match expression[node].kind() {
        Kind::Block(list, last) => match expression.items(list).chain(last).collect::<Vec<_>>()[..]
        {
            [only] => value(expression, only),
            _ => None,
        },
        Kind::Assign(_, right) | Kind::Return(right) => Some(right),
        _ => Some(node),
    }
}

fn input_name(namespace: Namespace, path: &str) -> Option<String> {
    let namespace = match namespace {
        Namespace::Query => "query",
        Namespace::Variable | Namespace::Temp => "variable",
        Namespace::Context => "context",
        _ => return None,
    };
    Some(format!("{namespace}.{}", path.replace('.', "_")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_numeric_expressions_are_taken() {
        for (text, expected) in [
            (
                "Math.Sin(Q.T) * (v.a.b) - this",
                Some("math.sin(query.t) * (variable.a_b) - query.this_value"),
            ),
            ("v.x = t.y ? 1 : c.z;", Some("variable.y ? 1 : context.z")),
            ("v.x = 1;", None),
            ("v.x = q.a; v.y = q.b;", None),
            ("q.position(1)", None),
            ("q.name == 'a'", None),
            ("q.a * math.random(0, 1)", None),
            ("q.a ? texture.b : texture.c", None),
        ] {
            let plain = Plain::new(&blockrig::molang::parse(text).unwrap());
            assert_eq!(plain.as_ref().map(|plain| &*plain.text), expected, "{text}");
        }
    }
}
