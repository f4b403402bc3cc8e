std = "luajit"
max_line_length = 120

local script = {
  read_globals = {
    "species", "rules", "tests", "importer", "param", "gene", "field", "ref", "list", "map", "vec",
    math = { fields = { "round", "clamp", "log2" } },
    world = { other_fields = true, fields = { state = { other_fields = true, read_only = false } } },
  },
}
files["species"] = script
files["scenarios"] = script
files["engine/template"] = script
files["editor"] = script
files["tests/benchmarks"] = script
-- Annotations: they define globals, and their functions have no bodies.
files["engine/api"] = { allow_defined_top = true, ignore = { "131", "142", "212", "241" } }
