extends "bone_case.gd"
## Limits, axes, motors, springs, drives and anchors.

const AXES := [Vector3.AXIS_X, Vector3.AXIS_Y, Vector3.AXIS_Z]
const AXIS_NAMES := ["x", "y", "z"]


func test_a_limit_stops_a_curl_on_both_sides(bone_class = use_parameters(JOINTED)):
	await start_with(bone_class, INDEX_MIDDLE, curl_limit(bone_class, -10.0, 30.0))
	for entry in [[20.0, 20.0], [70.0, 30.0], [-40.0, -10.0]]:
		await bend(INDEX_MIDDLE, entry[0])
		expect_angle("%s, ghost at %d" % [bone_class, entry[0]], INDEX_MIDDLE, entry[1])


func test_a_limit_acts_on_its_own_axis_and_only_while_enabled(
	entry = use_parameters(pairs([TIED, CONFIGURABLE], AXES))
):
	var limit: String = "limit_" + AXIS_NAMES[entry[1]]
	var properties := {limit: Vector2(-1.0, 1.0) * deg_to_rad(10.0), limit + "_enabled": true}
	var bone = await start_with(entry[0], INDEX_MIDDLE, properties)
	for axis in AXES:
		await bend(INDEX_MIDDLE, 30.0, axis)
		var label := "%s with %s, about %s" % [entry[0], limit, AXIS_NAMES[axis]]
		expect_angle(label, INDEX_MIDDLE, 10.0 if axis == entry[1] else 30.0, axis)
	bone.set(limit + "_enabled", false)
	await bend(INDEX_MIDDLE, 30.0, entry[1])
	expect_angle("once disabled", INDEX_MIDDLE, 30.0, entry[1])


func test_a_limit_holds_against_an_obstacle(bone_class = use_parameters(JOINTED)):
	await start_with(bone_class, INDEX_KNUCKLE, curl_limit(bone_class, -5.0, 90.0))
	add_ledge_under_index()
	await move(0.2, START.translated(Vector3.DOWN * 0.03))
	await seconds(0.2)
	expect_at_least("fingertip held back", error_of(INDEX_TIP), 15.0)
	expect_at_least(bone_class + ", knuckle", angle_of(INDEX_KNUCKLE), -7.0, "deg")


func test_limits_count_from_the_bind_pose(bone_class = use_parameters(JOINTED)):
	var properties := curl_limit(bone_class, -10.0, 10.0)
	properties.bind_pose = rest_of(INDEX_MIDDLE).rotated_local(Vector3.RIGHT, deg_to_rad(30.0))
	await start_with(bone_class, INDEX_MIDDLE, properties)
	for entry in [[70.0, 40.0], [0.0, 20.0]]:
		await bend(INDEX_MIDDLE, entry[0])
		expect_angle("%s, ghost at %d" % [bone_class, entry[0]], INDEX_MIDDLE, entry[1])


func test_axis_rotation_turns_the_limits(bone_class = use_parameters([TIED, CONFIGURABLE])):
	var properties := curl_limit(bone_class, -10.0, 10.0)
	properties.axis_rotation = Vector3(0.0, PI / 2.0, 0.0)
	await start_with(bone_class, INDEX_MIDDLE, properties)
	await bend(INDEX_MIDDLE, 40.0)
	expect_angle(bone_class + ", curl", INDEX_MIDDLE, 40.0)
	await bend(INDEX_MIDDLE, 40.0, Vector3.AXIS_Z)
	expect_angle("spread", INDEX_MIDDLE, 10.0, Vector3.AXIS_Z)


func test_a_hinge_turns_about_its_axis_alone(hinge_axis = use_parameters(AXES)):
	await start_with(HINGE, INDEX_DISTAL, {axis = hinge_axis})
	for axis in AXES:
		await bend(INDEX_DISTAL, 30.0, axis)
		var label := "hinge on %s, about %s" % [AXIS_NAMES[hinge_axis], AXIS_NAMES[axis]]
		expect_angle(label, INDEX_DISTAL, 30.0 if axis == hinge_axis else 0.0, axis)


func test_a_hinge_uses_its_motor_else_its_spring(
	entry = use_parameters(
		[
			[{}, 40.0],
			[{use_motor = false, use_spring = true}, 40.0],
			[{use_motor = false}, 0.0],
			[{use_spring = true, spring_stiffness = 0.0, spring_damping = 0.0}, 40.0],
			[{use_spring = true, motor_max_torque = 0.0}, 0.0],
			[{use_motor = false, use_spring = true, motor_max_torque = 0.0}, 40.0],
			[{use_motor = false, use_spring = true, spring_max_torque = 0.0}, 0.0],
		]
	)
):
	await start_with(HINGE, INDEX_DISTAL, entry[0])
	await bend(INDEX_DISTAL, 40.0)
	# A free hinge is stirred a little by its parent.
	expect_between(str(entry[0]), angle_of(INDEX_DISTAL), entry[1] - 5.0, entry[1] + 5.0, "deg")


func test_a_motor_keeps_to_its_top_speed():
	await start_with(HINGE, INDEX_DISTAL, {motor_max_speed = 1.0})
	await bend(INDEX_DISTAL, 60.0)
	expect_angle("after 0.3 s at 1 rad/s", INDEX_DISTAL, rad_to_deg(0.3))


## The bone's stop is a ledge. A spring of 0.02 N m/rad is far softer than the rest of the finger.
func test_a_soft_spring_yields_before_the_other_joints():
	var soft := {use_motor = false, use_spring = true, spring_stiffness = 0.02}
	await start_with(HINGE, INDEX_MIDDLE, soft)
	add_ledge_under_index()
	# The ledge is 5 mm below the finger, and ends 12 mm before its tip.
	var lever := _open[INDEX_MIDDLE].origin.distance_to(_open[INDEX_TIP].origin) - 0.012
	await move(0.2, START.translated(Vector3.DOWN * 0.01))
	await seconds(0.3)
	expect_angle("the soft joint", INDEX_MIDDLE, -rad_to_deg(0.005 / lever))
	expect_angle("the knuckle", INDEX_KNUCKLE, 0.0)

	await move(0.2, START.translated(Vector3.DOWN * 0.03))
	await seconds(0.3)
	expect_angle("the soft joint, at its anatomical stop", INDEX_MIDDLE, -rad_to_deg(0.2))


func test_each_angular_drive_has_its_own_force(weak = use_parameters(AXES)):
	var forces := -Vector3.ONE
	forces[weak] = 0.0
	await start_with(CONFIGURABLE, INDEX_DISTAL, {angular_drive_max_force = forces})
	await bend(INDEX_DISTAL, 30.0, weak)
	var angle := angle_of(INDEX_DISTAL, weak)
	expect_between("no force about " + AXIS_NAMES[weak], angle, -5.0, 5.0, "deg")
	var strong: int = (weak + 1) % 3
	await bend(INDEX_DISTAL, 30.0, strong)
	expect_between("about " + AXIS_NAMES[strong], angle_of(INDEX_DISTAL, strong), 25.0, 35.0, "deg")


## A drive of 200 N/m that is 100 mm from its target pushes with 20 N, unless that is too much.
func test_a_linear_drive_pushes_by_its_stiffness_up_to_its_force(
	entry = use_parameters([[1000.0, 20.0], [8.0, 8.0]])
):
	const MASS := 200.0
	var drive := {
		linear_drive_stiffness = Vector3.ONE * 200.0,
		linear_drive_damping = Vector3.ONE * 20.0,
		linear_drive_max_force = Vector3.ONE * entry[0],
		shape = Shapes.sphere(0.05),
	}
	add_bone(CONFIGURABLE, WRIST, drive)
	var crate := add_crate(Vector3.ONE * 0.4, MASS, START.origin + Vector3.BACK * 0.251)
	configure(crate, {gravity_scale = 0.0, linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE})
	await start(START)
	await move(0.1, START.translated(Vector3.BACK * 0.103))
	await seconds(0.1)
	var before := crate.linear_velocity.z
	await seconds(0.1)
	var force := MASS * (crate.linear_velocity.z - before) / 0.1
	expect_between("force", force, 0.85 * entry[1], 1.15 * entry[1], "N")


func test_a_bone_slides_no_farther_than_its_linear_limit(
	entry = use_parameters(pairs([TIED, CONFIGURABLE], [0.0, 0.004, 0.02]))
):
	var properties := {linear_limit = entry[1], bind_pose = rest_of(INDEX_DISTAL)}
	await start_with(entry[0], INDEX_DISTAL, properties)
	await displace(INDEX_DISTAL, Transform3D(Basis.IDENTITY, Vector3.UP * 0.01))
	var slid := displacement(INDEX_DISTAL).origin.length()
	var expected := minf(entry[1] * 1000.0, 10.0)
	expect_between("%s, limit %s m, slid" % entry, slid, expected - 1.0, expected + 1.0)


func test_a_hinge_moves_linearly_through_its_anchor(
	entry = use_parameters([[JOINT, 8.0], [NONE, 0.0]])
):
	var properties := {linear_move = entry[0], bind_pose = rest_of(INDEX_DISTAL)}
	await start_with(HINGE, INDEX_DISTAL, properties)
	await displace(INDEX_DISTAL, Transform3D(Basis.IDENTITY, Vector3.UP * 0.008))
	var slid := displacement(INDEX_DISTAL).origin.length()
	expect_between("linear_move %d, slid" % entry[0], slid, entry[1] - 1.0, entry[1] + 1.0)


func test_a_bone_turns_about_its_anchor(bone_class = use_parameters([TIED, CONFIGURABLE])):
	var anchor := Vector3(0.0, 0.01, 0.0)
	var properties := {
		anchor_offset = anchor, linear_move = NONE, bind_pose = rest_of(INDEX_DISTAL)
	}
	await start_with(bone_class, INDEX_DISTAL, properties)
	await bend(INDEX_DISTAL, 60.0)
	expect_at_least(bone_class + ", turned", angle_of(INDEX_DISTAL), 45.0, "deg")
	expect_at_most("anchor moved", anchor.distance_to(displacement(INDEX_DISTAL) * anchor), 1.0)
