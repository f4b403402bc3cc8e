//! A file of a kind that is not read is called by its name, wherever it is given.

use faunarium_tests::Sketch;

use crate::assert_says;
use crate::command::faunarium_in;

/// Each begins as its format's specification says.
const FILES: [(&str, &[u8], &str); 9] = [
    ("f.tif", b"II*\0\x08\0\0\0", "GeoTIFF"),
    ("f.xlsx", b"PK\x03\x04\x14\0", "Excel"),
    ("f.npy", b"\x93NUMPY\x01\0", "NumPy"),
    ("f.jpg", b"\xFF\xD8\xFF\xE0\0\x10JFIF\0", "JPEG"),
    ("renamed.png", b"\xFF\xD8\xFF\xE0\0\x10JFIF\0", "JPEG"),
    ("f.shp", b"\0\0\x27\x0A\0\0\0\0", "shapefile"),
    ("f.m4a", b"\0\0\0\x1CftypM4A \0\0", "M4A"),
    ("f.csv", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    ("f.txt", b"{\\rtf1\\ansi}", "RTF"),
];

#[test]
fn a_scenario_names_what_it_was_given() {
    for (file, bytes, kind) in FILES {
        for key in [
            "layers: { a: { file: FILE } }",
            "map: { file: FILE }",
            "sounds: { a: FILE }",
            "species: { sheep: { genome: FILE } }",
            "species: { sheep: { look: { image: FILE } } }",
            "species: { sheep: { look: { model: FILE } } }",
        ] {
            let sketch = Sketch::new(&key.replace("FILE", file)).with(&format!("model/{file}"), bytes);
            assert_says(&sketch.failure(), &[file, kind, "scenario.yaml:1"]);
        }
    }
}

#[test]
fn a_command_names_what_it_was_given() {
    for (file, bytes, kind) in FILES {
        let sketch = Sketch::new("import: import.lua")
            .with("model/import.lua", "return importer(function() end)")
            .with("model/e.yaml", format!("scenario: .\nsample: {{ file: {file} }}"))
            .with(&format!("model/{file}"), bytes);
        for arguments in [
            &["run", file][..],
            &["replay", file],
            &["import", ".", file],
            &["sweep", file, "--out", "o"],
            &["sweep", "e.yaml", "--out", "o"],
        ] {
            let output = faunarium_in(&sketch.path(), arguments);
            assert_eq!(output.status.code(), Some(2));
            assert_says(&String::from_utf8_lossy(&output.stderr), &[file, kind]);
        }
    }
}

#[test]
fn other_programs_text_is_named_too() {
    for (file, text, kind) in [
        ("f.txt", "north: 9\nsouth: 0\neast: 9\nwest: 0\nrows: 1\ncols: 3\n1 2 3", "GRASS"),
        ("f.geojson", "{ \"type\": \"FeatureCollection\" }", "GeoJSON"),
    ] {
        let sketch = Sketch::new(&format!("layers: {{ a: {{ file: {file} }} }}"));
        assert_says(&sketch.with(&format!("model/{file}"), text).failure(), &[kind]);
    }
    let sketch = Sketch::new("").with("model/m.nlogo", "to go\n  tick\nend").species("ant", "");
    for (file, kind) in [("m.nlogo", "NetLogo"), ("ant.lua", "Lua script")] {
        assert_says(&String::from_utf8_lossy(&faunarium_in(&sketch.path(), &["run", file]).stderr), &[kind]);
    }
}

#[test]
fn text_that_begins_like_another_format_is_still_text() {
    for heading in ["BMI,age", "PAR1,PAR2", "ID3,ID4"] {
        let sketch = Sketch::new("layers: { a: { file: a.csv } }\nmetrics: { sum: { sum: a } }");
        assert_eq!(sketch.with("model/a.csv", format!("{heading}\n7,2")).open().metric("sum"), 9.0);
    }
}
