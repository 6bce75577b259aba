extends "rig.gd"
## A thing is taken off the table, lifted, waved and let go.

const Things := preload("things.gd")
const Shapes := preload("res://tests/support/hand_shapes.gd")

## Seconds after the take in which the thing must settle.
const SETTLING_TIME := 0.2
## Meters. A finger is on the thing if its skin is no further from the surface, on either side.
const ON_SURFACE := 0.002

## The furthest that the thing moved in one tick while it settled, in meters.
var longest_step := 0.0
## The fingers that lay on it after that, and the deepest that any was inside, in meters.
var fingers_on_it := 0
var deepest := 0.0

var _body: RigidBody3D
var _hand: PhysicsHandSkeleton
var _last_place: Vector3
var _ticks_held := 0


## Returns what went wrong, or nothing.
func run(way: Way, thing: Array) -> String:
	_body = Things.make(thing, MIDDLE)
	_hand = hands[way.side]
	add_child(_body)
	each_tick = _watch_settling
	var wrist := misaimed(way.aim(_body.position, Things.height_of(thing)), _body.position)
	await reach_and_close(way, wrist)
	await move(way, wrist, Vector3.UP * 0.3, 0.45, 1.0)
	if _body.position.y < TOP + 0.2:
		return "not lifted"
	wrist.origin.y += 0.3
	await move(way, wrist, Vector3.RIGHT * 0.2, 0.25, 1.0)
	await move(way, wrist.translated(Vector3.RIGHT * 0.2), Vector3.LEFT * 0.2, 0.25, 1.0)
	if _body.position.y < TOP + 0.2:
		return "dropped"
	await move(way, wrist, Vector3.ZERO, 0.25, 1.0, 0.0)
	await move(way, wrist, Vector3.ZERO, 0.25, 0.0)
	return "" if _body.position.y < TOP + 0.15 else "not let go"


func _watch_settling() -> void:
	var settled_at := roundi(SETTLING_TIME * Engine.physics_ticks_per_second)
	if _hand.get_held_body() == _body:
		if _ticks_held <= settled_at:
			longest_step = maxf(longest_step, _body.position.distance_to(_last_place))
		if _ticks_held == settled_at:
			_measure_fingers()
		_ticks_held += 1
	_last_place = _body.position


func _measure_fingers() -> void:
	var collider: CollisionShape3D = _body.get_child(0)
	for tip in range(Way.THUMB_TIP, XRHandTracker.HAND_JOINT_MAX, 5):
		var gap := INF
		for joint in range(tip - 3, tip):
			var from := _hand.get_joint_transform(joint).origin
			var to := _hand.get_joint_transform(joint + 1).origin
			for step in 13:
				var point := collider.to_local(from.lerp(to, step / 12.0))
				var distance: float = Shapes.distance(collider.shape, point)
				gap = minf(gap, distance - _hand.get_joint_radius(joint))
		fingers_on_it += int(absf(gap) <= ON_SURFACE)
		deepest = maxf(deepest, -gap)
