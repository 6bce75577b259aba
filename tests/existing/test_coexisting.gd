extends "../tools/tool_case.gd"
## A hand beside a game's own pickup and hand models, with no bridge.

const WRIST := XRHandTracker.HAND_JOINT_WRIST


func lag() -> float:
	return hand.position.distance_to(hand.get_ghost_transform(WRIST).origin)


func add_controller(tracker := &"right_hand") -> XRController3D:
	var controller := XRController3D.new()
	controller.tracker = tracker
	controller.pose = &"grip"
	hand.get_parent().add_child(controller)
	return controller


func test_a_body_that_a_script_freezes_and_carries_is_given_up(
	how = use_parameters(["moved", "reparented", "marked"])
):
	var way := way_of("controller")
	var controller := add_controller()
	var body := add_thing("can")
	if how == "marked":
		mark(body)
	var wrist := await pick_up(way, body.position, 0.115)
	assert_same(hand.get_held_body(), body)
	watch_signals(hand)
	body.freeze_mode = RigidBody3D.FREEZE_MODE_KINEMATIC
	body.freeze = true
	if how == "reparented":
		body.reparent(controller)
	var lags := []
	rig.each_tick = func():
		lags.append(lag())
		body.global_position = body.global_position.move_toward(controller.position, 0.01)
	await rig.move(way, wrist, Vector3(0.3, 0.1, 0.0), 0.8, 1.0)
	expect_at_most("the wrist's error, mm", lags.max() * 1000.0, 3.0)
	assert_signal_emit_count(hand, "released", 1)
	assert_signal_not_emitted(hand, "grabbed")
	assert_true(body.freeze)

	rig.each_tick = Callable()
	body.reparent(rig)
	body.transform = Transform3D(Basis.IDENTITY, Rig.MIDDLE + Vector3.UP * 0.058)
	body.freeze = false
	await pick_up(way, body.position, 0.115)
	assert_same(hand.get_held_body(), body, "it is taken again once the script is done")


func test_a_body_that_the_games_pickup_draws_into_the_hand_does_not_push_it_away():
	var way := way_of("controller")
	var controller := add_controller()
	var wrist := way.aim(Rig.MIDDLE + Vector3.UP * 0.25, 0.0)
	var body := add_thing("can")
	await rig.move(way, wrist, Vector3.ZERO, 0.2, 1.0)
	body.freeze = true
	body.reparent(controller)
	rig.each_tick = func(): body.position = body.position.move_toward(Vector3.ZERO, 0.02)
	await rig.move(way, wrist, Vector3.ZERO, 0.5, 1.0)
	expect_at_most("the wrist's error, mm", lag() * 1000.0, 3.0)


func add_model(tracker: StringName) -> Skeleton3D:
	var skeleton: Skeleton3D = preload("../hand/plain_rig.gd").left_hand()
	for bone in skeleton.get_bone_count() if tracker.ends_with("right") else 0:
		skeleton.set_bone_name(bone, skeleton.get_bone_name(bone).replace("Left", "Right"))
	skeleton.name = "Glove"
	var modifier := XRHandModifier3D.new()
	modifier.hand_tracker = tracker
	skeleton.add_child(modifier)
	hand.get_parent().add_child(skeleton, true)
	return skeleton


func add_pickup(tracker: StringName) -> Node:
	var pickup: Node = preload("pickup_handler.gd").new()
	pickup.name = "Grabber"
	add_controller(tracker).add_child(pickup)
	return pickup


func show_hand() -> void:
	hand.show_mesh = true
	await rig.move(
		way_of("fist"), Transform3D(Basis.IDENTITY, Vector3.UP * 1.5), Vector3.ZERO, 0.3, 0
	)


func test_a_second_pickup_and_a_second_hand_are_each_named_once():
	add_pickup(&"right_hand")
	add_model(&"/user/hand_tracker/right")
	await show_hand()
	assert_engine_error('Grabber" is a second pickup on the right hand')
	assert_engine_error('"Glove" is a second visible right hand')
	assert_engine_error_count(2)


func test_what_is_off_hidden_or_on_the_other_side_is_not_warned_of():
	add_pickup(&"left_hand")
	add_pickup(&"right_hand").enabled = false
	add_model(&"/user/hand_tracker/left")
	add_model(&"/user/hand_tracker/right").hide()
	await show_hand()
	assert_engine_error_count(0)


func test_the_debug_view_says_why_a_thing_is_not_taken():
	var way := way_of("fist")
	var body := add_thing("apple")
	body.name = "Apple"
	var wrist := way.aim(body.position, 0.09)
	hand.debug_view = true
	var label_at := func(height: float) -> String:
		await rig.move(way, wrist.translated(Vector3.UP * height), Vector3.ZERO, 0.2, 0.0)
		return hand.find_children("*", "Label3D", true, false)[0].text
	assert_eq(await label_at.call(0.5), "")
	assert_eq(await label_at.call(0.18), "Apple: too far")
	assert_eq(await label_at.call(0.0), "", "it would be taken")
	body.freeze = true
	assert_string_contains(await label_at.call(0.0), "Apple: frozen")
	body.freeze = false
	body.collision_layer = 1 << 16
	assert_string_contains(await label_at.call(0.0), "Apple: on layer 17")
	body.collision_layer = 1
	body.add_to_group("tangible_no_grab")
	assert_string_contains(await label_at.call(0.0), "opted out, by the group")
	body.remove_from_group("tangible_no_grab")
	mark(body, {enabled = false})
	assert_string_contains(await label_at.call(0.0), "opted out, since its HandGrabbable")
	hand.debug_view = false
	await ticks(3)
	assert_eq(hand.find_children("*", "Label3D", true, false), [])


func test_a_script_can_have_the_hand_take_a_body_that_it_froze():
	var way := way_of("fist")
	var body := add_thing()
	var wrist := await pick_up(way, body.position)
	body.freeze = true
	await rig.move(way, wrist, Vector3.ZERO, 0.03, 1.0)
	assert_null(hand.get_held_body())
	assert_true(hand.grab(body))
	await rig.move(way, wrist, Vector3.UP * 0.1, 0.3, 1.0)
	assert_same(hand.get_held_body(), body)
	assert_almost_eq(lag(), 0.1, 0.02)
