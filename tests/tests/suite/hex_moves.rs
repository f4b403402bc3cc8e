//! Moves on a hex board, for every pair of cells and each kind of edge.

use std::collections::VecDeque;

use faunarium_tests::ask;

use crate::numbers;

type Cell = (i32, i32);

/// The steps from one cell to each, found by search. Odd rows lie half a cell to the right.
fn steps_from(start: Cell, (columns, rows): Cell, wraps: bool) -> Vec<f64> {
    let mut steps = vec![f64::NAN; (columns * rows) as usize];
    let mut waiting = VecDeque::from([(start, 0.0)]);
    while let Some(((x, y), count)) = waiting.pop_front() {
        let (x, y) = if wraps { (x.rem_euclid(columns), y.rem_euclid(rows)) } else { (x, y) };
        let is_on_board = (0..columns).contains(&x) && (0..rows).contains(&y);
        if is_on_board && steps[(y * columns + x) as usize].is_nan() {
            steps[(y * columns + x) as usize] = count;
            let west = x - 1 + y % 2;
            let around =
                [(x - 1, y), (x + 1, y), (west, y - 1), (west + 1, y - 1), (west, y + 1), (west + 1, y + 1)];
            waiting.extend(around.map(|cell| (cell, count + 1.0)));
        }
    }
    steps
}

#[test]
fn a_walk_towards_any_cell_arrives_in_the_fewest_steps() {
    let code = "local walker = put(0, 0)
        for from in world.cells():each() do for to in world.cells():each() do
          walker:move_to(from)
          local distance, steps = walker:distance(to), 0
          while steps < 50 and walker:move_towards(to) do steps = steps + 1 end
          print(distance, walker:cell() == to and steps or -1)
        end end";
    for (edges, size) in
        [("wall", (4, 6)), ("wall", (2, 5)), ("wall", (1, 4)), ("wrap", (5, 6)), ("wrap", (4, 4))]
    {
        let cells = (0..size.1).flat_map(|y| (0..size.0).map(move |x| (x, y)));
        let expected: Vec<f64> = cells
            .flat_map(|from| steps_from(from, size, edges == "wrap"))
            .flat_map(|steps| [steps; 2])
            .collect();
        let world = format!("space: hex, size: [{}, {}], edges: {edges}", size.0, size.1);
        assert_eq!(numbers(&ask(&world, code)), expected, "{world}");
    }
}

#[test]
fn a_move_and_its_negative_undo_each_other() {
    let code = "local walker, strays, tried = put(0, 0), 0, 0
        local offsets = {}
        for x = -2, 2, 0.25 do for y = -2, 2, 0.25 do
          table.insert(offsets, vec(x, y))
          table.insert(offsets, vec(x, y * math.sqrt(3)))
        end end
        for turn = 0, 23 do table.insert(offsets, vec(1, 0):rotate(turn * math.pi / 12)) end
        for _, start in ipairs({ vec(9, 8), vec(9, 9) }) do for _, offset in ipairs(offsets) do
          walker:move_to(start)
          walker:move(offset)
          walker:move(-offset)
          tried, strays = tried + 1, strays + (walker.pos == start and 0 or 1)
        end end
        print(tried, strays)";
    assert_eq!(ask("space: hex, size: [20, 20]", code), "1204 0");
}

#[test]
fn moves_due_south_or_north_keep_to_their_column() {
    let code = "for _, way in ipairs({ vec(0, 1), vec(0, -1), vec(1, 0):rotate(math.pi / 2) }) do
          for _, start in ipairs({ vec(0, 10), vec(3, 11) }) do
            local walker = put(start.x, start.y)
            for _ = 1, 7 do walker:move(way) end
            print(walker.x, walker.y)
          end
        end";
    assert_eq!(ask("space: hex, size: [4, 22], edges: wall", code), "0 17; 3 18; 0 3; 3 4; 0 17; 3 18");
}
