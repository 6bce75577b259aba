extends "ragdoll_case.gd"
## Real rigs fall, sleep and get up. Joints are measured from where their bones are.

## For each rig: how its sides are spelled, and the three bones of a leg and of an arm.
const RIGS := {
	RIGIFY:
	[["L", "R"], "DEF-thigh.# DEF-shin.# DEF-foot.# DEF-upper_arm.# DEF-forearm.# DEF-hand.#"],
	"rigs/unreal_names/human-male.glb":
	[["l", "r"], "thigh_# calf_# foot_# upperarm_# lowerarm_# hand_#"],
	"rigs/bones_only/mixamo.bones.json":
	[["mixamorig_Left", "mixamorig_Right"], "#UpLeg #Leg #Foot #Arm #ForeArm #Hand"],
	"rigs/bones_only/vrm1_humanoid.bones.json":
	[["left", "right"], "#UpperLeg #LowerLeg #Foot #UpperArm #LowerArm #Hand"],
}
const UNREAL := "rigs/unreal_names/human-male.glb"

var _random := RandomNumberGenerator.new()


func _start(file: String, properties := {}) -> bool:
	var figure := add_bones(file) if file.ends_with("json") else add_model(file)
	if figure:
		add_floor()
		add_ragdoll(figure, properties)
		await ticks(3)
	return figure != null


func _vector() -> Vector3:
	return Vector3(_random.randf(), _random.randf(), _random.randf()) * 2.0 - Vector3.ONE


# Ten steps of one triangle mesh, that go down towards +Z from under the figure.
func _add_stairs() -> void:
	var faces := PackedVector3Array()
	for step in 10:
		var box := BoxMesh.new()
		box.size = Vector3(6.0, 1.8 - 0.18 * step, 2.0 + 0.28 * step)
		var center := Vector3(0.0, box.size.y / 2.0, box.size.z / 2.0 - 1.75)
		faces.append_array(Transform3D(Basis.IDENTITY, center) * box.get_faces())
	add_body(
		StaticBody3D.new(), configure(ConcavePolygonShape3D.new(), {data = faces}), Vector3.ZERO
	)
	skeleton.position.y = 1.8


# The three bones of each leg and arm, with the axis that it bends about at rest.
func _hinges(file: String) -> Array:
	var hinges := []
	for side in 2:
		var names: String = RIGS[file][1].replace("#", RIGS[file][0][side])
		var bones := Array(names.split(" ")).map(bone)
		hinges.append([bones.slice(0, 3), Vector3.RIGHT])
		hinges.append([bones.slice(3), Vector3.DOWN if side == 0 else Vector3.UP])
	return hinges


# In radians: how far it is bent beyond 0 to 140 degrees, or out of its plane.
func _excess(hinge: Array) -> float:
	var rests: Array = hinge[0].map(skeleton.get_bone_global_rest)
	var to_rest: Basis = rests[0].basis * ragdoll.get_bone_transform(hinge[0][0]).basis.inverse()
	var above: Vector3 = rests[0].origin.direction_to(rests[1].origin)
	var at_rest: Vector3 = rests[1].origin.direction_to(rests[2].origin)
	var below := to_rest * solved_at(hinge[0][1]).direction_to(solved_at(hinge[0][2]))
	var axis: Vector3 = hinge[1].slide(above).normalized()
	var bent := above.signed_angle_to(below.slide(axis), axis)
	var aside := absf(asin(below.dot(axis)) - asin(at_rest.dot(axis)))
	return [-bent, bent - deg_to_rad(140.0), aside].max()


func test_it_falls_as_a_human_sleeps_and_gets_up(
	case = use_parameters(pairs(RIGS.keys(), ["floor", "stairs"]))
):
	if not await _start(case[0]):
		return
	_random.seed = hash(case)
	if case[1] == "stairs":
		_add_stairs()
	for index in ragdoll.get_simulated_bones():
		var turn := Quaternion.from_euler(_vector() * 0.25)
		skeleton.set_bone_pose_rotation(index, skeleton.get_bone_pose_rotation(index) * turn)
	await ticks(5)
	watch_signals(ragdoll)
	ragdoll.strength = 0.0
	ragdoll.apply_impulse_at(_vector() * 60.0 + Vector3.BACK * 90.0, skeleton.position + Vector3.UP)
	# The random pose itself is beyond the ranges.
	await seconds(0.3)
	var hinges := _hinges(case[0])
	var excesses := []
	# Stairs are steeper than its friction holds, so it slithers on for a while.
	for tick in (6 if case[1] == "floor" else 10) * DEFAULT_TICK_RATE:
		await ticks(1)
		excesses.append_array(hinges.map(_excess))
		if is_resting():
			break
	expect_at_most("a knee or an elbow beyond its range", excesses.max(), 5.0, "deg")
	assert_true(is_resting(), "it sleeps")
	expect_at_most("its motion then", await tremor(), 0.0)

	skeleton.reset_bone_poses()
	ragdoll.strength = 250.0
	expect_at_most("the longest step in getting up", await tremor(2 * DEFAULT_TICK_RATE), 100.0)
	expect_at_most("the error after 2 s", errors().max(), 10.0)
	assert_signal_not_emitted(ragdoll, "recovered")


func test_a_blow_bends_a_knee_backwards_only_without_joint_limits(
	on = use_parameters([true, false])
):
	if not await _start(UNREAL, {joint_limits = on, strength = 40.0}):
		return
	var hinge: Array = _hinges(UNREAL)[0]
	skeleton.position.y = 0.5
	await ticks(5)
	ragdoll.apply_impulse_at(Vector3.BACK * 25.0, solved_at(hinge[0][2]))
	var excesses := []
	await seconds(0.4, func(): excesses.append(_excess(hinge)))
	if on:
		expect_at_most("the knee beyond its range", excesses.max(), 5.0, "deg")
	else:
		expect_at_least("the knee beyond its range", excesses.max(), 15.0, "deg")


func test_a_limp_arm_lies_on_the_body_only_with_self_collision(on = use_parameters([true, false])):
	var figure := Mannequin.build({skinned = true})
	# On its right side, with its left arm in the air.
	figure.rotation.z = PI / 2
	var overrides := {LeftUpperArm = {strength = 0, max_angles = Vector3(0, 0, 3)}}
	add_ragdoll(figure, {self_collision = on, bone_overrides = overrides})
	await ticks(2)
	ragdoll.apply_impulse_at(Vector3.RIGHT * 2.0, solved_at(bone("LeftLowerArm")))
	var heights := []
	await seconds(2.0, func(): heights.append(solved_at(bone("LeftLowerArm")).y))
	var height: float = heights.min()
	if on:
		expect_at_least("the elbow above the spine", height, 120.0)
	else:
		expect_at_most("the elbow above the spine", height, 50.0)


func test_a_sleeper_stays_where_it_lies_and_wakes_for_what_comes(
	what = use_parameters(["crate", "hand", "floor", "ragdoll"])
):
	var ground := add_floor()
	var figure := Mannequin.build({skinned = true})
	figure.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2), Vector3.UP * 0.2)
	add_ragdoll(figure, {strength = 0.0})
	await seconds(2.5)
	assert_true(is_resting())
	var forearm := bone("LeftLowerArm")
	var before := solved_at(forearm)
	skeleton.position.x = 3.0
	await ticks(2)
	assert_almost_eq(drawn(forearm).origin, before, Vector3.ONE * 1e-4, "its node has moved")
	assert_almost_eq(
		ragdoll.get_ghost_transform(forearm).origin, posed(forearm), Vector3.ONE * 1e-4
	)
	match what:
		"crate":
			var crate := add_crate(
				Vector3.ONE * 0.2, 2.0, solved_at(bone("Chest")) + Vector3.UP * 0.6
			)
			var lowest := [INF]
			await seconds(0.6, func(): lowest[0] = minf(lowest[0], crate.position.y))
			expect_at_least("the crate lands on it", lowest[0], 250.0)
		"hand":
			origin = add_child_autofree(XROrigin3D.new())
			source = add_source(RIGHT)
			hand = add_hand(RIGHT)
			var at := before.lerp(solved_at(bone("LeftHand")), 0.7).max(Vector3(-INF, 0.03, -INF))
			await start(wrist_for(MIDDLE_TIP, at + Vector3.BACK * 0.15, PALM_DOWN))
			await move(0.6, wrist_for(MIDDLE_TIP, at + Vector3.FORWARD * 0.15, PALM_DOWN))
			expect_at_least("the arm's way", solved_at(forearm).distance_to(before), 20.0)
		"floor":
			collider_of(ground).disabled = true
			await seconds(0.5)
			expect_at_least("the fall", before.y - solved_at(forearm).y, 800.0)
		"ragdoll":
			var upper := Mannequin.build({skinned = true})
			upper.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2), Vector3(0.0, 0.6, 0.0))
			var lower := ragdoll
			add_ragdoll(upper, {strength = 0.0})
			watch_signals(lower)
			await seconds(6.0)
			assert_signal_emitted(lower, "contact_started")
			assert_true(is_resting(), "the heap sleeps")


func test_a_held_sword_strikes_one_that_needed_no_solver():
	add_floor()
	add_ragdoll(Mannequin.build({skinned = true}))
	origin = add_child_autofree(XROrigin3D.new())
	source = add_source(RIGHT)
	hand = add_hand(RIGHT, {grab_mode = PhysicsHandSkeleton.GRAB_MANUAL})
	var wrist := Transform3D(PALM_DOWN, Vector3(0.7, 1.25, 0.9))
	await start(wrist)
	var sword := add_crate(Vector3(0.9, 0.02, 0.03), 0.8, solved(PALM) + Vector3(-0.35, -0.024, 0))
	sword.gravity_scale = 0.0
	var grabbable := HandGrabbable.new()
	sword.add_child(grabbable)
	await move(0.1, wrist.translated(Vector3.DOWN * 0.01))
	assert_true(hand.grab(sword))
	watch_signals(grabbable)
	watch_signals(ragdoll)
	await move(0.35, wrist.translated(Vector3.FORWARD * 1.0))
	assert_signal_emitted(grabbable, "struck")
	assert_eq(get_signal_parameters(grabbable, "struck", 0)[0], ragdoll)
	assert_eq(get_signal_parameters(ragdoll, "contact_started").slice(0, 2), [sword, bone("Chest")])


func test_a_sleeper_is_drawn_anew_only_when_its_skeleton_changes():
	if not await _start(UNREAL):
		return
	ragdoll.strength = 0.0
	await seconds(6.0)
	var head := bone("head")
	var lies_at := drawn(head).origin
	var drawings := []
	skeleton.skeleton_updated.connect(func(): drawings.append(drawn(head).origin))
	await ticks(40)
	assert_eq(drawings, [])

	skeleton.position.x += 0.5
	await ticks(2)
	bend(skeleton, "spine_01", Vector3.RIGHT, 0.5)
	await ticks(2)
	assert_gte(drawings.size(), 2)
	expect_at_most("its shift", drawings.map(lies_at.distance_to).max(), 0.1)


func test_a_sleeper_tells_that_a_load_has_gone():
	add_floor()
	var figure := Mannequin.build({skinned = true})
	figure.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2), Vector3.UP * 0.2)
	add_ragdoll(figure, {strength = 0.0})
	await seconds(2.0)
	var lid := add_crate(Vector3(0.2, 0.02, 0.2), 0.1, solved_at(bone("Chest")) + Vector3.UP * 0.16)
	lid.lock_rotation = true
	await seconds(2.0)
	assert_false(is_resting())
	watch_signals(ragdoll)
	lid.position.y += 2.0
	lid.freeze = true
	await seconds(0.3)
	assert_true(is_resting())
	assert_signal_emitted_with_parameters(ragdoll, "contact_ended", [lid])


func test_one_that_sleeps_standing_is_solid_after_a_teleport():
	add_floor()
	add_ragdoll(Mannequin.build({skinned = true}), {bone_overrides = {Head = {strength = 0}}})
	await seconds(3.0)
	assert_true(is_resting())
	skeleton.position.x = 5.0
	await ticks(5)
	var crate := add_crate(Vector3.ONE * 0.1, 0.2, solved_at(bone("Chest")) + Vector3.BACK * 0.4)
	crate.gravity_scale = 0.0
	crate.linear_velocity = Vector3.FORWARD * 2.0
	await seconds(0.4)
	expect_at_least("the crate stays before it", crate.position.z, 100.0)
