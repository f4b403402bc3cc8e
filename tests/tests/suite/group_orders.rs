//! A group's operations give the same members in every order, and its questions agree with a plain list.

use faunarium_tests::ask;

/// Every chain of up to four operations, against sets worked out one agent at a time.
const EVERY_CHAIN: &str = "
local all = {}
for n = 1, 12 do all[n] = put(n % 4, n % 3) all[n].n, all[n].flag = n, n % 2 == 0 end
local operations = {
  { function(g) return g:shuffled() end, function() return true end },
  { function(g) return g:including_self() end, function() return true end, widens = true },
  { function(g) return g:where('n', '>', 4) end, function(o) return o.n > 4 end },
  { function(g) return g:where(function(o) return o.flag end) end, function(o) return o.flag end },
  { function(g) return g:where('word', '==', 'b') end, function() return false end },
}
all[12].word = 'b' all[12].word = 'a'
local checked = 0
local function check(me, radius, group, chain)
  local expected, count, sum, nearest = {}, 0, 0, nil
  for _, other in ipairs(all) do
    local passes, has_self = me:distance(other) <= radius, false
    for _, operation in ipairs(chain) do
      passes, has_self = passes and operation[2](other), has_self or operation.widens
    end
    if passes and (other ~= me or has_self) then
      expected[other], count, sum = true, count + 1, sum + other.n
      nearest = math.min(nearest or math.huge, me:distance(other))
    end
  end
  assert(group:count() == count and #group:list() == count and group:sum('n') == sum)
  for other in group:each() do assert(expected[other]) end
  if count == 0 then
    assert(not (group:random() or group:nearest() or group:max_by('n') or group:mean('n') or group:min('n')))
    assert(not (group:quantile('n', 0.5) or group:random('n')) and group:mean_offset() == vec(0, 0))
  else
    assert(expected[group:random()] and expected[group:max_by('n')] and group:mean('n') == sum / count)
    assert(me:distance(group:nearest()) == nearest)
  end
  checked = checked + 1
  for _, operation in ipairs(#chain < 4 and operations or {}) do
    local longer = { unpack(chain) }
    table.insert(longer, operation)
    check(me, radius, operation[1](group), longer)
  end
end
for _, me in ipairs({ all[1], all[7], all[8] }) do check(me, 2, me:nearby('dot', 2), {}) end
print(checked)";

#[test]
fn every_order_of_operations_gives_the_same_members() {
    for world in
        ["size: [9, 9]", "space: hex, size: [9, 8]", "space: continuous, size: [9, 9]", "space: none"]
    {
        // Three askers, and 1 + 5 + 25 + 125 + 625 chains.
        assert_eq!(ask(world, EVERY_CHAIN), "2343", "{world}");
    }
}

#[test]
fn a_group_made_in_a_loop_outlasts_it() {
    let code = "local me, kept = put(0, 0), {}
        for _ in world.agents():each() do
          kept = { me:nearby():shuffled(), me:nearby():first_steps() }
        end
        for _ in world.agents():each() do table.insert(kept, me:cells():shuffled():including_self()) end
        print(kept[1]:count(), kept[2]:count(), kept[3]:count())";
    assert_eq!(ask("size: [5, 5]", code), "0 0 9");
}

#[test]
fn lists_and_maps_can_be_swapped_and_turned_round() {
    let code = "local a, b, c = put(0, 0), put(1, 1), put(2, 2)
        a.items, b.items, c.items, a.notes, b.notes = { 1 }, { 2, 2 }, {}, { x = 1 }, { [a] = false }
        a.items, b.items, c.items = b.items, c.items, a.items
        print(a.items, b.items, c.items)
        a.notes, b.notes = b.notes, a.notes
        print(a.notes, b.notes)
        c.notes, c.items = c.items, c.notes
        a.items = a.items
        print(c.notes, #c.items, a.items)";
    assert_eq!(ask("size: [5, 5]", code), "{2, 2} {} {1}; {dot #1 = false} {x = 1}; {1} 0 {2, 2}");
}
