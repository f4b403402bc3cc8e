//! GeoTIFF, resampling, series of maps, masks and densities. `tests/outside/rasters.py` compares with GDAL.

use faunarium::{Options, Session};
use faunarium_tests::{Sketch, Trial};

use crate::{assert_near, assert_says};

/// A file as the TIFF 6.0 and GeoTIFF 1.0 specifications lay it out: 32-bit floats, with a pixel's bands together.
pub struct Tiff {
    /// Each is a number, a type, and the bytes of its values.
    tags: Vec<(u16, u16, Vec<u8>)>,
    data: Vec<u8>,
}

impl Tiff {
    /// Its cells are 100 m wide, from (499800, 300) in UTM zone 33, and -1 is no data.
    pub fn new(columns: usize, bands: &[&[f32]]) -> Self {
        let (cells, count) = (bands[0].len(), bands.len() as u32);
        let samples = (0..cells).flat_map(|cell| bands.iter().map(move |band| band[cell]));
        let data: Vec<u8> = samples.flat_map(f32::to_le_bytes).collect();
        let (rows, length) = ((cells / columns) as u32, data.len() as u32);

        let wholes = [
            (256, columns as u32),
            (257, rows),
            (258, 32),
            (262, 1),
            (273, 8),
            (277, count),
            (279, length),
            (339, 3),
        ];
        let empty = Self { tags: vec![(42113, 2, b"-1\0".into())], data };
        let plain = wholes.into_iter().fold(empty, |tiff, (tag, value)| tiff.whole(tag, value));
        plain.placed([499_800.0, 300.0], 100.0).in_system(32633)
    }

    fn tag(mut self, tag: u16, kind: u16, bytes: impl IntoIterator<Item = u8>) -> Self {
        self.tags.retain(|known| known.0 != tag);
        self.tags.push((tag, kind, bytes.into_iter().collect()));
        self.tags.sort();
        self
    }

    fn whole(self, tag: u16, value: u32) -> Self {
        self.tag(tag, 4, value.to_le_bytes())
    }

    fn doubles(self, tag: u16, values: &[f64]) -> Self {
        self.tag(tag, 12, values.iter().flat_map(|value| value.to_le_bytes()))
    }

    pub fn placed(self, [west, north]: [f64; 2], side: f64) -> Self {
        self.doubles(33550, &[side, side, 0.0]).doubles(33922, &[0.0, 0.0, 0.0, west, north, 0.0])
    }

    pub fn in_system(self, code: u16) -> Self {
        let (model, key) = if code == 4326 { (2, 2048) } else { (1, 3072) };
        let keys = [1, 1, 0, 2, 1024, 0, 1, model, key, 0, 1, code];
        self.tag(34735, 3, keys.into_iter().flat_map(u16::to_le_bytes))
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut file = [&b"II*\0\0\0\0\0"[..], &self.data].concat();
        let mut directory = (self.tags.len() as u16).to_le_bytes().to_vec();
        for (tag, kind, values) in &self.tags {
            let width = match kind {
                3 => 2,
                4 => 4,
                12 => 8,
                _ => 1,
            };
            directory.extend([tag, kind].into_iter().flat_map(|part| part.to_le_bytes()));
            directory.extend((values.len() as u32 / width).to_le_bytes());
            if values.len() <= 4 {
                directory.extend(values.iter().chain(&[0; 4]).take(4));
            } else {
                directory.extend((file.len() as u32).to_le_bytes());
                file.extend(values);
            }
        }
        let start = file.len() as u32;
        file[4..8].copy_from_slice(&start.to_le_bytes());
        [file, directory, vec![0; 4]].concat()
    }
}

/// Four columns and two rows, with one gap.
const LAND: &[f32] = &[1.0, 1.0, 5.0, 7.0, 1.0, 9.0, -1.0, 6.0];

fn sketch(world: &str, keys: &str, map: &Tiff) -> Sketch {
    Sketch::new(&format!("world: {{ {world} }}\nlayers: {{ land: {{ file: a.tif, {keys} }} }}"))
        .with("model/a.tif", map.bytes())
}

/// The layer `land`, with a slash between rows.
fn drawing(session: &Session) -> String {
    let table = session.state().export_layer("land", "a.csv".as_ref()).unwrap();
    String::from_utf8(table).unwrap().trim_end().replace('\n', "/")
}

fn first_cell(session: &Session) -> f64 {
    session.state().layer("land").unwrap()[0]
}

/// The first cell of `land` at this tick and the next few.
fn course(trial: &mut Trial, ticks: usize) -> Vec<f64> {
    let now = first_cell(&trial.session);
    [now].into_iter().chain((0..ticks).map(|_| first_cell(&trial.run(1).session))).collect()
}

/// `N.tif` holds N in its one cell, and so does band N of `all.tif`.
fn series(top: &str, keys: &str) -> Sketch {
    let bands = [[1.0], [2.0], [3.0]];
    let sketch = Sketch::new(&format!("{top}\nlayers: {{ land: {{ {keys} }} }}"))
        .with("model/all.tif", Tiff::new(1, &bands.each_ref().map(|band| &band[..])).bytes());
    bands.iter().fold(sketch, |sketch, band| {
        sketch.with(&format!("model/{}.tif", band[0]), Tiff::new(1, &[band]).bytes())
    })
}

fn places(trial: &Trial) -> Vec<[f64; 2]> {
    trial.session.agents().map(|agent| [agent.pos()[0], agent.pos()[1]]).collect()
}

#[test]
fn a_band_is_read_with_its_gaps_and_what_is_written_reads_the_same() {
    let map = Tiff::new(4, &[&[0.0; 8], LAND]);
    assert_says(&sketch("", "", &map).open().warned(), &["2 bands", "`band: 1`"]);
    let trial = sketch("", "band: 2, no_data: 9", &map).open();
    assert_eq!((drawing(&trial.session), trial.warned()), ("1,1,5,7/1,NA,NA,6".into(), String::new()));

    let written = trial.session.state().export_layer("land", "a.tif".as_ref()).unwrap();
    let again = sketch("", "", &map).with("model/a.tif", written).open();
    assert_eq!(again.session.hash(), trial.session.hash());
    assert_eq!(again.session.model().map_frame, trial.session.model().map_frame);
}

#[test]
fn a_map_gives_the_run_that_its_values_do_wherever_it_lies() {
    let hash = |keys: &str| {
        Sketch::new(&format!("world: {{ size: [2, 1] }}\nlayers: {{ grass: {{ {keys} }} }}\nspecies: {{ sheep: {{ count: 5 }} }}"))
            .with("model/a.asc", "ncols 2\nnrows 1\nxllcorner 7\nyllcorner 9\ncellsize 30\n1 0")
            .with("model/a.prj", "EPSG:32633")
            .with("model/a.csv", "1,0")
            .with("model/a.tif", Tiff::new(2, &[&[1.0, 0.0]]).bytes())
            .open()
            .run(3)
            .session
            .hash()
    };
    assert_eq!(
        ["file: a.asc", "file: a.csv", "file: a.tif"].map(hash),
        [(); 3].map(|()| hash("values: [[1, 0]]"))
    );
}

#[test]
fn each_way_of_resampling_gives_what_its_name_says() {
    let map = Tiff::new(4, &[LAND]);
    for (world, method, cells) in [
        ("resolution: 200", "average", "3,6"),
        ("resolution: 200", "sum", "12,18"),
        ("resolution: 200", "mode", "1,5"),
        ("resolution: 200", "min", "1,5"),
        ("size: [2, 1]", "max", "9,7"),
        ("size: [4, 1], resolution: 50, corner: [500100, 250]", "nearest", "7,7,NA,NA"),
        ("size: [2, 1], corner: [499975, 200]", "bilinear", "4,6.5"),
        ("size: [2, 1], resolution: 50, corner: [500000, 250]", "sum", "1.25,1.25"),
        // This zone differs only in its false northing.
        ("crs: EPSG:32733, size: [2, 1], corner: [500000, 10000200], resolution: 100", "nearest", "5,7"),
    ] {
        let trial = sketch(world, &format!("resample: {method}"), &map).open();
        assert_eq!((drawing(&trial.session), trial.warned()), (cells.into(), String::new()), "{method}");
    }
}

#[test]
fn classes_are_never_blended() {
    let (plain, palette) = (Tiff::new(4, &[LAND]), Tiff::new(4, &[LAND]).whole(262, 3));
    for keys in ["resample: bilinear", "resample: average", "resample: sum", "diffuse: 0.1"] {
        assert_says(&sketch("", keys, &palette).failure(), &["holds classes", "blend"]);
        assert_says(&sketch("", &format!("{keys}, classes: true"), &plain).failure(), &["holds classes"]);
        sketch("", &format!("{keys}, classes: false"), &palette).open();
    }
    for method in ["nearest", "mode"] {
        let trial = sketch("size: [7, 5]", &format!("resample: {method}"), &palette).open();
        let cells = trial.session.state().layer("land").unwrap();
        assert!(cells.iter().all(|&cell| cell.is_nan() || LAND.contains(&(cell as f32))), "{cells:?}");
    }
}

#[test]
fn a_layer_follows_its_maps_by_tick() {
    for (keys, wanted) in [
        ("series: { 0: 1.tif, 2: 2.tif, 3: 3.tif }", [1, 1, 2, 3, 3, 3, 3]),
        ("file: 3.tif, series: { 1: 1.tif }, repeat: 3", [3, 1, 1, 3, 1, 1, 3]),
        ("file: all.tif, every: 2", [1, 1, 2, 2, 3, 3, 3]),
        ("file: all.tif, band: 2, every: 1, repeat: 2", [2, 3, 2, 3, 2, 3, 2]),
        ("file: all.tif, series: { 0: 3, 1: 1, 2: 3, 4: 2.tif }", [3, 1, 3, 3, 2, 2, 2]),
        // Between maps it changes as any layer does.
        ("file: 1.tif, repeat: 3, regrow: 1", [1, 2, 3, 1, 2, 3, 1]),
    ] {
        assert_eq!(course(&mut series("", keys).open(), 6), wanted.map(f64::from), "{keys}");
    }
}

#[test]
fn a_layer_follows_its_maps_by_date() {
    let daily = "calendar: { start: 2020-02-27, tick: 1 day }";
    let dated = "series: { 2019-01-01: 3.tif, 2020-02-01: 1.tif, 2020-03-01: 2.tif }";
    assert_eq!(course(&mut series(daily, dated).open(), 4), [1.0, 1.0, 1.0, 2.0, 2.0]);
    let weekly = "calendar: { start: 2020-01-01, tick: 1 week }";
    assert_eq!(course(&mut series(weekly, "file: all.tif, every: 3 days").open(), 1), [1.0, 3.0]);

    // 1 March is 3 days in, then 365 apart but for the leap year 2024. 1 February is 28 days before it, or 29.
    let yearly = "series: { 2020-02-01: 1.tif, 2020-03-01: 2.tif }, repeat: 1 year";
    let values = course(&mut series(daily, yearly).open(), 1500);
    let changes: Vec<usize> = (1..values.len()).filter(|&tick| values[tick] != values[tick - 1]).collect();
    assert_eq!(changes, [3, 340, 368, 705, 733, 1070, 1098, 1435, 1464]);

    let years = series(daily, "file: 1.tif, series: { 2021: 2.tif, 2022: 3.tif }").open();
    assert_says(&years.warned(), &["ticks, not years"]);
}

#[test]
fn a_series_is_rewound_reloaded_and_resumed_with_its_files_gone() {
    let sketch = series("", "series: { 0: 1.tif, 2: 2.tif, 4: 3.tif }, regrow: 10");
    let mut trial = sketch.open_with(Options::new().seed(1).history(16));
    let hash = trial.run(5).session.hash();
    trial.session.rewind(1).unwrap();
    assert_eq!(course(&mut trial, 4), [11.0, 2.0, 12.0, 3.0, 13.0]);
    assert_eq!(trial.session.hash(), hash);

    trial.session.rewind(3).unwrap();
    std::fs::write(sketch.path().join("3.tif"), Tiff::new(1, &[&[50.0]]).bytes()).unwrap();
    trial.session.reload().unwrap();
    let save = sketch.root().join("run.fauna");
    trial.session.save(&save).unwrap();
    assert_eq!(course(&mut trial, 2), [12.0, 50.0, 60.0]);

    std::fs::remove_dir_all(sketch.path()).unwrap();
    let mut resumed = Session::open(&save, &Options::new()).unwrap();
    (0..2).for_each(|_| resumed.step().unwrap());
    assert_eq!(resumed.hash(), trial.session.hash());
}

#[test]
fn maps_that_are_too_large_to_keep_are_made_again() {
    // Each layer has more than 4,000,000 cells in all.
    let wide = |value: f32| Tiff::new(700, &[&vec![value; 700 * 600]]).bytes();
    let listed: String = (0..10).map(|tick| format!("{tick}: wide{}.tif, ", tick % 2)).collect();
    let from_files = series("", &format!("series: {{ {listed} }}"))
        .with("model/wide0.tif", wide(1.0))
        .with("model/wide1.tif", wide(2.0));
    let from_bands = series("world: { size: [1200, 1200] }", "file: all.tif, every: 1, resample: nearest");

    for (sketch, wanted) in [(from_files, [1.0, 2.0, 1.0]), (from_bands, [1.0, 2.0, 3.0])] {
        let mut trial = sketch.open();
        assert_eq!(course(&mut trial, 2), wanted);
        trial.session.restart(2).unwrap();
        assert!(trial.session.state().layer("land").unwrap().iter().all(|&cell| cell == 1.0));
    }
}

#[test]
fn a_mask_keeps_agents_off_the_cells_with_no_data() {
    // The gaps cut the eastern column off from the west.
    let island = Tiff::new(4, &[&[0.0, 1.0, -1.0, 1.0, 1.0, -1.0, -1.0, 1.0]]);
    for space in ["grid", "hex", "continuous"] {
        let scenario = format!(
            "world: {{ space: {space}, edges: wall, mask: land }}\nlayers: {{ land: {{ file: a.tif }} }}\n\
             species: {{ walker: {{ count: 200 }} }}"
        );
        let mut trial = Sketch::new(&scenario)
            .with("model/a.tif", island.bytes())
            .species("walker", "step = function(me) me:move(world.random_step()) end")
            .open();
        let start = places(&trial);
        for _ in 0..10 {
            let mut cells: Vec<usize> =
                places(&trial).iter().map(|&[x, y]| x.min(3.5) as usize + 4 * y.min(1.5) as usize).collect();
            cells.sort_unstable();
            cells.dedup();
            assert_eq!(cells, [0, 1, 3, 4, 7], "{space}");
            trial.run(1);
        }
        assert_ne!(places(&trial), start);
        assert!(places(&trial).iter().zip(&start).all(|(now, before)| (now[0] < 2.5) == (before[0] < 2.5)));
    }
}

#[test]
fn agents_are_placed_in_proportion_to_a_layer() {
    let count_by_cell = |world: &str, keys: &str| {
        let scenario = format!(
            "world: {{ {world} }}\nlayers: {{ land: {{ file: a.tif }} }}\nspecies: {{ dot: {{ density: land, {keys} }} }}"
        );
        let map = Tiff::new(4, &[&[1.0, 0.0, -1.0, 3.0]]).bytes();
        let all = places(&Sketch::new(&scenario).with("model/a.tif", map).species("dot", "").open());
        [0, 1, 2, 3].map(|cell| all.iter().filter(|place| place[0] as usize == cell).count() as f64)
    };
    for (world, region, share) in [
        ("", "", 0.25),
        ("space: continuous", "", 0.25),
        ("", "region: { from: [1, 0], to: [3, 0] }", 0.0),
        // A third of the last cell weighs as much as the whole of the first.
        ("space: continuous", "region: { from: [0, 0], to: [3.3333, 1] }", 0.5),
        ("space: continuous", "region: { center: [0, 0.5], radius: 0.4 }", 0.25),
        ("space: continuous", "region: { center: [0.5, 0.5], radius: 0.001 }", 1.0),
    ] {
        let [first, bare, gap, last] = count_by_cell(world, &format!("count: 4000, {region}"));
        assert_eq!([bare, gap, first + last], [0.0, 0.0, 4000.0], "{world} {region}");
        assert_near(first / 4000.0, share, 0.03);
    }
    assert_eq!(count_by_cell("capacity: 20", "count: 40"), [20.0, 0.0, 0.0, 20.0]);
}

#[test]
fn mistakes_are_named() {
    let calendar = "calendar: { start: 2020-01-01 }";
    for (top, keys, pieces) in [
        ("", "file: all.tif, band: 4", &["3 bands", "no band 4"][..]),
        ("", "file: 1.tif, every: 2", &["has only one"]),
        ("", "file: 1.tif, legend: { red: 1 }", &["colours of a PNG", "classes: true"]),
        ("", "resample: nearest", &["`resample` goes with `file`"]),
        ("", "series: { 5: 1.tif }", &["no map for the start"]),
        ("", "series: { 0: 1.tif, 9: 2.tif, 4: 3.tif }", &["`4` is not later"]),
        ("", "series: { 0: 1.tif, 9: 4.tif }", &["no file `4.tif`"]),
        ("", "series: { 0: 1.tif, 9: 2.tif }, repeat: 9", &["begin again before the last"]),
        ("", "series: { 2020-01-01: 1.tif }", &["needs a calendar"]),
        ("", "file: all.tif, every: 1 month", &["needs a calendar"]),
        (calendar, "series: { 0: 1.tif, 03/04/2020: 2.tif }", &["2020-04-03", "2020-03-04"]),
        ("", "series: { 0: 1.tif, 9: wide.tif }", &["4 x 2 cells", "resample"]),
        ("", "series: { 0: 1.tif, 9: moved.tif }", &["`1.tif` and `moved.tif` do not line up", "resample"]),
        ("", "series: { 0: 1.tif, 9: south.tif }", &["EPSG:32633 and EPSG:32733", "resample"]),
        ("", "series: { 0: 1.tif, 9: moved.tif }, resample: mode", &["`moved.tif` lies wholly outside"]),
        ("", "file: turned.tif", &["is rotated", "gdalwarp"]),
        ("", "file: lerc.tif", &["compressed with LERC", "gdal_translate"]),
        ("", "file: vast.tif", &["more than 25,000,000 cells", "--limit cells"]),
        ("", "file: deep.tif, every: 1", &["deep.tif"]),
        ("world: { resolution: 0.001 }", "file: 1.tif, resample: mode", &["more than 25,000,000 cells"]),
        ("world: { size: [1, 1], mask: land }", "initial: 1", &["has no `file`", "obstacles"]),
        ("world: { mask: land }", "file: all.tif, every: 1", &["a mask cannot change"]),
        ("world: { mask: lnad }", "file: 1.tif", &["did you mean `land`"]),
        ("species: { sheep: { count: 1, density: land } }", "file: 1.tif, max: 0", &["above 0 in no cell"]),
        ("species: { sheep: { count: 1, density: land } }", "file: 1.tif, max: -2", &["cannot be negative"]),
        (
            "world: { mask: land }\nspecies: { sheep: { agents: [{ at: [2, 1] }] } }",
            "file: wide.tif",
            &["[2, 1]", "no data"],
        ),
    ] {
        let one = || Tiff::new(1, &[&[1.0]]);
        let turned = one().tag(33550, 12, []).doubles(34264, &[1.0; 16]);
        let sketch = series(top, keys)
            .with("model/wide.tif", Tiff::new(4, &[LAND]).bytes())
            .with("model/moved.tif", one().placed([0.0, 0.0], 100.0).bytes())
            .with("model/south.tif", one().in_system(32733).bytes())
            .with("model/turned.tif", turned.bytes())
            .with("model/lerc.tif", one().whole(259, 34887).bytes())
            .with("model/vast.tif", one().whole(256, 4_000_000_000).whole(257, 4_000_000_000).bytes())
            .with("model/deep.tif", one().whole(256, 5000).whole(257, 5000).whole(277, 60_000).bytes());
        assert_says(&sketch.failure(), pieces);
    }
}

/// Four cells of 0 in LZW: a clear, one zero, and then strings of 2, 3, 4, 5 and 1.
fn zeros_in_lzw() -> Tiff {
    let packed = [256, 0, 258, 259, 260, 261, 0].into_iter().fold(0_u64, |bits, code| bits << 9 | code) << 1;
    Tiff { data: packed.to_be_bytes().into(), ..Tiff::new(4, &[&[9.0; 4]]) }.whole(259, 5).whole(279, 8)
}

#[test]
fn lzw_may_use_a_string_as_soon_as_it_is_made() {
    assert_eq!(drawing(&sketch("", "", &zeros_in_lzw()).open().session), "0,0,0,0");
}

#[test]
fn a_damaged_geotiff_is_refused_and_never_panics() {
    let sketch = sketch("", "", &Tiff::new(4, &[LAND]));
    let compressed = sketch.open().session.state().export_layer("land", "a.tif".as_ref()).unwrap();
    let path = sketch.path().join("a.tif");
    let open = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        sketch.try_open(Options::new().limit("cells=10000"))
    };

    for whole in [Tiff::new(4, &[LAND]).bytes(), zeros_in_lzw().bytes(), compressed] {
        // The last bytes are padding, or only say that no other image follows.
        for length in (4..whole.len() - 5).step_by(5) {
            assert_says(&open(&whole[..length]).err().expect("a cut file"), &["a.tif", "damaged"]);
        }
        for index in 0..whole.len() {
            let mut changed = whole.clone();
            changed[index] ^= [0xFF, 0x01, 0x10][index % 3];
            open(&changed).err().inspect(|error| assert_says(error, &["a.tif"]));
        }
    }
}

#[test]
fn a_vacant_cell_is_neither_masked_nor_an_obstacle() {
    let setup = "setup = function()
          world.cell(vec(0, 0)).rock = 1
          local vacant = world.cells():vacant()
          print(vacant:count(), vacant:sum('id'), world.cell(vec(1, 1)):cells():vacant():count())
        end";
    let scenario = "world: { size: [3, 2], edges: wall, mask: land, obstacles: rock }
layers: { land: { file: land.csv }, rock: {} }
rules: rules.lua";
    // That leaves cells 2, 3 and 4.
    let sketch = Sketch::new(scenario).with("model/land.csv", "5,NA,5\n5,5,NA\n").rules(setup);
    assert_eq!(sketch.open().printed(), "3 9 2");
}
