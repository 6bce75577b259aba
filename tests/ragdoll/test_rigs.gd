extends "ragdoll_case.gd"
## Which bones become bodies, and how thick they are, on rigs of many conventions.

const CONVENTIONS := [
	{},
	{cluttered = true},
	{skinned = true, cluttered = true, reversed = true},
	{skinned = true, cluttered = true, split = true},
	{skinned = true, cluttered = true, unit = 0.01},
	{skinned = true, nameless = true},
	{skinned = true, flat = true},
	{flat = true},
]
const MAIN_BONES := {
	RIGIFY: "DEF-hips DEF-head DEF-upper_arm.L DEF-forearm.L DEF-hand.R DEF-shin.L DEF-foot.R",
	"rigs/unreal_names/human-male.glb": "pelvis head upperarm_l lowerarm_l hand_r calf_l foot_r",
	"rigs/bones_only/mixamo.bones.json":
	"Hips Head LeftArm LeftForeArm RightHand LeftLeg RightFoot",
	"rigs/bones_only/vrm1_humanoid.bones.json": "hips head leftLowerArm rightHand rightFoot",
}


func test_a_generated_rig_gets_its_main_bones_in_one_tree(options = use_parameters(CONVENTIONS)):
	add_floor()
	add_ragdoll(Mannequin.build(options))
	await seconds(0.5)
	var found := Array(ragdoll.get_simulated_bones())
	var expected := Mannequin.main_bones().map(bone)
	found.sort()
	expected.sort()
	assert_eq(found, expected, str(options))
	expect_at_most("%s at rest" % options, errors().max(), 2.0)

	# Limbs hold together, also where the skeleton's own hierarchy does not tie them.
	for pair in [["LeftLowerArm", "LeftHand"], ["RightLowerLeg", "RightFoot"]]:
		var ends: Array = pair.map(bone)
		var length := posed(ends[0]).distance_to(posed(ends[1]))
		ragdoll.apply_impulse_at(Vector3(0, 0, 20), posed(ends[0]).lerp(posed(ends[1]), 0.5))
		await ticks(8)
		assert_gt(drawn(ends[1]).origin.distance_to(posed(ends[1])), 0.02, str(options, pair))
		assert_almost_eq(drawn(ends[0]).origin.distance_to(drawn(ends[1]).origin), length, 0.01)
	var scale := drawn(bone("LeftHand")).basis.get_scale()
	assert_almost_eq(scale / skeleton.scale, Vector3.ONE, Vector3.ONE * 0.001)


func test_a_real_rig_gets_bodies_for_trunk_and_limbs_only(file = use_parameters(MAIN_BONES.keys())):
	var figure := add_bones(file) if file.ends_with("json") else add_model(file)
	if figure == null:
		return
	add_floor()
	add_ragdoll(figure)
	await seconds(0.5)
	var names := simulated_names().map(func(each): return each.trim_prefix("mixamorig_"))
	gut.p(" ".join(names))
	for main in MAIN_BONES[file].split(" "):
		assert_has(names, main)
	var detail := RegEx.create_from_string("(?i)root|thumb|index|toe|ball|leaf|_end|happy|look")
	assert_eq(names.filter(detail.search), [])
	assert_between(names.size(), 15, 22)
	expect_at_most("the error at rest", errors().max(), 3.0)


func test_capsules_are_as_thick_as_the_mesh(size = use_parameters([1.0, 0.3, 4.0])):
	add_ragdoll(Mannequin.build({skinned = true, unit = 0.01}))
	await ticks(2)
	skeleton.scale *= size
	await seconds(1.0)
	for part in [["Chest", 0.13], ["LeftUpperArm", 0.05], ["RightUpperLeg", 0.07]]:
		assert_almost_eq(ragdoll.get_bone_radius(bone(part[0])) / size, part[1], 0.06 * part[1])
	expect_at_most("the error after a change of scale", errors().max() / size, 5.0)


func test_a_mirrored_skeleton_stays_mirrored():
	add_ragdoll(Mannequin.build({skinned = true}))
	skeleton.scale.x = -1.0
	await seconds(0.3)
	var index := bone("LeftHand")
	var expected := skeleton.global_transform * skeleton.get_bone_global_pose(index)
	for point in [Vector3.RIGHT, Vector3.UP, Vector3.BACK]:
		assert_almost_eq(drawn(index) * point, expected * point, Vector3.ONE * 0.002)


func test_a_ghost_is_matched_by_name_wherever_it_is():
	var ghost: Skeleton3D = add_child_autofree(Mannequin.build({reversed = true, unit = 0.01}))
	ghost.position = Vector3(3, 0, 1)
	ghost.rotation.y = 1.0
	add_ragdoll(Mannequin.build({skinned = true, cluttered = true}), {ghost = ghost})
	await gradually(0.5, func(share): bend(ghost, "LeftLowerArm", Vector3.UP, -1.5 * share))
	await ticks(10)
	expect_at_most("the error", errors(ghost).max(), 2.0)
	var wrist := drawn(bone("LeftHand"))
	assert_almost_eq(wrist.origin, posed(ghost.find_bone("LeftHand"), ghost), Vector3.ONE * 0.002)
	assert_almost_eq(wrist.basis.get_scale(), Vector3.ONE, Vector3.ONE * 0.001)
	var thumb := wrist * skeleton.get_bone_rest(bone("LeftThumb")).origin
	assert_almost_eq(drawn(bone("LeftThumb")).origin, thumb, Vector3.ONE * 0.001, "unmatched")


func test_it_follows_what_the_users_modifiers_make(separate = use_parameters([false, true])):
	var ghost: Skeleton3D = add_child_autofree(Mannequin.build())
	add_ragdoll(Mannequin.build() if separate else ghost, {ghost = ghost})
	var target: Node3D = add_child_autofree(Node3D.new())
	target.position = Vector3(0.46, 1.42, 5.0)
	var look := LookAtModifier3D.new()
	ghost.add_child(look)
	look.bone_name = "LeftLowerArm"
	look.forward_axis = SkeletonModifier3D.BONE_AXIS_PLUS_Y
	look.primary_rotation_axis = Vector3.AXIS_X
	look.target_node = look.get_path_to(target)
	await seconds(1.0)
	assert_almost_eq(solved_at(bone("LeftHand")), Vector3(0.46, 1.42, 0.26), Vector3.ONE * 0.005)


func test_overrides_choose_bodies_and_sizes_while_it_runs():
	add_ragdoll(Mannequin.build({skinned = true, cluttered = true}))
	await ticks(2)
	ragdoll.bone_overrides["LeftHand"] = {simulated = false}
	ragdoll.bone_overrides["Hair"] = {simulated = true, radius = 0.08}
	ragdoll.bone_overrides["RightLowerArm"] = {collides = false}
	await ticks(5)
	assert_does_not_have(simulated_names(), "LeftHand")
	assert_has(simulated_names(), "Hair")
	assert_almost_eq(ragdoll.get_bone_radius(bone("Hair")), 0.08, 1e-6)
	assert_eq(ragdoll.get_bone_radius(bone("RightHand")), 0.0)
	expect_at_most("the error", errors().max(), 2.0)
