//! Estimates the memory that a file's definitions will take, before they are made.
//!
//! The figures are in bytes. Each is near what was measured for the costliest thing that
//! such a value can become.

use bedrock_json::Node;

/// An object near the top of a file: a clip, a controller, a geometry or a render controller.
pub(crate) const DEFINITION: usize = 3072;
/// An object one or two levels further down: a bone or a state.
const PART: usize = 288;
/// An item of a list that is not a number: a cube, an entry or a transition.
const ITEM: usize = 192;
/// A member of an object, such as a key of a track.
const MEMBER: usize = 32;
/// A polygon of a `poly_mesh`, with its corners.
const POLYGON: usize = 144;
const EXPRESSION: usize = 288;
/// An operator or a bracket in an expression, with its operand.
const OPERATOR: usize = 56;

/// The footprint of a file, with its text, which diagnostics quote.
pub(crate) fn of_file(root: Node<'_>, is_read: impl Fn(&str) -> bool) -> usize {
    let members = root.members().filter(|member| is_read(member.name)).map(|member| {
        let is_molang = ["animation_controllers", "render_controllers"].contains(&member.name);
        of(member.value, 1, if is_molang { Literals::Molang } else { Literals::Plain })
    });
    root.place().source().text().len() + members.sum::<usize>()
}

/// What the numbers and bare words of a file become.
#[derive(Clone, Copy, PartialEq)]
enum Literals {
    /// Fields of their owner, as in a key or a cube.
    Plain,
    /// Expressions, as in a controller.
    Molang,
}

fn of(node: Node<'_>, depth: usize, literals: Literals) -> usize {
    let items = node.items().map(|item| match of(item, depth + 1, literals) {
        within if item.is_object() => ITEM + within,
        within if item.as_str().is_some_and(|text| !is_number(text)) => ITEM.max(within),
        within => within,
    });
    let members = node.members().map(|member| {
        let polygons = if member.name == "poly_mesh" { polygons(member.value) } else { 0 };
        MEMBER + POLYGON * polygons + of(member.value, depth + 1, literals)
    });
    let own = match (node.as_str(), depth) {
        (Some(text), _) if !is_literal(text) => {
            let is_operator = |byte: &u8| byte.is_ascii_punctuation() && !b"._".contains(byte);
            EXPRESSION + OPERATOR * text.bytes().filter(is_operator).count() + 2 * text.len()
        }
        (_, ..=2) if node.is_object() => DEFINITION,
        _ if literals == Literals::Molang => EXPRESSION,
        (_, 3..=4) if node.is_object() => PART,
        _ => 0,
    };
    own + items.chain(members).sum::<usize>()
}

/// The most polygons that a `poly_mesh` can have. Its lists of numbers cost nothing else.
fn polygons(mesh: Node<'_>) -> usize {
    let length = |key| mesh.get(key).map_or(0, |list| list.items().len());
    length("polys").max(length("positions") / 3)
}

/// A number or a bare word, such as `catmullrom`.
fn is_literal(text: &str) -> bool {
    is_number(text) || text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn is_number(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text).bytes();
    digits.clone().all(|byte| byte.is_ascii_digit() || byte == b'.') && digits.len() > 0
}

#[test]
fn a_polygon_counts_for_no_less_than_it_takes() {
    let footprint = |mesh: &str| {
        let text = format!(r#"{{"geometry.a": {{"bones": [{{"poly_mesh": {mesh}}}]}}}}"#);
        let document =
            bedrock_json::Document::parse(&bedrock_json::Source::new("a", text)).unwrap();
        of_file(document.root(), |_| true)
    };
    let polygon = size_of::<bedrock_anim::geometry::Polygon>();
    for (one, two) in [
        (r#"{"polys": [[]]}"#, r#"{"polys": [[], []]}"#),
        (r#"{"positions": [[], [], []]}"#, r#"{"positions": [[], [], [], [], [], []]}"#),
    ] {
        assert!(footprint(two) - footprint(one) >= polygon, "{two}");
    }
}
