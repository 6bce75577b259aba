extends "../grab/grab_case.gd"
## What real runtimes report: joints around a controller, idle controllers, and a loss of focus.

const TOUCH := "/interaction_profiles/oculus/touch_controller"
const INDEX := "/interaction_profiles/valve/index_controller"
const SIMPLE := "/interaction_profiles/khr/simple_controller"
const HAND_INTERACTION := "/interaction_profiles/ext/hand_interaction_ext"
const NONE := "/interaction_profiles/none"

const DESK := Transform3D(Basis.IDENTITY, Vector3(0.8, 0.75, 0.1))
const OVERHEAD := Transform3D(PALM_FORWARD, Vector3(0.0, 1.8, -0.4))
## OpenXR's grip pose in the wrist's frame.
const GRIP := Transform3D(
	Basis(Vector3.FORWARD, Vector3(0.5, -0.8660254, 0.0), Vector3(-0.8660254, -0.5, 0.0)),
	Vector3(0.0, 0.075, 0.032)
)

var controller: XRControllerTracker


func before_each():
	await super()
	controller = XRControllerTracker.new()
	controller.name = &"right_hand"
	controller.hand = XRPositionalTracker.TRACKER_HAND_RIGHT
	controller.profile = NONE
	XRServer.add_tracker(controller)


func after_each():
	get_tree().paused = false
	XRServer.remove_tracker(controller)
	await super()


func test_a_controller_in_joints_of_unknown_source_aims_and_clicks():
	var ray := _add_ray()
	var aim := Transform3D(Basis(Vector3.UP, 0.3), arm.wrist * GRIP.origin)
	_show_controller(INDEX, aim)
	for trigger in [0.0, 1.0, 0.0, 1.0, 0.0]:
		controller.set_input(&"trigger", trigger)
		await seconds(0.1)
	assert_signal_emit_count(ray, "pressed", 2)
	expect_at_most("ray from the aim", ray.get_ray_direction().angle_to(-aim.basis.z), 0.1, "deg")


func test_the_buttons_of_that_controller_take_and_drop():
	var baton := add_baton()
	_show_controller(INDEX, arm.wrist * GRIP)
	_squeeze(1.0)
	await take(baton)
	_squeeze(0.0)
	await seconds(0.3)
	expect_empty("with the buttons released and the joints closed")


func test_a_fist_takes_and_drops_while_that_controllers_buttons_have_never_moved():
	_show_controller(TOUCH, arm.wrist * GRIP)
	await take(add_baton())
	await open_fingers()
	await seconds(0.2)
	expect_empty("once the fingers open")


func test_a_bare_hand_pinches_beside_a_controller_that_it_does_not_hold(
	profile = use_parameters([TOUCH, SIMPLE, NONE])
):
	var ray := _add_ray()
	_show_controller(profile, DESK)
	arm.use_pinch()
	await seconds(0.3)
	await close_fingers()
	assert_signal_emit_count(ray, "pressed", 1)


func test_a_lost_hand_keeps_its_hold_whatever_the_runtime_shows_instead(
	instead = use_parameters(
		[[NONE, true], [TOUCH, true], [SIMPLE, false], [HAND_INTERACTION, false]]
	)
):
	var baton := add_baton()
	await take(baton)
	var moved := shift_meter([hand, baton])
	source.tracked = false
	_show_controller(instead[0], DESK if instead[1] else arm.wrist * GRIP)
	await seconds(0.9)
	assert_false(hand.is_tracked())
	expect_at_most("%s, moved" % instead[0].get_file(), moved.call(), 2.0)
	source.tracked = true
	await seconds(0.2)
	expect_held(baton, "after the gap")


func test_a_controller_that_is_picked_up_takes_over_at_once():
	_show_controller(TOUCH, DESK)
	await ticks(5)
	source.tracked = false
	await seconds(1.5)
	assert_false(hand.is_tracked(), "while it lies on the desk")
	_show_controller(TOUCH, DESK.translated(Vector3.UP * 0.03))
	await ticks(3)
	assert_true(hand.is_tracked())
	expect_at_most("palm from the controller", solved(PALM).distance_to(DESK.origin), 100.0)


func test_a_controller_without_a_position_is_a_gap():
	source.tracked = false
	var baton := add_baton()
	baton.gravity_scale = 0.0
	var grip := arm.wrist * GRIP
	_show_controller(TOUCH, grip)
	await seconds(0.1)
	_squeeze(1.0)
	await seconds(0.4)
	baton.gravity_scale = 1.0
	var moved := shift_meter([hand, baton])
	_show_controller(TOUCH, Transform3D(grip.basis, Vector3.ZERO))
	await seconds(0.5)
	assert_false(hand.is_tracked())
	expect_at_most("moved", moved.call(), 5.0)
	_show_controller(TOUCH, grip)
	await seconds(0.2)
	expect_held(baton, "after the gap")


func test_a_held_body_waits_for_a_minute_under_the_system_menu():
	var baton := add_baton()
	await take(baton)
	var moved := shift_meter([baton])
	await _lose_focus_for(60.0)
	expect_at_most("moved under the menu", moved.call(), 2.0)
	var slips := []
	var measure_slip := slip_meter(baton, slips)
	await _come_back(Vector3(0.3, -0.2, 0.1), measure_slip)
	expect_held(baton, "back in the game")
	expect_at_most("slip", slips[-1], 5.0)
	expect_at_most("hand from the tracker", error_of(WRIST), 5.0)
	await open_fingers()
	await seconds(0.1)
	expect_empty("once the fingers open")


func test_a_climber_waits_and_is_not_thrown_by_a_hand_that_comes_back_elsewhere(
	case = use_parameters(pairs([RIGID, CHARACTER], [0.1, 0.5]))
):
	add_floor()
	var player := add_player(case[0], 70.0)
	arm.wrist = OVERHEAD
	var bar: StaticBody3D = add_handle(StaticBody3D.new(), 0.6)
	await take(bar)
	await carry(0.6, Vector3.DOWN * 0.35)
	await seconds(0.3)
	var moved := shift_meter([player])
	await _lose_focus_for(3.0)
	expect_at_most("sag", moved.call(), 5.0)
	var speeds := []
	var place := [player.position]
	var note_speed := func():
		speeds.append(player.position.distance_to(place[0]) / tick_time())
		place[0] = player.position
	await _come_back(Vector3.DOWN * case[1], note_speed)
	expect_held(bar, "back in the game")
	assert_gt(player.position.y, 0.3, "the player's height")
	expect_at_most("%s, %s m away, speed" % case, speeds.max(), 2.0, "m/s")


func test_a_game_that_pauses_under_the_menu_waits_for_the_hand_too():
	var baton := add_baton()
	await take(baton)
	get_tree().paused = true
	await _lose_focus_for(0.1)
	get_tree().paused = false
	await _come_back(Vector3.ZERO)
	expect_held(baton, "back in the game")


func test_a_hand_that_the_runtime_goes_on_tracking_under_the_menu_clicks_nothing():
	var ray := _add_ray()
	arm.use_pinch()
	await seconds(0.3)
	_announce(&"session_visible")
	await close_fingers()
	await open_fingers()
	_announce(&"session_focussed")
	await seconds(0.3)
	assert_signal_not_emitted(ray, "pressed")
	await close_fingers()
	assert_signal_emit_count(ray, "pressed", 1)


func test_another_players_hand_goes_on_under_the_menu():
	var theirs := add_source(RIGHT, &"/remote/right")
	hand.tracker = &"/remote/right"
	await ticks(5)
	_announce(&"session_visible")
	await theirs.glide(0.2, Transform3D(PALM_DOWN, Vector3.UP * 0.2))
	await ticks(3)
	_announce(&"session_focussed")
	expect_at_most("hand from the tracker", error_of(WRIST, hand, theirs), 2.0)


func _add_ray() -> HandRaycaster:
	var camera := Camera3D.new()
	camera.position.y = 1.6
	origin.add_child(camera)
	var wall := add_box(Vector3(20.0, 20.0, 0.1), Vector3(0.0, 1.5, -2.0))
	wall.input_event.connect(func(_camera, _event, _point, _normal, _shape): pass)
	var ray := HandRaycaster.new()
	ray.side = HandRaycaster.HAND_RIGHT
	origin.add_child(ray)
	watch_signals(ray)
	return ray


func _show_controller(profile: String, pose: Transform3D) -> void:
	controller.profile = profile
	for pose_name in [&"grip", &"aim"]:
		var confidence := XRPose.XR_TRACKING_CONFIDENCE_HIGH
		controller.set_pose(pose_name, pose, Vector3.ZERO, Vector3.ZERO, confidence)


func _squeeze(amount: float) -> void:
	controller.set_input(&"trigger", amount)
	controller.set_input(&"grip", amount)


## Godot has the interface even while XR is off.
func _announce(session_signal: StringName) -> void:
	XRServer.find_interface("OpenXR").emit_signal(session_signal)


## The hand goes out of view a moment before the runtime takes the focus.
func _lose_focus_for(time: float) -> void:
	source.tracked = false
	await ticks(3)
	_announce(&"session_visible")
	await seconds(time)
	_announce(&"session_focussed")


## It takes the runtime longer than the hand's grace to find it again.
func _come_back(shift: Vector3, each_tick := Callable()) -> void:
	await seconds(1.5, each_tick)
	arm.wrist = arm.wrist.translated(shift)
	source.tracked = true
	await seconds(0.7, each_tick)
