extends "player_case.gd"
## What a teleport or a snap turn passes, strikes and takes along.

const AIMING := Transform3D(PALM_DOWN, Vector3(0.12, 1.1, -0.2))
const LEFT_EDGE_DOWN := Basis(Vector3.DOWN, Vector3.FORWARD, Vector3.RIGHT)


func before_each():
	await super()
	ground.collision_layer = 2
	configure(player, {teleport_ground = 2, teleport_blockers = 1})


func _pinch(wrist := AIMING, each_tick := Callable()) -> void:
	source.tracked = true
	source.pose(wrist)
	for pinch in [0.0, 0.0, 1.0, 1.0, 0.0, 0.0]:
		await move(0.15, wrist, OPEN, pinch, each_tick)


func _jump(how: String) -> void:
	match how:
		"ray":
			await _pinch()
		"turn":
			player.turn(PI / 4.0)
		"place_at":
			player.place_at(Transform3D(Basis(Vector3.UP, 2.0), Vector3(5.0, 0.0, 3.0)))


func test_a_hand_beyond_a_wall_leads_nowhere(physical = use_parameters([true, false])):
	hand.enabled = physical
	var wall := add_box(Vector3(20.0, 3.0, 0.05), Vector3(0.0, 1.5, -0.3))
	await _pinch(AIMING.translated(Vector3.FORWARD * 0.3))
	assert_gt(feet().z, -0.01)
	wall.free()
	await _pinch(AIMING.translated(Vector3.FORWARD * 0.3))
	assert_lt(feet().z, -1.0, "without the wall")


func test_a_head_beyond_a_wall_teleports_nobody():
	add_box(Vector3(20.0, 3.0, 0.05), Vector3(0.0, 1.5, -0.3))
	await move_head(0.5, Vector3.FORWARD * 0.6)
	await _pinch(AIMING.translated(Vector3.FORWARD * 0.6))
	assert_almost_eq(player.position, Vector3.ZERO, Vector3.ONE * 0.005)


func test_a_visor_is_no_wall():
	var visor := StaticBody3D.new()
	add_shape(visor, Shapes.box(Vector3(0.4, 0.02, 0.4)), Vector3.DOWN * 0.15)
	player.camera.add_child(visor)
	await _pinch()
	assert_lt(feet().z, -1.0)


func test_the_first_frame_after_a_teleport_is_black(time = use_parameters([0.1, 0.0])):
	player.fade_time = time
	var after := []
	await _pinch(
		AIMING, func(): after.append_array([cover(&"darkness")] if feet().z < -1.0 else [])
	)
	assert_eq(after[0], 1.0 if time else 0.0)
	assert_almost_eq(after[4], 0.55 if time else 0.0, 0.02)
	assert_eq(after[10], 0.0)


func test_a_jump_throws_no_crate_that_touches_the_body(
	how = use_parameters(["ray", "turn", "place_at"])
):
	player.collision_layer = 1
	await move_head(0.7, Vector3.BACK * (1.0 if how == "turn" else 0.0))
	var crates := []
	for way in [Vector3.FORWARD, Vector3.RIGHT, Vector3.LEFT, Vector3.BACK]:
		var place: Vector3 = feet() + way * 0.249 + Vector3.UP * 0.2
		crates.append(add_crate(Vector3(0.2, 0.4, 0.2), 2.0, place))
		crates[-1].collision_mask = 3
		crates[-1].collision_layer = 8
	await seconds(0.2)
	var shift := shift_meter(crates)
	var before := player.global_transform
	await _jump(how)
	await seconds(0.2)
	assert_gt(player.global_position.distance_to(before.origin), 0.5, "the scene: the jump")
	expect_at_most("a jump by %s, shift of the crates" % how, shift.call(), 10.0)


func test_a_snap_turn_does_not_leave_an_area():
	var area: Area3D = add_body(Area3D.new(), Shapes.sphere(3.0), Vector3.ZERO)
	area.collision_mask = player.collision_layer
	await ticks(3)
	assert_true(area.overlaps_body(player), "the scene")
	watch_signals(area)
	player.turn(PI / 4.0)
	await ticks(3)
	assert_signal_not_emitted(area, "body_exited")


func _take_a_tray() -> RigidBody3D:
	var tray := new_rigid(0.6)
	add_shape(tray, Shapes.box(Vector3(0.36, 0.012, 0.28)), Vector3.ZERO)
	for x in [-0.24, 0.24]:
		add_shape(tray, Shapes.cylinder(HANDLE_RADIUS, 0.12), Vector3.RIGHT * x)
	configure(tray, {gravity_scale = 0.0, position = Vector3(0.0, 1.1, -0.45)})
	add_child_autofree(tray)
	await take_at(tray, tray.to_global(Vector3.RIGHT * 0.24), EDGE_DOWN)
	await take_at(tray, tray.to_global(Vector3.LEFT * 0.24), LEFT_EDGE_DOWN, left_arm)
	tray.gravity_scale = 1.0
	return tray


func test_what_lies_on_a_held_tray_comes_along(how = use_parameters(["turn", "place_at", "run"])):
	var tray := await _take_a_tray()
	var things := []
	for place in [Vector3(-0.09, 0.04, 0.0), Vector3(0.09, 0.04, 0.0), Vector3(0.09, 0.102, 0.0)]:
		things.append(add_crate(Vector3.ONE * 0.06, 0.2, tray.transform.translated_local(place)))
	await seconds(0.4)
	var places := things.map(func(thing): return tray.to_local(thing.global_position))
	if how == "run":
		push_stick(LEFT, Vector2.DOWN)
		await seconds(0.4)
		push_stick(RIGHT, Vector2.RIGHT)
		await seconds(0.3)
		push_stick(LEFT, Vector2.ZERO)
	await _jump(how)
	await seconds(0.5)
	var slip := func(i): return tray.to_local(things[i].global_position).distance_to(places[i])
	assert_gt(tray.global_position.distance_to(Vector3(0.0, 1.1, -0.45)), 0.25, "the scene")
	expect_at_most("a stack on a tray, %s, slip" % how, range(3).map(slip).max(), 10.0)


func test_what_stands_on_a_table_beside_a_held_tray_stays():
	var tray := await _take_a_tray()
	var table := add_box(Vector3(0.3, 0.1, 0.2), tray.position + Vector3(0.0, -0.04, -0.245))
	var box := add_crate(Vector3(0.06, 0.06, 0.15), 0.2, table.position + Vector3(0.0, 0.08, 0.05))
	await seconds(0.4)
	var shift := shift_meter([box])
	await _jump("place_at")
	await seconds(0.3)
	expect_at_most("a box that overhangs a tray, shift", shift.call(), 2.0)
