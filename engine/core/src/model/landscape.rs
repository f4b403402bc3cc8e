//! The terrain of an outdoor world, as scripts measure it and a viewer draws it.

pub use crate::landscape::Cover;
use crate::landscape::{self, LandscapeParams, TREE_KINDS};

/// Endless terrain, as functions of a seed. Places are `[x, y]`, and lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landscape(pub(crate) landscape::Landscape);

/// An upright cylinder, as far as scripts are concerned.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tree {
    /// Where its trunk meets the ground.
    pub foot: [f64; 3],
    /// From its foot to its top.
    pub height: f64,
    /// That of its crown.
    pub radius: f64,
    /// A place in [`Tree::kinds`].
    pub kind: usize,
    /// From 0 to 1, for what makes it look unlike its neighbours.
    pub variation: f64,
}

impl Tree {
    /// The name of each kind, and its radius as a share of its height.
    pub fn kinds() -> impl Iterator<Item = (&'static str, f64)> {
        TREE_KINDS.into_iter().map(|(name, _, girth)| (name, girth))
    }

    fn of(tree: landscape::Tree) -> Self {
        let landscape::Tree { foot, height, radius, kind, lot } = tree;
        Self { foot: foot.into(), height, radius, kind, variation: lot }
    }
}

impl Landscape {
    /// `run_seed` decides the terrain unless `params` has a seed of its own.
    pub fn new(params: LandscapeParams, run_seed: u64) -> Self {
        Self(landscape::Landscape::new(params, run_seed))
    }

    /// What it was made from.
    pub fn params(&self) -> &LandscapeParams {
        &self.0.params
    }

    /// The height of the land, which may lie under a lake.
    pub fn land(&self, at: [f64; 2]) -> f64 {
        self.0.land(at.into())
    }

    /// The height of what a falling thing would meet: land or water.
    pub fn ground(&self, at: [f64; 2]) -> f64 {
        self.0.ground(at.into())
    }

    /// How much the land rises in a metre along x, and along y.
    pub fn slope(&self, at: [f64; 2]) -> [f64; 2] {
        self.0.slope(at.into()).into()
    }

    /// What covers the ground, given the land's height and steepness there.
    pub fn cover(&self, at: [f64; 2], land: f64, steepness: f64) -> Cover {
        self.0.cover(at.into(), land, steepness)
    }

    /// The trees whose feet lie within a box: from `low`, up to but not including `high`.
    pub fn trees_within(&self, low: [f64; 2], high: [f64; 2]) -> impl Iterator<Item = Tree> {
        self.0.trees_within(low.into(), high.into()).map(Tree::of)
    }

    /// The trees that come within `radius` of a point.
    pub fn trees_near(&self, point: [f64; 3], radius: f64) -> impl Iterator<Item = Tree> {
        self.0.trees_near(point.into(), radius).map(Tree::of)
    }
}
