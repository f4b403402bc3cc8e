-- Something to weigh forces on, which does nothing by itself.
return species { body = { max_speed = 100 } }
