-- What a group can say of its members' alleles.
local errors = require("errors")
local ffi = require("ffi")
local filters = require("filters")
local native = require("native")
local values = require("values")

local C, ctx, ok = native.C, native.ctx, native.ok

local methods = {}

---@param statistic string
---@param group any
---@param gene any Nil for every diploid gene.
---@param detail any The allele, or the field that tells subpopulations apart.
---@return number?
local function survey(statistic, group, gene, detail)
  if gene ~= nil and type(gene) ~= "string" then errors.argument(statistic, "the name of a diploid gene", gene) end
  if ffi.istype(native.filtered_type, group) then
    group = filters.apply_filter(group)
  elseif not ffi.istype(native.group_type, group) then
    errors.receiver(statistic, "group")
  end

  local loop = ok(C.open_cursor(ctx, group))
  values.push(gene)
  if not values.push(detail) then errors.argument(statistic, "an allele", detail) end
  return ok(C.survey_alleles(ctx, loop, statistic, #statistic)) ~= 0 and ctx.shared.x or nil
end

function methods.frequency(group, gene, allele)
  if gene == nil then errors.argument("frequency", "the name of a diploid gene", gene) end
  if allele == nil then errors.argument("frequency", "an allele after the gene's name", allele) end
  return (survey("frequency", group, gene, allele))
end

function methods.heterozygosity(group, gene) return (survey("heterozygosity", group, gene)) end

function methods.expected_heterozygosity(group, gene) return (survey("expected_heterozygosity", group, gene)) end

function methods.inbreeding(group, gene) return (survey("inbreeding", group, gene)) end

function methods.fst(group, between, gene)
  if type(between) ~= "string" then errors.argument("fst", "the field that tells subpopulations apart", between) end
  return (survey("fst", group, gene, between))
end

return { methods = methods }
