extends "../player/player_case.gd"
## The shipped player gets about at random, among all that has ever thrown one about.
##
## It takes TANGIBLE_SOAK_SECONDS and TANGIBLE_SOAK_SEED as the soak of the hands does.

const DEFAULT_SECONDS := 40.0
const DEFAULT_SEED := 9

const ROOM := 8.0
const TABLE := Vector3(-2.0, 0.9, 0.0)
const CRAWLSPACE := Vector3(-2.5, 1.1, 2.5)
const RAIL := Vector3(2.5, 1.58, 2.12)
const ROPE := Vector3(1.0, 3.375, 0.5)
## The m/s of the view that nothing needs to explain: the engines' margins.
const STILL := 0.15
## The m/s at which the view rises after a step or a ledge, besides the walk's own speed.
const STANDING_UP := 1.1
## The m/s by which a hand that carries the player may catch up with its ghost.
const CATCHING_UP := 0.75

var _random := RandomNumberGenerator.new()
var _links := []
var _rail: StaticBody3D
var _probe := PhysicsShapeQueryParameters3D.new()

var _ticks_run := 0
var _counts := {}
var _doing := ""
var _first_fault := ""

var _last_space := Transform3D.IDENTITY
var _last_speed := 0.0
var _was_on_floor := true
var _last_wrist := Vector3.ZERO
## What moved the player lately: the speed that each cause explains, by its name.
var _causes := {}


func _pick(options: Array):
	return options[_random.randi() % options.size()]


func _spread(size: Vector3) -> Vector3:
	return size * Vector3(_random.randf() - 0.5, _random.randf() - 0.5, _random.randf() - 0.5) * 2.0


func _setting(variable: String, default: float) -> float:
	return OS.get_environment(variable).to_float() if OS.has_environment(variable) else default


func _count(what: String, happened := true) -> void:
	_counts[what] = _counts.get(what, 0) + int(happened)


func _build_room() -> void:
	for side in [-1.0, 1.0]:
		add_box(Vector3(0.1, 9.0, ROOM), Vector3(side * ROOM / 2.0, 4.5, 0.0))
		add_box(Vector3(ROOM, 9.0, 0.1), Vector3(0.0, 4.5, side * ROOM / 2.0))
	add_stairs(0.17, 5)
	add_box(Vector3(0.8, 0.05, 1.2), TABLE + Vector3.DOWN * 0.025)
	add_box(Vector3(2.0, 0.3, 2.0), CRAWLSPACE + Vector3.UP * 0.15)
	add_box(Vector3(2.0, 1.5, 2.0), Vector3(3.0, 0.75, 3.0))
	_rail = add_handle(StaticBody3D.new(), 0.25, RAIL)
	_links = add_rope(ROPE, 10)
	for link in _links:
		link.angular_damp = 2.0
	var holster := StaticBody3D.new()
	add_shape(holster, Shapes.box(Vector3(0.1, 0.04, 0.2)), Vector3.ZERO)
	holster.position = Vector3(0.25, -0.55, -0.1)
	player.camera.add_child(holster)
	_probe.shape = Shapes.sphere(0.13)
	_probe.exclude = [player.get_rid(), holster.get_rid()] + _links.map(func(l): return l.get_rid())
	_probe.collision_mask = 1


#region Episodes


func _go_to(spot: Vector3, yaw := 0.0) -> void:
	player.place_at(Transform3D(Basis(Vector3.UP, yaw), spot))
	_last_space = origin.global_transform
	await ticks(3, _check)


func _move_head_to(time: float, place: Vector3) -> void:
	await move_head(time, place - player.camera.position, _check)


## Takes the wrist to a pose relative to the head.
func _reach(time: float, turn: Basis, from_head: Vector3) -> void:
	var from := arm.wrist
	var to := Transform3D(turn, player.camera.position + from_head)
	await sweep(time, func(done): arm.wrist = from.interpolate_with(to, done), _check)


func _rest_hand() -> void:
	source.tracked = true
	if arm.phase == 1.0:
		await open_fingers(arm, _check)
	arm.phase = 0.0
	await _reach(0.4, PALM_DOWN, Vector3(0.2, -0.3, -0.05))


func _take(body: Node3D, turn: Basis) -> bool:
	var wrist := origin.to_local(body.global_position) - turn * HANDLE_SEAT
	await _reach(0.4, turn, wrist - turn.z * 0.08 - player.camera.position)
	await _reach(0.2, turn, wrist - player.camera.position)
	await close_fingers(arm, _check)
	return hand.get_held_body() == body


func _use_sticks() -> void:
	if _random.randf() < 0.4:
		await _go_to(Vector3(0.0, 0.0, -0.2))
	player.turn_mode = _random.randi() % 3
	var ahead := Vector2.DOWN.rotated(_random.randfn(0.0, 0.7))
	push_stick(LEFT, ahead * _random.randf_range(0.5, 1.0))
	await seconds(0.6, _check)
	push_stick(RIGHT, Vector2(_pick([-1.0, 0.0, 1.0]), 0.0))
	await seconds(0.6, _check)
	push_stick(LEFT, Vector2.ZERO)
	push_stick(RIGHT, Vector2.ZERO)
	_count("on the stairs", player.is_on_floor() and feet().y > 0.1)


func _walk_through_things() -> void:
	await _go_to(_pick([Vector3(-3.6, 0.0, -1.0), CRAWLSPACE * Vector3(1.0, 0.0, 1.0)]), PI / 2.0)
	var from := player.camera.position
	await _move_head_to(0.6, from + _spread(Vector3(0.5, 0.0, 0.3)) + Vector3(0.0, -0.3, -0.6))
	_count("blinded", player.is_view_blocked())
	await _move_head_to(0.7, Vector3(from.x, EYES.y, from.z))


func _recenter() -> void:
	await _move_head_to(0.6, EYES + _spread(Vector3(0.8, 0.0, 0.8)))
	var head := player.camera.global_position
	var is_seen := player.camera.position.distance_to(EYES) > 0.1
	var is_still := player.velocity.is_zero_approx() and _last_speed < 0.01
	track_head(EYES)
	await ticks(1)
	_last_space = origin.global_transform
	if is_seen and is_still and player.camera.global_position.distance_to(head) > 0.005:
		_fail("a jump of the view")


func _press_about() -> void:
	await _go_to(Vector3(TABLE.x + 0.7, 0.0, 0.0), PI / 2.0)
	for press in 3:
		var place := Vector3(0.15, -0.7, -0.3) + _spread(Vector3(0.2, 0.2, 0.25))
		source.tracked = _random.randf() > 0.2
		await _reach(0.35, PALM_DOWN, place)


func _climb_the_rope() -> void:
	await _go_to(Vector3(ROPE.x - 0.15, 0.0, ROPE.z + 0.4))
	if await _take(_links[6], EDGE_DOWN):
		await carry(0.6, Vector3.DOWN * 0.5, _check)
		_count("on the rope", feet().y > 0.3)
		await carry(0.4, _spread(Vector3(0.2, 0.1, 0.2)), _check)


func _mantle() -> void:
	await _go_to(Vector3(RAIL.x + 0.35, 0.0, RAIL.z - 0.35), PI)
	await _reach(0.3, PALM_DOWN, Vector3(0.3, 0.15, 0.05))
	if await _take(_rail, PALM_DOWN):
		await carry(1.0, Vector3.DOWN * 0.8, _check)
		await _move_head_to(0.5, player.camera.position + Vector3(0.0, -0.1, -0.5))
		await _rest_hand()
		await seconds(1.0, _check)
		_count("on the ledge", absf(feet().y - 1.5) < 0.05)


#endregion

#region Checks


func _fail(what: String) -> void:
	if _first_fault.is_empty():
		_first_fault = "%s at %.2f s in %s" % [what, _ticks_run * tick_time(), _doing]


## Keeps a cause for some ticks, since the body takes that long to stop.
func _explain(cause: String, speed: float) -> void:
	_causes[cause] = maxf(speed, _causes.get(cause, 0.0) - 15.0 * tick_time())


func _explained_speed() -> float:
	var stick: Vector2 = XRServer.get_tracker(&"left_hand").get_input(&"primary")
	var sole: float = capsule().position.y - capsule().shape.height / 2.0
	var wrist_speed := arm.wrist.origin.distance_to(_last_wrist) / tick_time()
	_last_wrist = arm.wrist.origin
	var carried: bool = hand.is_supporting_root()
	_explain("stick", player.move_speed * stick.length())
	_explain("steps", STANDING_UP + _causes.stick if absf(sole) > 0.0002 else 0.0)
	_explain("hands", wrist_speed + CATCHING_UP if carried else 0.0)
	var stood := _was_on_floor and player.is_on_floor()
	_was_on_floor = player.is_on_floor()
	_explain("gravity", 0.0 if stood else _last_speed + GRAVITY * tick_time())
	return STILL + _causes.values().reduce(func(a, b): return a + b)


func _check() -> void:
	_ticks_run += 1
	var head := player.camera.position
	var speed := origin.to_global(head).distance_to(_last_space * head) / tick_time()
	if not speed <= _explained_speed():
		_fail("a view at %.2f m/s, with %s" % [speed, _causes])
	_last_space = origin.global_transform
	_last_speed = speed

	for end in [-1.0, 1.0]:
		var to_center: float = end * (capsule().shape.height / 2.0 - capsule().shape.radius)
		_probe.transform = capsule().global_transform.translated_local(Vector3.UP * to_center)
		if player.get_world_3d().direct_space_state.intersect_shape(_probe, 1):
			_fail("a body inside something")
	var place := capsule().global_position
	if maxf(absf(place.x), absf(place.z)) > ROOM / 2.0 or place.y < 0.0:
		_fail("a body outside the room")
	if not get_errors().is_empty():
		_fail("an error")


#endregion


func test_the_view_never_moves_faster_than_stick_gravity_or_hands_explain():
	var time := _setting("TANGIBLE_SOAK_SECONDS", DEFAULT_SECONDS)
	_random.seed = int(_setting("TANGIBLE_SOAK_SEED", DEFAULT_SEED))
	_build_room()
	track_head(EYES)
	push_stick(LEFT, Vector2.ZERO)
	var episodes := []
	while _ticks_run * tick_time() < time and _first_fault.is_empty():
		if episodes.is_empty():
			episodes = [_use_sticks, _use_sticks, _use_sticks, _walk_through_things, _recenter]
			episodes += [_press_about, _climb_the_rope, _mantle]
		var episode: Callable = episodes.pop_at(_random.randi() % episodes.size())
		_doing = episode.get_method()
		await episode.call()
		await _rest_hand()
	gut.p(
		"soak of the player, %d s, seed %d: %s" % [_ticks_run * tick_time(), _random.seed, _counts]
	)
	assert_eq(_first_fault, "")
	for what in ["on the stairs", "blinded", "on the rope", "on the ledge"]:
		assert_gt(float(_counts.get(what, 0)), time / 100.0, what)
