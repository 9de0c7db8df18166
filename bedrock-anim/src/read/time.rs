//! Timestamps, which files write as keys.

use bedrock_json::{Member, quoted};

use super::reader::Reader;
use crate::codes;

impl Reader<'_> {
    /// The seconds that a key such as `"0.5"` stands for. Any other key is reported and skipped.
    pub fn time(&mut self, member: Member<'_>) -> Option<f32> {
        let time = seconds(member.name);
        if time.is_none() {
            let warning = member
                .key
                .diagnostic(codes::BAD_TIME, format!("{} is not a time", quoted(member.name)));
            self.report(warning.with_hint(time_hint(member.name)));
        } else if time < Some(0.0) {
            let message = format!("the time {} is before the clip starts", quoted(member.name));
            self.report(member.key.diagnostic(codes::DOUBTFUL_TIME, message));
        }
        time
    }
}

/// The finite number that a key spells.
pub fn seconds(key: &str) -> Option<f32> {
    key.trim().parse().ok().filter(|time: &f32| time.is_finite())
}

/// How to write a key that [`seconds`] refuses.
pub fn time_hint(key: &str) -> String {
    match seconds(&key.replace(',', ".")) {
        Some(time) => format!("it has a decimal comma; write \"{time}\""),
        None => "write a decimal number, such as \"0.5\"".into(),
    }
}
