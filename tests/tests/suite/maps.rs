//! Layers from files, with cells that have no data, and back out again.

use faunarium_tests::Sketch;

use crate::command::{faunarium_in, stdout};
use crate::{assert_near, assert_says};

const ESRI: &str = "ncols 3\nnrows 2\nxllcorner 500000.5\nyllcorner -20\ncellsize 30\nNODATA_value -9999\n1 2 3\n4 -9999 6\n";
const CELLS: &str = "for y = 0, 1 do for x = 0, 2 do print(world.cell(vec(x, y)).height) end end";

fn mapped(file: &str, contents: impl AsRef<[u8]>, keys: &str, setup: &str) -> Sketch {
    Sketch::new(&format!(
        "world: {{ edges: wall }}\nrules: rules.lua\nlayers: {{ height: {{ file: {file}, {keys} }} }}
metrics: {{ mean: {{ mean: height }}, top: {{ max: height }}, total: {{ sum: height }}, middle: {{ quantile: height, share: 0.5 }} }}"
    ))
    .rules(&format!("functions = {{ double = function(cell) return 2 * cell.height end }}, setup = function() {setup} end"))
    .with(&format!("model/{file}"), contents)
}

fn exported(sketch: &Sketch, file: &str) -> Vec<u8> {
    stdout(&faunarium_in(sketch.root(), &["run", "model", "--ticks=0", &format!("--layer=height={file}")]));
    std::fs::read(sketch.root().join(file)).unwrap()
}

#[test]
fn an_ascii_grid_keeps_its_place_and_its_gap() {
    let sketch = mapped("land.asc", ESRI, "", CELLS);
    let mut trial = sketch.open();
    assert_eq!(trial.printed(), "1; 2; 3; 4; nil; 6");
    assert_eq!(["mean", "top", "middle"].map(|name| trial.metric(name)), [3.2, 6.0, 3.0]);
    assert_eq!(exported(&sketch, "out.asc"), ESRI.as_bytes());
}

#[test]
fn queries_pass_over_cells_with_no_data() {
    let code = "local cells = world.cells()
        print(cells:mean('height'), cells:min('height'), cells:min_by('height').x, cells:max_by('height').x)
        print(cells:where('height', '<', 5):count(), cells:where('height', '~=', 1):count())";
    assert_eq!(mapped("land.asc", ESRI, "", code).open().printed(), "3.2 1 0 2; 4 4");
}

#[test]
fn a_gap_stays_a_gap_as_the_layer_changes() {
    for (keys, total) in
        [("diffuse: 0.5", 16.0), ("regrow: 1, max: 99", 31.0), ("decay: 0.5", 2.0), ("rule: double", 128.0)]
    {
        let mut trial = mapped("land.asc", ESRI, keys, "").open();
        assert_near(trial.run(3).metric("total"), total, 1e-9);
        assert_near(trial.metric("mean"), total / 5.0, 1e-9);
    }
}

#[test]
fn a_gap_survives_a_save() {
    let sketch = mapped("land.asc", ESRI, "diffuse: 0.5", "");
    let (mut trial, path) = (sketch.open(), sketch.root().join("run.fauna"));
    trial.run(2).session.save(&path).unwrap();
    let mut resumed = faunarium::Session::open(&path, &faunarium::Options::new()).unwrap();
    resumed.step().unwrap();
    assert_eq!(resumed.hash(), trial.run(1).session.hash());
}

#[test]
fn a_table_is_read_however_it_was_saved() {
    for text in [
        "1,2.5,3\n4,,6\n",
        "\u{feff}1;2,5;3\r\n4;;6\r\n",
        "1\t2.5\t3\n4\tNaN\t6",
        ",0,1,2\n0,1,2.5,3\n1,4,,6\n",
        "# heights\n1,2.5,3\n4,#N/A,6\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1,2.5,3\n\"2\",4,NA,6\n",
    ] {
        let sketch = mapped("land.csv", text, "", CELLS);
        assert_eq!(sketch.open().printed(), "1; 2.5; 3; 4; nil; 6");
        assert_eq!(exported(&sketch, "out.csv"), b"1,2.5,3\n4,NA,6\n");
    }
}

#[test]
fn a_png_runs_from_min_to_max_and_is_transparent_where_there_is_no_data() {
    let pixels = [[0, 255], [51, 255], [102, 255], [153, 255], [9, 0], [255, 255]];
    let mut png = std::io::Cursor::new(Vec::new());
    image::GrayAlphaImage::from_raw(3, 2, pixels.concat())
        .unwrap()
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    let sketch = mapped("land.png", png.into_inner(), "min: 10, max: 15", CELLS);
    assert_eq!(sketch.open().printed(), "10; 11; 12; 13; nil; 15");
    let written = image::load_from_memory(&exported(&sketch, "out.png")).unwrap().into_luma_alpha8();
    assert_eq!(written.into_raw(), [0, 255, 51, 255, 102, 255, 153, 255, 0, 0, 255, 255]);
}

#[test]
fn a_bad_map_is_named_with_its_line() {
    assert_says(
        &mapped("land.asc", ESRI.replace(" 6\n", "\n"), "", "").failure(),
        &["land.asc:1", "5 values", "3 x 2"],
    );
    assert_says(
        &mapped("land.asc", ESRI.replace(" 6\n", " six\n"), "", "").failure(),
        &["land.asc:8", "`six`"],
    );
    assert_says(&mapped("land.csv", "1,2\n3\n", "", "").failure(), &["land.csv:2", "1 cell"]);
    assert_says(&mapped("land.png", b"\x89PNG\r\n", "", "").failure(), &["land.png", "cannot be read"]);
    let smaller =
        mapped("land.asc", ESRI, "", "").try_open(faunarium::Options::new().set("world.size=[2,2]"));
    assert_says(&smaller.err().unwrap(), &["scenario.yaml:3", "3 x 2"]);
}

#[test]
fn nothing_is_misread_in_silence() {
    assert_eq!(
        mapped("land.csv", "#N/A,2,3\n#N/A,5,6\n", "", CELLS).open().printed(),
        "nil; 2; 3; nil; 5; 6"
    );
    assert_says(&mapped("land.csv", "1,2\n#DIV/0!,4\n", "", "").failure(), &["land.csv:2", "#DIV/0!"]);
    assert_says(&mapped("land.csv", "1.200;2\n3,5;4\n", "", "").failure(), &["land.csv:1", "`1.200`"]);
    let float = ESRI.replacen("-9999", "-3.4e+38", 1).replace("-9999", "-3.3999999521443642e+38");
    assert_eq!(mapped("land.asc", float, "", "").open().metric("mean"), 3.2);
}

#[test]
fn a_picture_does_not_overwrite_a_map() {
    let png = exported(&mapped("land.asc", ESRI, "min: 0, max: 9", ""), "out.png");
    let sketch = mapped("land.png", &png, "", "");
    let output = faunarium_in(&sketch.path(), &["render", ".", "--out", "land.png"]);
    assert_eq!(
        (output.status.code(), std::fs::read(sketch.path().join("land.png")).unwrap()),
        (Some(2), png)
    );
}
