extends "res://tests/skin/skin_test.gd"

const RobotHand := preload("robot_hand.gd")
const ALONG_X := Basis(Vector3.UP, Vector3.LEFT, Vector3.BACK)
const ASKEW := Basis(Vector3(0.6, 0.8, 0.0), Vector3(-0.8, 0.6, 0.0), Vector3.BACK)


func test_a_hand_of_rigid_parts_stays_whole(
	case = use_parameters(
		[[true, Basis.IDENTITY], [false, Basis.IDENTITY], [true, ALONG_X], [true, ASKEW]]
	)
):
	var skeleton: Skeleton3D = add_child_autofree(RobotHand.build(case[0], case[1]))
	var drawn := Rigs.watch(skeleton)
	hand.skeleton = skeleton
	var most := {gap = 0.0, joint = 0.0, thickness = 0.0}
	for curl in [0.0, 0.3, 0.6, 1.0]:
		source.pose(IN_THE_AIR, [curl, curl, curl, curl, curl])
		await settle(10)
		for bone in range(1, skeleton.get_bone_count()):
			var end := drawn[skeleton.get_bone_parent(bone)] * skeleton.get_bone_rest(bone).origin
			most.gap = maxf(most.gap, end.distance_to(drawn[bone].origin))
			var across: Vector3 = drawn[bone].basis * (case[1].inverse() * Vector3.BACK)
			most.thickness = maxf(most.thickness, absf(log(across.length())))
		for tip in Rigs.TIPS:
			var last := drawn[hand.get_skeleton_bone(tip - 1)].origin
			most.joint = maxf(
				most.joint, last.distance_to(hand.get_joint_transform(tip - 1).origin)
			)
	gut.p(most)
	assert_lt(most.gap, 0.0005, "each part ends where the next begins")
	assert_lt(most.joint, 0.001, "the last joints are on the solved ones")
	assert_lt(most.thickness, log(1.5), "no part is blown up or squashed")


func test_of_the_shared_rigs_the_mannequins_are_kept_whole():
	if TestData.path("rigs").is_empty():
		pending(TestData.MISSING)
		return
	for rig: Dictionary in Rigs.expected().filter(func(it): return it.side == "right" and it.model):
		var skeleton := Rigs.skeleton_of(add_child_autofree(Rigs.instantiate(rig)))
		var drawn := Rigs.watch(skeleton)
		hand.skeleton = skeleton
		await settle()
		var gap := 0.0
		for tip in Rigs.TIPS.slice(1):
			for bone in range(tip - 3, tip).map(hand.get_skeleton_bone):
				var above := drawn[skeleton.get_bone_parent(bone)]
				var end := above * skeleton.get_bone_rest(bone).origin
				gap = maxf(gap, end.distance_to(drawn[bone].origin))
		var knuckle := drawn[hand.get_skeleton_bone(7)].origin
		if "human-" in rig.file:
			assert_lt(gap, 0.0005, rig.file)
		else:
			assert_near(knuckle, hand.get_joint_transform(7).origin, 0.0005, rig.file)
