extends "test_soak.gd"
## The same random play, among bodies with grabbables and grips that are meddled with too.

const ENDS := {
	hover_started = "hover_ended",
	touch_started = "touch_ended",
	grabbed = "released",
	use_started = "use_ended",
}
const GRABBABLE := {
	enabled = [true, true, true, false],
	grab_anywhere = [true, false],
	max_hands = [1, 2],
	pullable = [true, false],
	strength_scale = [0.5, 1.0, 2.0],
	highlight = [true, false],
}
const GRIP := {
	enabled = [true, true, true, false],
	hands = [1, 2, 3, 3, 3],
	radius = [0.05, 0.1, 0.3],
	priority = [0, 1],
	snap_time = [0.0, 0.15, 0.5],
	slide_length = [0.0, 0.0, 0.16],
	free_roll = [true, false],
	trigger_finger = [true, false],
	supporting = [true, false],
	position = [Vector3.ZERO, Vector3.UP * 0.04, Vector3.DOWN * 0.04],
}

var _told := {}


func _spawn(shape: Shape3D, place: Transform3D) -> RigidBody3D:
	var body := super(shape, place)
	body.add_child(MeshInstance3D.new())
	var grabbable := HandGrabbable.new()
	for signal_name: String in ENDS.keys() + ENDS.values() + ["struck"]:
		grabbable.connect(signal_name, _on_told.bind(signal_name))
	for part: Node in [grabbable, HandGrip3D.new(), HandGrip3D.new()]:
		var settings := GRABBABLE if part == grabbable else GRIP
		for property: String in settings:
			part.set(property, _pick(settings[property]))
		if part != grabbable:
			part.rotation.x = PI / 2.0
		body.add_child(part)
	return body


func _on_told(...arguments: Array) -> void:
	_told[arguments[-1]] = _told.get(arguments[-1], 0) + 1
	# Godot forbids freeing a node that is emitting, or that is leaving the tree.
	if _is_meddling and _chance(0.2):
		_is_meddling = false
		_meddle_with_tools()
		_is_meddling = true


func _meddle(emitter: Node = null) -> void:
	if _chance(0.5):
		super(emitter)
	else:
		_meddle_with_tools()


func _meddle_with_tools() -> void:
	var victim = _pick(_arms).hand
	if not is_instance_valid(victim) or _live_bodies().is_empty():
		return
	var held = (
		_pick(_arms.map(func(one): return one.hand).filter(is_instance_valid)).get_held_body()
	)
	var body: Node = held if held in _bodies else _pick(_bodies)
	var part: Node = _pick(body.get_children())
	if not part.is_inside_tree() or not (part is HandGrip3D or part is HandGrabbable):
		return
	var kind := _random.randi() % 6
	_doing += " t%d" % kind
	match kind:
		0:
			_pick([part, body, victim]).queue_free()
		1, 2 when part is HandGrip3D:
			victim.grab_at(part)
		1:
			part.drop()
		_:
			var settings := GRIP if part is HandGrip3D else GRABBABLE
			var property: String = _pick(settings.keys())
			part.set(property, _pick(settings[property]))


func test_nothing_breaks_speeds_up_or_piles_up():
	await super()
	gut.p("grabbables' signals: %s" % _told)
	assert_gt(_told.get("grabbed", 0), 3)
	for start: String in ENDS:
		assert_eq(_told.get(ENDS[start], 0), _told.get(start, 0), start)
