extends "grab_case.gd"
## Forces that Godot applies in its own step: a script's, and those of springs and motors.

const TRAVEL := 0.012
const STIFFNESS := 1000.0


func _has_springs() -> bool:
	return not OS.has_feature("godot_physics")


## A spring lets [param body] move along -Y. [param ends] are the joint's bodies A and B.
func _add_spring(body: RigidBody3D, ends: Array) -> Generic6DOFJoint3D:
	body.gravity_scale = 0.0
	body.add_to_group("tangible_no_grab")
	var joint := Generic6DOFJoint3D.new()
	var stop := "lower" if ends[1] == body else "upper"
	var properties := {
		"position": body.position,
		"linear_limit_y/%s_distance" % stop: -TRAVEL if ends[1] == body else TRAVEL,
		"linear_spring_y/enabled": true,
		"linear_spring_y/stiffness": STIFFNESS,
		"linear_spring_y/damping": 30.0,
		"node_a": ends[0].get_path(),
		"node_b": ends[1].get_path(),
	}
	return add_child_autofree(configure(joint, properties))


## How far a hand of this strength presses the spring: GodotPhysics has no springs.
func _travel_under(strength: float) -> float:
	return 1000.0 * (minf(strength / STIFFNESS, TRAVEL) if _has_springs() else TRAVEL)


func test_a_hand_meets_a_springs_real_force(
	row = use_parameters(pairs([6.0, 150.0], [false, true]))
):
	hand.strength = row[0]
	arm.use_flat_hand()
	var rest := wanted(PALM).origin + Vector3(0.0, -0.06, 0.04)
	var button := add_crate(Vector3(0.2, 0.02, 0.25), 0.05, rest)
	var base := add_box(Vector3.ONE * 0.1, rest + Vector3.DOWN * 0.5)
	var joint := _add_spring(button, [button, base] if row[1] else [base, button])
	await ticks(5)
	await carry(0.5, Vector3.DOWN * 0.065)
	await seconds(0.6)
	var wanted_travel := _travel_under(row[0])
	var pressed := rest.y - button.position.y
	expect_between("%s N, travel" % row[0], pressed, wanted_travel - 0.6, wanted_travel + 0.6)
	expect_at_most("jitter", await jitter(), 0.5)
	assert_true(joint.get_flag_y(Generic6DOFJoint3D.FLAG_ENABLE_LINEAR_SPRING))
	if not _has_springs():
		return
	if row[1]:
		hand.free()
	else:
		await carry(0.2, Vector3.UP * 0.09)
	await seconds(0.4)
	expect_at_most("without the hand, from rest", button.position.distance_to(rest), 0.5)


func test_a_spring_on_a_held_body_does_too(strength = use_parameters([6.0, 150.0])):
	var tool := add_baton(0.5)
	var button := add_crate(Vector3(0.16, 0.02, 0.25), 0.05, tool.position + Vector3.LEFT * 0.25)
	_add_spring(button, [tool, button])
	if not await take(tool):
		return
	var other := add_left_arm()
	other.hand.strength = strength
	other.use_flat_hand()
	other.wrist = Transform3D(PALM_DOWN, button.position + Vector3(0.0, 0.06, 0.08))
	await ticks(5)
	await carry(0.5, Vector3.DOWN * 0.06, Callable(), [other])
	await seconds(0.6)
	var pressed := -tool.to_local(button.position).y
	var wanted_travel := _travel_under(strength)
	expect_between("%s N, travel" % strength, pressed, wanted_travel - 1.0, wanted_travel + 1.0)
	expect_held(tool, "under the press")


func test_a_motor_pushes_a_hand_with_its_real_torque(strength = use_parameters([7.0, 14.0])):
	# 10 N at the palm, 0.5 m from the hinge.
	const TORQUE := 5.0
	hand.strength = strength
	arm.use_flat_hand()
	arm.wrist = Transform3D(PALM_FORWARD, arm.wrist.origin)
	var door := add_crate(Vector3(1.2, 0.4, 0.03), 0.3, wanted(PALM).origin + Vector3(0, 0, -0.06))
	door.gravity_scale = 0.0
	var frame := add_box(Vector3.ONE * 0.02, Vector3.ZERO)
	var passes := PhysicsServer3D.space_get_param(
		door.get_world_3d().space, PhysicsServer3D.SPACE_PARAM_SOLVER_ITERATIONS
	)
	var properties := {
		"position": door.position + Vector3.LEFT * 0.5,
		"rotation": Vector3.LEFT * PI / 2.0,
		"motor/enable": true,
		"motor/target_velocity": 0.3,
		"motor/max_impulse": TORQUE * tick_time() / (1.0 if _has_springs() else passes),
		"node_a": frame.get_path(),
		"node_b": door.get_path(),
	}
	add_child_autofree(configure(HingeJoint3D.new(), properties))
	await seconds(1.2)
	if strength * 0.5 > TORQUE:
		expect_at_most("a stronger hand gives way by", error_of(PALM), 5.0)
		expect_at_most("and the door stalls, at", absf(door.angular_velocity.y), 0.05, "rad/s")
	else:
		expect_at_least("a weaker hand gives way by", error_of(PALM), 80.0)


func test_a_scripts_force_leaves_a_held_body_in_the_hand(
	way = use_parameters(["constant_force", "apply_central_force", "constant_torque"])
):
	var baton := add_baton(0.1)
	if not await take(baton):
		return
	await seconds(0.4)
	var before := baton.transform
	var in_hand: Transform3D = hand.get_joint_transform(WRIST).inverse() * before
	var errors := []
	var push := func(_done):
		match way:
			"constant_force":
				baton.constant_force = Vector3.BACK * 100.0
			"constant_torque":
				baton.constant_torque = Vector3.RIGHT * 0.5
			_:
				baton.apply_central_force(Vector3.BACK * 100.0)
	var corner := Vector3.ONE * 0.05
	var measure := func():
		var held: Transform3D = hand.get_joint_transform(WRIST) * in_hand
		errors.append(baton.to_global(corner).distance_to(held * corner))
	await sweep(0.5, push, measure)
	expect_at_most(way + ", from the hand in any tick", errors.max(), 5.0)
	expect_at_most("from its place", baton.to_global(corner).distance_to(before * corner), 5.0)


func test_a_force_beyond_the_hands_strength_drags_the_hand():
	var baton := add_baton(0.1)
	if not await take(baton):
		return
	baton.constant_force = Vector3.BACK * 1.1 * hand.strength
	await seconds(0.1)
	expect_at_least("the hand is dragged by", error_of(WRIST), 20.0)


func test_a_turntable_drags_a_hand_as_a_belt_does():
	const RADIUS := 0.4
	var drags := []
	for motion in [
		{constant_linear_velocity = Vector3.RIGHT * 0.3},
		{constant_angular_velocity = Vector3.UP * 0.3 / RADIUS},
	]:
		var table: StaticBody3D = configure(add_table(), motion)
		arm.use_flat_hand()
		arm.wrist = wrist_above(Vector3(0.0, TOP + 0.01, RADIUS), PALM_DOWN)
		renew_hand({strength = 20.0})
		await ticks(5)
		await carry(0.3, Vector3.DOWN * 0.04)
		await seconds(0.7)
		drags.append(solved(PALM).x - wanted(PALM).origin.x)
		table.free()
	expect_at_least("the belt drags it by", drags[0], 5.0)
	expect_between("the turntable, of that", 100.0 * drags[1] / drags[0], 70.0, 130.0, "%")
