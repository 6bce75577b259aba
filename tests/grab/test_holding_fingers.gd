extends "grab_case.gd"
## Fingers that have lain still on a held body for a while are as alive as those that just closed.

const POINTING: PackedFloat32Array = [1.0, 0.0, 1.0, 1.0, 1.0]

## Seconds in which the fingers come to rest.
const LONG := 1.5


func test_one_finger_lifts_off_and_closes_again():
	var baton := add_baton()
	if not await _hold_for_long(baton):
		return
	await move(0.2, arm.wrist, POINTING)
	await seconds(0.1)
	expect_at_most("error of the lifted finger", error_of(INDEX_TIP), 1.0)
	await seconds(LONG)

	var depths := []
	await move(0.1, arm.wrist, FIST, 0.0, func(): depths.append(depth_in(baton)))
	await seconds(0.3, func(): depths.append(depth_in(baton)))
	expect_at_most("deepest in the baton", depths.max(), 1.5)
	expect_at_least("the closed finger is held back", error_of(INDEX_TIP), 5.0)
	expect_held(baton, "in the end")


func test_a_finger_that_curls_very_slowly_keeps_up():
	var baton := add_baton()
	if not await _hold_for_long(baton):
		return
	var curls := POINTING.duplicate()
	await move(0.2, arm.wrist, curls)
	await seconds(LONG)
	var errors := []
	curls[1] = 0.15
	await move(4.0, arm.wrist, curls, 0.0, func(): errors.append(error_of(INDEX_TIP)))
	expect_at_most("the fingertip's error", errors.max(), 1.0)


func test_the_backs_of_the_fingers_stop_on_a_table(time = use_parameters([0.08, 1.0])):
	var baton := add_baton()
	if not await _hold_for_long(baton):
		return
	var top: float = arm.wrist.origin.y - 0.15
	var table := add_box(Vector3(1.0, 0.2, 1.0), arm.wrist.origin + Vector3.DOWN * 0.25)
	watch_signals(hand)
	var depths := []
	var measure := func(): depths.append(depth_below(top))
	await carry(time, Vector3.DOWN * 0.15, measure)
	await seconds(0.3, measure)
	expect_between("deepest in the table", depths.max(), -0.5, 1.5)
	assert_same(get_signal_parameters(hand, "contact_started", 0)[0], table)
	expect_held(baton, "on the table")


func test_fingers_stay_on_a_body_that_is_carried_about():
	var baton := add_baton()
	if not await _hold_for_long(baton):
		return
	watch_signals(hand)
	var depths := []
	var start := arm.wrist
	var swing := func(done):
		arm.wrist = start.translated(Vector3.UP * 0.3 * done).rotated_local(Vector3.UP, 3.0 * done)
	await sweep(0.5, swing, func(): depths.append(depth_in(baton)))
	expect_between("the loosest grip", depths.min(), -0.5, 1.5)
	expect_at_most("the tightest grip", depths.max(), 1.5)
	assert_signal_not_emitted(hand, "contact_ended")
	await open_fingers()
	await seconds(0.1)
	expect_empty("after opening")
	expect_at_most("error of the open hand", worst_error(), 1.0)


func test_fingers_close_further_on_a_body_that_shrinks():
	var baton := add_baton()
	if not await _hold_for_long(baton):
		return
	collider_of(baton).shape.radius -= 0.002
	await seconds(0.3)
	expect_between("the fingers' depth", depth_in(baton), -0.5, 1.5)


func test_recorded_fingers_that_keep_trembling_stay_out_of_a_ball():
	var path := clip("hololens2_left_grabs")
	if path.is_empty():
		return
	hand.free()
	arm = add_left_arm()
	# The clip holds its grab from 15.6 s to 17 s.
	arm.use_clip(path, [14.87, 15.6, 17.0])
	var ball := add_rigid(Shapes.sphere(BALL_RADIUS), 0.15, seat(Vector3(0.008, 0.072, 0.052)))
	if not await take(ball):
		return
	var depths := []
	await open_fingers(arm, func(): depths.append(depth_in(ball, arm.hand)))
	expect_held(ball, "after trembling")
	expect_between("deepest in the ball", depths.max(), -0.5, 1.5)


func _hold_for_long(body: RigidBody3D) -> bool:
	var is_held := await take(body)
	await seconds(LONG)
	return is_held
