extends "mechanism_case.gd"
## Holsters, magazine wells and locks, worked by hands that tremble and aim badly.

const Tools := preload("res://bench/grasps/tools.gd")

const ASIDE := Vector3(0.3, 0.0, 0.0)
## A socket whose rail runs along -X, so that a bar which lies along X is on it.
const SIDEWAYS := Basis(Vector3.FORWARD, Vector3.UP, Vector3.RIGHT)
const RAIL := 0.06


## A bar whose own Z runs along it, like a key's. It is taken at [method handle_of].
func add_key(at: Vector3, group := &"keys") -> RigidBody3D:
	var key := add_bar(Transform3D(SIDEWAYS, at), 0.1)
	key.get_child(0).transform = Transform3D(ALONG_Z, Vector3.BACK * 0.08)
	key.add_to_group(group)
	return key


func handle_of(key: Node3D) -> Transform3D:
	return Transform3D(Basis.IDENTITY, key.to_global(Vector3.BACK * 0.11))


func add_well(at: Transform3D, parent: Node = null) -> HandSocket3D:
	var groups: Array[StringName] = [&"keys"]
	return add_socket(at, parent, {guide_length = RAIL, accept_groups = groups})


## Brings a key to the mouth, 15 mm and 20° off in random directions, and pushes it on as it is.
func push_in(key: Node3D, socket: Node3D) -> void:
	var miss := Vector3.RIGHT.rotated(Vector3.BACK, rig.random.randf() * TAU) * 0.015
	var lean := Basis(rig.scatter(1.0).normalized(), deg_to_rad(20.0))
	var inwards := -socket.global_basis.z
	var before := Transform3D(lean, miss + Vector3.BACK * (RAIL + 0.05))
	await right.bring(0.4, key, socket.global_transform * before)
	await right.shift(0.4, inwards * (RAIL + 0.05))
	await wait(0.1)


func test_a_body_that_is_let_go_inside_is_held_until_it_is_drawn(kind = use_parameters(KINDS)):
	renew_rig(2, kind)
	var bar := add_bar(SPOT)
	shape_on(bar, Shapes.sphere(0.01)).add_child(MeshInstance3D.new())
	bar.get_child(-1).mesh = BoxMesh.new()
	var socket := add_socket(Transform3D(Basis(Vector3.UP, 0.4), SPOT + ASIDE))
	await right.take(bar.transform)
	await right.shift(0.4, ASIDE + Vector3.UP * 0.03)
	assert_eq(told, ["hover_started"])
	assert_null(socket.get_body())
	var copies := socket.find_children("*", "MeshInstance3D", true, false)
	assert_eq(copies.size(), 1, "the preview")
	assert_almost_eq(copies[0].global_position, socket.position, Vector3.ONE * 1e-4)

	await right.let_go()
	await wait(0.2)
	expect_seated(bar, socket)
	assert_eq(told, ["hover_started", "hover_ended", "inserted"])
	assert_eq(socket.find_children("*", "MeshInstance3D", true, false), [])

	await right.take(socket.transform)
	await right.shift(0.3, -ASIDE)
	assert_eq(right.hand.get_held_body(), bar)
	assert_gt(distance(bar, socket), 0.25)
	assert_eq(told.slice(3), ["removed", "hover_started", "hover_ended"])
	await right.let_go()
	await wait(0.3)
	assert_lt(bar.position.y, 0.5, "it falls")


func test_a_player_draws_it_nearly_every_time(kind = use_parameters(KINDS)):
	var count := tries(10)
	var misses := 0
	for attempt in count:
		renew_rig(attempt, kind)
		var gun := add_bar(SPOT, 1.0, 0.12)
		shape_on(
			gun, Shapes.box(Vector3(0.035, 0.03, 0.2)), Basis.IDENTITY, Vector3(-0.08, 0, -0.06)
		)
		var at_hip := Transform3D(Basis(Vector3.BACK, PI / 2.0 * (attempt % 2)), SPOT)
		var holster := add_socket(at_hip, right.hand.get_parent(), {initial_body = gun})
		await right.take(at_hip)
		await right.shift(0.2, Vector3.UP * 0.25)
		misses += int(right.hand.get_held_body() != gun or distance(gun, holster) < 0.2)
	expect_at_most("%d draws by %s, percent missed" % [count, kind], 100.0 * misses / count, 2.0)


func test_a_pistol_is_drawn_by_its_grip_and_keeps_its_magazine(kind = use_parameters(KINDS)):
	var count := tries(10)
	var misses := 0
	for attempt in count:
		renew_rig(attempt, kind)
		var limb := left if attempt % 2 else right
		var gun: RigidBody3D = place(Tools.pistol(), SPOT)
		var grip: HandGrip3D = Tools.grips_of(gun)[0]
		var magazine = shape_on(RigidBody3D.new(), Shapes.box(Vector3(0.022, 0.032, 0.12)))
		place(magazine, SPOT, null, {mass = 0.2})
		var well := add_socket(grip.transform, gun, {guide_length = 0.1, initial_body = magazine})
		var barrel_down := Transform3D(Basis(Vector3.RIGHT, -PI / 2.0), SPOT)
		var holster := add_socket(barrel_down, limb.hand.get_parent(), {initial_body = gun})
		var palm := Tools.palm_in_wrist(limb.way.side)
		var aim := grip.global_transform * (palm if kind == "fist" else Transform3D()).inverse()
		var beside := Vector3.RIGHT * (-0.08 if limb == left else 0.08)
		await limb.close_at(rig.misaimed(aim, grip.global_position), beside)
		await limb.shift(0.25, Vector3.UP * 0.25)
		var is_drawn := limb.hand.get_held_grip() == grip and distance(gun, holster) > 0.2
		misses += int(not is_drawn)
		expect_seated(magazine, well, "try %d" % attempt)
	expect_at_most("%d pistols by %s, percent missed" % [count, kind], 100.0 * misses / count, 2.0)


func test_it_refuses_what_it_is_not_for(
	fault = use_parameters(["group", "disabled", "full", "jointed"])
):
	var bar := add_bar(SPOT)
	var socket := add_socket(SPOT + Vector3.UP * 0.05)
	match fault:
		"group":
			socket.accept_groups.append(&"keys")
		"disabled":
			socket.enabled = false
		"full":
			socket.insert(place(RigidBody3D.new(), SPOT))
		"jointed":
			var joint := HingeJoint3D.new()
			joint.node_b = bar.get_path()
			place(joint, Transform3D(FACING_UP, SPOT))
	told.clear()
	await right.take(bar.transform)
	assert_eq(right.hand.get_held_body(), bar)
	await right.let_go()
	assert_ne(socket.get_body(), bar)
	assert_eq(told, [])


func test_a_locked_socket_keeps_its_body_until_it_is_ejected():
	var bar := add_bar(Vector3.UP * 3.0)
	var socket := add_socket(SPOT, null, {initial_body = bar, locked = true})
	expect_seated(bar, socket, "from the start")
	await right.take(socket.transform)
	await right.shift(0.3, Vector3.UP * 0.2)
	expect_seated(bar, socket, "after a pull")
	assert_null(right.hand.get_held_body())
	await right.let_go()
	await wait(0.2)
	drop(bar)
	socket.eject(2.0)
	assert_null(socket.get_body())
	assert_eq(told, ["inserted", "removed"])
	await wait(0.1)
	assert_almost_eq(bar.position.z - SPOT.z, 0.2, 0.03)


func test_a_script_takes_a_body_from_a_hand_or_from_another_socket():
	var bar := add_bar(SPOT)
	var first := add_socket(SPOT + ASIDE)
	var second := add_socket(SPOT - ASIDE)
	var own := add_socket(Vector3.BACK * 0.3, bar)
	await right.take(bar.transform)
	assert_true(first.insert(bar))
	assert_null(right.hand.get_held_body())
	await wait(0.2)
	expect_seated(bar, first)
	assert_true(second.insert(bar))
	assert_null(first.get_body())
	await wait(0.2)
	expect_seated(bar, second)
	assert_eq(told, ["inserted", "removed", "inserted"])
	for wrong in [null, bar, StaticBody3D.new(), add_button(Vector3.UP * 3.0)]:
		assert_false(own.insert(wrong), str(wrong))
		if wrong is StaticBody3D:
			wrong.free()


func test_a_key_goes_in_badly_aimed_and_turns_its_lock(kind = use_parameters(KINDS)):
	var count := tries(3)
	var worst := 0.0
	for attempt in count:
		renew_rig(attempt, kind)
		var door: Node3D = shape_on(StaticBody3D.new(), Shapes.box(Vector3(0.4, 0.4, 0.08)))
		place(door, Transform3D(SIDEWAYS, SPOT - ASIDE))
		var barrel: Node3D = shape_on(HandHinge3D.new(), Shapes.cylinder(0.02, 0.09), ALONG_Z)
		place(barrel, Vector3.ZERO, door)
		var socket := add_well(Transform3D.IDENTITY, barrel)
		var key := add_key(SPOT)
		await right.take(handle_of(key))
		await push_in(key, socket)
		assert_eq(socket.get_body(), key, "try %d" % attempt)
		assert_eq(right.hand.get_held_body(), key)
		worst = maxf(worst, degrees(key, socket))

		await right.swing(0.5, door.position, Vector3.RIGHT, deg_to_rad(115.0))
		await wait(0.1)
		assert_almost_eq(barrel.value, 1.0, 0.02, "try %d" % attempt)
		await right.swing(0.4, door.position, Vector3.RIGHT, deg_to_rad(-115.0))
		await right.shift(0.3, ASIDE)
		await wait(0.1)
		assert_eq(right.hand.get_held_body(), key)
		assert_gt(distance(key, socket), 0.25)
		assert_eq([told.count("inserted"), told.count("removed")], [1, 1])
		assert_eq(told.count("hover_started"), told.count("hover_ended"))
	expect_at_most("%d keys by %s, degrees off" % [count, kind], worst, 0.5)


func test_a_wrong_key_stops_at_the_lock():
	var door: Node3D = shape_on(StaticBody3D.new(), Shapes.box(Vector3(0.4, 0.4, 0.08)))
	var socket := add_well(Transform3D.IDENTITY, place(door, Transform3D(SIDEWAYS, SPOT - ASIDE)))
	var key := add_key(SPOT, &"spoons")
	await right.take(handle_of(key))
	await push_in(key, socket)
	assert_gt(door.to_local(key.position).z, 0.035)
	await right.let_go()
	assert_eq(told, [])


func test_a_magazine_goes_into_a_held_gun_and_stays_through_a_swing(kind = use_parameters(KINDS)):
	var worst := 0.0
	for attempt in tries(2):
		renew_rig(attempt, kind)
		var gun := add_bar(SPOT - ASIDE, 1.0, 0.24)
		var socket := add_well(Transform3D(SIDEWAYS, Vector3.RIGHT * 0.07), gun)
		var magazine := add_key(SPOT + ASIDE / 2.0)
		await left.take(gun.transform.translated(Vector3.LEFT * 0.04))
		await right.take(handle_of(magazine))
		await push_in(magazine, socket)
		await right.let_go()
		expect_seated(magazine, socket, "try %d" % attempt)
		var gaps := []
		rig.each_tick = func(): gaps.append(distance(magazine, socket))
		await left.swing(0.3, SPOT + Vector3.BACK * 0.4, Vector3.UP, 1.0)
		await left.swing(0.3, SPOT + Vector3.BACK * 0.4, Vector3.UP, -1.0)
		rig.each_tick = Callable()
		worst = maxf(worst, gaps.max())
		assert_eq(left.hand.get_held_body(), gun)
		assert_eq(told.count("inserted"), 1)

		await right.take(handle_of(magazine))
		await right.shift(0.3, socket.global_basis.z * 0.2)
		assert_eq([left.hand.get_held_body(), right.hand.get_held_body()], [gun, magazine])
		assert_null(socket.get_body())
	expect_at_most("a magazine in a swung gun, mm out of place", worst * 1000.0, 0.5)


func test_an_ejected_magazine_falls_out_of_a_gun_and_is_not_dragged_by_it():
	var gun := add_bar(SPOT, 1.0)
	shape_on(gun, Shapes.box(Vector3(0.05, 0.12, 0.05)), Basis.IDENTITY, Vector3.RIGHT * 0.1)
	var magazine = shape_on(RigidBody3D.new(), Shapes.box(Vector3(0.03, 0.03, 0.1)))
	place(magazine, Vector3.ZERO, gun)
	var well := Transform3D(ALONG_Z, Vector3.RIGHT * 0.1)
	var socket := add_socket(well, gun, {guide_length = 0.1, initial_body = magazine})
	await right.take(gun.transform.translated(Vector3.LEFT * 0.02))
	await right.bring(0.2, gun, Transform3D(Basis.IDENTITY, SPOT))
	expect_seated(magazine, socket)
	var start: Vector3 = magazine.global_position
	socket.eject()
	await wait(0.2)
	await right.shift(0.15, ASIDE)
	var fall: Vector3 = magazine.global_position - start
	assert_almost_eq(fall, Vector3.DOWN * 0.5 * 9.8 * 0.35 * 0.35, Vector3(0.02, 0.05, 0.02))
	assert_eq(magazine.get_collision_exceptions(), [])


func test_a_scene_that_is_saved_during_play_opens_as_it_was():
	var scene: Node3D = place(Node3D.new(), Vector3.ZERO)
	var bar := add_bar(SPOT, 0.5, 0.16, scene)
	drop(bar)
	var emptied := add_socket(SPOT, scene, {initial_body = bar})
	var filled := add_socket(SPOT + ASIDE, scene)
	filled.insert(bar)
	await wait(0.2)
	for node in scene.find_children("*", "", true, false):
		node.owner = scene
	var packed := PackedScene.new()
	assert_eq(packed.pack(scene), OK)
	var places := [bar, emptied, filled].map(func(node): return node.get_index())
	scene.free()
	scene = packed.instantiate()
	rig.add_child(scene)
	await wait(0.3)
	expect_seated(scene.get_child(places[0]), scene.get_child(places[2]))
	assert_null(scene.get_child(places[1]).get_body())
	scene.get_child(places[2]).eject()
	await wait(0.4)
	assert_lt(scene.get_child(places[0]).position.y, 0.6, "it is loose again")


func test_moving_either_in_the_tree_keeps_the_body_in_its_socket():
	var bar := add_bar(SPOT)
	drop(bar)
	var socket := add_socket(SPOT)
	socket.inserted.connect(func(body): body.reparent(socket), CONNECT_ONE_SHOT)
	socket.insert(bar)
	await wait(0.1)
	assert_eq(told, ["inserted"])
	socket.reparent(place(Node3D.new(), ASIDE))
	await wait(0.3)
	expect_seated(bar, socket)
	assert_eq(told, ["inserted", "removed", "inserted"])


func test_anything_may_be_freed_in_any_signal(
	doomed = use_parameters(["body", "queued body", "socket", "hand"])
):
	for signal_name in ["hover_started", "hover_ended", "inserted", "removed"]:
		renew_rig(3, "controller")
		var bar := add_bar(SPOT)
		var socket := add_socket(SPOT + Vector3.UP * 0.02)
		var ends := {
			"body": bar.free,
			"queued body": bar.queue_free,
			"socket": socket.queue_free,
			"hand": right.hand.free,
		}
		socket.connect(signal_name, func(_body): ends[doomed].call(), CONNECT_ONE_SHOT)
		await right.take(bar.transform)
		await right.go(0.15, right.pose, 0.0)
		await wait(0.1)
		if is_instance_valid(socket):
			socket.eject()
		await wait(0.05)
		var moment := "%s: %s" % [signal_name, told]
		assert_has(told, signal_name, moment)
		assert_eq(told.count("hover_started"), told.count("hover_ended"), moment)
		assert_eq(told.count("inserted"), told.count("removed"), moment)
