---@meta faunarium
-- Completion and checking for Faunarium scripts, in any editor that runs lua-language-server.
-- In an example, what follows `-->` is the value, as `print` shows it.

---A species, a tag, or a list of them.
---@alias Kind string|string[]
---Anything that has a position.
---@alias Place Vec|Agent|Cell
---An agent or a cell, whichever its group holds.
---@alias Member any
---A number, or a vec if the field holds vecs.
---@alias Amount any
---The name of a field, or a function that gives a member's value. Nil leaves it out.
---@alias Quantity string|fun(member: Member): any
---Which links of a directed network are meant.
---@alias Direction "out"|"in"|"any"
---What `world.measure` takes.
---@alias Measure "mean_degree"|"max_degree"|"components"|"largest_component"|"clustering"|"path_length"|"diameter"
---What `group:where` can test.
---@alias Comparison "=="|"~="|"<"|"<="|">"|">="
---Parameters by name. They are read-only.
---@alias Params table<string, any>
---What kind of world it is. A grid or hex world is a board.
---@alias Space "grid"|"hex"|"continuous"|"none"
---A letter, a digit, left, right, up, down, space, enter, shift, backspace, or arrows for any of the four.
---@alias Key string
---Such as "#f4f1e8" or "tomato".
---@alias Color string

---An immutable vector: x runs right and y down.
---@class Vec
---Towards the right.
---Example: `vec(1, 2).x --> 1`
---@field x number
---Downwards on screen.
---Example: `vec(1, 2).y --> 2`
---@field y number
---Height.
---Example: `vec(1, 2).z --> 0`
---@field z number
---@operator add(Vec): Vec
---@operator sub(Vec): Vec
---@operator mul(number): Vec
---@operator div(number): Vec
---@operator unm: Vec
local Vec = {}

---Makes a vector.
---Example: `vec(1, 2) + vec(2, 2) --> (3, 4)`
---@param x number
---@param y number
---@param z? number
---@return Vec
function vec(x, y, z) end

---Its length.
---Example: `vec(3, 4):length() --> 5`
---@return number
function Vec:length() end

---The same direction with length 1. Zero stays zero.
---Example: `vec(3, 4):unit() --> (0.6, 0.8)`
---@return Vec
function Vec:unit() end

---The same direction, no longer than `most`.
---Example: `vec(6, 8):limit(5) --> (3, 4)`
---@param most number
---@return Vec
function Vec:limit(most) end

---The dot product.
---Example: `vec(1, 2):dot(vec(3, 4)) --> 11`
---@param other Vec
---@return number
function Vec:dot(other) end

---The cross product.
---Example: `vec(1, 0):cross(vec(0, 1)) --> (0, 0, 1)`
---@param other Vec
---@return Vec
function Vec:cross(other) end

---Radians from +x towards +y, which is clockwise on screen.
---Example: `math.deg(vec(0, 1):angle()) --> 90`
---@return number
function Vec:angle() end

---Turned about z, from +x towards +y.
---Example: `vec(2, 0):rotate(math.pi / 2).y --> 2`
---@param radians number
---@return Vec
function Vec:rotate(radians) end

---An agent. Its declared fields, genes and methods are read by name.
---@class Agent
---No other agent of the run ever has it.
---Example: `me.id --> 1`
---@field id integer
---Its species' name in the scenario.
---Example: `me.species --> sheep`
---@field species string
---Ticks completed since it appeared.
---Example: `me.age --> 0`
---@field age integer
---0, or the higher parent's plus 1.
---Example: `me:reproduce().generation --> 1`
---@field generation integer
---False once it has died.
---Example: `wolf.alive --> true`
---@field alive boolean
---Its position. On a board, that is its cell's column and row.
---Example: `me.pos --> (2, 3)`
---@field pos Vec
---The x of its position.
---Example: `me.x --> 2`
---@field x number
---The y of its position.
---Example: `me.y --> 3`
---@field y number
---Its height.
---Example: `me.z --> 0`
---@field z number
---Its velocity. It is writable, and moves nothing by itself.
---Example: `me.vel = vec(1, 0)`
---@field vel Vec
---@field [string] any
local Agent = {}

---Moves by an offset, and says whether it got all the way.
---Example: `me:move(vec(0, -1)) --> true`
---@param offset Vec
---@return boolean
function Agent:move(offset) end

---Moves to a place, and says whether it got there.
---Example: `me:move_to(vec(7, 7)) --> true`
---@param place Place
---@return boolean
function Agent:move_to(place) end

---Moves 1 unit or step, or `distance` of them, and stops on arrival.
---Example: `me:move_towards(wolf, 2) --> true`
---@param place Place
---@param distance? number
---@return boolean
function Agent:move_towards(place, distance) end

---Moves 1 unit or step, or `distance` of them, straight away from a place.
---Example: `me:move_away(wolf) --> true`
---@param place Place
---@param distance? number
---@return boolean
function Agent:move_away(place, distance) end

---Moves one unit at random, or to a random neighbouring cell with room.
---Example: `me:wander() --> true`
---@return boolean
function Agent:wander() end

---Goes 1 unit or step, or `distance` of them, by the cheapest way to a place, or down a layer of distances.
---Example: `me:navigate(wolf, "grass") --> true`
---@param goal Place|string
---@param costs? string
---@param distance? number
---@return boolean
function Agent:navigate(goal, costs, distance) end

---Changes places with another agent, even on a full board, and says whether it could.
---Example: `me:swap(wolf) --> true`
---@param other Agent
---@return boolean
function Agent:swap(other) end

---Turns its heading, which is the direction of its `vel`, by an angle in radians: to its right if that is positive.
---Example: `me:turn(math.rad(90))`
---@param angle number
function Agent:turn(angle) end

---Points its heading at a place, or along an angle in radians.
---Example: `me:face(wolf)`
---@param target Place|number
function Agent:face(target) end

---Moves 1 unit or step, or `distance` of them, along its heading, and says whether it went all the way.
---Example: `me:forward(2) --> true`
---@param distance? number
---@return boolean
function Agent:forward(distance) end

---The shortest way to a place.
---Example: `me:offset(wolf) --> (4, 0)`
---@param place Place
---@return Vec
function Agent:offset(place) end

---One step of a board, or else one unit, towards a place. Zero if it is there.
---Example: `me:direction(wolf) --> (1, 0)`
---@param place Place
---@return Vec
function Agent:direction(place) end

---How far a place is: steps on a board, units otherwise.
---Example: `me:distance(wolf) --> 4`
---@param place Place
---@return number
function Agent:distance(place) end

---Applies a force for one time step, within the body's limits, and moves. False at a wall.
---Example: `me:steer(me:direction(wolf) * -0.5) --> true`
---@param force Vec
---@return boolean
function Agent:steer(force) end

---The others of a kind, or of any, within a radius, or at any distance.
---Example: `me:nearby("sheep", 2):count() --> 1`
---@param kind? Kind
---@param radius? number
---@return Group
function Agent:nearby(kind, radius) end

---The nearest other, or nil.
---Example: `me:nearest("wolf", 5) --> wolf #3`
---@param kind? Kind
---@param radius? number
---@return Agent?
function Agent:nearest(kind, radius) end

---Whether no obstacle lies between it and a place.
---Example: `me:can_see(wolf) --> true`
---@param place Place
---@return boolean
function Agent:can_see(place) end

---The cell under it, or the one that a move by `offset` would reach. Nil beyond the world's cells.
---Example: `me:cell(vec(1, 0)) --> cell (3, 3)`
---@param offset? Vec
---@return Cell
function Agent:cell(offset) end

---The cells within a radius, or next to it, but for its own.
---Example: `me:cells():count() --> 8`
---@param radius? number
---@return Group
function Agent:cells(radius) end

---A layer's value in its own cell, or nil where a map has no data.
---Example: `me:sense("grass") --> 1`
---@param layer string
---@return number
function Agent:sense(layer) end

---The way in which a layer rises fastest from its cell, as long as the rise in one unit. Nil where a map has no data.
---Example: `me:gradient("grass") --> (0, 0)`
---@param layer string
---@return Vec
function Agent:gradient(layer) end

---Takes from a layer in its own cell, and gives what it got.
---Example: `me:take("grass", 3) --> 1`
---@param layer string
---@param amount number
---@return number
function Agent:take(layer, amount) end

---Adds to a layer in its own cell, and gives what fitted.
---Example: `me:deposit("grass", 0.5) --> 0.5`
---@param layer string
---@param amount number
---@return number
function Agent:deposit(layer, amount) end

---Has a child, or gives nil if there is no room. Other keys set its fields.
---Example: `me:reproduce({ energy = me.energy / 2 }).energy --> 5`
---@param options? { mate?: Agent, at?: Place, generation?: integer, [string]: any }
---@return Agent
function Agent:reproduce(options) end

---Gives a gene the chance to mutate that it has at a birth. Use it for a gene that was given to `reproduce`.
---Example: `if me:has("size") then me:reproduce({ size = 3 }):mutate("size") end`
---@param gene string
function Agent:mutate(gene) end

---How many of its alleles of a diploid gene are this one, over all the gene's loci.
---Example: `me:copies("fleece", "black") --> 1`
---@param gene string
---@param allele number|string|boolean
---@return integer
function Agent:copies(gene, allele) end

---In `init` or `born`, the values that were given for this one agent, by name. Otherwise it is empty.
---Example: `me:given().energy or 10 --> 10`
---@return table<string, any>
function Agent:given() end

---Joins another species, keeping its id, place, age and the fields that both have. False if it is dead.
---Example: `if me.age > 20 then return me:become("wolf", { energy = 30 }) end`
---@param species string
---@param values? table<string, any>
---@return boolean
function Agent:become(species, values) end

---Dies. Write `return me:die(...)` to end the turn too.
---Example: `if me.energy < 20 then return me:die("starved") end`
---@param cause? string
function Agent:die(cause) end

---Kills another, and says whether it did.
---Example: `wolf:kill(me, "eaten") --> true`
---@param other Agent
---@param cause? string
---@return boolean
function Agent:kill(other, cause) end

---Writes "wolf #3 TEXT sheep #9" to the event log.
---Example: `me:log("fled from", wolf)`
---@param text string
---@param other? Agent
function Agent:log(text, other) end

---Plays a sound once, from where it is.
---Example: `me:sound("munch")`
---@param name Sound
function Agent:sound(name) end

---True with this probability.
---Example: `if me:chance(0.04) then me:reproduce() end`
---@param probability number
---@return boolean
function Agent:chance(probability) end

---Whether it is of a species, or has a tag.
---Example: `me:is({ "sheep", "wolf" }) --> true`
---@param kind Kind
---@return boolean
function Agent:is(kind) end

---Whether its species declares a field, gene or method.
---Example: `wolf:has("energy") --> true`
---@param name string
---@return boolean
function Agent:has(name) end

---Its species' parameters.
---Example: `me:params().sight --> 5`
---@return Params
function Agent:params() end

---Links it to another, sets any of the link's fields, and gives the link. Nil if either is dead.
---Example: `me:link("friends", wolf, { trust = 2 }).trust --> 2`
---@param network string
---@param other Agent
---@param values? table<string, any>
---@return Link
function Agent:link(network, other, values) end

---Removes its link to another, and says whether there was one.
---Example: `me:unlink("friends", wolf) --> false`
---@param network string
---@param other Agent
---@return boolean
function Agent:unlink(network, other) end

---Its link to another, or nil.
---Example: `me:link_to("friends", wolf) --> nil`
---@param network string
---@param other Agent
---@return Link?
function Agent:link_to(network, other) end

---Its neighbours in a network. In a directed one, those that its links lead to, unless `direction` says otherwise.
---Example: `me:linked("friends"):list() --> {sheep #2}`
---@param network string
---@param direction? Direction
---@return Group
function Agent:linked(network, direction) end

---Its links, as a group.
---Example: `me:links("friends"):sum("trust") --> 1`
---@param network string
---@param direction? Direction
---@return Group
function Agent:links(network, direction) end

---How many links it has.
---Example: `me:degree("friends") --> 1`
---@param network string
---@param direction? Direction
---@return integer
function Agent:degree(network, direction) end

---The share of the pairs of its neighbours that are linked to each other.
---Example: `me:clustering("friends") --> 0`
---@param network string
---@return number
function Agent:clustering(network) end

---Those within so many links of it, or with no number, the rest of its component.
---Example: `me:reachable("friends", 2):count() --> 1`
---@param network string
---@param steps? number
---@param direction? Direction
---@return Group
function Agent:reachable(network, steps, direction) end

---The agents on the shortest path to another, or nil; and its cost, in links or by one of their fields.
---Example: `#me:route("friends", me:nearest("sheep"), "trust") --> 1`
---@param network string
---@param other Agent
---@param cost? string
---@return Agent[] path
---@return number cost
function Agent:route(network, other, cost) end

---Sets a timer that runs one of its methods, with a value if one is given, once `world.time` has gone on by the delay.
---Example: `me:after(2.5, "eat", 3)`
---@param delay number
---@param method string
---@param value? any
function Agent:after(delay, method, value) end

---Cancels its timers: all, or those for a method, or those with a value too.
---Example: `me:cancel("eat")`
---@param method? string
---@param value? any
function Agent:cancel(method, value) end

---The time until the first of the same falls due, or nil.
---Example: `me:time_left("eat") --> nil`
---@param method? string
---@param value? any
---@return number?
function Agent:time_left(method, value) end

---Agents, cells or links, searched anew at each question. A field here is also a layer, `distance` or `offset`.
---@class Group
---@operator len: integer
local Group = {}

---How many there are.
---Example: `me:nearby():count() --> 2`
---@return integer
function Group:count() end

---The members one by one, for a loop.
---Example: `for other in me:nearby("sheep", 1):each() do other.energy = other.energy + 1 end`
---@return fun(): Member
function Group:each() end

---The members in a table.
---Example: `me:nearby("wolf"):list() --> {wolf #3}`
---@return Member[]
function Group:list() end

---Those whose field passes a comparison, or with `where(test)`, those for which `test(member)` is true.
---Example: `me:nearby():where("energy", ">", 20):count() --> 1`
---@param field Quantity
---@param comparison Comparison
---@param value any
---@return Group
---@overload fun(self: Group, test: (fun(member: Member, extra: any): any), extra?: any): Group
function Group:where(field, comparison, value) end

---The cells that nobody stands on.
---Example: `me:cells():vacant():count() --> 7`
---@return Group
function Group:vacant() end

---With the agent or cell that asked.
---Example: `me:nearby("sheep"):including_self():count() --> 2`
---@return Group
function Group:including_self() end

---The present members, in random order.
---Example: `for other in me:nearby():shuffled():each() do me:log("greeted", other) end`
---@return Group
function Group:shuffled() end

---On a board, the cells beside the asker that lie on the way to some member, each once.
---Example: `me:nearby("wolf"):first_steps():list() --> {cell (3, 3)}`
---@return Group
function Group:first_steps() end

---Those within a cone about an agent's heading. The angle is from side to side, in radians.
---Example: `me:nearby():in_cone(me, math.rad(90)):count() --> 2`
---@param viewer Agent
---@param angle number
---@return Group
function Group:in_cone(viewer, angle) end

---Those that no obstacle hides from a place.
---Example: `me:nearby("wolf", 5):in_sight(me):count() --> 1`
---@param eye Place
---@return Group
function Group:in_sight(eye) end

---The agents or cells that are in one of the scenario's `regions`.
---Example: `world.agents("sheep"):within("fold"):count() --> 2`
---@param region string
---@return Group
function Group:within(region) end

---Splits cells into groups that are joined through neighbours, largest first.
---Example: `#world.cells():where("grass", ">", 0):patches() --> 1`
---@param neighbors? 4|8
---@return Group[]
function Group:patches(neighbors) end

---Fills a layer with each cell's distance or least cost to the nearest member, or with no way there, its `max`.
---Example: `world.agents("wolf"):map_distance("grass")`
---@param layer string
---@param costs? string
function Group:map_distance(layer, costs) end

---The nearest, or nil.
---Example: `me:nearby():nearest() --> sheep #2`
---@return Member
function Group:nearest() end

---One at random, or nil. With a field, the chance of each is in proportion to its value there.
---Example: `me:move_to(me:cells():random("grass"))`
---@param field? Quantity
---@return Member
function Group:random(field) end

---The one with the least of a field, or nil.
---Example: `me:nearby():min_by("energy") --> sheep #2`
---@param field Quantity
---@return Member
function Group:min_by(field) end

---The one with the most of a field, or nil.
---Example: `me:nearby():max_by("energy") --> wolf #3`
---@param field Quantity
---@return Member
function Group:max_by(field) end

---The sum of a field: a number or a vec. True counts as 1.
---Example: `me:cells():sum("grass") --> 8`
---@param field Quantity
---@return Amount
function Group:sum(field) end

---The mean of a field, or nil for nobody.
---Example: `world.agents("sheep"):mean("energy") --> 7`
---@param field Quantity
---@return Amount
function Group:mean(field) end

---The least value of a field, or nil.
---Example: `me:nearby():min("distance") --> 1`
---@param field Quantity
---@return number?
function Group:min(field) end

---The greatest value of a field, or nil.
---Example: `world.agents():max("energy") --> 30`
---@param field Quantity
---@return number?
function Group:max(field) end

---The value that this share of the members lie below, or nil.
---Example: `world.agents():quantile("energy", 0.5) --> 10`
---@param field Quantity
---@param share number
---@return number?
function Group:quantile(field, share) end

---The variance of a field, dividing by n - 1. Nil for fewer than two.
---Example: `world.agents("sheep"):variance("x") --> 0.5`
---@param field Quantity
---@return number?
function Group:variance(field) end

---So many with the most of a field, the greatest first.
---Example: `world.agents():top(2, "x"):list() --> {wolf #3, sheep #2}`
---@param count integer
---@param field Quantity
---@return Group
function Group:top(count, field) end

---So many with the least of a field, the least first.
---Example: `me:nearby():bottom(1, "distance"):list() --> {sheep #2}`
---@param count integer
---@param field Quantity
---@return Group
function Group:bottom(count, field) end

---The present members in the order of a field, which may hold text.
---Example: `world.agents():sorted("x", "descending"):list()[1] --> wolf #3`
---@param field Quantity
---@param order? "ascending"|"descending"
---@return Group
function Group:sorted(field, order) end

---So many different members at random, or all if there are fewer. With `replace`, one can come again.
---Example: `me:nearby():sample(5, { replace = true, weights = "energy" }):count() --> 5`
---@param count integer
---@param options? { replace?: boolean, weights?: Quantity|number[] }
---@return Group
function Group:sample(count, options) end

---A table of groups, one under each value of a field.
---Example: `world.agents():split("species").sheep:count() --> 2`
---@param field Quantity
---@return table<any, Group>
function Group:split(field) end

---Whether it has a member, or one that passes what `where` takes, or one whose field is true.
---Example: `me:nearby():any("energy", ">", 20) --> true`
---@param field? Quantity
---@param comparison? Comparison
---@param value? any
---@return boolean
function Group:any(field, comparison, value) end

---Whether every member passes the same. True for nobody.
---Example: `me:nearby():all("energy", ">", 20) --> false`
---@param field Quantity
---@param comparison? Comparison
---@param value? any
---@return boolean
function Group:all(field, comparison, value) end

---The share of the members' alleles of a diploid gene that are this one. Nil for nobody.
---Example: `world.agents("sheep"):frequency("fleece", "black") --> 0.25`
---@param gene string
---@param allele number|string|boolean
---@return number?
function Group:frequency(gene, allele) end

---The share of genotypes whose two alleles differ, in one diploid gene or in all.
---Example: `world.agents("sheep"):heterozygosity("fleece") --> 0.5`
---@param gene? string
---@return number?
function Group:heterozygosity(gene) end

---The share that would differ if the members mated at random.
---Example: `world.agents("sheep"):expected_heterozygosity() --> 0.375`
---@param gene? string
---@return number?
function Group:expected_heterozygosity(gene) end

---F_IS, which is 1 - observed / expected heterozygosity. Nil if no locus varies.
---Example: `world.agents("sheep"):inbreeding() < 0 --> true`
---@param gene? string
---@return number?
function Group:inbreeding(gene) end

---Weir and Cockerham's F_ST between the members that share a field's value. Nil unless there are two such groups.
---Example: `world.agents("sheep"):fst("species", "fleece") --> nil`
---@param between string
---@param gene? string
---@return number?
function Group:fst(between, gene) end

---The way to the members' centre. Zero for nobody.
---Example: `me:nearby():mean_offset() --> (2.5, 0)`
---@return Vec
function Group:mean_offset() end

---A cell. Its layers are read and written by name.
---@class Cell
---Its number. Use this as the key of a table.
---Example: `local visited = { [me:cell().id] = true }`
---@field id integer
---Its coordinates on a board, otherwise its centre.
---Example: `wolf:cell().pos --> (6, 3)`
---@field pos Vec
---The x of its position.
---Example: `wolf:cell().x --> 6`
---@field x number
---The y of its position.
---Example: `wolf:cell().y --> 3`
---@field y number
---@field [string] any
local Cell = {}

---The agents within a radius. On a board, 0 gives those on it.
---Example: `wolf:cell():nearby("sheep", 3):count() --> 1`
---@param kind? Kind
---@param radius? number
---@return Group
function Cell:nearby(kind, radius) end

---On a board, one of those who stand on it, or nil.
---Example: `me:cell(vec(1, 0)):occupant() --> sheep #2`
---@param kind? Kind
---@return Agent?
function Cell:occupant(kind) end

---The cells within a radius, or next to it, but for itself.
---Example: `me:cell():cells(2):count() --> 24`
---@param radius? number
---@return Group
function Cell:cells(radius) end

---The way in which a layer rises fastest from it, as long as the rise in one unit. Nil where a map has no data.
---Example: `wolf:cell():gradient("grass") --> (0, 0)`
---@param layer string
---@return Vec
function Cell:gradient(layer) end

---Whether another agent would fit, or one of a species that has its own `capacity`. An obstacle has no room.
---Example: `me:cell(vec(0, 1)):has_room() --> true`
---@param species? string
---@return boolean
function Cell:has_room(species) end

---A link between two agents. Its declared fields are read and written by name.
---@class Link
---The agent that made it.
---Example: `me:link("friends", wolf).from --> sheep #1`
---@field from Agent
---The agent that it was made to.
---Example: `me:link("friends", wolf).to --> wolf #3`
---@field to Agent
---The distance between its ends.
---Example: `me:link("friends", wolf).length --> 4`
---@field length number
---The name of its network.
---Example: `me:link("friends", wolf).network --> friends`
---@field network string
---False once it has been removed.
---Example: `me:link("friends", wolf).alive --> true`
---@field alive boolean
---@field [string] any
local Link = {}

---The agent at its far end from this one.
---Example: `me:links("friends"):random():other(me) --> sheep #2`
---@param agent Agent
---@return Agent
function Link:other(agent) end

---Removes it, and says whether it was still there.
---Example: `me:links("friends"):random():remove() --> true`
---@return boolean
function Link:remove() end

---@class World
---Ticks completed.
---Example: `world.tick --> 0`
---@field tick integer
---`tick` times the time step. Within a timer, the exact time at which it fell due.
---Example: `local is_night = world.time % 24 >= 18`
---@field time number
---How much time a tick takes.
---Example: `me.energy = me.energy - 0.5 * world.time_step`
---@field time_step number
---Its extent, in cells or units.
---Example: `world.size --> (10, 10)`
---@field size Vec
---The scenario's `space`.
---Example: `world.space --> grid`
---@field space Space
---The scenario's `params`.
---Example: `me:deposit("grass", world.params.rain)`
---@field params Params
---The scenario's `tables`. Each gives a read-only row by its number or its `key`, or nil. A row's cells go by heading.
---Example: `world.tables.traits["oak"].height --> 30`
---@field tables table<string, table<any, table<string, any>>>
---When this tick begins by the scenario's `calendar`: `year`, `month`, `day`, `day_of_year` (1 January is 1),
---`weekday` (Monday is 1), `hour` and `minute`. As text, it is ISO 8601.
---Example: `world.date.month --> 3`
---@field date table<"year"|"month"|"day"|"day_of_year"|"weekday"|"hour"|"minute", integer>
---The fields that the rules script declares.
---Example: `world.state.births = world.state.births + 1`
---@field state table<string, any>
world = {}

---Everyone of a kind, or of any.
---Example: `world.agents("sheep"):sum("energy") --> 14`
---@param kind? Kind
---@return Group
function world.agents(kind) end

---All the links of a network, as a group.
---Example: `world.links("friends"):count() --> 1`
---@param network string
---@return Group
function world.links(network) end

---A number that describes a whole network.
---Example: `world.measure("friends", "components") --> 1`
---@param network string
---@param measure Measure
---@return number?
function world.measure(network, measure) end

---Sets a timer that runs one of the rules' functions.
---Example: `world.after(30, "hungry")`
---@param delay number
---@param name string
---@param value? any
function world.after(delay, name, value) end

---Cancels the rules' timers: all, or those for a function, or those with a value too.
---Example: `world.cancel("hungry")`
---@param name? string
---@param value? any
function world.cancel(name, value) end

---The time until the first of the same falls due, or nil.
---Example: `world.time_left("hungry") --> nil`
---@param name? string
---@param value? any
---@return number?
function world.time_left(name, value) end

---The agents around a place, or around the nearest point within the walls.
---Example: `world.nearby(vec(5, 3), "wolf", 1):count() --> 1`
---@param place Place
---@param kind? Kind
---@param radius? number
---@return Group
function world.nearby(place, kind, radius) end

---How many there are of a kind, or of any.
---Example: `world.count("sheep") --> 2`
---@param kind? Kind
---@return integer
function world.count(kind) end

---Every cell.
---Example: `world.cells():sum("grass") --> 100`
---@return Group
function world.cells() end

---The cell at a place, or nil beyond a wall.
---Example: `world.cell(vec(0, 9)).grass = 0`
---@param place Place
---@return Cell?
function world.cell(place) end

---Whether a place is in one of the scenario's `regions`.
---Example: `world.is_within(wolf, "fold") --> false`
---@param place Place
---@param region string
---@return boolean
function world.is_within(place, region) end

---The cells on the cheapest way between two places, in order and with both ends, or nil. `costs` names a layer.
---Example: `world.path(me, wolf):count() --> 5`
---@param from Place
---@param to Place
---@param costs? string
---@return Group?
function world.path(from, to, costs) end

---What that way costs, or nil.
---Example: `world.path_cost(me, wolf, "grass") --> 4`
---@param from Place
---@param to Place
---@param costs? string
---@return number?
function world.path_cost(from, to, costs) end

---Places an agent at `at`, or at random, or gives nil if there is no room. Other keys set its fields, or its `age`.
---Example: `world.spawn("wolf", { at = vec(0, 0), energy = 20 }) --> wolf #4`
---@param species string
---@param values? { at?: Place, age?: number, [string]: any }
---@return Agent?
function world.spawn(species, values) end

---Any place in the world.
---Example: `me:move_to(world.random_place())`
---@return Vec
function world.random_place() end

---A cell of a board that nobody stands on, or nil.
---Example: `me:move_to(world.random_vacant_cell()) --> true`
---@return Cell?
function world.random_vacant_cell() end

---A vec of length 1.
---Example: `me.vel = world.random_direction() * 2`
---@return Vec
function world.random_direction() end

---The offset to a random neighbouring cell of a board, or else a vec of length 1.
---Example: `me:move(world.random_step()) --> true`
---@return Vec
function world.random_step() end

---The whole number of ticks that is nearest to a span of `world.time`.
---Example: `world.to_ticks(2.6) --> 3`
---@param time number
---@return integer
function world.to_ticks(time) end

---The last row at or before the present, in a table that has a `time`. Before its first row, nil.
---Example: `world.now("weather").rain --> 4.5`
---@param name string
---@return table<string, any>
function world.now(name) end

---Whether a declared key is down, or has been since the last tick.
---Example: `if world.key_held("space") then me:wander() end`
---@param key Key
---@return boolean
function world.key_held(key) end

---Whether a declared key has gone down since the last tick.
---Example: `if world.key_pressed("space") then me:reproduce() end`
---@param key Key
---@return boolean
function world.key_pressed(key) end

---The way that the held arrow keys point: each part is -1, 0 or 1.
---Example: `me:move(world.arrows())`
---@return Vec
function world.arrows() end

---Has the window wait for a key before the next tick.
---Example: `world.await_key()`
function world.await_key() end

---Writes a line to the event log.
---Example: `world.log("winter has come")`
---@param text string
function world.log(text) end

---Adds a row, with the tick, to a table of your own. `--records DIR` writes each table to a file.
---Example: `world.record("kills", { prey = wolf.id, mass = 3 })`
---@param table string
---@param row table<string, any>
function world.record(table, row) end

---In `display`: shows a line of text, with a value beside it.
---Example: `world.show_text("Sheep", world.count("sheep"))`
---@param label string
---@param value? Printable
function world.show_text(label, value) end

---In `display`: shows a bar that is full at `most`.
---Example: `world.show_gauge("Energy", me.energy, 20, "gold")`
---@param label string
---@param value number
---@param most number
---@param color? Color
function world.show_gauge(label, value, most, color) end

---In `display`: shows large text in the middle of the world.
---Example: `world.show_banner("Game over", "The wolf has won")`
---@param title string
---@param text? string
function world.show_banner(title, text) end

---In `display`: shows a small bar for each number, full at `most`.
---Example: `world.show_bars("Energy", { me.energy, wolf.energy }, 40)`
---@param label string
---@param numbers number[]
---@param most number
---@param color? Color
function world.show_bars(label, numbers, most, color) end

---In `display`: shows a radar around a place, with the angle `facing` upwards.
---Example: `world.show_radar(me, 8, me.vel:angle())`
---@param place Place
---@param range number
---@param facing? number
function world.show_radar(place, range, facing) end

---In `display`: marks a place on the radar, or on its rim if it is out of range.
---Example: `world.show_blip(wolf, "tomato")`
---@param place Place
---@param color Color
---@param size? number
function world.show_blip(place, color, size) end

---In `display`: shows the best scores, which the editor keeps. A `score` joins them.
---Example: `world.show_scores(me.age)`
---@param score? number
function world.show_scores(score) end

---In `display`: plays a sound over and over, for as long as this is called.
---Example: `world.loop_sound("wind", 0.5)`
---@param name Sound
---@param volume? number
---@param pitch? number
function world.loop_sound(name, volume, pitch) end

---Plays a sound once: from a place, or alike everywhere.
---Example: `world.sound("cry", wolf)`
---@param name Sound
---@param place? Place
function world.sound(name, place) end

---The map coordinates of a place, east and then north, in a world that has a place on the earth.
---Example: `local east, north = world.to_map(me)`
---@param place Place
---@return number x
---@return number y
function world.to_map(place) end

---The place at these map coordinates, or nil if that is outside the world.
---Example: `local den = world.from_map(500150, 4100090)`
---@param x number
---@param y number
---@return Vec?
function world.from_map(x, y) end

---The longitude and latitude of a place, in degrees as a GPS gives them.
---Example: `local longitude, latitude = world.to_lonlat(me)`
---@param place Place
---@return number longitude
---@return number latitude
function world.to_lonlat(place) end

---The place at this longitude and latitude, or nil if that is outside the world.
---Example: `local den = world.from_lonlat(15.001, 37.047)`
---@param longitude number
---@param latitude number
---@return Vec?
function world.from_lonlat(longitude, latitude) end

---The level distance between two places in metres, in a straight line on any kind of space.
---Example: `local from_the_corner = world.metres_between(me, vec(0, 0))`
---@param from Place
---@param to Place
---@return number
function world.metres_between(from, to) end

---The metres in one cell of a board, or in one unit of a continuous world.
---Example: `local reach = 500 / world.metres_per_unit()`
---@return number
function world.metres_per_unit() end

---The height of the landscape's land or water under a place. With no landscape it is 0.
---Example: `local altitude = me.z - world.ground_height(me)`
---@param place Place
---@return number
function world.ground_height(place) end

---The trees that come within a radius of a place, the nearest first.
---Example: `for _, tree in ipairs(world.trees(me, 100)) do print(tree.pos) end`
---@param place Place
---@param radius number
---@return Tree[]
function world.trees(place, radius) end

---The nearest tree within a radius of a place, or nil.
---Example: `me:move_towards(world.nearest_tree(me, 100).pos)`
---@param place Place
---@param radius number
---@return Tree?
function world.nearest_tree(place, radius) end

---A draw from a normal distribution.
---Example: `me.energy = world.random_normal(10, 2)`
---@param mean number
---@param deviation number
---@return number
function world.random_normal(mean, deviation) end

---Any number from `low` to `high`.
---Example: `me.energy = world.random_uniform(5, 15)`
---@param low number
---@param high number
---@return number
function world.random_uniform(low, high) end

---A whole number, both ends included.
---Example: `me.energy = world.random_integer(1, 6)`
---@param low integer
---@param high integer
---@return integer
function world.random_integer(low, high) end

---The wait for something that happens at the rate 1 / `mean`.
---Example: `me.energy = world.random_exponential(10)`
---@param mean number
---@return number
function world.random_exponential(mean) end

---A count of events that happen independently.
---Example: `for _ = 1, world.random_poisson(2) do me:reproduce() end`
---@param mean number
---@return integer
function world.random_poisson(mean) end

---The successes in `n` trials, each with probability `p`.
---Example: `world.random_binomial(20, 1) --> 20`
---@param n integer
---@param p number
---@return integer
function world.random_binomial(n, p) end

---The trials up to and including the first success.
---Example: `world.random_geometric(1) --> 1`
---@param p number
---@return integer
function world.random_geometric(p) end

---The failures before the `n`th success. For a mean m and a dispersion k, `n` is k and `p` is k / (k + m).
---Example: `local cases = world.random_negative_binomial(0.16, 0.16 / (0.16 + 3))`
---@param n number
---@param p number
---@return integer
function world.random_negative_binomial(n, p) end

---A draw from a gamma distribution, whose mean is `shape` times `scale`. Left out, `scale` is 1.
---Example: `me.energy = world.random_gamma(4, 2.5)`
---@param shape number
---@param scale? number
---@return number
function world.random_gamma(shape, scale) end

---A share from 0 to 1, whose mean is a / (a + b).
---Example: `me.energy = 20 * world.random_beta(2, 5)`
---@param a number
---@param b number
---@return number
function world.random_beta(a, b) end

---A number whose logarithm is normal, with mean `mu` and standard deviation `sigma`.
---Example: `me.energy = world.random_lognormal(2, 0.5)`
---@param mu number
---@param sigma number
---@return number
function world.random_lognormal(mu, sigma) end

---A lifetime or a step length from a Weibull distribution. Left out, `scale` is 1.
---Example: `me.energy = world.random_weibull(1.5, 10)`
---@param shape number
---@param scale? number
---@return number
function world.random_weibull(shape, scale) end

---A number from `left` to `right`, most often near `mode`.
---Example: `me.energy = world.random_triangular(5, 8, 20)`
---@param left number
---@param mode number
---@param right number
---@return number
function world.random_triangular(left, mode, right) end

---An angle from -pi to pi around `mean`. With a `kappa` of 0, every angle is as likely.
---Example: `me.vel = vec(1, 0):rotate(world.random_von_mises(0, 4))`
---@param mean number
---@param kappa number
---@return number
function world.random_von_mises(mean, kappa) end

---An angle from -pi to pi around `mean`. `rho` runs from 0, for any angle, to 1, for `mean` itself.
---Example: `me.vel = vec(1, 0):rotate(world.random_wrapped_cauchy(0, 0.8))`
---@param mean number
---@param rho number
---@return number
function world.random_wrapped_cauchy(mean, rho) end

---A new table of the items of a table or a list, in random order.
---Example: `#world.shuffled({ "north", "south", "east" }) --> 3`
---@param list any[]
---@return any[]
function world.shuffled(list) end

---One item of a table or a list, or nil. `weights` is a list, a function of an item, or the name of its field.
---Example: `world.pick({ "rest", "feed" }, { 0, 3 }) --> feed`
---@param list any[]
---@param weights? number[]|string|(fun(item: any): number)
---@return any
function world.pick(list, weights) end

---A new table of `count` different items, or all that can be drawn. With `replace`, an item can come again.
---Example: `#world.sample({ 1, 2, 3 }, 5, { replace = true, weights = { 3, 1, 1 } }) --> 5`
---@param list any[]
---@param count integer
---@param options? { replace?: boolean, weights?: number[]|string|(fun(item: any): number) }
---@return any[]
function world.sample(list, count, options) end

---Ends the run after this tick.
---Example: `world.stop("the flock is safe")`
---@param reason? string
function world.stop(reason) end

---To the nearest whole number, or to so many `digits` after the point. Halves go away from zero.
---Example: `math.round(3.14159, 2) --> 3.14`
---@param x number
---@param digits? integer
---@return number
function math.round(x, digits) end

---The nearest number from `low` to `high`.
---Example: `math.clamp(12, 0, 10) --> 10`
---@param x number
---@param low number
---@param high number
---@return number
function math.clamp(x, low, high) end

---Any value, shown as `tostring` gives it.
---@alias Printable any
---A built-in picture.
---@alias Shape
---| "circle"
---| "square"
---| "triangle"
---| "diamond"
---| "star"
---| "sheep"
---| "wolf"
---| "bird"
---| "fish"
---| "bug"
---| "plant"
---| "person"
---| "butterfly"

---A built-in sound, or one of the scenario's `sounds`.
---@alias Sound "pop"|"munch"|"chime"|"sour"|"chirp"|"cry"|"thud"|"zap"|"fanfare"|"lament"|"wind"|"music"|string

---An upright cylinder.
---@class Tree
---The middle of its foot.
---Example: `local foot = world.nearest_tree(me, 100).pos`
---@field pos Vec
---From its foot to its top.
---Example: `local is_tall = world.nearest_tree(me, 100).height > 10`
---@field height number
---Half its width.
---Example: `local width = 2 * world.nearest_tree(me, 100).radius`
---@field radius number

---A part that is a function is asked for each agent. If it gives nil or false, the usual look holds.
---@class Look
---A built-in picture.
---Example: `look = { shape = "sheep" }`
---@field shape? Shape|(fun(me: Agent, p: Params): any)
---An SVG or PNG file, facing right.
---Example: `look = { image = "sprites/wolf.svg" }`
---@field image? string|(fun(me: Agent, p: Params): any)
---The files that an `image` function chooses from. The first is the usual one.
---Example: `look = { images = { "calm.svg", "old.svg" }, image = function(me) return me.age > 9 and "old.svg" end }`
---@field images? string[]
---What the colours of a `color` function mean.
---Example: `look = { color = function(me) return me.age > 9 and "gray" end, legend = { old = "gray" } }`
---@field legend? table<string, string>
---How it follows the way that the agent goes.
---Example: `look = { shape = "fish", turn = "flip" }`
---@field turn? "flip"|"rotate"|"none"
---A glTF or OBJ file, for 3D.
---Example: `look = { model = "crow.obj" }`
---@field model? string
---How the model moves as it goes.
---Example: `look = { model = "crow.obj", motion = "flap" }`
---@field motion? "flap"|"flutter"|"swim"|"none"
---Whether the image is multiplied by the colour.
---Example: `look = { image = "sprites/sheep.svg", tint = true, color = "pink" }`
---@field tint? boolean
---Its colour, or the name of a field with choices. A function may also give 0 to 1 on `colors`.
---Example: `look = { color = "#f4f1e8" }`
---@field color? Color|(fun(me: Agent, p: Params): any)
---A scale, from 0 to 1.
---Example: `look = { colors = { "gray", "gold" }, color = function(me) return me.energy / 20 end }`
---@field colors? Color[]
---Its longer side as drawn, in cells or units.
---Example: `look = { size = function(me) return me.energy / 10 end }`
---@field size? number|(fun(me: Agent, p: Params): any)

---@class Body
---For `touch`. Left out: 0.5.
---Example: `body = { radius = 2 }`
---@field radius? number
---`steer` divides a force by it. Left out: 1.
---Example: `body = { mass = 4 }`
---@field mass? number
---The most speed that `steer` gives it. Left out: 1.
---Example: `body = { max_speed = 3 }`
---@field max_speed? number
---The most force that `steer` applies. Left out: no limit.
---Example: `body = { max_force = 0.5 }`
---@field max_force? number

---@class Species
---What people read in place of its name.
---Example: `label = "Giant hogweed"`
---@field label? string
---What its head count is in.
---Example: `unit = "herds"`
---@field unit? string
---A species to start from.
---Example: `extends = require("lib.animal")`
---@field extends? table
---The spaces that it is written for.
---Example: `spaces = { "grid", "hex" }`
---@field spaces? Space[]
---The keys that it reads, each with what it does.
---Example: `keys = { space = "Jump" }`
---@field keys? table<Key, string|false>
---Shows things on the screen, for its oldest agent.
---Example: `display = function(me) world.show_text("Energy", me.energy) end`
---@field display? fun(me: Agent, p: Params)
---How it is drawn.
---Example: `look = { shape = "sheep", color = "ivory" }`
---@field look? Look
---Other names that searches can use for it.
---Example: `tags = { "animal", "prey" }`
---@field tags? string[]
---Its size for `touch`, and its limits for `steer`.
---Example: `body = { radius = 1, max_speed = 2 }`
---@field body? Body
---One value for the whole species.
---Example: `params = { sight = 5 }`
---@field params? table<string, any>
---Each agent's own fields, with their defaults.
---Example: `state = { energy = 10, hungry = false }`
---@field state? table<string, any>
---Fields that children inherit.
---Example: `genes = { speed = 1 }`
---@field genes? table<string, any>
---Gives each agent a `sex`, "female" or "male". A child then needs a parent of each.
---Example: `sexes = false`
---@field sexes? boolean
---Callable on its agents by anyone.
---Example: `methods = { eat = function(me, amount) me.energy = me.energy + amount end }`
---@field methods? table<string, fun(me: Agent, ...): any>
---Whether its agents step one at a time, which is usual, or all at once on every core.
---Example: `update = "simultaneous"`
---@field update? "sequential"|"simultaneous"
---For an agent that is placed or spawned.
---Example: `init = function(me) me.energy = math.random(20) end`
---@field init? fun(me: Agent, p: Params)
---For a child.
---Example: `born = function(me, parent) me.energy = parent.energy / 2 end`
---@field born? fun(me: Agent, parent: Agent, p: Params)
---Once a tick.
---Example: `step = function(me) me:wander() end`
---@field step? fun(me: Agent, p: Params)
---Parts of a tick, which the scenario lists in order.
---Example: `phases = { graze = function(me, p) me:take("grass", 1) end }`
---@field phases? table<string, fun(me: Agent, p: Params)>
---After every step, one agent at a time.
---Example: `interact = function(me) me.energy = me.energy + me:take("grass", 1) end`
---@field interact? fun(me: Agent, p: Params)
---Once for each pair of bodies that overlap.
---Example: `touch = function(me, other) me:move_away(other) end`
---@field touch? fun(me: Agent, other: Agent, p: Params)

---@class Rules
---The fields of `world.state`.
---Example: `state = { births = 0 }`
---@field state? table<string, any>
---Once, after the agents are placed.
---Example: `setup = function() world.spawn("wolf") end`
---@field setup? fun()
---The keys that it reads, each with what it does.
---Example: `keys = { r = "Make it rain" }`
---@field keys? table<Key, string|false>
---Shows things on the screen.
---Example: `display = function() world.show_text("Tick", world.tick) end`
---@field display? fun()
---At the start of each tick.
---Example: `before_tick = function() world.state.births = 0 end`
---@field before_tick? fun()
---After the layers have changed.
---Example: `before_agents = function() world.cells():random().grass = 0 end`
---@field before_agents? fun()
---At the end of each tick.
---Example: `after_tick = function() if world.count("sheep") == 0 then world.stop() end end`
---@field after_tick? fun()
---For metrics, events, timers, phases and layers' rules.
---Example: `functions = { hungry = function() return world.agents():where("energy", "<", 5):count() end }`
---@field functions? table<string, fun(given: any): any>

---@class FieldOptions
---The only values that it can hold, or the only items of a list or a map. A table by name gives each a name.
---Example: `state = { health = field("well", { choices = { "well", "sick" } }) }`
---@field choices? any[]|table<string, any>
---What people read in place of its name.
---Example: `state = { bm = field(0, { label = "Body mass" }) }`
---@field label? string
---What it is measured in.
---Example: `state = { mass = field(0, { unit = "kg" }) }`
---@field unit? string
---What the editor says of it.
---Example: `state = { thirst = field(0, { doc = "Ticks since it drank" }) }`
---@field doc? string
---Its name before, whose values it keeps at a reload.
---Example: `state = { stamina = field(10, { was = "energy" }) }`
---@field was? string
---Converts values of an earlier type at a reload.
---Example: `state = { energy = field("low", { migrate = function(old) return old > 5 and "high" or "low" end }) }`
---@field migrate? fun(old: any): any

---@class GeneOptions: FieldOptions
---A name for each item of a list.
---Example: `genes = { tastes = gene({ 1, 0 }, { names = { "sweet", "sour" } }) }`
---@field names? string[]
---The least that it can be.
---Example: `genes = { speed = gene(1, { min = 0 }) }`
---@field min? number
---The most that it can be.
---Example: `genes = { speed = gene(1, { max = 3 }) }`
---@field max? number
---It mutates up or down by this much.
---Example: `genes = { speed = gene(1, { step = 0.1 }) }`
---@field step? number
---It mutates by a normal draw with this standard deviation.
---Example: `genes = { speed = gene(1, { sd = 0.1 }) }`
---@field sd? number
---The chance of a mutation at each birth, or the gene or parameter that holds it.
---Example: `genes = { speed = gene(1, { sd = 0.1, rate = 0.05 }) }`
---@field rate? number|string
---Only whole numbers.
---Example: `genes = { litter = gene(2, { whole = true, step = 1 }) }`
---@field whole? boolean
---The only values allowed. With a `rate`, it mutates to another.
---Example: `genes = { coat = gene("light", { choices = { "light", "dark" }, rate = 0.01 }) }`
---@field choices? any[]
---Makes a list of this many numbers.
---Example: `genes = { weights = gene(0, { length = 8, sd = 0.1 }) }`
---@field length? integer
---Makes it diploid, and says where it lies. A list shares its loci among several.
---Example: `genes = { horns = gene(false, { chromosome = 2 }) }`
---@field chromosome? integer|string|(integer|string)[]
---Centimorgans along the chromosome: of the first locus, or of each.
---Example: `genes = { horns = gene(false, { chromosome = 2, position = 35 }) }`
---@field position? number|number[]
---Makes it diploid, and the mean of this many loci. With no `chromosome` they are unlinked.
---Example: `genes = { size = gene(1, { loci = 20, sd = 0.1, rate = 0.001 }) }`
---@field loci? integer
---Centimorgans from each locus to the next.
---Example: `genes = { size = gene(1, { chromosome = 1, loci = 20, spacing = 5 }) }`
---@field spacing? number
---How far a heterozygote lies from its lesser allele towards its greater, from 0 to 1.
---Example: `genes = { size = gene(1, { loci = 1, dominance = 0.8 }) }`
---@field dominance? number
---The neurons' names, layer by layer, if the list is a brain's weights. The editor then draws it.
---Example: `genes = { reflex = gene(0, { length = 2, layers = { { "light" }, { "turn" } } }) }`
---@field layers? string[][]
---The list under `state` that holds each of those neurons' last value.
---Example: `state = { v = list() }, genes = { w = gene({ 0, 1 }, { layers = { { "a" }, { "b" } }, activity = "v" }) }`
---@field activity? string
---As another gene's rate, it counts in percent.
---Example: `genes = { risk = gene(5, { percent = true }), speed = gene(1, { sd = 0.1, rate = "risk" }) }`
---@field percent? boolean

---Declares a species. Its script returns this.
---Example: `return species { step = function(me) me:wander() end }`
---@param declaration Species
---@return table
function species(declaration) end

---Declares a scenario's own rules. Their script returns this.
---Example: `return rules { setup = function() world.spawn("wolf") end }`
---@param declaration Rules
---@return table
function rules(declaration) end

---The file that an importer reads.
---@class ImportedFile
---Its text, line by line.
---Example: `for number, line in ipairs(file.lines) do file.set("species.sheep.count", tonumber(line), number) end`
---@field lines string[]
local ImportedFile = {}

---Sets a value of the scenario, as `--set` does. An error in it points at `line`.
---Example: `file.set("species.sheep.count", tonumber(file.lines[1]), 1)`
---@param path string
---@param value any
---@param line? integer
function ImportedFile.set(path, value, line) end

---Ends the import with an error at a line.
---Example: `file.fail(1, "a header is needed here")`
---@param line integer
---@param message string
---@param choices? string[]
function ImportedFile.fail(line, message, choices) end

---Declares how `faunarium import` turns a file into a scenario. Its script returns this.
---Example: `return importer(function(file) file.set("species.sheep.count", #file.lines) end)`
---@param read fun(file: ImportedFile)
---@return table
function importer(read) end

---A parameter with a range.
---Example: `params = { sight = param(5, { min = 0, max = 20, doc = "How far it sees" }) }`
---@param default any
---@param options? { min?: number, max?: number, choices?: table, doc?: string, label?: string, unit?: string }
---@return table
function param(default, options) end

---A gene with bounds and mutation.
---Example: `genes = { speed = gene(1, { min = 0, sd = 0.1 }) }`
---@param default any
---@param options? GeneOptions
---@return table
function gene(default, options) end

---A field with options.
---Example: `state = { thirst = field(0, { doc = "Ticks since it drank" }) }`
---@param default any
---@param options? FieldOptions
---@return table
function field(default, options) end

---A field that holds an agent, or nil.
---Example: `state = { mother = ref() }`
---@param options? FieldOptions
---@return table
function ref(options) end

---A field that holds a list of plain values, or of records such as `{ place = me.pos, food = 3 }`.
---Example: `state = { meals = list({ 1, 2 }) }`
---@param default? any[]
---@param options? FieldOptions
---@return table
function list(default, options) end

---A field that holds a map, whose keys are numbers, text or agents.
---Example: `state = { visits = map({ home = 1 }) }`
---@param default? table
---@param options? FieldOptions
---@return table
function map(default, options) end

---What a test's functions are given.
---@class TestHelpers
local TestHelpers = {}

---The only agent of a kind. With none or several, the test fails.
---Example: `check = function(t) return t.the("sheep").alive end`
---@param kind Kind
---@return Agent
function TestHelpers.the(kind) end

---Fails the test unless two values, lists or maps are equal.
---Example: `check = function(t) t.equal(world.count("sheep"), 1) end`
---@param actual any
---@param expected any
function TestHelpers.equal(actual, expected) end

---Fails the test unless two numbers are within `tolerance`, or 1e-9, of each other.
---Example: `check = function(t) t.near(t.the("sheep").energy, 10, 0.5) end`
---@param actual number
---@param expected number
---@param tolerance? number
function TestHelpers.near(actual, expected, tolerance) end

---Any of these, at the top of a file, holds for all its tests.
---@class TestWorld
---@field scenario? string A scenario to start from, such as "scenario.yaml".
---@field legend? table<string, string|table> What each symbol stands for, as in a scenario's map.
---@field world? table
---@field landscape? table
---@field layers? table
---@field species? table
---@field params? table
---@field order? string|string[]
---@field newborns? string
---@field time_step? number
---@field events? table[]

---@class Test: TestWorld
---What the report calls it.
---Example: `name = "stays where it is"`
---@field name string
---The world at the start, drawn in text.
---Example: `given = "S . W"`
---@field given? string
---Runs before the first tick.
---Example: `setup = function(t) t.the("sheep").energy = 1 end`
---@field setup? fun(t: TestHelpers)
---Held during the first tick.
---Example: `press = "space"`
---@field press? Key|Key[]
---How long it runs. Left out: 1.
---Example: `ticks = 5`
---@field ticks? integer
---The world at the end. `?` is anything.
---Example: `expect = "S . ?"`
---@field expect? string
---Reads the world at the end. False fails.
---Example: `check = function() return world.count("sheep") == 1 end`
---@field check? fun(t: TestHelpers): boolean?
---How often the expectation should hold, if not always.
---Example: `chance = 0.5, check = function() return math.random() < 0.5 end`
---@field chance? number
---Seeds to try. Left out: 20, or 2,000 with `chance`.
---Example: `runs = 100`
---@field runs? integer

---@class Tests: TestWorld
---@field rules? table What a rules script returns, as in require("rules").
---@field [integer] Test

---Declares tests for `faunarium test`. Their file returns this.
---Example: `return tests { { name = "starts empty", check = function() return world.count() == 0 end } }`
---@param declaration Tests
---@return table
function tests(declaration) end
