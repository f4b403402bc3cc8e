//! Cones of vision, and lines of sight.

use faunarium_tests::{ask, refusal};

use crate::assert_says;
use crate::movement::among_rocks;

#[test]
fn a_cone_holds_those_within_half_its_angle_of_the_heading() {
    let code = "local me = put(0, 0)
        for _, degrees in ipairs({ 0, 90, 180, 270, 360 }) do print(me:cells(2):in_cone(me, math.rad(degrees)):count()) end";
    assert_eq!(ask("size: [9, 9]", code), "2; 8; 14; 20; 24");

    let code = "for _ = 1, 300 do world.spawn('dot') end
        local seen = 0
        for me in world.agents():each() do
          me:face(math.random() * 7)
          local function is_ahead(other) return math.abs(me:offset(other):rotate(-me.vel:angle()):angle()) <= 0.6 end
          local ahead = me:nearby('dot', 4):in_cone(me, 1.2)
          assert(ahead:count() == me:nearby('dot', 4):where(is_ahead):count() and ahead:count() == ahead:where(is_ahead):count())
          assert(ahead:nearest() == me:nearby('dot', 4):where(is_ahead):in_cone(me, 6):nearest())
          seen = seen + ahead:count()
        end
        print(seen > 1500)";
    assert_eq!(ask("space: continuous, size: [20, 20]", code), "true");
    assert_says(
        &refusal("size: [9, 9]", "put(0, 0):nearby():in_cone(1)"),
        &["the agent that looks, and then an angle"],
    );
}

#[test]
fn an_obstacle_casts_a_shadow() {
    let draw = "local me = put(0, 2)
        for cell in world.cells():in_sight(me):each() do cell.food = cell.food - 0.5 end
        for y = 0, 4 do
          local row = ''
          for x = 0, 5 do row = row .. ({ [1.5] = '.', [2] = 'x', [4.5] = '#' })[world.cell(vec(x, y)).food] end
          print(row)
        end";
    let seen = among_rocks("size: [6, 5], edges: wall", "{ 2, 2 }", draw);
    assert_eq!(seen.split("; ").collect::<Vec<_>>(), ["......", "....xx", "..#xxx", "....xx", "......"]);
}

#[test]
fn sight_is_mutual_and_agrees_with_testing_every_obstacle() {
    // Clips the line to each obstacle's square in turn. Random places never meet a corner exactly.
    let clipping = "local function crosses(from, way, rock)
          local enters, leaves = 0, 1
          local corner = from:offset(rock) - vec(0.5, 0.5)
          for _, axis in ipairs({ 'x', 'y' }) do
            local low, high = corner[axis] / way[axis], (corner[axis] + 1) / way[axis]
            enters, leaves = math.max(enters, math.min(low, high)), math.min(leaves, math.max(low, high))
          end
          return enters < leaves
        end";
    for world in ["size: [16, 16]", "space: hex, size: [16, 16]", "space: continuous, size: [16, 16]"] {
        for edges in ["wrap", "wall"] {
            let code = format!(
                "{clipping}
                for cell in world.cells():each() do cell.food = math.random() < 0.15 and 5 or 0 end
                for _ = 1, 80 do world.spawn('dot') end
                local counts = {{ [true] = 0, [false] = 0 }}
                for me in world.agents():each() do
                  for other in me:nearby('dot', 6):each() do
                    local sees = me:can_see(other)
                    assert(sees == other:can_see(me))
                    counts[sees] = counts[sees] + 1
                    if world.space == 'continuous' then
                      local hiding = me:cells(7):where('food', '>', 4):where(function(rock) return crosses(me, me:offset(other), rock) end)
                      assert(sees == (hiding:count() == 0))
                    end
                  end
                  assert(me:nearby():in_sight(me):count() == me:nearby():where(function(other) return me:can_see(other) end):count())
                end
                print(counts[true] > 300, counts[false] > 300)"
            );
            assert_eq!(among_rocks(&format!("{world}, edges: {edges}"), "", &code), "true true");
        }
    }
}
