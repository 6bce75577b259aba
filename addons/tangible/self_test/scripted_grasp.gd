extends Node3D
## Has a scripted hand close on a bar, lift it and let it go, with no help from the runtime.

const TRACKER := &"/tangible/self_test/input"
## The middle of a closed hand, in the wrist's frame, in meters.
const SEAT := Vector3(0.0, 0.082, 0.034)
## A flat hand with its thumb out of the bar's way.
const READY: PackedFloat32Array = [0.35, 0.0, 0.0, 0.0, 0.0]
## How far the bar is lifted, and by how much that may be off, in meters.
const LIFT := 0.2
const TOLERANCE := 0.01

@onready var _hand: PhysicsHandSkeleton = $Hand
@onready var _bar: RigidBody3D = $Bar


## Returns the outcome in words, which begin with "passed" or "FAILED".
func run() -> String:
	var input := TangibleTestHand.new(TangibleTestHand.HAND_RIGHT, TRACKER)
	var start := _bar.global_position
	var turn := TangibleTestHand.PALM_DOWN
	var to_play_space := XRServer.get_reference_frame().affine_inverse()
	var low := to_play_space * Transform3D(turn, start - turn * SEAT)
	var high := low.translated(to_play_space.basis * Vector3.UP * LIFT)
	input.pose(low, READY)
	add_child(input)

	await input.glide(0.5, low, READY)
	await input.glide(0.4, low, TangibleTestHand.FIST)
	await input.glide(0.2, low, TangibleTestHand.FIST)
	_bar.gravity_scale = 1.0
	await input.glide(0.8, high, TangibleTestHand.FIST)
	await input.glide(0.4, high, TangibleTestHand.FIST)
	var was_held := _hand.get_held_body() == _bar
	var lifted := _bar.global_position.y - start.y
	await input.glide(0.2, high, READY)
	await input.glide(0.5, high, READY)

	if not was_held:
		return "FAILED, the hand did not hold the bar"
	if _hand.get_held_body():
		return "FAILED, the hand did not let go"
	var verdict := "passed" if absf(lifted - LIFT) < TOLERANCE else "FAILED"
	return "%s, lifted the bar by %.0f of %.0f mm" % [verdict, lifted * 1000.0, LIFT * 1000.0]
