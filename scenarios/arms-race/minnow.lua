-- A minnow has only to stay alive: when one is eaten, any survivor may breed.
return species {
  extends = require("fish"),
  look = { shape = "fish", size = 1.2, color = "#ffd166" },
}
