//! Putting a scenario's agents into the world.

use super::Behavior;
use super::density::Density;
use super::wiring::wire;
use crate::base::random::StreamKey;
use crate::base::{Error, Result, Row, SpeciesId, Stream, Value, Vec3, words};
use crate::schema::{Callback, Draw};
use crate::space::{Edges, Geometry, Occupants, SpaceKind};
use crate::world::{Placement, Region, Single, Target, World};

/// A region of a continuous world is taken to be all obstacle after so many draws have met one.
const MOST_TRIES: usize = 100_000;

/// Places every agent and makes the first links of `networks`. Then it runs each `init`, which can see all that.
pub fn place<'a>(
    world: &mut World,
    behavior: &mut impl Behavior,
    placements: impl Iterator<Item = &'a Placement> + Clone,
    networks: &[usize],
    key: StreamKey,
) -> Result<()> {
    let mut stream = key.stream(0);
    let mut singles = Vec::new();
    // Those with a place of their own go first, so that no random one takes it.
    for has_place in [true, false] {
        for placement in placements.clone() {
            for single in placement.singles.iter().filter(|single| single.at.is_some() == has_place) {
                let place = find_place(world, placement.species, single, &mut stream);
                if place.is_none() && placement.must_fit {
                    require_no_obstacle(world, placement, single)?;
                }
                let row = add(world, placement, place, &mut stream)?;
                singles.extend(row.map(|row| (row, placement.species, single)));
            }
        }
    }
    let mut crowds = Vec::new();
    for placement in placements {
        let mut places =
            Places::new(world.geometry(), placement.region.clone()).weighted(world, placement)?;
        let mut rows = Vec::new();
        for _ in 0..placement.count {
            let place = places.draw(world, placement.species, &mut stream);
            let Some(row) = add(world, placement, place, &mut stream)? else { break };
            rows.push(row);
        }
        crowds.push((placement.species, rows));
    }
    if !networks.is_empty() {
        // A network may go by their values. A copy of the stream draws what `finish_single` will.
        let mut ahead = stream.clone();
        for &(row, species, single) in &singles {
            assign(world, (row, species), single.before_init().chain(single.after_init()), &mut ahead);
        }
        wire(world, networks)?;
    }
    for (row, species, single) in singles {
        finish_single(world, behavior, (row, species), single, &mut stream)?;
    }
    crowds.iter().try_for_each(|(species, rows)| init(world, behavior, *species, rows))
}

/// Places one agent. If there is no room, nothing changes.
pub fn place_one(
    world: &mut World,
    behavior: &mut impl Behavior,
    species: SpeciesId,
    single: &Single,
    stream: &mut Stream,
) -> Result<()> {
    let place = find_place(world, species, single, stream)
        .ok_or_else(|| Error::new("there is no room for another agent there"))?;
    let row = world.spawn(species, place, stream)?;
    finish_single(world, behavior, (row, species), single, stream)
}

fn find_place(world: &World, species: SpeciesId, single: &Single, stream: &mut Stream) -> Option<Vec3> {
    match single.at {
        Some(at) => world.room_for(species, at),
        None => world.random_room_for(species, stream, &mut 0),
    }
}

fn add(
    world: &mut World,
    placement: &Placement,
    place: Option<Vec3>,
    stream: &mut Stream,
) -> Result<Option<Row>> {
    let Some(place) = place else {
        return if placement.must_fit { Err(no_room(world, placement)) } else { Ok(None) };
    };
    let row =
        world.spawn(placement.species, place, stream).map_err(|error| error.at(placement.site.clone()))?;
    assign(world, (row, placement.species), &placement.values, stream);
    Ok(Some(row))
}

fn finish_single(
    world: &mut World,
    behavior: &mut impl Behavior,
    agent: (Row, SpeciesId),
    single: &Single,
    stream: &mut Stream,
) -> Result<()> {
    assign(world, agent, single.before_init(), stream);
    let species = &world.blueprint.species[agent.1];
    if species.has(Callback::Init) && world.agents.species(agent.0) == agent.1 {
        // A copy of the stream draws what is about to be assigned.
        let mut ahead = stream.clone();
        let given = single.after_init().map(|(target, draw)| match *target {
            Target::Field(index) => {
                let field = &species.layout.fields[index];
                (field.name.clone(), field.bounded(draw.sample(&mut ahead)))
            }
            _ => ("vel".to_owned(), draw.sample(&mut ahead)),
        });
        let given = given.collect();
        behavior.init_with_given(world, agent.0, given)?;
    }
    assign(world, agent, single.after_init(), stream);
    Ok(())
}

fn init(world: &mut World, behavior: &mut impl Behavior, species: SpeciesId, rows: &[Row]) -> Result<()> {
    if !world.blueprint.species[species].has(Callback::Init) {
        return Ok(());
    }
    behavior.take_turns(world, Callback::Init, Some(species), rows)
}

/// The values are for a species that an `init` may since have had the agent leave.
fn assign<'a>(
    world: &mut World,
    (row, species): (Row, SpeciesId),
    values: impl IntoIterator<Item = &'a (Target, Draw)>,
    stream: &mut Stream,
) {
    for (target, draw) in values {
        match (*target, draw.sample(stream)) {
            (Target::Field(index), value) => {
                let all = &world.blueprint.species;
                let (field, now) = (&all[species].layout.fields[index], world.agents.species(row));
                if now == species {
                    world.agents.record_mut(row).set(field, field.bounded(value));
                } else if let Some(same) =
                    all[now].layout.field(&field.name).filter(|same| same.kind == field.kind)
                {
                    world.agents.record_mut(row).set(same, same.refitted(value, stream));
                }
            }
            (Target::Velocity, Value::Vec(velocity)) => world.agents.header_mut(row).velocity = velocity,
            (Target::Age, Value::Number(age)) => world.set_age(row, age),
            (Target::Velocity | Target::Age, _) => {}
        }
    }
    world.express(row);
}

fn require_no_obstacle(world: &World, placement: &Placement, single: &Single) -> Result<()> {
    let place = single.at.and_then(|at| world.geometry().place(at));
    let Some(place) = place.filter(|&place| world.is_obstacle(place)) else { return Ok(()) };
    let name = &world.blueprint.species[placement.species].name;
    let [x, y, _] = place.to_array().map(words::number);
    let cell = world.geometry().cell_at(place).unwrap_or(0) as usize;
    let has_no_data = |values: &[f64]| values.get(cell).is_some_and(|value| value.is_nan());
    if world.obstacles().is_some_and(|map| has_no_data(map.values) || has_no_data(map.mask)) {
        return Err(Error::new(format!(
            "`{name}` cannot be placed at [{x}, {y}], which is an obstacle: it has no data"
        ))
        .at(placement.site.clone())
        .note("move it to where the layer that `mask` or `obstacles` names has data"));
    }
    Err(Error::new(format!("`{name}` cannot be placed at [{x}, {y}], which is an obstacle"))
        .at(placement.site.clone())
        .note("move it, or clear that cell of the layer that `obstacles` names"))
}

fn no_room(world: &World, placement: &Placement) -> Error {
    let name = &world.blueprint.species[placement.species].name;
    let placed = words::grouped(world.agents.members(placement.species).len() as u64);
    let advice = match (world.capacity_for(placement.species), world.geometry().capacity) {
        (Some(_), _) => "place fewer, or give them more cells, or raise their `capacity`",
        (None, Some(_)) => "place fewer, or give them more cells, or raise `capacity` under `world`",
        (None, None) if placement.density.is_some() => {
            "its `density` is above 0 in no cell that it may be placed in"
        }
        (None, None) if world.obstacles().is_none() => "its `region` covers none of the world",
        (None, None) => "wherever it may be placed is an obstacle: see `obstacles` and `mask` under `world`",
    };
    Error::new(format!("there is no room for another `{name}` after the first {placed}"))
        .at(placement.site.clone())
        .note(advice)
}

/// Draws places with room from a region.
enum Places {
    Anywhere,
    /// The cells of a board's region that may still have room.
    Cells(Vec<Vec3>),
    Within(Region),
    Weighted(Density),
}

impl Places {
    fn new(geometry: &Geometry, region: Option<Region>) -> Self {
        let Some(region) = region.filter(|_| geometry.kind != SpaceKind::None) else { return Self::Anywhere };
        if !geometry.is_board() {
            return Self::Within(region);
        }
        let (from, to) = match region {
            Region::Box { from, to } => (from, to),
            Region::Shapes(area) => {
                return Self::Cells(area.cells().map(|cell| geometry.place_of(cell)).collect());
            }
            Region::Ball { center, radius } => {
                let mut results = crate::space::SearchResults::default();
                geometry.cells_near(center, radius, &mut results);
                let place = |cell| geometry.place_of(cell);
                return Self::Cells(results.iter().map(|result| place(result.index)).collect());
            }
        };
        let row = |y| (from.x as i32..=to.x as i32).map(move |x| Vec3::new(x.into(), f64::from(y), 0.0));
        Self::Cells((from.y as i32..=to.y as i32).flat_map(row).collect())
    }

    /// The same places, in proportion to the placement's `density` if it has one.
    fn weighted(self, world: &World, placement: &Placement) -> Result<Self> {
        let Some(layer) = placement.density.filter(|_| placement.count > 0) else { return Ok(self) };
        let density = match self {
            Self::Cells(places) => Density::new(world, layer, Some(&places), None),
            Self::Within(region) => Density::new(world, layer, None, Some(region)),
            Self::Anywhere | Self::Weighted(_) => Density::new(world, layer, None, None),
        };
        density.map(Self::Weighted).map_err(|error| error.at(placement.site.clone()))
    }

    fn draw(&mut self, world: &World, species: SpeciesId, stream: &mut Stream) -> Option<Vec3> {
        match self {
            Self::Anywhere => world.random_room_for(species, stream, &mut 0),
            Self::Weighted(density) => density.draw(world, species, stream),
            Self::Cells(cells) => loop {
                let chosen = stream.below(cells.len());
                let place = *cells.get(chosen)?;
                if world.has_room_for(species, place) {
                    return Some(place);
                }
                cells.swap_remove(chosen);
            },
            Self::Within(region) => (0..MOST_TRIES)
                .filter_map(|_| Some(world.above_ground(point_within(world.geometry(), region, stream)?)))
                .find(|&place| !world.is_obstacle(place)),
        }
    }
}

/// The corners or the centre of the region must be in the world.
fn point_within(geometry: &Geometry, region: &Region, stream: &mut Stream) -> Option<Vec3> {
    let mut between =
        |from: Vec3, to: Vec3| Vec3::from_array([0, 1, 2].map(|axis| stream.between(from[axis], to[axis])));
    let point = match *region {
        Region::Shapes(ref area) => area.try_place(geometry, stream)?,
        Region::Box { from, to } => between(from, to),
        Region::Ball { center, radius } => {
            // The ball's box, cut to the walls or to once round the world, is at least half ball.
            let reach = (geometry.period() / 2.0).min(Vec3::splat(radius));
            let reach = if geometry.dimensions() == 3 { reach } else { reach.with_z(0.0) };
            let is_closed = geometry.axes.map(Edges::is_closed).into();
            let corner = |corner| Vec3::select(is_closed, geometry.confine(corner).0, corner);
            let (from, to) = (corner(center - reach), corner(center + reach));
            let mut tries = (0..1000).map(|_| between(from, to));
            tries.find(|point| point.distance(center) <= radius).unwrap_or(center)
        }
    };
    Some(geometry.confine(point).0)
}
