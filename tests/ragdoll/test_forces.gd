extends "ragdoll_case.gd"
## How a generated mannequin meets walls, loose bodies, hands and its own root.


func _start(properties := {}) -> void:
	add_ragdoll(Mannequin.build({skinned = true}), properties)
	await ticks(5)


# Swings the left arm from the side to straight ahead.
func _swing(time: float) -> void:
	await gradually(time, func(share): bend(skeleton, "LeftUpperArm", Vector3.UP, -PI / 2 * share))


# A plate whose face is at z = 0.2, in the way of that swing.
func _add_plate() -> StaticBody3D:
	return add_box(Vector3(1.5, 0.6, 0.02), Vector3(0.75, 1.42, 0.21))


func test_a_swung_arm_rests_on_a_thin_wall(time = use_parameters([1.0, 0.2])):
	await _start()
	var plate := _add_plate()
	watch_signals(ragdoll)
	await _swing(time)
	await seconds(1.5)
	var tip := drawn(bone("LeftHand")) * Vector3(0, 0.13, 0)
	expect_between("the hand's depth in the wall", tip.z + 0.03 - 0.2, -20.0, 5.0)
	expect_at_most("the hips' error", errors()[0], 2.0)
	expect_at_most("tremor", await tremor(), 0.5)
	assert_signal_emit_count(ragdoll, "contact_started", 1)
	assert_eq(get_signal_parameters(ragdoll, "contact_started")[0], plate)
	plate.free()
	await seconds(1.0)
	assert_signal_emit_count(ragdoll, "contact_ended", 1)
	expect_at_most("the error once the wall is gone", errors().max(), 2.0)


func test_masks_and_exceptions_let_it_through(how = use_parameters(["mask", "exception", "off"])):
	await _start({collision_mask = 2 if how == "mask" else 1})
	var plate := _add_plate()
	if how == "exception":
		ragdoll.add_collision_exception_with(plate)
	ragdoll.enabled = how != "off"
	await _swing(0.5)
	await ticks(20)
	assert_almost_eq(drawn(bone("LeftHand")).origin, Vector3(0.18, 1.42, 0.54), Vector3.ONE * 0.005)


func test_an_arm_moves_a_light_crate_and_not_a_heavy_one(mass = use_parameters([1.0, 200.0])):
	await _start()
	add_box(Vector3(1, 0.1, 2), Vector3(0.9, 1.2, 0.5))
	var crate := add_crate(Vector3.ONE * 0.3, mass, Vector3(0.65, 1.4, 0.25))
	await ticks(10)
	await _swing(1.0)
	var moved := Vector2(crate.position.x - 0.65, crate.position.z - 0.25).length()
	if mass < 10.0:
		expect_at_least("the light crate's way", moved, 150.0)
	else:
		expect_at_most("the heavy crate's way", moved, 5.0)


func test_a_shove_carries_it_as_far_as_mass_and_strength_say(
	case = use_parameters([[70.0, 250.0], [35.0, 250.0], [70.0, 500.0]])
):
	await _start({mass = case[0], strength = case[1]})
	# Straight up, so that the body does not tip.
	ragdoll.apply_central_impulse(Vector3.UP * 70.0)
	var most := [0.0]
	await seconds(0.5, func(): most[0] = maxf(most[0], errors()[0]))
	var braking: float = 1000.0 * 70.0 ** 2 / (2.0 * case[0] * case[1])
	expect_between("the hips' way", most[0], 0.8 * braking, 1.2 * braking)


func test_without_strength_it_falls_and_with_it_stands_up():
	add_floor()
	await _start({strength = 0.0})
	ragdoll.apply_impulse_at(Vector3(0, 0, 20), Vector3(0, 1.4, 0))
	await seconds(2.5)
	var heights := Array(ragdoll.get_simulated_bones()).map(func(index): return solved_at(index).y)
	expect_at_most("the highest joint", heights.max(), 600.0)
	expect_at_least("the lowest joint", heights.min(), 0.0)
	ragdoll.strength = 250.0
	await seconds(3.0)
	expect_at_most("the error", errors().max(), 10.0)


func test_an_arm_without_strength_hangs_as_far_as_it_may_bend():
	var overrides := {LeftUpperArm = {strength = 0, max_bend = 0.5}}
	await _start({bone_overrides = overrides})
	await seconds(2.0)
	assert_almost_eq(solved_at(bone("LeftLowerArm")).y, 1.42 - 0.28 * sin(0.5), 0.02)
	assert_almost_eq(solved_at(bone("RightHand")).y, 1.42, 0.02)


func test_a_heavier_hand_is_knocked_less_far():
	var ways := []
	for mass in [1.0, 10.0]:
		await _start({bone_overrides = {LeftHand = {mass = mass}}})
		ragdoll.apply_impulse_at(Vector3(0, 0, 6), Vector3(0.8, 1.42, 0))
		await ticks(4)
		ways.append(solved_at(bone("LeftHand")).z)
		ragdoll.free()
	assert_between(ways[1], 0.001, 0.6 * ways[0])


func test_a_hand_pushes_an_arm_aside(related = use_parameters([false, true])):
	await _start()
	origin = add_child_autofree(XROrigin3D.new())
	source = add_source(RIGHT)
	hand = add_hand(RIGHT)
	if related:
		hand.physics_root = add_body(CharacterBody3D.new(), Shapes.box(Vector3.ONE), Vector3.UP * 9)
		ragdoll.physics_root = hand.physics_root
	watch_signals(ragdoll)
	await start(wrist_for(PALM, Vector3(0.65, 1.42, 0.15), PALM_FORWARD))
	await move(0.6, wrist_for(PALM, Vector3(0.65, 1.42, -0.1), PALM_FORWARD))
	await ticks(20)
	var pushed := -solved_at(bone("LeftHand")).z
	if related:
		expect_at_most("a hand of the same player moves the arm", absf(pushed), 1.0)
		return
	expect_between("the arm gives way", pushed, 100.0, 300.0)
	expect_at_most("the hand's own error", error_of(PALM), 30.0)
	assert_eq(get_signal_parameters(ragdoll, "contact_started")[0], hand)
	await move(0.4, wrist_for(PALM, Vector3(0.65, 1.42, 0.2), PALM_FORWARD))
	await seconds(0.7)
	expect_at_most("the error afterwards", errors().max(), 2.0)


func test_an_arm_pushes_its_root_off_a_wall(kind = use_parameters(["rigid", "character", "none"])):
	var root: PhysicsBody3D = CharacterBody3D.new() if kind == "character" else RigidBody3D.new()
	if root is RigidBody3D:
		configure(root, {mass = 80.0, gravity_scale = 0.0, lock_rotation = true})
	add_body(root, Shapes.box(Vector3(0.3, 1.0, 0.3)), Vector3.UP)
	var figure := Mannequin.build({skinned = true})
	figure.position.y = -1.0
	root.add_child(figure)
	add_ragdoll(figure, {physics_root = null if kind == "none" else root})
	add_box(Vector3(1.0, 0.6, 0.1), Vector3(0.8, 1.42, 0.25))
	await ticks(20)
	expect_at_most("the root's drift at rest", root.position.distance_to(Vector3.UP), 0.1)
	await _swing(0.5)
	await seconds(1.0)
	if kind == "none":
		expect_at_most("a body that is no root moves", root.position.distance_to(Vector3.UP), 0.1)
	else:
		expect_between("the root's way back", -root.position.z, 50.0, 2000.0)


func test_a_character_walks_on_a_floor_with_its_ragdoll(is_root = use_parameters([true, false])):
	add_floor()
	var root = add_body(CharacterBody3D.new(), Shapes.box(Vector3(0.3, 1.8, 0.3)), Vector3.UP * 0.9)
	var figure := Mannequin.build({skinned = true})
	figure.position.y = -0.905
	root.add_child(figure)
	add_ragdoll(figure, {physics_root = root if is_root else null})
	await ticks(20)
	var measured := []
	for tick in 90:
		root.velocity = Vector3(0, root.velocity.y - 9.8 * tick_time(), 3)
		root.move_and_slide()
		await ticks(1)
		measured.append_array(errors())
	expect_between("the way in 1 s at 3 m/s", root.position.z, 2980.0, 3020.0)
	expect_at_most("the median error", percentile(measured, 0.5), 10.0)


func test_a_teleport_strikes_nothing_on_the_way():
	await _start()
	var crate := add_crate(Vector3.ONE * 0.3, 1.0, Vector3(0, 1, 1))
	crate.gravity_scale = 0.0
	await ticks(5)
	skeleton.transform = Transform3D(Basis(Vector3.UP, 1.0), Vector3(0, 0, 2000))
	await ticks(2)
	expect_at_most("the error", errors().max(), 2.0)
	await ticks(10)
	assert_eq(crate.position, Vector3(0, 1, 1))


func test_trapped_behind_a_wall_it_returns_once(way = use_parameters([1.8, 6.0])):
	add_floor()
	await _start()
	add_box(Vector3(6, 4, 0.1), Vector3(0, 2, 0.5))
	watch_signals(ragdoll)
	await gradually(1.2, func(share): skeleton.position.z = way * share)
	expect_at_most("the hips, before it gives up", solved_at(bone("Hips")).z, 450.0)
	await seconds(2.0)
	assert_signal_emit_count(ragdoll, "recovered", 1)
	expect_at_most("the error", errors().max(), 5.0)


func test_snap_to_ghost_undoes_a_shove_at_once():
	await _start()
	ragdoll.apply_central_impulse(Vector3(200, 0, 0))
	await ticks(15)
	assert_gt(errors().max(), 0.2)
	ragdoll.snap_to_ghost()
	await ticks(2)
	expect_at_most("the error", errors().max(), 1.0)


func test_a_ray_finds_it_on_its_layer():
	await _start()
	var query := PhysicsRayQueryParameters3D.create(Vector3(0, 1.3, 1), Vector3(0, 1.3, 0), 1 << 18)
	var space := skeleton.get_world_3d().direct_space_state
	assert_eq(space.intersect_ray(query).get("collider"), ragdoll)
	assert_almost_eq(space.intersect_ray(query).position.z, 0.13, 0.01)
	ragdoll.collision_layer = 0
	await ticks(2)
	assert_eq(space.intersect_ray(query), {})


func test_friction_decides_how_far_a_limp_body_slides(friction = use_parameters([0.2, 0.8])):
	add_floor()
	# With more friction it can come to rest on its knees, and would topple in place of sliding.
	await _start({strength = 0.0, friction = 0.2})
	ragdoll.apply_impulse_at(Vector3(0, 0, 20), Vector3(0, 1.4, 0))
	await seconds(3.0)
	ragdoll.friction = friction
	await ticks(5)
	var from := solved_at(bone("Chest"))
	ragdoll.apply_central_impulse(Vector3(0, 0, 70.0 * 2.0))
	await seconds(1.2)
	var braking: float = 1000.0 * 2.0 ** 2 / (2.0 * friction * 9.8)
	expect_between("the way", solved_at(bone("Chest")).z - from.z, 0.75 * braking, 1.25 * braking)
