extends "res://tests/skin/skin_test.gd"


func test_a_skeleton_is_posed_wherever_it_is_and_keeps_its_own_pose() -> void:
	var skeleton: Skeleton3D = add_child_autofree(Rigs.humanoid(1))
	skeleton.transform = Transform3D(Basis(Vector3.UP, 2.0).scaled(Vector3.ONE * 7.0), Vector3.ONE)
	var drawn := Rigs.watch(skeleton)
	hand.skeleton = skeleton
	source.size = 0.8
	source.pose(IN_THE_AIR, TangibleTestHand.POINT)
	await settle(30)
	assert_on_solved_tips(drawn)
	assert_almost_eq(drawn[WRIST].basis.get_scale().x, 0.8, 0.01, "sized to the tracked hand")
	assert_null(built_in())
	assert_eq(skeleton.get_child_count(), 0, "the modifier is internal")
	assert_true(skeleton.get_bone_pose(12).is_equal_approx(skeleton.get_bone_rest(12)))


func test_a_mirrored_left_hand_serves_as_the_right() -> void:
	hand.skeleton = add_child_autofree(Rigs.humanoid(0))
	hand.skeleton.scale.x = -1.0
	var drawn := Rigs.watch(hand.skeleton)
	await settle()
	assert_on_solved_tips(drawn)
	var palm := hand.get_joint_transform(WRIST).basis.z
	assert_gt(drawn[WRIST].basis.z.normalized().dot(palm), 0.99)


func test_a_lone_hand_is_hidden_while_untracked_and_given_back_visible() -> void:
	var skeleton: Skeleton3D = add_child_autofree(Rigs.humanoid(1))
	hand.skeleton = skeleton
	source.tracked = false
	await settle()
	assert_false(skeleton.visible)
	hand.free()
	await settle()
	assert_true(skeleton.visible)
	assert_eq(skeleton.find_children("*", "TangibleHandModifier", true, false), [])


func test_a_body_is_never_hidden_and_without_arm_ik_only_its_hand_moves() -> void:
	var body: Skeleton3D = add_child_autofree(Rigs.humanoid(1))
	var child := WRIST as int
	for part: String in ["RightLowerArm", "RightUpperArm", "Chest"]:
		var bone := body.add_bone(part)
		body.set_bone_parent(child, bone)
		body.set_bone_rest(child, Transform3D(Basis.IDENTITY, Vector3.UP * 0.28))
		child = bone
	body.reset_bone_poses()
	body.set_bone_pose_rotation(27, Quaternion(Vector3.RIGHT, 1.0))
	var arm := body.get_bone_global_pose(26)
	var drawn := Rigs.watch(body)
	hand.skeleton = body
	hand.arm_ik = false
	source.tracked = false
	await settle()
	assert_true(body.visible)
	source.tracked = true
	await settle()
	assert_on_solved_tips(drawn)
	assert_true(drawn[26].is_equal_approx(arm))


func test_a_skeleton_that_is_no_hand_gets_one_warning_and_the_built_in_mesh() -> void:
	var tail: Skeleton3D = add_child_autofree(Skeleton3D.new())
	for bone in 4:
		tail.add_bone("Tail%d" % bone)
		tail.set_bone_parent(bone, bone - 1)
		tail.set_bone_rest(bone, Transform3D(Basis.IDENTITY, Vector3.UP * 0.1))
	hand.skeleton = tail
	await settle(20)
	assert_engine_error("missing are the wrist, thumb, index finger, middle finger, ring finger")
	assert_eq(hand.get_skeleton_bone(WRIST), -1)
	assert_true(built_in().is_visible_in_tree())


func test_a_skeleton_may_lose_its_bones_or_be_freed_while_in_use() -> void:
	var skeleton := Rigs.humanoid(1)
	hand.add_child(skeleton)
	hand.skeleton = skeleton
	await settle()
	await get_tree().process_frame
	skeleton.clear_bones()
	await settle()
	assert_engine_error("it has no bones")
	skeleton.free()
	await settle()
	assert_true(built_in().is_visible_in_tree())


func test_overrides_change_which_bones_are_posed() -> void:
	hand.skeleton = add_child_autofree(Rigs.humanoid(1))
	var drawn := Rigs.watch(hand.skeleton)
	await settle()
	hand.bone_overrides = {INDEX_TIP: ""}
	for joint in range(6, 10):
		hand.bone_overrides[joint] = ""
	source.pose(IN_THE_AIR, TangibleTestHand.FIST)
	await settle(30)
	assert_gt(drawn[INDEX_TIP].origin.distance_to(drawn[WRIST].origin), 0.17, "the index stays out")
	assert_near(drawn[15].origin, hand.get_joint_transform(15).origin, 0.0005)


func test_vertices_without_weights_go_with_the_wrist_and_the_mesh_is_given_back() -> void:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = PackedVector3Array([Vector3.ZERO, Vector3.UP, Vector3.RIGHT])
	arrays[Mesh.ARRAY_BONES] = PackedInt32Array([7, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0])
	arrays[Mesh.ARRAY_WEIGHTS] = PackedFloat32Array([1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0])
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	mesh.surface_set_material(0, StandardMaterial3D.new())
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	instance.skeleton = ^".."
	hand.skeleton = add_child_autofree(Rigs.humanoid(1))
	hand.skeleton.add_child(instance)
	await settle()
	var shown := instance.mesh.surface_get_arrays(0)
	assert_eq([shown[Mesh.ARRAY_BONES][8], shown[Mesh.ARRAY_WEIGHTS][8]], [WRIST, 1.0])
	assert_eq(shown[Mesh.ARRAY_BONES][4], 7)
	assert_eq(instance.mesh.surface_get_material(0), mesh.surface_get_material(0))
	hand.skeleton = null
	assert_eq(instance.mesh, mesh)
	assert_eq(mesh.surface_get_arrays(0)[Mesh.ARRAY_WEIGHTS][8], 0.0)


func test_the_script_in_the_manual_frees_the_little_finger() -> void:
	hand.skeleton = add_child_autofree(Rigs.humanoid(1))
	hand.set_script(DocScripts.load_blocks("hand-models.md")[1])
	hand._ready()
	assert_eq(range(20, 26).map(hand.get_skeleton_bone), [20, -1, -1, -1, -1, -1])


func test_godots_own_modifier_follows_the_published_hand_and_stops_on_a_table() -> void:
	add_table()
	var skeleton := add_modified_skeleton(&"/tangible/hand/right")
	var drawn := Rigs.watch(skeleton)
	await settle(10)
	assert_near(drawn[INDEX_TIP].origin, source.get_joint(INDEX_TIP).origin, 0.002)
	await press()
	assert_on_solved_tips(drawn)
	assert_lt(source.get_joint(INDEX_TIP).origin.y, TABLE_TOP - 0.1)
	for tip in Rigs.TIPS:
		assert_gt(drawn[tip].origin.y, TABLE_TOP + hand.get_joint_radius(tip) - 0.0015)
	assert_lt(drawn[0].origin.y, TABLE_TOP + 0.04)
