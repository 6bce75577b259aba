# gdlint: disable=max-public-methods
extends GutTest
## What the tests of sockets and controls share: the benchmark's trembling hands, and scenery.
##
## TANGIBLE_TRIES multiplies the number of tries.

const Rig := preload("res://bench/grasps/rig.gd")
const Way := preload("res://bench/grasps/way.gd")
const Shapes := preload("../support/hand_shapes.gd")
const Limb := preload("limb.gd")

const KINDS := ["fist", "controller"]
const SPOT := Vector3(0.0, 1.2, -0.4)
## Turns a control so that its +Z is up.
const FACING_UP := Basis(Vector3.RIGHT, Vector3.FORWARD, Vector3.UP)
## Lays a cylinder along X, or along Z.
const ALONG_X := Basis(Vector3.DOWN, Vector3.RIGHT, Vector3.BACK)
const ALONG_Z := Basis(Vector3.RIGHT, Vector3.BACK, Vector3.DOWN)
const BAR_RADIUS := 0.014

var rig: Rig
var left: Limb
var right: Limb
## The signals that logged nodes have emitted, in order.
var told: Array[String] = []


func before_each():
	await get_tree().physics_frame
	renew_rig(1)


func after_each():
	rig.free()
	await get_tree().process_frame


func renew_rig(seed_value: int, kind := "fist") -> void:
	if is_instance_valid(rig):
		rig.free()
	told = []
	rig = Rig.new(seed_value, 0.0)
	left = Limb.new(rig, TangibleTestHand.HAND_LEFT, kind)
	right = Limb.new(rig, TangibleTestHand.HAND_RIGHT, kind)
	rig.add_child(left)
	rig.add_child(right)
	for hand in rig.hands:
		hand.grabbed.connect(_give_weight)
	add_child(rig)


func tries(count: int) -> int:
	return count * maxi(OS.get_environment("TANGIBLE_TRIES").to_int(), 1)


func wait(seconds: float) -> void:
	await rig.during(seconds, func(_done): pass)


func shape_on(node: Node3D, shape: Shape3D, turn := Basis.IDENTITY, at := Vector3.ZERO):
	var collider := CollisionShape3D.new()
	collider.shape = shape
	collider.transform = Transform3D(turn, at)
	node.add_child(collider)
	return node


## Adds a node, and logs its signals if it is a socket or a control.
func place(node: Node3D, at, parent: Node = null, properties := {}):
	node.transform = at if at is Transform3D else Transform3D(Basis.IDENTITY, at)
	for property in properties:
		assert_true(property in node, property)
		node.set(property, properties[property])
	if node.get_class().begins_with("Hand"):
		for entry in ClassDB.class_get_signal_list(node.get_class(), true):
			node.connect(entry.name, _note.bind(entry.name))
	(parent if parent else rig).add_child(node)
	return node


## A bar along X, which floats until it is first held.
func add_bar(at, mass := 0.5, length := 0.16, parent: Node = null) -> RigidBody3D:
	var bar = shape_on(RigidBody3D.new(), Shapes.cylinder(BAR_RADIUS, length), ALONG_X)
	bar.set_meta(&"floats", true)
	return place(
		bar, at, parent, {mass = mass, gravity_scale = 0.0, linear_damp = 60.0, angular_damp = 60.0}
	)


## Ends a bar's floating.
func drop(bar: RigidBody3D) -> void:
	bar.gravity_scale = 1.0
	bar.linear_damp = 0.0
	bar.angular_damp = 0.0


func add_socket(at, parent: Node = null, properties := {}) -> HandSocket3D:
	return place(shape_on(HandSocket3D.new(), Shapes.sphere(0.06)), at, parent, properties)


func add_button(at, parent: Node = null, properties := {}) -> HandButton3D:
	var button = shape_on(HandButton3D.new(), Shapes.cylinder(0.025, 0.015), ALONG_Z)
	return place(button, Transform3D(FACING_UP, at), parent, properties)


func distance(a: Node3D, b: Node3D) -> float:
	return a.global_position.distance_to(b.global_position)


func degrees(a: Node3D, b: Node3D) -> float:
	var turn := (a.global_basis.inverse() * b.global_basis).get_rotation_quaternion()
	return rad_to_deg(2.0 * asin(minf(Vector3(turn.x, turn.y, turn.z).length(), 1.0)))


func expect_seated(body: Node3D, socket: HandSocket3D, moment := "") -> void:
	assert_eq(socket.get_body(), body, moment)
	assert_lt(distance(body, socket), 0.0005, moment)
	assert_lt(degrees(body, socket), 0.2, moment)


func expect_at_most(what: String, value: float, bound: float) -> void:
	var line := "%s: %.3f (at most %s)" % [what, value, bound]
	gut.p(line)
	assert_true(value <= bound, line)


func _note(...arguments: Array) -> void:
	told.append(arguments[-1])


func _give_weight(body: Node) -> void:
	if body.has_meta(&"floats"):
		drop(body)
