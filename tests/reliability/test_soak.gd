extends "reliability_case.gd"
## Random play, while the scene is changed at random, also from inside signal handlers.
##
## TANGIBLE_SOAK_SECONDS sets the simulated time, and TANGIBLE_SOAK_SEED the seed. For an hour:
## [code]TANGIBLE_SOAK_SECONDS=3600 cargo xtask test reliability/test_soak --timeout 7200[/code]

const DEFAULT_SECONDS := 40.0
const DEFAULT_SEED := 9

const CLIPS := [
	["hololens2_left_grabs", "hololens2_left_open_close", "leap_two_hands_claps"],
	["hololens2_right_dropouts", "leap_right_grab", "leap_right_pinch", "quest_two_hands_point"],
]
const SIGNALS := [
	"pose_updated",
	"contact_started",
	"contact_ended",
	"grabbed",
	"released",
	"tracking_lost",
	"tracking_regained",
	"tracking_timed_out",
	"recovered",
]

## Kinematic hands are left out: they have no force limit, and may crush a body to any speed.
const SETTINGS := {
	enabled = [true, true, false],
	bone_preset = [0, 0, 1],
	grab_mode = [0, 0, 1, 2],
	collision_mask = [7, 7, 0],
	strength = [50.0, 150.0, 300.0],
	tracking_grace = [0.0, 0.2, 1.0],
	stuck_distance = [0.2, 0.5],
	show_ghost = [true, false],
	show_mesh = [true, false],
	debug_view = [true, false],
}

## Wrists stay in this box of play space, whose floor is inside the table.
const REACH := AABB(Vector3(-0.35, TOP - 0.03, -0.3), Vector3(0.7, 0.35, 0.7))
## The player stands beside the table, and play space lies over it.
const STAND := Vector3(0.0, 0.0, 1.3)
const HAND_SPEED := 1.5
## A hand that also catches up at 2 m/s, and a body that bounces off it at twice that, in m/s.
## The solver lets a hand catch up at 3 m/s, so this is stricter than what hands can do.
const SPEED_LIMIT := 2.0 * (HAND_SPEED + 2.0)
const BODY_COUNT := 8

var _random := RandomNumberGenerator.new()
var _arms: Array[Arm] = []
var _bodies := []
var _holder: Node3D
var _player: Node3D
var _emissions := {}
var _is_meddling := false

var _ticks_run := 0
var _top_speed := 0.0
var _top_speed_note := ""
var _first_fault := ""
var _doing := ""


func _pick(options: Array):
	return options[_random.randi() % options.size()]


func _chance(probability: float) -> bool:
	return _random.randf() < probability


func _spot() -> Vector3:
	return REACH.position + REACH.size * Vector3(_random.randf(), _random.randf(), _random.randf())


func _setting(variable: String, default: float) -> float:
	return OS.get_environment(variable).to_float() if OS.has_environment(variable) else default


#region The scene


func _live_bodies() -> Array:
	_bodies = _bodies.filter(func(body): return is_instance_valid(body))
	return _bodies


## Godot itself throws apart bodies that overlap, so a new one keeps away from the others.
func _spawn(shape: Shape3D, place: Transform3D) -> RigidBody3D:
	for other in _live_bodies():
		if other.global_position.distance_to(place.origin) < 0.2:
			other.queue_free()
	var body := RigidBody3D.new()
	body.mass = _pick([0.05, 0.3, 2.0])
	body.transform = place
	add_shape(body, shape, Vector3.ZERO)
	_holder.add_child(body)
	_bodies.append(body)
	return body


func _restock() -> void:
	for side in 2:
		if not is_instance_valid(_arms[side].hand):
			_arms[side].hand = add_hand(side)
			_listen(_arms[side].hand)
	for body in _live_bodies():
		if body.position.y < TOP - 0.2 or _live_bodies().size() > BODY_COUNT:
			body.free()
	if _live_bodies().size() < BODY_COUNT:
		var shapes := [
			Shapes.box(Vector3.ONE * 0.06), Shapes.sphere(0.03), Shapes.capsule(0.02, 0.1)
		]
		var spot := _spot()
		_spawn(_pick(shapes), Transform3D(Basis.IDENTITY, Vector3(spot.x, TOP + 0.06, spot.z)))


func _listen(to: Node) -> void:
	for signal_name: String in SIGNALS:
		to.connect(signal_name, _on_signal.bind(signal_name, to))


func _on_signal(...arguments: Array) -> void:
	var signal_name: String = arguments[-2]
	_emissions[signal_name] = _emissions.get(signal_name, 0) + 1
	if _is_meddling and _chance(0.002 if signal_name == "pose_updated" else 0.15):
		# One handler at a time, since Godot forbids freeing an object that is emitting.
		_is_meddling = false
		_meddle(arguments[-1])
		_is_meddling = true


func _meddle(emitter: Node = null) -> void:
	var victim = _pick(_arms).hand
	if not is_instance_valid(victim) or not victim.is_inside_tree():
		return
	var body = victim.get_held_body()
	if body not in _live_bodies():
		body = _pick(_bodies) if _bodies else null
	var kind := _random.randi() % 11
	_doing += " %d" % kind
	match kind:
		0 when body:
			body.free()
		1 when body:
			body.reparent(_holder if body.get_parent() == self else self)
		2 when body:
			configure(body, _pick([{mass = 1.0}, {freeze = not body.freeze}, {sleeping = true}]))
		3 when body:
			victim.grab(body)
		4:
			victim.call(_pick(["release", "snap_to_ghost", "auto_add_bones"]))
		5:
			victim.reparent(origin.get_node("Mount") if victim.get_parent() == origin else origin)
		6 when victim == emitter:
			victim.queue_free()
		6:
			victim.free()
		7:
			var bone = _pick(victim.get_bones().slice(1) + [null])
			if bone and _chance(0.3):
				bone.queue_free()
			elif bone:
				bone.set(_pick(["enabled", "collider_enabled"]), _chance(0.5))
		8:
			victim.physics_root = _pick([null, _player])
		_:
			var property: String = _pick(SETTINGS.keys())
			victim.set(property, _pick(SETTINGS[property]))


#endregion

#region Episodes


func _wander(one: Arm) -> void:
	var from := one.wrist
	var to := Transform3D(_pick([PALM_DOWN, PALM_DOWN, PALM_UP, EDGE_DOWN]), _spot())
	var phases := [one.phase, _pick([0.0, 0.5, 1.0])]
	var step := func(done):
		one.wrist = from.interpolate_with(to, done)
		one.phase = lerpf(phases[0], phases[1], done)
	await sweep(maxf(from.origin.distance_to(to.origin) / HAND_SPEED, 0.35), step, _check)


func _grasp(one: Arm) -> void:
	one.wrist = Transform3D(PALM_DOWN, _spot().max(Vector3(-INF, TOP + 0.15, -INF)))
	one.phase = 0.0
	await seconds(0.2, _check)
	var place := Transform3D(ACROSS, seat(HANDLE_SEAT, one))
	var baton := _spawn(Shapes.capsule(HANDLE_RADIUS, 0.16), place)
	baton.gravity_scale = 0.0
	await close_fingers(one, _check)
	if is_instance_valid(baton):
		baton.gravity_scale = 1.0
	await _wander(one)


## The clip goes on playing until this hand's next episode.
func _replay(one: Arm) -> void:
	var path := TestData.path("recordings/%s.json" % _pick(CLIPS[_arms.find(one)]))
	if path:
		one.source.freeze(path, 0.3)
		var offset := _spot() - one.source.get_joint(WRIST).origin
		one.source.play(path, Transform3D(Basis.IDENTITY, offset))
	await seconds(0.6, _check)


func _drop_out(one: Arm) -> void:
	one.source.tracked = false
	await seconds(_pick([0.02, 0.3, 1.1]), _check)
	if _chance(0.5):
		one.wrist = Transform3D(one.wrist.basis, _spot())
	one.source.tracked = true
	await seconds(0.1, _check)


func _teleport(_one: Arm) -> void:
	var turn := Basis(Vector3.UP, _pick([0.0, PI / 4.0, PI]))
	var home := Transform3D(Basis.IDENTITY, STAND)
	_player.transform = Transform3D(turn, Vector3(_pick([-0.8, 5.0]), 0.0, 0.0)) * home
	await seconds(0.15, _check)
	_player.transform = home
	await seconds(0.1, _check)


func _play_for(time: float) -> void:
	var end := _ticks_run + roundi(time / tick_time())
	while _ticks_run < end and _first_fault.is_empty():
		var episode: Callable = _pick(
			[_wander, _wander, _grasp, _grasp, _replay, _drop_out, _teleport]
		)
		_doing = episode.get_method() + ", meddling:"
		if _chance(0.5):
			_meddle()
		_restock()
		_is_meddling = true
		await episode.call(_pick(_arms))
		_is_meddling = false
		# Hands that stay switched off would test nothing.
		for one in _arms:
			if is_instance_valid(one.hand) and _chance(0.3):
				configure(one.hand, {enabled = true, collision_mask = 7, grab_mode = 0})


#endregion

#region Checks


func _note() -> String:
	return "at %.2f s in %s" % [_ticks_run * tick_time(), _doing]


func _check() -> void:
	_ticks_run += 1
	var finite := _player.transform.is_finite()
	for one in _arms:
		if is_instance_valid(one.hand):
			for joint in [WRIST] + TIPS:
				finite = finite and one.hand.get_joint_transform(joint).is_finite()
	for body in _live_bodies():
		var velocity: Vector3 = body.linear_velocity
		finite = finite and body.transform.is_finite() and velocity.is_finite()
		var unfallen := velocity.max(Vector3(-INF, 0.0, -INF)).length()
		if unfallen > _top_speed and not _may_be_snapping(body):
			_top_speed = unfallen
			_top_speed_note = _note()
	if _first_fault.is_empty() and not finite:
		_first_fault = "a value that is not finite " + _note()
	if _first_fault.is_empty() and not get_errors().is_empty():
		_first_fault = "an error " + _note()


## A grip with no `snap_time` asks for the whole way in one tick. Let go, the body counts again.
func _may_be_snapping(body: RigidBody3D) -> bool:
	for one in _arms:
		if is_instance_valid(one.hand) and one.hand.get_held_body() == body:
			var grip: HandGrip3D = one.hand.get_held_grip()
			if grip and grip.snap_time == 0.0:
				return true
	return false


## Godot's counters miss the extension's memory. It is 0 on systems other than Linux.
func _resident_bytes() -> int:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("VmRSS:"):
			return line.to_int() * 1024
	return 0


## Counts with the scene back at one known state.
func _census() -> Dictionary:
	for body in _live_bodies():
		body.free()
	for side in 2:
		var one := _arms[side]
		if is_instance_valid(one.hand):
			one.hand.free()
		one.hand = add_hand(side)
		_listen(one.hand)
		# A source keeps the clip that it last played, and that is an object too.
		one.source.free()
		one.source = add_source(side)
		one.phase = 0.0
		one.wrist = Transform3D(PALM_DOWN, Vector3(side * 0.4 - 0.2, TOP + 0.3, 0.0))
	await ticks(10)
	return {
		objects = Performance.get_monitor(Performance.OBJECT_COUNT),
		orphans = Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT),
		godot = OS.get_static_memory_usage(),
		resident = _resident_bytes(),
	}


#endregion


func test_nothing_breaks_speeds_up_or_piles_up():
	var time := _setting("TANGIBLE_SOAK_SECONDS", DEFAULT_SECONDS)
	_random.seed = int(_setting("TANGIBLE_SOAK_SEED", DEFAULT_SEED))
	_holder = add_child_autofree(Node3D.new())
	_arms = [add_left_arm(), arm]
	add_floor()
	# Godot makes a body's state object when it is first needed, as when the player meets the table.
	PhysicsServer3D.body_get_direct_state(add_table().get_rid())
	_player = add_player(CHARACTER)
	_player.position = STAND
	# Godot itself throws a loose body that touches a teleported one, at over 100 m/s.
	_player.collision_layer = 2
	origin.position = -STAND
	var mount := Node3D.new()
	mount.name = "Mount"
	origin.add_child(mount)

	await _census()
	await _play_for(time * 0.4)
	var early := await _census()
	await _play_for(time * 0.6)
	var late := await _census()

	gut.p(
		"soak of %d s, seed %d, signals: %s" % [_ticks_run * tick_time(), _random.seed, _emissions]
	)
	assert_eq(_first_fault, "")
	expect_at_most("soak, top speed (%s)" % _top_speed_note, _top_speed, SPEED_LIMIT, "m/s")
	expect_at_most("soak, objects gained", late.objects - early.objects, 0.0, "objects")
	expect_at_most("soak, orphans gained", late.orphans - early.orphans, 0.0, "nodes")
	expect_at_most("soak, growth of Godot's memory", (late.godot - early.godot) / 1e6, 1.0, "MB")
	expect_at_most(
		"soak, growth of the process", (late.resident - early.resident) / 1e6, 16.0, "MB"
	)
	for signal_name in ["contact_started", "grabbed", "released", "tracking_regained"]:
		var count: float = _emissions.get(signal_name, 0)
		assert_gt(count, time / 20.0, "emissions of " + signal_name)
