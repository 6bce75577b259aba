extends "ragdoll_case.gd"
## The whole-body Rigify model, on a floor, playing its own animations.

const ANIMATIONS := ["Idle_Loop", "Walk_Loop", "Dance_Loop", "Jog_Fwd_Loop", "Punch_Cross"]


func _start(animation: String) -> bool:
	var figure := add_model(RIGIFY)
	if figure:
		add_floor()
		play(figure, animation)
		add_ragdoll(figure)
		await ticks(10)
	return figure != null


func _expect_following(label: String) -> void:
	var measured := []
	var seen := []
	# Between the tick and the animation's next step.
	ragdoll.pose_updated.connect(func(): measured.append_array(errors()))
	for tick in 100:
		await ticks(1)
		for index in skeleton.get_bone_count():
			seen.append(drawn(index).origin.distance_to(posed(index)))
	assert_eq(measured.size(), 100 * ragdoll.get_simulated_bones().size(), "solved in each tick")
	expect_at_most(label + ", median error", percentile(measured, 0.5), 10.0)
	expect_at_most(label + ", 95th percentile", percentile(measured, 0.95), 50.0)
	expect_at_most(label + ", median error as drawn", percentile(seen, 0.5), 10.0)


func test_it_follows_an_animation(animation = use_parameters(ANIMATIONS)):
	if await _start(animation):
		var rests := []
		ragdoll.pose_updated.connect(func(): rests.append(is_resting()))
		await _expect_following(animation)
		assert_eq(rests.count(false), 0, "ticks that needed the solver")


func test_it_follows_by_its_own_forces_once_it_is_disturbed(animation = use_parameters(ANIMATIONS)):
	if not await _start(animation):
		return
	var solved_ticks := [0]
	var keep_awake := func():
		ragdoll.apply_central_impulse(Vector3.ZERO)
		solved_ticks[0] += int(not is_resting())
	ragdoll.pose_updated.connect(keep_awake)
	await ticks(10)
	await _expect_following(animation)
	assert_gt(solved_ticks[0], 100)


func test_it_follows_at_a_tick_rate_that_is_not_the_frame_rate(rate = use_parameters([60, 120])):
	await set_tick_rate(rate)
	if await _start("Walk_Loop"):
		await _expect_following("%d Hz" % rate)


func test_an_arm_stops_at_a_wall():
	if not await _start("Pistol_Idle_Loop"):
		return
	var wrist := bone("DEF-hand.R")
	var face := posed(wrist).z + 0.3
	add_box(Vector3(3, 3, 0.1), Vector3(0, 1.5, face + 0.05))
	var furthest := [-INF]
	var step := func(share):
		skeleton.owner.position.z = 0.45 * share
		for index in skeleton.get_bone_count():
			furthest[0] = maxf(furthest[0], drawn(index).origin.z)
	await gradually(0.6, step)
	await seconds(0.6, step.bind(1.0))
	expect_at_least("the ghost's wrist is beyond the wall", posed(wrist).z - face, 100.0)
	expect_between("the nearest joint's gap to the wall", face - furthest[0], 0.0, 30.0)
	await gradually(0.5, func(share): skeleton.owner.position.z = 0.45 * (1.0 - share))
	await seconds(0.7)
	expect_at_most("the error afterwards", errors().max(), 10.0)


func test_a_shoved_body_recovers(whole = use_parameters([true, false])):
	if not await _start("Idle_Loop"):
		return
	watch_signals(ragdoll)
	if whole:
		ragdoll.apply_central_impulse(Vector3(0, 0, -100))
	else:
		ragdoll.apply_impulse_at(Vector3(0, 0, -50), posed(bone("DEF-spine.003")))
	var head := bone("DEF-head")
	var most := [0.0]
	await seconds(0.5, func(): most[0] = maxf(most[0], posed(head).z - drawn(head).origin.z))
	expect_between("the head's way back", most[0], 50.0, 700.0)
	await seconds(1.5)
	expect_at_most("the error after 2 s", errors().max(), 10.0)
	assert_signal_not_emitted(ragdoll, "recovered", "it came back by its own force")


func test_queries_find_a_running_figure_where_it_is(speed = use_parameters([0.0, 1.5, 7.0])):
	if not await _start("Jog_Fwd_Loop"):
		return
	var run := func(): skeleton.owner.position.z += speed / DEFAULT_TICK_RATE
	await seconds(0.1, run)
	var query := PhysicsPointQueryParameters3D.new()
	query.collision_mask = ragdoll.collision_layer
	var space := skeleton.get_world_3d().direct_space_state
	var found := []
	var points := []
	var note := func():
		points.clear()
		for ends in [["DEF-shin.L", "DEF-foot.L"], ["DEF-forearm.R", "DEF-hand.R"]]:
			points.append(posed(bone(ends[0])).lerp(posed(bone(ends[1])), 0.5))
	ragdoll.pose_updated.connect(note)
	# GodotPhysics moves a body only in its step.
	var look := func():
		for point in points:
			query.position = point
			found.append(not space.intersect_point(query).is_empty())
		run.call()
	await seconds(1.0, look)
	assert_eq([found.size(), found.count(false)], [180, 0])


func test_a_script_reads_a_finger_as_it_is_in_this_tick():
	if not await _start("Idle_Loop"):
		return
	(skeleton.owner.find_children("*", "AnimationPlayer")[0] as AnimationPlayer).pause()
	await ticks(30)
	var finger := bone("DEF-f_index.03.R")
	var offs := []
	ragdoll.pose_updated.connect(func(): offs.append(solved_at(finger).distance_to(posed(finger))))
	await gradually(0.5, func(share): bend(skeleton, "DEF-f_index.01.R", Vector3.BACK, share))
	expect_at_most("the finger's error", offs.max(), 1.0)


# A figure that is alone is looked at in every second tick, and each of these comes in both kinds.
func test_a_lone_figure_answers_at_once(
	case = use_parameters(pairs(["shove", "ball", "strength", "overrides"], [20, 21]))
):
	if not await _start("Idle_Loop"):
		return
	await ticks(case[1])
	var chest := posed(bone("DEF-spine.003"))
	var ball: RigidBody3D
	match case[0]:
		"shove":
			ragdoll.apply_central_impulse(Vector3.BACK * 20.0)
		"ball":
			ball = add_crate(Vector3.ONE * 0.06, 0.1, chest + Vector3.BACK * 0.9)
			ball.linear_velocity = Vector3.FORWARD * 20.0
			await ticks(10)
			expect_at_least("the ball stays before it", ball.position.z - chest.z, 0.0)
			return
		"strength":
			ragdoll.strength = 0.0
		"overrides":
			ragdoll.bone_overrides["DEF-upper_arm.L"] = {strength = 0.0}
	await ticks(2)
	assert_false(is_resting())


func test_a_figure_that_walks_up_to_a_wall_goes_on_without_a_hitch(
	wall = use_parameters([1.0, 1.017])
):
	if not await _start("Idle_Loop"):
		return
	add_box(Vector3(3, 3, 0.1), Vector3(0, 1.5, wall))
	var hips := bone("DEF-hips")
	var lags := []
	var walk := func():
		if not is_resting():
			lags.append(posed(hips).z - solved_at(hips).z)
		skeleton.owner.position.z += 1.5 / DEFAULT_TICK_RATE
	await seconds(0.6, walk)
	expect_at_most("the hips' lag as the solver takes over", lags[0], 3.0)


func test_limp_fingers_stay_above_the_floor(
	animation = use_parameters(["Idle_Loop", "Punch_Cross"])
):
	if not await _start(animation):
		return
	(skeleton.owner.find_children("*", "AnimationPlayer")[0] as AnimationPlayer).pause()
	ragdoll.strength = 0.0
	ragdoll.apply_central_impulse(Vector3.BACK * 80.0)
	await seconds(5.0)
	var is_finger := func(index): return skeleton.get_bone_name(index).begins_with("DEF-f_")
	var fingers := range(skeleton.get_bone_count()).filter(is_finger)
	var heights := fingers.map(func(index): return drawn(index).origin.y)
	# A finger's first capsule ends at its knuckle.
	expect_between("the lowest knuckle", heights.min(), 0.0, 30.0)


func test_a_script_that_follows_a_bone_sees_it_move_in_each_tick():
	if not await _start("Walk_Loop"):
		return
	var foot := bone("DEF-foot.L")
	var path := []
	await seconds(0.5, func(): path.append(solved_at(foot)))
	var steps := range(3, path.size()).map(
		func(tick): return path[tick].distance_to(path[tick - 1])
	)
	expect_at_least("the shortest step", steps.min(), 0.1)


func test_a_lone_figure_outlives_its_root(wait = use_parameters([20, 21])):
	if not await _start("Idle_Loop"):
		return
	var root := CharacterBody3D.new()
	add_child(root)
	ragdoll.physics_root = root
	await ticks(wait)
	root.free()
	var measured := []
	ragdoll.pose_updated.connect(func(): measured.append_array(errors()))
	await ticks(3)
	expect_at_most("the error", measured.max(), 1.0)


func test_a_short_teleport_of_a_lone_figure_strikes_nothing(wait = use_parameters([20, 21])):
	if not await _start("Idle_Loop"):
		return
	var crate := add_crate(Vector3.ONE * 0.1, 0.5, posed(bone("DEF-hips")) + Vector3.BACK * 0.33)
	crate.gravity_scale = 0.0
	await ticks(wait)
	assert_true(is_resting())
	skeleton.owner.position.z += 0.28
	await ticks(6)
	expect_at_most("the crate's speed", crate.linear_velocity.length(), 0.3, "m/s")
