extends "grab_case.gd"
## Doors, drawers and levers made with Godot's own joints.

const DOOR := Vector3(0.6, 0.8, 0.03)
const DRAWER_TRAVEL := 0.2
const LEVER_LENGTH := 0.3

## Turns a hinge's axis, which is its Z, upright.
const UPRIGHT := Basis(Vector3.RIGHT, Vector3.FORWARD, Vector3.UP)
## Takes a hinge's Z to X, and a slider's X to -Z.
const QUARTER_TURN := Basis(Vector3.FORWARD, Vector3.UP, Vector3.RIGHT)


## Ties a body to a static frame.
func _mount(joint: Joint3D, body: RigidBody3D, place: Transform3D) -> void:
	var frame := add_box(Vector3.ONE * 0.02, place.origin + Vector3.DOWN * 0.6)
	joint.transform = place
	joint.node_a = frame.get_path()
	joint.node_b = body.get_path()
	add_child_autofree(joint)


func _hinge(body: RigidBody3D, place: Transform3D, degrees: float) -> void:
	var hinge := HingeJoint3D.new()
	hinge.set_flag(HingeJoint3D.FLAG_USE_LIMIT, true)
	hinge.set_param(HingeJoint3D.PARAM_LIMIT_LOWER, deg_to_rad(-degrees))
	hinge.set_param(HingeJoint3D.PARAM_LIMIT_UPPER, deg_to_rad(degrees))
	_mount(hinge, body, place)


func test_a_door_stops_the_hand_at_its_limit(limit = use_parameters([8.0, 25.0])):
	arm.use_flat_hand()
	arm.wrist = Transform3D(PALM_FORWARD, arm.wrist.origin)
	var door := add_crate(DOOR, 1.0, arm.wrist.origin + Vector3(-0.05, 0.1, -0.06))
	var pivot := door.position + Vector3.LEFT * DOOR.x / 2.0
	_hinge(door, Transform3D(UPRIGHT, pivot), limit)
	expect_clear_of([door])
	await ticks(5)
	# Measured from the front face, so that a hand behind the door counts as deep.
	var from_front := func(point): return door.to_local(point).z - DOOR.z / 2.0
	var depths := []
	var measure := func(): depths.append(depth(from_front))
	await carry(0.7, Vector3.FORWARD * 0.4, measure)
	await seconds(0.6, measure)
	var label := "door with a limit of %d degrees" % limit
	expect_at_most(label + ", deepest", depths.max(), 15.0)
	expect_between(label + ", depth at rest", depths.slice(-20).max(), -2.0, 5.0)
	var hinge_gap := door.to_global(Vector3.LEFT * DOOR.x / 2.0).distance_to(pivot)
	expect_at_most(label + ", gap at the hinge", hinge_gap, 5.0)
	expect_at_most(label + ", jitter", await jitter(), 0.5)
	expect_empty("while pushing")

	# GodotPhysics stops a hinge up to 4 degrees off its limit, so ask the engine where that is.
	var pushed := door.rotation.y
	hand.enabled = false
	door.constant_torque = Vector3.UP
	await seconds(0.5)
	expect_between(label + ", own stop", door.rotation.y, limit - 4.5, limit + 1.0, "deg")
	expect_between(label + ", short of that", door.rotation.y - pushed, -0.5, 1.0, "deg")


func test_a_drawer_follows_its_handle_to_the_stop():
	var drawer := add_handle(new_rigid(1.0, Vector3.FORWARD * 0.3)) as RigidBody3D
	add_shape(drawer, Shapes.box(Vector3(0.4, 0.15, 0.3)), drawer.center_of_mass)
	var slider := SliderJoint3D.new()
	slider.set_param(SliderJoint3D.PARAM_LINEAR_LIMIT_LOWER, -DRAWER_TRAVEL)
	slider.set_param(SliderJoint3D.PARAM_LINEAR_LIMIT_UPPER, DRAWER_TRAVEL)
	_mount(slider, drawer, Transform3D(QUARTER_TURN, drawer.position + drawer.center_of_mass))
	var shut := drawer.position
	if not await take(drawer):
		return
	# Closing fingers draw the handle in.
	var taken := drawer.position
	var slips := []
	var depths := []
	var strays := []
	var meter := slip_meter(drawer, slips)
	var measure := func():
		meter.call()
		depths.append(depth_in(drawer))
		strays.append((drawer.position - shut).slide(Vector3.BACK).length())
	# A real pull is never along the rails.
	var pull := Vector3(0.02, 0.02, 0.35)
	await carry(0.7, pull, measure)
	await seconds(0.5, measure)
	expect_held(drawer, "at the stop")
	expect_between("drawer, travel", drawer.position.z - shut.z, 195.0, 205.0)
	expect_at_most("drawer, the hand's depth in the handle", depths.slice(-20).max(), 5.0)
	expect_at_most("drawer, jitter", await jitter(), 0.5)
	await carry(0.7, -pull, measure)
	await seconds(0.2, measure)
	expect_between("drawer, pushed back", drawer.position.z - taken.z, -10.0, 10.0)
	expect_at_most("drawer, slip on the handle", slips.max(), 5.0)
	expect_at_most("drawer, off its rails", strays.max(), 5.0)


func test_a_lever_follows_the_hand_to_its_limit():
	var lever := add_handle(new_rigid(1.0, Vector3.DOWN * 0.1)) as RigidBody3D
	add_shape(lever, Shapes.box(Vector3(0.03, 0.2, 0.03)), Vector3.DOWN * 0.2)
	var pivot := lever.position + Vector3.DOWN * LEVER_LENGTH
	_hinge(lever, Transform3D(QUARTER_TURN, pivot), 40.0)
	if not await take(lever):
		return
	var slips := []
	var gaps := []
	var meter := slip_meter(lever, slips)
	var measure := func():
		meter.call()
		gaps.append(lever.to_global(Vector3.DOWN * LEVER_LENGTH).distance_to(pivot))
	# Closing fingers draw the handle in.
	var taken := lever.rotation.x
	var upright := arm.wrist.translated(-pivot)
	var swing := func(done, from, to):
		var angle := deg_to_rad(lerpf(from, to, smoothstep(0.0, 1.0, done)))
		arm.wrist = upright.rotated(Vector3.RIGHT, angle).translated(pivot)
	await sweep(0.5, swing.bind(0.0, 25.0), measure)
	await seconds(0.1, measure)
	expect_between("lever, pulled by 25 degrees", lever.rotation.x - taken, 22.0, 28.0, "deg")
	await sweep(0.5, swing.bind(25.0, 65.0), measure)
	await seconds(0.5, measure)
	expect_held(lever, "at the limit")
	expect_between("lever, pulled past its limit of 40", lever.rotation.x, 37.0, 43.0, "deg")
	expect_at_most("lever, slip on the handle", slips.max(), 5.0)
	expect_at_most("lever, gap at the hinge", gaps.max(), 5.0)
	expect_at_most("lever, jitter", await jitter(), 0.5)


func test_a_door_that_swung_before_the_games_first_hand_keeps_its_limits():
	var arguments := ["--headless", "--xr-mode", "off", "--fixed-fps", "90", "--quit-after", "900"]
	arguments += ["--path", ProjectSettings.globalize_path("res://")]
	var output := []
	OS.execute(
		OS.get_executable_path(), arguments + ["-s", "res://tests/grab/late_hand.gd"], output
	)
	var shares: PackedFloat64Array = output[0].get_slice("door ", 1).split_floats(" ")
	assert_almost_eq(shares[0], -1.0, 0.1, "the scene: it swings to one limit")
	assert_almost_eq(shares[1], 1.0, 0.05, "the hand pushes it to the other")
