extends "res://tests/manipulation/manipulation_case.gd"
## Adds tracked hands to the scene.

const LEFT := 0
const RIGHT := 1
const NEAR := Vector3(0.1, 1.2, -0.4)
const OPEN := TangibleTestHand.OPEN
const FIST := TangibleTestHand.FIST
## For how long a lost hand keeps what it holds.
const GRACE_TICKS := 90

var origin: XROrigin3D


func before_each():
	super()
	origin = XROrigin3D.new()
	world.add_child(origin)


## A tracked hand, with the nodes of the named classes that read it.
func add_hand(classes := ["HandRaycaster"], side := RIGHT) -> TangibleTestHand:
	var hand := TangibleTestHand.new(side)
	hand.pose(wrist_for(hand, Vector3(side - 0.5, 0.5, 0.3)))
	world.add_child(hand)
	for type in classes:
		var node: Node = ClassDB.instantiate(type)
		node.set("side" if type == "HandRaycaster" else "hand", side)
		node.name = type + str(side)
		origin.add_child(node)
	return hand


## The wrist with which the hand would pinch at the global [param point].
func wrist_for(hand: TangibleTestHand, point: Vector3) -> Transform3D:
	var side := LEFT if hand.tracker.hand == XRPositionalTracker.TRACKER_HAND_LEFT else RIGHT
	var joints := HandAnatomy.get_joints(side, OPEN, 1.0)
	var offset := TangibleTestHand.PALM_DOWN * joints[5].origin.lerp(joints[10].origin, 0.5)
	return at(origin.to_local(point) / XRServer.world_scale - offset, TangibleTestHand.PALM_DOWN)


func pinch_point(hand: TangibleTestHand) -> Vector3:
	return hand.get_joint(5).origin.lerp(hand.get_joint(10).origin, 0.5)


## Holds the hand at [param point] long enough for a pinch to start or end.
func hold(hand: TangibleTestHand, point: Vector3, pinch := 0.0, curls := OPEN) -> void:
	hand.pose(wrist_for(hand, point), curls, pinch)
	await ticks(10)


func pinch_at(hand: TangibleTestHand, point: Vector3) -> void:
	await hold(hand, point)
	await hold(hand, point, 1.0)


func carry_to(hand: TangibleTestHand, point: Vector3, seconds := 0.3) -> void:
	await hand.glide(seconds, wrist_for(hand, point), OPEN, 1.0)
	await ticks(10)


## A box on the hand's ray.
func add_far_box(body: CollisionObject3D, side := RIGHT) -> void:
	var ray = origin.get_node("HandRaycaster%d" % side)
	var position: Vector3 = ray.get_ray_origin() + ray.get_ray_direction() * 2.0
	manipulate(boxed(body, position, Vector3.ONE * 0.4))
