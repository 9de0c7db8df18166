//! Most changes of a byte only break the JSON. These change one value, and so get past the parser.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

const AWKWARD: &str = r#"0 -1 0.5 1e-40 3e38 -3e38 1e99 4294967296 true null [] {} [1] [3e38,3e38,3e38]
    "" "0" "-1" "1e38" "1e-40" "é" "this" "default" "catmullrom" "step" "bezier" "hold_on_last_frame"
    "q.anim_time*3e38" "math.random(-1,2)" "v.a=v.a+1;" "1/q.is_moving" "q.is_baby?'a':v.b.c"
    "loop(9,{v.a=v.a*9+1;q.is_moving?break;});" {"0":1,"0.001":-3e38} [{"y":9},{"x":"this"}]
    {"pre":3e38,"post":-3e38,"lerp_mode":"catmullrom"} {"vector":[1,2,3],"easing":"easeInElastic"}
    {"vector":[1,2,3],"easing":"step","easingArgs":[0]}"#;

/// The spans of the strings and numbers.
fn scalars(text: &[u8]) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut at = 0;
    while let [first, rest @ ..] = &text[at..] {
        let length = match first {
            b'"' => rest.iter().position(|&byte| byte == b'"').map(|inside| inside + 2),
            b'-' | b'0'..=b'9' => {
                rest.iter().position(|byte| !b"0123456789.e".contains(byte)).map(|more| more + 1)
            }
            _ => None,
        };
        spans.extend(length.map(|length| at..at + length));
        at += length.unwrap_or(1);
    }
    spans
}

/// Replaces a string or number by another from the input or by an awkward value, or else leaves the
/// change to libFuzzer.
pub fn mutate_json(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut hasher = DefaultHasher::new();
    let mut below = |limit: usize| {
        seed.hash(&mut hasher);
        hasher.finish() as usize % limit
    };
    let spans = scalars(&data[..size]);
    if spans.is_empty() || below(3) == 0 {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    let awkward = Vec::from_iter(AWKWARD.split_whitespace().map(str::as_bytes));
    let value = match below(2) {
        0 => awkward[below(awkward.len())],
        _ => &data[spans[below(spans.len())].clone()],
    };
    let old = &spans[below(spans.len())];
    let changed = [&data[..old.start], value, &data[old.end..size]].concat();
    let size = changed.len().min(max_size);
    data[..size].copy_from_slice(&changed[..size]);
    size
}
