//! Trimming a list of operations to what is needed, and giving each result a buffer.

use super::operation::TRUE;
use super::{Binary, Operation, Register, Unary, lanes};

/// Where the values of a register are.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    Buffer(usize),
    /// Inland, a layer is read in place.
    Layer {
        layer: usize,
        neighbor: usize,
    },
}

#[derive(Debug, Default)]
pub struct Program {
    /// Each with the buffer that it fills.
    pub steps: Vec<(Operation, usize)>,
    /// By register.
    pub sources: Vec<Source>,
    /// By register too, for those that are the same in every cell.
    pub constants: Vec<Option<f64>>,
    /// What each buffer holds to begin with.
    pub buffers: Vec<f64>,
    /// The value, and the mask of cells where the rule would fail or warn.
    pub outputs: [Register; 2],
}

impl Program {
    /// Inland, every neighbour exists.
    pub fn new(operations: &[Operation], outputs: [Register; 2], is_inland: bool) -> Self {
        let (mut operations, outputs) = folded(operations, outputs, is_inland);
        let uses = use_counts(&operations, outputs);
        join_additions(&mut operations, &uses);
        let mut uses = use_counts(&operations, outputs);

        let mut program = Self { outputs, ..Self::default() };
        let mut free = Vec::new();
        for (register, &operation) in operations.iter().enumerate() {
            let source = match operation {
                _ if uses[register] == 0 => Source::Buffer(usize::MAX),
                Operation::Layer { layer, neighbor } if is_inland => Source::Layer { layer, neighbor },
                Operation::Constant(value) => Source::Buffer(program.add_buffer(value)),
                _ => {
                    let buffer = free.pop().unwrap_or_else(|| program.add_buffer(0.0));
                    program.steps.push((operation, buffer));
                    for operand in operation.operands() {
                        uses[operand] -= 1;
                        let is_spent =
                            uses[operand] == 0 && !matches!(operations[operand], Operation::Constant(_));
                        if let (true, Source::Buffer(spent)) = (is_spent, program.sources[operand]) {
                            free.push(spent);
                        }
                    }
                    Source::Buffer(buffer)
                }
            };
            program.sources.push(source);
            program.constants.push(if let Operation::Constant(value) = operation {
                Some(value)
            } else {
                None
            });
        }
        program
    }

    fn add_buffer(&mut self, value: f64) -> usize {
        self.buffers.push(value);
        self.buffers.len() - 1
    }
}

/// Leaves out what constant masks decide, and keeps each constant once.
fn folded(
    operations: &[Operation],
    outputs: [Register; 2],
    is_inland: bool,
) -> (Vec<Operation>, [Register; 2]) {
    let (mut kept, mut renamed) = (Vec::<Operation>::new(), Vec::<Register>::new());
    let mut constants = std::collections::HashMap::new();
    for mut operation in operations.iter().copied() {
        operation.operands_mut().iter_mut().for_each(|operand| *operand = renamed[*operand]);
        let known = |register: Register| match kept[register] {
            Operation::Constant(mask) => Some(lanes::is_set(mask)),
            _ => None,
        };
        let same = match operation {
            Operation::Select([mask, within, outside]) => {
                known(mask).map(|holds| if holds { within } else { outside })
            }
            Operation::Binary(logic @ (Binary::And | Binary::Or), [a, b]) => {
                let decided =
                    |a, b| known(a).map(|holds| if holds == (logic == Binary::And) { b } else { a });
                decided(a, b).or(decided(b, a))
            }
            _ => None,
        };
        let operation = match operation {
            Operation::Select([mask, within, outside])
                if let Operation::Unary(Unary::Not, opposite) = kept[mask] =>
            {
                Operation::Select([opposite, outside, within])
            }
            Operation::Exists { .. } if is_inland => Operation::Constant(TRUE),
            Operation::Unary(Unary::Not, mask) => {
                known(mask).map_or(operation, |holds| Operation::Constant(lanes::mask(!holds)))
            }
            Operation::Binary(kind, [a, b]) => match (kept[a], kept[b]) {
                (Operation::Constant(a), Operation::Constant(b)) => {
                    let mut result = [0.0];
                    lanes::binary(kind, &mut result, a, b);
                    Operation::Constant(result[0])
                }
                _ => operation,
            },
            _ => operation,
        };
        let mut keep = || {
            kept.push(operation);
            kept.len() - 1
        };
        renamed.push(match (same, operation) {
            (Some(same), _) => same,
            (_, Operation::Constant(value)) => *constants.entry(value.to_bits()).or_insert_with(keep),
            _ => keep(),
        });
    }
    (kept, outputs.map(|output| renamed[output]))
}

/// 0 for what is not needed. A draw always is, since it moves the stream on.
fn use_counts(operations: &[Operation], outputs: [Register; 2]) -> Vec<usize> {
    let mut uses = vec![0; operations.len()];
    outputs.into_iter().for_each(|output| uses[output] += 1);
    for (register, operation) in operations.iter().enumerate().rev() {
        uses[register] += usize::from(matches!(operation, Operation::Draw(..)));
        if uses[register] > 0 {
            operation.operands().into_iter().for_each(|operand| uses[operand] += 1);
        }
    }
    uses
}

/// Four additions in a row take one pass.
fn join_additions(operations: &mut [Operation], uses: &[usize]) {
    for register in 0..operations.len() {
        let addition = |register: Register| match operations[register] {
            Operation::Binary(Binary::Add, operands) => Some(operands),
            _ => None,
        };
        if let Some([first_four, e]) = addition(register)
            && let Some([first_three, d]) = addition(first_four).filter(|_| uses[first_four] == 1)
            && let Some([first_two, c]) = addition(first_three).filter(|_| uses[first_three] == 1)
            && let Some([a, b]) = addition(first_two).filter(|_| uses[first_two] == 1)
        {
            operations[register] = Operation::Sum([a, b, c, d, e]);
        }
    }
}
