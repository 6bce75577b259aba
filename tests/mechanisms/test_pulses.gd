extends "mechanism_case.gd"
## What a controller is told to play for detents and sockets.

var motor := Motor.new()


class Motor:
	extends XRInterfaceExtension
	var trackers := []

	func _get_name() -> StringName:
		return &"Motor"

	func _is_initialized() -> bool:
		return true

	func _trigger_haptic_pulse(
		_action: String,
		tracker: StringName,
		_frequency: float,
		_amplitude: float,
		_duration: float,
		_delay: float
	) -> void:
		trackers.append(tracker)


func before_each():
	await super()
	renew_rig(1, "controller")
	XRServer.add_interface(motor)


func after_each():
	XRServer.remove_interface(motor)
	await super()


func test_each_detent_is_felt_unless_haptics_are_off(haptics = use_parameters([1.0, 0.0])):
	right.hand.haptics = haptics
	var slider = shape_on(HandSlider3D.new(), Shapes.cylinder(BAR_RADIUS, 0.12), ALONG_X)
	await right.take(place(slider, SPOT, null, {steps = 5}).transform)
	motor.trackers.clear()
	await right.shift(1.0, Vector3.RIGHT * 0.15)
	assert_eq(motor.trackers, [&"right_hand", &"right_hand", &"right_hand"] if haptics else [])


func test_the_hand_that_fills_a_socket_feels_it():
	var bar := add_bar(SPOT)
	var socket := add_socket(SPOT)
	await right.take(bar.transform)
	motor.trackers.clear()
	await right.go(0.2, right.pose, 0.0)
	assert_eq(socket.get_body(), bar)
	assert_eq(motor.trackers, [&"right_hand"])
