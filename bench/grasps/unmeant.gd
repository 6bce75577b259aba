extends "rig.gd"
## Things that a hand does to a thing with no wish to take it.

const Things := preload("things.gd")

const ACTS: Array[StringName] = [
	&"close_above",
	&"push_with_a_fist",
	&"clench_and_punch",
	&"poke",
	&"pat",
	&"sweep_aside",
	&"close_on_glass",
	&"pinch_on_glass",
	&"squeeze_above",
	&"squeeze_on_glass",
]
const KNUCKLE := XRHandTracker.HAND_JOINT_MIDDLE_FINGER_PHALANX_PROXIMAL

var _body: RigidBody3D
var _top: Vector3


## Returns whether the thing was taken.
func run(act: StringName, thing: Array) -> bool:
	_body = Things.make(thing, MIDDLE)
	add_child(_body)
	_top = MIDDLE + Vector3.UP * Things.height_of(thing)
	await call(act)
	return not taken.is_empty()


## No finger comes within 45 mm.
func close_above() -> void:
	var way := Way.fist()
	var lowest := 0.0
	for step in 11:
		for joint in way.joints(step / 10.0):
			lowest = maxf(lowest, joint.origin.z + 0.009)
	await _close_at(way, way.aim(_top, 0.0).translated(Vector3.UP * (lowest + 0.035)))


func push_with_a_fist() -> void:
	await _clench_and_push(0.3, 0.7)


## The fist is made on the way, just before it lands.
func clench_and_punch() -> void:
	await _clench_and_push(0.0, 0.25)


func poke() -> void:
	var way := Way.curling(TangibleTestHand.POINT, TangibleTestHand.POINT)
	var slant := Basis(Vector3.LEFT, 1.0) * TangibleTestHand.PALM_DOWN
	await _come_down(way, _wrist_with(way, Way.INDEX_TIP, _top + Vector3.DOWN * 0.005, slant))


## The fingers sag while the hand rests on the thing.
func pat() -> void:
	var way := Way.curling([0.05, 0.05, 0.05, 0.05, 0.05], [0.12, 0.12, 0.12, 0.12, 0.12])
	var wrist := way.aim(_top, 0.0).translated(Vector3.DOWN * 0.005)
	await _come_down(way, wrist)
	await move(way, wrist, Vector3.ZERO, 0.6, 0.0, 1.0)


## With the edge of a relaxed hand on the table.
func sweep_aside() -> void:
	var way := Way.curling([0.2, 0.2, 0.2, 0.2, 0.2], [0.25, 0.25, 0.25, 0.25, 0.25])
	var thumb_up := Basis(Vector3.UP, Vector3.FORWARD, Vector3.LEFT)
	var wrist := _wrist_with(way, KNUCKLE, MIDDLE + Vector3(0.25, 0.05, 0.0), thumb_up)
	await move(way, wrist, Vector3.LEFT * 0.4, 0.8, 0.0, 1.0)


func close_on_glass() -> void:
	await _close_on_glass(Way.fist())


func pinch_on_glass() -> void:
	await _close_on_glass(Way.pinch())


func squeeze_above() -> void:
	var way := Way.controller(1.0)
	await _close_at(way, way.aim(_top + Vector3.UP * 0.11, 0.0))


func squeeze_on_glass() -> void:
	await _close_on_glass(Way.controller(1.0))


func _close_on_glass(way: Way) -> void:
	add_fixed_box(Vector3(1.0, 0.005, 1.0), _top + Vector3.UP * 0.005)
	await _close_at(way, way.aim(_top + Vector3.UP * 0.01, 0.0))


func _close_at(way: Way, wrist: Transform3D) -> void:
	await reach_and_close(way, wrist.translated(scatter(AIMING_ERROR).slide(Vector3.UP)))


func _come_down(way: Way, wrist: Transform3D) -> void:
	await move(way, wrist.translated(Vector3.UP * 0.1), Vector3.DOWN * 0.1, 0.5, 0.0)
	await move(way, wrist, Vector3.ZERO, 0.3, 0.0)


func _clench_and_push(pause: float, seconds: float) -> void:
	var way := Way.fist()
	var start := MIDDLE + Vector3(0.0, 0.045, 0.22)
	var wrist := _wrist_with(way, KNUCKLE, start, TangibleTestHand.PALM_DOWN)
	await move(way, wrist, Vector3.ZERO, 0.25, 0.0, 1.0)
	await move(way, wrist, Vector3.ZERO, pause, 1.0)
	await move(way, wrist, Vector3.FORWARD * 0.3, seconds, 1.0)


func _wrist_with(way: Way, joint: int, at: Vector3, turn: Basis) -> Transform3D:
	var aimed := at + scatter(AIMING_ERROR).slide(Vector3.UP)
	return Transform3D(turn, aimed - turn * way.joints(0.0)[joint].origin)
