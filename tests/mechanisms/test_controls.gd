extends "mechanism_case.gd"
## Buttons, sliders and hinges, worked by hands that tremble and aim badly.

## From a button's middle to its face.
const FACE := Vector3.UP * 0.0075


func add_slider(properties := {}, parent: Node = null, at := SPOT) -> HandSlider3D:
	var slider = shape_on(HandSlider3D.new(), Shapes.cylinder(BAR_RADIUS, 0.12), ALONG_X)
	return place(slider, at, parent, properties)


## Two handles at 0.15 m from an upright axis.
func add_valve(properties := {}) -> HandHinge3D:
	var valve := HandHinge3D.new()
	for side in [-1.0, 1.0]:
		shape_on(valve, Shapes.cylinder(BAR_RADIUS, 0.12), ALONG_X, Vector3.UP * 0.15 * side)
	return place(valve, Transform3D(FACING_UP, SPOT), null, properties)


func add_dial(properties := {}) -> HandHinge3D:
	var dial = shape_on(HandHinge3D.new(), Shapes.cylinder(0.02, 0.025), ALONG_Z)
	return place(dial, Transform3D(FACING_UP, SPOT), null, properties)


## Each press is faster than the last, from 3 cm/s to a slap of 4 m/s. [param face] gives the
## button's face in play space.
func press(count: int, face: Vector3) -> void:
	await right.appear(right.touching(face + Vector3.UP * 0.05))
	for index in count:
		var speed := 0.03 * pow(4.0 / 0.03, index / (count - 1.0))
		var start := Vector3.UP * (0.005 + 0.04 * speed)
		var way := start + Vector3.UP * (0.016 + 0.01 * speed)
		var miss := rig.scatter(0.004) * Vector3(1.0, 0.0, 1.0)
		await right.go(0.1 + 0.03 * speed, right.touching(face + miss + start))
		var goal := right.pose.translated(-way)
		while not right.pose.origin.is_equal_approx(goal.origin):
			right.pose.origin = right.pose.origin.move_toward(goal.origin, speed / 90.0)
			await get_tree().physics_frame
		await wait(0.05)
		await right.go(0.15, right.touching(face + miss + Vector3.UP * 0.02))
		await wait(0.1)


func expect_presses(count: int) -> void:
	var counts := ["button_down", "pressed", "button_up"].map(told.count)
	gut.p("%d presses: %s" % [count, counts])
	assert_eq(counts, [count, count, count])


func test_each_press_is_one_signal_from_a_touch_to_a_slap():
	renew_rig(1, "finger")
	var panel = shape_on(StaticBody3D.new(), Shapes.box(Vector3(0.3, 0.05, 0.3)))
	place(panel, SPOT + Vector3.DOWN * 0.03)
	var button := add_button(SPOT)
	await press(tries(20), SPOT + FACE)
	expect_presses(tries(20))
	await wait(0.2)
	assert_eq(button.position, SPOT)


func test_a_lift_presses_nothing_and_its_button_works(
	kind = use_parameters(["AnimatableBody3D", "RigidBody3D", "Node3D"])
):
	renew_rig(2, "finger")
	var lift: Node3D = ClassDB.instantiate(kind)
	if kind != "Node3D":
		shape_on(lift, Shapes.box(Vector3(2.0, 0.1, 2.0)), Basis.IDENTITY, Vector3.UP * 0.5)
	place(lift, Vector3.ZERO, null, {mass = 500.0, gravity_scale = 0.0} if "mass" in lift else {})
	right.hand.get_parent().reparent(lift)
	var button := add_button(SPOT, lift)
	var motion := {time = 0.0, jolt = 30.0}
	rig.each_tick = func():
		motion.time += 1.0 / 90.0
		if lift is RigidBody3D:
			lift.linear_velocity = Vector3.UP * (1.0 + 0.5 * sin(motion.time * motion.jolt))
	var mover := get_tree().physics_frame
	var drive := func():
		if lift is not RigidBody3D:
			lift.position.y += (1.0 + 0.5 * sin(motion.time * motion.jolt)) / 90.0
	mover.connect(drive)
	await right.appear(right.touching(SPOT + Vector3(0.0, 0.03, 0.0)))
	await wait(1.0)
	assert_eq(told, [])
	assert_eq(button.position, SPOT)
	motion.jolt = 3.0
	await press(tries(10), SPOT + FACE)
	mover.disconnect(drive)
	assert_gt(lift.position.y, 5.0)
	expect_presses(tries(10))


func test_a_button_on_a_held_body_feels_only_the_finger():
	renew_rig(4)
	right.way = Way.curling(Limb.POINTING, Limb.POINTING)
	var remote := add_bar(SPOT, 0.3, 0.3)
	var button := add_button(Vector3(0.1, 0.02, 0.0), remote)
	await left.take(remote.transform.translated(Vector3.LEFT * 0.08))
	assert_eq(left.hand.get_held_body(), remote)
	for shake in 4:
		await left.shift(0.1, Vector3.UP * (0.2 if shake % 2 else -0.2))
	assert_eq(told, [])
	assert_eq(left.hand.get_held_body(), remote)
	await left.bring(0.2, remote, Transform3D(Basis.IDENTITY, SPOT))
	await press(tries(10), button.global_position + FACE)
	assert_eq(left.hand.get_held_body(), remote)
	expect_presses(tries(10))


func test_a_button_toggles_is_never_taken_and_can_be_disabled():
	var button := add_button(SPOT, null, {toggle_mode = true})
	await right.take(Transform3D(Basis.IDENTITY, SPOT + Vector3.UP * 0.02))
	assert_eq(rig.taken, [])
	renew_rig(1, "finger")
	button = add_button(SPOT, null, {toggle_mode = true})
	await right.appear(right.touching(SPOT + FACE + Vector3.UP * 0.02))
	await right.shift(0.2, Vector3.DOWN * 0.04)
	assert_eq(told, ["button_down", "toggled", "pressed"])
	assert_almost_eq(button.position.y, SPOT.y - 0.01, 0.0005)
	button.disabled = true
	await right.shift(0.2, Vector3.UP * 0.04)
	await right.shift(0.2, Vector3.DOWN * 0.04)
	assert_eq(button.position, SPOT)
	assert_true(button.button_pressed)
	button.button_pressed = false
	await wait(0.02)
	assert_eq(told.slice(3), ["button_up", "toggled"])


func test_a_button_gives_way_only_to_its_force(force = use_parameters([40.0, 80.0])):
	var button = shape_on(HandButton3D.new(), Shapes.box(Vector3(0.3, 0.3, 0.02)))
	place(button, Transform3D(FACING_UP, SPOT), null, {press_force = force})
	right.hand.strength = 60.0
	await right.appear(Transform3D(TangibleTestHand.PALM_DOWN, SPOT + Vector3(0.0, 0.06, 0.08)))
	await right.shift(0.8, Vector3.DOWN * 0.1)
	await wait(0.3)
	assert_eq(button.button_pressed, force < 60.0)


func test_a_weight_holds_a_plate_down_only_if_it_is_heavy_enough(
	mass = use_parameters([1.5, 2.5, 50.0])
):
	var plate = shape_on(HandButton3D.new(), Shapes.box(Vector3(0.4, 0.4, 0.04)))
	place(plate, Transform3D(FACING_UP, Vector3.UP * 0.01), null, {press_force = 20.0})
	var crate = shape_on(RigidBody3D.new(), Shapes.box(Vector3.ONE * 0.2))
	place(crate, Vector3.UP * 0.13, null, {mass = mass})
	await wait(2.5)
	assert_eq(plate.button_pressed, mass * 9.8 > 20.0)
	crate.free()
	await wait(0.3)
	expect_presses(int(mass * 9.8 > 20.0))


func test_a_thrown_ball_presses_a_button_and_an_impulse_swings_a_door():
	add_button(SPOT)
	var door := HandHinge3D.new()
	shape_on(door, Shapes.box(Vector3(0.8, 0.04, 1.0)), Basis.IDENTITY, Vector3.RIGHT * 0.4)
	place(
		door, Transform3D(FACING_UP, Vector3(2.0, 1.0, 0.0)), null, {mass = 6.0, resistance = 5.0}
	)
	await wait(0.1)
	var ball = shape_on(RigidBody3D.new(), Shapes.sphere(0.03))
	var throw := {mass = 0.06, linear_velocity = Vector3(1.0, -2.0, 0.0)}
	place(ball, SPOT + Vector3(-0.03, 0.1, 0.0), null, throw)
	door.apply_impulse(Vector3.FORWARD * 3.0, Vector3.RIGHT * 0.8)
	await wait(1.0)
	expect_presses(1)
	# (J r)² / 2 I, with I = m r² / 3, is spent against 5 N at r.
	assert_almost_eq(door.angle, pow(3.0 * 0.8, 2.0) / (2.0 * 1.28) / 4.0, 0.04)
	assert_eq(door.position, Vector3(2.0, 1.0, 0.0))


func test_a_slider_follows_the_hand_to_its_stops(kind = use_parameters(KINDS)):
	renew_rig(4, kind)
	var slider := add_slider()
	await right.take(slider.transform)
	var start := slider.value
	await right.shift(0.3, Vector3(0.1, 0.02, 0.0))
	assert_almost_eq(slider.value - start, 0.5, 0.02)
	await right.shift(0.3, Vector3.RIGHT * 0.2)
	assert_eq(slider.value, 1.0)
	assert_almost_eq(slider.position, SPOT + Vector3.RIGHT * 0.2, Vector3.ONE * 1e-5)
	assert_eq(right.hand.get_held_body(), slider)
	slider.spring_return = true
	slider.rest_value = 0.25
	await right.shift(0.2, Vector3.LEFT * 0.1)
	await right.let_go()
	await wait(0.5)
	assert_almost_eq(slider.value, 0.25, 1e-5)
	told.clear()
	await wait(0.2)
	assert_eq(told, [], "at rest it is quiet")


func test_a_drawer_takes_along_what_lies_in_it():
	var drawer := add_slider({length = 0.3})
	shape_on(drawer, Shapes.box(Vector3(0.3, 0.02, 0.2)), Basis.IDENTITY, Vector3(-0.3, 0.0, 0.0))
	var box = shape_on(RigidBody3D.new(), Shapes.box(Vector3.ONE * 0.05))
	place(box, SPOT + Vector3(-0.38, 0.035, 0.0))
	await wait(1.0)
	await right.take(drawer.transform)
	await right.shift(0.8, Vector3.RIGHT * 0.25)
	await wait(0.2)
	assert_gt(drawer.value, 0.75)
	assert_almost_eq(box.position - drawer.position, Vector3(-0.38, 0.035, 0.0), Vector3.ONE * 0.01)


func test_a_slide_on_a_held_gun_is_racked_and_springs_back(kind = use_parameters(KINDS)):
	renew_rig(5, kind)
	var gun := add_bar(SPOT, 1.0)
	var settings := {length = 0.04, spring_return = true, resistance = 20.0}
	var slide := add_slider(settings, gun, Vector3(0.16, 0.0, 0.0))
	await left.take(gun.transform)
	await left.bring(0.2, gun, Transform3D(Basis.IDENTITY, SPOT))
	await right.take(slide.global_transform)
	assert_eq([left.hand.get_held_body(), right.hand.get_held_body()], [gun, slide])
	await right.shift(0.2, Vector3.RIGHT * 0.06)
	assert_gt(slide.value, 0.98)
	await right.let_go()
	assert_eq(slide.value, 0.0)
	assert_eq(slide.position, Vector3(0.16, 0.0, 0.0))
	assert_eq(left.hand.get_held_body(), gun)
	assert_lt(gun.position.distance_to(SPOT), 0.005)


func test_a_valve_of_three_turns_is_worked_hand_over_hand(kind = use_parameters(KINDS)):
	var worst := 0.0
	for attempt in tries(1):
		renew_rig(6 + attempt, kind)
		var valve := add_valve({max_angle = 3.0 * TAU})
		var turned := 0.0
		for stroke in 7:
			var limb := left if stroke % 2 else right
			var other := right if stroke % 2 else left
			var side := -1.0 if other.hand.get_held_body() and _is_near(other, valve, 1.0) else 1.0
			await limb.take(_handle(valve, side))
			assert_eq(limb.hand.get_held_body(), valve, "stroke %d" % stroke)
			if other.is_shown:
				await other.let_go(Vector3.UP * 0.3)
			await limb.swing(0.6, SPOT, Vector3.UP, 0.9 * PI)
			turned += 0.9 * PI
			worst = maxf(worst, absf(valve.value - minf(turned / (3.0 * TAU), 1.0)))
		assert_eq(valve.value, 1.0)
	expect_at_most("a valve by %s, percent off" % kind, worst * 100.0, 2.0)


func test_a_dial_follows_and_rests_on_a_detent(kind = use_parameters(["pinch", "controller"])):
	var worst := 0.0
	for attempt in tries(2):
		renew_rig(attempt, kind)
		var dial := add_dial({max_angle = deg_to_rad(270.0), steps = 10, value = 1.0 / 9.0})
		await right.take(Transform3D(Basis.IDENTITY, SPOT), 0.025)
		assert_eq(right.hand.get_held_body(), dial)
		var start := dial.value
		await right.swing(0.6, SPOT, Vector3.UP, deg_to_rad(95.0))
		await wait(0.1)
		worst = maxf(worst, absf(dial.value - start - 95.0 / 270.0))
		await right.let_go()
		await wait(0.3)
		assert_almost_eq(dial.value, 4.0 / 9.0, 1e-5)
		assert_almost_eq(
			dial.basis.x, Vector3.RIGHT.rotated(Vector3.UP, TAU / 3.0), Vector3.ONE * 1e-4
		)
		assert_eq([dial.get_step(), told.count("step_changed")], [4, 3])
	expect_at_most("a dial by %s, percent off" % kind, worst * 100.0, 2.0)


func test_fingers_that_close_on_a_dial_leave_it_at_its_setting():
	var worst := 0.0
	for attempt in tries(6):
		renew_rig(attempt, "pinch")
		var dial := add_dial({max_angle = deg_to_rad(270.0), value = 0.5})
		await right.take(Transform3D(Basis.IDENTITY, SPOT), 0.025)
		assert_eq(right.hand.get_held_body(), dial)
		worst = maxf(worst, absf(dial.value - 0.5) * 270.0)
	expect_at_most("a dial that is taken, degrees turned", worst, 2.0)


func test_a_script_sets_a_control_and_a_saved_scene_keeps_its_travel():
	var scene: Node3D = place(Node3D.new(), SPOT)
	scene.scale = Vector3.ONE * 2.0
	var slider := add_slider({value = 0.5, length = 0.4}, scene, Vector3.ZERO)
	var lever: HandHinge3D = place(HandHinge3D.new(), Vector3.UP, scene, {min_angle = -PI / 2.0})
	assert_almost_eq(slider.global_position.x, 0.2, 1e-5)
	assert_eq([lever.value, lever.rotation.z], [0.5, 0.0])
	lever.value = 0.75
	await wait(0.02)
	assert_eq(told, ["value_changed"])
	for node in scene.get_children():
		node.owner = scene
	var packed := PackedScene.new()
	packed.pack(scene)
	scene.free()
	scene = packed.instantiate()
	rig.add_child(scene)
	await wait(0.1)
	assert_almost_eq(scene.get_child(0).global_position.x, 0.2, 1e-5)
	assert_almost_eq(scene.get_child(1).rotation.z, PI / 4.0, 1e-5)
	scene.get_child(0).value = 0.0
	scene.get_child(1).value = 0.0
	assert_almost_eq(scene.get_child(0).global_position.x, 0.0, 1e-5)
	assert_almost_eq(scene.get_child(1).rotation.z, -PI / 2.0, 1e-5)


func test_anything_may_be_freed_in_a_signal(doomed = use_parameters(["control", "hand"])):
	for signal_name in ["button_down", "pressed", "value_changed"]:
		var is_button: bool = signal_name != "value_changed"
		renew_rig(1, "finger" if is_button else "controller")
		var control: Node3D = add_button(SPOT) if is_button else add_slider()
		var end: Callable = control.queue_free if doomed == "control" else right.hand.free
		control.connect(signal_name, func(..._arguments): end.call(), CONNECT_ONE_SHOT)
		if is_button:
			await right.appear(right.touching(SPOT + FACE + Vector3.UP * 0.01))
		else:
			await right.take(control.transform)
		await right.shift(0.2, Vector3(0.01, -0.03, 0.0))
		await wait(0.3)
		assert_has(told, signal_name)
		assert_eq(told.count("button_down"), told.count("button_up"))


func _handle(valve: Node3D, side: float) -> Transform3D:
	var turn := Basis(Vector3.UP, valve.angle + (0.0 if side > 0.0 else PI))
	return Transform3D(turn, valve.to_global(Vector3.UP * 0.15 * side))


func _is_near(limb: Limb, valve: Node3D, side: float) -> bool:
	var palm := limb.hand.get_joint_transform(XRHandTracker.HAND_JOINT_PALM).origin
	return palm.distance_to(_handle(valve, side).origin) < 0.15
