-- Reads a configuration file of the program Ecologia.
local GENES = {
  mutationRate = "mutation_rate",
  speed = "speed",
  stamina = "stamina",
  sight = "sight",
  metabolism = "metabolism",
  ageLimit = "age_limit",
  strength = "strength",
  reproductiveEnergy = "reproductive_energy",
  maturityAge = "maturity_age",
  gestation = "gestation",
  reproductionRate = "litter",
}

---For each section, where in the scenario each key goes.
local PATHS = {
  world = {
    xsize = "world.size.0",
    width = "world.size.0",
    ysize = "world.size.1",
    height = "world.size.1",
    waterTiles = "species.spring.count",
    humidity = "params.humidity",
    startGrassDensity = "layers.grass.initial",
    startNoHerbivores = "species.herbivore.count",
    startHerbivores = "species.herbivore.count",
    startNoCarnivores = "species.carnivore.count",
    startCarnivores = "species.carnivore.count",
    startEnergyHerbivores = "species.herbivore.state.energy",
    startEnergyCarnivores = "species.carnivore.state.energy",
    timelapse = "window.speed",
    stopAt = "window.pause_at",
    autorun = "ticks",
  },
  herbivore = {},
  carnivore = {},
}
for key, gene in pairs(GENES) do
  PATHS.herbivore[key] = "species.herbivore.genes." .. gene
  PATHS.carnivore[key] = "species.carnivore.genes." .. gene
end

---The least and the most of values that the scenario would accept, or refuse in other words.
local RANGES = {
  startGrassDensity = { 0, 100 },
  startEnergyHerbivores = { 1, 1e9 },
  startEnergyCarnivores = { 1, 1e9 },
  timelapse = { 0, 100000 },
}

---@param entries table
---@return string[]
local function names(entries)
  local all = {}
  for name in pairs(entries) do
    table.insert(all, name)
  end
  return all
end

---The value as the scenario has it, or nil if it means "off".
---@param key string
---@param value number
---@return number?
local function converted(key, value)
  if key == "timelapse" then return 1000 / math.max(value, 0.1) end
  if (key == "autorun" and value < 0) or (key == "stopAt" and value <= 0) then return nil end
  return value
end

---@param file ImportedFile
---@param number integer
---@param line string
---@param section? string
---@return string path
---@return number? value
local function read_setting(file, number, line, section)
  local key, value = line:match("^(%S+)%s+([-+]?%d+)$")
  if not key then
    file.fail(number, "a line is a key, a space and a whole number, as in: speed 2")
  elseif not section then
    file.fail(number, "this comes before any section: put [world], [herbivore] or [carnivore] above it")
  elseif not PATHS[section][key] then
    file.fail(number, "there is no key `" .. key .. "` in [" .. section .. "]", names(PATHS[section]))
  end
  local amount, range = tonumber(value) or 0, RANGES[key]
  if range and (amount < range[1] or amount > range[2]) then
    file.fail(number, string.format("`%s` must be from %d to %d, not %s", key, range[1], range[2], value))
  end
  return PATHS[section][key], converted(key, amount)
end

return importer(function(file)
  local section
  local settings = {} -- by path, so that the last line for each counts
  for number, text in ipairs(file.lines) do
    local line = text:gsub("#.*", ""):gsub("\194\160", " "):match("^%s*(.-)%s*$")
    local heading = line:match("^%[%s*(.-)%s*%]$")
    if heading then
      section = heading:lower()
      if not PATHS[section] then file.fail(number, "there is no section `" .. heading .. "`", names(PATHS)) end
    elseif line:sub(1, 1) == "[" then
      file.fail(number, "a section's name stands alone between brackets, as in: [world]")
    elseif line ~= "" then
      local path, value = read_setting(file, number, line, section)
      settings[path] = value and { value = value, line = number }
    end
  end
  if not section then
    file.fail(1, "this is not an Ecologia configuration: it has no [world], [herbivore] or [carnivore]")
  end
  for path, setting in pairs(settings) do
    file.set(path, setting.value, setting.line)
  end
end)
