-- A scene builds a world that any suite can use, with `scene("start")`.
new_world()
ticks(10)
