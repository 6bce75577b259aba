extends GutTest
## The player scene that ships in the addon.

const PLAYER := preload("res://addons/tangible/player/player.tscn")
const CLOSE := Vector3.ONE * 0.011

var player: TangiblePlayer


func before_each():
	add_box(Vector3(20.0, 1.0, 20.0), Vector3(0.0, -0.5, 0.0), 2)
	player = add_child_autofree(PLAYER.instantiate())
	await wait_physics_frames(5)


func after_each():
	Engine.physics_ticks_per_second = 90


func add_box(size: Vector3, place: Vector3, layer := 1) -> void:
	var body := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	body.add_child(collider)
	body.position = place
	body.collision_layer = layer
	add_child_autofree(body)


func collider() -> CollisionShape3D:
	return player.get_node("CollisionShape3D")


func walk_to(place: Vector3, turn := Basis.IDENTITY) -> void:
	var start := player.camera.global_position
	for step in 45:
		player.simulator.set_head(Transform3D(turn, start.lerp(place, (step + 1) / 45.0)))
		await get_tree().physics_frame
	await wait_physics_frames(2)


func test_it_falls_to_the_floor_and_stops_sliding():
	player.position.y = 1.0
	await get_tree().physics_frame
	await get_tree().physics_frame
	player.velocity.x = 2.0
	await wait_seconds(1.0)
	assert_almost_eq(player.position.y, 0.0, 0.01)
	# 0.45 s of free fall, and 0.1 m of braking.
	assert_almost_eq(player.position.x, 1.0, 0.05)
	assert_almost_eq(player.velocity, Vector3.ZERO, CLOSE)


func test_it_walks_with_its_hands_in_their_places():
	var hand := player.hands[1]
	var place := hand.position
	player.walk_velocity = Vector3(0.0, 0.0, -2.0)
	await wait_seconds(1.0)
	# Getting up to speed loses 0.1 m.
	assert_almost_eq(player.position, Vector3(0.0, 0.0, -1.9), Vector3.ONE * 0.05)
	assert_almost_eq(hand.position, place, CLOSE)


func test_the_body_follows_a_head_that_walks_and_crouches():
	await walk_to(Vector3(1.0, 1.0, -0.5))
	assert_almost_eq(player.position, Vector3.ZERO, CLOSE)
	assert_almost_eq(collider().global_position, Vector3(1.0, 0.5, -0.5), Vector3.ONE * 0.03)
	assert_almost_eq(collider().shape.height, 1.0, 0.05)


func test_leaning_over_a_table_does_not_push_the_view_back():
	player.simulator.set_tracked(HandSimulator.HAND_LEFT, false)
	player.simulator.set_tracked(HandSimulator.HAND_RIGHT, false)
	add_box(Vector3(2.0, 0.9, 1.0), Vector3(0.0, 0.45, -0.8))
	await walk_to(Vector3(0.0, 1.4, -0.6))
	await wait_seconds(0.3)
	assert_almost_eq(player.position, Vector3.ZERO, CLOSE)
	assert_almost_eq(collider().global_position.z, -0.15, 0.02)


func test_it_is_placed_by_its_head_and_not_by_its_origin():
	await walk_to(Vector3(1.0, 1.6, 0.5), Basis.from_euler(Vector3(-0.4, 1.0, 0.0)))
	player.place_at(Transform3D(Basis(Vector3.UP, -PI / 2.0), Vector3(-3.0, 0.0, 2.0)))
	await wait_physics_frames(3)
	assert_almost_eq(player.camera.global_position, Vector3(-3.0, 1.6, 2.0), CLOSE)
	assert_almost_eq(player.camera.global_rotation, Vector3(-0.4, -PI / 2.0, 0.0), CLOSE)


func test_it_teleports_only_once_it_has_ground():
	var hand: TangibleTestHand = add_child_autofree(TangibleTestHand.new())
	var wrist := Transform3D(TangibleTestHand.PALM_DOWN, Vector3(0.12, 1.1, -0.2))
	for ground in [0, 2]:
		player.teleport_ground = ground
		hand.pose(wrist)
		for pinch in [0.0, 0.0, 1.0, 1.0, 0.0, 0.0]:
			await hand.glide(0.2, wrist, TangibleTestHand.OPEN, pinch)
		assert_eq(player.position.z < -1.0, ground != 0, "at %s" % player.position)


func test_an_arc_that_leads_nowhere_shows_only_during_a_pinch():
	player.teleport_blockers = 2
	var hand: TangibleTestHand = add_child_autofree(TangibleTestHand.new())
	var wrist := Transform3D(TangibleTestHand.PALM_DOWN, Vector3(0.12, 1.1, -0.2))
	hand.pose(wrist)
	await wait_seconds(0.4)
	assert_eq(player.rays[1].get_mode(), HandRaycaster.MODE_TELEPORT)
	assert_false(player.rays[1].visible)
	await hand.glide(0.2, wrist, TangibleTestHand.OPEN, 1.0)
	await wait_seconds(0.2)
	assert_true(player.rays[1].visible)
	player.rays[1].hide()
	await wait_physics_frames(2)
	assert_false(player.rays[1].visible, "a ray that the game hides stays hidden")


func test_a_mask_that_was_set_on_a_ray_is_kept():
	var other: TangiblePlayer = PLAYER.instantiate()
	other.get_node("XROrigin3D/LeftRay").block_mask = 8
	other.teleport_ground = 2
	player.free()
	add_child_autofree(other)
	assert_eq([other.rays[0].block_mask, other.rays[0].valid_terrain_mask], [8, 2])


func test_physics_runs_at_a_whole_multiple_of_the_displays_rate():
	for rates in [[72.0, 72], [119.88, 120], [0.0, 120], [60.0, 120], [20.0, 80]]:
		player._match_refresh_rate(rates[0])
		assert_eq(Engine.physics_ticks_per_second, rates[1])


func test_the_simulators_keys_work_both_sticks():
	for key in [KEY_O, KEY_I]:
		for pressed in [true, false]:
			var event := InputEventKey.new()
			event.physical_keycode = key
			event.pressed = pressed
			Input.parse_input_event(event)
			await wait_seconds(0.5 if pressed else 0.2)
	assert_almost_eq(player.camera.global_rotation.y, -PI / 4.0, 0.001)
	assert_almost_eq(player.position, Vector3(1.0, 0.0, -1.0).normalized(), Vector3.ONE * 0.05)
