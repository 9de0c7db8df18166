//! Finds the Molang in a pack's files.

use blockrig::json::{Document, Node, Value};
use blockrig::molang::syntax::{Kind, Namespace};
use blockrig::molang::{self, Expression};
use blockrig::{Files, Source};
use rustc_hash::FxHashSet;

const FOLDERS: [&str; 5] =
    ["animations", "animation_controllers", "attachables", "entity", "render_controllers"];

/// The distinct expressions that are not constant, in the order of the files. Any string that
/// parses and reads an input is one: names and settings do neither.
pub fn in_pack(files: &Files) -> Vec<Expression> {
    let mut expressions = Vec::new();
    for path in files.paths().filter(|path| path.split('/').any(|part| FOLDERS.contains(&part))) {
        let source = files.read(path).map(|bytes| Source::from_bytes(path, bytes));
        if let Ok(document) = source.and_then(|source| Document::parse(&source)) {
            visit(document.root(), &mut expressions);
        }
    }
    let mut seen = FxHashSet::default();
    expressions
        .retain(|expression| varies(expression) && seen.insert(expression.text().to_owned()));
    expressions
}

fn visit(node: Node<'_>, expressions: &mut Vec<Expression>) {
    match node.value() {
        Value::String(text) => expressions.extend(molang::parse(text)),
        Value::Object(members) => members.for_each(|member| visit(member.value, expressions)),
        Value::Array(items) => match unbroken_script(node) {
            Some(script) => expressions.push(script),
            None => items.for_each(|item| visit(item, expressions)),
        },
        _ => {}
    }
}

/// Lines that parse only when they are joined, as where a block spans several.
fn unbroken_script(array: Node<'_>) -> Option<Expression> {
    let lines: Vec<_> = array.items().map(Node::as_str).collect::<Option<_>>()?;
    let is_broken = lines.iter().any(|line| molang::parse(line).is_err());
    is_broken.then(|| molang::parse(&lines.join("\n")).ok())?
}

fn varies(expression: &Expression) -> bool {
    expression.nodes().any(|node| match node.kind() {
        Kind::This => true,
        Kind::Name(name) | Kind::Call(name, _) => match name.namespace() {
            Namespace::Math => is_random(expression.path(name)),
            namespace => !matches!(namespace, Namespace::Resource | Namespace::Array),
        },
        _ => false,
    })
}

pub(super) fn is_random(function: &str) -> bool {
    function.starts_with("random") || function.starts_with("die_roll")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_constants_and_repeats_are_passed_over() {
        let json = r#"{"a": ["q.a", "1 + 2", "geometry.pig", "animation.pig.walk", "q.a"],
            "b": ["q.b ? {", "v.c = 1;", "};"], "c": {"d": "math.random(0, 1)"}}"#;
        let expressions = in_pack(&Files::from_iter([("entity/pig.json", json)]));
        let texts: Vec<_> = expressions.iter().map(Expression::text).collect();
        assert_eq!(texts, ["q.a", "q.b ? {\nv.c = 1;\n};", "math.random(0, 1)"]);
    }
}
