extends "mechanism_case.gd"
## Hands work sockets and controls at random, while those are changed, moved and freed, also from
## inside their signals. TANGIBLE_SOAK_SECONDS and TANGIBLE_SOAK_SEED are as in the main soak.

const KINDS_OF_NODE := [
	"HandSocket3D", "HandSocket3D", "HandButton3D", "HandSlider3D", "HandHinge3D"
]
const SETTINGS := {
	enabled = [true, true, false],
	locked = [false, false, true],
	guide_length = [0.0, 0.0, 0.05],
	snap_time = [0.0, 0.15],
	disabled = [false, false, true],
	steps = [0, 4],
	spring_return = [false, true],
	value = [0.0, 0.3, 1.0],
	toggle_mode = [false, true],
	max_angle = [1.0, 20.0],
}
const ENDS := {inserted = "removed", hover_started = "hover_ended", button_down = "button_up"}
## m/s, besides a fall. The hands move at up to 2.
const SPEED_LIMIT := 8.0

var _nodes := []
var _bars := []
var _top_speed := 0.0
var _is_finite := true
var _ticks := 0
var _is_meddling := false


func test_nothing_breaks_speeds_up_or_piles_up():
	var seconds := maxf(OS.get_environment("TANGIBLE_SOAK_SECONDS").to_float(), 45.0)
	_begin(OS.get_environment("TANGIBLE_SOAK_SEED").to_int())
	await _play(0.4 * seconds)
	var early := await _census()
	await _play(0.6 * seconds)
	var late := await _census()
	gut.p("soak, signals: %s" % [ENDS.keys().map(told.count) + [told.count("value_changed")]])
	assert_true(_is_finite)
	expect_at_most("soak, top speed in m/s", _top_speed, SPEED_LIMIT)
	expect_at_most("soak, objects gained", late - early, 0.0)
	for start: String in ENDS:
		assert_eq(told.count(ENDS[start]), told.count(start), start)
	assert_gt(float(told.count("inserted")), seconds / 10.0)


func _begin(seed_value: int) -> void:
	var so_far := told
	renew_rig(seed_value)
	told = so_far
	left.way = Way.controller(0.0)
	left.way.side = TangibleTestHand.HAND_LEFT
	rig.each_tick = _check


func _pick(options: Array):
	return options[rig.random.randi() % options.size()]


func _is_live(node) -> bool:
	return is_instance_valid(node) and not node.is_queued_for_deletion()


func _spot() -> Vector3:
	return SPOT + rig.scatter(0.15).limit_length(0.3)


func _restock() -> void:
	for bar in _bars.filter(_is_live).filter(func(bar): return bar.global_position.y < 0.5):
		bar.free()
	_bars = _bars.filter(_is_live)
	_nodes = _nodes.filter(_is_live)
	for attempt in 20:
		var spot := _spot()
		var is_clear := func(other): return other.global_position.distance_to(spot) > 0.2
		if _bars.size() < 3 and (_bars + _nodes).all(is_clear):
			_bars.append(add_bar(spot, _pick([0.05, 0.5, 2.0])))
	while _nodes.size() < 6:
		var node: Node3D = ClassDB.instantiate(_pick(KINDS_OF_NODE))
		var is_socket := node is HandSocket3D
		shape_on(node, Shapes.sphere(0.08) if is_socket else Shapes.capsule(0.015, 0.1), ALONG_X)
		var parent: Node3D = _pick([rig, rig, right.hand.get_parent()] + _bars + _nodes.slice(0, 1))
		var is_carried := parent is CollisionObject3D
		_nodes.append(place(node, rig.scatter(0.08) if is_carried else _spot(), parent))
		for entry in ClassDB.class_get_signal_list(node.get_class(), true):
			node.connect(entry.name, _on_signal.bind(node))
		if is_socket and _bars and not is_carried:
			node.insert(_pick(_bars))


func _on_signal(...arguments: Array) -> void:
	if _is_meddling and rig.random.randf() < (0.3 if arguments[-1] is HandSocket3D else 0.01):
		_is_meddling = false
		_meddle(true)
		_is_meddling = true


## Godot forbids freeing or moving a node while it emits or leaves the tree.
func _meddle(is_in_signal := false) -> void:
	var node = _pick(_nodes)
	var bar = _pick(_bars + [null])
	if not _is_live(node) or not node.is_inside_tree():
		return
	match rig.random.randi() % 10:
		0:
			_free(node, is_in_signal)
		1 when _is_live(bar):
			_free(bar, is_in_signal)
		2, 3 when node is HandSocket3D and _is_live(bar):
			node.insert(bar)
		4 when node is HandSocket3D:
			node.eject(rig.random.randf())
		5 when not is_in_signal:
			node.reparent(rig)
		_:
			var property: String = _pick(SETTINGS.keys().filter(func(key): return key in node))
			node.set(property, _pick(SETTINGS[property]))


func _free(node: Node, is_later: bool) -> void:
	if is_later:
		node.queue_free()
	else:
		node.free()


func _play(seconds: float) -> void:
	var end := _ticks + seconds * Engine.physics_ticks_per_second
	while _ticks < end:
		_restock()
		_meddle()
		_restock()
		_is_meddling = true
		var limb: Limb = _pick([left, right, right])
		var held := limb.hand.get_held_body()
		var sockets := _nodes.filter(func(node): return node is HandSocket3D)
		var goal: Node3D = _pick(_nodes + sockets + sockets if held else _bars + _bars + _nodes)
		var at := Transform3D(
			Basis.IDENTITY,
			goal.global_position.clamp(SPOT - Vector3.ONE * 0.4, SPOT + Vector3.ONE * 0.4)
		)
		if held:
			await limb.shift(0.5, at.origin - held.global_position)
			if rig.random.randf() < 0.7:
				await limb.let_go()
		else:
			await limb.take(at)
		_is_meddling = false


func _check() -> void:
	_ticks += 1
	for node in (_nodes + _bars).filter(_is_live):
		_is_finite = _is_finite and node.global_transform.is_finite()
	for bar in _bars.filter(_is_live):
		_top_speed = maxf(_top_speed, bar.linear_velocity.max(Vector3(-INF, 0.0, -INF)).length())


## Counts without hands, since they keep the shapes of their queries.
func _census() -> int:
	_begin(rig.random.randi())
	# The first preview makes a material, which is kept.
	var socket := add_socket(SPOT)
	var bar := add_bar(SPOT)
	await right.take(bar.transform)
	socket.free()
	bar.free()
	rig.each_tick = Callable()
	rig.hands.map(func(hand): hand.free())
	await wait_physics_frames(18)
	var count := int(Performance.get_monitor(Performance.OBJECT_COUNT))
	_begin(rig.random.randi())
	return count
