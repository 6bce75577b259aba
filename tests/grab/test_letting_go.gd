extends "grab_case.gd"
## A hand lets go when the player does, and only then.

const Rig := preload("res://bench/grasps/rig.gd")
const Things := preload("res://bench/grasps/things.gd")
const Way := preload("res://bench/grasps/way.gd")

const GUESSED := (
	XRHandTracker.HAND_JOINT_FLAG_ORIENTATION_VALID | XRHandTracker.HAND_JOINT_FLAG_POSITION_VALID
)
## Each way's thing, and how far past its closing the recording goes on holding.
const LONG_HOLDS := {
	"recorded pinch": ["die", 1.2],
	"recorded grasp": ["apple", 1.3],
	"recorded slow grasp": ["handle", 1.5]
}


func _add_rig() -> Rig:
	hand.free()
	source.free()
	# How far a tower leans under a new load depends on the order of its bodies in Jolt, and in a
	# shared world that depends on the tests before.
	var viewport: SubViewport = add_child_autofree(
		configure(SubViewport.new(), {own_world_3d = true})
	)
	var rig := Rig.new(3)
	viewport.add_child(rig)
	return rig


func test_a_minute_of_waving_drops_nothing(name = use_parameters(LONG_HOLDS.keys())):
	if clip(Way.CLIPS[name][0]).is_empty():
		return
	var way := Way.recorded(name)
	var rig := _add_rig()
	var thing: Array = Things.SMALL.merged(Things.LARGE)[LONG_HOLDS[name][0]]
	var body := Things.make(thing, Rig.MIDDLE)
	rig.add_child(body)
	var wrist := way.aim(body.position, Things.height_of(thing))
	await rig.reach_and_close(way, wrist)
	await rig.move(way, wrist, Vector3.UP * 0.4, 0.5, 1.0)
	for tick in 60 * 90:
		var time := tick / 90.0
		# For one second in five, the runtime guesses that the hand is open.
		var is_guessed := fmod(time, 5.0) > 4.0
		rig.finger_flags = GUESSED if is_guessed else TangibleTestHand.TRACKED
		var closed := 0.2 if is_guessed else 1.0 + pingpong(time / 3.0, LONG_HOLDS[name][1] - 1.0)
		var wave := Vector3(0.2 * sin(5.0 * time), 0.4 + 0.1 * sin(7.0 * time), 0.0)
		rig.show_way(way, wrist.translated(wave).rotated_local(Vector3.UP, sin(3.0 * time)), closed)
		await ticks(1)
		if time > 59.9 or rig.hands[way.side].get_held_body() != body:
			assert_same(rig.hands[way.side].get_held_body(), body, "after %.1f s" % time)
			break
	rig.finger_flags = TangibleTestHand.TRACKED
	await rig.move(way, wrist.translated(Vector3.UP * 0.4), Vector3.ZERO, 0.4, 1.0, 0.0)
	assert_null(rig.hands[way.side].get_held_body(), "once the tracked fingers open")


func test_a_fist_lets_go_by_halfway_even_inside_a_large_ball(
	row = use_parameters(pairs([1.0, 0.7], [0.1, 1.0]))
):
	var radius := 0.1
	var ball := add_rigid(Shapes.sphere(radius), 0.5, seat(Vector3(-0.01, 0.1, radius + 0.025)))
	ball.gravity_scale = 0.0
	await ticks(5)
	await sweep(0.3, func(done): arm.phase = done * row[0])
	await seconds(0.5)
	expect_held(ball, "in the fist")
	var held_until := [0.0]
	var opening := func(done):
		arm.phase = row[0] * (1.0 - done)
		if hand.get_held_body():
			held_until[0] = done * row[1]
			assert_lt(gap_to(ball), 0.0, "the scene: the tracked fingers are inside the ball")
	await sweep(row[1], opening)
	expect_empty("with the hand open")
	var late: float = (held_until[0] - row[1] / 2.0) * 1000.0
	expect_between("released after halfway", late, -250.0 * row[1], 60.0, "ms")


func test_a_block_is_set_on_a_tower_without_shifting_it(
	row = use_parameters(pairs([true, false], [0.0, 1.0]))
):
	var pinches: bool = row[0]
	var rig := _add_rig()
	rig.noise = row[1]
	var way := Way.pinch() if pinches else Way.fist()
	var size := 0.035 if pinches else 0.07
	var thing := [Things.Form.BOX, Vector3.ONE * size, 0.05 if pinches else 0.2]
	var cube := [Things.Form.BOX, Vector3.ONE * 0.1, 0.5]
	var tower := range(5).map(func(i): return Things.make(cube, Rig.MIDDLE + Vector3.UP * 0.1 * i))
	var block := Things.make(thing, Rig.MIDDLE + Vector3.RIGHT * 0.3)
	# Without any hand, a tower settles by millimeters as it is built, and again as it wakes.
	for body: RigidBody3D in tower + [block]:
		body.can_sleep = false
		rig.add_child(body)
	await seconds(1.0)
	var wrist := way.aim(block.position + Vector3.UP * (0.01 if pinches else 0.0), size)
	await rig.reach_and_close(way, wrist)
	var up := Vector3.UP * 0.6
	await rig.move(way, wrist, up, 0.6, 1.0)
	await rig.move(way, wrist.translated(up), Vector3.LEFT * 0.3, 0.6, 1.0)
	wrist = wrist.translated(up + Vector3.LEFT * 0.3)
	var apart := 0.05 + size / 2.0
	var shift := shift_meter(tower)
	var down: Vector3 = tower[-1].position + Vector3.UP * (apart - 0.002) - block.position
	await rig.move(way, wrist, down, 0.8, 1.0)
	wrist.origin += down
	await rig.move(way, wrist, Vector3.ZERO, 0.4, 1.0, 0.0)
	await rig.move(way, wrist, Vector3.UP * 0.15, 0.6, 0.0)
	# Under GodotPhysics the blocks of a tower sink and creep by millimeters with no hand near.
	if not OS.has_feature("godot_physics"):
		expect_at_most("the tower's shift", shift.call(), 1.0)
	expect_at_most(
		"the block, off the top", block.position.distance_to(tower[-1].position) - apart, 2.0
	)
	assert_eq(rig.taken, [block] as Array[Node3D])


## The tracker is renewed on every [code]row[0][/code]th tick, and loses [code]row[1][/code] ticks
## just before the fingers open.
func test_a_throw_survives_a_slow_tracker_and_gaps(
	row = use_parameters([[1, 1], [1, 6], [2, 0], [3, 0], [2, 2], [3, 1]])
):
	for speed in [2.0, 8.0]:
		arm.wrist = Transform3D(PALM_DOWN, Vector3(0.0, 1.2, -0.4))
		arm.phase = 0.0
		renew_hand()
		arm.hand = hand
		var ball := add_ball()
		ball.gravity_scale = 0.0
		ball.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
		await close_on(ball)
		var wrist := arm.wrist
		for tick in 62:
			wrist.origin.z -= speed * minf(tick / 20.0, 1.0) * tick_time()
			source.tracked = tick < 42 - row[1] or tick >= 42
			if tick % row[0] == 0:
				arm.wrist = wrist
				arm.phase = 1.0 + clampf((tick - 40) / 8.0, 0.0, 1.0)
			await ticks(1)
		expect_empty("after the throw")
		var error: float = ball.linear_velocity.distance_to(Vector3.FORWARD * speed) / speed
		expect_at_most("%d m/s, error of velocity" % speed, 100.0 * error, 15.0, "%")


func test_a_body_that_was_put_down_is_taken_again_at_once(
	row = use_parameters(pairs([0.5, 1.0], [0.0, 0.1, 0.4]))
):
	var baton := add_baton()
	if not await take(baton):
		return
	for x in [-0.085, 0.085]:
		add_post(baton.position + Vector3(x, -HANDLE_RADIUS, 0.0), 0.02)
	await sweep(0.1, func(done): arm.phase = 1.0 - row[0] * done)
	await seconds(row[1])
	await travel(0.1, Vector3.DOWN * 0.15, Vector3.DOWN * 0.15, Callable(), 1.0)
	await seconds(0.1)
	expect_held(baton, "after closing again, 15 mm nearer")


func test_a_script_gives_a_held_body_a_new_pose(angle = use_parameters([0.3, 0.7])):
	var bar := add_crate(Vector3(0.14, 0.03, 0.04), 0.5, seat(Vector3(0.0, 0.085, 0.036)))
	if not await take(bar):
		return
	await seconds(0.5)
	var wanted_pose := bar.transform.rotated_local(Vector3.UP, angle).translated(
		Vector3.DOWN * 0.004
	)
	hand.release()
	bar.transform = wanted_pose
	assert_true(hand.grab(bar))
	await seconds(0.4)
	expect_held(bar, "in its new pose")
	expect_at_most("off its new place", bar.position.distance_to(wanted_pose.origin), 1.0)
	var turn := bar.quaternion.angle_to(wanted_pose.basis.get_rotation_quaternion())
	expect_at_most("off its new rotation", turn, 1.0, "deg")
	expect_between("the deepest joint", depth_in(bar), -2.0, 2.0)


func test_a_disabled_rig_lets_go_and_leaves_nothing_behind():
	add_floor()
	var player := add_player(CHARACTER)
	var baton := add_baton()
	if not await take(baton):
		return
	assert_eq(baton.get_collision_exceptions(), [player] as Array[PhysicsBody3D])
	var palm := PhysicsPointQueryParameters3D.new()
	palm.position = solved(PALM)
	palm.collision_mask = hand.collision_layer
	var space := origin.get_world_3d().direct_space_state
	assert_false(space.intersect_point(palm).is_empty())
	watch_signals(hand)
	origin.process_mode = Node.PROCESS_MODE_DISABLED
	await seconds(0.6)
	assert_signal_emit_count(hand, "released", 1)
	expect_empty("while disabled")
	assert_lt(baton.position.y, 0.1)
	assert_true(baton.get_collision_exceptions().is_empty())
	assert_true(space.intersect_point(palm).is_empty())
	assert_null(XRServer.get_tracker(&"/tangible/hand/right"))
	origin.process_mode = Node.PROCESS_MODE_INHERIT
	await ticks(5)
	expect_at_most("enabled again, the hand's error", worst_error(), 1.0)
