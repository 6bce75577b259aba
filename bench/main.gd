extends SceneTree
## Runs the benchmarks whose names contain a filter. Start it with `cargo xtask bench`.

const Report := preload("report.gd")
const Rounds := preload("rounds.gd")
const CASES: Array[GDScript] = [
	preload("cases/grasps.gd"),
	preload("cases/tools.gd"),
	preload("cases/free_air.gd"),
	preload("cases/table.gd"),
	preload("cases/holding.gd"),
	preload("cases/pile.gd"),
	preload("cases/fine_mesh.gd"),
	preload("cases/islands.gd"),
	preload("cases/first_tick.gd"),
	preload("cases/far_bodies.gd"),
	preload("cases/level.gd"),
	preload("cases/twenty_hands.gd"),
	preload("cases/ragdolls.gd"),
	preload("cases/manipulators.gd"),
	preload("cases/mechanisms.gd"),
	preload("cases/sway.gd"),
]


func _initialize() -> void:
	var options: Dictionary = JSON.parse_string(OS.get_environment("TANGIBLE_BENCH"))
	var filter: String = options.filter
	var chosen := CASES.filter(
		func(case: GDScript) -> bool: return filter.is_empty() or filter in _name_of(case)
	)
	if chosen.is_empty():
		var names := ", ".join(CASES.map(_name_of))
		push_error('No benchmark is called "%s". There are: %s.' % [filter, names])
		quit(1)
		return

	var version: String = Engine.get_version_info().string
	print(
		"Godot %s on %s, %d threads" % [version, OS.get_processor_name(), OS.get_processor_count()]
	)
	if options.rounds > 1:
		print("Figures are the median of %d rounds, then the lowest and highest." % options.rounds)
	var report := Report.new()
	for case: GDScript in chosen:
		var benchmark: RefCounted = case.new()
		print("\n%s: %s" % [_name_of(case), benchmark.TITLE])
		await benchmark.run(Rounds.new(self, report, options.rounds, options.quick))
	report.print_tables()
	quit()


func _name_of(case: GDScript) -> String:
	return case.resource_path.get_file().get_basename()
