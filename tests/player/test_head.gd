extends "player_case.gd"
## The head goes where the body cannot. The body stays out, and the view is never pushed.

const FACE := -0.5


func _add_wall(thickness: float, kind := "box") -> Node3D:
	var size := Vector3(4.0, 3.0, thickness)
	var place := Vector3(0.0, 1.5, FACE - thickness / 2.0)
	if kind == "mesh":
		var mesh: BoxMesh = configure(BoxMesh.new(), {size = size})
		return add_body(StaticBody3D.new(), mesh.create_trimesh_shape(), place)
	if kind == "door":
		return configure(add_crate(size, 20.0, place), {gravity_scale = 0.0})
	return add_box(size, place)


func test_a_head_that_passes_a_wall_sees_black_until_it_is_back(
	wall = use_parameters([[0.2, "box"], [0.01, "box"], [0.2, "mesh"], [0.04, "door"]])
):
	_add_wall(wall[0], wall[1])
	var shifts := []
	var fronts := []
	var wrong := []
	var meter := view_meter(shifts)
	var watch := func():
		meter.call()
		fronts.append(FACE - capsule().global_position.z + capsule().shape.radius)
		var gap := player.camera.global_position.z - FACE
		if (gap < 0.03 and cover(&"darkness") < 1.0) or (gap > 0.3 and cover(&"darkness") > 0.0):
			wrong.append(gap)
	await move_head(1.2, Vector3(0.3, 0.0, -1.5), watch)
	assert_true(player.is_view_blocked(), "is_view_blocked() beyond the wall")
	assert_false(player.rays[RIGHT].use_raycaster, "a ray beyond the wall")
	await move_head(1.2, Vector3(0.0, 0.0, 1.5), watch)
	assert_true(player.rays[RIGHT].use_raycaster, "a ray that is back")
	assert_eq(wrong, [], "distances from the wall at which the view was wrong")
	expect_between("through %s, the body in the wall" % [wall], fronts.max(), -20.0, 3.0)
	expect_at_most("the same, shift of the view", shifts.max(), 2.0)


func test_standing_up_below_a_ceiling_moves_nobody(
	ceiling = use_parameters([[1.2, 0.3], [0.95, 0.02], [0.95, 3.0]])
):
	await move_head(0.3, Vector3.DOWN * 0.8)
	add_box(Vector3(4.0, ceiling[1], 4.0), Vector3.UP * (ceiling[0] + ceiling[1] / 2.0))
	var shifts := []
	var meter := view_meter(shifts)
	await move_head(0.4, Vector3.UP * 0.9, meter)
	assert_eq(cover(&"darkness"), 1.0, "darkness while standing")
	await move_head(0.4, Vector3.DOWN * 0.9, meter)
	await seconds(0.2, meter)
	assert_eq(cover(&"darkness"), 0.0, "darkness while crouching")
	expect_at_most("a ceiling of %s, shift of the view" % [ceiling], shifts.max(), 2.0)


func test_being_placed_below_a_low_ceiling_moves_nobody():
	add_box(Vector3(2.0, 0.5, 2.0), Vector3(5.0, 1.45, 0.0))
	player.place_at(Transform3D(Basis.IDENTITY, Vector3.RIGHT * 5.0))
	await seconds(0.3)
	expect_at_most("placed below 1.2 m, error", feet().distance_to(Vector3.RIGHT * 5.0), 3.0)
	assert_true(player.is_view_blocked())


func test_leaning_low_over_a_table_hides_nothing():
	add_box(Vector3(2.0, 0.9, 1.5), Vector3(0.0, 0.45, -1.05))
	var darkness := []
	await move_head(0.8, Vector3(0.0, -0.58, -0.9), func(): darkness.append(cover(&"darkness")))
	assert_eq(darkness.max(), 0.0)


func test_leaning_over_a_drop_is_no_fall_but_walking_on_is():
	ground.position.z = 19.8
	var shifts := []
	await move_head(0.6, Vector3.FORWARD * 0.7, view_meter(shifts))
	await seconds(0.3, view_meter(shifts))
	expect_at_most("leaning 0.5 m over a drop, shift of the view", shifts.max(), 2.0)
	await move_head(0.4, Vector3.FORWARD * 0.4)
	await seconds(0.4)
	assert_lt(feet().y, -0.3)


func test_recentering_leaves_the_head_where_it_was(wall = use_parameters([true, false])):
	await move_head(1.0, Vector3.BACK * 1.3)
	if wall:
		_add_wall(0.2).position.z += 1.3
	var head := player.camera.global_position
	track_head(EYES)
	await seconds(0.3)
	expect_at_most("recentering, shift", player.camera.global_position.distance_to(head), 2.0)
	assert_false(player.is_view_blocked())


func test_a_head_that_is_first_tracked_beyond_a_wall_starts_at_the_body():
	_add_wall(0.2)
	track_head(EYES + Vector3.FORWARD * 1.2)
	await seconds(0.3)
	expect_at_most("first tracked beyond a wall, error", feet().length(), 2.0)


func test_a_ball_that_passes_the_player_neither_blinds_nor_shoves(
	height = use_parameters([1.0, 1.6])
):
	var ball := add_rigid(Shapes.sphere(0.1), 1.0, Vector3(0.05, height, -0.5))
	configure(ball, {gravity_scale = 0.0, linear_velocity = Vector3.BACK * 1.5})
	var shifts := []
	var darkness := []
	var meter := view_meter(shifts)
	await seconds(0.8, func(): darkness.append([meter.call(), cover(&"darkness")][1]))
	assert_gt(ball.position.z, 0.4, "the scene: the ball has passed")
	assert_eq(darkness.max(), 0.0)
	expect_at_most("a ball at %.1f m, shift of the view" % height, shifts.max(), 2.0)
	assert_eq(player.get_collision_exceptions(), [] as Array[PhysicsBody3D])


func test_a_helmet_neither_blinds_nor_shoves():
	var helmet := StaticBody3D.new()
	add_shape(helmet, Shapes.sphere(0.14), Vector3(0.0, 0.02, 0.02))
	player.camera.add_child(helmet)
	var shifts := []
	await move_head(0.5, Vector3(0.3, -0.2, 0.0), view_meter(shifts))
	assert_eq(cover(&"darkness"), 0.0)
	expect_at_most("a helmet, shift of the view", shifts.max(), 2.0)
	helmet.reparent(self)
	assert_eq(player.get_collision_exceptions(), [] as Array[PhysicsBody3D])
	helmet.free()
