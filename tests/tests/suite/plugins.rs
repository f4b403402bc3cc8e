//! Plugins.

use faunarium::{Command, Options, Session};
use faunarium_tests::Sketch;

use crate::assert_says;
use crate::command::{faunarium_in, json, stdout};

fn with_plugin(sketch: Sketch, name: &str) -> Sketch {
    sketch
        .with(&format!("model/plugins/{name}/plugin.yaml"), "description: Buzzing things")
        .with(&format!("model/plugins/{name}/lib/voice.lua"), format!("return '{name}'"))
        .with(
            &format!("model/plugins/{name}/species/bee.lua"),
            "return species { step = function() print(require('lib.voice')) end }",
        )
}

#[test]
fn each_plugin_has_its_own_modules() {
    let sketch = Sketch::new("order: species\nspecies: { one/bee: { count: 1 }, wasp: { script: two/bee, count: 1 }, own: { count: 1 } }")
        .species("own", "step = function() print(require('lib.voice'), require('two.lib.voice')) end")
        .with("model/lib/voice.lua", "return 'mine'");
    assert_eq!(with_plugin(with_plugin(sketch, "one"), "two").open().run(1).printed(), "one; two; mine two");
}

#[test]
fn a_plugin_dropped_in_can_be_spawned_at_once_and_travels_in_the_save() {
    let sketch = Sketch::new("world: { size: [3, 3] }");
    let mut trial = sketch.open();
    trial.run(2);
    let sketch = with_plugin(sketch, "hive");
    assert_eq!(trial.session.reload().unwrap().notes, ["the species `hive/bee` can now be used"]);
    trial.session.command(Command::Spawn { species: "hive/bee".into(), at: None }).unwrap();
    assert_eq!(trial.run(1).printed(), "hive");

    let save = sketch.root().join("run.fauna");
    trial.session.save(&save).unwrap();
    std::fs::remove_dir_all(sketch.path()).unwrap();
    assert_eq!(Session::open(&save, &Options::new()).unwrap().metric("hive/bee").unwrap(), Some(1.0));
    assert_eq!(Session::replay(&save, &Options::new()).unwrap().mismatch, None);
}

#[test]
fn mistakes_with_plugins_are_explained() {
    let named =
        |script: &str| with_plugin(Sketch::new(&format!("species: {{ a: {{ script: {script} }} }}")), "hive");
    assert_says(&named("bee").failure(), &["did you mean `hive/bee`?"]);
    assert_says(&named("hive/bea").failure(), &["did you mean `bee`?"]);
    assert_says(&named("hive/../../scenario").failure(), &["leads out of the model's folders"]);
    assert_says(
        &named("hive/bee").with("model/plugins/hive/plugin.yaml", "descripton: x").failure(),
        &["plugin.yaml:1", "did you mean `description`?"],
    );
}

#[test]
fn a_new_plugin_works_from_the_user_s_folder_and_is_listed() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| faunarium_in(folder.path(), arguments);
    let plugin = if cfg!(target_os = "linux") { "user-data/faunarium/plugins/farm" } else { "plugins/farm" };
    stdout(&run(&["new", "--plugin", plugin]));
    assert_says(&stdout(&run(&["check", plugin])), &["fox.lua is a species", "is a plugin"]);
    assert_says(&stdout(&run(&["test", plugin])), &["2 passed"]);
    let listing = stdout(&run(&["list"]));
    assert_says(&listing, &["farm/meadow", "farm/fox", &format!("{plugin}/species/fox.lua")]);
    assert!(!listing.contains("fox_test"));
    assert_eq!(json(&run(&["run", "farm/meadow", "--ticks", "3", "--json"]))["tick"], 3);
}
