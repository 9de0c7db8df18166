//! The module behind `blockrig/molang`. `src/molang.ts` wraps it, and has the documentation.

mod compiler;
mod host;
mod problem;
mod state;
