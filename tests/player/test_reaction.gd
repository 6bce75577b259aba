extends "player_case.gd"
## What a hand presses on without moving the player.

const ABOVE := Transform3D(PALM_DOWN, Vector3(0.3, 1.2, -0.4))

var _random := RandomNumberGenerator.new()


## Moves the hand with a tremor of 2 mm and short gaps in its tracking.
func _carry_shakily(time: float, by: Vector3, each_tick: Callable) -> void:
	var from := arm.wrist
	var step := func(done):
		var tremor := Vector3(_random.randfn(), _random.randfn(), _random.randfn()) * 0.001
		source.tracked = _random.randf() > 0.05
		arm.wrist = from.translated(by * smoothstep(0.0, 1.0, done) + tremor)
	await sweep(time, step, each_tick)
	source.tracked = true


func _new_item(body: PhysicsBody3D, top: Vector3) -> PhysicsBody3D:
	add_shape(body, Shapes.box(Vector3(0.2, 0.04, 0.3)), Vector3.ZERO)
	body.position = top + Vector3.DOWN * 0.02
	return body


## Lowers a flat hand 5 cm into an item, and returns how far that moves the player.
func _press_on(item: Node3D, each_tick := func(): pass) -> float:
	var top := item.global_position + Vector3.UP * 0.02
	arm.use_flat_hand()
	show_hand(Transform3D(PALM_DOWN, top + Vector3(0.0, 0.05, 0.09)))
	var shifts := []
	var meter := view_meter(shifts)
	var watch := func(): return [each_tick.call(), meter.call()]
	await ticks(5, watch)
	await carry(0.4, Vector3.DOWN * 0.08, watch)
	await seconds(0.8, watch)
	expect_between("the fingers' depth in the item", depth_in(item), -8.0, 3.0)
	return shifts.max()


func test_pressing_and_wiping_a_table_moves_nobody(depth = use_parameters([0.03, 0.25])):
	add_box(Vector3(1.5, 0.03, 0.9), Vector3(0.0, 0.885, -0.8))
	arm.use_flat_hand()
	show_hand(ABOVE)
	await ticks(5)
	var shifts := []
	await _carry_shakily(0.4, Vector3.DOWN * (0.28 + depth), view_meter(shifts))
	await _carry_shakily(0.5, Vector3.LEFT * 0.3, view_meter(shifts))
	assert_gt(solved(PALM).y, 0.9, "the scene: the table stops the hand")
	assert_false(hand.is_supporting_root())
	expect_at_most("wiping %.2f m deep in a table, shift of the view" % depth, shifts.max(), 1.0)


func test_a_controller_that_presses_a_table_or_a_wall_moves_nobody(
	way = use_parameters([Vector3.DOWN, Vector3.FORWARD])
):
	add_box(Vector3(1.5, 0.9, 0.9), Vector3(0.0, 0.45, -0.7))
	add_box(Vector3(3.0, 3.0, 0.2), Vector3(0.0, 1.5, -0.75))
	source.tracked = true
	var from := Vector3(0.2, 1.1 if way == Vector3.DOWN else 1.8, -0.42)
	var shifts := []
	var press := func(done):
		var place: Vector3 = from + way * 0.3 * minf(done * 2.0, 1.0) + Vector3.DOWN * 0.1 * done
		source.use_controller(Transform3D(Basis.IDENTITY, place))
	await sweep(1.0, press, view_meter(shifts))
	assert_gt(hand.get_ghost_transform(WRIST).origin.distance_to(solved(WRIST)), 0.05, "held back")
	expect_at_most("a controller pressed along %s, shift of the view" % way, shifts.max(), 1.0)


func test_pulling_down_on_a_shelf_lifts_only_from_above_the_shoulders(
	height = use_parameters([1.25, 1.7])
):
	var shelf = add_child_autofree(_new_item(StaticBody3D.new(), Vector3(0.3, height, -0.4)))
	var shift := await _press_on(shelf)
	if height > 1.4:
		expect_between("a shelf overhead, rise", shift, 35.0, 60.0)
	else:
		expect_at_most("a shelf at the chest, shift of the view", shift, 1.0)


func test_what_the_player_wears_stops_the_hand_and_gives_no_reaction(
	worn = use_parameters(pairs(["player", "camera", "other hand", "joint"], [0, 1]))
):
	hand.climb_mode = worn[1]
	var place := Vector3(0.35, 1.5, -0.35)
	var item := _new_item(RigidBody3D.new() if worn[0] == "joint" else StaticBody3D.new(), place)
	add_child_autofree(item)
	match worn[0]:
		"joint":
			join(Generic6DOFJoint3D.new(), player, item, item.transform)
		"other hand":
			left_arm.hand.add_collision_exception_with(item)
			show_hand(Transform3D(PALM_DOWN, place + Vector3.LEFT * 0.3), left_arm)
			await ticks(5)
			item.reparent(left_arm.hand)
		_:
			item.reparent(player if worn[0] == "player" else player.camera)
	expect_at_most("pressing what is worn on %s, shift" % [worn], await _press_on(item), 1.0)


func test_an_item_that_is_kept_at_the_player_from_outside_is_found_out(
	weight = use_parameters([0.0, 1.0, 0.3])
):
	var item = add_child_autofree(_new_item(StaticBody3D.new(), Vector3(0.35, 1.5, -0.35)))
	var offset: Vector3 = item.position
	var follow := func(): item.position = item.position.lerp(player.position + offset, weight)
	if weight == 0.0:
		var remote = configure(
			RemoteTransform3D.new(), {position = offset, remote_path = item.get_path()}
		)
		player.add_child(remote)
	var shift := await _press_on(item, follow)
	expect_at_most("an item that follows by %.1f a tick, shift" % weight, shift, 50.0)
	expect_at_most("the same, height at the end", absf(player.position.y), 2.0)


func test_holding_what_the_player_wears_moves_nobody():
	var bar: StaticBody3D = add_handle(StaticBody3D.new(), 0.2, Vector3(0.3, 1.1, -0.3))
	bar.reparent(player)
	if await take_at(bar, bar.global_position, PALM_DOWN):
		var shifts := []
		await carry(0.5, Vector3(0.1, -0.15, 0.0), view_meter(shifts))
		expect_at_most("pulling a handle that is worn, shift of the view", shifts.max(), 1.0)


func test_a_snap_turn_does_not_sweep_what_is_worn_through_the_hand():
	var item := _new_item(StaticBody3D.new(), Vector3(0.3, 1.0, -0.1))
	player.add_child(item)
	await _press_on(item)
	var place := origin.to_local(solved(PALM))
	player.turn(deg_to_rad(30.0))
	await ticks(10)
	var shift := origin.to_local(solved(PALM)).distance_to(place)
	expect_at_most("a snap turn with a hand on the belt, its shift", shift, 15.0)


func test_a_mechanism_never_drags_a_standing_player(
	mechanism = use_parameters(pairs(["drawer", "door", "lever"], [1.1, 1.8]))
):
	var place := Vector3(0.0, mechanism[1], -0.45)
	var handle: RigidBody3D = add_handle(RigidBody3D.new(), 0.2, place)
	handle.mass = 2.0
	var limits := {"angular_limit/enable": true}
	match mechanism[0]:
		"drawer":
			limits = {"linear_limit_z/lower_distance": -0.1, "linear_limit_z/upper_distance": 0.1}
			join(Generic6DOFJoint3D.new(), null, handle, handle.transform, limits)
		"door":
			var upright := Basis(Vector3.RIGHT, PI / 2.0)
			join(
				HingeJoint3D.new(), null, handle, Transform3D(upright, place + Vector3(0.2, 0.9, 0))
			)
		"lever":
			var across := Basis(Vector3.UP, PI / 2.0)
			join(
				HingeJoint3D.new(),
				null,
				handle,
				Transform3D(across, place + Vector3.UP * 0.3),
				limits
			)
	if not await take_at(handle, place):
		return
	var shifts := []
	for pull in [Vector3.DOWN * 0.25, Vector3(0.25, 0.25, 0.0), Vector3(-0.25, 0.0, 0.2)]:
		await carry(0.4, pull, view_meter(shifts))
	expect_at_most("pulling a %s at %.1f m, shift of the view" % mechanism, shifts.max(), 1.0)
