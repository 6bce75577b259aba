extends GutTest
## Hands that move as they do on a real thing: they stop short of its surface, and barely open.

const Rig := preload("res://bench/grasps/rig.gd")
const Things := preload("res://bench/grasps/things.gd")
const Shapes := preload("../support/hand_shapes.gd")
const Way := preload("res://bench/grasps/way.gd")

const SEEDS := [1, 2]
const READY: PackedFloat32Array = [0.3, 0.05, 0.05, 0.05, 0.05]
## Right and left hands with their fingers along -Z and their thumbs up.
const THUMB_UP := [
	Basis(Vector3.DOWN, Vector3.FORWARD, Vector3.RIGHT),
	Basis(Vector3.UP, Vector3.FORWARD, Vector3.LEFT),
]
const LIFT := Vector3.UP * 0.2

var rig: Rig


func after_each():
	rig.free()


func _begin(seed_value: int) -> void:
	await get_tree().physics_frame
	rig = Rig.new(seed_value)
	add_child(rig)


func _add_shape(body: Node3D, shape: Shape3D, at: Vector3) -> void:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	collider.position = at
	body.add_child(collider)


func _add_body(mass: float) -> RigidBody3D:
	var body := RigidBody3D.new()
	body.mass = mass
	body.position = Rig.MIDDLE
	rig.add_child(body)
	return body


## From the skin of a finger's last two bones.
func _gap(way: Way, wrist: Transform3D, closed: float, finger: int, body: Node3D) -> float:
	var joints := way.joints(closed)
	var gap := INF
	for joint in range(3 + 5 * finger, 5 + 5 * finger):
		for step in 5:
			var point: Vector3 = (
				wrist * joints[joint].origin.lerp(joints[joint + 1].origin, step / 4.0)
			)
			for collider: CollisionShape3D in body.get_children():
				var distance := Shapes.distance(collider.shape, collider.to_local(point))
				gap = minf(gap, distance - way.radii()[joint])
	return gap


## The share of a pinch at which its two tips are this far off the body, on average.
func _pinch_until(way: Way, wrist: Transform3D, body: Node3D, gap: float) -> float:
	var closed := 0.0
	while _gap(way, wrist, closed, 0, body) + _gap(way, wrist, closed, 1, body) > 2.0 * gap:
		closed += 0.01
		assert_lt(closed, 1.0, "the scene: the pinch misses")
		if closed >= 1.0:
			break
	return closed


## The curls at which each finger is this far off the body.
func _curls_at(side: int, wrist: Transform3D, body: Node3D, gap: float) -> PackedFloat32Array:
	var closing := Way.curling(READY, TangibleTestHand.FIST)
	closing.side = side
	var curls := READY.duplicate()
	for finger in 5:
		var closed := 0.0
		while closed < 0.7 and _gap(closing, wrist, closed, finger, body) > gap:
			closed += 0.01
		curls[finger] = lerpf(READY[finger], 1.0, closed)
	return curls


func _around(side: int, center: Vector3, radius: float) -> Transform3D:
	var turn: Basis = THUMB_UP[side]
	return Transform3D(turn, center - turn * Vector3(0.0, 0.1, radius + 0.022))


## Lifts, puts down, opens to [param loose] and withdraws.
func _use(way: Way, wrist: Transform3D, body: Node3D, tight: float, loose: float, away: Vector3):
	await rig.move(way, wrist, Vector3.ZERO, 0.1, 0.0)
	await rig.move(way, wrist, Vector3.ZERO, 0.6, 0.0, tight)
	await rig.move(way, wrist, LIFT, 0.6, tight)
	assert_gt(body.position.y, Rig.TOP + 0.15, "it is lifted")
	await rig.move(way, wrist.translated(LIFT), -LIFT, 0.6, tight)
	await rig.move(way, wrist, Vector3.ZERO, 0.3, tight, loose)
	await rig.move(way, wrist, away, 0.6, loose)
	assert_null(rig.hands[way.side].get_held_body(), "it is let go")
	assert_eq(rig.taken.size(), 1, "it is taken once")
	assert_lt(body.position.distance_to(Rig.MIDDLE), 0.04, "it stays where it was put")


func test_a_block_is_lifted_by_tips_that_stop_3_mm_short(seed_value = use_parameters(SEEDS)):
	await _begin(seed_value)
	var block := _add_body(0.05)
	_add_shape(block, Shapes.box(Vector3(0.03, 0.06, 0.03)), Vector3.UP * 0.03)
	var way := Way.pinch()
	var wrist := way.aim(Rig.MIDDLE + Vector3.UP * 0.04, 0.0)
	var tight := _pinch_until(way, wrist, block, 0.003)
	await _use(way, wrist, block, tight, _pinch_until(way, wrist, block, 0.012), LIFT)


func test_a_glass_is_lifted_by_its_stem(seed_value = use_parameters(SEEDS)):
	await _begin(seed_value)
	var glass := _add_body(0.15)
	_add_shape(glass, Shapes.cylinder(0.035, 0.004), Vector3.UP * 0.002)
	_add_shape(glass, Shapes.cylinder(0.004, 0.11), Vector3.UP * 0.055)
	_add_shape(glass, Shapes.sphere(0.035), Vector3.UP * 0.145)
	var way := Way.pinch()
	var stem := Rig.MIDDLE + Vector3.UP * 0.075
	var from_the_side := Transform3D(Basis(Vector3.FORWARD, PI / 2.0), stem)
	var wrist := from_the_side * way.aim(Vector3.ZERO, 0.0)
	var tight := _pinch_until(way, wrist, glass, 0.003)
	var loose := _pinch_until(way, wrist, glass, 0.012)
	await _use(way, wrist, glass, tight, loose, Vector3.RIGHT * 0.2)


func test_a_mug_is_hooked_by_its_handle(seed_value = use_parameters(SEEDS)):
	await _begin(seed_value)
	var mug := _add_body(0.35)
	_add_shape(mug, Shapes.cylinder(0.04, 0.13), Vector3.UP * 0.065)
	var handle := Vector3(0.0, 0.075, 0.085)
	_add_shape(mug, Shapes.box(Vector3(0.012, 0.1, 0.008)), handle)
	for height in [-0.05, 0.05]:
		_add_shape(
			mug, Shapes.box(Vector3(0.012, 0.008, 0.05)), handle + Vector3(0, height, -0.022)
		)
	# The thumb stays out of it.
	var way := Way.curling([0.0, 0.35, 0.35, 0.35, 0.35], [0.0, 0.75, 0.75, 0.75, 0.75])
	var turn: Basis = THUMB_UP[way.side]
	var wrist := Transform3D(turn, Rig.MIDDLE + handle - turn * Vector3(0.0, 0.095, 0.032))
	await _use(way, wrist, mug, 1.0, 0.0, Vector3.RIGHT * 0.2)


func test_a_grasp_can_shift_and_loosen_in_the_air(seed_value = use_parameters(SEEDS)):
	await _begin(seed_value)
	var bottle := _add_body(0.5)
	_add_shape(bottle, Shapes.cylinder(0.03, 0.2), Vector3.UP * 0.1)
	var wrist := _around(1, Rig.MIDDLE + Vector3.UP * 0.1, 0.03)
	var tight := _curls_at(1, wrist, bottle, 0.003)
	var shifts := [_curls_at(1, wrist, bottle, 0.007)]
	for finger in 5:
		shifts.append(tight.duplicate())
		shifts[-1][finger] = READY[finger]
	await rig.move(Way.curling(READY, tight), wrist, Vector3.ZERO, 0.7, 0.0, 1.0)
	await rig.move(Way.curling(tight, tight), wrist, LIFT, 0.5, 1.0)
	for shift: PackedFloat32Array in shifts:
		for ends in [[0.0, 1.0], [1.0, 0.0]]:
			var way := Way.curling(tight, shift)
			await rig.move(way, wrist.translated(LIFT), Vector3.ZERO, 0.25, ends[0], ends[1])
		assert_gt(bottle.position.y, Rig.TOP + 0.15, "after the curls %s" % shift)
	assert_eq(rig.taken.size(), 1)


func test_a_bottle_is_passed_from_hand_to_hand(seed_value = use_parameters(SEEDS)):
	await _begin(seed_value)
	var bottle := _add_body(0.5)
	_add_shape(bottle, Shapes.cylinder(0.03, 0.3), Vector3.UP * 0.15)
	var wrists := [
		_around(0, Rig.MIDDLE + Vector3.UP * 0.23, 0.03),
		_around(1, Rig.MIDDLE + Vector3.UP * 0.08, 0.03),
	]
	var tight := [0, 1].map(func(side): return _curls_at(side, wrists[side], bottle, 0.003))
	var left := Way.curling(READY, tight[0])
	left.side = 0
	var right := Way.curling(_curls_at(1, wrists[1], bottle, 0.011), tight[1])
	await rig.move(Way.curling(READY, tight[1]), wrists[1], Vector3.ZERO, 0.7, 0.0, 1.0)
	await rig.move(right, wrists[1], LIFT, 0.5, 1.0)
	wrists = wrists.map(func(wrist): return wrist.translated(LIFT))
	await rig.move(left, wrists[0], Vector3.ZERO, 0.6, 0.0, 1.0)
	var place := bottle.position
	await rig.move(right, wrists[1], Vector3.ZERO, 0.2, 1.0, 0.0)
	await rig.move(right, wrists[1], Vector3(0.15, 0.0, 0.15), 0.8, 0.0)
	assert_null(rig.hands[1].get_held_body())
	assert_same(rig.hands[0].get_held_body(), bottle)
	assert_lt(bottle.position.distance_to(place), 0.02)
