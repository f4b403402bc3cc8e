//! Where the trees stand. Each has a plot of its own, so no two overlap.

use glam::DVec2;

use super::{Landscape, ramp};
use crate::base::Vec3;

/// For each kind, its height against `tree_height`, and its radius against its height.
pub const TREE_KINDS: [(&str, f64, f64); 3] =
    [("oak", 0.85, 0.42), ("pine", 1.25, 0.22), ("birch", 1.0, 0.25)];
/// A plot's width, against `tree_height`.
const PLOT: f64 = 0.92;

/// An upright cylinder, as far as scripts are concerned. What is drawn lies within it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tree {
    pub foot: Vec3,
    pub height: f64,
    pub radius: f64,
    /// Among [`TREE_KINDS`].
    pub kind: usize,
    /// From 0 to 1, for what makes it look unlike its neighbours.
    pub lot: f64,
}

impl Tree {
    /// From a point to the nearest part of the tree, which is 0 within it.
    pub fn distance(&self, point: Vec3) -> f64 {
        let across = (point - self.foot).truncate().length() - self.radius;
        DVec2::new(across, point.z - self.foot.z - self.height).max(DVec2::ZERO).length()
    }
}

impl Landscape {
    pub fn plot_width(&self) -> f64 {
        PLOT * self.params.tree_height
    }

    /// From 0 in the open to 1 in a wood.
    pub(super) fn woodedness(&self, at: DVec2) -> f64 {
        let at = at / (17.0 * self.params.tree_height);
        let edge = 1.5 * (0.5 - self.params.trees);
        ramp(edge - 0.1, edge + 0.1, self.noise.at(10, at) + 0.35 * self.noise.at(11, at * 3.1))
    }

    /// The trees whose feet lie within a box: from `low`, up to but not including `high`.
    pub fn trees_within(&self, low: DVec2, high: DVec2) -> impl Iterator<Item = Tree> {
        let [first, last] = [low, high].map(|corner| corner / self.plot_width());
        let rows = (first.y.floor() as i64..=last.y.floor() as i64).filter(|_| self.params.trees > 0.0);
        let plots = rows.flat_map(move |row| {
            // Each row of plots is shifted, or a wood would look like an orchard.
            let shift = self.noise.lot(12, [0, row]).unit();
            ((first.x - shift).floor() as i64..=(last.x - shift).floor() as i64)
                .map(move |column| ([column, row], shift))
        });
        plots.filter_map(|(plot, shift)| self.tree_on(plot, shift)).filter(move |tree| {
            tree.foot.truncate().cmpge(low).all() && tree.foot.truncate().cmplt(high).all()
        })
    }

    /// The trees that come within `radius` of a point.
    pub fn trees_near(&self, point: Vec3, radius: f64) -> impl Iterator<Item = Tree> {
        let reach = radius + self.plot_width() / 2.0;
        self.trees_within(point.truncate() - reach, point.truncate() + reach)
            .filter(move |tree| tree.distance(point) <= radius)
    }

    fn tree_on(&self, plot: [i64; 2], shift: f64) -> Option<Tree> {
        let (mut lot, width) = (self.noise.lot(13, plot), self.plot_width());
        let centre = DVec2::new(plot[0] as f64 + shift + 0.5, plot[1] as f64 + 0.5) * width;
        let draw = lot.unit();
        if draw > 0.9 || draw > 0.07 * self.params.trees + self.woodedness(centre) {
            return None;
        }
        let kind = match self.noise.at(14, centre / (45.0 * width)) + lot.between(-0.3, 0.3) {
            northern if northern > 0.15 => 1,
            _ if lot.chance(0.3) => 2,
            _ => 0,
        };
        let (_, tallness, girth) = TREE_KINDS[kind];
        let height = self.params.tree_height * tallness * lot.between(0.65, 1.2);
        let room = width / 2.0 - girth * height - 0.02 * width;
        let at = centre + DVec2::new(lot.between(-room, room), lot.between(-room, room));
        let foot = at.extend(self.land(at));
        (foot.z > self.params.water + 1.2).then(|| Tree {
            foot,
            height,
            radius: girth * height,
            kind,
            lot: lot.unit(),
        })
    }
}
