return rules { state = { marks = map() } }
