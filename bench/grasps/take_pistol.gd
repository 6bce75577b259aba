extends "rig.gd"
## A pistol lies on either side, at any angle. A hand takes it from above, and lifts it.

const Tools := preload("tools.gd")

## Meters and degrees within which it is seated.
const SEATED := Vector2(0.002, 1.0)
## Meters. A finger is on the handle if its skin is no further from the surface, on either side.
const ON_SURFACE := 0.002

## Seconds from when its seat was first above the table until it was there.
var seating_time := INF
## Meters: how much deeper it went into the table once it was held, and how deep a finger was in it
## at the end.
var depth_in_table := 0.0
var deepest_finger := 0.0

var _body: RigidBody3D
var _grip: HandGrip3D
var _hand: PhysicsHandSkeleton
var _ticks_with_room := 0
var _depth_when_taken := 0.0


## Returns what went wrong, or nothing.
func run(way: Way) -> String:
	_body = Tools.pistol()
	_grip = Tools.grips_of(_body)[0]
	_hand = hands[way.side]
	var flat := Basis(Vector3.BACK, PI / 2.0 if random.randi() % 2 else -PI / 2.0)
	_body.basis = Basis(Vector3.UP, random.randf() * TAU) * flat
	_body.position = MIDDLE + Vector3.UP * 0.014
	add_child(_body)
	each_tick = _watch
	var wrist := way.aim(_body.position, 0.028)
	if way.is_controller() and way.side == TangibleTestHand.HAND_LEFT:
		wrist.basis = wrist.basis.rotated(Vector3.BACK, PI)
	wrist = misaimed(wrist, _body.position)
	await reach_and_close(way, wrist)
	await move(way, wrist, Vector3.UP * 0.3, 0.45, 1.0)
	await move(way, wrist.translated(Vector3.UP * 0.3), Vector3.ZERO, 0.1, 1.0)
	if _hand.get_held_grip() != _grip:
		return "not taken"
	var gaps := Tools.finger_gaps(_hand, _body)
	deepest_finger = -gaps.min()
	var faults := {
		"seated after %.2f s" % seating_time: seating_time > _grip.snap_time,
		"in the table by %.4f m" % depth_in_table: depth_in_table > ON_SURFACE,
		"fingers at %s" % [gaps]: deepest_finger > ON_SURFACE or gaps.slice(2).max() > ON_SURFACE,
	}
	return faults.find_key(true) if true in faults.values() else ""


func _watch() -> void:
	var depth := TOP - Tools.lowest(_body, _body.global_transform)
	if _hand.get_held_body() != _body:
		_depth_when_taken = maxf(depth, 0.0)
		return
	depth_in_table = maxf(depth_in_table, depth - _depth_when_taken)
	var seat := Tools.palm_of(_hand) * _grip.transform.affine_inverse()
	var error := Tools.misfit(_hand, _grip)
	if error.x > SEATED.x or error.y > SEATED.y:
		seating_time = INF
		_ticks_with_room = _ticks_with_room + 1 if Tools.lowest(_body, seat) > TOP else 0
	elif is_inf(seating_time):
		seating_time = float(_ticks_with_room) / Engine.physics_ticks_per_second
