extends RefCounted
## Runs the grasp trials many times over, and counts what comes of them.

const Chess := preload("chess.gd")
const PickUp := preload("pick_up.gd")
const RealGrasp := preload("real_grasp.gd")
const Things := preload("things.gd")
const Unmeant := preload("unmeant.gd")
const Way := preload("way.gd")


## How often something held, and what went wrong otherwise.
class Rate:
	var tries := 0
	var faults: Array[String] = []

	## An empty [param fault] is a success.
	func count(what: String, fault: String) -> void:
		tries += 1
		if fault:
			faults.append("%s: %s" % [what, fault])

	func add(other: Rate) -> void:
		tries += other.tries
		faults.append_array(other.faults)

	func percent() -> float:
		return 100.0 - 100.0 * faults.size() / tries

	func _to_string() -> String:
		return "%d of %d (%.1f%%)" % [tries - faults.size(), tries, percent()]


## Of the things that [method pick_up] took: that each moved by at most 5 mm a tick, and that two
## fingers then lay on it, with none inside.
var gentle := Rate.new()
var wrapped := Rate.new()
## Of the games that [method chess] played: that no other piece fell.
var standing := Rate.new()

var _tree: SceneTree
var _random := RandomNumberGenerator.new()


func _init(tree: SceneTree, seed_value: int) -> void:
	_tree = tree
	_random.seed = seed_value


## Each thing that suits the way, this many times, with hands of 0.9 to 1.1 times the usual size.
func pick_up(way: Way, tries: int, names := []) -> Rate:
	var things := Things.SMALL if way.is_pinch else Things.LARGE
	if way.is_controller():
		things = Things.SMALL.merged(Things.LARGE)
	var rate := Rate.new()
	for name: String in things.keys().filter(
		func(n: String) -> bool: return n in names or not names
	):
		for _try in tries:
			way.size = _random.randf_range(0.9, 1.1)
			var trial: PickUp = await _begin(PickUp.new(_random.randi()))
			var what := "%s, %s" % [way.name, name]
			rate.count(what, await trial.run(way, things[name]))
			if trial.taken:
				var step := 1000.0 * trial.longest_step
				gentle.count(what, "%.1f mm" % step if step > 5.0 else "")
				var lie := trial.fingers_on_it >= 2 and trial.deepest <= PickUp.ON_SURFACE
				var found := [trial.fingers_on_it, 1000.0 * trial.deepest]
				wrapped.count(what, "" if lie else "%d fingers on it, %.1f mm deep" % found)
			trial.free()
	return rate


## How often a thing is left alone.
func unmeant(tries: int) -> Rate:
	var things := [Things.SMALL["toy block"], Things.LARGE["apple"], Things.LARGE["handle"]]
	var rate := Rate.new()
	for act in Unmeant.ACTS:
		for attempt in tries:
			var trial: Unmeant = await _begin(Unmeant.new(_random.randi()))
			rate.count(
				act, "taken" if await trial.run(act, things[attempt % things.size()]) else ""
			)
			trial.free()
	return rate


## How often the nearest piece is taken.
func chess(way: Way, tries: int) -> Rate:
	var rate := Rate.new()
	for _try in tries:
		var trial: Chess = await _begin(Chess.new(_random.randi()))
		await trial.run(way)
		rate.count(way.name, "" if trial.took_nearest else "not the nearest")
		standing.count(way.name, "%d fell" % trial.toppled if trial.toppled else "")
		trial.free()
	return rate


## Each clip once as it is, or else this many times mirrored, resized, weighted and with noise.
func real_grasps(variations := 0) -> Rate:
	var rate := Rate.new()
	for clip in RealGrasp.clips():
		for variation in maxi(variations, 1):
			var trial: RealGrasp = await _begin(RealGrasp.new(_random.randi(), clip))
			trial.noise = 0.0
			if variations:
				trial.is_mirrored = variation % 2 == 0
				trial.size = _random.randf_range(0.9, 1.1)
				trial.mass = 0.05 * 20.0 ** _random.randf()
				trial.noise = 1.0
			rate.count(
				"%s, size %.2f, %.2f kg" % [clip.get_file(), trial.size, trial.mass],
				await trial.run()
			)
			trial.free()
	return rate


func _begin(trial: Node) -> Node:
	await _tree.physics_frame
	_tree.root.add_child(trial)
	return trial
