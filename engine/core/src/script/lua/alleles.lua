-- What an agent can say of its own alleles.
local errors = require("errors")
local handles = require("handles")
local native = require("native")
local values = require("values")

local C, ctx, ok = native.C, native.ctx, native.ok

local methods = {}

function methods.copies(me, gene, allele)
  local row = handles.asker(me, "copies")
  if type(gene) ~= "string" then errors.argument("copies", "the name of a diploid gene", gene) end
  if allele == nil or not values.push(allele) then
    errors.argument("copies", "an allele after the gene's name", allele)
  end
  return (ok(C.allele_copies(ctx, row, gene, #gene)))
end

return { methods = methods }
