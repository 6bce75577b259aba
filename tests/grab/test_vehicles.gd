extends "grab_case.gd"
## The rig rides a body that moves along -Z, and a hand works inside it.

const DASHBOARD := -0.6
const SPEED := 15.0

var car: PhysicsBody3D

var _speed := 0.0
var _steps := []
var _last_place := Vector3.ZERO


func _add_car(mount: String) -> void:
	if mount == "animatable":
		car = configure(AnimatableBody3D.new(), {sync_to_physics = false})
	else:
		car = configure(new_rigid(1000.0), {gravity_scale = 0.0, can_sleep = false})
		car.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	add_shape(car, Shapes.box(Vector3(1.0, 0.4, 0.4)), Vector3(0.0, 1.2, DASHBOARD - 0.2))
	add_child_autofree(car)
	if mount == "remote":
		car.add_child(configure(RemoteTransform3D.new(), {remote_path = origin.get_path()}))
	else:
		origin.reparent(car)
	_speed = 0.0
	_steps = []


## Calls [param step] with the fraction done, and [param measure] when each frame is drawn.
func _drive(time: float, step: Callable, measure := Callable()) -> void:
	var count := roundi(time / tick_time())
	for tick in count:
		if car is AnimatableBody3D:
			car.position.z -= _speed * tick_time()
		else:
			car.linear_velocity = Vector3.FORWARD * _speed
		step.call((tick + 1.0) / count)
		await get_tree().process_frame
		_steps.append(
			(origin.global_position - _last_place).distance_to(
				Vector3.FORWARD * SPEED * tick_time()
			)
		)
		_last_place = origin.global_position
		if measure.is_valid():
			measure.call()
		await get_tree().physics_frame


func _get_up_to_speed() -> void:
	await _drive(1.0, func(done): _speed = SPEED * done)
	await _drive(0.1, func(_done): pass)
	_steps.clear()


func _reach(time: float, by: Vector3, measure := Callable()) -> void:
	var from := arm.wrist
	var step := func(done): arm.wrist = from.translated(by * smoothstep(0.0, 1.0, done))
	await _drive(time, step, measure)


func test_a_palm_rests_on_the_dashboard(mount = use_parameters(["child", "remote"])):
	_add_car(mount)
	arm.use_flat_hand()
	arm.wrist = Transform3D(PALM_FORWARD, Vector3(0.0, 1.1, -0.45))
	await _get_up_to_speed()
	var depths := []
	var in_car := func(point): return car.to_local(point).z - DASHBOARD
	await _reach(0.6, Vector3.FORWARD * 0.25, func(): depths.append(depth(in_car)))
	await _reach(0.4, Vector3.BACK * 0.25)
	expect_between("15 m/s, %s, depth in the dashboard" % mount, depths.max(), -1.0, 2.0)
	expect_at_most("the same, jump of the view", _steps.max(), 0.5)


func test_a_lever_is_worked_at_speed(mount = use_parameters(["child", "animatable"])):
	_add_car(mount)
	arm.wrist = Transform3D(PALM_DOWN, Vector3(0.0, 1.2, -0.2))
	var place := seat()
	var lever: RigidBody3D = add_handle(RigidBody3D.new())
	lever.gravity_scale = 0.0
	lever.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	var slider := Generic6DOFJoint3D.new()
	configure(slider, {"linear_limit_x/lower_distance": -0.1, "linear_limit_x/upper_distance": 0.1})
	configure(slider, {position = place, node_a = car.get_path(), node_b = lever.get_path()})
	add_child_autofree(slider)
	await _get_up_to_speed()
	await _drive(0.4, func(done): arm.phase = minf(done * 1.3, 1.0))
	if not expect_held(lever, "at speed"):
		return
	var errors := []
	var measure := func():
		errors.append(maxf(absf(car.to_local(lever.global_position).z - place.z), error_of(WRIST)))
	await _reach(0.5, Vector3.RIGHT * 0.07, measure)
	expect_between("a lever at 15 m/s, %s, way" % mount, car.to_local(lever.position).x, 65.0, 75.0)
	expect_at_most("the same, error of the wrist and the track", errors.max(), 3.0)
	expect_at_most("the same, jump of the view", _steps.max(), 0.5)


func test_a_held_body_keeps_its_place_and_is_left_in_it():
	_add_car("child")
	var baton := add_baton(1.0)
	baton.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	if not await take(baton):
		return
	baton.gravity_scale = 0.0
	var place := car.to_local(baton.global_position)
	var errors := []
	var measure := func(): errors.append(car.to_local(baton.global_position).distance_to(place))
	await _get_up_to_speed()
	await _drive(0.2, func(_done): pass, measure)
	await _drive(0.3, func(done): arm.phase = 1.0 + minf(done * 2.0, 1.0), measure)
	expect_empty("with the fingers open")
	expect_at_most("held and let go at 15 m/s, error", errors.max(), 10.0)
