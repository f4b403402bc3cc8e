//! How each network and each link looks.

use faunarium_base::Result;
use faunarium_core::model::{Color, Model, SpaceKind};
use faunarium_core::state::State;
use glam::Vec2;

use super::Scene;
use super::layout::{Layout, bounds};

/// Quieter than any species' colour.
const USUAL_COLORS: [Color; 4] =
    [[0xa9, 0xb6, 0xc6], [0xe0, 0xb8, 0x7a], [0x8f, 0xd0, 0xb8], [0xd0, 0x9f, 0xc8]];
/// So many links are drawn at full strength. More are fainter, or they would hide everything.
const FEW_LINKS: f32 = 300.0;
/// Between the outermost nodes and the world's edge, in their widths.
const MARGIN: f32 = 1.0;
/// Nodes that are laid out are drawn smaller, so that the links between them show.
const NODE_SIZE: f32 = 0.75;

/// One network as it is drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NetworkLook {
    /// The network's own.
    pub name: String,
    /// That of its links.
    pub color: Color,
    /// From 0 to 1. With 0, it is not drawn.
    pub opacity: f32,
    /// Whether its links have arrows.
    pub is_directed: bool,
    /// The ends of each, as places in [`Scene::sprites`].
    pub links: Vec<[u32; 2]>,
}

impl Scene {
    pub(super) fn add_networks(
        &mut self,
        state: State<'_>,
        model: &Model,
        before: Option<&Scene>,
    ) -> Result<()> {
        if model.networks.is_empty() {
            return Ok(());
        }
        let by_id = SpritesById::of(self);
        for (number, network) in model.networks.iter().enumerate() {
            let ends = |ids: [u64; 2]| Some([by_id.get(ids[0])?, by_id.get(ids[1])?]);
            let links: Vec<[u32; 2]> =
                state.links(&network.name)?.filter_map(|link| ends(link.ends())).collect();
            let opacity = (0.7 * (FEW_LINKS / links.len() as f32).powf(0.35)).clamp(0.12, 0.7);
            self.networks.push(NetworkLook {
                name: network.name.clone(),
                color: network.color.unwrap_or(USUAL_COLORS[number % USUAL_COLORS.len()]),
                opacity: if network.visible { opacity } else { 0.0 },
                is_directed: network.is_directed,
                links,
            });
        }
        if self.space == SpaceKind::None && model.networks.iter().any(|network| network.visible) {
            self.lay_out(before.filter(|before| !before.layout.is_empty()));
        }
        Ok(())
    }

    fn lay_out(&mut self, before: Option<&Scene>) {
        let ids = |scene: &Scene| scene.sprites.iter().map(|sprite| sprite.id).collect::<Vec<_>>();
        self.layout = match before {
            Some(before) if before.networks == self.networks && ids(before) == ids(self) => {
                before.layout.clone()
            }
            _ => {
                let drawn = self.networks.iter().filter(|network| network.opacity > 0.0);
                let links: Vec<[u32; 2]> = drawn.flat_map(|network| network.links.iter().copied()).collect();
                let earlier = before.map(|before| (before, SpritesById::of(before)));
                let place = |id| {
                    earlier.as_ref().and_then(|(before, by_id)| Some(before.layout[by_id.get(id)? as usize]))
                };
                Layout::new(self.sprites.len(), &links)
                    .places(&ids(self).into_iter().map(place).collect::<Vec<_>>())
            }
        };

        let ([low, high], extent) = (bounds(&self.layout), Vec2::from(self.extent));
        let scale = ((extent - 2.0 * MARGIN) / (high - low).max(Vec2::splat(4.0))).min_element();
        for (sprite, &place) in self.sprites.iter_mut().zip(&self.layout) {
            sprite.position = (extent / 2.0 + (place - (low + high) / 2.0) * scale).into();
            sprite.size *= NODE_SIZE;
        }
    }

    /// The line that a link between two points is drawn as. One that goes round an edge is two, of which the
    /// last arrives.
    pub fn link_lines(&self, from: [f32; 2], to: [f32; 2]) -> impl Iterator<Item = [[f32; 2]; 2]> + use<> {
        let (from, to, extent) = (Vec2::from(from), Vec2::from(to), Vec2::from(self.extent));
        let goes_round = (to - from).abs().cmpgt(extent / 2.0) & self.wrapping_axes();
        let way = to - from - Vec2::select(goes_round, extent.copysign(to - from), Vec2::ZERO);
        let to_the_edge = |start: Vec2, way: Vec2| {
            let room = Vec2::select(way.cmpgt(Vec2::ZERO), extent - start, start) / way.abs();
            start + way * room.min_element().clamp(0.0, 1.0)
        };
        let lines = match goes_round.any() {
            true => [Some([from, to_the_edge(from, way)]), Some([to_the_edge(to, -way), to])],
            false => [Some([from, to]), None],
        };
        lines.into_iter().flatten().map(|ends| ends.map(Into::into))
    }

    fn wrapping_axes(&self) -> glam::BVec2 {
        glam::BVec2::splat(self.edges == faunarium_core::model::Edges::Wrap)
    }
}

struct SpritesById(Vec<(u64, u32)>);

impl SpritesById {
    fn of(scene: &Scene) -> Self {
        let mut sorted: Vec<_> = scene.sprites.iter().map(|sprite| sprite.id).zip(0..).collect();
        sorted.sort();
        Self(sorted)
    }

    fn get(&self, id: u64) -> Option<u32> {
        // Where nobody has died, ids have no gaps.
        let guess = self.0.get(id.wrapping_sub(self.0.first()?.0) as usize).filter(|(found, _)| *found == id);
        let search = || self.0.get(self.0.binary_search_by_key(&id, |&(id, _)| id).ok()?);
        guess.or_else(search).map(|&(_, place)| place)
    }
}

/// The corners of an arrowhead `length` long, at the end of a line that stops `short` of its second point.
pub fn arrowhead([from, to]: [[f32; 2]; 2], short: f32, length: f32) -> Option<[[f32; 2]; 3]> {
    let (way, distance) = (Vec2::from(to) - Vec2::from(from)).normalize_and_length();
    let tip = Vec2::from(to) - way * short;
    let (base, side) = (tip - way * length, way.perp() * length * 0.38);
    (distance > short + length).then(|| [tip, base + side, base - side].map(Into::into))
}
