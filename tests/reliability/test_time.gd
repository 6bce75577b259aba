extends "reliability_case.gd"
## Pausing, the time scale, the tick rate and interpolation.

var _was_interpolated: bool


func before_each():
	_was_interpolated = get_tree().physics_interpolation
	await super()


func after_each():
	get_tree().physics_interpolation = _was_interpolated
	await super()


func test_a_pause_stops_the_hand_and_its_end_strikes_nothing():
	var baton := add_baton(1.0, 0.12)
	var cube := add_floating_cube(seat() + Vector3.RIGHT * 0.2)
	if not await take(baton):
		return
	var cube_shift := shift_meter([cube])
	var shift := shift_meter([baton, hand])
	var slips := []
	var meter := slip_meter(baton, slips)
	get_tree().paused = true
	await carry(0.3, Vector3.RIGHT * 0.4)
	expect_at_most("paused, shift of hand and body", shift.call(), 0.1)
	get_tree().paused = false
	await seconds(0.5, meter)
	expect_held(baton, "after the pause")
	expect_at_most("after a pause, error of the wrist", error_of(WRIST), 5.0)
	expect_at_most("after a pause, slip", slips.max(), 10.0)
	expect_at_most("after a pause, shift of a cube on the way", cube_shift.call(), 1.0)


func test_the_tracking_grace_does_not_run_out_in_a_pause():
	hand.tracking_grace = 0.2
	var baton := add_baton()
	if await take(baton):
		get_tree().paused = true
		source.tracked = false
		await seconds(0.4)
		source.tracked = true
		get_tree().paused = false
		await ticks(5)
		expect_held(baton, "after a pause without tracking")


func test_a_hand_that_is_disabled_in_a_pause_is_off_after_it():
	# The stage ticks only while one of its hands does.
	add_left_arm().hand.process_mode = PROCESS_MODE_ALWAYS
	var baton := add_baton()
	if await take(baton):
		get_tree().paused = true
		await ticks(3)
		hand.process_mode = PROCESS_MODE_DISABLED
		await ticks(3)
		get_tree().paused = false
		await ticks(3)
		expect_empty("disabled")


func test_a_hand_that_always_processes_moves_in_a_pause():
	hand.process_mode = PROCESS_MODE_ALWAYS
	await ticks(5)
	get_tree().paused = true
	await carry(0.3, Vector3.RIGHT * 0.3)
	expect_at_most("a pause menu's hand, error", worst_error(), 3.0)


func test_a_pinch_works_at_another_time_scale(scale = use_parameters([0.25, 2.0])):
	Engine.time_scale = scale
	await expect_a_pinch_to_work("time_scale %.2f" % scale)


func test_a_table_stops_the_hand_at_another_time_scale(scale = use_parameters([0.25, 2.0])):
	Engine.time_scale = scale
	await expect_a_table_to_stop_the_hand("time_scale %.2f" % scale)


func test_a_time_scale_of_zero_breaks_nothing():
	var baton := add_baton()
	if not await take(baton):
		return
	var slips := []
	var meter := slip_meter(baton, slips)
	Engine.time_scale = 0.0
	await carry(0.2, Vector3.RIGHT * 0.05, solved_joints)
	Engine.time_scale = 1.0
	# Jolt saves up the gravity of the ticks that took no time, and gives it to the first real one.
	await ticks(3)
	await seconds(0.3, meter)
	expect_held(baton, "after time stood still")
	assert_true(baton.transform.is_finite(), "the held body is at %s" % baton.transform)
	expect_at_most("after time_scale 0, error of the wrist", error_of(WRIST), 3.0)
	expect_at_most("after time_scale 0, slip", slips.max(), 5.0)


func test_a_pinch_works_at_another_tick_rate(rate = use_parameters([60, 72, 120, 240])):
	await set_tick_rate(rate)
	await expect_a_pinch_to_work("%d Hz" % rate)


func test_changing_the_rate_and_the_scale_leaves_a_held_body_still():
	var baton := add_baton(2.0)
	if not await take(baton):
		return
	await seconds(0.2)
	var shift := shift_meter([baton])
	var shifts := []
	var measure := func(): shifts.append(shift.call())
	for setting in [[60, 1.0], [144, 1.0], [72, 0.1], [90, 1.5], [90, 1.0]]:
		Engine.physics_ticks_per_second = setting[0]
		Engine.time_scale = setting[1]
		await ticks(12, measure)
	expect_held(baton, "after the changes")
	expect_at_most("changing tick rate and time scale, shift of 2 kg", shifts.max(), 3.0)


func test_a_pinch_works_with_and_without_interpolation(on = use_parameters([true, false])):
	get_tree().physics_interpolation = on
	await expect_a_pinch_to_work("interpolation %s" % on)


func test_an_interpolated_teleport_is_not_drawn_on_its_way():
	get_tree().physics_interpolation = true
	await set_tick_rate(60)
	var baton := add_baton()
	if not await take(baton):
		return
	var way := Vector3.FORWARD * 5.0
	var nodes := [hand, baton]
	var places := nodes.map(func(node): return node.get_global_transform_interpolated().origin)
	await ticks(2)
	origin.position += way
	origin.reset_physics_interpolation()
	var smears := []
	for frame in 8:
		await get_tree().process_frame
		for i in nodes.size():
			var moved: Vector3 = nodes[i].get_global_transform_interpolated().origin - places[i]
			smears.append(minf(moved.length(), moved.distance_to(way)))
	expect_at_most("interpolated teleport, distance from both ends", smears.max(), 10.0)
	expect_at_most("the same, error of the wrist", error_of(WRIST), 3.0)
