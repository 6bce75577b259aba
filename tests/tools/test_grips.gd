extends "tool_case.gd"
## How hands sit on a HandGrip3D.

const TakePistol := preload("res://bench/grasps/take_pistol.gd")

const KINDS := ["fist", "controller"]


func test_a_pistol_at_any_angle_is_seated(kind = use_parameters(KINDS)):
	rig.free()
	var worst := Vector3.ZERO
	for attempt in 6:
		var trial := TakePistol.new(attempt)
		add_child(trial)
		assert_eq(await trial.run(way_of(kind, attempt % 2)), "", "attempt %d" % attempt)
		worst = worst.max(Vector3(trial.seating_time, trial.depth_in_table, trial.deepest_finger))
		trial.free()
	gut.p(
		"seated in %.3f s; %.4f m in the table; fingers %.4f m inside" % [worst.x, worst.y, worst.z]
	)
	renew_rig(1)


func test_twenty_shots_move_no_muzzle(kind = use_parameters(KINDS)):
	var way := way_of(kind)
	var pistol: RigidBody3D = add_floating(Tools.pistol())
	var grabbable := mark(pistol)
	var wrist := await take_at(way, Tools.grips_of(pistol)[0], 0.0)
	var sway := [0.0]
	var barrel := pistol.global_basis.z
	rig.each_tick = func(): sway[0] = maxf(sway[0], pistol.global_basis.z.angle_to(barrel))
	var tips := []
	for shot in 20:
		await move_index(way, wrist, 0.15, 0.85, 0.1)
		tips.append(hand.get_joint_transform(Way.INDEX_TIP).origin)
		await move_index(way, wrist, 0.85, 0.15, 0.1)
	assert_eq([told.count("use_started"), told.count("use_ended")], [20, 20])
	assert_true(grabbable.is_held())
	assert_gt(hand.get_joint_transform(Way.INDEX_TIP).origin.distance_to(tips[-1]), 0.01)
	expect_at_most("the muzzle, in degrees", rad_to_deg(sway[0]), 0.5)


func test_the_index_alone_holds_no_gun(kind = use_parameters(KINDS)):
	var way := way_of(kind)
	var pistol: RigidBody3D = add_floating(Tools.pistol())
	mark(pistol)
	var wrist := await take_at(way, Tools.grips_of(pistol)[0], 0.0)
	await move_index(way, wrist, 0.0, 1.0)
	await rig.during(0.3, func(done): show_fingers(way, wrist, 1.0, 1.0 - done))
	assert_null(hand.get_held_body())
	assert_eq(told.count("use_ended"), 1)


func test_the_front_hand_aims_a_rifle(
	row = use_parameters([["fist", 0.0], ["fist", 0.1], ["controller", 0.1]])
):
	var ways := [way_of(row[0], LEFT), way_of(row[0], RIGHT)]
	var rifle: RigidBody3D = add_floating(Tools.rifle())
	var grips := Tools.grips_of(rifle)
	grips.reverse()
	var places := [Transform3D.IDENTITY, await take_at(ways[RIGHT], grips[RIGHT])]
	rig.each_tick = func(): show_fingers(ways[RIGHT], places[RIGHT], 1.0)
	rifle.gravity_scale = 1.0
	places[LEFT] = await take_at(ways[LEFT], grips[LEFT])
	var pivot := palm_for(ways[RIGHT], places[RIGHT]).origin
	var start := palm_for(ways[LEFT], places[LEFT]).origin
	var level: Vector3 = (grips[LEFT].global_position - grips[RIGHT].global_position).normalized()
	for axis in [Vector3.UP, Vector3.RIGHT]:
		var line := level.rotated(axis, PI / 6.0)
		var goal: Vector3 = pivot + line * (grips[LEFT].position.length() + row[1])
		var from: Transform3D = places[LEFT]
		places[LEFT] = from.translated(goal - start)
		await rig.move(ways[LEFT], from, goal - start, 0.5, 1.0)
		await rig.move(ways[LEFT], places[LEFT], Vector3.ZERO, 0.2, 1.0)
		start = goal
		var aimed: Vector3 = grips[LEFT].global_position - grips[RIGHT].global_position
		expect_at_most("off the line, in degrees", rad_to_deg(aimed.angle_to(line)), 1.0)
		for side in 2:
			assert_same(rig.hands[side].get_held_grip(), grips[side])
			expect_at_most(
				"off the grip, in mm", Tools.misfit(rig.hands[side], grips[side]).x * 1e3, 2
			)
	await rig.move(ways[LEFT], places[LEFT], Vector3.ZERO, 0.2, 1.0, 0.0)
	await rig.move(ways[LEFT], places[LEFT], Vector3(-0.3, -0.1, 0.0), 0.8, 0.0)
	var alone := palm_for(ways[RIGHT], places[RIGHT]).basis.y
	expect_at_most(
		"one hand again, in degrees", rad_to_deg(grips[RIGHT].global_basis.y.angle_to(alone)), 2
	)


func test_a_loose_grasp_slides_and_a_tight_one_holds(kind = use_parameters(KINDS)):
	var way := way_of(kind)
	var spear: RigidBody3D = add_floating(
		Tools.spear(), Transform3D(Tools.UPRIGHT, Vector3(0, 3.0, -0.4))
	)
	var grip: HandGrip3D = Tools.grips_of(spear)[0]
	var wrist := await take_at(
		way, grip, 1.0, Transform3D(Basis(Vector3.BACK, 1.0), Vector3.BACK * 0.4)
	)
	spear.gravity_scale = 1.0
	var along := func(): return grip.to_local(Tools.palm_of(hand).origin).z
	var first: float = along.call()
	assert_almost_eq(first, 0.4, 0.04)
	assert_almost_eq(Tools.misfit(hand, grip).y, rad_to_deg(1.0), 25.0, "it keeps its roll")
	await rig.move(way, wrist, Vector3.ZERO, 0.3, 1.0)
	assert_almost_eq(along.call(), first, 0.001)
	await rig.move(way, wrist, Vector3.ZERO, 0.1, 1.0, 0.7)
	await rig.move(way, wrist, Vector3.ZERO, 0.2, 0.7)
	await rig.move(way, wrist, Vector3.ZERO, 0.1, 0.7, 1.0)
	var second: float = along.call()
	assert_lt(second, first - 0.1)
	await rig.move(way, wrist, Vector3.ZERO, 0.4, 1.0)
	assert_almost_eq(along.call(), second, 0.001)
	await rig.move(way, wrist, Vector3.ZERO, 1.0, 0.7)
	assert_almost_eq(along.call(), -0.6, 0.005, "it stops at the grip's end")
	assert_same(hand.get_held_grip(), grip)


func test_a_hand_goes_to_a_grip_that_cannot_come(is_hinged = use_parameters([false, true])):
	var way := way_of("fist")
	var body: PhysicsBody3D = RigidBody3D.new() if is_hinged else StaticBody3D.new()
	Tools.add_box(body, Vector3(0.025, 0.3, 0.025), Vector3.ZERO)
	var grip := Tools.add_grip(body, Transform3D(Tools.UPRIGHT))
	add_floating(body)
	if is_hinged:
		var hinge := HingeJoint3D.new()
		hinge.transform = Transform3D(Tools.UPRIGHT, Vector3.LEFT * 0.5)
		hinge.node_a = body.get_path()
		body.add_child(hinge)
	var off := Transform3D(Basis(Vector3.RIGHT, 0.5), Vector3(0.04, 0.0, 0.03))
	var wrist := await take_at(way, grip, 1.0, off)
	expect_at_most("off the grip, in mm", Tools.misfit(hand, grip).x * 1e3, 2.0)
	expect_at_most("off the grip, in degrees", Tools.misfit(hand, grip).y, 1.0)
	expect_at_most("the body moved, in mm", body.position.distance_to(HIGH) * 1e3, 5.0)
	await rig.move(way, wrist, Vector3.ZERO, 0.2, 1.0, 0.0)
	await rig.move(way, wrist, Vector3.RIGHT * 0.15, 0.5, 0.0)
	var joint := XRHandTracker.HAND_JOINT_WRIST
	assert_almost_eq(
		hand.get_joint_transform(joint).origin,
		hand.get_ghost_transform(joint).origin,
		Vector3.ONE * 0.003
	)


func test_priority_goes_before_fit_and_a_grip_may_refuse_a_hand():
	for row in [
		[{}, 0], [{priority = -1}, 1], [{hands = HandGrip3D.LEFT}, 1], [{enabled = false}, 1]
	]:
		renew_rig(1)
		var pistol: RigidBody3D = add_floating(Tools.pistol())
		var grips := [Tools.grips_of(pistol)[0], Tools.add_grip(pistol, Transform3D.IDENTITY)]
		for property in row[0]:
			grips[0].set(property, row[0][property])
		await take_at(way_of("controller"), grips[0])
		assert_same(hand.get_held_grip(), grips[row[1]], str(row[0]))


func test_beyond_its_radius_the_body_is_held_as_it_lies(anywhere = use_parameters([true, false])):
	var rifle: RigidBody3D = add_floating(Tools.rifle())
	mark(rifle, {grab_anywhere = anywhere})
	await take_at(
		way_of("controller"),
		Tools.grips_of(rifle)[1],
		1.0,
		Transform3D(Basis(), Vector3.FORWARD * 0.22)
	)
	assert_eq(hand.get_held_body() == rifle, anywhere)
	assert_null(hand.get_held_grip())


func test_curl_limits_keep_a_finger_out():
	var pistol: RigidBody3D = add_floating(Tools.pistol())
	var grip: HandGrip3D = Tools.grips_of(pistol)[0]
	grip.curl_limits[4] = 0.0
	await take_at(way_of("fist"), grip)
	var tip := hand.get_joint_transform(XRHandTracker.HAND_JOINT_PINKY_FINGER_TIP).origin
	assert_gt(Tools.distance_to(pistol, tip), 0.02)
	grip.curl_limits = [1.0]
	assert_engine_error("five numbers")
	assert_eq(grip.curl_limits.size(), 5)


func test_a_pistol_is_passed_from_hand_to_hand(anywhere = use_parameters([true, false])):
	var way := way_of("controller")
	var pistol: RigidBody3D = add_floating(Tools.pistol())
	var grip: HandGrip3D = Tools.grips_of(pistol)[0]
	mark(pistol, {grab_anywhere = anywhere})
	var wrist := await take_at(way, grip)
	await take_at(way_of("controller", LEFT), grip, 1.0, Transform3D(Basis(), Vector3.LEFT * 0.05))
	assert_eq(hand.get_held_grip() == grip, anywhere, "a second hand may cup the first")
	await rig.move(way, wrist, Vector3.ZERO, 0.2, 1.0, 0.0)
	await rig.move(way, wrist, Vector3.RIGHT * 0.2, 0.3, 0.0)
	assert_same(rig.hands[LEFT].get_held_grip(), grip)
	expect_at_most("off the grip, in mm", Tools.misfit(rig.hands[LEFT], grip).x * 1e3, 2.0)


func test_a_script_hands_over_a_jointed_tool_from_afar(kind = use_parameters(KINDS)):
	var way := way_of(kind)
	var wrist := place_for(way, Transform3D(Tools.UPRIGHT, HIGH))
	await rig.move(way, wrist, Vector3.ZERO, 0.1, 0.0)
	var pistol: RigidBody3D = add_floating(
		Tools.pistol(), Transform3D(Basis(Vector3.UP, 2.0), Vector3(9, 3, 0))
	)
	var charm := add_thing(
		"egg", pistol.to_global(Vector3(0.0, 0.0, -0.15)) + Vector3.DOWN * 0.0225
	)
	var joint := Generic6DOFJoint3D.new()
	joint.node_a = pistol.get_path()
	joint.node_b = charm.get_path()
	charm.add_child(joint)
	await ticks(1)
	var grip: HandGrip3D = Tools.grips_of(pistol)[0]
	assert_true(hand.grab_at(grip))
	assert_same(hand.get_held_grip(), grip)
	assert_eq(rig.taken, [pistol] as Array[Node3D])
	await rig.move(way, wrist, Vector3.ZERO, 0.15, 0.0)
	expect_at_most("off the grip, in mm", Tools.misfit(hand, grip).x * 1e3, 2.0)
	expect_at_most("the hand, in mm", Tools.palm_of(hand).origin.distance_to(HIGH) * 1e3, 5.0)
	assert_almost_eq(pistol.to_local(charm.position), Vector3(0, 0, -0.15), Vector3.ONE * 0.01)
	await rig.move(way, wrist, Vector3.ZERO, 0.2, 0.0, 1.0)
	assert_same(hand.get_held_body(), pistol)
	await rig.move(way, wrist, Vector3.ZERO, 0.3, 1.0, 0.0)
	assert_null(hand.get_held_body())


func test_a_script_is_refused_what_the_hand_cannot_have():
	var way := way_of("controller")
	var grip: HandGrip3D = Tools.grips_of(add_floating(Tools.pistol()))[0]
	assert_false(hand.grab_at(grip), "before it is tracked")
	await rig.move(
		way, Transform3D(Tools.UPRIGHT, HIGH + Vector3.RIGHT * 2.0), Vector3.ZERO, 0.1, 0.0
	)
	grip.hands = HandGrip3D.LEFT
	assert_false(hand.grab_at(grip))
	var post := StaticBody3D.new()
	Tools.add_box(post, Vector3.ONE * 0.02, Vector3.ZERO)
	assert_false(hand.grab_at(Tools.add_grip(add_floating(post), Transform3D.IDENTITY)))
	assert_false(hand.grab_at(null))
	assert_false(hand.grab_at(autofree(HandGrip3D.new())))
	assert_engine_error("below a physics body")
	assert_eq(rig.taken, [] as Array[Node3D])


func test_a_grip_may_be_freed_while_it_is_worked(anywhere = use_parameters([true, false])):
	var way := way_of("controller")
	var pistol: RigidBody3D = add_floating(Tools.pistol())
	var grip: HandGrip3D = Tools.grips_of(pistol)[0]
	var grabbable := mark(pistol, {grab_anywhere = anywhere})
	grabbable.use_started.connect(grip.free.unbind(1))
	var wrist := await take_at(way, grip, 0.0)
	await move_index(way, wrist, 0.0, 1.0)
	assert_null(hand.get_held_grip())
	assert_eq(grabbable.is_held(), anywhere)
	pistol.gravity_scale = 1.0
	await rig.move(way, wrist, Vector3.RIGHT * 0.3, 0.5, 0.0)
	expect_every_start_ended("afterwards")
