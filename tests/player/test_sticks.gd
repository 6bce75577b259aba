extends "player_case.gd"
## Walking and turning by stick, and what hides their motion.


func _yaw() -> float:
	return player.camera.global_rotation.y


func test_the_left_stick_walks_where_the_head_looks(pitch = use_parameters([0.0, -PI / 2.0])):
	player.camera.basis = Basis.from_euler(Vector3(pitch, PI / 2.0, 0.0))
	push_stick(LEFT, Vector2(0.6, 0.8))
	await seconds(0.3)
	assert_almost_eq(player.velocity, Vector3(-1.6, 0.0, -1.2), Vector3.ONE * 0.01)
	assert_eq(cover(&"vignette"), 0.5)
	push_stick(LEFT, Vector2(0.1, -0.15))
	await seconds(0.4)
	assert_eq(player.velocity, Vector3.ZERO, "within the dead zone")
	assert_false(player.camera.get_node("ViewCover").visible, "the cover at rest")


func test_a_script_replaces_the_stick_and_zero_turns_stick_and_vignette_off():
	push_stick(LEFT, Vector2.DOWN)
	player.vignette = 0.0
	player.walk_velocity = Vector3.RIGHT
	await seconds(0.3)
	assert_almost_eq(player.velocity, Vector3.RIGHT, Vector3.ONE * 0.01)
	assert_eq(cover(&"vignette"), 0.0)
	player.walk_velocity = Vector3.ZERO
	player.move_speed = 0.0
	await seconds(0.2)
	assert_eq(player.velocity, Vector3.ZERO)


func test_a_controller_that_is_put_down_or_broken_moves_nobody():
	push_stick(LEFT, Vector2.DOWN).profile = "/interaction_profiles/none"
	push_stick(RIGHT, Vector2(NAN, INF))
	await seconds(0.2)
	assert_almost_eq(player.position, Vector3.ZERO, Vector3.ONE * 0.002)
	assert_eq(_yaw(), 0.0)


func test_each_flick_turns_once_about_the_head():
	await move_head(0.5, Vector3(0.8, 0.0, 0.5))
	var head := player.camera.global_position
	for travel in [0.5, 0.8, 0.65, 0.9, 1.0, 0.1, 0.9, 0.0]:
		push_stick(RIGHT, Vector2(travel, 0.1))
		await ticks(4)
	assert_almost_eq(_yaw(), -PI / 2.0, 1e-4)
	assert_eq(cover(&"vignette"), 0.0)
	expect_at_most("two snap turns, shift", player.camera.global_position.distance_to(head), 1.0)


func test_smooth_turning_has_its_speed_and_a_vignette():
	await move_head(0.5, Vector3(0.8, 0.0, 0.5))
	var head := player.camera.global_position
	configure(player, {turn_mode = TangiblePlayer.TURN_SMOOTH, swap_sticks = true})
	push_stick(LEFT, Vector2.LEFT)
	await seconds(0.5)
	assert_almost_eq(_yaw(), PI / 3.0, 1e-3)
	assert_eq(cover(&"vignette"), 0.5)
	expect_at_most("a smooth turn, shift", player.camera.global_position.distance_to(head), 1.0)
	player.turn_mode = TangiblePlayer.TURN_NONE
	await seconds(0.1)
	assert_almost_eq(_yaw(), PI / 3.0, 1e-3)


func test_turning_while_leaning_over_a_table_keeps_the_body_out_of_it():
	add_box(Vector3(3.0, 0.9, 2.0), Vector3(0.0, 0.45, -1.3))
	await move_head(0.5, Vector3.FORWARD * 0.6)
	var head := player.camera.global_position
	player.turn(PI)
	await seconds(0.2)
	assert_almost_eq(capsule().global_position.z, -0.15, 0.005)
	expect_at_most(
		"a turn over a table, shift", player.camera.global_position.distance_to(head), 1.0
	)


func test_bad_numbers_are_refused():
	for property in [
		"move_speed", "snap_angle", "turn_speed", "step_height", "vignette", "fade_time"
	]:
		var usual: float = player.get(property)
		player.set(property, NAN)
		assert_eq(player.get(property), usual)
	player.turn_mode = 7
	player.walk_velocity = Vector3.INF
	player.turn(NAN)
	player.place_at(Transform3D(Basis.IDENTITY, Vector3.INF))
	assert_eq(get_errors().size(), 10)
	for message in get_errors():
		message.handled = true
	await ticks(2)
	assert_eq(player.turn_mode, TangiblePlayer.TURN_SNAP)
	assert_true(player.global_transform.is_finite())
