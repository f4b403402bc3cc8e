//! Running a kernel over a layer, a block of cells at a time.
//!
//! Inland cells go row by row, reading their neighbours in place. Those near an edge are gathered.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::IVec2;

use super::program::{Program, Source};
use super::{Draft, Neighbor, Operation, Register, lanes};
use crate::base::memo::Memo;
use crate::base::random::StreamKey;
use crate::base::vectors::with_widest;
use crate::base::{FARTHEST, Stream, ThreadPool};
use crate::world::World;

/// A dozen buffers of so many fit the fastest cache.
const BLOCK: usize = 256;
/// What an unrolled loop takes at each turn.
const STRIDE: usize = 32;

#[derive(Debug)]
pub struct Kernel {
    inland: Program,
    coastal: Program,
    neighbors: Vec<Neighbor>,
    reach: usize,
    draws: bool,
}

impl Kernel {
    /// `fault` marks the cells where the rule would fail or warn.
    pub fn new(Draft { operations, neighbors }: Draft, value: Register, fault: Register) -> Self {
        let reach = neighbors.as_flattened().iter().map(|step| step.abs().max_element()).max().unwrap_or(0);
        Self {
            inland: Program::new(&operations, [value, fault], true),
            coastal: Program::new(&operations, [value, fault], false),
            neighbors,
            reach: reach as usize,
            draws: operations.iter().any(|operation| matches!(operation, Operation::Draw(..))),
        }
    }

    /// Fills `results` with a layer's next values. False if some cell needs Lua, to say what is wrong there.
    pub fn run(
        &self,
        world: &World,
        layer: usize,
        key: StreamKey,
        results: &mut [f64],
        threads: &ThreadPool,
    ) -> bool {
        let has_fault = AtomicBool::new(false);
        threads.for_rows(results, world.geometry().lattice.columns as usize, |first_row, results| {
            let job = Job { kernel: self, world, layer, key };
            if with_widest(
                #[inline(always)]
                || job.run_rows(first_row, results),
            ) {
                has_fault.store(true, Ordering::Relaxed);
            }
        });
        !has_fault.into_inner()
    }
}

struct Job<'a> {
    kernel: &'a Kernel,
    world: &'a World,
    layer: usize,
    key: StreamKey,
}

/// The cells of a block.
#[derive(Clone, Copy)]
enum Cells<'a> {
    /// So many in a row, from the first.
    Run(IVec2, usize),
    Listed(&'a [IVec2]),
}

impl Cells<'_> {
    #[inline(always)]
    fn len(self) -> usize {
        match self {
            Self::Run(_, length) => length,
            Self::Listed(cells) => cells.len(),
        }
    }

    #[inline(always)]
    fn fill<T>(self, out: &mut [T], of_cell: impl Fn(IVec2) -> T) {
        match self {
            Self::Run(first, _) => {
                for (step, out) in out.iter_mut().enumerate() {
                    *out = of_cell(first.with_x(first.x + step as i32));
                }
            }
            Self::Listed(cells) => {
                for (&cell, out) in cells.iter().zip(out) {
                    *out = of_cell(cell);
                }
            }
        }
    }
}

/// A vector that lies across two lines of the cache takes twice as long. So does a load that lies a whole
/// number of pages from a store, which the spare line prevents.
#[repr(align(64))]
struct Buffer([f64; BLOCK + 8]);

/// A program, with the memory that it works in.
struct Machine<'a> {
    program: &'a Program,
    buffers: Vec<Buffer>,
    streams: Vec<Stream>,
    memo: Memo,
}

impl<'a> Machine<'a> {
    fn new(program: &'a Program) -> Self {
        let buffers = program.buffers.iter().map(|&value| Buffer([value; BLOCK + 8])).collect();
        Self { program, buffers, streams: vec![Stream::from_seed(0); BLOCK], memo: Memo::default() }
    }
}

impl Job<'_> {
    /// Says whether any cell has a fault.
    #[inline(always)]
    fn run_rows(&self, first_row: usize, results: &mut [f64]) -> bool {
        let (lattice, reach) = (&self.world.geometry().lattice, self.kernel.reach);
        let (columns, rows) = (lattice.columns as usize, lattice.rows as usize);
        let own = &self.world.layers[self.layer][first_row * columns..];
        let (mut machine, mut coast, mut has_fault) = (Machine::new(&self.kernel.inland), Vec::new(), false);
        for (y, (line, own)) in (first_row..).zip(results.chunks_mut(columns).zip(own.chunks(columns))) {
            let at = |x: usize| IVec2::new(x as i32, y as i32);
            let inland = if y >= reach && y + reach < rows { reach..columns - reach } else { 0..0 };
            coast.extend((0..inland.start).chain(inland.end..columns).map(at));
            for x in inland.clone().step_by(BLOCK) {
                let span = x..inland.end.min(x + BLOCK);
                // A loop's last few turns are slow, so it runs on into the next row, for nothing.
                let can_run_on = (y + reach + 1) * columns + STRIDE <= (rows - 1) * columns;
                let length = if can_run_on { span.len().next_multiple_of(STRIDE) } else { span.len() };
                let cells = Cells::Run(at(x), length);
                has_fault |= self.run_block(&mut machine, cells, &own[span.clone()], &mut line[span]);
            }
        }

        let mut machine = Machine::new(&self.kernel.coastal);
        for cells in coast.chunks(BLOCK) {
            let place = |cell: IVec2| lattice.cell(cell) as usize - first_row * columns;
            let (mut before, mut after) = ([0.0; BLOCK], [0.0; BLOCK]);
            Cells::Listed(cells).fill(&mut before, |cell| own[place(cell)]);
            has_fault |=
                self.run_block(&mut machine, Cells::Listed(cells), &before, &mut after[..cells.len()]);
            cells.iter().zip(after).for_each(|(&cell, value)| results[place(cell)] = value);
        }
        has_fault
    }

    /// `own` is what the cells hold now.
    #[inline(always)]
    fn run_block(
        &self,
        machine: &mut Machine<'_>,
        cells: Cells<'_>,
        own: &[f64],
        results: &mut [f64],
    ) -> bool {
        let Machine { program, buffers, streams, memo } = machine;
        let (geometry, length) = (self.world.geometry(), cells.len());
        let lattice = &geometry.lattice;
        if self.kernel.draws {
            cells.fill(&mut streams[..length], |cell| self.key.stream(lattice.cell(cell).into()));
        }
        for &(operation, target) in &program.steps {
            let (before, rest) = buffers.split_at_mut(target);
            let Some((Buffer(out), after)) = rest.split_first_mut() else { continue };
            let out = &mut out[..length];
            let inputs = Inputs { job: self, program, buffers: [before, after], cells };
            match operation {
                Operation::Constant(value) => out.fill(value),
                Operation::Layer { layer, neighbor } => {
                    let (values, beside) = (&self.world.layers[layer][..], self.beside(neighbor));
                    cells.fill(
                        out,
                        #[inline(always)]
                        |cell| values.get(beside(cell)).map_or(f64::NAN, |&value| value),
                    );
                }
                Operation::Exists { neighbor } => {
                    let beside = self.beside(neighbor);
                    cells.fill(
                        out,
                        #[inline(always)]
                        |cell| lanes::mask(beside(cell) < lattice.cell_count()),
                    );
                }
                Operation::Axis(axis) => cells.fill(out, |cell| geometry.cell_place(cell)[axis]),
                Operation::Id => cells.fill(out, |cell| lattice.cell(cell).into()),
                Operation::Draw(kind, mask) => lanes::draw(kind, out, inputs.read(mask), streams),
                Operation::Unary(kind, a) => lanes::unary(kind, out, inputs.read(a), memo),
                Operation::Binary(kind, [a, b]) => match (program.constants[a], program.constants[b]) {
                    (_, Some(b)) => lanes::binary(kind, out, inputs.read(a), b),
                    (Some(a), _) => lanes::binary(kind, out, a, inputs.read(b)),
                    _ => lanes::binary(kind, out, inputs.read(a), inputs.read(b)),
                },
                Operation::Select([mask, a, b]) => match (program.constants[a], program.constants[b]) {
                    (Some(a), Some(b)) => lanes::select_constant(out, inputs.read(mask), [a, b]),
                    _ => lanes::select(out, [inputs.read(mask), inputs.read(a), inputs.read(b)]),
                },
                Operation::Sum([a, b, c, d, e]) => lanes::sum(
                    out,
                    [inputs.read(a), inputs.read(b), inputs.read(c), inputs.read(d), inputs.read(e)],
                ),
            }
        }

        let inputs = Inputs { job: self, program, buffers: [buffers, &[]], cells };
        let (values, faults) = (inputs.read(program.outputs[0]), inputs.read(program.outputs[1]));
        let (layer, mut all_faults) = (&self.world.blueprint.layers[self.layer], 0);
        for (((result, own), &value), &fault) in results.iter_mut().zip(own).zip(values).zip(faults) {
            let value = layer.bounded(value);
            // As masks, since truths would be packed and unpacked again.
            let is_storable = lanes::mask(value.abs() <= FARTHEST).to_bits();
            all_faults |= lanes::mask(!own.is_nan()).to_bits() & (fault.to_bits() | !is_storable);
            *result = if own.is_nan() { f64::NAN } else { value };
        }
        lanes::is_set(f64::from_bits(all_faults))
    }

    #[inline(always)]
    fn step(&self, from: IVec2, neighbor: usize) -> IVec2 {
        self.kernel.neighbors[neighbor][from.y as usize & 1]
    }

    /// Gives the number of a cell's neighbour, which is past the last if that lies beyond a wall.
    #[inline(always)]
    fn beside(&self, neighbor: usize) -> impl Fn(IVec2) -> usize + use<> {
        let (lattice, steps) = (self.world.geometry().lattice, self.kernel.neighbors[neighbor]);
        let size = IVec2::new(lattice.columns, lattice.rows);
        let period = IVec2::select(lattice.wraps(), size, IVec2::ZERO);
        // No step is as long as the board, and no branch is needed.
        #[inline(always)]
        move |cell| {
            let at = cell + steps[cell.y as usize & 1];
            let at = at + (period & at >> 31) - (period & (size - 1 - at) >> 31);
            if lattice.contains(at) { lattice.cell(at) as usize } else { usize::MAX }
        }
    }
}

/// What an operation can read.
struct Inputs<'a> {
    job: &'a Job<'a>,
    program: &'a Program,
    /// Those before the one that it fills, and those after.
    buffers: [&'a [Buffer]; 2],
    cells: Cells<'a>,
}

impl Inputs<'_> {
    #[inline(always)]
    fn read(&self, register: Register) -> &[f64] {
        let ([before, after], world) = (self.buffers, self.job.world);
        match (self.program.sources[register], self.cells) {
            (Source::Buffer(index), cells) => {
                let buffer = before.get(index).unwrap_or_else(|| &after[index - before.len() - 1]);
                &buffer.0[..cells.len()]
            }
            (Source::Layer { layer, neighbor }, Cells::Run(first, length)) => {
                let start = world.geometry().lattice.cell(first + self.job.step(first, neighbor));
                &world.layers[layer][start as usize..][..length]
            }
            (Source::Layer { .. }, Cells::Listed(_)) => {
                unreachable!("the coastal program gathers its layers")
            }
        }
    }
}
