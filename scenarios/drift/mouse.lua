-- A mouse lives for one tick, and leaves its place to the child of two that were drawn by fitness.

---@param me Agent
---@param p Params
local function set_fitness(me, p)
  local dark = me:copies("coat", "dark")
  me.fitness = 1 + p.selection * (dark == 1 and p.dominance or dark / 2)
end

return species {
  look = {
    shape = "circle",
    size = 1.15,
    color = function(me) return me.coat == "dark" and "#4a3728" or "#fbf0d4" end,
    legend = { dark = "#4a3728", pale = "#fbf0d4" },
  },
  params = {
    selection = param(0.1, { min = -0.5, max = 0.5, doc = "how much fitter two dark alleles make it" }),
    dominance = param(1, { min = 0, max = 1, doc = "the share of that which one dark allele gives" }),
    migration = param(0, { min = 0, max = 0.2, doc = "the chance that its parents lived on any island" }),
  },
  sexes = true,
  genes = {
    coat = gene("pale", { choices = { "dark", "pale" }, chromosome = 1, position = 30 }),
    markers = gene(0, { choices = { 0, 1 }, chromosome = { 1, 2 }, loci = 16, spacing = 8, doc = "of no effect" }),
  },
  state = { island = 1, fitness = 1 },

  init = set_fitness,
  born = function(me, _, p) set_fitness(me, p) end,

  step = function(me, p)
    local home = me:chance(p.migration) and world.agents("mouse"):random().island or me.island
    local adults = world.agents("mouse"):where("island", "==", home):where("generation", "==", me.generation)
    local mother = adults:where("sex", "==", "female"):random("fitness")
    local father = adults:where("sex", "==", "male"):random("fitness")
    if mother and father then mother:reproduce { mate = father, at = me, island = me.island, sex = me.sex } end
  end,

  interact = function(me) me:die("old age") end,
}
