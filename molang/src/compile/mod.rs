//! From trees to bytecode: lowering to a graph, with folding and sharing on the way, then
//! dead-code removal and register allocation.

mod arithmetic;
mod assemble;
mod compiler;
mod context;
mod flow;
mod functions;
mod graph;
mod locals;
mod lower;
mod lowerer;
mod names;
mod part;
mod predicate;
mod unset;
mod values;

pub use compiler::Compiler;
pub use part::Part;
