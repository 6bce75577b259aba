extends "../tools/tool_case.gd"
## Physics hands on XR Tools' pickables, snap zones, handles and climbables.

const Doubles := preload("doubles.gd")
const WRIST := XRHandTracker.HAND_JOINT_WRIST
const SIZE := Vector3(0.2, 0.03, 0.03)
const SPOT := Rig.MIDDLE + Vector3.UP * SIZE.y / 2.0
const KINDS := ["fist", "controller"]

var bridge: HandXRToolsBridge
var pickup: Doubles.Pickup
var controller: XRController3D


func before_each():
	await super()
	controller = XRController3D.new()
	controller.tracker = &"right_hand"
	pickup = Doubles.Pickup.new()
	controller.add_child(pickup)
	hand.get_parent().add_child(controller)
	bridge = HandXRToolsBridge.new()
	hand.get_parent().add_child(bridge)


func add(body: CollisionObject3D, layer: int, size := SIZE, at := SPOT, parent: Node = rig):
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	body.add_child(collider)
	body.collision_layer = layer
	body.position = at
	parent.add_child(body)
	return body


## It stands on a floor, clear of the table.
func add_player() -> Node3D:
	rig.add_fixed_box(Vector3(9.0, 1.0, 9.0), Vector3.DOWN * 0.5)
	var player := Doubles.PlayerBody.new()
	player.head = Vector3.BACK * 2.0
	add(player, 1 << 19, Vector3.ONE * 0.4, player.head, hand.get_parent())
	player.get_child(0).position.y = 0.2
	return player


func add_pickable(properties := {}) -> Doubles.Pickable:
	var pickable := Doubles.Pickable.new()
	pickable.mass = 0.3
	for property in properties:
		pickable.set(property, properties[property])
	return add(pickable, 1 << 9)


func test_a_pickable_is_taken_used_and_thrown(kind = use_parameters(KINDS)):
	var way := way_of(kind)
	var pickable := add_pickable()
	watch_signals(pickup)
	var jumps := [0.0, pickable.position]
	rig.each_tick = func():
		jumps[0] = maxf(jumps[0], pickable.position.distance_to(jumps[1]))
		jumps[1] = pickable.position
	var wrist := await pick_up(way, SPOT)
	expect_at_most("its longest step, mm", jumps[0] * 1000.0, 20.0)
	assert_almost_eq(pickable.position.y, SPOT.y + 0.3, 0.04)
	assert_same(pickable.get_picked_up_by(), pickup)
	assert_same(pickup.picked_up_object, pickable)
	for amounts in [[1.0 if kind == "fist" else 0.0, 0.0], [0.0, 1.0], [1.0, 0.0]]:
		await move_index(way, wrist, amounts[0], amounts[1], 0.25)
	assert_eq(pickable.told, ["picked_up", "action", "action_release"])

	for tick in 30:
		rig.show_way(
			way, wrist.translated(Vector3.RIGHT * tick / 45.0), clampf(4 - tick / 6.0, 0, 1)
		)
		await ticks(1)
	assert_eq(pickable.told.back(), "dropped")
	assert_almost_eq(pickable.linear_velocity.x, 2.0, 0.3)
	assert_eq([pickable.freeze, pickable.collision_layer], [false, 1 << 9])
	assert_signal_emit_count(pickup, "has_picked_up", 1)
	assert_signal_emit_count(pickup, "has_dropped", 1)


func test_a_held_pickable_stops_at_the_table_without_a_pickup_of_the_games():
	controller.free()
	var way := way_of("controller")
	var pickable := add_pickable()
	var wrist := await pick_up(way, SPOT)
	await rig.move(way, wrist, Vector3.DOWN * 0.45, 0.6, 1.0)
	assert_gt(pickable.position.y, Rig.TOP)
	assert_eq(pickable.told, ["picked_up"])
	pickable.drop()
	assert_null(hand.get_held_body())
	assert_eq(pickable.told, ["picked_up", "dropped"])


func test_a_frozen_pickable_is_frozen_again_where_it_is_let_go():
	var way := way_of("fist")
	var pickable := add_pickable({freeze = true})
	var wrist := await pick_up(way, SPOT)
	await rig.move(way, wrist, Vector3.ZERO, 0.5, 1.0, 0.0)
	assert_eq(pickable.told, ["picked_up", "dropped"])
	assert_true(pickable.freeze)
	assert_gt(pickable.position.y, SPOT.y + 0.25)


func test_a_snap_zone_takes_what_is_dropped_and_gives_it_back(kind = use_parameters(KINDS)):
	var way := way_of(kind)
	var pickable := add_pickable()
	var place := SPOT + Vector3.UP * 0.3
	var zone: Doubles.SnapZone = add(Doubles.SnapZone.new(), 4, Vector3.ONE * 0.15, place)
	zone.collision_mask = 1 << 9 | 1 << 16
	pickable.dropped.connect(zone.offer, CONNECT_DEFERRED)
	var wrist := await pick_up(way, SPOT)
	await rig.move(way, wrist, Vector3.ZERO, 0.3, 1.0, 0.0)
	await rig.move(way, wrist, Vector3.UP * 0.15, 0.3, 0.0)
	assert_same(zone.picked_up_object, pickable)

	zone.enabled = false
	wrist = await pick_up(way, place, 0.028, 0.15)
	assert_almost_eq(pickable.position, place, Vector3.ONE * 0.001, "a zone that is off keeps it")
	await rig.move(way, wrist, Vector3.ZERO, 0.2, 1.0, 0.0)
	zone.enabled = true
	wrist = await pick_up(way, place)
	assert_null(zone.picked_up_object)
	assert_almost_eq(pickable.position.y, place.y + 0.3, 0.04)
	await rig.move(way, wrist, Vector3.ZERO, 0.3, 1.0, 0.0)
	assert_false(pickable.freeze, "it was loose before the zone froze it")


func test_a_pickable_that_is_off_is_neither_lit_nor_taken():
	var way := way_of("controller")
	var pickable := add_pickable()
	await rig.move(way, way.aim(SPOT, 0.06), Vector3.ZERO, 0.2, 0.0)
	assert_true(pickable.is_lit)
	pickable.enabled = false
	await rig.move(way, way.aim(SPOT, 0.06), Vector3.ZERO, 0.4, 0.0, 1.0)
	assert_false(pickable.is_lit)
	assert_eq(rig.taken, [])


func test_the_second_hand_takes_over_only_if_the_pickable_says_so(swap = use_parameters([0, 1])):
	var pickable := add_pickable({second_hand_grab = swap})
	var aside := Vector3.RIGHT * 0.07
	await pick_up(way_of("controller"), SPOT + aside)
	await pick_up(way_of("fist", LEFT), pickable.position - aside, 0.028, 0.0)
	assert_same(rig.hands[LEFT if swap else RIGHT].get_held_body(), pickable)
	assert_null(rig.hands[RIGHT if swap else LEFT].get_held_body())
	assert_eq(pickable.told, ["picked_up", "dropped", "picked_up"] if swap else ["picked_up"])


func test_a_pickable_that_needs_no_holding_goes_at_the_next_press():
	var way := way_of("controller")
	var pickable := add_pickable({press_to_hold = false})
	var wrist := await pick_up(way, SPOT)
	await rig.move(way, wrist, Vector3.ZERO, 0.4, 1.0, 0.0)
	assert_same(hand.get_held_body(), pickable)
	await rig.move(way, wrist, Vector3.ZERO, 0.4, 0.0, 1.0)
	assert_eq(pickable.told, ["picked_up", "dropped"])
	await rig.move(way, wrist, Vector3.ZERO, 0.2, 1.0, 0.0)
	assert_eq(hand.grab_mode, PhysicsHandSkeleton.GRAB_ASSISTED)


func test_a_handle_moves_its_slide_and_the_stop_holds_the_hand(kind = use_parameters(KINDS)):
	var way := way_of(kind)
	var slide := Doubles.Slide.new()
	slide.position = SPOT + Vector3.UP * 0.2
	slide.handle = add(Doubles.Handle.new(), 1 << 18, SIZE, Vector3.ZERO, slide)
	slide.handle.freeze = true
	rig.add_child(slide)
	var wrist := await pick_up(way, slide.position, 0.028, 0.0)
	var start := hand.position
	await rig.move(way, wrist, Vector3.RIGHT * 0.06, 0.4, 1.0)
	await rig.move(way, wrist.translated(Vector3.RIGHT * 0.06), Vector3.ZERO, 0.2, 1.0)
	assert_almost_eq(slide.position.x, 0.06, 0.005)
	wrist = wrist.translated(Vector3.RIGHT * 0.06)
	await rig.move(way, wrist, Vector3(0.14, 0.1, 0.0), 0.5, 1.0)
	assert_almost_eq(hand.position - start, Vector3.RIGHT * slide.limit, Vector3.ONE * 0.015)
	await rig.move(way, wrist.translated(Vector3(0.14, 0.1, 0.0)), Vector3.ZERO, 0.3, 1.0, 0.0)
	assert_eq(slide.handle.told, ["picked_up", "dropped"])


func test_only_a_climbable_lifts_the_player(climbable = use_parameters([true, false])):
	var way := way_of("fist")
	var player := add_player()
	var place := SPOT + Vector3.UP * 0.7
	var bar = add(Doubles.Climbable.new() if climbable else StaticBody3D.new(), 1, SIZE, place)
	var wrist := await pick_up(way, place, 0.028, -0.3)
	await rig.move(way, wrist, Vector3.ZERO, 0.3, 1.0)
	assert_almost_eq(player.position.y, 0.3 if climbable else 0.0, 0.03)
	await rig.move(way, wrist, Vector3.ZERO, 0.3, 1.0, 0.0)
	assert_null(hand.physics_root)
	if climbable:
		assert_eq(bar.told, ["pick_up", "let_go"])


func test_the_games_own_climbing_hears_of_a_bare_hand_and_is_not_fought():
	var way := way_of("fist")
	var origin: XROrigin3D = hand.get_parent()
	origin.add_child(Doubles.Part.new("XRToolsMovementClimb"))
	hand.physics_root = add_player()
	var holds := []
	pickup.has_picked_up.connect(func(_what): holds.append(pickup.global_position))
	var place := SPOT + Vector3.UP * 0.7
	add(Doubles.Climbable.new(), 1 << 18, SIZE, place)
	var wrist := await pick_up(way, place, 0.028, -0.2)
	await rig.move(way, wrist, Vector3.ZERO, 0.1, 1.0)
	var pulled: Vector3 = controller.global_position - holds[0]
	assert_almost_eq(pulled, Vector3.DOWN * 0.2, Vector3.ONE * 0.01)
	assert_almost_eq(hand.physics_root.position.y, 0.0, 0.002)


func test_any_part_may_be_freed_during_a_hold(part = use_parameters([0, 1, 2, 3])):
	var way := way_of("controller")
	var pickable := add_pickable()
	var heard := pickable.told
	var wrist := await pick_up(way, SPOT, 0.028, 0.1)
	[pickable, hand, bridge, controller][part].free()
	await rig.move(way, wrist, Vector3.ZERO, 0.1, 1.0)
	if part != 1:
		assert_null(hand.get_held_body())
	if part != 3:
		assert_null(pickup.picked_up_object)
	if part != 0:
		assert_eq(heard, ["picked_up", "dropped"])


func test_the_rig_is_quieted_and_left_as_it_was():
	var model := Doubles.Part.new("XRToolsHand")
	var poke := Doubles.Part.new("XRToolsPoke")
	controller.add_child(model)
	model.add_child(poke)
	var mesh := MeshInstance3D.new()
	model.add_child(mesh)
	hand.show_mesh = true
	var pickable := add_pickable()
	await ticks(3)
	assert_eq([pickup.enabled, poke.enabled, model.visible], [false, false, false])
	assert_eq(mesh.layers, 0, "it stays unseen if the game shows it again")
	bridge.hide_hands = false
	await ticks(2)
	assert_true(model.visible)
	bridge.hide_hands = true
	await ticks(2)
	bridge.free()
	await ticks(2)
	assert_eq([pickup.enabled, poke.enabled, model.visible], [true, true, true])
	assert_eq(mesh.layers, 1)
	assert_eq(pickup.action_button_action, "trigger_click")
	assert_eq(pickable.get_child_count(true), 1)


func test_the_scene_brings_a_hand_and_a_ray_for_each_side():
	var hands: Node = autofree(load("res://addons/tangible/xr_tools/hands.tscn").instantiate())
	assert_is(hands, HandXRToolsBridge)
	var sides := hands.get_children().map(
		func(part): return [part.get_class(), part.side if part is HandRaycaster else part.hand]
	)
	for type in ["PhysicsHandSkeleton", "HandRaycaster"]:
		assert_has(sides, [type, LEFT])
		assert_has(sides, [type, RIGHT])


func test_a_pickable_is_pulled_if_the_pickup_takes_from_afar(
	ranged = use_parameters([true, false])
):
	pickup.ranged_enable = ranged
	rig.add_fixed_box(Vector3.ONE * 0.3, Vector3(0.0, 1.0, -2.0))
	var pickable := add_pickable({mass = 0.3})
	pickable.position = Vector3(0.0, 1.165, -2.0)
	var way := way_of("controller")
	var pose := Transform3D(Basis(Vector3.RIGHT, PI / 3.0), Vector3(0.0, 1.17, 0.0))
	await rig.move(way, pose, Vector3.ZERO, 0.4, 0.0)
	await rig.move(way, pose, Vector3.ZERO, 0.2, 0.0, 1.0)
	await rig.move(way, pose, Vector3.ZERO, 1.2, 1.0)
	assert_eq(pickable.told, ["picked_up"] if ranged else [])


func test_what_a_script_gives_the_pickup_is_left_to_that():
	var way := way_of("controller")
	var pickable := add_pickable()
	var pose := way.aim(SPOT + Vector3.UP * 0.3, 0.0)
	await rig.move(way, pose, Vector3.ZERO, 0.1, 0.0)
	pickup.picked_up_object = pickable
	pickable.pick_up(pickup)
	await rig.move(way, pose, Vector3.ZERO, 0.4, 0.0, 1.0)
	assert_true(pickup.enabled)
	assert_eq(rig.taken, [])
	assert_almost_eq(hand.position, hand.get_ghost_transform(WRIST).origin, Vector3.ONE * 0.002)
	pickup.drop_object()
	await ticks(2)
	assert_false(pickup.enabled)
