//! From trees to bytecode: lowering to a graph, with folding and sharing on the way, then
//! dead-code removal and register allocation.

mod arithmetic;
mod arrow;
mod assemble;
mod compiler;
mod context;
mod flow;
mod functions;
mod graph;
mod imports;
mod locals;
mod lower;
mod lowerer;
mod members;
mod module;
mod names;
mod part;
mod predicate;
mod relocation;
mod sharing;
mod unset;
mod values;

pub use compiler::Compiler;
pub use module::{Module, ModuleBuilder};
pub use part::Part;
