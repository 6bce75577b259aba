extends RefCounted

const Ground := preload("../ground.gd")
const Rounds := preload("../rounds.gd")
const Rubbing := preload("../hands/rubbing_trial.gd")

const TITLE := "a hand that rubs a mesh of 3 mm triangles"

const CELL := 0.003
const CELLS := 134


class Rippled:
	extends Rubbing

	var _ripple: float

	## [param ripple] is the height of the hills, in meters.
	func _init(faces: PackedVector3Array, ripple: float) -> void:
		super()
		_ripple = ripple
		loading_time = 0.3
		# The mesh lies aslant in its body, as few surfaces of a model lie along its axes.
		var slant := Transform3D(Basis.from_euler(Vector3(0.5, 0.3, 0.4)))
		var shape := ConcavePolygonShape3D.new()
		shape.set_faces(slant.inverse() * faces)
		add_body(StaticBody3D.new(), shape, Vector3.ZERO).transform = slant

	static func hill(x: float, z: float, ripple: float) -> float:
		return ripple * sin(50.0 * x) * cos(40.0 * z)

	func height_of(point: Vector3) -> float:
		var slope := Vector2(
			hill(point.x + 0.001, point.z, _ripple) - hill(point.x - 0.001, point.z, _ripple),
			hill(point.x, point.z + 0.001, _ripple) - hill(point.x, point.z - 0.001, _ripple)
		)
		var above := point.y - hill(point.x, point.z, _ripple)
		return above / sqrt(1.0 + (slope / 0.002).length_squared())


## The hand drags a block over the mesh.
class Dragging:
	extends Rippled

	const SIZE := Vector3(0.1, 0.03, 0.12)

	var _block := RigidBody3D.new()

	func _init(faces: PackedVector3Array) -> void:
		super(faces, 0.0)
		_block.mass = 0.3
		_block.physics_material_override = PhysicsMaterial.new()
		_block.physics_material_override.friction = 0.5
		add_box(_block, SIZE, Vector3(0.0, SIZE.y / 2.0, 0.0))

	func observe() -> void:
		_depths.values.append(1000.0 * (SIZE.y / 2.0 - _block.position.y))

	func findings() -> String:
		return super().replace("fingers", "the block")


func run(rounds: Rounds) -> void:
	var flat := Ground.faces(CELLS, CELLS, CELL, Rippled.hill.bind(0.0))
	var hilly := Ground.faces(CELLS, CELLS, CELL, Rippled.hill.bind(0.003))
	var scenes: Dictionary[String, Callable] = {
		"Rubbing 3 mm triangles": Rippled.new.bind(flat, 0.0),
		"The same, rippled": Rippled.new.bind(hilly, 0.003),
		"Dragging a block over them": Dragging.new.bind(flat),
	}
	var contenders := scenes.duplicate()
	contenders["Rubbing a box"] = Rubbing.on_box.bind(Rubbing)
	await rounds.measure(contenders)
	var table := rounds.show_cost("Rubbing a box")
	for scene in scenes:
		rounds.show_ratio(scene + " / rubbing a box", scene, table, 5.0)
