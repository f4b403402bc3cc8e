//! Sounds, images, 3D models and importers are read before they are called sound.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use faunarium_tests::Sketch;
use serde_json::json;

use crate::assert_says;
use crate::command::faunarium_in;

/// 16-bit silence at 8,000 samples a second.
fn wav(channels: u16, frames: u32) -> Vec<u8> {
    let (frame, size) = (2 * channels, 2 * u32::from(channels) * frames);
    let format = [&1u16.to_le_bytes()[..], &channels.to_le_bytes(), &8000u32.to_le_bytes()].concat();
    let rates =
        [&(8000 * u32::from(frame)).to_le_bytes()[..], &frame.to_le_bytes(), &16u16.to_le_bytes()].concat();
    let header = [&b"RIFF"[..], &(36 + size).to_le_bytes(), b"WAVEfmt \x10\0\0\0", &format, &rates].concat();
    [&header[..], b"data", &size.to_le_bytes(), &vec![0; size as usize]].concat()
}

fn check(sketch: &Sketch) -> (Option<i32>, String) {
    let output = faunarium_in(&sketch.path(), &["check", "."]);
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into())
}

#[test]
fn check_refuses_a_sound_that_cannot_be_played() {
    let with = |bytes: &[u8]| Sketch::new("sounds: { quack: q.wav }").with("model/q.wav", bytes);
    assert_eq!(check(&with(&wav(2, 20_000))), (Some(0), String::new()));
    for (bytes, cause) in [
        (&b"RIFF is all that there is to it"[..], "damaged"),
        (b"OggS and no more", "damaged"),
        (b"ID3 and no more", "damaged"),
        (&wav(1, 20_000)[..30_000], "cut short"),
        (&wav(1, 0), "empty"),
        (&wav(4, 100), "two channels"),
        (b"RIFF\x04\0\0\0WEBPVP8 ", "WebP"),
    ] {
        let (code, report) = check(&with(bytes));
        assert_eq!(code, Some(2), "{cause}");
        assert_says(&report, &["q.wav", "scenario.yaml:1", cause]);
    }
    assert_says(&with(b"RIFF").open().warned(), &["q.wav"]);
}

#[test]
fn check_reads_the_importer() {
    let sketch = Sketch::new("import: import.lua");
    assert_says(&check(&sketch).1, &["no script `import.lua`"]);
    for (script, cause) in
        [("return importer(", "import.lua:1"), ("return {}", "does not return an importer")]
    {
        sketch.write("import.lua", script);
        assert_says(&check(&sketch).1, &["error", cause]);
    }
}

#[test]
fn check_reads_the_images_of_a_script_by_itself() {
    let sketch = Sketch::new("").species("ant", "look = { image = 'a.svg' }").with("model/a.svg", "<svg");
    let output = faunarium_in(&sketch.path(), &["check", "ant.lua"]);
    assert_says(&String::from_utf8_lossy(&output.stderr), &["a.svg", "cannot be read"]);
}

fn looking(key: &str, file: &str, contents: &str) -> Sketch {
    Sketch::new(&format!("species: {{ ant: {{ look: {{ {key}: {file} }} }} }}"))
        .species("ant", "")
        .with(&format!("model/{file}"), contents)
}

#[test]
fn a_part_that_is_not_drawn_gets_a_warning() {
    let svg = "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'><text>A</text></svg>";
    assert_says(&looking("image", "a.svg", svg).open().warned(), &["a.svg", "text"]);
    let obj = "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
    assert_says(&looking("model", "a.obj", obj).open().warned(), &["a.obj", "gone.mtl"]);
    assert_says(&gltf(&[4, 1], &[]).open().warned(), &["points and lines"]);
}

/// Five corners, with a primitive over them in each of these modes.
fn gltf(modes: &[u32], required: &[&str]) -> Sketch {
    let corners: [f32; 15] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0., 0., 2., 0.];
    let bytes = BASE64_STANDARD.encode(corners.map(f32::to_le_bytes).concat());
    let primitives: Vec<_> =
        modes.iter().map(|mode| json!({ "attributes": { "POSITION": 0 }, "mode": mode })).collect();
    let file = json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": required,
        "extensionsRequired": required,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": primitives }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 5, "type": "VEC3", "min": [0, 0, 0], "max": [1, 2, 0] }
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 60 }],
        "buffers": [{ "byteLength": 60, "uri": format!("data:application/octet-stream;base64,{bytes}") }],
    });
    looking("model", "a.gltf", &file.to_string())
}

fn triangles(sketch: &Sketch) -> Vec<[u32; 3]> {
    sketch.open().session.model().species[0].look.mesh.as_ref().unwrap().triangles.clone()
}

#[test]
fn strips_and_fans_are_the_triangles_of_the_specification() {
    assert_eq!(triangles(&gltf(&[5], &[])), [[0, 1, 2], [1, 3, 2], [2, 3, 4]]);
    assert_eq!(triangles(&gltf(&[6], &[])), [[1, 2, 0], [2, 3, 0], [3, 4, 0]]);
}

#[test]
fn only_an_extension_that_changes_the_shape_is_refused() {
    assert_eq!(triangles(&gltf(&[4], &["KHR_materials_unlit", "KHR_texture_transform"])), [[0, 1, 2]]);
    for name in ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_mesh_quantization"] {
        assert_says(&gltf(&[4], &[name]).failure(), &["a.gltf", &format!("needs the extension {name}")]);
    }
}
