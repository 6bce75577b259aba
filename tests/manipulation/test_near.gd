extends "res://tests/manipulation/hands_case.gd"
## Near grabs, from the tracker to the object.

const SHIFT := Vector3(0.15, 0.1, -0.1)


func test_a_pinch_carries_an_object(scale = use_parameters([1.0, 0.5, 2.0])):
	origin.transform = at(Vector3(1, 0, 2), turn(Vector3.UP, 70))
	origin.world_scale = scale
	manipulate(boxed(StaticBody3D.new(), NEAR))
	var hand := add_hand()
	# Outside the box, but within reach of a hand of this size.
	var edge: Vector3 = NEAR + Vector3.UP * (0.05 + 0.02 * scale)
	await pinch_at(hand, edge)
	await carry_to(hand, edge + SHIFT)
	await hold(hand, edge + SHIFT)
	await hold(hand, edge)
	assert_placed(start.translated(SHIFT))
	assert_ended_once()


func test_a_grasp_carries_an_object_but_a_passing_fist_does_not():
	manipulate(boxed(StaticBody3D.new(), NEAR))
	var hand := add_hand()
	await hold(hand, NEAR + Vector3.BACK * 0.3, 0.0, FIST)
	await hand.glide(0.5, wrist_for(hand, NEAR), FIST)
	assert_eq(counts.manipulation_started, 0)
	await hold(hand, NEAR)
	await hold(hand, NEAR, 0.0, FIST)
	await hold(hand, NEAR + SHIFT, 0.0, FIST)
	assert_placed(start.translated(SHIFT))


func test_a_controller_grabs_with_either_button(buttons = use_parameters([[1, 0], [0, 1]])):
	manipulate(boxed(StaticBody3D.new(), NEAR))
	var hand := add_hand()
	for step in [[NEAR, 0.0], [NEAR, 1.0], [NEAR + SHIFT, 0.5], [NEAR + SHIFT, 0.0], [NEAR, 0.0]]:
		hand.use_controller(at(step[0]), buttons[0] * step[1], buttons[1] * step[1])
		await ticks(10)
	assert_placed(start.translated(SHIFT))
	assert_ended_once()


func test_two_hands_scale_an_object():
	manipulate(boxed(StaticBody3D.new(), NEAR, Vector3.ONE * 0.2))
	var hands := [add_hand(["HandRaycaster"], LEFT), add_hand()]
	for side in 2:
		await pinch_at(hands[side], NEAR + Vector3.RIGHT * (side - 0.5) * 0.2)
	for side in 2:
		await carry_to(hands[side], NEAR + Vector3.RIGHT * (side - 0.5) * 0.3)
	assert_placed(at(NEAR, Basis.IDENTITY * 1.5))


func test_an_object_travels_with_the_player_without_lag():
	manipulate(boxed(StaticBody3D.new(), NEAR))
	manipulator.smoothing = 100.0
	await pinch_at(add_hand(), NEAR)
	for tick in 20:
		origin.transform *= at(Vector3.FORWARD * 0.03, turn(Vector3.UP, 1))
		await ticks()
	assert_placed(origin.transform * start)


func test_a_body_in_two_hands_comes_along_through_a_wall_on_a_teleport():
	manipulate(boxed(RigidBody3D.new(), NEAR, Vector3.ONE * 0.2))
	target.gravity_scale = 0.0
	manipulator.smoothing = 100.0
	boxed(StaticBody3D.new(), Vector3(2, 0, 0), Vector3(0.1, 10, 10))
	for side in 2:
		await pinch_at(add_hand(["HandRaycaster"], side), NEAR + Vector3.RIGHT * (side - 0.5) * 0.2)
	origin.transform = at(Vector3(5, 0, 0), turn(Vector3.UP, 180))
	await ticks(2)
	assert_placed(origin.transform * start)
	manipulator.force_end_grab()
	assert_lt(target.linear_velocity.length(), 0.01)


func test_a_waiting_hand_takes_over_a_one_handed_object():
	manipulate(boxed(StaticBody3D.new(), NEAR))
	manipulator.hand_modes = GenericManipulator.ONE_HANDED
	var hands := [add_hand(["HandRaycaster"], LEFT), add_hand()]
	for hand in hands:
		await pinch_at(hand, NEAR)
	await ticks(30)
	await hold(hands[LEFT], NEAR)
	await carry_to(hands[RIGHT], NEAR + SHIFT)
	assert_placed(start.translated(SHIFT))


func test_a_recorded_pinch_picks_up_and_carries_an_object():
	var clip := TestData.path("recordings/leap_right_pinch.json")
	if clip.is_empty():
		return pending(TestData.MISSING)
	var hand := add_hand()
	hand.freeze(clip, 1.2)
	var offset := at(NEAR - pinch_point(hand))
	manipulate(boxed(StaticBody3D.new(), NEAR, Vector3.ONE * 0.03))
	# The recorded hand barely moves, so it is lifted by 30 cm while it pinches, and again after.
	for tick in 210:
		var time := tick / 90.0
		var lift := clampf(time - 1.0, 0.0, 0.3) + clampf(time - 2.0, 0.0, 0.3)
		hand.freeze(clip, time, offset.translated(Vector3.UP * lift))
		await ticks()
		if tick == 135:
			assert_lt(target.position.distance_to(pinch_point(hand)), 0.01)
	assert_lt(target.position.distance_to(NEAR + Vector3.UP * 0.3), 0.015)
	assert_ended_once()


func test_recorded_grasps_take_the_object_once_each():
	var clip := TestData.path("recordings/leap_right_grab.json")
	if clip.is_empty():
		return pending(TestData.MISSING)
	var hand := add_hand()
	hand.freeze(clip, 0.8)
	manipulate(boxed(StaticBody3D.new(), pinch_point(hand), Vector3.ONE * 0.2))
	await hand.play(clip)
	await ticks(10)
	assert_eq([counts.manipulation_started, counts.manipulation_ended], [2, 2])


func test_every_kind_of_collider_can_be_grabbed(
	kind = use_parameters(["csg", "trimesh", "convex", "area"])
):
	var node: Node3D = CSGBox3D.new() if kind == "csg" else _procedural_cube(kind)
	node.set("size", Vector3.ONE * 0.3)
	node.set("use_collision", true)
	node.position = NEAR
	manipulate(node)
	var hand := add_hand()
	# Outside it, on its edge, and at its center.
	for case in [[0.22, 0], [0.15, 1], [0.0, 1]]:
		await pinch_at(hand, NEAR + Vector3(0, 1, 1) * case[0])
		assert_eq(manipulator.get_grab_count(), case[1], str(case))


func test_the_nearer_of_two_objects_is_taken_and_a_trigger_area_is_not():
	manipulate(boxed(StaticBody3D.new(), NEAR + Vector3.LEFT * 0.035, Vector3.ONE * 0.02))
	var further := manipulator
	boxed(Area3D.new(), NEAR, Vector3.ONE).reparent(target)
	manipulate(boxed(StaticBody3D.new(), NEAR + Vector3.RIGHT * 0.21, Vector3.ONE * 0.4))
	await pinch_at(add_hand(), NEAR)
	assert_eq([further.get_grab_count(), manipulator.get_grab_count()], [0, 1])


func test_losing_the_hand_ends_the_manipulation_once(how = use_parameters(range(3))):
	manipulate(boxed(StaticBody3D.new(), NEAR))
	watch_signals(manipulator)
	var hand := add_hand()
	await pinch_at(hand, NEAR)
	[hand.set.bind("tracked", false), func(): hand.free(), func(): origin.free()][how].call()
	await ticks(GRACE_TICKS + 5)
	assert_ended_once()
	assert_placed(start)
	assert_signal_emit_count(manipulator, "hover_exited", 1)


func test_a_hand_must_open_after_a_forced_end():
	manipulate(boxed(StaticBody3D.new(), NEAR))
	var hand := add_hand()
	await pinch_at(hand, NEAR)
	manipulator.force_end_grab()
	await ticks(10)
	assert_ended_once()
	await pinch_at(hand, NEAR)
	assert_eq(manipulator.get_grab_count(), 1)


func test_a_hover_handler_may_free_the_target():
	var holder := Node3D.new()
	manipulate(holder)
	var box := boxed(StaticBody3D.new(), NEAR)
	manipulator.target = box
	manipulator.hover_entered.connect(func(_pointer): box.free())
	await pinch_at(add_hand(), NEAR)
	assert_freed(box)
	assert_eq(counts.manipulation_started, 0)


func test_hovering_is_signalled_and_highlighted():
	manipulate(boxed(StaticBody3D.new(), NEAR))
	watch_signals(manipulator)
	var mesh: MeshInstance3D = target.get_node("Mesh")
	var own := StandardMaterial3D.new()
	mesh.material_overlay = own
	var hand := add_hand()
	await hold(hand, NEAR)
	assert_signal_emitted_with_parameters(manipulator, "hover_entered", [-2])
	assert_is(mesh.material_overlay, ShaderMaterial)
	assert_same(mesh.material_overlay.next_pass, own)
	manipulator.highlight = false
	assert_same(mesh.material_overlay, own)
	mesh.material_overlay = null
	manipulator.highlight_material = ORMMaterial3D.new()
	manipulator.highlight = true
	assert_same(mesh.material_overlay, manipulator.highlight_material)
	await hold(hand, NEAR + Vector3.UP * 0.3)
	assert_null(mesh.material_overlay)
	assert_signal_emit_count(manipulator, "hover_entered", 1)
	assert_signal_emit_count(manipulator, "hover_exited", 1)


func test_an_object_without_a_collider_is_reported_once():
	manipulate(MeshInstance3D.new())
	add_hand()
	await ticks(10)
	assert_engine_error("CollisionShape3D")
	assert_engine_error_count(1)


func _procedural_cube(collider: String) -> Node3D:
	var cube := BoxMesh.new()
	cube.size = Vector3.ONE * 0.3
	var node := MeshInstance3D.new()
	node.mesh = ArrayMesh.new()
	node.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, cube.get_mesh_arrays())
	if collider == "area":
		boxed(Area3D.new(), Vector3.ZERO, cube.size).reparent(node, false)
	else:
		node.call("create_%s_collision" % collider)
	return node
