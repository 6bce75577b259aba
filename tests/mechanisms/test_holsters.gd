extends "../player/player_case.gd"
## A gun in a holster on the shipped player.

const HIP := Vector3(0.17, 1.0, 0.0)

var gun: RigidBody3D
var holster: HandSocket3D
var gaps := []


func wear(on: Node3D) -> void:
	gun = add_handle(new_rigid(1.0), 0.2, Vector3(3.0, 1.0, 0.0))
	holster = HandSocket3D.new()
	add_shape(holster, Shapes.sphere(0.08), Vector3.ZERO)
	holster.position = HIP
	holster.initial_body = gun
	on.add_child(holster)
	gaps = []


func watch() -> void:
	gaps.append(gun.global_position.distance_to(holster.global_position))


func test_it_stays_through_all_locomotion_and_never_moves_the_player(
	mount = use_parameters(["player", "origin", "remote"])
):
	var belt: Node3D = player if mount == "player" else origin
	if mount == "remote":
		belt = add_child_autofree(Node3D.new())
		var remote := RemoteTransform3D.new()
		remote.remote_path = belt.get_path()
		origin.add_child(remote)
	wear(belt)
	show_hand(Transform3D(PALM_DOWN, Vector3(0.17, 1.1, 0.1)))
	var shifts := []
	await seconds(0.3, view_meter(shifts))
	expect_at_most("standing, the view moves", shifts.max(), 0.1)

	player.walk_velocity = Vector3(3.0, 0.0, -4.0)
	await seconds(0.5, watch)
	var from := origin.global_position
	await seconds(0.5, watch)
	var run := origin.global_position - from
	expect_at_most("running, it is off by", run.distance_to(Vector3(1.5, 0.0, -2.0)), 1.0)
	player.walk_velocity = Vector3.ZERO
	await seconds(0.3, watch)
	for turn in 3:
		player.turn(PI / 4.0)
		await seconds(0.1, watch)
	player.place_at(Transform3D(Basis(Vector3.UP, 2.0), Vector3(-5.0, 0.0, 5.0)))
	await ticks(1, watch)
	shifts = []
	await seconds(0.3, view_meter(shifts))
	expect_at_most("after a teleport, the view moves", shifts.max(), 0.1)
	expect_at_most("the gun is out of place by", gaps.max(), 0.1)
	assert_eq(holster.get_body(), gun)
	assert_eq(cover(&"darkness"), 0.0)


func test_a_climber_keeps_it_and_cannot_stand_on_it():
	wear(player)
	var bar: Node3D = add_handle(StaticBody3D.new(), 0.4, Vector3(0.0, 1.9, -0.45))
	if not await take_at(bar, bar.position, PALM_FORWARD, left_arm):
		return
	await carry(0.5, Vector3.DOWN * 0.4, watch, [left_arm])
	await seconds(0.2, watch)
	assert_almost_eq(origin.global_position.y, 0.4, 0.02)
	show_hand(Transform3D(PALM_DOWN, HIP + Vector3(0.0, 0.1, 0.06)))
	var shifts := []
	await carry(0.4, Vector3.DOWN * 0.2, view_meter(shifts))
	assert_gt(error_of(PALM), 0.05, "the gun stops the hand")
	expect_at_most("pressing on it, the view moves", shifts.max(), 3.0)
	expect_at_most("the gun is out of place by", gaps.max(), 0.1)


func test_it_is_drawn_and_put_back_on_the_run():
	wear(player)
	player.walk_velocity = Vector3.FORWARD * 4.0
	await seconds(0.4)
	var steps := []
	var meter := step_meter(steps)
	show_hand(Transform3D(PALM_DOWN, HIP - PALM_DOWN * HANDLE_SEAT))
	await ticks(10, meter)
	await close_fingers(arm, meter)
	expect_held(gun, "on the run")
	await carry(0.3, Vector3(0.0, 0.3, -0.4), meter)
	assert_null(holster.get_body())
	expect_at_most("the gun is off the hand by", gun.global_position.distance_to(seat()), 25.0)
	await carry(0.3, Vector3(0.0, -0.3, 0.4), meter)
	await open_fingers(arm, meter)
	await seconds(0.2, meter)
	assert_eq(holster.get_body(), gun)
	var errors := steps.map(func(step): return step.distance_to(Vector3.FORWARD * 4.0 / 90.0))
	expect_at_most("the player's steps are uneven by", errors.max(), 0.1)


func test_a_gun_with_a_slide_and_a_magazine_is_carried_against_the_chest_and_teleported():
	wear(player)
	var slide := HandSlider3D.new()
	add_shape(slide, Shapes.box(Vector3(0.03, 0.03, 0.2)), Vector3.ZERO)
	slide.position = Vector3(-0.12, 0.0, -0.05)
	gun.add_child(slide)
	var magazine := add_crate(Vector3(0.1, 0.02, 0.02), 0.2, Vector3(3.0, 1.0, 0.0))
	var well := HandSocket3D.new()
	well.position.x = 0.08
	well.initial_body = magazine
	gun.add_child(well)
	var shifts := []
	var view := view_meter(shifts)
	var check := func(): gaps.append(magazine.global_position.distance_to(well.global_position))
	await seconds(0.2, view)
	if not await take_at(gun, HIP, PALM_DOWN):
		return
	await carry(0.3, Vector3(-0.1, 0.3, -0.4), view)
	await carry(0.3, Vector3(0.0, 0.0, 0.3), view)
	expect_at_most("with the gun in the body, the view moves", shifts.max(), 0.1)
	player.turn(PI / 4.0)
	await seconds(0.1, check)
	player.place_at(Transform3D(Basis(Vector3.UP, 2.0), Vector3(-5.0, 0.0, 5.0)))
	await seconds(0.2, check)
	expect_held(gun, "after a turn and a teleport")
	expect_at_most("the gun is off the hand by", gun.global_position.distance_to(seat()), 25.0)
	expect_at_most("the magazine is out of place by", gaps.max(), 0.1)
	assert_eq(slide.value, 0.0)
