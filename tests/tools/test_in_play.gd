extends "tool_case.gd"
## Tools while the player gets about, with other kinds of hand, and through faults of tracking.

const Mannequin := preload("../ragdoll/mannequin.gd")


func test_every_preset_seats_a_pistol(preset = use_parameters([0, 1, 2])):
	hand.bone_preset = preset
	var pistol: RigidBody3D = add_floating(Tools.pistol())
	var grip: HandGrip3D = Tools.grips_of(pistol)[0]
	var off := Transform3D(Basis(Vector3.RIGHT, 0.6), Vector3.RIGHT * 0.03)
	await take_at(way_of("controller"), grip, 1.0, off)
	expect_at_most("off the grip, in mm", Tools.misfit(hand, grip).x * 1e3, 2.0)
	expect_at_most("fingers inside, in mm", -Tools.finger_gaps(hand, pistol).min() * 1e3, 2.0)


func test_two_hands_keep_a_rifle_through_turns_and_teleports():
	var ways := [way_of("controller", LEFT), way_of("controller")]
	var rifle: RigidBody3D = add_floating(Tools.rifle())
	var grips := Tools.grips_of(rifle)
	await take_at(ways[RIGHT], grips[0])
	var front := await take_at(ways[LEFT], grips[1])
	rifle.gravity_scale = 1.0
	await rig.move(ways[LEFT], front, Vector3(-0.15, 0.0, -0.05), 0.4, 1.0)
	await ticks(10)
	var origin: Node3D = hand.get_parent()
	var aimed := origin.global_transform.affine_inverse() * rifle.global_transform
	for jump in [
		Transform3D(Basis(Vector3.UP, PI / 4.0)), Transform3D(Basis(), Vector3.BACK * 7.0)
	]:
		origin.transform = jump * origin.transform
		for tick in 10:
			await ticks(1)
			var muzzle := origin.to_local(rifle.to_global(Vector3.FORWARD * 0.6))
			assert_almost_eq(muzzle, aimed * (Vector3.FORWARD * 0.6), Vector3.ONE * 0.005)
	assert_eq([hand.get_held_grip(), rig.hands[LEFT].get_held_grip()], grips)


func test_a_loose_front_hand_guides_a_thrust():
	var ways := [way_of("controller", LEFT), way_of("controller")]
	var spear: RigidBody3D = add_floating(Tools.spear())
	var grip: HandGrip3D = Tools.grips_of(spear)[0]
	grip.supporting = true
	var rear := await take_at(ways[RIGHT], grip, 1.0, Transform3D(Basis(), Vector3.BACK * 0.4))
	var front := await take_at(ways[LEFT], grip, 1.0, Transform3D(Basis(), Vector3.FORWARD * 0.1))
	spear.gravity_scale = 1.0
	rig.inputs[LEFT].use_controller(front, 0.0, 0.7)
	var before := [spear.position, Tools.palm_of(rig.hands[LEFT]).origin]
	await rig.move(ways[RIGHT], rear, Vector3.FORWARD * 0.25, 0.4, 1.0)
	await ticks(10)
	assert_almost_eq(spear.position.z - before[0].z, -0.25, 0.02)
	assert_almost_eq(Tools.palm_of(rig.hands[LEFT]).origin, before[1], Vector3.ONE * 0.02)
	assert_same(rig.hands[LEFT].get_held_grip(), grip)


func test_a_player_climbs_by_a_grip():
	var way := way_of("controller")
	var player := RigidBody3D.new()
	player.mass = 70.0
	player.lock_rotation = true
	Tools.add_box(player, Vector3(0.3, 1.0, 0.3), Vector3(0.0, 1.3, 0.3))
	rig.add_child(player)
	hand.get_parent().reparent(player)
	for one in rig.hands:
		one.physics_root = player
	var rung := StaticBody3D.new()
	Tools.add_box(rung, Vector3(0.4, 0.025, 0.025), Vector3.ZERO)
	var grip := Tools.add_grip(rung, Transform3D(Way.CONTROLLER_PALM_DOWN))
	add_floating(rung, Transform3D(Basis(), Vector3(0.0, 2.4, -0.2)))
	var wrist := await take_at(way, grip, 1.0, Transform3D(Basis(), Vector3.RIGHT * 0.04))
	expect_at_most("the take moves the player, in mm", player.position.length() * 1e3, 5.0)
	await rig.move(way, wrist, Vector3.DOWN * 0.4, 0.8, 1.0)
	await ticks(20)
	assert_almost_eq(player.position.y, 0.4, 0.02)


func test_gaps_in_tracking_neither_drop_nor_fire_a_gun():
	var way := way_of("fist")
	var pistol: RigidBody3D = add_floating(Tools.pistol())
	var grabbable := mark(pistol)
	var wrist := await take_at(way, Tools.grips_of(pistol)[0], 0.0)
	for index in [0.0, 1.0, 0.0]:
		await rig.during(0.15, func(_done): show_fingers(way, wrist, index))
		await rig.during(0.3, func(_done): rig.show_joints(RIGHT, [], []))
		await rig.during(0.15, func(_done): show_fingers(way, wrist, index))
	assert_true(grabbable.is_held())
	assert_eq([told.count("use_started"), told.count("use_ended")], [1, 1])


func test_a_gun_is_thrown_at_the_speed_of_the_hand(kind = use_parameters(["fist", "controller"])):
	var way := way_of(kind)
	var pistol: RigidBody3D = add_floating(Tools.pistol())
	var wrist := await take_at(way, Tools.grips_of(pistol)[0])
	for tick in 40:
		wrist.origin.z -= minf(tick / 15.0, 1.0) * 3.0 / 90.0
		rig.show_way(way, wrist, clampf((32 - tick) / 8.0, 0.0, 1.0))
		await ticks(1)
	assert_null(hand.get_held_body())
	assert_almost_eq(pistol.linear_velocity, Vector3.FORWARD * 3.0, Vector3.ONE * 0.3)


func test_two_held_bodies_both_hear_of_their_clash():
	var strikes := []
	var spears := []
	var places := []
	for side in 2:
		var turn := Basis(Vector3.UP, PI / 2.0 * side)
		var place := HIGH + [Vector3(0.0, 0.0, 0.5), Vector3(0.5, 0.2, 0.0)][side] as Vector3
		var spear: RigidBody3D = add_floating(Tools.spear(), Transform3D(turn, place))
		mark(spear).struck.connect(func(other, ...rest): strikes.append([spear, other, rest[3]]))
		spears.append(spear)
		places.append(place_for(way_of("controller", side), spear.global_transform))
		await rig.move(way_of("controller", side), places[side], Vector3.ZERO, 0.1, 1.0)
		rig.hands[side].grab_at(Tools.grips_of(spear)[0])
	await rig.move(way_of("controller"), places[RIGHT], Vector3.DOWN * 0.25, 0.3, 1.0)
	assert_eq(strikes.size(), 2, str(strikes))
	for strike in strikes:
		assert_same(strike[1], spears[1 - spears.find(strike[0])])
		assert_between(strike[2], 0.7, 1.4, "m/s")


func test_a_held_body_hears_of_a_ragdoll():
	var ragdoll := GhostRagdoll.new()
	var skeleton: Skeleton3D = Mannequin.build()
	skeleton.position = Rig.MIDDLE
	ragdoll.skeleton = skeleton
	rig.add_child(skeleton)
	rig.add_child(ragdoll)
	var way := way_of("controller")
	var place := Transform3D(Basis.IDENTITY, Rig.MIDDLE + Vector3(0.0, 1.2, 1.3))
	var spear: RigidBody3D = add_floating(Tools.spear(), place)
	var struck := []
	mark(spear).struck.connect(func(other, ..._rest): struck.append(other))
	await rig.move(way, place, Vector3.ZERO, 0.1, 1.0)
	hand.grab_at(Tools.grips_of(spear)[0])
	await rig.move(way, place, Vector3.FORWARD * 0.45, 0.3, 1.0)
	assert_has(struck, ragdoll)
