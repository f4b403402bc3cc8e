# The plugin's name is that of its folder.
format: 1
description: Rabbits and foxes
version: 0.1.0
