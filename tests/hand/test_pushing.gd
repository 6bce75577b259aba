extends "res://tests/support/hand_case.gd"
## A hand that pushes loose bodies.

## Long and low, so that it slides and does not tip. Its near face is at z = 0.
const CRATE_SIZE := Vector3(0.4, 0.3, 0.5)
const CRATE_CENTER := Vector3(0.0, TOP + 0.15, -0.25)
const BEFORE_CRATE := Transform3D(PALM_FORWARD, Vector3(0.0, TOP + 0.04, 0.04))

const TABLE_LAYER := 1 << 4
## Only the last includes the hand's layer.
const MASKS := [1, TABLE_LAYER, 0xFFFFFFFF]


func test_a_light_crate_slides(mask = use_parameters(MASKS)):
	var crate := _add_crate_on_table(1.0, mask)
	expect_between("1 kg, mask %x, slid" % mask, await _push(crate), 115.0, 150.0)
	expect_at_most("penetration", depth_in(crate), 1.5)


func test_a_heavy_crate_stays(mask = use_parameters(MASKS)):
	var crate := _add_crate_on_table(200.0, mask)
	expect_between("200 kg, mask %x, slid" % mask, await _push(crate), -1.0, 1.0)
	expect_between("penetration", depth_in(crate), -5.0, 1.5)


func test_a_crate_with_no_mask_is_pushed():
	var crate := add_crate(CRATE_SIZE, 1.0, CRATE_CENTER)
	configure(crate, {collision_mask = 0, gravity_scale = 0.0, linear_damp = 10.0})
	expect_at_least("moved", await _push(crate), 100.0)


func test_a_sleeping_crate_wakes():
	var crate := _add_crate_on_table(1.0)
	await start(BEFORE_CRATE)
	crate.sleeping = true
	expect_at_least("slid", await _push(crate), 115.0)


func test_a_crate_that_changes_is_pushed_as_it_now_is(
	change = use_parameters([["mass", 200.0, 1.0], ["freeze", true, false]])
):
	var crate := _add_crate_on_table(1.0)
	crate.set(change[0], change[1])
	expect_at_most("slid at first", await _push(crate), 1.0)
	await move(0.15, BEFORE_CRATE)
	crate.set(change[0], change[2])
	expect_at_least("slid after %s changed" % change[0], await _push(crate), 115.0)


func test_friction_decides_whether_a_crate_slides(icy = use_parameters(["crate", "table", ""])):
	var bodies := {table = add_table(), crate = add_crate(CRATE_SIZE, 30.0, CRATE_CENTER)}
	if icy:
		bodies[icy].physics_material_override = configure(PhysicsMaterial.new(), {friction = 0.1})
		expect_at_least("29 N of friction, icy %s, slid" % icy, await _push(bodies.crate), 100.0)
	else:
		expect_at_most("294 N of friction, slid", await _push(bodies.crate), 1.0)


func test_a_crate_is_pushed_through_only_the_walls_that_it_ignores(
	rule = use_parameters(["none", "its exception", "the wall's exception", "layers"])
):
	var crate := _add_crate_on_table(1.0)
	var wall := add_box(Vector3(0.6, 0.3, 0.1), Vector3(0.0, TOP + 0.15, -0.58))
	match rule:
		"its exception":
			crate.add_collision_exception_with(wall)
		"the wall's exception":
			wall.add_collision_exception_with(crate)
		"layers":
			configure(wall, {collision_layer = 2, collision_mask = 0})
	if rule == "none":
		expect_between("slid to a wall 30 mm away", await _push(crate), 25.0, 32.0)
	else:
		expect_at_least("%s, slid" % rule, await _push(crate), 115.0)


func test_a_kinematic_hand_pushes_a_crate():
	hand.bone_preset = PhysicsHandSkeleton.PRESET_KINEMATIC
	expect_between("slid", await _push(_add_crate_on_table(1.0)), 115.0, 150.0)


func test_the_wrist_pushes_with_its_strength(
	entry = use_parameters([[150.0, 0.0], [150.0, PI / 4.0], [40.0, 0.0]])
):
	const MASS := 400.0
	hand.strength = entry[0]
	var turn := Transform3D(Basis(Vector3.ONE.normalized(), entry[1]), Vector3.ZERO)
	var crate := add_crate(CRATE_SIZE, MASS, turn.translated_local(CRATE_CENTER))
	configure(crate, {gravity_scale = 0.0, linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE})
	await start(turn * BEFORE_CRATE)
	await move(0.2, turn * BEFORE_CRATE.translated(Vector3.FORWARD * 0.3))
	await seconds(0.1)
	var before := crate.linear_velocity
	await seconds(0.2)
	var force := MASS * (crate.linear_velocity - before).length() / 0.2
	expect_between("force", force, 0.85 * entry[0], 1.1 * entry[0], "N")


## Each entry is the body's Euler angles around a plank that lies the same way, and its axis lock.
func test_a_poked_plank_turns_as_its_inertia_says(
	entry = use_parameters(
		[
			[Vector3.ZERO, false],
			[Vector3(0.0, 0.0, PI / 2.0), false],
			[Vector3(0.0, PI / 2.0, 0.0), false],
			[Vector3(0.5, PI / 4.0, -0.9), false],
			[Vector3(0.0, 0.0, PI / 2.0), true],
		]
	)
):
	const SIZE := Vector3(0.6, 0.2, 0.05)
	const LEVER := 0.2
	var turn := Basis.from_euler(entry[0])
	var plank := add_crate(SIZE, 2.0, Transform3D(turn, Vector3(-LEVER, TOP, -SIZE.z / 2.0)))
	collider_of(plank).basis = turn.inverse()
	configure(plank, {gravity_scale = 0.0, axis_lock_angular_x = entry[1]})
	plank.physics_material_override = configure(PhysicsMaterial.new(), {friction = 0.0})
	var before := wrist_for(INDEX_TIP, Vector3(0.0, TOP, 0.02), PALM_DOWN, POINT)
	await start(before, POINT)
	await move(0.2, before.translated(Vector3.FORWARD * 0.03), POINT)

	# One impulse gives both the speed, J / m, and the spin, J r / I.
	var ratio := LEVER * 12.0 / (SIZE.x * SIZE.x + SIZE.z * SIZE.z)
	var spin := plank.angular_velocity.y / -plank.linear_velocity.z
	expect_between("%s, spin for its speed" % [entry], spin, 0.95 * ratio, 1.05 * ratio, "rad/m")


func test_pressing_on_two_stacked_boxes():
	add_table()
	var places := [Vector3(0.0, TOP + 0.05, 0.0), Vector3(0.0, TOP + 0.15, 0.0)]
	var boxes := places.map(func(place): return add_crate(Vector3.ONE * 0.1, 0.2, place))
	var above := wrist_for(PALM, Vector3(0.0, TOP + 0.25, 0.0), PALM_DOWN)
	await start(above)
	# Godot Physics lets a new stack settle by some millimeters, with no hand on it.
	await seconds(0.5)
	places = boxes.map(func(box): return box.global_position)

	var sinking := []
	var drift := []
	var measure := func():
		for i in boxes.size():
			var moved: Vector3 = boxes[i].global_position - places[i]
			sinking.append(-moved.y)
			drift.append(moved.length())
	await move(0.4, above.translated(Vector3.DOWN * 0.2), OPEN, 0.0, measure)
	await seconds(1.0, measure)
	expect_between("hand in the upper box", depth_in(boxes[1]), -5.0, 1.5)
	await move(0.3, above, OPEN, 0.0, measure)
	await seconds(0.2, measure)
	expect_at_most("deepest sinking", sinking.max(), 2.0)
	expect_at_most("farthest from its place", drift.max(), 5.0)


func test_a_hand_does_not_sink_into_a_pen_that_it_presses(mass = use_parameters([0.005, 0.02])):
	add_table()
	var across := Basis(Vector3.BACK, PI / 2.0)
	var place := Transform3D(across, Vector3(0.0, TOP + 0.015, -0.03))
	var pen := add_rigid(Shapes.capsule(0.015, 0.16), mass, place)
	var above := Transform3D(PALM_DOWN, Vector3(0.0, TOP + 0.1, 0.1))
	hand.grab_mode = PhysicsHandSkeleton.GRAB_MANUAL
	await start(above)
	await move(0.5, above.translated(Vector3.DOWN * 0.2))
	await seconds(0.3)
	expect_between("%s kg, hand in the pen" % mass, depth_in(pen), -5.0, 1.5)


func _add_crate_on_table(mass: float, mask := 1) -> RigidBody3D:
	add_table().collision_layer = 1 | TABLE_LAYER
	return configure(add_crate(CRATE_SIZE, mass, CRATE_CENTER), {collision_mask = mask})


# Moves the ghost's skin about 130 mm past the crate's face. Returns how far the crate went.
func _push(crate: RigidBody3D) -> float:
	await start(BEFORE_CRATE)
	await move(0.5, BEFORE_CRATE.translated(Vector3.FORWARD * 0.15))
	await seconds(0.2)
	return CRATE_CENTER.z - crate.global_position.z
