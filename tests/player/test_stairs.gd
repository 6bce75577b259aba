extends "player_case.gd"
## Steps and slopes, by stick and on foot.


## Returns the largest change of the view's vertical speed in a tick, in m/s.
func _walk(velocity: Vector3, distance: float, label: String) -> void:
	var steps := []
	var airborne := []
	var meter := step_meter(steps)
	var watch := func(): airborne.append([meter.call(), not player.is_on_floor()][1])
	player.walk_velocity = velocity
	await seconds(distance / velocity.length(), watch)
	player.walk_velocity = Vector3.ZERO
	await seconds(0.6, watch)
	var jolts := range(1, steps.size()).map(func(i): return absf(steps[i].y - steps[i - 1].y))
	expect_at_most(label + ", largest change of the view's rise in a tick", jolts.max(), 6.0)
	assert_false(true in airborne, label + ", off the floor")


func test_a_flight_is_walked_up_and_down_without_a_jolt(
	flight = use_parameters([[0.05, 1.5], [0.17, 1.5], [0.3, 2.0], [0.17, 0.4], [0.17, 4.0]])
):
	add_stairs(flight[0], 4)
	var label := "steps of %.2f m at %.1f m/s" % flight
	await _walk(Vector3(0.2, 0.0, -1.0).normalized() * flight[1], 1.9, label + ", up")
	expect_at_most(label + ", off the top", absf(feet().y - 4.0 * flight[0]), 5.0)
	expect_at_least(label + ", way", -feet().z, 1.7, "m")
	await _walk(Vector3.BACK * flight[1], 2.0, label + ", down")
	expect_at_most(label + ", off the floor", absf(feet().y), 5.0)


func test_a_higher_step_stops_the_player(step = use_parameters([[0.33, 0.3], [0.17, 0.1]])):
	add_stairs(step[0], 1)
	player.step_height = step[1]
	var heights := []
	player.walk_velocity = Vector3.FORWARD * 2.0
	await seconds(0.7, func(): heights.append(feet().y))
	expect_at_most("a step of %s, rise" % [step], heights.max(), 5.0)
	assert_gt(feet().z, -0.5)


func test_the_player_can_stand_on_the_edge_of_a_step():
	add_stairs(0.2, 1)
	await move_head(0.5, Vector3.FORWARD * 0.38)
	await seconds(0.7)
	assert_between(feet().y, 0.1, 0.19, "the scene: the capsule rests on the edge")
	var shifts := []
	await seconds(1.0, view_meter(shifts))
	expect_at_most("on the edge of a step, creep", shifts.max(), 2.0)
	assert_true(player.is_on_floor())


func test_a_head_that_walks_takes_the_stairs_too():
	add_stairs(0.17, 3)
	var darkness := []
	await move_head(1.5, Vector3.FORWARD * 1.5, func(): darkness.append(cover(&"darkness")))
	await seconds(0.5)
	expect_at_most("up on foot, error", feet().distance_to(Vector3(0.0, 0.51, -1.5)), 5.0)
	await move_head(1.5, Vector3.BACK * 1.5)
	await seconds(0.5)
	expect_at_most("down on foot, error", feet().length(), 5.0)
	assert_eq(darkness.max(), 0.0)


func test_only_a_gentle_slope_is_walked_up(degrees = use_parameters([30.0, 60.0])):
	var slope := Transform3D(Basis(Vector3.RIGHT, deg_to_rad(degrees)), Vector3.FORWARD * 0.5)
	add_box(Vector3(3.0, 1.0, 10.0), slope.translated_local(Vector3.DOWN * 0.5))
	player.walk_velocity = Vector3.FORWARD * 2.0
	await seconds(1.0)
	player.walk_velocity = Vector3.ZERO
	await seconds(0.6)
	assert_almost_eq(feet().y, 0.89 if degrees < 45.0 else 0.0, 0.03)


func test_a_jump_and_a_cliff_are_no_steps():
	player.velocity.y = 3.0
	await seconds(0.3)
	assert_almost_eq(feet().y, 0.45, 0.03)
	await seconds(0.4)
	ground.position.z = 19.7
	player.walk_velocity = Vector3.FORWARD
	await seconds(1.0)
	assert_lt(feet().y, -1.0)


func test_walking_on_a_lift_keeps_the_feet_on_it():
	var lift = add_body(AnimatableBody3D.new(), Shapes.box(Vector3(6, 0.2, 6)), Vector3.DOWN * 0.1)
	ground.free()
	await ticks(3)
	player.walk_velocity = Vector3.FORWARD
	await sweep(1.5, func(done): lift.position.y += minf(3.0 * done, 1.0) * tick_time())
	expect_at_most("on a lift at 1 m/s, error", absf(feet().y - lift.position.y - 0.1), 15.0)
