extends Node
## Visits each station with scripted hands, and prints what they did.

const Visit := preload("visit.gd")

## The script that tries each station, by the station's name.
const VISITS: Dictionary[StringName, GDScript] = {
	&"Table": preload("visit_table.gd"),
	&"Cupboard": preload("visit_cupboard.gd"),
	&"Ragdoll": preload("visit_ragdoll.gd"),
	&"ClimbingWall": preload("visit_climbing_wall.gd"),
	&"Character": preload("visit_character.gd"),
	&"Pond": preload("visit_pond.gd"),
	&"Manipulation": preload("visit_manipulation.gd"),
	&"Settings": preload("visit_settings.gd"),
	&"Ledge": preload("visit_ledge.gd"),
	&"Mirror": preload("visit_mirror.gd"),
	&"Workbench": preload("visit_workbench.gd"),
	&"Range": preload("visit_range.gd"),
}

var _stations: Node


func _init(stations: Node) -> void:
	_stations = stations


## Returns whether everything happened as it should.
func run() -> bool:
	var failures: PackedStringArray = []
	for station: DemoStation in _stations.get_children():
		failures.append_array(await visit(station))
	if failures.is_empty():
		print("The tour passed all %d stations." % _stations.get_child_count())
	else:
		print("The tour failed: ", "; ".join(failures))
	return failures.is_empty()


## Returns what should have happened at one station, and did not.
func visit(station: DemoStation) -> PackedStringArray:
	print(station.name.capitalize())
	var visitor: Visit = VISITS[station.name].new(station)
	add_child(visitor)
	await visitor.arrive()
	# A script error ends the method early, and it then returns something else.
	var has_finished: Variant = await visitor.call(&"run")
	var failures := visitor.failures
	if not has_finished:
		failures.append("the visit to %s ran to its end" % station.name)
	visitor.queue_free()
	await visitor.tree_exited
	return failures
