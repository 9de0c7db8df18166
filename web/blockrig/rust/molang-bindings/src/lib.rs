//! The calls behind `blockrig/molang`. `src/molang.ts` wraps them, and has the documentation.

mod compiler;
mod host;
mod language;
mod problem;
mod state;
