extends "res://tests/manipulation/manipulation_case.gd"
## Physics bodies as targets.

const TICK := 1.0 / 90.0

var body: RigidBody3D


func before_each():
	super()
	body = boxed(RigidBody3D.new(), START)
	manipulate(body)


func test_a_held_body_follows_without_sagging(mass = use_parameters([0.05, 1.0, 500.0])):
	body.mass = mass
	body.linear_damp = 3.0
	body.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	body.center_of_mass = Vector3(0.03, 0, 0.01)
	var from := at(START + Vector3.UP * 0.05)
	var to := at(START + Vector3(0.3, 0.2, 0), turn(Vector3.ONE, 100))
	manipulator.begin_grab(0, from)
	manipulator.update_grab(0, to)
	await ticks(15)
	assert_placed(to * from.affine_inverse() * start, "", 0.1)


func test_a_body_stops_at_a_wall_and_rests_when_let_go(
	case = use_parameters([[0.5, 0], [10.0, 0], [200.0, 0], [2.0, 40]])
):
	body.gravity_scale = 0.0
	var face := START.x + 0.3
	boxed(StaticBody3D.new(), Vector3(face + 0.01, START.y, START.z), Vector3(0.02, 4, 4))
	manipulator.begin_grab(0, at(START))
	var deepest := -INF
	for tick in 120:
		var travel: float = minf(case[0] * tick * TICK, 2.0)
		var tilt := turn(Vector3(0, 1, 1), case[1] * minf(tick / 60.0, 1.0))
		manipulator.update_grab(0, at(START + Vector3.RIGHT * travel, tilt))
		await ticks()
		var extent := body.basis.x.abs().x + body.basis.y.abs().x + body.basis.z.abs().x
		deepest = maxf(deepest, body.position.x + 0.05 * extent - face)
	assert_between(deepest, -0.002, 0.005)
	var held := body.position
	manipulator.end_grab(0)
	assert_lt(body.linear_velocity.length(), 0.05)
	await ticks(30)
	assert_lt(body.position.distance_to(held), 0.02)
	assert_lt(body.angular_velocity.length(), 0.5)


func test_a_body_slides_along_a_floor_that_it_is_pressed_on():
	boxed(StaticBody3D.new(), START + Vector3.DOWN * 0.1, Vector3(4, 0.1, 4))
	manipulator.begin_grab(0, at(START))
	await _sweep(Vector3(0.5, -0.3, 0), 90)
	await ticks(5)
	assert_lt(body.position.distance_to(START + Vector3.RIGHT * 0.5), 0.005)
	assert_lt(degrees_between(body.basis, Basis.IDENTITY), 1.0)


func test_a_held_body_pushes_a_loose_one():
	boxed(StaticBody3D.new(), START + Vector3.DOWN * 0.11, Vector3(4, 0.1, 4))
	var loose := boxed(RigidBody3D.new(), START + Vector3(0.2, -0.01, 0))
	loose.mass = 0.3
	manipulator.begin_grab(0, at(START))
	await _sweep(Vector3.RIGHT * 0.5, 90)
	assert_almost_eq(body.position.x, START.x + 0.5, 0.02)
	assert_between(loose.position.x - body.position.x, 0.09, 0.15)


func test_a_throw_keeps_the_chosen_velocities(flags = use_parameters([0, 1, 2, 3])):
	manipulator.release_behavior = flags
	manipulator.smoothing = 100.0
	manipulator.begin_grab(0, at(START))
	await _sweep(Vector3(2, 1, 0), 60, 3.0)
	manipulator.end_grab(0)
	var linear := Vector3(2, 1, 0) * signi(flags & GenericManipulator.KEEP_LINEAR_VELOCITY)
	var angular := Vector3.UP * 3.0 * signi(flags & GenericManipulator.KEEP_ANGULAR_VELOCITY)
	assert_almost_eq(body.linear_velocity, linear, Vector3.ONE * 0.02)
	assert_almost_eq(body.angular_velocity, angular, Vector3.ONE * 0.03)
	# The node shows a step's result one tick later.
	await ticks(10)
	assert_almost_eq(body.linear_velocity.y, linear.y - 0.98, 0.05, "it falls again")


func test_a_body_that_snaps_free_is_not_flung():
	var wall := boxed(StaticBody3D.new(), START + Vector3.RIGHT * 0.2)
	manipulator.begin_grab(0, at(START))
	await _sweep(Vector3.RIGHT * 2.0, 60)
	await ticks(40)
	wall.free()
	await ticks(4)
	manipulator.end_grab(0)
	assert_lt(body.linear_velocity.length(), 0.01)


func test_scaling_resizes_a_body_s_shapes_and_no_others(kind = use_parameters(range(5))):
	var shape := _shape_10_cm_high(kind)
	var collider: CollisionShape3D = body.get_node("Collider")
	collider.shape = shape
	collider.position.y = 0.02
	body.lock_rotation = true
	var twin: RigidBody3D = body.duplicate()
	twin.position.x += 1.0
	world.add_child(twin)
	grab_both(START + Vector3.LEFT * 0.1, START + Vector3.RIGHT * 0.1)
	for step in range(1, 11):
		var half := Vector3.RIGHT * (0.1 + 0.015 * step)
		await move_both(START - half, START + half)
	manipulator.force_end_grab()
	boxed(StaticBody3D.new(), START + Vector3.DOWN * 0.12, Vector3(4, 0.1, 4))
	await ticks(60)
	assert_same(twin.get_node("Collider").shape, shape)
	assert_almost_eq(manipulator.get_target_scale().x, 2.0, 1e-3)
	assert_almost_eq(body.get_node("Mesh").global_basis.x.length(), 2.0, 1e-3)
	assert_almost_eq(_top(body) - body.position.y, 0.14, 1e-3)
	assert_almost_eq(_top(twin) - twin.position.y, 0.07, 1e-3)
	assert_almost_eq(body.position.y, START.y - 0.07 + 0.06, 0.011, "it rests on its new size")


func test_a_resized_body_has_the_inertia_of_its_size_and_keeps_its_limit():
	await ticks(2)
	var state := PhysicsServer3D.body_get_direct_state(body.get_rid())
	var before := state.inverse_inertia.x
	for grab in 2:
		grab_both(START, START + Vector3.RIGHT * 0.2)
		await move_both(START, START + Vector3.RIGHT * 0.36)
		manipulator.force_end_grab()
	await ticks(2)
	state = PhysicsServer3D.body_get_direct_state(body.get_rid())
	assert_almost_eq(before / state.inverse_inertia.x, 4.0, 0.01)


func test_bodies_that_are_not_simulated_are_placed(kind = use_parameters(range(4))):
	var node: CollisionObject3D = (
		[RigidBody3D, StaticBody3D, AnimatableBody3D, CharacterBody3D][kind].new()
	)
	node.set("freeze", true)
	var center := START + Vector3.BACK
	manipulate(boxed(node, center))
	await ticks(2)
	grab_both(center + Vector3.LEFT * 0.1, center + Vector3.RIGHT * 0.1)
	await move_both(center + Vector3(-0.15, 0.3, 0), center + Vector3(0.15, 0.3, 0))
	await ticks(3)
	manipulator.force_end_grab()
	await ticks(3)
	assert_almost_eq(_top(node), START.y + 0.3 + 0.075, 1e-3)
	assert_almost_eq(node.get_node("Mesh").global_basis.x.length(), 1.5, 1e-3)


func test_a_body_below_the_target_comes_along(
	type = use_parameters(["StaticBody3D", "AnimatableBody3D"])
):
	var center := START + Vector3.BACK
	var child := boxed(ClassDB.instantiate(type), center)
	manipulate(Node3D.new())
	child.reparent(target)
	manipulator.begin_grab(0, at(START))
	await _sweep(Vector3.UP, 27)
	manipulator.end_grab(0)
	await ticks(3)
	assert_almost_eq(child.position, center, Vector3.ONE * 1e-4)
	assert_almost_eq(_top(child), center.y + 0.3 + 0.05, 1e-3)


func _sweep(velocity: Vector3, count: int, spin := 0.0) -> void:
	for tick in range(1, count + 1):
		var time := tick * TICK
		manipulator.update_grab(0, at(START + velocity * time, Basis(Vector3.UP, spin * time)))
		await ticks()


## The height at which a ray from above meets the node.
func _top(node: Node3D) -> float:
	var center := node.global_position
	var ray := PhysicsRayQueryParameters3D.create(center + Vector3.UP, center)
	return world.get_world_3d().direct_space_state.intersect_ray(ray).position.y


func _shape_10_cm_high(kind: int) -> Shape3D:
	var cube := BoxMesh.new()
	cube.size = Vector3.ONE * 0.1
	var shapes := [BoxShape3D, SphereShape3D, CapsuleShape3D, CylinderShape3D]
	var shape: Shape3D = shapes[kind].new() if kind < 4 else cube.create_convex_shape()
	shape.set("size", cube.size)
	shape.set("radius", 0.05 if shape is SphereShape3D else 0.04)
	shape.set("height", 0.1)
	return shape


func test_constraints_hold_against_obstacles(
	case = use_parameters([["wall", 6], ["post", 6], ["wall", 2]])
):
	body.gravity_scale = 0.0
	var is_wall: bool = case[0] == "wall"
	var size := Vector3(2.0, 1.0, 0.05) if is_wall else Vector3(0.04, 1.0, 0.04)
	var obstacle := boxed(StaticBody3D.new(), START + Vector3(0.5, 0.0, 0.045), size)
	obstacle.rotation = Vector3(0.3, PI / 6.0, 0.0) * float(is_wall)
	constrain(MoveAxisConstraint.new(), {locked_axes = case[1]})
	constrain(FixedRotationToWorldConstraint.new())
	await ticks()
	manipulator.begin_grab(0, at(START))
	var locked := Vector3(0.0, 1.0, 1.0 if case[1] == 6 else 0.0)
	var strays := []
	var turns := []
	for tick in 150:
		manipulator.update_grab(0, at(START + Vector3(0.8, 0.1, 0.0) * minf(tick / 100.0, 1.0)))
		await ticks()
		strays.append(((body.position - START) * locked).length())
		turns.append(degrees_between(body.basis, start.basis))
	gut.p("%s: %.1f mm off, turned by %.1f deg" % [case, 1000.0 * strays.max(), turns.max()])
	assert_lt(strays.max(), 0.01)
	assert_lt(turns.max(), 2.0)
	manipulator.end_grab(0)
	await ticks(2)
	var inverse := PhysicsServer3D.body_get_direct_state(body.get_rid()).inverse_inertia
	assert_almost_eq(1.0 / inverse.x, 0.1 * 0.1 / 6.0, 1e-4, "it has its own inertia again")
	if case[1] == 2:
		assert_lt(body.position.z, START.z - 0.1, "it slides along the wall, within its plane")
