extends "ragdoll_case.gd"
## Bad input costs one message that names its cause, and the ragdoll works again afterwards.


func _expect_message(text: String) -> void:
	var messages: Array = get_errors().filter(func(message): return not message.handled)
	assert_eq(messages.size(), 1, "one message about: " + text)
	for message in messages:
		message.handled = true
		assert_string_contains(message.code + message.rationale, text)


func _expect_working() -> void:
	await seconds(1.0)
	expect_at_most("the error", errors().max(), 5.0)
	ragdoll.apply_central_impulse(Vector3(70, 0, 0))
	await ticks(8)
	assert_gt(drawn(bone("Hips")).origin.distance_to(posed(bone("Hips"))), 0.03, "it is simulated")


func test_no_skeleton():
	add_ragdoll(Mannequin.build(), {skeleton = null})
	await ticks(5)
	_expect_message("Assign a Skeleton")
	assert_eq(ragdoll.get_simulated_bones().size(), 0)
	ragdoll.apply_central_impulse(Vector3.ONE)
	assert_eq(ragdoll.get_bone_transform(0), Transform3D.IDENTITY)
	_expect_message("no bone 0")
	ragdoll.skeleton = skeleton
	await _expect_working()


func test_a_skeleton_that_loses_its_bones():
	add_ragdoll(Mannequin.build())
	await ticks(5)
	skeleton.clear_bones()
	await ticks(5)
	_expect_message("No body can be made")


func test_a_freed_skeleton_or_ghost():
	var ghost: Skeleton3D = add_child_autofree(Mannequin.build())
	ghost.position.x = 2.0
	add_ragdoll(Mannequin.build(), {ghost = ghost})
	await ticks(5)
	ghost.free()
	await _expect_working()
	skeleton.free()
	await ticks(5)
	assert_null(ragdoll.skeleton)
	assert_eq(get_errors().size(), 0)


func test_a_freed_ragdoll_leaves_the_skeleton_as_it_was():
	add_ragdoll(Mannequin.build())
	var children := skeleton.get_child_count(true)
	await _expect_working()
	ragdoll.pose_updated.connect(ragdoll.queue_free)
	await ticks(4)
	assert_eq(skeleton.get_child_count(true), children)
	assert_almost_eq(drawn(bone("Hips")).origin, posed(bone("Hips")), Vector3.ONE * 1e-5)


func test_a_ghost_with_other_names():
	add_ragdoll(Mannequin.build(), {ghost = add_child_autofree(Mannequin.build({nameless = true}))})
	await ticks(5)
	_expect_message("matched by name")
	ragdoll.ghost = null
	await _expect_working()


func test_a_bad_pose_never_reaches_the_skeleton(value = use_parameters([NAN, INF, 1e20])):
	var ghost: Skeleton3D = add_child_autofree(Mannequin.build())
	add_ragdoll(Mannequin.build(), {ghost = ghost})
	await ticks(5)
	ghost.set_bone_pose_position(bone("Chest"), Vector3.ONE * value)
	await ticks(5)
	_expect_message("not finite")
	for index in skeleton.get_bone_count():
		assert_almost_eq(solved_at(index), posed(index), Vector3.ONE * 0.002)
		assert_almost_eq(drawn(index).origin, posed(index), Vector3.ONE * 0.002)
	ghost.reset_bone_poses()
	await _expect_working()


func test_a_bad_override(
	case = use_parameters(
		[
			[{Tail = {}}, "no bone of the skeleton"],
			[{Head = 3}, "must be a dictionary"],
			[{Head = {mass = NAN}}, "must be a number"],
			[{Head = {simulated = "no"}}, "must be true or false"],
			[{Head = {min_angles = 1.0}}, "must be a Vector3"],
			[{Head = {weight = 1}}, "is none of"],
		]
	)
):
	add_ragdoll(Mannequin.build(), {bone_overrides = case[0]})
	await _expect_working()
	_expect_message(case[1])


func test_a_bad_impulse():
	add_floor()
	add_ragdoll(Mannequin.build())
	await ticks(5)
	ragdoll.apply_central_impulse(Vector3.ONE * NAN)
	_expect_message("must be finite")
	ragdoll.apply_impulse_at(Vector3(1e30, 0, 0), Vector3(0.8, 1.42, 0))
	await seconds(2.5)
	await _expect_working()


func test_extreme_settings_leave_the_pose_finite():
	add_floor()
	add_ragdoll(Mannequin.build({skinned = true}))
	var settings := pairs(["strength", "mass", "friction", "stuck_distance"], [0.0, INF])
	for key in ["strength", "mass", "radius", "max_bend"]:
		for value in [-1.0, INF]:
			settings.append(["bone_overrides", {LeftLowerLeg = {key: value}}])
	for setting in settings:
		var usual = ragdoll.get(setting[0])
		ragdoll.set(setting[0], setting[1])
		ragdoll.apply_central_impulse(Vector3(0, -30, 30))
		await ticks(10)
		for index in skeleton.get_bone_count():
			assert_true(drawn(index).is_finite(), str(setting))
		ragdoll.set(setting[0], usual)
	for message in get_errors():
		message.handled = "became unstable" in message.code + message.rationale
	ragdoll.snap_to_ghost()
	await _expect_working()
