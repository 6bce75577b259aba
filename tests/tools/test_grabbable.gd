extends "tool_case.gd"
## The signals and options of HandGrabbable.

const KINDS := ["fist", "controller"]


func test_signals_follow_the_hand(kind = use_parameters(KINDS)):
	var way := way_of(kind)
	var body := add_thing()
	var grabbable := mark(body)
	var wrist := await pick_up(way, body.position)
	assert_eq(grabbable.get_hands(), [hand] as Array[PhysicsHandSkeleton])
	assert_true(grabbable.is_held())
	assert_eq(told[0], "hover_started")
	assert_lt(told.find("hover_ended"), told.find("grabbed"))
	assert_has(told, "touch_started")
	await rig.move(way, wrist, Vector3.ZERO, 0.3, 1.0, 0.0)
	await rig.move(way, wrist, Vector3.ZERO, 0.4, 0.0)
	assert_false(grabbable.is_held())
	assert_eq(told.count("grabbed"), 1)
	assert_eq(told.count("use_started"), 0, "the fist that takes it does not work it")
	expect_every_start_ended("once it has fallen")


func test_the_index_works_what_the_others_hold(kind = use_parameters(KINDS)):
	var way := way_of(kind)
	var body := add_thing()
	var grabbable := mark(body)
	var wrist := await pick_up(way, body.position)
	await move_index(way, wrist, 0.0 if way.is_controller() else 1.0, 0.0)
	for shot in 3:
		assert_lt(grabbable.get_use(hand), 0.05)
		await move_index(way, wrist, 0.0, 1.0)
		assert_gt(grabbable.get_use(hand), 0.95)
		assert_eq(grabbable.get_use(rig.hands[LEFT]), 0.0)
		await move_index(way, wrist, 1.0, 0.0)
	await move_index(way, wrist, 0.0, 1.0)
	grabbable.drop()
	assert_eq(told.count("use_started"), 4)
	assert_eq(told.slice(-2), ["use_ended", "released"] as Array[String])
	assert_null(hand.get_held_body())


func test_the_hovered_body_glows_unless_told_not_to():
	var way := way_of("controller")
	var body := add_thing()
	var mesh := MeshInstance3D.new()
	body.add_child(mesh)
	var grabbable := mark(body)
	var wrist := way.aim(body.position + Vector3.UP * 0.04, 0.0)
	await rig.move(way, wrist, Vector3.ZERO, 0.1, 0.0)
	assert_not_null(mesh.material_overlay)
	grabbable.highlight = false
	assert_null(mesh.material_overlay)
	grabbable.highlight = true
	assert_not_null(mesh.material_overlay)
	await rig.move(way, wrist, Vector3.ZERO, 0.2, 0.0, 1.0)
	assert_null(mesh.material_overlay, "once it is held")


func test_options_refuse_a_hand(option = use_parameters(["enabled", "grab_anywhere"])):
	var body := add_thing()
	var grabbable := mark(body, {option: false})
	var place := body.transform
	await pick_up(way_of("fist"), body.position)
	assert_eq(told.filter(func(name): return not name.begins_with("touch")), [])
	grabbable.set(option, true)
	body.transform = place
	body.linear_velocity = Vector3.ZERO
	body.angular_velocity = Vector3.ZERO
	await pick_up(way_of("fist"), body.position)
	assert_true(grabbable.is_held())


func test_it_is_taken_on_any_layer_and_thaws(layer = use_parameters([1, 1 << 9, 1 << 17, 0])):
	var body := add_thing()
	body.collision_layer = layer
	body.freeze = true
	mark(body)
	await pick_up(way_of("fist"), body.position)
	assert_false(body.freeze)
	assert_gt(body.position.y, Rig.TOP + 0.25)


func test_a_second_hand_takes_over_or_joins(most = use_parameters([1, 2])):
	var body := add_thing()
	var grabbable := mark(body, {max_hands = most})
	var way := way_of("controller")
	var wrist := way.aim(body.position + Vector3.RIGHT * 0.08, 0.028)
	await rig.reach_and_close(way, wrist)
	var other := Transform3D(wrist.basis.rotated(Vector3.BACK, PI), wrist.origin)
	await rig.reach_and_close(way_of("controller", LEFT), other.translated(Vector3.LEFT * 0.16))
	assert_eq(grabbable.get_hands(), [hand, rig.hands[LEFT]].slice(-most))
	assert_eq(hand.get_held_body() != null, most == 2)
	var holds := told.filter(func(name): return name in ["grabbed", "released"])
	assert_eq(holds, ["grabbed", "released", "grabbed"] if most == 1 else ["grabbed", "grabbed"])


func test_strength_scale_lifts_what_is_too_heavy(scale = use_parameters([1.0, 2.0])):
	var body := add_thing("bottle")
	body.mass = 20.0
	mark(body, {strength_scale = scale})
	var wrist := await pick_up(way_of("controller"), body.position, 0.07)
	await rig.move(way_of("controller"), wrist, Vector3.ZERO, 0.4, 1.0)
	assert_eq(body.position.y > Rig.TOP + 0.25, scale * hand.strength > 20.0 * 9.8)


func test_a_blow_is_reported_once_with_its_speed():
	var way := way_of("controller")
	var body := add_thing()
	var strikes := []
	mark(body).struck.connect(func(...all): strikes.append(all))
	rig.add_fixed_box(Vector3(0.1, 1.0, 1.0), Rig.MIDDLE + Vector3(0.5, 0.5, 0.0))
	var wall := rig.get_child(-1)
	var wrist := await pick_up(way, body.position)
	strikes.clear()
	await rig.during(0.3, func(_done): rig.show_way(way, wrist, 1.0))
	for tick in 45:
		rig.show_way(way, wrist.translated(Vector3.RIGHT * minf(tick * 1.5 / 90.0, 0.4)), 1.0)
		await ticks(1)
	assert_eq(strikes.size(), 1, str(strikes))
	assert_same(strikes[0][0], wall)
	assert_almost_eq(strikes[0][1].x, 0.45, 0.02)
	assert_almost_eq(strikes[0][2], Vector3.LEFT, Vector3.ONE * 0.05)
	assert_between(strikes[0][3], 0.5 * body.mass * 1.5, 3.0 * body.mass * 1.5, "N s")
	assert_almost_eq(strikes[0][4], 1.5, 0.15)


func test_anything_may_be_freed_in_any_signal(victim = use_parameters(["body", "own", "hand"])):
	var way := way_of("controller")
	for signal_name: String in ENDS.keys() + ENDS.values():
		renew_rig(1)
		var body := add_thing()
		var grabbable := mark(body)
		var node: Node = {body = body, own = grabbable, hand = hand}[victim]
		var free := node.free if victim == "hand" else node.queue_free
		grabbable.connect(signal_name, free.unbind(1), CONNECT_ONE_SHOT)
		var wrist := way.aim(body.position, 0.028)
		for fingers in [[0, 0], [0, 1], [0, 1], [1, 1], [0, 0]]:
			await rig.during(0.1, func(_done): show_fingers(way, wrist, fingers[0], fingers[1]))
		await rig.move(way, wrist, Vector3.UP * 0.3, 0.2, 0.0)
		assert_has(told, signal_name)
		assert_false(is_instance_valid(node))
		expect_every_start_ended("%s freed in %s" % [victim, signal_name])


func test_a_body_freed_in_the_hand_is_released():
	var body := add_thing()
	mark(body)
	await pick_up(way_of("controller"), body.position)
	body.free()
	assert_has(told, "released")
	expect_every_start_ended("at once")


func test_a_handler_may_move_the_body_to_another_parent():
	var body := add_thing()
	var grabbable := mark(body)
	grabbable.grabbed.connect(func(_hand): body.reparent(rig.get_child(0)))
	await pick_up(way_of("controller"), body.position)
	assert_eq([told.count("grabbed"), told.count("released")], [1, 0])
	assert_gt(body.global_position.y, Rig.TOP + 0.25)
