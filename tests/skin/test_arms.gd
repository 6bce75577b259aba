extends "res://tests/skin/skin_test.gd"
## An avatar's right arm follows its hand. The avatar stands at the origin, facing -Z.

## For each rig: the upper arm, the forearm and the hand.
const ARMS := {
	"unreal_names/human-male": ["upperarm_r", "lowerarm_r", "hand_r"],
	"rigify/human-base-animations": ["DEF-upper_arm.R", "DEF-forearm.R", "DEF-hand.R"],
	"bones_only/mixamo": ["mixamorig_RightArm", "mixamorig_RightForeArm", "mixamorig_RightHand"],
	"bones_only/vrm1_humanoid": ["rightUpperArm", "rightLowerArm", "rightHand"],
}
const AHEAD := Transform3D(TangibleTestHand.PALM_DOWN, Vector3(0.22, 1.2, -0.33))

var _skeleton: Skeleton3D
var _arm: Array
var _drawn: Array[Transform3D]


func should_skip_script():
	return TestData.MISSING if TestData.path("rigs").is_empty() else false


func _start(file: String, prepare := func(): pass) -> void:
	var model := Rigs.instantiate({file = file, model = "" if "bones_only" in file else "glb"})
	model.rotation.y = PI
	add_child_autofree(model)
	_skeleton = Rigs.skeleton_of(model)
	_arm = ARMS[file].map(_skeleton.find_bone)
	prepare.call()
	_drawn = Rigs.watch(_skeleton)
	hand.skeleton = _skeleton
	source.pose(AHEAD)
	await settle()


func _at(joint: int) -> Vector3:
	return _drawn[_arm[joint]].origin


func _rest(joint: int) -> Transform3D:
	return _skeleton.global_transform * _skeleton.get_bone_global_rest(_arm[joint])


# Between the hand, and where the forearm would carry it.
func _wrist_gap() -> float:
	return _at(2).distance_to(_drawn[_arm[1]] * (_rest(1).affine_inverse() * _rest(2).origin))


# In degrees: how far one bone has rolled against another, about the forearm.
func _roll_between(above: int, below: int) -> float:
	var turns := [above, below].map(
		func(bone):
			var rest := _skeleton.global_basis * _skeleton.get_bone_global_rest(bone).basis
			return (_drawn[bone].basis * rest.inverse()).get_rotation_quaternion()
	)
	var change: Quaternion = turns[0].inverse() * turns[1]
	var along := _rest(1).origin.direction_to(_rest(2).origin)
	return rad_to_deg(2.0 * atan(Vector3(change.x, change.y, change.z).dot(along) / change.w))


# The mean distance of skinned vertices from their middle, across the forearm.
func _width(ring: Array, poses: Array, along: Vector3) -> float:
	var points := []
	var middle := Vector3.ZERO
	for vertex in ring:
		var point := Vector3.ZERO
		for influence in vertex:
			point += poses[influence[0]] * influence[1] * influence[2]
		points.append(point.slide(along))
		middle += points[-1] / ring.size()
	return points.reduce(func(sum, point): return sum + point.distance_to(middle), 0.0)


func _add_own_ik() -> void:
	var pole: Node3D = add_child_autofree(Node3D.new())
	pole.position = Vector3(1.0, 1.3, 0.0)
	var ik := TwoBoneIK3D.new()
	_skeleton.add_child(ik)
	ik.setting_count = 1
	ik.set_root_bone(0, _arm[0])
	ik.set_middle_bone(0, _arm[1])
	ik.set_end_bone(0, _arm[2])
	ik.set_target_node(0, ik.get_path_to(hand))
	ik.set_pole_node(0, ik.get_path_to(pole))


func test_the_arm_reaches_everywhere_and_its_elbow_never_flips(file = use_parameters(ARMS.keys())):
	await _start(file)
	var shoulder := _rest(0).origin
	var length := (
		shoulder.distance_to(_rest(1).origin) + _rest(1).origin.distance_to(_rest(2).origin)
	)
	var most := {gap = 0.0, stretch = 0.0, elbow = 0.0, backwards = -1.0}
	var last := Vector3.INF
	for tick in 700:
		# A spiral from below to above, between the other shoulder and straight behind.
		var turn := Basis(Vector3.UP, -1.05 + 1.95 * sin(tick * 0.03))
		turn *= Basis(Vector3.RIGHT, lerpf(-1.4, 1.4, tick / 700.0))
		var reach := length * (0.65 + 0.25 * sin(tick * 0.021))
		var place := shoulder + turn * Vector3.FORWARD * reach
		source.pose(
			Transform3D(
				turn * Basis(Vector3.FORWARD, 1.5 + 1.5 * sin(tick * 0.04)) * AHEAD.basis, place
			)
		)
		await get_tree().physics_frame
		if tick == 0:
			await settle()
		most.gap = maxf(most.gap, _wrist_gap())
		var upper := _at(0).distance_to(_at(1)) - shoulder.distance_to(_rest(1).origin)
		most.stretch = maxf(most.stretch, absf(upper))
		most.elbow = maxf(most.elbow, last.distance_to(_at(1)) if tick > 0 else 0.0)
		last = _at(1)
		# At rest, the crease of the elbow faces forwards.
		var crease := _drawn[_arm[0]].basis * _rest(0).basis.inverse() * Vector3.FORWARD
		most.backwards = maxf(most.backwards, -crease.dot(_at(1).direction_to(_at(2))))
	gut.p(most)
	assert_lt(most.gap, 0.002, "the forearm ends at the hand")
	assert_lt(most.stretch, 0.002, "the upper arm keeps its length")
	assert_lt(most.elbow, 0.035, "the elbow's way in a tick, in which the hand goes up to 3 cm")
	assert_lt(most.backwards, 0.0, "the elbow bends to its crease")


func test_the_elbow_hangs_below_and_beside(file = use_parameters(ARMS.keys())):
	await _start(file)
	assert_lt(_at(1).y, _at(0).lerp(_at(2), 0.5).y - 0.08)
	assert_gt(_at(1).x, _at(0).x)


func test_the_wrist_keeps_its_width_as_the_palm_turns_up(
	case = use_parameters([[0, false], [1, false], [0, true], [1, true]])
):
	await _start(ARMS.keys()[case[0]], _add_own_ik if case[1] else func(): pass)
	var rests := range(_skeleton.get_bone_count()).map(
		func(bone): return _skeleton.global_transform * _skeleton.get_bone_global_rest(bone)
	)
	var along := _rest(1).origin.direction_to(_rest(2).origin)
	var is_at_wrist := func(vertex):
		var at: Vector3 = rests[vertex[0][0]] * vertex[0][1]
		return absf((at - _rest(2).origin).dot(along)) < 0.015
	var ring := Rigs.skin_of(_skeleton, _arm.slice(1)).filter(is_at_wrist)
	assert_gt(ring.size(), 8)
	var least := INF
	for step in 19:
		var forearm := _at(1).direction_to(_at(2))
		var straight := Basis(Quaternion(Vector3.FORWARD, forearm))
		var roll := Basis(Vector3.FORWARD, step * PI / 18.0)
		source.pose(Transform3D(straight * roll * AHEAD.basis, AHEAD.origin))
		await settle(3)
		least = minf(least, _width(ring, _drawn, forearm) / _width(ring, rests, along))
	gut.p("the wrist's least width: %.0f%%" % (100.0 * least))
	assert_gt(_drawn[_arm[2]].basis.determinant(), 0.0)
	assert_gt(least, 0.8)


func test_twist_bones_share_the_roll(is_in_line = use_parameters([false, true])):
	var twists := []
	var add_twists := func():
		var wrist := _skeleton.get_bone_rest(_arm[2])
		for index in 2:
			twists.append(_skeleton.add_bone("rightArmTwist%d" % index))
			_skeleton.set_bone_parent(twists[-1], twists[0] if is_in_line and index else _arm[1])
			var share := 1.0 / 3.0 if is_in_line else (index + 1) / 3.0
			_skeleton.set_bone_rest(twists[-1], Transform3D(Basis.IDENTITY, wrist.origin * share))
		if is_in_line:
			_skeleton.set_bone_parent(_arm[2], twists[1])
			_skeleton.set_bone_rest(_arm[2], Transform3D(wrist.basis, wrist.origin / 3.0))
		_skeleton.reset_bone_poses()
	await _start("bones_only/vrm1_humanoid", add_twists)
	source.pose(Transform3D(TangibleTestHand.PALM_UP, AHEAD.origin))
	await settle(20)
	var at_wrist := _roll_between(twists[1], _arm[2])
	assert_between(absf(at_wrist), 15.0, 40.0)
	assert_almost_eq(_roll_between(_arm[1], twists[0]), at_wrist, 1.0)
	assert_almost_eq(_roll_between(twists[0], twists[1]), at_wrist, 1.0)
	assert_lt(_wrist_gap(), 0.002)


func test_an_arm_that_reaches_by_its_own_ik_keeps_its_elbow():
	await _start(ARMS.keys()[0], _add_own_ik)
	var elbow := _at(1)
	hand.skeleton = null
	await settle()
	assert_gt(elbow.x, 0.35, "the pole is out to the side")
	assert_near(_at(1), elbow, 0.001)


func test_without_arm_ik_the_arm_keeps_its_pose():
	await _start(ARMS.keys()[0])
	hand.arm_ik = false
	await settle()
	for joint in 2:
		assert_true(_drawn[_arm[joint]].is_equal_approx(_rest(joint)))
	assert_near(_at(2), AHEAD.origin, 0.001)


func test_other_conventions_give_the_same_elbow(
	how = use_parameters(["mirrored", "centimeters", "hand on a control", "nameless arm"])
):
	var file := "bones_only/vrm1_humanoid"
	await _start(file)
	var expected := _at(1)
	var convert := func():
		match how:
			"mirrored":
				_skeleton.scale.x = -1.0
				_arm = ["leftUpperArm", "leftLowerArm", "leftHand"].map(_skeleton.find_bone)
			"centimeters":
				_skeleton.scale /= 100.0
				for bone in _skeleton.get_bone_count():
					var rest := _skeleton.get_bone_rest(bone)
					_skeleton.set_bone_rest(bone, Transform3D(rest.basis, rest.origin * 100.0))
			"hand on a control":
				var rest := _skeleton.get_bone_global_rest(_arm[2])
				_skeleton.set_bone_parent(_arm[2], -1)
				_skeleton.set_bone_rest(_arm[2], rest)
			"nameless arm":
				_skeleton.set_bone_name(_arm[0], "a")
				_skeleton.set_bone_name(_arm[1], "b")
		_skeleton.reset_bone_poses()
	await _start(file, convert)
	assert_near(_at(1), expected, 0.002, how)


func test_the_manuals_script_stands_the_avatar_under_the_head():
	await _start(ARMS.keys()[0])
	var camera := XRCamera3D.new()
	origin.add_child(camera)
	var model: Node3D = _skeleton.owner
	model.set_script(DocScripts.load_blocks("hand-models.md")[0])
	model.camera = camera
	model.skeleton = _skeleton
	model.head_bone = "head"
	model.reparent(origin)
	model.set_process(true)
	camera.transform = Transform3D(
		Basis.from_euler(Vector3(-0.7, 1.5, 0.0)), Vector3(1.0, 1.6, 2.0)
	)
	await settle()
	var head := _skeleton.find_bone("head")
	var carried := _drawn[head] * _skeleton.get_bone_global_rest(head).affine_inverse()
	assert_near(carried * model.eyes, camera.global_position, 0.001)
	assert_near(carried.basis.z, -camera.global_basis.z, 0.001)
	assert_almost_eq(angle_difference(model.rotation.y, 1.5 + PI), 0.6, 0.001)
