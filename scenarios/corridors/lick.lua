-- It only marks where the sheep go.
return species { look = { shape = "star", color = "#ffffff", size = 4 } }
