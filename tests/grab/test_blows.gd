extends "grab_case.gd"
## Fast meetings: of a held paddle and a ball, a palm and a light body, a ball and a palm.

const BLADE := Vector3(0.17, 0.0, 0.0)
const PADDLE_MASS := 0.17
const BALL_MASS := 0.0027
const BOUNCE := 0.9


func _add_floating_ball(radius: float, mass: float, place: Vector3) -> RigidBody3D:
	var ball := add_rigid(Shapes.sphere(radius), mass, place)
	ball.gravity_scale = 0.0
	ball.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	return ball


func test_a_paddle_hits_a_ball_once(
	row = use_parameters(pairs([1.5, 3.0, 8.0, 20.0], [false, true]))
):
	var speed: float = row[0]
	# GodotPhysics' continuous detection stops a fast ball beside a paddle that no hand holds, too.
	var is_continuous: bool = row[1] and (speed < 5.0 or not OS.has_feature("godot_physics"))
	var paddle := add_handle(new_rigid(PADDLE_MASS, BLADE)) as RigidBody3D
	add_shape(paddle, Shapes.box(Vector3(0.15, 0.15, 0.01)), BLADE)
	paddle.continuous_cd = is_continuous
	if not await take(paddle):
		return
	var swing := Vector3.FORWARD * speed
	await travel(0.3, Vector3.ZERO, swing)
	var errors := []
	for phase in 5:
		var ahead := Vector3.FORWARD * (0.03 + speed * (4.0 + phase / 5.0) * tick_time())
		var ball := _add_floating_ball(0.02, BALL_MASS, paddle.to_global(BLADE) + ahead)
		ball.continuous_cd = is_continuous
		ball.physics_material_override = configure(PhysicsMaterial.new(), {bounce = BOUNCE})
		await travel(0.1, swing, swing)
		var formula := speed * (1.0 + BOUNCE) * PADDLE_MASS / (PADDLE_MASS + BALL_MASS)
		errors.append(absf(-ball.linear_velocity.z / formula - 1.0))
		ball.free()
	expect_at_most("%s m/s, off the formula" % speed, 100.0 * errors.max(), 10.0, "%")


func test_a_slap_does_not_sink_into_a_light_body(
	row = use_parameters(pairs([1.5, 4.0], [0.005, 0.05]))
):
	add_table()
	arm.use_flat_hand()
	var depths := []
	for phase in 4:
		var top := Vector3(0.0, TOP + 0.02, 0.0)
		var height: float = row[0] * (0.1 + phase / 4.0 * tick_time())
		arm.wrist = wrist_for(INDEX_KNUCKLE, top + Vector3.UP * height, PALM_DOWN)
		renew_hand()
		var body := add_crate(Vector3(0.08, 0.02, 0.08), row[1], top + Vector3.DOWN * 0.01)
		await ticks(10)
		var blow: Vector3 = Vector3.DOWN * row[0]
		var measure := func(): depths.append(maxf(depth_in(body), depth_below(top.y) - 0.02))
		await travel(0.1 + 0.08 / row[0], blow, blow, measure)
		await seconds(0.15, measure)
		body.free()
	expect_at_most("%s m/s on %s kg, deepest" % row, depths.max(), 2.0)


func test_a_fast_ball_never_passes_through_the_palm(rate = use_parameters([60, 90])):
	arm.use_flat_hand()
	arm.wrist = Transform3D(PALM_FORWARD, arm.wrist.origin)
	await set_tick_rate(rate)
	await ticks(5)
	var passed := 0
	for phase in 12:
		var palm := wanted(PALM).origin
		var from := palm + Vector3.FORWARD * (1.0 + 20.0 * tick_time() * phase / 12.0)
		var ball := _add_floating_ball(0.035, 0.145, from)
		ball.linear_velocity = Vector3.BACK * 20.0
		await seconds(0.1)
		passed += int(ball.linear_velocity.z > 10.0)
		ball.free()
		await seconds(0.2)
	assert_eq(passed, 0, "of 12 balls at 20 m/s")
