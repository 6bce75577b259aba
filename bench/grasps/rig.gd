extends Node3D
## A table, and hands that are worked as a player works them: with an error of aim, through a
## tracker that trembles.

const Way := preload("way.gd")

## The height of the table's top, in meters.
const TOP := 0.8
const MIDDLE := Vector3(0.0, TOP, -0.4)
## Standard deviations, in meters.
const AIMING_ERROR := 0.008
const WRIST_NOISE := 0.0007
const FINGERTIP_NOISE := 0.0015
## The time constant of the noise, in seconds.
const NOISE_TIME := 0.05

var random := RandomNumberGenerator.new()
## Left first.
var hands: Array[PhysicsHandSkeleton] = []
var inputs: Array[TangibleTestHand] = []
## Every body that a hand has taken, in order.
var taken: Array[Node3D] = []
## Multiplies the noise.
var noise := 1.0
## The flags that the fingers' joints are given.
var finger_flags := TangibleTestHand.TRACKED
## Called after every tick of [method during].
var each_tick := Callable()

# For each hand: the whole hand's error, and then each fingertip's.
var _errors: Array[PackedVector3Array] = []


func _init(seed_value: int, table_height := TOP) -> void:
	random.seed = seed_value
	add_fixed_box(Vector3(3.0, 0.1, 3.0), Vector3(0.0, table_height - 0.05, MIDDLE.z))
	var origin := XROrigin3D.new()
	add_child(origin)
	for side in 2:
		var input := TangibleTestHand.new(side)
		input.tracked = false
		add_child(input)
		inputs.append(input)
		var hand := PhysicsHandSkeleton.new()
		hand.hand = side
		hand.show_mesh = false
		hand.grabbed.connect(taken.append)
		origin.add_child(hand)
		hands.append(hand)
		var errors := PackedVector3Array()
		errors.resize(6)
		_errors.append(errors)


func add_fixed_box(size: Vector3, center: Vector3) -> void:
	var collider := CollisionShape3D.new()
	var box := BoxShape3D.new()
	box.size = size
	collider.shape = box
	var body := StaticBody3D.new()
	body.add_child(collider)
	body.position = center
	add_child(body)


## A vector whose parts each have this standard deviation.
func scatter(deviation: float) -> Vector3:
	return Vector3(random.randfn(), random.randfn(), random.randfn()) * deviation


## Where a player who means [param wrist] really puts it. It is turned about [param point].
func misaimed(wrist: Transform3D, point: Vector3) -> Transform3D:
	var turn := Basis.from_euler(scatter(0.1) * Vector3(1.0, 2.0, 1.0))
	return Transform3D(turn, point + scatter(AIMING_ERROR)) * wrist.translated(-point)


## Shows a hand that has closed by a share, from 0 to 1.
func show_way(way: Way, wrist: Transform3D, closed: float) -> void:
	if way.is_controller():
		inputs[way.side].tracked = true
		inputs[way.side].use_controller(wrist, closed * way.trigger, closed)
	else:
		show_joints(way.side, way.joints(closed), way.radii(), wrist)


## Shows joints that are moved by [param by]. Without any, tracking is lost.
func show_joints(
	side: int, joints: Array[Transform3D], radii: PackedFloat32Array, by := Transform3D.IDENTITY
) -> void:
	var input := inputs[side]
	input.tracker.has_tracking_data = not joints.is_empty()
	var kept := exp(-1.0 / (NOISE_TIME * Engine.physics_ticks_per_second))
	var errors := _errors[side]
	for part in errors.size():
		var deviation := noise * (FINGERTIP_NOISE if part else WRIST_NOISE)
		errors[part] = errors[part] * kept + scatter(deviation * sqrt(1.0 - kept * kept))
	for joint in joints.size():
		var placed := (by * joints[joint]).translated(errors[0])
		var is_finger := joint >= XRHandTracker.HAND_JOINT_THUMB_METACARPAL
		if is_finger:
			var from_wrist := (joint - 1) / 5.0
			placed.origin += errors[1 + int(from_wrist)] * fmod(from_wrist, 1.0) * 1.25
		input.set_joint(joint, placed, finger_flags if is_finger else TangibleTestHand.TRACKED)
		input.tracker.set_hand_joint_radius(joint, radii[joint])


## Calls [param step] before each tick, with a share that eases from 0 to 1.
func during(seconds: float, step: Callable) -> void:
	var ticks := roundi(seconds * Engine.physics_ticks_per_second)
	for tick in ticks:
		step.call(smoothstep(0.0, ticks, tick + 1.0))
		await get_tree().physics_frame
		if each_tick.is_valid():
			each_tick.call()


## Takes the wrist in a straight line while the fingers go from one share to another.
func move(
	way: Way, from: Transform3D, by: Vector3, seconds: float, closed: float, then := closed
) -> void:
	await during(
		seconds,
		func(done: float) -> void:
			show_way(way, from.translated(by * done), lerpf(closed, then, done))
	)


## Comes down to [param wrist] with an open hand, and closes it there.
func reach_and_close(way: Way, wrist: Transform3D) -> void:
	var above := Vector3(0.0, 0.15, 0.02)
	await move(way, wrist.translated(above), Vector3.ZERO, 0.1, 0.0)
	await move(way, wrist.translated(above), -above, 0.5, 0.0)
	await move(way, wrist, Vector3.ZERO, random.randf_range(0.2, 0.45), 0.0, 1.0)
	await move(way, wrist, Vector3.ZERO, 0.2, 1.0)
