extends "grab_case.gd"
## The hands' reaction on the player.

const OriginLeader := preload("origin_leader.gd")

const ROOTS := [RIGID, CHARACTER]
const PULL := Vector3.DOWN * 0.35
const OVERHEAD := Transform3D(PALM_FORWARD, Vector3(0.0, 1.8, -0.4))

## The upper edge of a ledge under the hooked fingers, in the wrist's frame.
const LEDGE_EDGE := Vector3(0.0, 0.1215, 0.032)

var ground: StaticBody3D


func before_each():
	await super()
	ground = add_floor()


func _hook_on_a_ledge() -> StaticBody3D:
	arm.wrist = OVERHEAD
	arm.use_hook()
	var size := Vector3(0.6, 0.2, 0.3)
	var ledge := add_box(size, seat(LEDGE_EDGE) - Vector3(0.0, size.y, size.z) / 2.0)
	expect_clear_of([ledge])
	for tip in [INDEX_TIP, MIDDLE_TIP, RING_TIP]:
		assert_lt(gap_to(ledge, arm, [tip]), 0.002, "the scene: a fingertip's height on the ledge")
	await ticks(5)
	return ledge


func _hold_a_bar() -> bool:
	arm.wrist = OVERHEAD
	return await take(add_handle(StaticBody3D.new(), 0.6))


func _lay_on_a_table() -> void:
	hand.climb_mode = PhysicsHandSkeleton.CLIMB_ANY_CONTACT
	arm.use_flat_hand()
	var table := add_box(Vector3(0.6, 0.1, 0.4), arm.wrist.origin + Vector3(0.0, -0.078, -0.12))
	assert_between(gap_to(table), 0.0005, 0.002, "the scene: the hand's height on the table")
	await ticks(5)


func _expect_rise(player: Node3D, label: String) -> void:
	var stand := player.position
	await carry(1.0, PULL)
	await seconds(0.3)
	expect_between(label + ", rise", player.position.y - stand.y, 315.0, 385.0)
	expect_at_most(label + ", drift", (player.position - stand).slide(Vector3.UP).length(), 35.0)
	assert_true(hand.is_supporting_root(), "is_supporting_root()")


func test_70_kg_hang_on_hooked_fingers(kind = use_parameters(ROOTS)):
	var player := add_player(kind, 70.0)
	hand.grab_mode = PhysicsHandSkeleton.GRAB_FRICTION
	await _hook_on_a_ledge()
	var height := player.position.y
	ground.free()
	var sags := []
	await seconds(2.0, func(): sags.append(height - player.position.y))
	expect_between("70 kg on hooked fingers, %s, sag" % kind, sags.slice(45).max(), 0.0, 15.0)
	expect_at_most("the same, creep in the last second", absf(sags[-1] - sags[-90]), 1.0)
	assert_true(hand.is_supporting_root(), "is_supporting_root()")


func test_pulling_up_on_a_grasped_bar(kind = use_parameters(ROOTS)):
	var player := add_player(kind)
	if await _hold_a_bar():
		await _expect_rise(player, "80 kg on a grasped bar, " + kind)


func test_pulling_up_on_a_held_ledge(kind = use_parameters(ROOTS)):
	var player := add_player(kind)
	hand.grab_mode = PhysicsHandSkeleton.GRAB_MANUAL
	var ledge := await _hook_on_a_ledge()
	await carry(0.1, Vector3.DOWN * 0.002)
	assert_true(hand.grab(ledge), "grab() of a ledge under the fingers")
	await _expect_rise(player, "80 kg on a held ledge, " + kind)


func test_pulling_up_on_hooked_fingers(kind = use_parameters(ROOTS)):
	var player := add_player(kind)
	await _hook_on_a_ledge()
	await _expect_rise(player, "80 kg on hooked fingers, " + kind)


func test_pushing_up_on_a_flat_hand(kind = use_parameters(ROOTS)):
	var player := add_player(kind)
	await _lay_on_a_table()
	await _expect_rise(player, "80 kg on a flat hand, " + kind)
	expect_empty("while pushing")
	await carry(0.8, -PULL + Vector3.UP * 0.05)
	await seconds(0.1)
	expect_between("the same, height after letting down", player.position.y, -5.0, 5.0)
	assert_false(hand.is_supporting_root(), "is_supporting_root() with the hand in the air")


func test_letting_go_while_pulling_keeps_the_momentum(kind = use_parameters(ROOTS)):
	var player := add_player(kind)
	if not await _hold_a_bar():
		return
	var pull := Vector3.DOWN * 1.5
	var free_heights := []
	var watch := func():
		if hand.get_held_body() == null:
			free_heights.append(player.position.y)
	# 80 kg at 3.75 m/s² take 1,084 N of the hand's 1,400.
	await travel(0.4, Vector3.ZERO, pull)
	await travel(0.06, pull, pull, watch, 2.0)
	await travel(0.12, pull, pull, watch)
	assert_gt(free_heights.size(), 8, "ticks of free flight")
	if free_heights.size() > 8:
		var time := 8 * tick_time()
		var speed: float = (free_heights[8] - free_heights[0]) / time + GRAVITY * time / 2.0
		# The first height is taken a tick into the flight, and Godot adds gravity before it moves.
		speed += GRAVITY * tick_time()
		expect_between("leaving a 1.5 m/s pull, %s, speed" % kind, speed, 1.35, 1.65, "m/s")


func test_a_hand_that_has_left_its_support_gives_no_recoil(kind = use_parameters(ROOTS)):
	var player := add_player(kind)
	await _lay_on_a_table()
	await carry(1.0, PULL)
	await seconds(0.2)
	var away := Vector3(0.0, 2.0, 0.0)
	await travel(0.025, away, away)
	var before := player.position
	away.x = 2.0
	await travel(0.1, away, away)
	expect_at_most("a hand pulled away, %s, drift" % kind, absf(player.position.x - before.x), 5.0)


func test_no_climb_strength_means_no_reaction(kind = use_parameters(ROOTS)):
	var player := add_player(kind)
	hand.climb_strength = 0.0
	await _lay_on_a_table()
	var shift := shift_meter([player])
	await carry(0.5, PULL)
	expect_at_most("climb_strength 0, %s, shift" % kind, shift.call(), 1.0)
	assert_false(hand.is_supporting_root(), "is_supporting_root()")


func test_hands_never_turn_the_root():
	var player := add_player(RIGID) as RigidBody3D
	player.lock_rotation = false
	collider_of(player).shape = Shapes.box(Vector3(0.4, 1.7, 0.4))
	if await _hold_a_bar():
		await _expect_rise(player, "a root that is free to turn")
		expect_at_most(
			"the same, turn", player.quaternion.angle_to(Quaternion.IDENTITY), 1.0, "deg"
		)


func test_neither_hand_nor_held_body_meets_the_root(kind = use_parameters(ROOTS)):
	var player := add_player(kind)
	var baton := add_baton(1.0)
	if not await take(baton):
		return
	var shift := shift_meter([player])
	var errors := []
	var measure := func(): errors.append(error_of(WRIST))
	watch_signals(hand)
	await carry(0.5, Vector3.BACK * 0.48, measure)
	assert_lt(distance_to(seat(), player), -0.15, "the scene: the baton is inside the player")
	await seconds(0.2, measure)
	await carry(0.5, Vector3.FORWARD * 0.48, measure)
	expect_held(baton, "after passing through the player")
	expect_at_most("through the %s, error of the wrist" % kind, errors.max(), 3.0)
	expect_at_most("through the %s, its shift" % kind, shift.call(), 2.0)
	assert_signal_not_emitted(hand, "contact_started")


func test_a_body_released_inside_the_root_shoves_neither(kind = use_parameters(ROOTS)):
	var player := add_player(kind)
	var baton := add_baton(1.0)
	if not await take(baton):
		return
	await carry(0.4, Vector3.BACK * 0.4)
	await seconds(0.1)
	var shift := shift_meter([player])
	var gains := []
	var meter := gain_meter(baton, gains)
	await open_fingers(arm, meter)
	await seconds(0.15, meter)
	expect_at_most("released inside the %s, gain" % kind, gains.max(), 0.1, "m/s")
	expect_at_most("released inside the %s, its shift" % kind, shift.call(), 2.0)


func test_a_pendulum_carries_either_kind_of_root(kind = use_parameters(ROOTS)):
	var player := add_player(kind)
	arm.wrist = OVERHEAD
	var bar := add_baton(1.0, 0.6)
	var pin := PinJoint3D.new()
	configure(pin, {position = bar.position + Vector3.UP * 1.5, node_b = bar.get_path()})
	add_child_autofree(pin)
	if await take(bar):
		await carry(1.0, PULL)
		await seconds(0.3)
		expect_between("80 kg on a pendulum, %s, rise" % kind, player.position.y, 315.0, 385.0)


func test_a_standing_root_is_not_moved_by_a_table(kind = use_parameters(ROOTS)):
	var player := add_player(kind)
	await _lay_on_a_table()
	hand.climb_mode = PhysicsHandSkeleton.CLIMB_HOLDS
	var shift := shift_meter([player])
	await carry(0.5, PULL + Vector3.RIGHT * 0.1)
	expect_at_most("pressing a table, %s, shift" % kind, shift.call(), 1.0)
	ground.free()
	await seconds(0.6)
	expect_between("the same without a floor, rise", player.position.y, 300.0, 385.0)


func test_a_top_level_root_takes_the_origin_along(follows_all = use_parameters([false, true])):
	var root := OriginLeader.new()
	root.follows_all = follows_all
	add_shape(root, Shapes.capsule(0.2, 1.7), Vector3.UP * 0.85)
	origin.add_child(root)
	hand.physics_root = root
	if not await _hold_a_bar():
		return
	await _expect_rise(origin, "80 kg as a top-level root")
	expect_at_most("the same, off its origin", root.position.distance_to(origin.position), 3.0)
	var shift := shift_meter([origin])
	var shifts := []
	var lean := func(done): root.head = Vector3.RIGHT * 0.3 * done
	await sweep(0.3, lean, func(): shifts.append(shift.call()))
	expect_at_most("the same, shift while the body follows the head", shifts.max(), 2.0)
	await open_fingers()
	await carry(0.1, Vector3.BACK * 0.2)
	await seconds(0.6)
	expect_at_most("the same, height after letting go", absf(origin.position.y), 5.0)


func test_a_root_that_cannot_carry_the_origin_gets_a_warning(
	place = use_parameters(["below", "beside"])
):
	var root := Walker.new()
	add_shape(root, Shapes.capsule(0.2, 1.7), Vector3.UP * 0.85)
	(origin if place == "below" else self).add_child(autofree(root))
	hand.physics_root = root
	await _hold_a_bar()
	assert_engine_error("hands cannot climb")


func test_a_hand_climbs_although_the_other_has_no_root(kind = use_parameters(ROOTS)):
	var player := add_player(kind)
	add_left_arm().wrist = Transform3D(PALM_DOWN, Vector3(-0.6, 1.2, -0.3))
	if await _hold_a_bar():
		await _expect_rise(player, kind)
