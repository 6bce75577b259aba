extends "res://tests/manipulation/hands_case.gd"
## Manipulators together with a physics hand.

const SHIFT := Vector3(0.15, 0.1, -0.1)
const BOTH := ["PhysicsHandSkeleton", "HandRaycaster"]
## Far enough from NEAR for the open hand to touch nothing there.
const BEFORE := NEAR + Vector3.BACK * 0.2


func test_a_physics_hand_alone_carries_a_target_without_a_physics_grab(
	type = use_parameters(["StaticBody3D", "RigidBody3D"])
):
	_add_cube(type)
	var hand := add_hand(["PhysicsHandSkeleton"])
	watch_signals(_physics())
	await _take(hand)
	assert_eq(manipulator.get_grab_count(), 1)
	var taken := target.global_transform
	assert_lt(taken.origin.distance_to(NEAR), 0.001, "the fingers do not knock it away")
	await carry_to(hand, NEAR + SHIFT)
	assert_placed(taken.translated(SHIFT))
	assert_lt(_trail(), 0.005, "what it carries is not in its way")
	assert_signal_not_emitted(_physics(), "grabbed")
	await hand.glide(0.2, wrist_for(hand, NEAR + SHIFT))
	await ticks(30)
	assert_lt(target.position.distance_to(taken.origin + SHIFT), 0.01, "it is left at rest")
	assert_ended_once()


func test_a_controller_carries_a_body_through_a_physics_hand(scale = use_parameters([0.5, 2.0])):
	origin.world_scale = scale
	var hand := add_hand(["PhysicsHandSkeleton"])
	hand.use_controller(at(NEAR / scale))
	await ticks(30)
	_add_cube("RigidBody3D")
	for step in 40:
		var shift := SHIFT * maxf(step - 19, 0.0) / 20.0
		hand.use_controller(at((NEAR + shift) / scale), 0.0, minf(step / 10.0, 1.0))
		await ticks()
	await ticks(5)
	assert_placed(start.translated(SHIFT))


func test_a_recorded_pinch_lifts_a_body_from_a_post():
	var clip := TestData.path("recordings/leap_right_pinch.json")
	if clip.is_empty():
		return pending(TestData.MISSING)
	var hand := add_hand(BOTH)
	hand.freeze(clip, 1.2)
	var offset := at(NEAR - pinch_point(hand))
	hand.freeze(clip, 0.0, offset)
	manipulate(boxed(RigidBody3D.new(), NEAR, Vector3.ONE * 0.03))
	target.mass = 0.05
	boxed(StaticBody3D.new(), NEAR + Vector3.DOWN * 0.065, Vector3(0.02, 0.1, 0.02))
	for tick in 136:
		var time := tick / 90.0
		hand.freeze(clip, time, offset.translated(Vector3.UP * clampf(time - 1.0, 0.0, 0.3)))
		await ticks()
	assert_lt(target.position.distance_to(pinch_point(hand)), 0.01)
	assert_null(_physics().get_held_body())
	hand.tracked = false
	await ticks(GRACE_TICKS + 5)
	assert_ended_once()


func test_a_ray_carries_a_body_beside_a_physics_hand():
	var hand := add_hand(BOTH)
	await hold(hand, NEAR)
	await ticks(20)
	add_far_box(RigidBody3D.new())
	target.gravity_scale = 0.0
	await pinch_at(hand, NEAR)
	await carry_to(hand, NEAR + Vector3.LEFT * 0.2)
	assert_lt(target.position.x, start.origin.x - 0.5)
	await hold(hand, NEAR + Vector3.LEFT * 0.2)
	assert_ended_once()


func test_a_body_that_the_closing_fingers_strike_is_still_taken():
	_add_cube("RigidBody3D", 0.1)
	var hand := add_hand(BOTH)
	watch_signals(_physics())
	await _take(hand)
	assert_signal_emitted(_physics(), "contact_started")
	assert_eq(manipulator.get_grab_count(), 1)
	assert_lt(target.position.distance_to(NEAR), 0.05, "it moves less than half its size")


func test_a_fist_that_closed_through_a_body_does_not_fling_it_on_release():
	_add_cube("RigidBody3D", 0.08)
	var hand := add_hand(BOTH)
	var beside := NEAR + Vector3.DOWN * 0.005
	await hold(hand, beside + Vector3.UP * 0.1)
	await hand.glide(0.3, wrist_for(hand, beside))
	await hand.glide(0.1, wrist_for(hand, beside), FIST)
	await ticks(20)
	assert_eq(manipulator.get_grab_count(), 1)
	manipulator.force_end_grab()
	await ticks(20)
	assert_lt(target.linear_velocity.length(), 0.05)


func test_a_target_on_the_open_palm_stays_there_while_the_fingers_curl():
	var hand := add_hand(BOTH)
	var palm := at(NEAR, TangibleTestHand.PALM_UP)
	hand.pose(palm)
	await ticks(40)
	manipulate(boxed(RigidBody3D.new(), NEAR + Vector3(0, 0.05, -0.06), Vector3.ONE * 0.04))
	target.mass = 0.1
	await ticks(30)
	await hand.glide(0.2, palm, [0.2, 0.2, 0.2, 0.2, 0.2])
	await ticks(45)
	assert_eq(counts.manipulation_started, 0)
	assert_gt(target.position.y, NEAR.y)


func test_a_far_only_target_is_left_to_the_physics_grab_and_refuses_rays_meanwhile():
	_add_cube("RigidBody3D")
	manipulator.interaction_modes = GenericManipulator.INTERACT_FAR
	await _take_physically()
	assert_eq(_physics().get_held_body(), target)
	assert_false(manipulator.begin_far_grab(0, at(HEAD), NEAR))
	manipulator.interaction_modes |= GenericManipulator.INTERACT_NEAR
	for tick in 20:
		await ticks()
		assert_lte(manipulator.get_grab_count() + int(_physics().get_held_body() != null), 1)


func test_a_physics_grab_takes_over_from_a_ray():
	_add_cube("RigidBody3D")
	manipulator.interaction_modes = GenericManipulator.INTERACT_FAR
	manipulator.begin_far_grab(0, at(HEAD), NEAR)
	await _take_physically()
	assert_eq(_physics().get_held_body(), target)
	assert_ended_once()


func test_a_script_s_physics_grab_ends_the_manipulation_before_both_can_act():
	_add_cube("RigidBody3D")
	await _take(add_hand(BOTH))
	var updates: int = counts.manipulation_updated
	assert_true(_physics().grab(target))
	await ticks(10)
	assert_eq(_physics().get_held_body(), target)
	assert_eq(counts.manipulation_updated, updates)
	assert_ended_once()


func test_a_disabled_manipulator_leaves_its_target_to_the_physics_grab():
	_add_cube("RigidBody3D")
	manipulator.enabled = false
	await _take_physically()
	assert_eq(_physics().get_held_body(), target)


func test_a_hand_that_glass_holds_back_takes_nothing_behind_it():
	_add_cube("StaticBody3D")
	boxed(StaticBody3D.new(), NEAR + Vector3.BACK * 0.15, Vector3(2, 2, 0.02))
	var hand := add_hand(BOTH)
	await _take(hand, NEAR + Vector3.BACK * 0.35)
	assert_gt(_trail(), 0.15)
	assert_eq(counts.manipulation_started, 0)


func test_a_hand_that_is_stopped_by_a_large_target_takes_it():
	manipulate(boxed(StaticBody3D.new(), NEAR + Vector3.FORWARD * 0.25, Vector3.ONE * 0.5))
	var hand := add_hand(BOTH)
	await _take(hand)
	assert_eq(manipulator.get_grab_count(), 1)
	await carry_to(hand, NEAR + SHIFT)
	assert_placed(start.translated(SHIFT))
	assert_lt(_trail(), 0.005)


func test_a_hand_keeps_its_target_and_takes_nothing_that_it_brushes():
	await _carry_through_cubes()
	assert_signal_not_emitted(_physics(), "grabbed")
	assert_eq([manipulator.get_grab_count(), counts.manipulation_ended], [1, 0])


func test_a_hand_that_let_go_inside_a_target_leaves_it_calmly_and_then_meets_it_again():
	manipulate(boxed(StaticBody3D.new(), NEAR + Vector3.FORWARD * 0.25, Vector3.ONE * 0.5))
	constrain(MoveAxisConstraint.new(), {locked_axes = 7})
	var hand := add_hand(BOTH)
	var inside := NEAR + Vector3.FORWARD * 0.15
	await _take(hand)
	await carry_to(hand, inside)
	await hand.glide(0.2, wrist_for(hand, inside))
	await ticks(20)
	assert_ended_once()
	assert_lt(_trail(), 0.005)
	await hand.glide(0.3, wrist_for(hand, BEFORE))
	await ticks(20)
	await hand.glide(0.3, wrist_for(hand, inside))
	assert_gt(_trail(), 0.1)


func test_two_physics_hands_scale_a_body():
	_add_cube("RigidBody3D", 0.03)
	target.get_node("Collider").shape.size.x = 0.3
	var hands := [add_hand(BOTH, LEFT), add_hand(BOTH)]
	var ends := [NEAR + Vector3.LEFT * 0.14, NEAR + Vector3.RIGHT * 0.14]
	for side in 2:
		await _take(hands[side], ends[side] + Vector3.BACK * 0.2, ends[side])
	assert_eq(manipulator.get_grab_count(), 2)
	for side in 2:
		await carry_to(hands[side], NEAR + (ends[side] - NEAR) * 1.5)
	assert_almost_eq(manipulator.get_target_scale().x, 1.5, 0.01)


func test_a_carried_body_comes_along_when_the_other_hand_teleports_the_root():
	var root := boxed(CharacterBody3D.new(), Vector3(0, 0.5, 0.3), Vector3.ONE * 0.3)
	origin.reparent(root)
	head.reparent(origin)
	boxed(StaticBody3D.new(), Vector3.DOWN * 0.5, Vector3(40, 1, 40))
	_add_cube("RigidBody3D")
	var left := add_hand(BOTH, LEFT)
	var hand := add_hand(BOTH)
	for side in 2:
		_physics(side).physics_root = root
	await _take(hand)
	var carried := origin.to_local(target.position)
	origin.get_node("HandRaycaster0").valid_terrain_mask = 1
	var aim := wrist_for(left, Vector3(-0.4, 1.0, -0.4))
	for pinch in [0.0, 1.0, 0.0]:
		await left.glide(0.2, aim, OPEN, pinch)
		await ticks(15)
	assert_gt(root.position.length(), 3.0)
	assert_eq(manipulator.get_grab_count(), 1)
	assert_lt(origin.to_local(target.position).distance_to(carried), 0.001)


func _physics(side := RIGHT) -> PhysicsHandSkeleton:
	return origin.get_node("PhysicsHandSkeleton%d" % side)


## How far the solved wrist is from the tracked one.
func _trail() -> float:
	var wrist := XRHandTracker.HAND_JOINT_WRIST
	var ghost := _physics().get_ghost_transform(wrist)
	return _physics().get_joint_transform(wrist).origin.distance_to(ghost.origin)


func _add_cube(type: String, size := 0.02) -> void:
	manipulate(boxed(ClassDB.instantiate(type), NEAR, Vector3.ONE * size))
	target.set("gravity_scale", 0.0)
	target.set("mass", 0.1)


func _carry_through_cubes() -> void:
	_add_cube("RigidBody3D", 0.04)
	var hand := add_hand(BOTH)
	watch_signals(_physics())
	await _take(hand)
	for index in 5:
		var place := NEAR + Vector3(-0.1, 0.03, 0) + Vector3(-0.03, 0.005, 0) * index
		var cube := boxed(RigidBody3D.new(), place, Vector3.ONE * 0.025)
		cube.mass = 0.05
		cube.gravity_scale = 0.0
		cube.linear_damp = 20.0
	await carry_to(hand, NEAR + Vector3.LEFT * 0.3, 1.1)


## The cube is damped, so that it waits for the second finger.
func _take_physically() -> void:
	target.linear_damp = 50.0
	target.angular_damp = 50.0
	await _take(add_hand(BOTH))


## Reaches out and pinches, at a human pace.
func _take(hand: TangibleTestHand, from := BEFORE, point := NEAR) -> void:
	hand.tracked = false
	await hold(hand, from)
	hand.tracked = true
	await ticks(20)
	await hand.glide(0.4, wrist_for(hand, point))
	await hand.glide(0.2, wrist_for(hand, point), OPEN, 1.0)
	await ticks(15)
