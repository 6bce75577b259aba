extends "grab_case.gd"
## A hand that jumps with a body which the other hand holds or bars.

var left: Arm
var baton: RigidBody3D


func before_each():
	await super()
	baton = add_baton(2.0, 0.5)
	left = add_left_arm()
	left.wrist = arm.wrist.translated(Vector3.LEFT * 0.12)
	arm.wrist = arm.wrist.translated(Vector3.RIGHT * 0.12)


## The right hand is the weaker, and so trails its ghost.
func _struggle(by: Vector3) -> void:
	hand.strength = 50.0
	await carry(0.3, by)
	await seconds(0.3)


func _take_in_both() -> void:
	await take(baton)
	await close_fingers(left)
	expect_held(baton, "with both closed", left)


func _expect_calm_snap(label: String) -> void:
	expect_at_least("the scene: the hand's distance from its ghost", error_of(WRIST), 15.0)
	hand.snap_to_ghost()
	var speeds := []
	var errors := []
	var measure := func():
		speeds.append(baton.linear_velocity.length())
		errors.append(error_of(WRIST))
	await ticks(2)
	await seconds(0.3, measure)
	expect_at_most(label + ", the body's speed", speeds.max(), 0.3, "m/s")
	expect_at_most(label + ", the hand's error", errors.max(), 5.0)
	expect_held(baton, "after the snap")


func test_a_snap_takes_a_body_out_of_the_other_hand(apart = use_parameters([0.03, 0.1])):
	await _take_in_both()
	await _struggle(Vector3.RIGHT * apart)
	await _expect_calm_snap("a snap of %s m out of the other hand" % apart)
	expect_empty("after the snap", left)


func test_a_snap_puts_a_body_into_the_other_hand_without_a_blow():
	left.use_flat_hand()
	# Flat across the baton's end, fingers forward.
	left.wrist = Transform3D(EDGE_DOWN, baton.position + Vector3(0.28, 0.0, 0.05))
	await take(baton)
	baton.gravity_scale = 0.0
	await _struggle(Vector3.RIGHT * 0.05)
	await _expect_calm_snap("a snap into the other hand")


func test_a_teleport_keeps_both_holds():
	await _take_in_both()
	await _struggle(Vector3.RIGHT * 0.1)
	origin.position.x += 5.0
	await seconds(0.2)
	expect_held(baton, "after the teleport")
	expect_held(baton, "after the teleport", left)
