-- It feeds where the snow allows, and lives on its fat when it cannot.
local STATION_HEIGHT, DEGREES_A_METRE, COMFORT = 600, 0.0065, 8

---@param cell Cell
---@return number
local function temperature(cell)
  return world.now("weather").temperature - (cell.height - STATION_HEIGHT) * DEGREES_A_METRE
end

---The forage that can be reached. In frost that is little, but old forest holds the snow off.
---@param cell Cell
---@return number
local function food(cell) return cell.forage * (temperature(cell) > 0 and 1 or 0.2 + cell.forest / 200) end

---@param cell Cell
---@return number
local function appeal(cell) return food(cell) - math.abs(temperature(cell) - COMFORT) / 10 end

return species {
  spaces = { "grid" },
  look = {
    image = "deer.svg",
    tint = true,
    color = "sex",
    legend = { female = "#ffd9a0", male = "#e2683c" },
    size = 2.4,
  },
  state = {
    collar = field("", { doc = "the name of its GPS collar, if it has one" }),
    sex = field("female", { choices = { "female", "male" } }),
    mass = field(22, { unit = "kg" }),
  },

  step = function(me)
    local best = me:cells(3):vacant():sample(6):max_by(appeal)
    if best then me:move_to(best) end
    local meal = me:take("forage", food(me:cell()))
    me.mass = math.min(me.mass + 3 * meal - 0.45, 30)
    if me.mass < 12 then me:perish("hunger") end
  end,

  methods = {
    ---@param me Agent
    ---@param cause string
    perish = function(me, cause)
      local longitude, latitude = world.to_lonlat(me)
      world.record("deaths", { deer = me, cause = cause, mass = me.mass, lon = longitude, lat = latitude })
      me:die(cause)
    end,
  },
}
