extends RefCounted

const Ground := preload("../ground.gd")
const HandTrial := preload("../hands/hand_trial.gd")
const Rounds := preload("../rounds.gd")
const Samples := preload("../samples.gd")

const TITLE := "two hands that approach a 200,000-triangle level, and slide along it"

## The side of one cell of two triangles, in meters.
const CELL := 0.1


## The hands come down from 3 m for a second, and then slide 1 m in two.
class Level:
	extends HandTrial

	var _last_height := INF

	func _init(faces: PackedVector3Array) -> void:
		super(Kind.TANGIBLE)
		duration = 3.0
		quick_share = 0.5
		loading_time = warm_up
		# A new shape each time, so that no round gains from what an earlier one cached.
		var ground := ConcavePolygonShape3D.new()
		ground.set_faces(faces)
		add_body(StaticBody3D.new(), ground, Vector3.ZERO)

	func drive(time: float) -> void:
		var height := lerpf(3.0, -0.05, smoothstep(0.0, 1.0, time - warm_up))
		pose_hands(Vector3(0.5 * maxf(time - warm_up - 1.0, 0.0) - 0.5, height, 0.0), time)

	func observe() -> void:
		_last_height = lowest_point()

	func fault() -> String:
		return "" if absf(_last_height) < 0.02 else "the hands are not on the ground"


func run(rounds: Rounds) -> void:
	var large := "200,000 triangles"
	var small := "800 triangles"
	await rounds.measure(
		{large: Level.new.bind(_ground(400, 250)), small: Level.new.bind(_ground(40, 10))}
	)
	var report := rounds.report
	var ratio := rounds.show_cost(large).over(rounds.show_cost(small))
	report.ratio("200,000 triangles / 800", ratio, 1.2)
	var ticks := rounds.typical_ticks(large)
	var spike := Samples.new([ticks.quantile(1.0) / ticks.median()])
	report.ratio("Slowest / median tick, approaching them", spike, 5.0)
	report.line("slowest tick on the approach", "%.0f us" % ticks.quantile(1.0))


## Gently rolling ground about the origin. Every size has the same triangles under the hands.
func _ground(columns: int, rows: int) -> PackedVector3Array:
	var height := func(x: float, z: float) -> float: return 0.01 * sin(4.0 * x) * cos(3.0 * z)
	return Ground.faces(columns, rows, CELL, height)
