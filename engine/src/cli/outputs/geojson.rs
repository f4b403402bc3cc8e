//! `--agents FILE.geojson` and `--tracks`: agents as points, and where they have been as lines.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use faunarium_base::warnings::WarningSink;
use faunarium_base::{AtomicFile, Error, Result, words};
use faunarium_formats::{Cell, CellType, Column};
use serde_json::{Map, Value as Json, json};

use super::names::Taken;
use crate::model::{Edges, Space, SpaceKind};
use crate::state::{AgentTable, Locator};
use crate::{Agent, Session};

/// The points of the living that are kept until they can be written: about 2.4 GB.
const MOST_POINTS: usize = 100_000_000;
/// Degrees are written to nine decimals, which is a tenth of a millimetre.
const STEPS_TO_A_DEGREE: f64 = 1e9;

type Properties = Map<String, Json>;

#[derive(clap::Args)]
pub struct TrackFlags {
    /// Write each agent's track as a line, in GeoJSON
    #[arg(long, value_name = "FILE")]
    tracks: Option<PathBuf>,
    /// Give tracks a point at every Nth tick only
    #[arg(long, value_name = "N", requires = "tracks", value_parser = clap::value_parser!(u64).range(1..))]
    tracks_every: Option<u64>,
}

pub fn is_geojson(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("geojson"))
}

/// Whichever of the two a run writes.
#[derive(Default)]
pub struct GeoJsonFiles {
    points: Option<Points>,
    tracks: Option<Tracks>,
}

impl GeoJsonFiles {
    /// `agents` and `every` are `--agents`, which may name a table instead, and `--agents-every`.
    pub fn open(
        agents: Option<&Path>,
        every: Option<u64>,
        flags: &TrackFlags,
        session: &Session,
        taken: &mut Taken,
        warnings: &WarningSink,
    ) -> Result<Self> {
        let mut files = Self::default();
        if let Some(path) = agents.filter(|path| is_geojson(path)) {
            let file = Collection::open(path, session, taken, warnings)?;
            let table = AgentTable::new(&session.model(), &[], &[])?;
            files.points =
                Some(Points { file, every, chosen: Default::default(), table, last_recorded: None });
        }
        if let Some(path) = &flags.tracks {
            if !is_geojson(path) && path.extension().is_none_or(|extension| extension != "json") {
                return Err(Error::new(format!(
                    "tracks are written as GeoJSON, not as `{}`",
                    path.display()
                ))
                .note(
                    "end its name with .geojson; for a table of places, use --agents with --agents-every",
                ));
            }
            let file = Collection::open(path, session, taken, warnings)?;
            let every = flags.tracks_every.unwrap_or(1);
            files.tracks = Some(Tracks { file, every, living: BTreeMap::new(), points: 0 });
        }
        Ok(files)
    }

    /// Gives the points only these species and fields, as `--agents-species` and `--agents-fields` ask.
    pub fn choosing(mut self, species: &[String], fields: &[String], session: &Session) -> Result<Self> {
        if let Some(points) = &mut self.points {
            points.table = AgentTable::new(&session.model(), species, fields)?;
            points.chosen = [species.to_vec(), fields.to_vec()];
        }
        Ok(self)
    }

    pub fn record(&mut self, session: &Session) -> Result<()> {
        let is_due = |every: u64| session.tick().is_multiple_of(every);
        if let Some(points) = self.points.as_mut().filter(|points| points.every.is_some_and(is_due)) {
            points.record(session)?;
        }
        self.tracks
            .as_mut()
            .filter(|tracks| is_due(tracks.every))
            .map_or(Ok(()), |tracks| tracks.record(session))
    }

    /// A world that is in the middle of a tick adds nothing.
    pub fn finish(&mut self, session: &Session) -> Result<()> {
        let points = self.points.take().map_or(Ok(()), |points| points.finish(session));
        points.and(self.tracks.take().map_or(Ok(()), |tracks| tracks.finish(session)))
    }
}

/// A FeatureCollection, with a feature to a line. Half of one is of no use, so it appears only when whole.
struct Collection {
    path: PathBuf,
    file: AtomicFile,
    writer: BufWriter<File>,
    locator: Locator,
    is_empty: bool,
}

impl Collection {
    fn open(path: &Path, session: &Session, taken: &mut Taken, warnings: &WarningSink) -> Result<Self> {
        if session.model().space.kind == SpaceKind::None {
            return Err(Error::new(format!(
                "`{}` needs places, and this world has no space",
                path.display()
            ))
            .note("write the agents as CSV or Parquet"));
        }
        let locator = session.state().locator()?;
        if !locator.is_on_the_earth() {
            let warning = Error::new(format!("`{}` will not be in longitude and latitude", path.display()));
            warnings.warn(
                &warning.note("the world's system is not known: give it a map that has one, or a `crs`"),
            )?;
        }
        taken.claim(path)?;

        let file = AtomicFile::new(path)?;
        let mut writer = BufWriter::new(file.stream().map_err(|cause| failure(path, &cause))?);
        writer
            .write_all(br#"{"type":"FeatureCollection","features":["#)
            .map_err(|cause| failure(path, &cause))?;
        Ok(Self { path: path.to_owned(), file, writer, locator, is_empty: true })
    }

    fn position(&self, place: [f64; 3]) -> Option<[f64; 2]> {
        let rounded = |degrees: f64| (degrees * STEPS_TO_A_DEGREE).round() / STEPS_TO_A_DEGREE;
        let point = self.locator.locate(place)?;
        Some(if self.locator.is_on_the_earth() { point.map(rounded) } else { point })
    }

    fn add(&mut self, properties: &Json, geometry: &Json) -> Result<()> {
        let separator = if std::mem::take(&mut self.is_empty) { "\n" } else { ",\n" };
        write!(
            self.writer,
            r#"{separator}{{"type":"Feature","properties":{properties},"geometry":{geometry}}}"#
        )
        .map_err(|cause| failure(&self.path, &cause))
    }

    fn close(mut self) -> Result<()> {
        self.writer.flush().map_err(|cause| failure(&self.path, &cause))?;
        drop(self.writer);
        self.file.write(b"\n]}\n")
    }
}

fn failure(path: &Path, cause: &std::io::Error) -> Error {
    Error::io(format!("`{}` could not be written: {cause}", path.display())).while_running()
}

struct Points {
    file: Collection,
    every: Option<u64>,
    /// The species and the fields. An empty list stands for all.
    chosen: [Vec<String>; 2],
    table: AgentTable,
    last_recorded: Option<u64>,
}

impl Points {
    fn record(&mut self, session: &Session) -> Result<()> {
        if self.last_recorded.replace(session.tick()) == Some(session.tick()) {
            return Ok(());
        }
        // If a reload has taken away what was chosen, the rest is still written.
        let (model, [species, fields]) = (session.model(), &self.chosen);
        if let Ok(table) = AgentTable::new(&model, species, fields) {
            self.table = table;
        }
        let mut when = Map::new();
        if self.every.is_some() {
            when.insert("tick".into(), session.tick().into());
            when.extend(
                model.calendar.map(|calendar| ("date".into(), calendar.date_text(session.tick()).into())),
            );
        }

        for (agent, row) in self.table.agents(session.state()).zip(self.table.rows(session.state())) {
            let point =
                self.file.position(agent.pos()).map(|point| json!({ "type": "Point", "coordinates": point }));
            let properties = with_row(when.clone(), &agent, self.table.columns(), row);
            self.file.add(&properties.into(), &point.unwrap_or_default())?;
        }
        Ok(())
    }

    fn finish(mut self, session: &Session) -> Result<()> {
        if session.is_whole() {
            self.record(session)?;
        } else if self.last_recorded.is_none() {
            return Ok(());
        }
        self.file.close()
    }
}

/// Adds an agent's row of the table to its properties, less its empty cells.
fn with_row(mut properties: Properties, agent: &Agent<'_>, columns: &[Column], row: Vec<Cell>) -> Properties {
    for (column, text) in columns.iter().zip(row).filter_map(|(column, cell)| Some((column, cell?))) {
        let value = match (column.kind, column.name.as_str()) {
            (_, "species") => agent.species().into(),
            // A cell flattens a list, and guards a text against spreadsheets.
            (CellType::Text, name) => {
                agent.value(name.trim_start_matches("state.")).unwrap_or_default().json()
            }
            _ => text.parse().unwrap_or_default(),
        };
        let mut name = column.name.clone();
        while properties.contains_key(&name) {
            name.insert_str(0, "state.");
        }
        properties.insert(name, value);
    }
    properties
}

struct Tracks {
    file: Collection,
    every: u64,
    /// By id. A track is written as soon as its agent has gone.
    living: BTreeMap<u64, Track>,
    points: usize,
}

struct Track {
    /// The last that it was.
    species: String,
    first_tick: u64,
    last_tick: u64,
    places: Vec<[f64; 3]>,
}

impl Tracks {
    fn record(&mut self, session: &Session) -> Result<()> {
        let tick = session.tick();
        for agent in session.agents() {
            let new =
                || Track { species: String::new(), first_tick: tick, last_tick: tick, places: Vec::new() };
            let track = self.living.entry(agent.id()).or_insert_with(new);
            if track.places.is_empty() || track.last_tick < tick {
                track.places.push(agent.pos());
                self.points += 1;
            }
            track.last_tick = tick;
            agent.species().clone_into(&mut track.species);
        }
        self.write_ended(&session.model().space, Some(tick))?;

        if self.points > MOST_POINTS {
            let most = words::grouped(MOST_POINTS as u64);
            return Err(Error::new(format!("the tracks of the living have more than {most} points"))
                .note("keep fewer, with --tracks-every N")
                .while_running());
        }
        Ok(())
    }

    /// Those that do not reach a tick, or with none, all.
    fn write_ended(&mut self, space: &Space, tick: Option<u64>) -> Result<()> {
        let ended = self.living.iter().filter(|(_, track)| Some(track.last_tick) != tick);
        for id in ended.map(|(&id, _)| id).collect::<Vec<_>>() {
            let Some(track) = self.living.remove(&id) else { continue };
            self.points -= track.places.len();
            let properties = json!({
                "id": id, "species": track.species, "first_tick": track.first_tick, "last_tick": track.last_tick,
            });
            let geometry = self.geometry(&track.places, space);
            self.file.add(&properties, &geometry)?;
        }
        Ok(())
    }

    /// It breaks where the agent went round an edge.
    fn geometry(&self, places: &[[f64; 3]], space: &Space) -> Json {
        let is_joined = |from: &[f64; 3], to: &[f64; 3]| {
            let is_short = |axis: usize| (to[axis] - from[axis]).abs() <= space.size[axis] / 2.0;
            (0..2).all(|axis| space.axis_edges[axis] != Edges::Wrap || is_short(axis))
        };
        let line = |places: &[[f64; 3]]| {
            let mut line: Vec<[f64; 2]> =
                places.iter().filter_map(|&place| self.file.position(place)).collect();
            // A line must have two points.
            if let [only] = line[..] {
                line.push(only);
            }
            (!line.is_empty()).then_some(line)
        };
        match &places.chunk_by(is_joined).filter_map(line).collect::<Vec<_>>()[..] {
            [] => Json::Null,
            [only] => json!({ "type": "LineString", "coordinates": only }),
            several => json!({ "type": "MultiLineString", "coordinates": several }),
        }
    }

    fn finish(mut self, session: &Session) -> Result<()> {
        let recorded = if session.is_whole() { self.record(session) } else { Ok(()) };
        self.write_ended(&session.model().space, None)?;
        self.file.close().and(recorded)
    }
}
