local field = require("lib.field")

return field.tests { field.has("sheep", 4, 4), field.walks("sheep", 20) }
