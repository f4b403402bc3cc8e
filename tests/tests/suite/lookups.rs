//! Questions about everyone, or every cell, that differ for each asker.

use faunarium::Options;
use faunarium_tests::Sketch;

const LAND: &str = "world: { size: [40, 40] }
layers: { owner: { initial: { integer: [0, 150] } }, crop: { initial: { integer: [0, 9] } } }
rules: rules.lua";

/// What a hook prints in a world of cells with owners.
fn printed(scenario: &str, code: &str) -> String {
    Sketch::new(scenario).rules(&format!("setup = function() {code} end")).open().printed()
}

#[test]
fn the_cells_with_each_askers_own_number_follow_every_write() {
    let step = "step = function(me)
          local land, expected, crop = world.cells():where('owner', '==', me.id), {}, 0
          for cell in world.cells():each() do
            if cell.owner == me.id then expected[#expected + 1], crop = cell, crop + cell.crop end
          end
          assert(land:count() == #expected and land:sum('crop') == crop)
          for place, cell in ipairs(land:list()) do assert(cell == expected[place]) end
          local drawn = land:where('crop', '>=', 0):random()
          assert(#expected == 0 and not drawn or drawn.owner == me.id)
          for _ = 1, 5 do world.cells():random().owner = math.random(150) end
          me:deposit('owner', 1)
          me:take('crop', 1)
          me:wander()
        end";
    Sketch::new(&format!("{LAND}\nspecies: {{ a: {{ count: 150 }} }}"))
        .rules("")
        .species("a", step)
        .open()
        .run(3);
}

#[test]
fn a_draw_among_rare_cells_falls_to_each_alike() {
    // One value is asked for often, and then many in turn.
    for others in ["", "world.cells():where('owner', '==', math.random(150)):random()"] {
        let code = format!(
            "local seen = {{ 0, 0, 0, 0 }}
            for place = 1, 4 do world.cell(vec(9 * place, place)).owner = 200 end
            for _ = 1, 8000 do
              local place = world.cells():where('owner', '==', 200):random().y
              seen[place] = seen[place] + 1
              {others}
            end
            print(unpack(seen))"
        );
        // Four standard errors are 155.
        let seen = printed(LAND, &code);
        assert!(seen.split(' ').all(|count| count.parse::<u32>().unwrap().abs_diff(2000) < 155), "{seen}");
    }
}

#[test]
fn asking_for_each_owners_cells_burns_no_pass_each() {
    // A pass for each would be 1,600 million cells, far more than a callback's fuel.
    let code = "for cell in world.cells():each() do cell.owner, cell.crop = cell.id % 10000, 1 end
        local total = 0
        for owner = 0, 9999 do total = total + world.cells():where('owner', '==', owner):sum('crop') end
        print(total)";
    assert_eq!(printed(&LAND.replace("40, 40", "400, 400"), code), "160000");
}

#[test]
fn a_simultaneous_step_asks_for_its_cells_alike_on_any_threads() {
    let step = "update = 'simultaneous', state = { n = 0 }, step = function(me)
          local land = world.cells():where('owner', '==', me.id % 150)
          me.n = me.n / 3 + land:sum('crop') + (land:random() or me).id + (land:random('crop') or me).id
        end";
    let sketch =
        Sketch::new(&format!("{LAND}\nspecies: {{ a: {{ count: 600 }} }}")).rules("").species("a", step);
    let numbers = |threads| sketch.open_with(Options::new().seed(1).threads(threads)).run(2).numbers("n");
    assert_eq!(numbers(1), numbers(2));
}

#[test]
fn a_draw_after_several_limits_of_the_askers_own_falls_to_each_alike() {
    for filter in ["", ":where(function(other) return other.n < 9000 end)"] {
        let code = format!(
            "for n = 0, 1999 do world.spawn('a', {{ n = n, m = n % 100 }}) end
            local seen = {{ 0, 0, 0, 0 }}
            for _ = 1, 8000 do
              local drawn = world.agents():where('m', '<', 1 + math.random()):where('n', '>', -math.random()){filter}:random()
              assert(drawn.m <= 1)
              local quarter = math.floor(drawn.n / 500) + 1
              seen[quarter] = seen[quarter] + 1
            end
            print(unpack(seen))"
        );
        let sketch = Sketch::new("world: { space: none }\nrules: rules.lua\nspecies: { a: }");
        let sketch =
            sketch.species("a", "state = { n = 0, m = 0 }").rules(&format!("setup = function() {code} end"));
        // Four standard errors are 155.
        let seen = sketch.open().printed();
        assert!(seen.split(' ').all(|count| count.parse::<u32>().unwrap().abs_diff(2000) < 155), "{seen}");
    }
}
