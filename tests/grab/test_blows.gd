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
