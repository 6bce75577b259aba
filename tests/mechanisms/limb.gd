extends Node
## One of the rig's hands. It stays where it was last taken, and trembles there.

const Rig := preload("res://bench/grasps/rig.gd")
const Way := preload("res://bench/grasps/way.gd")

const POINTING := TangibleTestHand.POINT

var hand: PhysicsHandSkeleton
var way: Way
## The wrist or the grip pose, in play space.
var pose := Transform3D.IDENTITY
## From 0 to 1.
var closed := 0.0
var is_shown := false

var _rig: Rig


func _init(rig: Rig, side: int, kind: String) -> void:
	_rig = rig
	hand = rig.hands[side]
	match kind:
		"controller":
			way = Way.controller(0.0)
		"pinch":
			way = Way.pinch()
		"finger":
			way = Way.curling(POINTING, POINTING)
		_:
			way = Way.fist()
	way.side = side


func _physics_process(_delta: float) -> void:
	if is_shown:
		_rig.show_way(way, pose, closed)


func appear(at: Transform3D) -> void:
	pose = at
	is_shown = true
	await _rig.during(0.1, func(_done): pass)


func go(seconds: float, to: Transform3D, closing := closed) -> void:
	var from := [pose, closed]
	var step := func(done):
		pose = from[0].interpolate_with(to, done)
		closed = lerpf(from[1], closing, done)
	await _rig.during(seconds, step)


func shift(seconds: float, by: Vector3) -> void:
	await go(seconds, pose.translated(by))


## Turns the whole hand about an axis through a point.
func swing(seconds: float, center: Vector3, axis: Vector3, angle: float) -> void:
	var from := pose.translated(-center)
	var step := func(done): pose = Transform3D(Basis(axis, angle * done), center) * from
	await _rig.during(seconds, step)


## Closes from above, with a player's aim, on a bar that lies along the X of [param bar].
func take(bar: Transform3D, thickness := 0.028) -> void:
	var aim := way.aim(Vector3.ZERO, thickness)
	if way.is_controller() and way.side == TangibleTestHand.HAND_LEFT:
		aim.basis = aim.basis.rotated(Vector3.BACK, PI)
	await close_at(bar * _rig.misaimed(aim, Vector3.ZERO), bar.basis.y * 0.1)


## Comes open from an offset, and closes.
func close_at(goal: Transform3D, from: Vector3) -> void:
	var above := goal.translated(from)
	if is_shown:
		await go(0.25, above, 0.0)
	else:
		await appear(above)
	await go(0.3, goal)
	await go(0.25, goal, 1.0)
	await go(0.15, goal)


func let_go(away := Vector3.UP * 0.1) -> void:
	await go(0.2, pose, 0.0)
	await shift(0.2, away)


## Moves the hand so that the body that it holds gets to a global transform.
func bring(seconds: float, body: Node3D, to: Transform3D) -> void:
	await go(seconds, to * body.global_transform.affine_inverse() * pose)


## The pose in which a pointing index comes down on a point, and just touches it.
func touching(point: Vector3) -> Transform3D:
	var turn := TangibleTestHand.PALM_DOWN.rotated(Vector3.RIGHT, -1.1)
	var tip := turn * way.joints(0.0)[Way.INDEX_TIP].origin
	return Transform3D(turn, point - tip + Vector3.UP * way.radii()[Way.INDEX_TIP])
