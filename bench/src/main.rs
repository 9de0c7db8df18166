//! Whole-system benchmarks beside peer runtimes.

fn main() {}
