extends "replay_test.gd"

const PLACE := Transform3D(TangibleTestHand.PALM_UP, Vector3(0.3, 1.2, -0.4))

var camera: XRCamera3D
var simulator: HandSimulator


class FakeOpenXR:
	extends XRInterfaceExtension

	func _get_name() -> StringName:
		return &"OpenXR"

	func _is_initialized() -> bool:
		return true


func before_each():
	super()
	camera = add_camera(Transform3D(Basis(Vector3.UP, 1.0), Vector3(5, 0, 2)))
	simulator = add_child_autofree(HandSimulator.new())


func test_it_starts_with_a_raised_head_and_both_hands_in_view():
	await ticks(1)
	assert_almost_eq(camera.position, Vector3(0, 1.6, 0), CLOSE)
	for side in [LEFT, RIGHT]:
		assert_true(is_tracked(side))
		assert_true(camera.is_position_in_frustum(_world(side, INDEX_TIP).origin))
		assert_lt(joint(side, WRIST).basis.z.y, -0.8, "palm down")
	assert_lt(joint(LEFT, WRIST).origin.x, joint(LEFT, THUMB_TIP).origin.x, "thumb inwards")


func test_a_camera_that_was_placed_stays():
	camera.position = Vector3(0, 1.1, 0.5)
	await ticks(2)
	assert_eq(camera.position, Vector3(0, 1.1, 0.5))
	assert_null(XRServer.get_tracker(&"head"))


func test_set_wrist_is_global_immediate_and_then_rides_with_the_origin():
	XRServer.world_scale = 2.0
	simulator.set_wrist(HandSimulator.HAND_LEFT, PLACE)
	assert_true(_world(LEFT, WRIST).is_equal_approx(PLACE))
	camera.get_parent().position.y += 3.0
	await ticks(2)
	var raised := PLACE.origin + Vector3.UP * 3.0
	assert_almost_eq(_world(LEFT, WRIST).origin, raised, CLOSE)
	assert_almost_eq(simulator.get_wrist(HandSimulator.HAND_LEFT).origin, raised, CLOSE)


func test_a_wrist_set_before_entering_the_tree_is_global_too():
	var early := HandSimulator.new()
	early.set_wrist(HandSimulator.HAND_RIGHT, PLACE)
	add_child_autofree(early)
	assert_almost_eq(_world(RIGHT, WRIST).origin, PLACE.origin, CLOSE)


func test_scripts_curl_pinch_lose_and_look_at_once_and_it_lasts():
	simulator.set_curl(0, HandSimulator.FINGER_MIDDLE, 1.0)
	simulator.set_pinch(0, 1.0)
	simulator.set_tracked(1, false)
	simulator.set_head(Transform3D(Basis(), Vector3(1, 2, 3)))
	for wait in [0, 20]:
		await ticks(wait)
		assert_lt(gap(LEFT, WRIST, MIDDLE_TIP), 0.08)
		assert_gt(gap(LEFT, WRIST, XRHandTracker.HAND_JOINT_RING_FINGER_TIP), 0.17)
		assert_lt(gap(LEFT, THUMB_TIP, INDEX_TIP), 0.015)
		assert_false(is_tracked(RIGHT))
		assert_almost_eq(camera.global_position, Vector3(1, 2, 3), CLOSE)


func test_bad_arguments_are_reported_and_change_nothing():
	var before := joint(LEFT, INDEX_TIP)
	simulator.set_pinch(2, 1.0)
	simulator.set_curl(0, 5, 1.0)
	simulator.set_curl(0, 1, NAN)
	simulator.set_wrist(0, PLACE.scaled(Vector3.ZERO))
	for property in ["head_height", "mouse_sensitivity", "walk_speed"]:
		var usual: float = simulator.get(property)
		for value in [-1.0, INF, 0.0, NAN]:
			simulator.set(property, value)
			assert_between(simulator.get(property), 0.0, 100.0)
		simulator.set(property, usual)
	assert_engine_error_count(7)
	assert_eq(joint(LEFT, INDEX_TIP), before)


func test_the_mouse_moves_and_turns_the_selected_hand():
	await ticks(1)
	var left := joint(LEFT, WRIST)
	var right := joint(RIGHT, WRIST)
	_move_mouse(Vector2(50, -100))
	_click(MOUSE_BUTTON_WHEEL_UP)
	await ticks(1)
	assert_almost_eq(joint(RIGHT, WRIST).origin - right.origin, Vector3(0.05, 0.1, -0.015), CLOSE)
	assert_eq(joint(LEFT, WRIST), left)
	await _hold(KEY_TAB, 1)
	_key(KEY_SHIFT, true)
	_move_mouse(Vector2(100, 0))
	_key(KEY_SHIFT, false)
	await ticks(1)
	assert_almost_eq(joint(LEFT, WRIST).origin, left.origin, CLOSE)
	assert_almost_eq(joint(LEFT, WRIST).basis.y, left.basis.y.rotated(Vector3.UP, -0.4), CLOSE)


func test_the_shortest_click_is_a_whole_pinch():
	_click(MOUSE_BUTTON_LEFT)
	var least := INF
	for tick in 32:
		await ticks(1)
		least = minf(least, gap(RIGHT, THUMB_TIP, INDEX_TIP))
	assert_lt(least, 0.013)
	assert_gt(gap(RIGHT, THUMB_TIP, INDEX_TIP), 0.09)


func test_a_hand_that_is_left_behind_keeps_its_grip():
	_button(MOUSE_BUTTON_RIGHT, true)
	await _hold(KEY_TAB, 1)
	_button(MOUSE_BUTTON_RIGHT, false)
	await _hold(KEY_X, 32)
	assert_lt(gap(RIGHT, WRIST, INDEX_TIP), 0.08)
	assert_lt(gap(LEFT, WRIST, MIDDLE_TIP), 0.08, "the left one points")
	assert_gt(gap(LEFT, WRIST, INDEX_TIP), 0.17)


func test_keys_look_and_walk_and_the_hands_come_along():
	await ticks(1)
	_move_mouse(Vector2(10, 0))
	await ticks(1)
	var in_view := camera.transform.inverse() * joint(RIGHT, WRIST).origin
	await _hold(KEY_LEFT, 9)
	await _hold(KEY_W, 9)
	await ticks(2)
	assert_almost_eq(camera.rotation.y, 0.2, 1e-4)
	assert_almost_eq(camera.position, Vector3(-0.1 * sin(0.2), 1.6, -0.1 * cos(0.2)), CLOSE)
	assert_almost_eq(camera.transform.inverse() * joint(RIGHT, WRIST).origin, in_view, CLOSE)


func test_the_keys_are_listed_until_hidden_and_input_can_be_off():
	await ticks(1)
	var label: Label = simulator.get_child(0, true).get_child(0)
	assert_true(label.visible)
	assert_string_contains(label.text, "pinch")
	await _hold(KEY_H, 1)
	assert_false(label.visible or simulator.show_keys)
	simulator.use_input = false
	await _hold(KEY_T, 1)
	assert_true(is_tracked(RIGHT))
	simulator.use_input = true
	await _hold(KEY_T, 1)
	assert_false(is_tracked(RIGHT))


func test_it_is_inert_while_openxr_runs_or_when_disabled():
	await ticks(1)
	var openxr := FakeOpenXR.new()
	XRServer.add_interface(openxr)
	await ticks(1)
	simulator.set_pinch(0, 1.0)
	assert_false(simulator.is_active())
	assert_eq(XRServer.get_trackers(XRServer.TRACKER_ANY).size(), 0)
	XRServer.remove_interface(openxr)
	await ticks(1)
	assert_true(is_tracked(LEFT))
	simulator.enabled = false
	await ticks(1)
	assert_eq(XRServer.get_trackers(XRServer.TRACKER_ANY).size(), 0)


func _world(tracker_name: StringName, index: int) -> Transform3D:
	var raw := joint(tracker_name, index)
	raw.origin *= XRServer.world_scale
	return camera.get_parent().global_transform * raw


func _send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func _key(code: Key, pressed: bool) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = code
	event.pressed = pressed
	_send(event)


func _hold(code: Key, tick_count: int) -> void:
	_key(code, true)
	await ticks(tick_count)
	_key(code, false)


func _button(index: MouseButton, pressed: bool) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = index
	event.pressed = pressed
	_send(event)


func _click(index: MouseButton) -> void:
	_button(index, true)
	_button(index, false)


func _move_mouse(pixels: Vector2) -> void:
	var event := InputEventMouseMotion.new()
	event.relative = pixels
	_send(event)


func test_a_stick_is_a_controllers_input_while_it_is_pushed():
	var controller: XRController3D = XRController3D.new()
	controller.tracker = &"left_hand"
	camera.add_sibling(controller)
	simulator.set_stick(HandSimulator.HAND_LEFT, Vector2(3.0, 0.0))
	await ticks(2)
	assert_eq(controller.get_vector2(&"primary"), Vector2.RIGHT)
	assert_true(is_tracked(LEFT), "the hand stays")
	simulator.set_stick(HandSimulator.HAND_LEFT, Vector2.ZERO)
	assert_null(XRServer.get_tracker(&"left_hand"))
	simulator.set_stick(HandSimulator.HAND_RIGHT, Vector2.ONE)
	simulator.free()
	assert_null(XRServer.get_tracker(&"right_hand"))
