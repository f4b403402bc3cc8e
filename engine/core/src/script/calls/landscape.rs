//! The ground's height, and the trees.

use super::finite;
use crate::base::Result;
use crate::landscape::Tree;
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;

/// The work of looking at one plot.
const PLOT_WORK: f64 = 60.0;

lua_calls!(
    fn ground_height(host: &mut Host, world_ref: &mut WorldRef, x: f64, y: f64, z: f64) -> Result<f64> {
        let at = finite("a position", x, y, z)?.truncate();
        host.burn(100)?;
        Ok(world_ref.read()?.landscape().map_or(0.0, |landscape| landscape.ground(at)))
    }

    /// Gives their number, and keeps them for [`tree`], the nearest first.
    fn find_trees(
        host: &mut Host,
        world_ref: &mut WorldRef,
        x: f64,
        y: f64,
        z: f64,
        radius: f64,
    ) -> Result<f64> {
        let point = finite("a position", x, y, z)?;
        host.trees.clear();
        if let Some(landscape) = world_ref.read()?.landscape() {
            let across = 2.0 * radius / landscape.plot_width() + 2.0;
            host.burn((PLOT_WORK * across * across) as usize)?;
            // Beyond this, a number cannot tell one plot from the next.
            if point.abs().max_element() < 1e15 {
                host.trees.extend(landscape.trees_near(point, radius));
            }
            host.trees.sort_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
        }
        Ok(host.trees.len() as f64)
    }

    /// Gives its radius, with its foot and its height.
    fn tree(host: &mut Host, _: &mut WorldRef, number: u32) -> Result<f64> {
        let Tree { foot, height, radius, .. } = host.trees[number as usize];
        host.shared.out = foot.extend(height).into();
        Ok(radius)
    }
);
