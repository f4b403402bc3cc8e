//! Maps as NumPy, pandas, R, GDAL and spreadsheets write them. Each is read rightly, or gets a warning.

use faunarium::Options;
use faunarium_tests::{Sketch, Trial};

use crate::assert_says;

fn sketch(file: &str, contents: impl AsRef<[u8]>, keys: &str) -> Sketch {
    Sketch::new(&format!("layers: {{ land: {{ file: {file}, {keys} }} }}"))
        .with(&format!("model/{file}"), contents)
}

fn exported(trial: &Trial, layer: &str, file: &str) -> String {
    String::from_utf8(trial.session.state().export_layer(layer, file.as_ref()).unwrap()).unwrap()
}

/// The cells, with a slash between rows, and the warnings.
fn read(file: &str, contents: impl AsRef<[u8]>, keys: &str) -> (String, String) {
    let trial = sketch(file, contents, keys).open();
    (exported(&trial, "land", "a.csv").trim_end().replace('\n', "/"), trial.warned())
}

fn grid(header: &str, cells: &str) -> String {
    format!("ncols 2\nnrows 2\n{header}\n{cells}\n")
}

fn png(colors: &[[u8; 3]]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = image::RgbImage::from_raw(colors.len() as u32, 1, colors.concat()).unwrap();
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn each_programs_usual_table_is_read_with_no_warning() {
    for (writer, text) in [
        ("savetxt", "7.000000000000000000e+00 2.500000000000000000e+00 3.0e+00\n4.0e+00 nan 6.0e+00\n"),
        ("savetxt with a header and a width", "# height in m\n  7.0   2.5   3.0\n  4.0   nan   6.0\n"),
        ("to_csv", ",0,1,2\n0,7.0,2.5,3.0\n1,4.0,,6.0\n"),
        ("to_csv with names", "a,b,c\n7,2.5,3\n4,<NA>,6\n"),
        ("write.table", "\"V1\" \"V2\" \"V3\"\n\"1\" 7 2.5 3\n\"2\" 4 NA 6\n"),
        ("write.table with commas", "\"V1\",\"V2\",\"V3\"\n\"north\",7,2.5,3\n\"south\",4,NA,6\n"),
        ("write.table with no quotes", "V1\tV2\tV3\n1\t7\t2.5\t3\n2\t4\tNA\t6\n"),
        ("savetxt with a footer", "7,2.5,3\n4,nan,6\n# the end\n"),
        ("to_csv with an index", "row,0,1,2\n0,7,2.5,3\n1,4,,6\n"),
        ("to_csv with named rows", ",0,1,2\nnorth,7,2.5,3\nsouth,4,,6\n"),
        ("write.csv with numbers as names", "\"\",\"10\",\"20\",\"30\"\n\"5\",7,2.5,3\n\"15\",4,NA,6\n"),
        ("write.csv2", "\"\";\"V1\";\"V2\";\"V3\"\n\"1\";7;2,5;3\n\"2\";4;NA;6\n"),
        ("a title over the middle column", ",Heights,\n7,2.5,3\n4,,6\n"),
    ] {
        assert_eq!(read("m.csv", text, ""), ("7,2.5,3/4,NA,6".into(), String::new()), "{writer}");
    }
    assert_eq!(read("m.csv", "TRUE,FALSE\nFalse,True\n", "").0, "1,0/0,1");
    assert_eq!(read("m.csv", "mean height\n1,5\n2\n", "").0, "1.5/2");
    assert_eq!(read("m.csv", "7,2\n\"\",\"\"\n5,4\n", "").0, "7,2/NA,NA/5,4");
}

#[test]
fn numbered_headings_and_rows_get_a_warning_that_a_key_settles() {
    for (text, key, without_labels) in [
        ("0,1,2\n5,5,5\n5,5,5\n", "header", "5,5,5/5,5,5"),
        ("0,1,2\n0,1,2\n3,4,5\n", "header", "0,1,2/3,4,5"),
        ("\"1\",\"2\"\n8,3\n", "header", "8,3"),
        ("0,8,3\n1,9,4\n", "row_names", "8,3/9,4"),
        ("id,a,b\n1,8,3\n2,9,4\n3,5,5\n", "row_names", "8,3/9,4/5,5"),
    ] {
        let (as_released, warned) = read("m.csv", text, "");
        assert_says(&warned, &["m.csv:", &format!("`{key}: true`")]);
        assert_eq!(read("m.csv", text, &format!("{key}: true")), (without_labels.into(), String::new()));
        assert_eq!(read("m.csv", text, &format!("{key}: false")), (as_released, String::new()));
    }
    let coordinates = ",15.0,45.0\n75.0,8,3\n45.0,9,4\n";
    assert_says(&read("m.csv", coordinates, "").1, &["`header: true`", "`row_names: true`"]);
    assert_eq!(read("m.csv", coordinates, "header: true"), ("8,3/9,4".into(), String::new()));
    for slope in ["0,1,2\n0,1,2\n", "0,0\n1,1\n2,2\n", "1,2,3,4\n5,6,7,8\n"] {
        assert_eq!(read("m.csv", slope, "").1, "");
    }
}

#[test]
fn a_table_that_could_mean_another_map_gets_a_warning() {
    for (text, cells, warning) in [
        ("7,2,3,\n4,5,6,\n", "7,2,3,NA/4,5,6,NA", "ends in a separator"),
        (";7;2\n;4;5\n", "NA,7,2/NA,4,5", "begins with a separator"),
        (",\n7,2\n,\n", "7,2", "leaves out 2 empty rows"),
        ("a,b\n,\n7,2\n", "7,2", "leaves out 1 empty row"),
        ("inf,inf\n7,2\n", "7,2", "left out as headings"),
        ("\"1,200\",\"3,400\"\n7,2\n", "7,2", "left out as headings"),
        ("1,200\t35\n7\t2\n", "1.2,35/7,2", "may mean 1200"),
        ("1.200;35\n7;2\n", "1.2,35/7,2", "may mean 1200"),
        ("NA,NA\n", "NA,NA", "no cell of"),
        ("7,-9999\n", "7,-9999", "`no_data: -9999`"),
        ("x,y,z\n5,5,9\n", "5,5,9", "list of points"),
        ("15 45 9\n45 45 8\n15 15 7\n45 15 6\n", "15,45,9/45,45,8/15,15,7/45,15,6", "list of points"),
    ] {
        let (found, warned) = read("m.csv", text, "");
        assert_eq!(found, cells);
        assert_says(&warned, &[warning]);
    }
    assert_eq!(read("m.csv", "a,b\n7,\n4,\n", ""), ("7,NA/4,NA".into(), String::new()));
    assert_eq!(read("m.csv", "7,-9999\n", "no_data: -9999"), ("7,NA".into(), String::new()));
    assert_says(&read("m.csv", "0.5,255\n", "max: 1").1, &["255 becomes 1", "`max`"]);
    assert_says(&read("m.csv", "7,2\n", "initial: 3").1, &["`initial` has no effect"]);
}

#[test]
fn a_grid_that_names_no_marker_has_the_formats_own() {
    assert_eq!(read("m.asc", grid("cellsize 1", "1 2\n3 -9999"), ""), ("1,2/3,NA".into(), String::new()));
    assert_eq!(read("m.asc", grid("NODATA_value 0", "0 2\n3 -9999"), "").0, "NA,2/3,-9999");
    assert_eq!(read("m.asc", grid("NODATA_value nan", "nan 2\n3 NA"), "").0, "NA,2/3,NA");
    // The nearest 32-bit float to the marker.
    assert_eq!(read("m.asc", grid("NODATA_value -99.9", "1 2\n3 -99.90000152587890625"), "").0, "1,2/3,NA");
    assert_says(&read("m.asc", grid("cellsize 1", "1 2\n3 -3.4028235e+38"), "").1, &["no_data"]);
}

#[test]
fn grids_that_do_not_line_up_are_named() {
    let warned = |header: &str| {
        Sketch::new("layers: { land: { file: land.asc }, table: { file: t.csv }, rain: { file: rain.asc } }")
            .with("model/land.asc", grid("xllcorner 600\nyllcorner 900\ncellsize 30", "1 2\n3 4"))
            .with("model/t.csv", "5,6\n7,8")
            .with("model/rain.asc", grid(header, "1 2\n3 4"))
            .open()
            .warned()
    };
    assert_eq!(warned("xllcenter 615\nyllcenter 915.00001\ndx 30\ndy 30"), "");
    let shifted = warned("xllcenter 600\nyllcenter 900\ncellsize 30");
    assert_says(&shifted, &["`land.asc` and `rain.asc`", "(600, 900) and (585, 885)"]);
    assert!(!shifted.contains("sizes"));
    assert_says(&warned("xllcorner 600\nyllcorner 900\ncellsize 1000"), &["sizes are 30 and 1000"]);
}

#[test]
fn every_layer_is_exported_where_the_worlds_map_lies() {
    let place = "xllcorner 600\nyllcorner 900\ncellsize 30";
    let trial = Sketch::new("layers: { made: , table: { file: t.csv }, land: { file: land.asc } }")
        .with("model/land.asc", grid(place, "1 2\n3 4"))
        .with("model/t.csv", "5,6\n7,8")
        .open();
    for layer in ["made", "table"] {
        assert_says(&exported(&trial, layer, "a.asc"), &[place]);
    }
}

#[test]
fn colours_are_classes_by_a_legend_and_otherwise_get_a_warning() {
    let classes = png(&[[255, 0, 0], [0, 255, 0], [0, 0, 255]]);
    assert_says(&read("m.png", &classes, "").1, &["merged", "#ff0000 and #00ff00", "legend"]);
    let legend = "legend: { red: 1, '#00ff00': 20, blue: }";
    assert_eq!(read("m.png", &classes, legend), ("1,20,NA".into(), String::new()));
    assert_says(&sketch("m.png", &classes, "legend: { red: 1 }").failure(), &["#00ff00", "[1, 0]"]);

    assert_says(&read("m.png", png(&[[68, 1, 84], [33, 145, 140], [253, 231, 37]]), "").1, &["in colour"]);
    assert_eq!(
        read("m.png", png(&[[0; 3], [3; 3], [255; 3]]), "max: 255"),
        ("0,3,255".into(), String::new())
    );
}

#[test]
fn a_map_of_the_wrong_size_gets_advice_that_fits() {
    let refusal = |text: &str, size: &str| {
        sketch("m.csv", text, "").try_open(Options::new().set(&format!("world.size={size}"))).err().unwrap()
    };
    assert_says(&refusal("7,2,3\n4,5,6", "[2, 3]"), &["[width, height]"]);
    assert_says(&refusal("0,1,2\n4,5,6", "[3, 1]"), &["`header: true`"]);
    let two = Sketch::new("layers: { a: { file: a.csv }, b: { file: b.csv } }");
    let report = two.with("model/a.csv", "7,2").with("model/b.csv", "7,2,9,9").failure().to_string();
    assert!(report.contains("the size of `a.csv`") && !report.contains("leave out"), "{report}");
}
