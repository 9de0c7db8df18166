//! Reading the parts that all pack files share: Molang values, scripts and timestamps.

mod defined;
mod expression;
mod options;
mod placeholders;
mod platform;
mod reader;
mod script;
mod spanned;
mod time;

pub use self::defined::{Defined, Faulty};
pub use self::options::ReadOptions;
pub(crate) use self::placeholders::Placeholders;
pub use self::platform::Platform;
pub use self::reader::{Inspector, Reader, Timelines, parse_file};
pub use self::script::Script;
pub(crate) use self::script::strings;
pub use self::spanned::SpannedExpression;
pub use self::time::{seconds, time_hint};
