-- A layered network of neurons whose weights are a gene:
--
--   extends = brain { inputs = { "food ahead", "food right" }, hidden = { 3 }, outputs = { "turn" } },
--   step = function(me) local turn = me:think { ahead, right } end,

---Any other key is an option of the gene.
---@class BrainOptions: GeneOptions
---@field inputs string[] A name for each number that `think` is given.
---@field hidden? integer[] How many neurons each layer between has.
---@field outputs string[] A name for each number that `think` gives.
---@field extends? table A species to start from.

local OWN_KEYS = { inputs = true, hidden = true, outputs = true, extends = true }
local MOST_NEURONS = 100

---@param size any
---@return boolean
local function is_layer_size(size)
  return type(size) == "number" and size % 1 == 0 and size >= 1 and size <= MOST_NEURONS
end

---What is wrong with the options, if anything.
---@param options any
---@return string?
local function mistake(options)
  for _, key in ipairs({ "inputs", "outputs" }) do
    if type(options) ~= "table" or type(options[key]) ~= "table" or not is_layer_size(#options[key]) then
      return "a brain's `" .. key .. "` must be a list of 1 to " .. MOST_NEURONS .. " names"
    end
  end
  for _, size in ipairs(type(options.hidden or {}) == "table" and (options.hidden or {}) or { 0 }) do
    if not is_layer_size(size) then
      return "a brain's `hidden` must list each layer's size, from 1 to " .. MOST_NEURONS .. ", as in { 4 }"
    end
  end
end

---The names of the neurons, layer by layer.
---@param options BrainOptions
---@return string[][]
local function name_neurons(options)
  local layers, count = { options.inputs }, 0
  for _, size in ipairs(options.hidden or {}) do
    local layer = {}
    for index = 1, size do
      layer[index] = "hidden " .. count + index
    end
    layers[#layers + 1], count = layer, count + size
  end
  layers[#layers + 1] = options.outputs
  return layers
end

---@param layers string[][]
---@return string[]
local function name_weights(layers)
  local names = {}
  for depth = 2, #layers do
    for _, neuron in ipairs(layers[depth]) do
      names[#names + 1] = neuron .. ": bias"
      for _, source in ipairs(layers[depth - 1]) do
        names[#names + 1] = neuron .. ": " .. source
      end
    end
  end
  return names
end

---For each neuron past the inputs, where its bias is among the weights, and which neurons feed it.
---@param layers string[][]
---@return { bias: integer, first: integer, last: integer }[]
local function wire(layers)
  local wiring, bias, first = {}, 1, 1
  for depth = 2, #layers do
    local width = #layers[depth - 1]
    for _ = 1, #layers[depth] do
      wiring[#wiring + 1] = { bias = bias, first = first, last = first + width - 1 }
      bias = bias + width + 1
    end
    first = first + width
  end
  return wiring
end

---@param neurons number[]
---@param index integer
---@param last integer
---@return number ...
local function read_from(neurons, index, last)
  if index == last then return neurons[index] end
  return neurons[index], read_from(neurons, index + 1, last)
end

---The senses come as a list, since LuaJIT compiles loops badly in a function that takes `...`.
---@param layers string[][]
---@return fun(me: Agent, senses: number[]): number, ...
local function thinker(layers)
  local wiring, inputs, outputs = wire(layers), #layers[1], #layers[#layers]
  local all = inputs + #wiring

  return function(me, senses)
    if type(senses) ~= "table" or #senses > inputs then
      error(
        "`think` takes a list with a number for each input: me:think { " .. table.concat(layers[1], ", ") .. " }",
        2
      )
    end
    local neurons, weights = me.neurons, me.brain
    for index = 1, inputs do
      local sense = senses[index]
      if type(sense) ~= "number" or sense ~= sense then
        error("the input `" .. layers[1][index] .. "` must be a number, not " .. tostring(sense), 2)
      end
      neurons[index] = sense
    end
    for index, neuron in ipairs(wiring) do
      local sum, shift = weights[neuron.bias], neuron.bias + 1 - neuron.first
      for source = neuron.first, neuron.last do
        sum = sum + weights[source + shift] * neurons[source]
      end
      neurons[inputs + index] = math.tanh(sum)
    end
    return read_from(neurons, all - outputs + 1, all)
  end
end

---A species to extend. It has the gene `brain`, the list `neurons`, and the method `think`.
---@param options BrainOptions
---@return table
return function(options)
  local problem = mistake(options)
  if problem then error(problem, 2) end

  local layers = name_neurons(options)
  local names = name_weights(layers)
  local settings = { min = -4, max = 4, sd = not options.step and 0.5 or nil, rate = 0.1 }
  for key, value in pairs(options) do
    if not OWN_KEYS[key] then settings[key] = value end
  end
  settings.length, settings.names, settings.layers, settings.activity = #names, names, layers, "neurons"

  return species {
    extends = options.extends,
    genes = { brain = gene(0, settings) },
    state = { neurons = list({}, { doc = "each neuron's value when it last thought" }) },
    methods = { think = thinker(layers) },
  }
end
