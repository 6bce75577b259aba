extends "res://tests/support/hand_case.gd"
## Piles, fine meshes and large levels get only a share of the solver's work, which must not show.

const Ground := preload("res://bench/ground.gd")

const CUBE := 0.04
const SPOT := Vector3(0.0, TOP, 0.0)


func test_a_fingertip_rests_on_a_pile_of_which_few_cubes_are_solved():
	# Under GodotPhysics, columns of such cubes fall over by themselves.
	var is_flat := OS.has_feature("godot_physics")
	var cubes := _add_pile(Vector3i(15, 1, 15) if is_flat else Vector3i(9, 3, 9))
	await seconds(0.3)
	var top: float = cubes[-1].position.y + CUBE / 2.0
	var tip := Vector3(0.0, top + 0.028, 0.0)
	var pointing := wrist_for(INDEX_TIP, tip, FINGERS_DOWN, POINT)
	await start(pointing, POINT)
	await move(0.3, pointing.translated(Vector3.DOWN * 0.025), POINT)
	var depths := []
	var top_layer := cubes.filter(func(cube): return cube.position.y > top - CUBE)
	await seconds(0.3, func(): depths.append(top_layer.map(depth_in).max()))
	expect_between("deepest", depths.max(), -1.0, 2.0)
	expect_at_most("cubes near", _monitor("nearby_bodies"), cubes.size() / 3.0, "")
	expect_between("cubes solved", _monitor("solved_bodies"), 1.0, 12.0, "")


func test_a_row_of_books_that_is_longer_than_the_budget_gives_way():
	add_table()
	var books := []
	for i in 20:
		var center := SPOT + Vector3(0.021 * i - 0.2, 0.05, 0.0)
		books.append(add_crate(Vector3(0.02, 0.1, 0.1), 0.02, center))
		books[-1].lock_rotation = true
	var fist := Transform3D(
		Basis(Vector3.UP, -PI / 2.0) * PALM_DOWN, SPOT + Vector3(-0.36, 0.07, 0)
	)
	# Fingers that close beside a book would reach for it.
	hand.grab_reach = 0.0
	await start(fist, FIST)
	await seconds(0.2)
	var knuckles := range(JOINT_COUNT).map(
		func(j): return wanted(j).origin.x + hand.get_joint_radius(j)
	)
	var from: float = books[-1].position.x
	var speeds := []
	var measure := func():
		speeds.append(books.map(func(b): return b.linear_velocity.length()).max())
	await move(1.0, fist.translated(Vector3.RIGHT * 0.15), FIST, 0.0, measure)
	await seconds(0.4, measure)
	# The gaps between the books take 19 mm.
	var way: float = knuckles.max() + 0.15 + 0.21 - 0.019
	# GodotPhysics lets each book sink into the next, so there the fist tells whether they gave way.
	if OS.has_feature("godot_physics"):
		expect_at_most("the fist, behind its ghost", error_of(WRIST), 20.0)
	else:
		var last_way: float = books[-1].position.x - from
		expect_between("the last one's way, less the fist's", last_way - way, -20, 20)
	expect_at_most("fastest", speeds.max(), 1.0, "m/s")


func test_a_fine_mesh_stops_the_hand_and_lets_it_slide(ripple = use_parameters([0.0, 0.002])):
	var height := func(x, z): return ripple * sin(50.0 * x) * cos(40.0 * z)
	var body := _add_mesh(Ground.faces(120, 120, 0.003, height))
	body.physics_material_override = configure(PhysicsMaterial.new(), {friction = 0.1})
	var above := wrist_above(SPOT + Vector3(-0.04, 0.03, 0.0), PALM_DOWN)
	await start(above)
	var depths := []
	var gap := func(at): return at.y - TOP - height.call(at.x, at.z)
	var measure := func(): depths.append(depth(gap))
	await move(0.2, above.translated(Vector3.DOWN * 0.05), OPEN, 0.0, measure)
	await move(0.3, above.translated(Vector3(0.08, -0.05, 0.0)), OPEN, 0.0, measure)
	expect_between("deepest", depths.max(), -0.5, 1.0)
	expect_at_most("behind its ghost", absf(solved(WRIST).x - wanted(WRIST).origin.x), 12.0)
	expect_at_most("contacts", _monitor("contacts"), 60.0, "")


func test_a_low_wall_of_a_fine_mesh_stops_a_fast_finger():
	var wall := func(x, _z): return 0.03 if absf(x - 0.06) < 0.004 else 0.0
	_add_mesh(Ground.faces(100, 60, 0.003, wall))
	var before := wrist_for(INDEX_TIP, SPOT + Vector3(-0.08, 0.006, 0.0), FINGERS_DOWN, POINT)
	await start(before.translated(Vector3.UP * 0.02), POINT)
	await move(0.1, before, POINT)
	var ways := []
	var measure := func():
		if solved(INDEX_TIP).y < TOP + 0.025:
			ways.append(solved(INDEX_TIP).x + hand.get_joint_radius(INDEX_TIP))
	await move(0.08, before.translated(Vector3.RIGHT * 0.15), POINT, 0.0, measure)
	await ticks(5, measure)
	# The wall's foot is at 54 mm, and its top begins at 57 mm. The finger leans on that.
	expect_between("the fingertip's front", ways.max(), 45.0, 58.5)


func test_a_block_that_is_pressed_on_a_fine_mesh_stays_on_it():
	_add_mesh(Ground.faces(100, 100, 0.003, func(_x, _z): return 0.0))
	var block := add_crate(Vector3(0.1, 0.03, 0.12), 0.3, SPOT + Vector3.UP * 0.015)
	var above := wrist_for(PALM, SPOT + Vector3.UP * 0.09, PALM_DOWN)
	await start(above)
	await move(0.3, above.translated(Vector3.DOWN * 0.08))
	await seconds(0.3)
	expect_at_most("the block's depth", TOP + 0.015 - block.position.y, 1.0)
	expect_between("the hand's depth", depth_in(block), -8.0, 1.5)
	expect_at_most("contacts", _monitor("contacts"), 60.0, "")


## The level takes far longer to build than these ticks do.
func test_a_large_level_stops_the_hand_from_its_first_tick():
	var above := wrist_above(SPOT + Vector3.UP * 0.005, PALM_DOWN)
	await start(above)
	_add_mesh(Ground.faces(300, 200, 0.1, func(_x, _z): return 0.0))
	var depths := []
	var measure := func(): depths.append(depth_below(TOP))
	await move(0.03, above.translated(Vector3.DOWN * 0.02), OPEN, 0.0, measure)
	await move(0.4, above.translated(Vector3(1.0, -0.02, 0.0)), OPEN, 0.0, measure)
	OS.delay_msec(300)
	await ticks(10, measure)
	expect_between("deepest", depths.max(), -0.5, 1.5)
	expect_between("at the end", depths[-1], -0.5, 1.5)


func test_a_hand_is_not_put_inside_a_large_closed_mesh():
	await start(Transform3D(PALM_DOWN, SPOT + Vector3.UP * 0.08))
	var box := Shapes.triangle_box(Vector3(1.0, 0.4, 1.0), 60)
	add_body(StaticBody3D.new(), box, SPOT + Vector3.DOWN * 0.2)
	await ticks(1)
	source.pose(Transform3D(PALM_DOWN, SPOT + Vector3.DOWN * 0.12))
	hand.snap_to_ghost()
	await ticks(3)
	expect_at_most("depth", depth_below(TOP), 1.5)


func test_the_monitors_show_work_only_in_contact():
	add_table()
	var above := wrist_above(SPOT + Vector3.UP * 0.1, PALM_DOWN)
	await start(above)
	var all := ["solved_bodies", "contacts", "bone_substeps", "contact_substeps"]
	assert_eq(all.map(_monitor), [0.0, 0.0, 0.0, 0.0])
	add_crate(Vector3(0.2, 0.03, 0.3), 0.5, SPOT + Vector3.UP * 0.015)
	await move(0.3, above.translated(Vector3.DOWN * 0.1))
	assert_eq(_monitor("solved_bodies"), 1.0)
	assert_gt(_monitor("contacts"), 1.0, "the hand on the book, and that on the table")
	assert_gt(_monitor("contact_substeps"), _monitor("contacts"))
	assert_gt(_monitor("last_tick_ms"), 0.0)


func test_a_hand_on_a_table_is_as_still_while_another_crushes_a_book():
	add_table()
	var above := wrist_above(SPOT + Vector3.UP * 0.03, PALM_DOWN)
	await start(above)
	await move(0.3, above.translated(Vector3.DOWN * 0.2))
	await seconds(0.5)
	var alone: float = _monitor("bone_substeps")

	var away := SPOT + Vector3.RIGHT * 5.0
	add_box(Vector3.ONE, away + Vector3.DOWN * 0.5)
	add_crate(Vector3(0.2, 0.03, 0.3), 0.5, away + Vector3.UP * 0.015)
	var theirs := add_source(TangibleTestHand.HAND_LEFT)
	add_hand(TangibleTestHand.HAND_LEFT)
	theirs.pose(Transform3D(PALM_DOWN, away + Vector3(0.0, 0.12, 0.08)))
	var depths := []
	theirs.glide(0.1, Transform3D(PALM_DOWN, away + Vector3(0.0, -0.05, 0.08)))
	await seconds(0.6, func(): depths.append(depth_below(TOP)))
	expect_between("deepest", depths.max(), -0.5, 1.0)
	expect_at_most("jitter", await jitter(), 0.1)

	var together: float = _monitor("bone_substeps")
	hand.enabled = false
	await ticks(2)
	expect_at_most("work over each alone", together / (alone + _monitor("bone_substeps")), 1.2, "")


func _monitor(monitor: String) -> float:
	return Performance.get_custom_monitor("tangible/" + monitor)


func _add_mesh(faces: PackedVector3Array) -> StaticBody3D:
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	return add_body(StaticBody3D.new(), shape, SPOT)


func _add_pile(size: Vector3i) -> Array:
	add_table()
	var cubes := []
	for y in size.y:
		for cell in pairs(range(size.x), range(size.z)):
			var across := (
				(Vector3(cell[0], 0, cell[1]) - Vector3(size.x - 1, 0, size.z - 1) / 2) * 0.044
			)
			cubes.append(
				add_crate(Vector3.ONE * CUBE, 0.03, SPOT + across + Vector3.UP * (y + 0.5) * CUBE)
			)
	return cubes
