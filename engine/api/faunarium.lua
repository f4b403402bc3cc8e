---@meta faunarium
-- Completion and checking for Faunarium scripts, in any editor that runs lua-language-server.

---A species, a tag, or a list of them.
---@alias Kind string|string[]
---@alias Place Vec|Agent|Cell
---@alias Comparison "=="|"~="|"<"|"<="|">"|">="
---@alias Params table<string, any>
---@alias Space "grid"|"hex"|"continuous"|"none"
---A letter, a digit, left, right, up, down, space, enter, shift, backspace, or arrows for any of the four.
---@alias Key string
---Such as "#f4f1e8" or "tomato".
---@alias Color string

---An immutable vector: x runs right and y down.
---@class Vec
---@field x number
---@field y number
---@field z number
---@operator add(Vec): Vec
---@operator sub(Vec): Vec
---@operator mul(number): Vec
---@operator div(number): Vec
---@operator unm: Vec
local Vec = {}

---Makes a vector.
---@param x number
---@param y number
---@param z? number
---@return Vec
function vec(x, y, z) end

---Its length.
---@return number
function Vec:length() end

---The same direction with length 1. Zero stays zero.
---@return Vec
function Vec:unit() end

---The same direction, no longer than `most`.
---@param most number
---@return Vec
function Vec:limit(most) end

---The dot product.
---@param other Vec
---@return number
function Vec:dot(other) end

---The cross product.
---@param other Vec
---@return Vec
function Vec:cross(other) end

---Radians from +x towards +y, which is clockwise on screen.
---@return number
function Vec:angle() end

---Turned about z, from +x towards +y.
---@param radians number
---@return Vec
function Vec:rotate(radians) end

---An agent. Its declared fields, genes and methods are read by name.
---@class Agent
---@field id integer No other agent of the run ever has it.
---@field species string
---@field age integer Ticks completed since it appeared.
---@field generation integer 0, or the higher parent's plus 1.
---@field alive boolean
---@field pos Vec
---@field x number
---@field y number
---@field z number
---@field vel Vec Writable. It moves nothing by itself.
---@field [string] any
local Agent = {}

---Moves by an offset, and says whether it got all the way.
---@param offset Vec
---@return boolean
function Agent:move(offset) end

---Moves to a place, and says whether it got there.
---@param place Place
---@return boolean
function Agent:move_to(place) end

---Moves 1 unit or step, or `distance` of them, and stops on arrival.
---@param place Place
---@param distance? number
---@return boolean
function Agent:move_towards(place, distance) end

---Moves 1 unit or step, or `distance` of them, straight away from a place.
---@param place Place
---@param distance? number
---@return boolean
function Agent:move_away(place, distance) end

---Moves one unit at random, or to a random neighbouring cell with room.
---@return boolean
function Agent:wander() end

---The shortest way to a place.
---@param place Place
---@return Vec
function Agent:offset(place) end

---One step of a board, or else one unit, towards a place. Zero if it is there.
---@param place Place
---@return Vec
function Agent:direction(place) end

---How far a place is: steps on a board, units otherwise.
---@param place Place
---@return number
function Agent:distance(place) end

---Applies a force for one time step, within the body's limits, and moves. False at a wall.
---@param force Vec
---@return boolean
function Agent:steer(force) end

---The others of a kind, or of any, within a radius, or at any distance.
---@param kind? Kind
---@param radius? number
---@return Group
function Agent:nearby(kind, radius) end

---The nearest other, or nil.
---@param kind? Kind
---@param radius? number
---@return Agent?
function Agent:nearest(kind, radius) end

---The cell under it, or the one that a move by `offset` would reach. Nil beyond the world's cells.
---@param offset? Vec
---@return Cell
function Agent:cell(offset) end

---The cells within a radius, or next to it, but for its own.
---@param radius? number
---@return Group
function Agent:cells(radius) end

---A layer's value in its own cell, or nil where a map has no data.
---@param layer string
---@return number
function Agent:sense(layer) end

---Takes from a layer in its own cell, and gives what it got.
---@param layer string
---@param amount number
---@return number
function Agent:take(layer, amount) end

---Adds to a layer in its own cell, and gives what fitted.
---@param layer string
---@param amount number
---@return number
function Agent:deposit(layer, amount) end

---Has a child, or gives nil if there is no room. Other keys set its fields.
---@param options? { mate?: Agent, at?: Place, [string]: any }
---@return Agent
function Agent:reproduce(options) end

---Dies. Write `return me:die(...)` to end the turn too.
---@param cause? string
function Agent:die(cause) end

---Kills another, and says whether it did.
---@param other Agent
---@param cause? string
---@return boolean
function Agent:kill(other, cause) end

---Writes "wolf #3 TEXT sheep #9" to the event log.
---@param text string
---@param other? Agent
function Agent:log(text, other) end

---Plays a sound once, from where it is.
---@param name Sound
function Agent:sound(name) end

---True with this probability.
---@param probability number
---@return boolean
function Agent:chance(probability) end

---Whether it is of a species, or has a tag.
---@param kind Kind
---@return boolean
function Agent:is(kind) end

---Whether its species declares a field, gene or method.
---@param name string
---@return boolean
function Agent:has(name) end

---Its species' parameters.
---@return Params
function Agent:params() end

---Agents or cells, searched anew at each question. A field here is also a layer, `distance` or `offset`.
---@class Group
---@operator len: integer
local Group = {}

---How many there are.
---@return integer
function Group:count() end

---For a loop: `for other in group:each() do`.
---@return fun(): any
function Group:each() end

---The members in a table.
---@return any[]
function Group:list() end

---Those whose field passes a comparison, or with `where(test)`, those for which `test(member)` is true.
---@param field string
---@param comparison Comparison
---@param value any
---@return Group
---@overload fun(self: Group, test: (fun(member: any, extra: any): any), extra?: any): Group
function Group:where(field, comparison, value) end

---The cells that nobody stands on.
---@return Group
function Group:vacant() end

---With the agent or cell that asked.
---@return Group
function Group:including_self() end

---The present members, in random order.
---@return Group
function Group:shuffled() end

---On a board, the cells beside the asker that lie on the way to some member, each once.
---@return Group
function Group:first_steps() end

---The nearest, or nil.
---@return any
function Group:nearest() end

---One at random, or nil. With a field, the chance of each is in proportion to its value there.
---@param field? string
---@return any
function Group:random(field) end

---The one with the least of a field, or nil.
---@param field string
---@return any
function Group:min_by(field) end

---The one with the most of a field, or nil.
---@param field string
---@return any
function Group:max_by(field) end

---The sum of a field: a number or a vec. True counts as 1.
---@param field string
---@return any
function Group:sum(field) end

---The mean of a field, or nil for nobody.
---@param field string
---@return any
function Group:mean(field) end

---The least value of a field, or nil.
---@param field string
---@return number?
function Group:min(field) end

---The greatest value of a field, or nil.
---@param field string
---@return number?
function Group:max(field) end

---The value that this share of the members lie below, or nil.
---@param field string
---@param share number
---@return number?
function Group:quantile(field, share) end

---The way to the members' centre. Zero for nobody.
---@return Vec
function Group:mean_offset() end

---A cell. Its layers are read and written by name.
---@class Cell
---@field id integer Use this as the key of a table.
---@field pos Vec Its coordinates on a board, otherwise its centre.
---@field x number
---@field y number
---@field [string] any
local Cell = {}

---The agents within a radius. On a board, 0 gives those on it.
---@param kind? Kind
---@param radius? number
---@return Group
function Cell:nearby(kind, radius) end

---On a board, one of those who stand on it, or nil.
---@param kind? Kind
---@return Agent?
function Cell:occupant(kind) end

---The cells within a radius, or next to it, but for itself.
---@param radius? number
---@return Group
function Cell:cells(radius) end

---Whether another agent would fit.
---@return boolean
function Cell:has_room() end

---@class World
---@field tick integer Ticks completed.
---@field time number `tick` times the time step.
---@field time_step number
---@field size Vec
---@field space Space
---@field params Params The scenario's `params`.
---@field state table<string, any> The fields that the rules script declares.
world = {}

---Everyone of a kind, or of any.
---@param kind? Kind
---@return Group
function world.agents(kind) end

---The agents around a place, or around the nearest point within the walls.
---@param place Place
---@param kind? Kind
---@param radius? number
---@return Group
function world.nearby(place, kind, radius) end

---How many there are of a kind, or of any.
---@param kind? Kind
---@return integer
function world.count(kind) end

---Every cell.
---@return Group
function world.cells() end

---The cell at a place, or nil beyond a wall.
---@param place Place
---@return Cell?
function world.cell(place) end

---Places an agent at `at`, or at random, or gives nil if there is no room. Other keys set its fields.
---@param species string
---@param values? { at?: Place, [string]: any }
---@return Agent?
function world.spawn(species, values) end

---Any place in the world.
---@return Vec
function world.random_place() end

---A cell of a board that nobody stands on, or nil.
---@return Cell?
function world.random_vacant_cell() end

---A vec of length 1.
---@return Vec
function world.random_direction() end

---The offset to a random neighbouring cell of a board, or else a vec of length 1.
---@return Vec
function world.random_step() end

---The whole number of ticks that is nearest to a span of `world.time`.
---@param time number
---@return integer
function world.to_ticks(time) end

---Whether a declared key is down, or has been since the last tick.
---@param key Key
---@return boolean
function world.key_held(key) end

---Whether a declared key has gone down since the last tick.
---@param key Key
---@return boolean
function world.key_pressed(key) end

---The way that the held arrow keys point: each part is -1, 0 or 1.
---@return Vec
function world.arrows() end

---Has the window wait for a key before the next tick.
function world.await_key() end

---Writes a line to the event log.
---@param text string
function world.log(text) end

---In `display`: shows a line of text, with a value beside it.
---@param label string
---@param value? Printable
function world.show_text(label, value) end

---In `display`: shows a bar that is full at `most`.
---@param label string
---@param value number
---@param most number
---@param color? Color
function world.show_gauge(label, value, most, color) end

---In `display`: shows large text in the middle of the world.
---@param title string
---@param text? string
function world.show_banner(title, text) end

---In `display`: shows a small bar for each number, full at `most`.
---@param label string
---@param numbers number[]
---@param most number
---@param color? Color
function world.show_bars(label, numbers, most, color) end

---In `display`: shows a radar around a place, with the angle `facing` upwards.
---@param place Place
---@param range number
---@param facing? number
function world.show_radar(place, range, facing) end

---In `display`: marks a place on the radar, or on its rim if it is out of range.
---@param place Place
---@param color Color
---@param size? number
function world.show_blip(place, color, size) end

---In `display`: shows the best scores, which the editor keeps. A `score` joins them.
---@param score? number
function world.show_scores(score) end

---In `display`: plays a sound over and over, for as long as this is called.
---@param name Sound
---@param volume? number
---@param pitch? number
function world.loop_sound(name, volume, pitch) end

---Plays a sound once: from a place, or alike everywhere.
---@param name Sound
---@param place? Place
function world.sound(name, place) end

---The height of the landscape's land or water under a place. With no landscape it is 0.
---@param place Place
---@return number
function world.ground_height(place) end

---The trees that come within a radius of a place, the nearest first.
---@param place Place
---@param radius number
---@return Tree[]
function world.trees(place, radius) end

---The nearest tree within a radius of a place, or nil.
---@param place Place
---@param radius number
---@return Tree?
function world.nearest_tree(place, radius) end

---A draw from a normal distribution.
---@param mean number
---@param deviation number
---@return number
function world.random_normal(mean, deviation) end

---Ends the run after this tick.
---@param reason? string
function world.stop(reason) end

---To the nearest whole number, with halves away from zero.
---@param x number
---@return integer
function math.round(x) end

---The nearest number from `low` to `high`.
---@param x number
---@param low number
---@param high number
---@return number
function math.clamp(x, low, high) end

---@alias Printable any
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
---@field pos Vec The middle of its foot.
---@field height number
---@field radius number

---A part that is a function is asked for each agent. If it gives nil or false, the usual look holds.
---@class Look
---@field shape? Shape|(fun(me: Agent, p: Params): any)
---@field image? string|(fun(me: Agent, p: Params): any) An SVG or PNG file, facing right.
---@field images? string[] The files that an `image` function chooses from. The first is the usual one.
---@field turn? "flip"|"rotate"|"none" How it follows the way that the agent goes.
---@field model? string A glTF or OBJ file, for 3D.
---@field motion? "flap"|"flutter"|"swim"|"none" How the model moves as it goes.
---@field tint? boolean Whether the image is multiplied by the colour.
---@field color? Color|(fun(me: Agent, p: Params): any) A function may also give 0 to 1 on `colors`.
---@field colors? Color[]
---@field size? number|(fun(me: Agent, p: Params): any) Its longer side as drawn, in cells or units.

---@class Body
---@field radius? number For `touch`. Left out: 0.5.
---@field mass? number Left out: 1.
---@field max_speed? number Left out: 1.
---@field max_force? number Left out: no limit.

---@class Species
---@field extends? table A species to start from, as in require("lib.animal").
---@field spaces? Space[] The spaces that it is written for.
---@field keys? table<Key, string> The keys that it reads, each with what it does.
---@field display? fun(me: Agent, p: Params) Shows things on the screen, for its oldest agent.
---@field look? Look
---@field tags? string[] Other names that searches can use for it.
---@field body? Body
---@field params? table<string, any> One value for the whole species.
---@field state? table<string, any> Each agent's own fields, with their defaults.
---@field genes? table<string, any> Fields that children inherit.
---@field methods? table<string, fun(me: Agent, ...): any> Callable on its agents by anyone.
---@field update? "sequential"|"simultaneous"
---@field init? fun(me: Agent, p: Params) For an agent that is placed or spawned.
---@field born? fun(me: Agent, parent: Agent, p: Params)
---@field step? fun(me: Agent, p: Params) Once a tick.
---@field interact? fun(me: Agent, p: Params) After every step, one agent at a time.
---@field touch? fun(me: Agent, other: Agent, p: Params) Once for each pair of bodies that overlap.

---@class Rules
---@field state? table<string, any> The fields of `world.state`.
---@field setup? fun() Once, after the agents are placed.
---@field keys? table<Key, string> The keys that it reads, each with what it does.
---@field display? fun() Shows things on the screen.
---@field before_tick? fun()
---@field before_agents? fun() After the layers have changed.
---@field after_tick? fun()
---@field functions? table<string, fun(cell: Cell): any> For metrics, events and layers' rules.

---@class FieldOptions
---@field doc? string
---@field was? string Its name before, whose values it keeps at a reload.
---@field migrate? fun(old: any): any Converts values of an earlier type at a reload.

---@class GeneOptions: FieldOptions
---@field min? number
---@field max? number
---@field step? number It mutates up or down by this much,
---@field sd? number or by a normal draw with this standard deviation.
---@field rate? number|string The chance of a mutation at each birth, or the gene or parameter that holds it.
---@field whole? boolean Only whole numbers.
---@field choices? any[] The only values allowed. With a `rate`, it mutates to another.
---@field length? integer Makes a list of this many numbers.
---@field percent? boolean As another gene's rate, it counts in percent.

---Declares a species. Its script returns this.
---@param declaration Species
---@return table
function species(declaration) end

---Declares a scenario's own rules. Their script returns this.
---@param declaration Rules
---@return table
function rules(declaration) end

---The file that an importer reads.
---@class ImportedFile
---@field lines string[]
---@field set fun(path: string, value: any, line?: integer) Sets a value of the scenario, as `--set` does.
---@field fail fun(line: integer, message: string, choices?: string[]) Ends the import with an error at a line.

---Declares how `faunarium import` turns a file into a scenario. Its script returns this.
---@param read fun(file: ImportedFile)
---@return table
function importer(read) end

---A parameter with a range.
---@param default any
---@param options? { min?: number, max?: number, choices?: table, doc?: string }
---@return table
function param(default, options) end

---A gene with bounds and mutation.
---@param default any
---@param options? GeneOptions
---@return table
function gene(default, options) end

---A field with options.
---@param default any
---@param options? FieldOptions
---@return table
function field(default, options) end

---A field that holds an agent, or nil.
---@param options? FieldOptions
---@return table
function ref(options) end

---A field that holds a list.
---@param default? any[]
---@param options? FieldOptions
---@return table
function list(default, options) end

---A field that holds a map, whose keys are numbers, text or agents.
---@param default? table
---@param options? FieldOptions
---@return table
function map(default, options) end

---What a test's functions are given.
---@class TestHelpers
---@field the fun(kind: Kind): Agent The only agent of a kind. With none or several, the test fails.
---@field equal fun(actual: any, expected: any)
---@field near fun(actual: number, expected: number, tolerance?: number)

---Any of these, at the top of a file, holds for all its tests.
---@class TestWorld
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
---@field name string
---@field given? string The world at the start, drawn in text.
---@field setup? fun(t: TestHelpers) Runs before the first tick.
---@field press? Key|Key[] Held during the first tick.
---@field ticks? integer Left out: 1.
---@field expect? string The world at the end. `?` is anything.
---@field check? fun(t: TestHelpers): boolean? Reads the world at the end. False fails.
---@field chance? number How often the expectation should hold, if not always.
---@field runs? integer Seeds to try. Left out: 20, or 2,000 with `chance`.

---@class Tests: TestWorld
---@field rules? table What a rules script returns, as in require("rules").
---@field [integer] Test

---Declares tests for `faunarium test`. Their file returns this.
---@param declaration Tests
---@return table
function tests(declaration) end
