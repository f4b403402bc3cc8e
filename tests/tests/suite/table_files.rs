//! Tables as people and programs save them, and as the start of a species or a network.
//! tests/outside/tables.py has those that pandas and openpyxl write.

use faunarium::{Options, Session};
use faunarium_tests::{Sketch, Trial};

use crate::assert_says;
use crate::command::{faunarium_in, stdout};

const CLEAN: &str = "site,date,rain,wet\nBodø,2020-03-04,1234.5,true\nSt Ives,2020-03-25,,false\nAlta,2020-12-01,-0.25,true\n";

/// It prints each row.
fn listing(keys: &str, file: impl AsRef<[u8]>) -> Sketch {
    Sketch::new(&format!("rules: rules.lua\ntables: {{ t: {{ file: t.csv, {keys} }} }}"))
        .with("model/t.csv", file)
        .rules(
            "setup = function() for _, row in ipairs(world.tables.t) do
              local cells = {}
              for heading, cell in pairs(row) do
                table.insert(cells, heading .. '=' .. (type(cell) == 'string' and '<' .. cell .. '>' or tostring(cell)))
              end
              print(table.concat(cells, ' '))
            end end",
        )
}

fn listed(keys: &str, file: impl AsRef<[u8]>) -> String {
    listing(keys, file).open_with(Options::new().strict(true)).printed()
}

#[test]
fn an_ordinary_file_gives_the_clean_files_rows() {
    let expected = "date=<2020-03-04> rain=1234.5 site=<Bodø> wet=true; date=<2020-03-25> site=<St Ives> wet=false; \
        date=<2020-12-01> rain=-0.25 site=<Alta> wet=true";
    let dated = |dates: [&str; 3]| {
        CLEAN.replace("2020-03-04", dates[0]).replace("2020-03-25", dates[1]).replace("2020-12-01", dates[2])
    };
    let continental = CLEAN.replace(',', ";").replace('.', ",");
    for file in [
        CLEAN.to_owned(),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', ",,\n"),
        CLEAN.replace('\n', "\n\n,,,\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(",,", ",NA,").replace("true", "TRUE").replace("false", "False"),
        CLEAN.replace("1234.5", "\"1,234.5\"").replace("-0.25", "−0.25"),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        format!("Rain at three sites\nMarch to December, 2020\n\n{CLEAN}"),
        format!("Rain at three sites,,,\n,,,\n{CLEAN}"),
        format!("# from the office\n{CLEAN}# the end\n"),
        format!("sep=;\n{continental}"),
        continental.replace("1234,5", "1.234,5"),
        continental,
        dated(["04/03/2020", "25/03/2020", "01/12/2020"]),
        dated(["3/4/2020", "3/25/2020", "12/1/2020"]),
        dated(["04.03.2020", "25.03.2020", "01.12.2020"]),
        dated(["4 March 2020", "\"Mar 25th, 2020\"", "01-Dec-2020"]),
        dated(["2020/3/4", "2020-03-25 00:00:00", "2020-12-01T00:00:00Z"]),
    ] {
        assert_eq!(listed("", &file), expected, "{file}");
    }
    let wide: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(listed("", wide), expected);
    assert_eq!(listed("", CLEAN.chars().map(|letter| letter as u8).collect::<Vec<_>>()), expected);
}

#[test]
fn headings_are_found_as_other_programs_leave_them() {
    for (file, expected) in [
        ("# a,b\n1,2\n", "a=1 b=2"),
        ("# a b\n1.0e+00 2.0e+00\n", "a=1 b=2"),
        ("#,name\n1,oak\n", "#=1 name=<oak>"),
        (",a\n0,5\n", "a=5 column_1=0"),
        ("\"a\" \"b\"\n\"1\" 5 \"x y\"\n", "a=5 b=<x y> column_1=1"),
        ("site,2019,2020\nhill,1,2\n", "2019=1 2020=2 site=<hill>"),
        ("rain\n1,5\n2\n", "rain=1.5; rain=2"),
        ("\"rain\n(mm)\",\"sun\n(h)\"\n1,2\n3,4\n", "rain\n(mm)=1 sun\n(h)=2; rain\n(mm)=3 sun\n(h)=4"),
        ("nail,n\n2\" long,1\n3\" long,2\n", "n=1 nail=<2\" long>; n=2 nail=<3\" long>"),
        ("a,b\n", ""),
    ] {
        assert_eq!(listed("", file), expected, "{file}");
    }
}

#[test]
fn keys_settle_what_a_file_leaves_open() {
    for (keys, file, expected) in [
        ("dates: day_first", "d\n03/04/2020\n", "d=<2020-04-03>"),
        ("dates: month_first", "d\n03/04/2020\n", "d=<2020-03-04>"),
        ("decimal: point", "a;b\n1.200;1\n", "a=1.2 b=1"),
        ("decimal: comma", "a;b\n1.200;1\n", "a=1200 b=1"),
        ("text: [code, land]", "code,land\n007,NA\n", "code=<007> land=<NA>"),
    ] {
        assert_eq!(listed(keys, file), expected, "{file}");
    }
    assert_says(&listing("", "code\n007\n").open().warned(), &["t.csv:2", "`007`", "text: [code]"]);
}

#[test]
fn a_row_of_totals_gets_a_warning() {
    assert_says(
        &listing("", "site,n\nhill,1\nvale,2\nTotal,3\n").open().warned(),
        &["t.csv:4", "row of totals"],
    );
    assert_eq!(listing("", "part,n\ntotal,1\nsome,2\ntotal,3\n").open().warned(), "");
}

#[test]
fn a_wrong_or_ambiguous_file_is_named_with_its_row_and_cause() {
    for (file, pieces) in [
        (
            "d,n\n01/01/2020,1\n03/04/2020,2\n",
            ["t.csv:3", "may be 2020-04-03 or 2020-03-04", "dates: day_first"],
        ),
        (
            "d,n\n25/03/2020,1\n26/03/2020,1\n03/27/2020,2\n",
            ["t.csv:4", "`03/27/2020`", "if the day comes first"],
        ),
        ("d,n\n2021-02-28,1\n2021-02-29,2\n", ["t.csv:3", "`2021-02-29`", "no date"]),
        (
            "Title\n\na,n\nx,1\n\n\"y\ny\",2\nz,1O\n",
            ["t.csv:8", "`1O` under `n`", "text in a column of numbers"],
        ),
        ("a;b\n1.200;1\n", ["t.csv:2", "may be 1.2 or 1200", "decimal: point"]),
        ("a;b\n1,5;1\n2,5;1\n3.5;1\n", ["t.csv:4", "`3.5`", "another decimal mark"]),
        ("a,b\n1,2\n3,4,5\n6,7\n", ["t.csv:3", "3 cells", "2 headings"]),
        ("a,b\n1,x\n2,\"y\n3,z\n", ["t.csv:3", "quote", "never closed"]),
        ("a,b,a\n1,2,3\n", ["t.csv:1", "two columns", "`a`"]),
        ("1,2\n3,4\n", ["t.csv:1", "no headings", "first row"]),
        ("\n\n", ["scenario.yaml:2", "t.csv", "is empty"]),
        ("PAR1\0\0\0\0PAR1", ["scenario.yaml:2", "t.csv", "cannot be read"]),
        ("II*\0\x08\0\0\0", ["scenario.yaml:2", "GeoTIFF", "not a table"]),
    ] {
        assert_says(&listing("", file).failure(), &pieces);
    }
    let Err(error) =
        listing("", "a,b\n".to_owned() + &"1,2\n".repeat(300_000)).try_open(Options::new().limit("memory=4"))
    else {
        panic!("it opened")
    };
    assert_says(&error, &["t.csv", "need more than 4 MiB"]);
}

/// UTM zone 33 has its meridian, 15 E, at an easting of 500,000, and the equator at a northing of 0.
/// So that point is 450 m east of this corner and 250 m north of it: in the middle of cell (4, 7).
const ON_EARTH: &str = "size: [10, 10], crs: EPSG:32633, corner: [499550, -250], resolution: 100";

fn herd(world: &str, keys: &str, file: &str) -> Sketch {
    Sketch::new(&format!("world: {{ {world} }}\nspecies: {{ deer: {{ file: deer.csv, {keys} }} }}"))
        .species("deer", "state = { name = 'none', mass = 50, tame = false }")
        .with("model/deer.csv", file)
}

fn places(trial: &Trial) -> Vec<[f64; 2]> {
    trial.session.agents().map(|agent| [agent.pos()[0], agent.pos()[1]]).collect()
}

#[test]
fn a_species_starts_with_an_agent_for_each_row() {
    let file = "X,Y,name,mass,tame,age,seen\n1,2,007,61.5,1,4,03/04/2020\n9,0,Bo,,0,0,soon\n";
    let trial = herd("size: [10, 10]", "count: 1", file).open_with(Options::new().strict(true));
    assert_eq!(places(&trial)[..2], [[1.0, 2.0], [9.0, 0.0]]);
    assert_eq!(trial.numbers("mass"), [61.5, 50.0, 50.0]);
    let described = |agent: faunarium::Agent<'_>| {
        format!("{} {} {}", agent.text("name").unwrap(), agent.value("tame").unwrap(), agent.age())
    };
    assert_eq!(
        trial.session.agents().map(described).collect::<Vec<_>>(),
        ["007 true 4", "Bo false 0", "none false 0"]
    );
}

#[test]
fn a_row_that_cannot_be_an_agent_is_named() {
    for (file, pieces) in [
        ("x,y\n1,2\n10,2\n", ["deer.csv:3", "outside the world"]),
        ("x,y\n1,2\n1.5,2\n", ["deer.csv:3", "whole numbers"]),
        ("x,y\n1,2\n1,\n", ["deer.csv:3", "only a part of its place"]),
        ("x,y\nleft,top\n", ["deer.csv:2", "no coordinate"]),
        ("x,mass\n1,2\n", ["scenario.yaml:2", "only one of"]),
        ("name,mass\nAl,1\nBo,heavy\n", ["deer.csv:3", "`heavy` under `mass`"]),
        ("name,tame\nAl,7\n", ["deer.csv:2", "`tame`"]),
    ] {
        assert_says(&herd("size: [10, 10]", "", file).failure(), &pieces);
    }
    for (file, piece) in
        [("name,Mass\nAl,1\n", "did you mean `mass`"), ("lon,lat\n15,0\n", "placed at random")]
    {
        assert_says(&herd("size: [10, 10]", "", file).open().warned(), &[piece]);
    }
}

#[test]
fn a_row_lands_where_its_coordinates_are_on_the_earth() {
    // A thousandth of a degree is 111.3 m east or 110.5 m north there, on a map that is scaled by 0.9996.
    let degrees = "15,0\n15.002,0.003\n";
    let metres = "500000,0\n500222.5,331.6\n";
    // Zone 33 south adds 10,000 km to each northing.
    let southern = "500000,10000000\n500222.5,10000331.6\n";
    for (keys, headings, rows) in [
        ("", "lon,lat", degrees),
        ("", "Longitude,Latitude", degrees),
        ("", "location-long,location-lat", degrees),
        ("", "easting,northing", metres),
        ("", "map_x,map_y", metres),
        ("", "x,y", metres),
        ("", "X,Y", degrees),
        ("crs: EPSG:4326", "x,y", degrees),
        ("crs: EPSG:32733", "x,y", southern),
        ("crs: EPSG:32733", "easting,northing", southern),
    ] {
        let file = format!("{headings}\n{rows}");
        let open = |world: &str| herd(world, keys, &file).open_with(Options::new().strict(true));
        assert_eq!(places(&open(ON_EARTH)), [[4.0, 7.0], [6.0, 4.0]], "{file}");

        let exact = places(&open(&format!("space: continuous, {ON_EARTH}")));
        for (found, expected) in exact.as_flattened().iter().zip([4.5, 7.5, 6.725, 4.184]) {
            crate::assert_near(*found, expected, 0.002);
        }
    }
    assert_eq!(places(&herd(ON_EARTH, "", "x,y\n4,7\n").open()), [[4.0, 7.0]]);
}

#[test]
fn x_and_y_that_fit_both_ways_are_not_guessed() {
    let near_zero = "size: [20, 20], corner: [5, 5], resolution: 1";
    assert_says(&herd(near_zero, "", "x,y\n6,7\n").failure(), &["may be cells or coordinates", "`cell_x`"]);
    assert_eq!(places(&herd(near_zero, "", "cell_x,cell_y\n6,7\n").open()), [[6.0, 7.0]]);
    assert_eq!(places(&herd(near_zero, "", "map_x,map_y\n6.5,7.5\n").open()), [[1.0, 17.0]]);

    let from_zero = "size: [20, 20], corner: [0, 0], resolution: 30";
    assert_eq!(places(&herd(from_zero, "", "x,y\n6,7\n").open()), [[6.0, 7.0]]);
    assert_eq!(places(&herd(from_zero, "", "x,y\n6,7\n100,590\n").open()), [[0.0, 19.0], [3.0, 0.0]]);
}

#[test]
fn rows_that_miss_the_world_are_told_of() {
    let trial = herd(ON_EARTH, "", "name,lon,lat\nAl,15,0\nBo,16,0\nCy,17,0\nDi,NA,NA\n").open();
    assert_eq!(places(&trial).len(), 2);
    assert_says(&trial.warned(), &["deer.csv:3", "outside the world", "2 rows", "deer.csv:5", "at random"]);
    for file in ["lon,lat\n0,15\n", "x,y\n300000,70\n"] {
        assert_says(
            &herd(ON_EARTH, "", file).failure(),
            &["deer.csv:2", "no row lies in the world", "[499550, -250]"],
        );
    }
    assert_says(&herd("size: [9, 9]", "crs: EPSG:4326", "x,y\n1,1\n").failure(), &["no place on the earth"]);
}

#[test]
fn our_own_cells_are_kept_unless_their_points_lie_elsewhere() {
    let file = "x,y,map_x,map_y\n4,7,500000,0\n5,7,500100,0\n";
    assert_eq!(places(&herd(ON_EARTH, "", file).open()), [[4.0, 7.0], [5.0, 7.0]]);
    let shifted = ON_EARTH.replace("499550", "499750");
    assert_eq!(
        places(&herd(&shifted, "", file).open_with(Options::new().strict(true))),
        [[2.0, 7.0], [3.0, 7.0]]
    );
    assert_says(
        &herd(ON_EARTH, "", &file.replace("5,7", "9,9")).open().warned(),
        &["deer.csv:3", "out of date"],
    );
}

#[test]
fn the_agents_that_a_run_writes_start_another() {
    let deer = "state = { word = '', mass = 1, tame = false, way = vec(0, 0), meals = list(), notes = map(), mother = ref() },
        genes = { coat = gene('red', { choices = { 'red', 'grey' }, loci = 1 }) },
        step = function(me)
          me.word, me.mass, me.tame = me.id % 2 == 0 and '=1+1' or '007', math.random(), me:chance(0.5)
          me.way, me.vel, me.mother, me.notes.a = world.random_direction(), vec(0.25, math.random()), me, 'x, y'
          me.coat = { 'red', 'grey' }
          table.insert(me.meals, math.random())
        end";
    let described = |session: &Session| {
        let fields = ["word", "mass", "tame", "way", "meals", "notes", "coat", "coat_alleles"];
        let describe = |agent: faunarium::Agent<'_>| {
            let values = fields.map(|field| agent.value(field));
            format!("{} {:?} {:?} {} {values:?}", agent.species(), agent.pos(), agent.vel(), agent.age())
        };
        session.agents().map(describe).collect::<Vec<_>>()
    };
    for world in [
        format!("space: continuous, {ON_EARTH}"),
        ON_EARTH.into(),
        "space: continuous, size: [9, 9, 9]".into(),
    ] {
        let scenario = |start: &str| {
            format!("world: {{ {world} }}\nspecies: {{ deer: {{ {start} }}, rock: {{ {start} }} }}")
        };
        let sketch = Sketch::new(&scenario("count: 5")).species("deer", deer).species("rock", "");
        let expected = described(&sketch.open().run(2).session);
        for file in ["agents.csv", "agents.parquet"] {
            stdout(&faunarium_in(
                &sketch.path(),
                &["run", ".", "--seed", "1", "--ticks", "2", "--agents", file],
            ));
            sketch.write("again.yaml", &scenario(&format!("file: {file}")));
            let again =
                Session::open(sketch.path().join("again.yaml"), &Options::new().strict(true)).unwrap();
            assert_eq!(described(&again), expected, "{file} in {world}");
        }
    }
}

fn network(species: &str, keys: &str, file: &str) -> Sketch {
    Sketch::new(&format!(
        "species: {{ {species} }}\nnetworks: {{ net: {{ among: node, file: net.csv, {keys} }} }}"
    ))
    .species("node", "state = { name = '' }")
    .species("rock", "")
    .with("model/net.csv", file)
}

fn weights(trial: &Trial) -> String {
    let links = trial.session.state().links("net").unwrap();
    links.map(|link| link.value("weight").unwrap_or_default().to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_gap_or_a_text_among_an_edge_lists_numbers_is_named() {
    for gap in ["", "NA", "NaN"] {
        let file = format!("p,q,weight\na,b,2\nb,c,{gap}\n");
        assert_says(&network("node: ", "", &file).open().warned(), &["net.csv:3", "no `weight`, and gets 0"]);
        let declared =
            network("node: ", "state: { weight: 1 }", &file).open_with(Options::new().strict(true));
        assert_eq!(weights(&declared), "2 1");
    }
    assert_eq!(weights(&network("node: ", "", "1,2,NA\n2,3,5\n").open()), "0 5");
    assert_says(
        &network("node: ", "", "p,q,weight\na,b,2\nb,c,1O\n").failure(),
        &["net.csv:3", "1O", "must be a number"],
    );
}

#[test]
fn a_node_that_is_no_agents_number_is_named() {
    for (species, file, stray) in [
        ("node: { count: 5 }", "1,2\n2,44\n3,1\n", "`44`"),
        ("rock: { count: 50 }, node: { count: 5 }", "51,52\n52,44\n53,51\n", "`44`"),
        ("node: ", "1,2\n2,1O\n3,1\n", "`1O`"),
    ] {
        assert_says(&network(species, "", file).open().warned(), &["net.csv:2", stray, "the file's order"]);
    }
    for (species, file) in [
        ("node: ", "1,2\n2,44\n3,1\n"),
        ("node: { count: 5 }", "0,4\n4,2\n"),
        ("rock: { count: 50 }, node: { count: 5 }", "51,52\n52,55\n"),
        ("node: { count: 3 }", "101,205\n205,330\n"),
        ("node: { agents: [{ name: '1' }, { name: '2' }, { name: '44' }] }", "1,2\n2,44\n"),
    ] {
        assert_eq!(network(species, "", file).open().warned(), "", "{file}");
    }
}

#[test]
fn an_edge_lists_headings_are_no_agents() {
    let count = |keys, file: &str| {
        network("node: ", keys, file).open_with(Options::new().strict(true)).session.agents().count()
    };
    for headings in ["person1,person2", "Animal_A,Animal_B", "id.from,id.to"] {
        assert_eq!(count("", &format!("{headings}\nann,bob\nbob,cy\n")), 3, "{headings}");
    }
    assert_eq!(count("", "person1,person2\nperson3,person4\n"), 4);

    let doubtful = "giver,taker\nann,bob\nbob,cy\n";
    assert_says(
        &network("node: ", "", doubtful).open().warned(),
        &["net.csv:1", "may be headings", "header: true"],
    );
    assert_eq!([count("header: true", doubtful), count("header: false", doubtful)], [3, 5]);
    assert_says(&network("node: ", "", "1O,2\n2,3\n3,1\n").open().warned(), &["net.csv:1", "may be a link"]);
}

#[test]
fn the_links_that_a_run_writes_as_parquet_start_another() {
    let sketch = network("node: { count: 3 }", "", "from,to,weight\n1,3,0.5\n3,2,7\n");
    stdout(&faunarium_in(&sketch.path(), &["run", ".", "--links", "net.parquet"]));
    let again = sketch.open_with(Options::new().strict(true).set("networks.net.file=net.parquet"));
    let ends: Vec<[u64; 2]> = again.session.state().links("net").unwrap().map(|link| link.ends()).collect();
    assert_eq!((ends, weights(&again)), (vec![[1, 3], [3, 2]], "0.5 7".to_owned()));
}

#[test]
fn lines_can_be_skipped() {
    let clean = listed("", "day,temp\n1,2.5\n2,3\n");
    assert_eq!(listed("skip: 2", "Station:,Alta\nHeight:,12\nday,temp\n1,2.5\n2,3\n"), clean);
    assert_eq!(listed("skip: [2, -1]", "day,temp\n,degC\n1,2.5\n2,3\n\nSource: us\n\n"), clean);
    assert_eq!(listed("", "# site,temp\nA1,2.5\n"), "site=<A1> temp=2.5");
    assert_says(&listing("", "day,temp\n,degC\n1,2.5\n2,3\n").failure(), &["skip: [2]"]);
}

#[test]
fn a_code_for_a_gap_is_named_or_warned_of() {
    let file = "day,temp\n1,-999\n2,-3\n";
    assert_eq!(listed("no_data: -999", file), listed("", "day,temp\n1,\n2,-3\n"));
    assert_says(&listed("no_data: []", file), &["temp=-999"]);
    assert_says(&listing("", file).open().warned(), &["-999 under `temp`", "t.csv:2"]);
    assert_says(&listed("", "day,depth\n1,-999\n2,-870\n"), &["depth=-999"]);
}

#[test]
fn any_two_columns_can_be_the_coordinates() {
    let sketch = |keys: &str| {
        let world = "{ size: [4, 4], crs: 'EPSG:32633', corner: [499850, 0], resolution: 100 }";
        Sketch::new(&format!("world: {world}\nspecies: {{ a: {{ file: a.csv, {keys} }} }}"))
            .species("a", "")
            .with("model/a.csv", "GPS Lon,GPS Lat\n15,0.0005\n")
    };
    // The zone's meridian is at 500,000 m, and the point is 55 m north of the equator.
    let trial = sketch("coordinates: [GPS Lon, GPS Lat]").open_with(Options::new().strict(true));
    assert_eq!(trial.session.agents().next().unwrap().pos(), [1.0, 3.0, 0.0]);
    assert_says(&sketch("").open().warned(), &["not by `GPS Lon`", "coordinates:"]);
}
