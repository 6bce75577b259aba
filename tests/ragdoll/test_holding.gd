extends "ragdoll_case.gd"
## Hands take a ragdoll by its parts.

const Arm := preload("../grab/arm.gd")
const UNREAL := "rigs/unreal_names/human-male.glb"

## For each rig: its left upper arm, forearm and hand, its right forearm and hand, and its head.
const RIGS := {
	UNREAL: ["upperarm_l", "lowerarm_l", "hand_l", "lowerarm_r", "hand_r", "head"],
	RIGIFY:
	["DEF-upper_arm.L", "DEF-forearm.L", "DEF-hand.L", "DEF-forearm.R", "DEF-hand.R", "DEF-head"],
	"": ["LeftUpperArm", "LeftLowerArm", "LeftHand", "RightLowerArm", "RightHand", "Head"],
}

var _bones := []
# A recording and its times, if the fingers are recorded ones.
var _fingers := []


func _start(rig: String, properties := {}) -> bool:
	var figure := add_model(rig) if rig else Mannequin.build({skinned = true})
	if figure == null:
		return false
	add_floor()
	add_ragdoll(figure, properties)
	origin = add_child_autofree(XROrigin3D.new())
	_bones = RIGS[rig].map(bone)
	watch_signals(ragdoll)
	await ticks(5)
	return true


# On its back, with its head towards -Z and its arms out.
func _start_lying(rig: String) -> bool:
	if not await _start(rig, {mass = 50.0}):
		return false
	var node: Node3D = skeleton.owner if skeleton.owner else skeleton
	node.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2), Vector3.UP * 0.2)
	await ticks(5)
	ragdoll.strength = 0.0
	await seconds(2.0)
	return true


# A hand comes down on the part between two points, with its knuckles along that, and closes.
func _take(from: Vector3, to: Vector3, radius: float, side := RIGHT, properties := {}) -> Arm:
	source = add_source(side)
	hand = add_hand(side, properties)
	var arm := Arm.new(source, hand)
	if _fingers:
		arm.use_clip(_fingers[0], _fingers[1])
		_fingers = []
	var along := (to - from).normalized()
	var fingers := Vector3.DOWN.cross(along).normalized()
	var turn := Basis(along, fingers, along.cross(fingers))
	var seat := Vector3(0.01, 0.085, 0.028 + radius)
	var wrist := Transform3D(turn, from.lerp(to, 0.55) - turn * seat)
	arm.wrist = wrist.translated(Vector3.UP * 0.15)
	await ticks(5)
	await _carry([arm], 0.4, Vector3.DOWN * 0.15)
	await gradually(arm.closing_time, func(share): arm.phase = share)
	await seconds(0.3)
	return arm


func _take_forearm(index := 1, side := RIGHT, properties := {}) -> Arm:
	var ends := [solved_at(_bones[index]), solved_at(_bones[index + 1])]
	var radius := ragdoll.get_bone_radius(_bones[index])
	var arm := await _take(ends[0], ends[1], radius, side, properties)
	assert_eq(arm.hand.get_held_body(), ragdoll)
	assert_eq(arm.hand.get_held_bone(), _bones[index])
	return arm


func _carry(arms: Array, time: float, by: Vector3, each_tick := func(): pass) -> void:
	var starts := arms.map(func(arm): return arm.wrist)
	var step := func(share):
		each_tick.call()
		for index in arms.size():
			arms[index].wrist = starts[index].translated(by * share)
	await gradually(time, step)


func _open(arm: Arm) -> void:
	await gradually(0.2, func(share): arm.phase = 1.0 + share)
	await ticks(10)


# From the hand's nearest joint to the ragdoll's colliders, as Godot's own queries find them.
func _gap_to_skin() -> float:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = SphereShape3D.new()
	query.collision_mask = ragdoll.collision_layer
	var space := skeleton.get_world_3d().direct_space_state
	for gap in [0.002, 0.005, 0.01, 0.02]:
		for joint in JOINT_COUNT:
			query.shape.radius = hand.get_joint_radius(joint) + gap
			query.transform.origin = solved(joint)
			if not space.intersect_shape(query, 1).is_empty():
				return gap
	return INF


# How far any body is from where its parent holds it.
func _widest_joint() -> float:
	var widest := 0.0
	for index in ragdoll.get_simulated_bones().slice(1):
		var parent := skeleton.get_bone_parent(index)
		var anchor := ragdoll.get_bone_transform(parent) * skeleton.get_bone_pose_position(index)
		widest = maxf(widest, anchor.distance_to(solved_at(index)))
	return widest


func test_a_strong_hand_drags_a_limp_body_by_the_forearm(rig = use_parameters(RIGS.keys())):
	if not await _start_lying(rig):
		return
	var hips := ragdoll.get_simulated_bones()[0]
	var before := solved_at(hips)
	var arm := await _take_forearm(1, RIGHT, {strength = 500.0})
	var seat := ragdoll.get_bone_transform(_bones[1]).inverse() * solved(PALM)
	var most := {slip = 0.0, joint = 0.0}
	var measure := func():
		var now := ragdoll.get_bone_transform(_bones[1]) * seat
		most.slip = maxf(most.slip, now.distance_to(solved(PALM)))
		most.joint = maxf(most.joint, _widest_joint())
	await _carry([arm], 0.6, Vector3.UP * 0.35, measure)
	await _carry([arm], 3.0, Vector3(2.0, 0.0, -1.2), measure)
	await seconds(0.5)
	assert_eq(hand.get_held_body(), ragdoll)
	expect_at_least("the hips' way", solved_at(hips).distance_to(before), 1600.0)
	expect_at_most("the palm's slip on the forearm", most.slip, 5.0)
	expect_at_most("the hand's gap to the skin", _gap_to_skin(), 5.0)
	expect_at_most("the widest joint", most.joint, 5.0)
	await _open(arm)
	assert_signal_emit_count(ragdoll, "grabbed", 1)
	assert_signal_emitted_with_parameters(ragdoll, "grabbed", [hand, _bones[1]])
	assert_signal_emitted_with_parameters(ragdoll, "released", [hand])
	assert_eq(hand.get_held_bone(), -1)


func test_a_default_hand_lifts_an_arm_or_the_head(
	case = use_parameters(pairs([UNREAL, RIGIFY], [1, 5]))
):
	if not await _start_lying(case[0]):
		return
	var part: int = _bones[case[1]]
	var arm: Arm
	if case[1] == 1:
		arm = await _take_forearm()
	else:
		var middle := ragdoll.get_bone_transform(part) * Vector3(0.0, 0.1, 0.0)
		var across := Vector3.RIGHT * 0.01
		arm = await _take(middle - across, middle + across, ragdoll.get_bone_radius(part))
		assert_eq(hand.get_held_bone(), part)
	var before := ragdoll.get_bone_transform(part)
	var seat := before.inverse() * solved(PALM)
	# A face that turns 60 degrees about the base of the neck goes 0.2 m towards the feet.
	await _carry([arm], 0.8, Vector3(0.0, 0.15, 0.0 if case[1] == 1 else 0.2))
	await seconds(0.8)
	var now := ragdoll.get_bone_transform(part) * seat
	expect_at_least("the part's rise", now.y - (before * seat).y, 100.0)
	expect_at_most("the palm's slip", now.distance_to(solved(PALM)), 5.0)
	expect_at_most("the hand's gap to the skin", _gap_to_skin(), 5.0)
	expect_at_most("the widest joint", _widest_joint(), 5.0)
	expect_at_most("the hand's jitter", await jitter(), 0.5)


func test_two_hands_lift_it_by_both_arms():
	if not await _start_lying(""):
		return
	var first := await _take_forearm(1, RIGHT, {strength = 400.0})
	var second := await _take_forearm(3, LEFT, {strength = 400.0})
	await _carry([first], 0.5, Vector3(-0.2, 0.25, 0.0))
	await _carry([second], 0.5, Vector3(0.2, 0.25, 0.0))
	await _carry([first, second], 1.5, Vector3.UP * 0.7)
	await seconds(0.5)
	expect_at_least("the chest's height", solved_at(bone("Chest")).y, 250.0)
	expect_at_most("the widest joint", _widest_joint(), 5.0)
	await _open(first)
	assert_signal_emit_count(ragdoll, "released", 1)
	assert_eq(second.hand.get_held_body(), ragdoll)


func test_a_waving_arm_stops_while_it_is_held(rig = use_parameters(RIGS.keys())):
	if not await _start(rig):
		return
	var arm := await _take_forearm()
	var clock := [0.0]
	var path := []
	var wave := func():
		clock[0] += tick_time()
		bend(skeleton, RIGS[rig][0], Vector3.BACK, 0.35 * sin(TAU * clock[0]))
		bend(skeleton, RIGS[rig][1], Vector3.UP, -0.4 * (1.0 - cos(TAU * clock[0])))
		path.append(solved_at(_bones[1]).lerp(solved_at(_bones[2]), 0.55))
	var extent := func(): return path.map(path[0].distance_to).max()
	await seconds(2.0, wave)
	var shake := 0.0
	for index in range(2, path.size()):
		shake = maxf(shake, (path[index] - 2.0 * path[index - 1] + path[index - 2]).length())
	expect_at_most("the held forearm's way", extent.call(), 20.0)
	expect_at_most("the change of its step in a tick", shake, 1.0)
	arm.phase = 2.0
	await _carry([arm], 0.4, Vector3.UP * 0.5, wave)
	await seconds(0.5, wave)
	path.clear()
	await seconds(1.0, wave)
	expect_at_least("its way once it is let go", extent.call(), 150.0)
	expect_at_most("the error", errors().max(), 20.0)
	assert_signal_not_emitted(ragdoll, "recovered")


func test_a_living_body_resists_with_its_strength(strength = use_parameters([60.0, 1500.0])):
	await _start("", {strength = strength})
	var arm := await _take_forearm()
	await _carry([arm], 1.0, Vector3.RIGHT * 0.3)
	await seconds(0.5)
	var pulled := solved_at(bone("Hips")).x
	if strength < hand.strength:
		expect_at_least("a weak body comes along", pulled, 150.0)
	else:
		expect_at_most("a strong body stays", pulled, 10.0)
	assert_eq(hand.get_held_body(), ragdoll)


func test_recorded_fingers_lift_a_limp_arm_and_drop_it(side = use_parameters([LEFT, RIGHT])):
	var path := clip(["hololens2_left_grabs", "leap_right_grab"][side])
	if path.is_empty() or not await _start_lying(UNREAL):
		return
	_fingers = [path, [[6.4, 8.0, 6.4], [1.8, 2.6, 1.8]][side]]
	var arm := await _take_forearm(1, side)
	var before := solved_at(_bones[2]).y
	await _carry([arm], 0.8, Vector3.UP * 0.25)
	expect_at_least("the wrist's rise", solved_at(_bones[2]).y - before, 150.0)
	await _open(arm)
	assert_null(hand.get_held_body())


func test_a_controller_takes_it_with_an_aiming_error():
	await _start("")
	source = add_source(RIGHT)
	hand = add_hand(RIGHT)
	var grip := Transform3D(Basis(Vector3.UP, PI / 2), Vector3(0.6, 1.43, 0.09))
	source.use_controller(grip)
	await ticks(20)
	assert_eq(hand.get_hovered_body(), ragdoll)
	source.use_controller(grip, 0.0, 1.0)
	await seconds(0.6)
	assert_eq(hand.get_held_bone(), _bones[1])
	expect_at_most("the hand's gap to the skin", _gap_to_skin(), 5.0)
	source.use_controller(grip)
	await seconds(0.3)
	assert_null(hand.get_held_body())


func test_a_script_takes_what_the_hand_touches():
	await _start("")
	var ends := [solved_at(_bones[1]), solved_at(_bones[2])]
	await _take(ends[0], ends[1], 0.04, RIGHT, {grab_mode = PhysicsHandSkeleton.GRAB_MANUAL})
	assert_null(hand.get_held_body())
	assert_true(hand.grab(ragdoll))
	assert_signal_emitted_with_parameters(ragdoll, "grabbed", [hand, _bones[1]])
	await ticks(10)
	hand.release()
	assert_signal_emit_count(ragdoll, "released", 1)


func test_the_hold_ends_with_what_it_needs(
	how = use_parameters(["grabbable", "enabled", "teleport", "skeleton", "ragdoll", "hand"])
):
	await _start("")
	await _take_forearm()
	watch_signals(hand)
	match how:
		"grabbable", "enabled":
			ragdoll.set(how, false)
		"teleport":
			skeleton.position.z = 5.0
		_:
			get(how).free()
	await ticks(10)
	if how != "ragdoll":
		assert_signal_emit_count(ragdoll, "released", 1)
	if how != "hand":
		assert_signal_emit_count(hand, "released", 1)
		assert_null(hand.get_held_body())
		expect_at_most("the wrist's error", error_of(WRIST), 60.0)


func test_a_player_cannot_take_their_own_avatar():
	await _start("")
	ragdoll.add_collision_exception_with(origin)
	await _take(solved_at(_bones[1]), solved_at(_bones[2]), 0.04)
	assert_null(hand.get_held_body())
