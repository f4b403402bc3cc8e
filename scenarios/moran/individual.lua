-- It does nothing by itself: the rules choose who breeds and who dies.
return species { look = { shape = "circle" } }
