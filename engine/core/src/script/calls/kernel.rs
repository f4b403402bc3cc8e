//! Putting a kernel together. Each call that adds an operation gives its register.

use glam::IVec2;

use super::maths::UNARY;
use crate::base::Result;
use crate::kernel::{Binary, Draw, Operation, Unary};
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;

lua_calls!(
    fn kernel_constant(host: &mut Host, _: &mut WorldRef, value: f64) -> Result<f64> {
        add(host, Operation::Constant(value))
    }

    fn kernel_mask(host: &mut Host, _: &mut WorldRef, holds: u32) -> Result<f64> {
        add(host, Operation::Constant(f64::from_bits(u64::from(holds).wrapping_neg())))
    }

    fn kernel_layer(host: &mut Host, _: &mut WorldRef, layer: u32, neighbor: u32) -> Result<f64> {
        add(host, Operation::Layer { layer: layer as usize, neighbor: neighbor as usize })
    }

    fn kernel_exists(host: &mut Host, _: &mut WorldRef, neighbor: u32) -> Result<f64> {
        add(host, Operation::Exists { neighbor: neighbor as usize })
    }

    /// The cell's x, y or id.
    fn kernel_place(host: &mut Host, _: &mut WorldRef, part: u32) -> Result<f64> {
        add(host, if part < 2 { Operation::Axis(part as usize) } else { Operation::Id })
    }

    /// A whole number below `count`; or with 0, a fraction; or with -1, a normal draw.
    fn kernel_draw(host: &mut Host, _: &mut WorldRef, count: f64, mask: u32) -> Result<f64> {
        let kind = match count {
            0.0 => Draw::Unit,
            -1.0 => Draw::Normal,
            _ => Draw::Below(count as usize),
        };
        add(host, Operation::Draw(kind, mask as usize))
    }

    /// One of [`Unary::NAMED`], or after those, of [`UNARY`].
    fn kernel_unary(host: &mut Host, _: &mut WorldRef, kind: u32, a: u32) -> Result<f64> {
        let called = || Unary::Call(UNARY[kind as usize - Unary::NAMED.len()].1);
        let kind = Unary::NAMED.get(kind as usize).map_or_else(called, |named| named.1);
        add(host, Operation::Unary(kind, a as usize))
    }

    fn kernel_binary(host: &mut Host, _: &mut WorldRef, kind: u32, a: u32, b: u32) -> Result<f64> {
        add(host, Operation::Binary(Binary::NAMED[kind as usize].1, [a as usize, b as usize]))
    }

    fn kernel_select(host: &mut Host, _: &mut WorldRef, mask: u32, within: u32, outside: u32) -> Result<f64> {
        add(host, Operation::Select([mask, within, outside].map(|register| register as usize)))
    }

    /// Gives how many cells lie within a radius, or 0 if a kernel cannot reach them. Beside it goes the first's
    /// number. A negative radius asks for the cells next to the centre.
    fn kernel_neighbors(host: &mut Host, world_ref: &mut WorldRef, radius: f64) -> Result<f64> {
        let radius = (radius >= 0.0).then_some(radius);
        let neighbors = host.draft.add_neighbors(world_ref.read()?.geometry(), radius).unwrap_or_default();
        host.shared.out[0] = neighbors.start as f64;
        Ok(neighbors.len() as f64)
    }

    /// The number of the neighbour that is so many columns and rows away, or -1 if a kernel cannot reach it.
    fn kernel_neighbor(host: &mut Host, world_ref: &mut WorldRef, x: f64, y: f64) -> Result<f64> {
        let step = IVec2::new((x as i16).into(), (y as i16).into());
        Ok(host.draft.add_neighbor(world_ref.read()?.geometry(), step).map_or(-1.0, |number| number as f64))
    }
);

fn add(host: &mut Host, operation: Operation) -> Result<f64> {
    Ok(host.draft.add(operation) as f64)
}
