extends "tool_case.gd"
## What a hand tells of fingers and buttons, and how its controller answers.

var motor := Motor.new()


class Motor:
	extends XRInterfaceExtension
	## Each is the action, the tracker, the amplitude and the duration.
	var pulses := []

	func _get_name() -> StringName:
		return &"Motor"

	func _is_initialized() -> bool:
		return true

	func _trigger_haptic_pulse(
		action: String,
		tracker: StringName,
		_frequency: float,
		amplitude: float,
		duration: float,
		_delay: float
	) -> void:
		pulses.append([action, tracker, amplitude, duration])


func before_each():
	await super()
	motor.pulses.clear()
	XRServer.add_interface(motor)


func after_each():
	XRServer.remove_interface(motor)
	await super()


func test_fingers_and_buttons_read_alike(kind = use_parameters(["fist", "controller"])):
	var way := way_of(kind)
	var wrist := way.aim(HIGH, 0.0)
	for amounts in [[0.0, 1.0], [1.0, 0.0], [0.5, 0.5]]:
		await rig.during(0.15, func(_done): show_fingers(way, wrist, amounts[0], amounts[1]))
		assert_eq(hand.is_using_controller(), way.is_controller())
		assert_almost_eq(hand.get_trigger(), amounts[0], 0.08)
		assert_almost_eq(hand.get_squeeze(), amounts[1], 0.08)
		for finger in 5:
			assert_almost_eq(hand.get_curl(finger), amounts[int(finger != 1)], 0.12)


func test_a_pinch_is_read_from_the_tips_or_the_trigger():
	var wrist := Transform3D(TangibleTestHand.PALM_DOWN, HIGH)
	for closed in [0.0, 1.0]:
		await rig.move(Way.pinch(), wrist, Vector3.ZERO, 0.15, closed)
		assert_almost_eq(hand.get_pinch(), closed, 0.1)
	await rig.during(0.1, func(_done): show_fingers(way_of("controller"), wrist, 0.7, 0.0))
	assert_almost_eq(hand.get_pinch(), 0.7, 0.001)


func test_bad_arguments_are_named():
	assert_eq(hand.get_curl(5), 0.0)
	assert_engine_error("finger must be")
	hand.pulse(NAN, 0.1)
	assert_engine_error("not NaN")


func test_the_grip_force_grows_as_the_hand_closes(kind = use_parameters(["fist", "controller"])):
	var way := way_of(kind)
	var body := add_thing("egg")
	var wrist := way.aim(body.position, 0.045)
	await rig.move(way, wrist.translated(Vector3.UP * 0.1), Vector3.DOWN * 0.1, 0.3, 0.0)
	assert_eq(hand.get_grip_force(), 0.0)
	await rig.move(way, wrist, Vector3.ZERO, 0.3, 0.0, 0.65)
	await rig.move(way, wrist, Vector3.UP * 0.2, 0.4, 0.65)
	assert_same(hand.get_held_body(), body)
	var gentle := hand.get_grip_force()
	await rig.move(way, wrist.translated(Vector3.UP * 0.2), Vector3.ZERO, 0.4, 0.65, 1.0)
	gut.p("%s on an egg: %.1f N, then %.1f N" % [kind, gentle, hand.get_grip_force()])
	assert_between(gentle, 0.5, 30.0)
	assert_between(hand.get_grip_force(), gentle + 15.0, hand.strength / 2.0)


func test_a_weak_wrist_lets_a_long_tool_droop(torque = use_parameters([-1.0, 2.0, 6.0])):
	var body := add_thing()
	body.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	body.mass = 2.0
	hand.wrist_torque = torque
	var wrist := await pick_up(way_of("controller"), body.position, 0.028, 0.5)
	body.center_of_mass = Vector3.RIGHT * 0.2
	await rig.move(way_of("controller"), wrist, Vector3.ZERO, 0.5, 1.0)
	var joint := XRHandTracker.HAND_JOINT_WRIST
	var droop := hand.get_joint_transform(joint).basis.get_rotation_quaternion().angle_to(
		hand.get_ghost_transform(joint).basis.get_rotation_quaternion()
	)
	assert_eq(droop > 0.2, torque == 2.0, "3.9 N m bend it by %.2f rad" % droop)


func test_a_script_pulses_only_a_held_controller():
	var wrist := way_of("fist").aim(HIGH, 0.0)
	await rig.move(way_of("fist"), wrist, Vector3.ZERO, 0.1, 0.0)
	hand.pulse(0.5, 0.25)
	assert_eq(motor.pulses, [])
	hand.haptics = 0.0
	await rig.move(way_of("controller"), wrist, Vector3.ZERO, 0.1, 0.0)
	hand.pulse(0.5, 0.25)
	assert_eq(motor.pulses, [["haptic", &"right_hand", 0.5, 0.25]])


func test_impacts_pulse_by_their_speed_and_the_setting():
	var amplitudes := []
	for row in [[0.4, 1.0], [2.0, 1.0], [2.0, 0.5], [2.0, 0.0]]:
		renew_rig(1)
		motor.pulses.clear()
		hand.haptics = row[1]
		var wrist := way_of("controller").aim(Rig.MIDDLE + Vector3.UP * 0.2, 0.0)
		await rig.move(way_of("controller"), wrist, Vector3.ZERO, 0.05, 0.0)
		for tick in 60:
			var drop := minf(tick * row[0] / 90.0, 0.22)
			rig.show_way(way_of("controller"), wrist.translated(Vector3.DOWN * drop), 0.0)
			await ticks(1)
		amplitudes.append(motor.pulses[0][2] if motor.pulses else 0.0)
	assert_between(amplitudes[0], 0.1, amplitudes[1] - 0.2)
	assert_almost_eq(amplitudes[2], amplitudes[1] / 2.0, 0.01)
	assert_eq(amplitudes[3], 0.0)


func test_a_grab_pulses():
	var way := way_of("controller")
	var body := add_thing()
	var wrist := way.aim(body.position + Vector3.UP * 0.05, 0.0)
	await rig.move(way, wrist, Vector3.ZERO, 0.1, 0.0)
	assert_eq(motor.pulses, [])
	await rig.move(way, wrist, Vector3.ZERO, 0.2, 0.0, 1.0)
	assert_same(hand.get_held_body(), body)
	assert_ne(motor.pulses, [])


func test_a_press_on_a_panel_pulses():
	var way := way_of("controller")
	var wrist := Transform3D(Basis(Vector3.RIGHT, PI / 3.0), HIGH)
	var ray := HandRaycaster.new()
	ray.side = RIGHT
	hand.add_sibling(Camera3D.new())
	hand.add_sibling(ray)
	var panel := HandPanel3D.new()
	panel.position = HIGH + Vector3.FORWARD
	rig.add_child(panel)
	await rig.during(0.2, func(_done): show_fingers(way, wrist, 0.0, 0.0))
	assert_eq(motor.pulses, [])
	await rig.during(0.2, func(_done): show_fingers(way, wrist, 1.0, 0.0))
	assert_eq(motor.pulses.size(), 1)
