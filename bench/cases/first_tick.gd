extends RefCounted

const Ground := preload("../ground.gd")
const HandTrial := preload("../hands/hand_trial.gd")
const Rounds := preload("../rounds.gd")
const Samples := preload("../samples.gd")

const TITLE := "hands that enter the tree with their level, and press on it at once"


class Arrival:
	extends HandTrial

	var _depths := Samples.new()

	## [param make_level] gives a node whose ground is at height 0.
	func _init(make_level: Callable) -> void:
		super(Kind.TANGIBLE)
		counts_only_hands = true
		warm_up = 0.0
		duration = 0.6
		quick_share = 1.0
		add_child(make_level.call())

	func drive(time: float) -> void:
		pose_hands(Vector3(0.2 * time, maxf(0.06 - time, -0.03), 0.0), time)

	func observe() -> void:
		_depths.values.append(-1000.0 * lowest_point())

	func findings() -> String:
		return "fingers at most %.1f mm deep" % _depths.quantile(1.0)

	func fault() -> String:
		return "" if absf(_depths.median()) < 10.0 else "the hands are not on the ground"


func run(rounds: Rounds) -> void:
	var flat := func(_x: float, _z: float) -> float: return 0.0
	var levels: Dictionary[String, Callable] = {
		"200,000 triangles": Arrival.new.bind(_mesh.bind(Ground.faces(400, 250, 0.1, flat))),
		"CSG": Arrival.new.bind(_csg),
		"a GridMap": Arrival.new.bind(_grid_map.bind(Ground.faces(40, 40, 0.05, flat))),
	}
	await rounds.measure(levels.duplicate())
	for level in levels:
		var ticks := rounds.typical_ticks(level)
		var spike := Samples.new([ticks.quantile(1.0) / ticks.median()])
		var label := "Slowest / median tick, arriving on " + level
		rounds.report.ratio(label, spike, 20.0, rounds.findings(level))
		rounds.report.line("slowest tick", "%.0f us" % ticks.quantile(1.0))


## Every level gets new shapes, so that no round gains from what an earlier one cached.
func _shape(faces: PackedVector3Array) -> Shape3D:
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	return shape


func _mesh(faces: PackedVector3Array) -> Node3D:
	var body := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = _shape(faces)
	body.add_child(collider)
	return body


## A floor and a dome of 16,000 triangles.
func _csg() -> Node3D:
	var ground := CSGBox3D.new()
	ground.size = Vector3(20.0, 1.0, 20.0)
	ground.position.y = -0.5
	ground.use_collision = true
	var dome := CSGSphere3D.new()
	dome.radius = 2.0
	dome.radial_segments = 128
	dome.rings = 64
	dome.position = Vector3(0.0, 3.0, -4.0)
	ground.add_child(dome)
	return ground


## 256 tiles of 16 kinds.
func _grid_map(tile: PackedVector3Array) -> Node3D:
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.cell_center_y = false
	for item in 16:
		grid.mesh_library.create_item(item)
		grid.mesh_library.set_item_shapes(item, [_shape(tile), Transform3D.IDENTITY])
	for x in range(-8, 8):
		for z in range(-8, 8):
			grid.set_cell_item(Vector3i(x, 0, z), posmod(x + 4 * z, 16))
	return grid
