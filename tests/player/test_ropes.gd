extends "player_case.gd"
## Rigid bodies that hang from the world carry the player's 80 kg.

const GRIP := Vector3(0.0, 1.875, -0.35)
const LEFT_EDGE_DOWN := Basis(Vector3.DOWN, Vector3.FORWARD, Vector3.RIGHT)


func _add_trapeze(mass: float, joint: Joint3D) -> RigidBody3D:
	var bar: RigidBody3D = add_handle(RigidBody3D.new(), 0.5, GRIP)
	bar.mass = mass
	join(joint, null, bar, Transform3D(Basis(Vector3.UP, PI / 2.0), GRIP + Vector3.UP * 1.5))
	return bar


## A rope of 25 cm links, with [param above] of them above the one at [constant GRIP].
func _add_rope(above: int, mass := 1.0) -> Array:
	return add_rope(GRIP + Vector3.UP * (0.125 + 0.25 * above), above + 5, mass)


func _pull_up(label: String, by := 0.35) -> void:
	await carry(0.8, Vector3.DOWN * by)
	await seconds(0.4)
	expect_between(label + ", rise", feet().y, by * 1000.0 - 60.0, by * 1000.0 + 40.0)
	assert_true(hand.is_supporting_root(), "is_supporting_root()")


func test_a_trapeze_carries_the_player(bar = use_parameters([[1.0, 0], [80.0, 0], [1.0, 1]])):
	var body := _add_trapeze(bar[0], HingeJoint3D.new() if bar[1] else PinJoint3D.new())
	if await take_at(body, GRIP):
		await _pull_up("a trapeze of %s" % [bar])


func test_a_rope_carries_the_player_and_keeps_still(
	rope = use_parameters([[4, 1.0], [20, 1.0], [6, 0.2]])
):
	var links := _add_rope(rope[0], rope[1])
	if not await take_at(links[rope[0]], GRIP, EDGE_DOWN):
		return
	var label := "below %d links of %.1f kg" % rope
	await _pull_up(label)
	ground.free()
	var steps := []
	await seconds(1.5, step_meter(steps))
	var bounces := steps.map(func(step): return absf(step.y))
	expect_at_most(label + ", largest vertical step", bounces.max(), 1.5)
	expect_at_least(label + ", height after hanging", feet().y, 280.0)


func test_a_rope_is_climbed_hand_over_hand():
	var links := _add_rope(6)
	if not await take_at(links[6], GRIP, EDGE_DOWN):
		return
	var arms := [arm, left_arm]
	for move in 3:
		await carry(0.6, Vector3.DOWN * 0.25, Callable(), [arms[0]])
		await seconds(0.2)
		var link: RigidBody3D = links[5 - move]
		var turn := LEFT_EDGE_DOWN if arms[1] == left_arm else EDGE_DOWN
		if not await take_at(link, link.global_position, turn, arms[1]):
			return
		await open_fingers(arms[0])
		arms[0].source.tracked = true
		await carry(0.2, Vector3.RIGHT * (0.2 if arms[0] == arm else -0.2), Callable(), [arms[0]])
		arms.reverse()
	expect_between("three moves of 250 mm up a rope, rise", feet().y, 680.0, 800.0)


func test_a_player_swings_and_leaves_with_the_momentum(kind = use_parameters(["trapeze", "rope"])):
	var is_rope: bool = kind == "rope"
	var body: RigidBody3D = _add_rope(6)[6] if is_rope else _add_trapeze(1.0, PinJoint3D.new())
	if not await take_at(body, GRIP, EDGE_DOWN if is_rope else PALM_FORWARD):
		return
	var rest := solved(WRIST).z
	# Backing away with it, and then losing the floor.
	player.walk_velocity = Vector3.BACK * 0.7
	await carry(0.9, Vector3.UP * 0.14)
	player.walk_velocity = Vector3.ZERO
	await seconds(0.2)
	var out := solved(WRIST).z - rest
	assert_gt(out, 0.5, "the scene: meters from the rest")
	ground.free()
	var places := []
	await seconds(2.9, func(): places.append(solved(WRIST).z - rest))
	var across: float = out - places.min()
	var back: float = places.slice(180).max() - places.min()
	expect_at_least("a swing on a %s, way across" % kind, across / out, 1.85, "times")
	expect_between("the same, way back", back / across, 0.85, 1.02, "times")
	for tick in 120:
		if solved(WRIST).z - rest > 0.2:
			await ticks(1)
	var speed := player.velocity.z
	hand.release()
	await seconds(0.3)
	expect_at_least("the same, speed at the bottom", -speed, 0.8, "m/s")
	expect_between(
		"the same, speed after letting go", player.velocity.z / speed, 0.95, 1.1, "times"
	)


func test_a_standing_player_carries_a_rope_about_and_is_not_dragged():
	if await take_at(_add_rope(6)[6], GRIP, EDGE_DOWN):
		var shifts := []
		await carry(0.3, Vector3.UP * 0.1, view_meter(shifts))
		await carry(0.5, Vector3.RIGHT * 0.4, view_meter(shifts))
		expect_at_most("moving a slack rope, shift of the view", shifts.max(), 5.0)


func test_a_shove_sets_a_hanging_player_swinging():
	if await take_at(_add_trapeze(1.0, PinJoint3D.new()), GRIP):
		await _pull_up("before a shove")
		player.velocity.z = -2.0
		var places := []
		await seconds(0.8, func(): places.append(GRIP.z - solved(WRIST).z))
		# A pendulum of 1.5 m turns 2 m/s into 0.75 m, and the hand takes a little of that.
		expect_between("a shove of 2 m/s, swing", places.max(), 640.0, 760.0)


func test_two_hands_hang_on_a_bar_between_two_chains():
	var bar: RigidBody3D = add_handle(RigidBody3D.new(), 0.8, GRIP)
	for x in [-0.4, 0.4]:
		var end: Vector3 = GRIP + Vector3.RIGHT * x
		var links := add_rope(end + Vector3.UP * 1.5, 6)
		join(PinJoint3D.new(), links[-1], bar, Transform3D(Basis.IDENTITY, end))
	await seconds(0.3)
	for one in [arm, left_arm]:
		var place := bar.global_position + Vector3.RIGHT * (0.2 if one == arm else -0.2)
		if not await take_at(bar, place, PALM_FORWARD, one):
			return
	await carry(0.8, Vector3.DOWN * 0.35, Callable(), [arm, left_arm])
	var steps := []
	await seconds(0.4)
	await seconds(0.5, step_meter(steps))
	expect_between("two hands on a trapeze, rise", feet().y, 320.0, 380.0)
	expect_at_most(
		"the same, largest vertical step", steps.map(func(s): return absf(s.y)).max(), 1.5
	)


func test_a_shaky_hand_that_loses_tracking_keeps_hanging(rate = use_parameters([60, 120])):
	await set_tick_rate(rate)
	if not await take_at(_add_rope(6)[6], GRIP, EDGE_DOWN):
		return
	await _pull_up("at %d Hz" % rate)
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var wrist := arm.wrist
	var shake := func(done):
		source.tracked = done < 0.4 or done > 0.6
		arm.wrist = wrist.translated(
			Vector3(random.randfn(), random.randfn(), random.randfn()) * 0.001
		)
		arm.phase = 1.0 - random.randf() * 0.05
	var heights := []
	await sweep(1.5, shake, func(): heights.append(feet().y))
	expect_at_most("a shaky hand at %d Hz, bounce" % rate, heights.max() - heights.min(), 15.0)


func test_a_controller_climbs_a_rope():
	var link: RigidBody3D = _add_rope(6)[6]
	var upright := Basis(Vector3.RIGHT, PI / 2.0)
	source.tracked = true
	var grip := func(place: Vector3, squeeze: float):
		source.use_controller(Transform3D(upright, GRIP + place), 0.0, squeeze)
	await sweep(0.4, func(done): grip.call(Vector3.RIGHT * 0.1 * (1.0 - done), 0.0))
	await sweep(0.4, func(done): grip.call(Vector3.ZERO, minf(2.0 * done, 1.0)))
	if expect_held(link, "with the grip pressed"):
		await sweep(
			1.0, func(done): grip.call(Vector3.DOWN * 0.35 * smoothstep(0.0, 0.7, done), 1.0)
		)
		expect_between("a controller on a rope, rise", feet().y, 310.0, 390.0)
