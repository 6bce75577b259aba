extends "grab_case.gd"
## Tracking that stops, returns elsewhere or jumps, and hands that are stuck.

const SIGNALS := ["tracking_lost", "tracking_regained", "tracking_timed_out", "recovered"]


func before_each():
	await super()
	watch_signals(hand)


## In the order of [constant SIGNALS].
func _expect_signals(counts: Array) -> void:
	var emitted := SIGNALS.map(func(signal_name): return get_signal_emit_count(hand, signal_name))
	assert_eq(emitted, counts, "emissions of %s" % [SIGNALS])


## Three settled cubes on a shelf, with the middle one beside the palm.
func _add_stack(x: float) -> Array:
	var center := wanted(PALM).origin + Vector3.RIGHT * x
	add_post(center + Vector3.DOWN * 0.12, 0.12)
	var cubes := [-0.08, 0.0, 0.08].map(
		func(y): return add_crate(Vector3.ONE * 0.08, 0.2, center + Vector3.UP * y)
	)
	expect_clear_of(cubes)
	await seconds(0.7)
	return cubes


## Pushes the ghost 0.75 m ahead, through a wall whose near face is 0.1 m ahead of the wrist.
func _push_into_a_wall(thickness: float, each_tick := Callable()) -> void:
	add_box(
		Vector3(2.0, 2.0, thickness), arm.wrist.origin + Vector3.FORWARD * (0.1 + thickness / 2)
	)
	await ticks(5)
	await carry(0.8, Vector3.FORWARD * 0.75, each_tick)
	await seconds(0.6, each_tick)


func _face_forward() -> void:
	arm.wrist = Transform3D(PALM_FORWARD, arm.wrist.origin)


func test_a_short_loss_keeps_what_is_held():
	var baton := add_baton()
	if not await take(baton):
		return
	var shift := shift_meter([baton])
	var shifts := []
	var measure := func(): shifts.append(shift.call())
	source.tracked = false
	await seconds(0.6, measure)
	assert_false(hand.is_tracked(), "is_tracked()")
	assert_true(is_drawn(), "the hand is drawn during the grace")
	source.tracked = true
	await seconds(0.2, measure)
	expect_held(baton, "after 0.6 s without tracking")
	expect_at_most("lost for 0.6 s, shift of the held body", shifts.max(), 5.0)
	_expect_signals([1, 1, 0, 0])
	assert_signal_not_emitted(hand, "released")


func test_a_long_loss_releases_gently_and_hides(speed = use_parameters([0.0, 1.5])):
	var baton := add_baton()
	if not await take(baton):
		return
	baton.gravity_scale = 0.0
	await travel(0.1, Vector3.ZERO, Vector3.RIGHT * speed)
	source.tracked = false
	await seconds(0.9)
	expect_held(baton, "within the grace")
	var gains := []
	await seconds(2.1, gain_meter(baton, gains))
	expect_empty("after 3 s without tracking")
	expect_at_most("lost for 3 s at %.1f m/s, gain on release" % speed, gains.max(), 0.1, "m/s")
	assert_false(is_drawn(), "the hand is drawn after the grace")
	assert_signal_emit_count(hand, "released", 1)
	_expect_signals([1, 0, 1, 0])

	arm.phase = 0.0
	arm.wrist = arm.wrist.translated(Vector3.UP * 0.4)
	source.tracked = true
	await ticks(5)
	assert_true(is_drawn(), "the hand is drawn again")
	expect_at_most("the same, error 5 ticks after returning", worst_error(), 5.0)
	_expect_signals([1, 1, 1, 0])


func test_a_hidden_hand_stops_nothing():
	hand.tracking_grace = 0.1
	await ticks(5)
	var palm := wanted(PALM).origin
	source.tracked = false
	await seconds(0.2)
	var cube := add_crate(Vector3.ONE * 0.05, 0.1, palm + Vector3.UP * 0.1)
	await seconds(0.3)
	expect_at_least("a cube's fall past a hidden hand", palm.y - cube.position.y, 250.0)


func test_returning_beyond_a_stack_strikes_nothing(gap = use_parameters([0.05, 0.3, 1.2])):
	var shift := shift_meter(await _add_stack(0.18))
	source.tracked = false
	await seconds(gap)
	arm.wrist = arm.wrist.translated(Vector3.RIGHT * 0.4)
	source.tracked = true
	await seconds(0.5)
	expect_at_most("back 0.4 m away after %.2f s, shift of the stack" % gap, shift.call(), 1.0)
	expect_at_most("the same, error of the hand", worst_error(), 5.0)


func test_returning_inside_a_stack_strikes_nothing():
	var cubes := await _add_stack(0.4)
	var shift := shift_meter(cubes)
	source.tracked = false
	await seconds(0.3)
	arm.wrist = arm.wrist.translated(Vector3.RIGHT * 0.4)
	source.tracked = true
	assert_lt(gap_to(cubes[1]), -0.03, "the scene: the ghost is in the stack")
	await seconds(0.5)
	expect_at_most("back inside a stack, its shift", shift.call(), 1.0)


func test_returning_with_a_held_body_strikes_nothing():
	var baton := add_baton(1.0, 0.12)
	if not await take(baton):
		return
	var shift := shift_meter(await _add_stack(0.2))
	var slips := []
	var meter := slip_meter(baton, slips)
	source.tracked = false
	await seconds(0.3)
	arm.wrist = arm.wrist.translated(Vector3.RIGHT * 0.4)
	source.tracked = true
	await seconds(0.5, meter)
	expect_held(baton, "after the return")
	expect_at_most("back 0.4 m away with 1 kg, shift of the stack", shift.call(), 1.0)
	expect_at_most("the same, slip", slips.max(), 10.0)
	expect_at_most("the same, error of the wrist", error_of(WRIST), 5.0)


func test_a_one_frame_jump_strikes_nothing(jump = use_parameters([0.3, 0.45, 1.0])):
	var shift := shift_meter(await _add_stack(0.3))
	var rest := arm.wrist
	arm.wrist = rest.translated(Vector3.RIGHT * jump)
	await ticks(1)
	arm.wrist = rest
	await seconds(0.3)
	expect_at_most("%.2f m there and back, shift of the stack" % jump, shift.call(), 1.0)
	expect_at_most("the same, error of the hand", worst_error(), 5.0)


func test_a_jump_that_lasts_is_followed_and_strikes_nothing(jump = use_parameters([0.35, 0.7])):
	var cubes := await _add_stack(0.16)
	var shift := shift_meter(cubes)
	arm.wrist = arm.wrist.translated(Vector3.RIGHT * jump)
	expect_clear_of(cubes)
	await seconds(0.4)
	expect_at_most("%.2f m past a stack, its shift" % jump, shift.call(), 1.0)
	expect_at_most("the same, error of the hand", worst_error(), 5.0)


func test_a_real_swing_tracks_and_strikes():
	var cube := add_floating_cube(wanted(PALM).origin + Vector3.RIGHT * 0.9)
	var swing := Vector3.RIGHT * 3.0
	await ticks(5)
	var errors := []
	var measure := func(): errors.append(worst_error())
	await travel(0.1, Vector3.ZERO, swing, measure)
	await travel(0.18, swing, swing, measure)
	expect_at_most("3 m/s swing, error", errors.max(), 5.0)
	await travel(0.12, swing, swing)
	expect_between("3 m/s swing, a struck cube", cube.linear_velocity.length(), 2.0, 6.5, "m/s")
	_expect_signals([0, 0, 0, 0])


# The clip is untracked from 0.44 to 1.81 s and from 2.21 to 2.65 s.
func test_recorded_dropouts_are_signalled():
	var path := clip("hololens2_right_dropouts")
	if path:
		source.play(path)
		await seconds(3.2)
		_expect_signals([2, 2, 1, 0])
		expect_at_most("recorded dropouts, error afterwards", worst_error(), 10.0)


func test_a_hand_within_stuck_distance_stays_at_the_wall():
	_face_forward()
	hand.stuck_distance = 1.0
	await _push_into_a_wall(0.05)
	expect_at_least("stuck_distance 1 m, distance from the ghost", error_of(WRIST), 650.0)
	_expect_signals([0, 0, 0, 0])


func test_a_hand_trapped_behind_a_wall_returns():
	_face_forward()
	var cubes := [0.25, 0.35].map(
		func(z): return add_floating_cube(wanted(PALM).origin + Vector3.FORWARD * z)
	)
	var shift := shift_meter(cubes)
	var trails := []
	var watch := func():
		if get_signal_emit_count(hand, "recovered") == 0:
			trails.append(error_of(WRIST))
	await _push_into_a_wall(0.05, watch)
	_expect_signals([0, 0, 0, 1])
	expect_at_least("trapped hand, distance before it returns", trails.max(), 480.0)
	expect_at_most("trapped hand, error afterwards", worst_error(), 5.0)
	expect_at_most("trapped hand, shift of cubes on the way", shift.call(), 0.1)


func test_a_trapped_hand_does_not_return_into_a_solid():
	_face_forward()
	var face := arm.wrist.origin.z - 0.1
	var depths := []
	await _push_into_a_wall(2.0, func(): depths.append(depth(func(point): return point.z - face)))
	expect_at_most("ghost 0.65 m inside a wall, the hand's depth", depths.max(), 5.0)
	assert_lte(get_signal_emit_count(hand, "recovered"), 1, "emissions of recovered")


func test_a_trapped_hand_does_not_shove_a_crate_at_its_ghost():
	_face_forward()
	var crate := add_floating_cube(wanted(PALM).origin + Vector3.FORWARD * 0.65, 0.4)
	var shift := shift_meter([crate])
	await _push_into_a_wall(0.05)
	expect_at_most("ghost inside a crate behind a wall, its shift", shift.call(), 1.0)
	assert_lte(get_signal_emit_count(hand, "recovered"), 1, "emissions of recovered")


func test_a_hand_held_back_by_what_it_holds_lets_go_and_returns():
	hand.grab_mode = PhysicsHandSkeleton.GRAB_MANUAL
	var weight := add_weight(80.0)
	if not await take(weight):
		return
	var shift := shift_meter([weight])
	await carry(0.7, Vector3.UP * 0.7)
	await seconds(0.6)
	expect_empty("0.7 m from the weight")
	_expect_signals([0, 0, 0, 1])
	assert_signal_emit_count(hand, "released", 1)
	expect_at_most("held back by 80 kg, error afterwards", worst_error(), 5.0)
	expect_at_most("held back by 80 kg, its shift", shift.call(), 3.0)


func test_a_snap_does_not_open_a_fist_into_the_table_that_it_presses_on():
	add_table()
	var above := wrist_above(Vector3(0.0, TOP + 0.02, 0.0), FINGERS_DOWN, FIST)
	await start(above, FIST)
	var pressed := above.translated(Vector3.DOWN * 0.06)
	await move(0.3, pressed, FIST)
	source.pose(pressed, OPEN)
	await ticks(1)
	hand.snap_to_ghost()
	var depths := []
	await seconds(0.5, func(): depths.append(depth_below(TOP)))
	expect_at_most("a snap with the ghost's fingers in a table, depth", depths.max(), 5.0)
