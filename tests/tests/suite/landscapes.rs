//! Landscapes, 3D models and sounds, as scripts and scenarios meet them.

use faunarium::Options;
use faunarium::model::{Mesh, Tree};
use faunarium::render::Scene;
use faunarium_tests::Sketch;
use glam::DVec3;

use crate::assert_says;

const OPEN: &str = "world: { space: continuous, size: [9, 9, 9], edges: open }\n";

/// From a point to an upright cylinder that has no bottom.
fn distance(tree: &Tree, point: DVec3) -> f64 {
    let offset = point - DVec3::from(tree.foot);
    (offset.truncate().length() - tree.radius).max(0.0).hypot((offset.z - tree.height).max(0.0))
}

#[test]
fn scripts_get_the_ground_and_the_trees_that_are_drawn() {
    let sketch = Sketch::new(&format!("{OPEN}landscape: {{ trees: 1, water: -5 }}\nrules: rules.lua")).rules(
        "setup = function() for _, x in ipairs { 0, 321.5, -1e5 } do
          local place = vec(x, 7, world.ground_height(vec(x, 7)) + 30)
          local nearest = world.nearest_tree(place, 300)
          print(place.z, #world.trees(place, 300), nearest.pos.x, nearest.height, nearest.radius)
        end end",
    );
    let mut grounds = Vec::new();
    for seed in [1, 2] {
        let mut trial = sketch.open_with(Options::new().seed(seed));
        let landscape = Scene::of(&mut trial.session).landscape.unwrap();
        for (x, line) in [0.0, 321.5, -1e5].into_iter().zip(trial.lines()) {
            let place = DVec3::new(x, 7.0, landscape.ground([x, 7.0]) + 30.0);
            let all: Vec<_> = landscape.trees_within([x - 400.0, -393.0], [x + 400.0, 407.0]).collect();
            let nearest =
                all.iter().min_by(|a, b| distance(a, place).total_cmp(&distance(b, place))).unwrap();
            let near = all.iter().filter(|tree| distance(tree, place) <= 300.0).count();
            let expected = [place.z, near as f64, nearest.foot[0], nearest.height, nearest.radius];
            crate::numbers(&line)
                .into_iter()
                .zip(expected)
                .for_each(|(printed, expected)| crate::assert_near(printed, expected, 1e-6));
            let overlap = |(a, b): (&Tree, &Tree)| {
                (a.foot[0] - b.foot[0]).hypot(a.foot[1] - b.foot[1]) < a.radius + b.radius
            };
            assert!(
                all.iter().all(|tree| tree.foot[2] > -5.0)
                    && !all.iter().enumerate().any(|(n, a)| all[..n].iter().any(|b| overlap((a, b))))
            );
            grounds.push(place.z);
        }
    }
    assert!(grounds[..3] != grounds[3..] && grounds.iter().all(|&height| height >= 25.0));
}

#[test]
fn a_wrong_landscape_says_what_it_needs() {
    assert_says(
        &Sketch::new("world: { size: [9, 9] }\nlandscape: {}").failure(),
        &["scenario.yaml:2", "edges: open"],
    );
    assert_says(
        &Sketch::new(&format!("{OPEN}landscape: {{ trees: 40 }}")).failure(),
        &["scenario.yaml:2", "from 0 to 1"],
    );
}

fn mesh_of(files: &[(&str, &[u8])]) -> Result<std::sync::Arc<Mesh>, faunarium::Error> {
    let sketch = Sketch::new(&format!("{OPEN}species: {{ a: {{ count: 1 }} }}"))
        .species("a", &format!("look = {{ model = '{}' }}", files[0].0));
    let sketch =
        files.iter().fold(sketch, |sketch, (name, bytes)| sketch.with(&format!("model/{name}"), bytes));
    let path = sketch.root().join("run.fauna");
    sketch.try_open(Options::new())?.session.save(&path)?;
    std::fs::remove_dir_all(sketch.path()).unwrap();
    let session = faunarium::Session::open(path, &Options::new())?;
    Ok(session.model().species[0].look.mesh.clone().unwrap())
}

/// One red triangle, whose nose is 4 along z, whose left is 1 along x, and whose top is 2 along y.
#[test]
fn a_model_is_read_from_obj_gltf_or_glb_and_travels_in_a_save() {
    let corners: Vec<u8> =
        [0.0_f32, 0.0, 4.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0].into_iter().flat_map(f32::to_le_bytes).collect();
    let gltf = |uri: &str| {
        format!(
            r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],"nodes":[{{"mesh":0,"translation":[5,5,5]}}],
            "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"material":0}}]}}],
            "materials":[{{"pbrMetallicRoughness":{{"baseColorFactor":[1,0,0,1]}}}}],
            "accessors":[{{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,2,4]}}],
            "bufferViews":[{{"buffer":0,"byteLength":36}}],"buffers":[{{{uri}"byteLength":36}}]}}"#
        )
    };
    let chunk = |kind: &[u8], body: &[u8]| [&(body.len() as u32).to_le_bytes(), kind, body].concat();
    let chunks = [chunk(b"JSON", format!("{:600}", gltf("")).as_bytes()), chunk(b"BIN\0", &corners)].concat();
    let glb =
        [b"glTF", &2_u32.to_le_bytes()[..], &(12 + chunks.len() as u32).to_le_bytes(), &chunks].concat();
    let (obj, beside) = (
        "\u{feff}mtllib a.mtl\r\nv 0 0 4\r\nv 1 0 0\r\nv 0 2 0\r\nusemtl red\r\nf 1 2 3\r\n",
        gltf(r#""uri":"my%20data.bin","#),
    );
    for files in [
        &[("art/a.obj", obj.as_bytes()), ("art/a.mtl", b"newmtl red\nKd 1 0 0\n")][..],
        &[("a.gltf", beside.as_bytes()), ("my data.bin", &corners)],
        &[("a.glb", &glb)],
    ] {
        let mesh = mesh_of(files).unwrap_or_else(|error| panic!("{error}"));
        let found: Vec<_> = mesh.triangles[0]
            .iter()
            .map(|&corner| mesh.vertices[corner as usize])
            .map(|corner| (corner.position, corner.color))
            .collect();
        assert_eq!(
            found,
            [[0.5, 0.125, -0.25], [-0.5, -0.125, -0.25], [-0.5, 0.125, 0.25]]
                .map(|position| (position, Some([1.0, 0.0, 0.0]))),
            "{}",
            files[0].0
        );
    }
    for (name, bytes) in [
        ("a.glb", &glb[..glb.len() - 9]),
        ("a.gltf", beside.as_bytes()),
        ("a.obj", b"v 0 0 0\nf 1 2 3"),
        ("a.obj", b""),
    ] {
        assert_says(&mesh_of(&[(name, bytes)]).unwrap_err(), &["a.lua:1", name, "cannot be read"]);
    }
}

#[test]
fn sounds_are_raised_where_they_happen_for_one_tick_and_change_no_run() {
    let sketch = |update: &str, step: &str| {
        Sketch::new(&format!("{OPEN}sounds: {{ quack: duck.wav }}\nspecies: {{ a: {{ update: {update}, agents: [{{ at: [1, 2, 3] }}] }} }}"))
            .species("a", &format!("step = function(me) if me.age == 0 then {step} end end"))
            .with("model/duck.wav", "RIFF")
    };
    for update in ["sequential", "simultaneous"] {
        let mut trial = sketch(update, "me:sound('quack') world.sound('pop')").open();
        let number = |name| trial.session.model().sounds.iter().position(|sound| sound.name == name).unwrap();
        let expected = [(number("quack"), Some([1.0, 2.0, 3.0])), (number("pop"), None)];
        let heard = trial.run(1).session.state().heard().iter().map(|heard| (heard.sound, heard.place));
        assert_eq!(heard.collect::<Vec<_>>(), expected);
        assert_eq!(trial.session.hash(), sketch(update, "").open().run(1).session.hash());
        assert_eq!(trial.run(1).session.state().heard(), []);
    }
    assert_says(&sketch("sequential", "me:sound('quak')").failure(), &["a.lua:1", "did you mean `quack`?"]);
    assert_says(
        &sketch("sequential", "").with("model/duck.wav", "moo").failure(),
        &["scenario.yaml:2", "duck.wav", "WAV"],
    );
}

#[test]
fn nobody_starts_underground() {
    let species = "species: { a: { count: 50, agents: [{}] }, b: { script: a, count: 50, region: { center: [4, 4, 0], radius: 3 } } }";
    let sketch = Sketch::new(&format!("{OPEN}landscape: {{ relief: 40 }}\nrules: rules.lua\n{species}")).species("a", "").rules(
        "setup = function()
          world.spawn('a') world.spawn('a', { at = world.random_place() })
          local least = math.huge
          for agent in world.agents():each() do least = math.min(least, agent.z - world.ground_height(agent)) end
          print(least)
        end",
    );
    let least = |seed| crate::numbers(&sketch.open_with(Options::new().seed(seed)).lines()[0])[0];
    assert_eq!((1..=8).map(least).fold(f64::INFINITY, f64::min), 0.0);
}
