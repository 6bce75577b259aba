extends "res://tests/manipulation/hands_case.gd"
## Far grabs, from the tracker through the ray to the object.

var hand: TangibleTestHand
var ray: HandRaycaster


func before_each():
	super()
	hand = add_hand()
	ray = origin.get_node("HandRaycaster1")


func test_a_ray_hovers_then_carries_pushes_and_pulls():
	await hold(hand, NEAR)
	add_far_box(StaticBody3D.new())
	watch_signals(manipulator)
	await ticks(5)
	assert_signal_emitted_with_parameters(manipulator, "hover_entered", [-2])
	await pinch_at(hand, NEAR)
	assert_placed(start)
	var held := ray.get_hit_position() - target.position
	var distances := []
	for shift in [Vector3.RIGHT * 0.15, Vector3.FORWARD * 0.15, Vector3.BACK * 0.15]:
		await carry_to(hand, NEAR + shift)
		var along := target.position + held - ray.get_ray_origin()
		assert_lt(along.angle_to(ray.get_ray_direction()), 0.005, "it stays on the ray")
		distances.append(along.length())
	assert_gt(distances[1], 2.4)
	assert_lt(distances[2], 1.3)
	await hold(hand, NEAR + Vector3.BACK * 0.15)
	assert_ended_once()


func test_the_wrist_turns_a_far_object():
	await hold(hand, NEAR)
	add_far_box(StaticBody3D.new())
	manipulator.one_hand_rotation_mode = GenericManipulator.ROTATE_ABOUT_OBJECT_CENTER
	await pinch_at(hand, NEAR)
	var knuckle := hand.get_joint(XRHandTracker.HAND_JOINT_MIDDLE_FINGER_PHALANX_PROXIMAL).origin
	var spin := turn(Vector3(1, 1, 0), 30)
	await hand.glide(0.2, at(knuckle, spin) * at(-knuckle) * wrist_for(hand, NEAR), OPEN, 1.0)
	await ticks(2)
	assert_lt(degrees_between(target.basis, spin), 0.1)
	assert_lt(target.position.distance_to(start.origin), 0.02)


func test_a_recorded_pinch_carries_an_object_by_ray():
	var clip := TestData.path("recordings/leap_right_pinch.json")
	if clip.is_empty():
		return pending(TestData.MISSING)
	hand.freeze(clip, 0.0)
	var offset := at(NEAR - pinch_point(hand))
	hand.freeze(clip, 0.0, offset)
	await ticks(10)
	add_far_box(StaticBody3D.new())
	var released := []
	manipulator.manipulation_ended.connect(func(): released.append(target.transform))
	# The recorded hand barely moves, so it is swept sideways while it pinches.
	for tick in 210:
		var time := tick / 90.0
		hand.freeze(clip, time, offset.translated(Vector3.LEFT * clampf(time - 1.0, 0.0, 0.2)))
		await ticks()
		if tick == 135:
			var along := target.position - ray.get_ray_origin()
			assert_lt(along.cross(ray.get_ray_direction()).length(), 0.1, "it is on the ray")
	assert_lt(target.position.x, start.origin.x - 0.7)
	assert_eq(released, [target.transform])
	assert_ended_once()


func test_one_hand_near_and_one_far_scale_an_object_together():
	await hold(hand, NEAR)
	add_far_box(StaticBody3D.new())
	await pinch_at(hand, NEAR)
	var left := add_hand(["HandRaycaster"], LEFT)
	await pinch_at(left, start.origin)
	assert_eq(manipulator.get_grab_count(), 2)
	assert_placed(start, "no jump", 0.1)
	await carry_to(left, ray.get_ray_origin().lerp(start.origin, 1.25))
	assert_almost_eq(growth(), 1.25, 0.005)


func test_two_rays_shrink_an_object_steadily():
	var left := add_hand(["HandRaycaster"], LEFT)
	manipulate(boxed(StaticBody3D.new(), Vector3(0, 1.2, -2), Vector3(4, 3, 0.1)))
	var center := Vector3(0, 1.35, -0.45)
	await pinch_at(left, center + Vector3.LEFT * 0.2)
	await pinch_at(hand, center + Vector3.RIGHT * 0.2)
	assert_eq(manipulator.get_grab_count(), 2)
	left.glide(0.5, wrist_for(left, center + Vector3.LEFT * 0.02), OPEN, 1.0)
	hand.glide(0.5, wrist_for(hand, center + Vector3.RIGHT * 0.02), OPEN, 1.0)
	for tick in 50:
		var before := growth()
		await ticks()
		assert_lte(growth(), before + 1e-5)
	assert_lt(growth(), 0.3)


func test_a_hand_within_reach_grabs_from_near_and_its_ray_stands_down():
	await hold(hand, NEAR)
	add_far_box(StaticBody3D.new())
	var far := manipulator
	manipulate(boxed(StaticBody3D.new(), NEAR, Vector3.ONE * 0.02))
	await pinch_at(hand, NEAR)
	assert_eq([manipulator.get_grab_count(), far.get_grab_count()], [1, 0])
	assert_eq(ray.get_mode(), HandRaycaster.MODE_NONE)
	target.free()
	await hold(hand, NEAR)
	assert_eq(ray.get_mode(), HandRaycaster.MODE_OBJECT)


func test_a_ray_cannot_take_an_object_that_is_only_for_near_grabs():
	await hold(hand, NEAR)
	add_far_box(StaticBody3D.new())
	manipulator.interaction_modes = GenericManipulator.INTERACT_NEAR
	await pinch_at(hand, NEAR)
	assert_eq(counts.manipulation_started, 0)
	assert_eq(ray.get_mode(), HandRaycaster.MODE_NONE)


func test_losing_tracking_for_long_ends_a_far_grab_once():
	await hold(hand, NEAR)
	add_far_box(StaticBody3D.new())
	await pinch_at(hand, NEAR)
	hand.tracked = false
	await ticks(GRACE_TICKS + 5)
	assert_ended_once()
	assert_placed(start)


func test_the_head_does_not_move_a_far_object_and_walking_does():
	await hold(hand, NEAR)
	add_far_box(StaticBody3D.new())
	await pinch_at(hand, NEAR)
	var upright := head.transform
	for shift in [Vector3.RIGHT * 0.2, Vector3.FORWARD * 0.2]:
		for tick in 40:
			var share := sin(PI * tick / 39.0)
			head.transform = upright.translated(shift * share).rotated_local(Vector3.UP, share)
			var tremor := Vector3(sin(tick * 2.0), 0.0, sin(tick * 3.0)) * 0.001
			hand.pose(wrist_for(hand, NEAR + tremor), OPEN, 1.0)
			await ticks()
			assert_lt(target.position.distance_to(start.origin), 0.05)
	var walk := Vector3(0.6, 0.0, 0.8)
	for tick in 90:
		var walked := walk * (tick + 1) / 90.0
		head.transform = upright.translated(walked)
		hand.pose(wrist_for(hand, NEAR + walked), OPEN, 1.0)
		await ticks()
	await ticks(5)
	var holding := ray.get_ray_direction()
	await hold(hand, NEAR + walk)
	assert_lt(ray.get_ray_direction().angle_to(holding), 0.005, "the pivot has come along")
