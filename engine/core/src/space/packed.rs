//! A species' places, and one of its vec fields, packed for a search that looks at every member.
//!
//! Where a radius takes in much of a species, that is quicker than its buckets, and adds up the field as it goes.

use super::crowd::Crowd;
use super::scan::ScanQuery;
use super::scan::blocks::{BLOCK, Block, add_up_blocks};
use crate::base::Vec3;

#[derive(Clone, Copy, Debug)]
pub struct PackedAgent {
    pub place: Vec3,
    pub vector: Vec3,
}

impl PackedAgent {
    /// It is within no radius.
    pub const ABSENT: Self = Self { place: Vec3::new(f64::NAN, 0.0, 0.0), vector: Vec3::ZERO };
}

#[derive(Debug, Default)]
pub struct Packed {
    blocks: Vec<Block>,
    len: usize,
    /// Whether any vec has had a `z`, as it may even in a flat world.
    has_depth: bool,
}

impl FromIterator<PackedAgent> for Packed {
    fn from_iter<T: IntoIterator<Item = PackedAgent>>(agents: T) -> Self {
        let agents = agents.into_iter();
        let mut packed =
            Self { blocks: Vec::with_capacity(agents.size_hint().0.div_ceil(BLOCK)), ..Self::default() };
        agents.for_each(|agent| packed.push(agent));
        packed
    }
}

impl Packed {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn push(&mut self, agent: PackedAgent) {
        if self.len.is_multiple_of(BLOCK) {
            self.blocks.push(Block::EMPTY);
        }
        self.len += 1;
        self.replace(self.len - 1, agent);
    }

    /// Gives the one that was there.
    #[inline(always)]
    pub fn replace(&mut self, index: usize, agent: PackedAgent) -> PackedAgent {
        let (block, lane) = (&mut self.blocks[index / BLOCK], index % BLOCK);
        let [place, vector] = [&block.places, &block.vectors]
            .map(|axes| Vec3::new(axes[0][lane], axes[1][lane], axes[2][lane]));
        for axis in 0..3 {
            (block.places[axis][lane], block.vectors[axis][lane]) = (agent.place[axis], agent.vector[axis]);
        }
        self.has_depth |= agent.vector.z != 0.0;
        PackedAgent { place, vector }
    }

    /// Adds those whom a query wants to a crowd, without their rows, and gives the sum of their vecs.
    #[inline(always)]
    pub fn add_up(&mut self, query: &ScanQuery, left_out: Option<usize>, crowd: &mut Crowd) -> Vec3 {
        let x_of = |blocks: &mut [Block], index: usize, x| {
            std::mem::replace(&mut blocks[index / BLOCK].places[0][index % BLOCK], x)
        };
        let hidden = left_out.map(|index| (index, x_of(&mut self.blocks, index, f64::NAN)));
        let query = ScanQuery { is_flat: query.is_flat && !self.has_depth, ..*query };
        let sum = add_up_blocks(&query, &self.blocks, crowd);
        hidden.map(|(index, x)| x_of(&mut self.blocks, index, x));
        sum
    }
}
