//! From the graph to instructions: drops what nothing uses, and hands out registers.

use super::graph::{Graph, Node, Operand};
use crate::run::instruction::{Immediates, Instruction, Op};
use crate::run::layout::{Cell, Layout, SINK, ZERO};
use crate::run::routine::Routine;
use crate::run::{handlers, threaded};

/// A branch that costs less than this runs faster than a jump over it.
const WORTH_SKIPPING: u32 = 5;
/// A loop pass spends one more unit of budget for this much cost in its body.
const COST_PER_UNIT: u32 = 128;
/// The scale and offset that leave a number as it is.
const UNCHANGED: Immediates = Immediates::of([1.0, -0.0]);

#[derive(Default)]
pub(super) struct Assembler {
    info: Vec<NodeInfo>,
    /// The starts of the loops around the node being looked at.
    loops: Vec<u32>,
    free: Vec<Cell>,
    code: Vec<Instruction>,
    /// For each instruction, whether none after the next reads its result.
    is_short_lived: Vec<bool>,
    /// How many registers the last program uses.
    pub registers_taken: usize,
}

#[derive(Clone, Copy, Default)]
struct NodeInfo {
    is_live: bool,
    /// The last node that reads this one; 0 for none.
    last_use: u32,
    /// The cost of the live nodes from here to the end.
    cost_onwards: u32,
    register: Cell,
    /// Where it, or else the next live node, lands in the code.
    position: u32,
}

/// The last use of a value that a later pass of a loop reads again.
const FOREVER: u32 = u32::MAX;

impl Assembler {
    pub fn assemble(&mut self, graph: &Graph, layout: &mut Layout) -> Box<[Instruction]> {
        self.info.clear();
        self.info.resize(graph.nodes.len() + 1, NodeInfo::default());
        self.find_uses(graph);
        self.emit(graph, layout);
        for (instruction, after) in self.code.iter_mut().zip(1..) {
            if matches!(instruction.op, Op::SkipUnless | Op::SkipIf | Op::Jump | Op::Pass) {
                instruction.k.0[0] = self.info[instruction.k.0[0] as usize].position;
            }
            if matches!(instruction.op, Op::SkipUnless | Op::SkipIf) {
                instruction.k.0[1] = instruction.k.0[0] - after;
            }
        }
        threaded::thread(&mut self.code, &self.is_short_lived);
        self.code.as_slice().into()
    }

    fn find_uses(&mut self, graph: &Graph) {
        let mut total = 0;
        for (index, node) in graph.nodes.iter().enumerate().rev() {
            let is_live = match node.op {
                Op::SkipUnless | Op::SkipIf => {
                    total - self.info[node.k.0[0] as usize].cost_onwards >= WORTH_SKIPPING
                }
                Op::Store => graph.is_read(node.operands[1]),
                op => self.info[index].last_use != 0 || !yields_only_a_value(op),
            };
            if is_live {
                total += cost(graph, node);
                if node.op == Op::Jump {
                    self.loops.push(node.k.0[0]);
                }
                self.note_uses(node, index as u32);
                if node.op == Op::Pass {
                    self.loops.pop();
                }
            }
            (self.info[index].is_live, self.info[index].cost_onwards) = (is_live, total);
        }
    }

    fn note_uses(&mut self, node: &Node, index: u32) {
        for operand in node.operands {
            if let Operand::Node(used) = operand {
                let outlives_pass = self.loops.last().is_some_and(|&start| used < start);
                let last_use = &mut self.info[used as usize].last_use;
                *last_use = (*last_use).max(if outlives_pass { FOREVER } else { index });
            }
        }
    }

    fn emit(&mut self, graph: &Graph, layout: &mut Layout) {
        self.code.clear();
        self.free.clear();
        self.is_short_lived.clear();
        let (mut taken, mut next_output) = (0, 0);
        for (index, &Node { op, operands, mut k }) in graph.nodes.iter().enumerate() {
            let info = self.info[index];
            self.info[index].position = self.code.len() as u32;
            if !info.is_live {
                continue;
            }
            let [a, b, c] =
                [self.cell(operands[0]), self.cell(operands[1]), self.cell(operands[2])];
            let out = match op {
                Op::Store => b,
                Op::StoreTagged => k.0[0] as Cell,
                _ if info.last_use == 0 => SINK,
                _ => self.free.pop().unwrap_or_else(|| {
                    taken += 1;
                    layout.register(taken - 1)
                }),
            };
            if op == Op::Pass {
                k.0[1] = 1
                    + (info.cost_onwards - self.info[k.0[0] as usize].cost_onwards) / COST_PER_UNIT;
            }
            self.info[index].register = out;
            operands.into_iter().for_each(|operand| self.release(operand, index as u32));
            let writes_output = matches!(op, Op::Output | Op::OutputLessThis);
            let output =
                if writes_output || op == Op::This { next_output } else { Instruction::NO_OUTPUT };
            next_output += u32::from(writes_output);
            if op == Op::Output
                && k == UNCHANGED
                && let is_last_use = self.is_short_lived.last() == Some(&true)
                && let Some(source) = self.just_computed(graph, operands[0])
            {
                source.output = output;
                source.out = if is_last_use { SINK } else { source.out };
            } else {
                let handler = handlers::stop;
                self.code.push(Instruction { op, out, a, b, c, k, output, handler });
                self.is_short_lived.push(false);
            }
        }
        self.info[graph.nodes.len()].position = self.code.len() as u32;
        self.registers_taken = taken;
    }

    /// The last instruction, if it computes `operand` and is free to output it too.
    fn just_computed(&mut self, graph: &Graph, operand: Operand) -> Option<&mut Instruction> {
        let Operand::Node(node) = operand else { return None };
        let [last] = &mut self.code[self.info[node as usize].position as usize..] else {
            return None;
        };
        let is_free = last.op.is_pure() && last.output == Instruction::NO_OUTPUT;
        (is_free && graph.always_runs(node)).then_some(last)
    }

    #[inline]
    fn cell(&self, operand: Operand) -> Cell {
        match operand {
            Operand::Node(node) => self.info[node as usize].register,
            Operand::Cell(cell) => cell as Cell,
            Operand::Constant(_) => ZERO,
        }
    }

    #[inline]
    fn release(&mut self, operand: Operand, user: u32) {
        if let Operand::Node(node) = operand
            && let info = &mut self.info[node as usize]
            && info.last_use == user
        {
            info.last_use = FOREVER;
            self.free.push(info.register);
            if let [is_short_lived] = &mut self.is_short_lived[info.position as usize..] {
                *is_short_lived = true;
            }
        }
    }
}

fn yields_only_a_value(op: Op) -> bool {
    op.is_pure() || matches!(op, Op::Copy | Op::This | Op::Formula | Op::Lookup)
}

fn cost(graph: &Graph, node: &Node) -> u32 {
    match node.op {
        Op::Call => match &graph.routines[node.k.0[0] as usize] {
            Routine::Member(path) | Routine::SetMember(path) => 8 + 8 * path.len() as u32,
            Routine::Query(..) | Routine::Default(..) | Routine::Keyed(_) => 64,
            _ => 16,
        },
        Op::Formula | Op::Lookup | Op::Modulo | Op::Power => 8,
        Op::Sin | Op::Cos | Op::Wrap => 3,
        _ => 1,
    }
}
