//! What a kernel can do. A mask is a number whose bits are all ones or all zeros.

use super::Register;

pub const TRUE: f64 = f64::from_bits(u64::MAX);

#[derive(Clone, Copy, Debug)]
pub enum Operation {
    Constant(f64),
    /// NaN where there is no data, or no cell.
    Layer {
        layer: usize,
        neighbor: usize,
    },
    /// Whether a neighbour lies within the walls.
    Exists {
        neighbor: usize,
    },
    /// The cell's x or y.
    Axis(usize),
    Id,
    /// Only cells within the mask draw.
    Draw(Draw, Register),
    Unary(Unary, Register),
    Binary(Binary, [Register; 2]),
    /// A mask, the value within it, and the value outside.
    Select([Register; 3]),
    /// Added from the left.
    Sum([Register; 5]),
}

#[derive(Clone, Copy, Debug)]
pub enum Draw {
    Unit,
    Below(usize),
    Normal,
}

#[derive(Clone, Copy, Debug)]
pub enum Unary {
    Negate,
    Abs,
    Floor,
    Ceil,
    Sqrt,
    Not,
    Call(fn(f64) -> f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    And,
    Or,
}

impl Unary {
    pub const NAMED: [(&str, Self); 6] = [
        ("negate", Self::Negate),
        ("abs", Self::Abs),
        ("floor", Self::Floor),
        ("ceil", Self::Ceil),
        ("sqrt", Self::Sqrt),
        ("not", Self::Not),
    ];
}

impl Binary {
    pub const NAMED: [(&str, Self); 12] = [
        ("+", Self::Add),
        ("-", Self::Subtract),
        ("*", Self::Multiply),
        ("/", Self::Divide),
        ("^", Self::Power),
        ("min", Self::Min),
        ("max", Self::Max),
        ("<", Self::Less),
        ("<=", Self::AtMost),
        ("==", Self::Equal),
        ("and", Self::And),
        ("or", Self::Or),
    ];
}

impl Operation {
    pub fn operands_mut(&mut self) -> &mut [Register] {
        match self {
            Self::Draw(_, operand) | Self::Unary(_, operand) => std::slice::from_mut(operand),
            Self::Binary(_, operands) => operands,
            Self::Select(operands) => operands,
            Self::Sum(operands) => operands,
            _ => &mut [],
        }
    }

    pub fn operands(mut self) -> Vec<Register> {
        self.operands_mut().to_vec()
    }
}
