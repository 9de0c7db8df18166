//! One spelling for JSON objects that differ only in their layout and the order of their keys.

use std::fmt::Write;

use bedrock_json::{Diagnostic, Member, Node, Value};

const MAX_DEPTH: usize = 64;

/// An object of these members, with sorted keys and no spaces.
pub(super) fn object<'d>(members: impl Iterator<Item = Member<'d>>) -> Result<String, Diagnostic> {
    let mut text = String::new();
    write_object(members.collect(), 0, &mut text)?;
    Ok(text)
}

fn write_object(
    mut members: Vec<Member<'_>>,
    depth: usize,
    text: &mut String,
) -> Result<(), Diagnostic> {
    members.sort_by_key(|member| member.name);
    text.push('{');
    for (position, member) in members.into_iter().enumerate() {
        text.extend((position > 0).then_some(','));
        write_string(member.name, text);
        text.push(':');
        write_value(member.value, depth + 1, text)?;
    }
    text.push('}');
    Ok(())
}

fn write_value(node: Node<'_>, depth: usize, text: &mut String) -> Result<(), Diagnostic> {
    if depth > MAX_DEPTH {
        let message = format!("the fields of a condition nest at most {MAX_DEPTH} deep");
        return Err(node.diagnostic(bedrock_json::codes::LIMIT, message));
    }
    match node.value() {
        Value::Null => text.push_str("null"),
        Value::Bool(flag) => _ = write!(text, "{flag}"),
        Value::Number(number) => {
            node.f32()?;
            // The sum turns -0 into 0. Only `Debug` gives a tiny number an exponent.
            text.push_str(format!("{:?}", number + 0.0).trim_end_matches(".0"));
        }
        Value::String(string) => write_string(string, text),
        Value::Array(items) => {
            text.push('[');
            for (position, item) in items.enumerate() {
                text.extend((position > 0).then_some(','));
                write_value(item, depth + 1, text)?;
            }
            text.push(']');
        }
        Value::Object(members) => write_object(members.collect(), depth, text)?,
    }
    Ok(())
}

fn write_string(string: &str, text: &mut String) {
    text.push('"');
    for character in string.chars() {
        match character {
            '"' | '\\' => text.extend(['\\', character]),
            '\0'..' ' => _ = write!(text, "\\u{:04x}", u32::from(character)),
            _ => text.push(character),
        }
    }
    text.push('"');
}
