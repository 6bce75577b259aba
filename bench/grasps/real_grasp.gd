extends "rig.gd"
## A recording of a person who moves a real thing is played on a copy of that thing.

## The copy follows if it is within this many meters of the real thing, for this share of the time
## in which that was lifted.
const NEAR := 0.1
const NEAR_SHARE := 0.9
const MIRROR := Transform3D(Basis(Vector3.LEFT, Vector3.UP, Vector3.BACK), Vector3.ZERO)

## The copy's kilograms.
var mass := 0.2
## Multiplies the size of the hands, about their knuckles.
var size := 1.0
## Swaps left and right.
var is_mirrored := false

var _recording := HandRecording.new()
var _object: Dictionary


## The clips, as paths with no extension. There are none where the data is absent.
static func clips() -> PackedStringArray:
	var folder := TestData.path("grasps")
	var paths := PackedStringArray()
	for file in DirAccess.get_files_at(folder) if folder else PackedStringArray():
		if file.ends_with(".object.json"):
			paths.append(folder.path_join(file.trim_suffix(".object.json")))
	return paths


func _init(seed_value: int, clip: String) -> void:
	_object = JSON.parse_string(FileAccess.get_file_as_string(clip + ".object.json"))
	_recording.load_file(clip + ".json")
	super(seed_value, _object.table_height)


## Returns what went wrong, or nothing.
func run() -> String:
	var body := _add_copy()
	var grasped_at := INF
	for hand: Dictionary in _object.hands.values():
		for span: Array in hand.thumb_and_finger_touching:
			grasped_at = minf(grasped_at, span[0])
	var near: Array[bool] = []
	var frame := 0
	var rate := float(Engine.physics_ticks_per_second)
	for tick in int(_recording.get_duration() * rate):
		var time := tick / rate
		# Some copies would topple by themselves before the person gets there.
		body.gravity_scale = 0.0 if time < grasped_at else 1.0
		body.linear_damp = 30.0 if time < grasped_at else 0.0
		body.angular_damp = body.linear_damp
		_show_hands(time)
		await get_tree().physics_frame
		while frame + 1 < _object.frames.size() and _object.frames[frame].t < time:
			frame += 1
		var is_in := func(span: Array) -> bool: return time >= span[0] and time <= span[1]
		if _object.lifted.any(is_in):
			var real := _pose_at(frame) * body.center_of_mass
			near.append(real.distance_to(body.transform * body.center_of_mass) <= NEAR)
	await during(0.3, func(_done: float) -> void: pass)
	if taken.is_empty() or near.count(true) < NEAR_SHARE * near.size():
		return (
			"followed %d%%, taken %d times" % [100.0 * near.count(true) / near.size(), taken.size()]
		)
	var is_clear := func(hand: Dictionary) -> bool: return hand.ends_clear
	var holds := func(hand: PhysicsHandSkeleton) -> bool: return hand.get_held_body() != null
	return "not let go" if _object.hands.values().all(is_clear) and hands.any(holds) else ""


func _add_copy() -> RigidBody3D:
	var body := RigidBody3D.new()
	var sum := Vector3.ZERO
	var count := 0
	for part: Dictionary in _object.shapes:
		var points := PackedVector3Array()
		for point: Array in part.points:
			points.append(Vector3(-point[0] if is_mirrored else point[0], point[1], point[2]))
			sum += points[-1]
		count += points.size()
		var hull := ConvexPolygonShape3D.new()
		hull.points = points
		hull.margin = 0.001
		var collider := CollisionShape3D.new()
		collider.shape = hull
		body.add_child(collider)
	body.mass = mass
	body.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	body.center_of_mass = sum / count
	body.transform = _pose_at(0)
	add_child(body)
	return body


func _pose_at(frame: int) -> Transform3D:
	var pose: Array = _object.frames[frame].pose
	var turn := Quaternion(pose[3], pose[4], pose[5], pose[6]).normalized()
	return _mirrored(Transform3D(Basis(turn), Vector3(pose[0], pose[1], pose[2])))


func _mirrored(pose: Transform3D) -> Transform3D:
	return MIRROR * pose * MIRROR if is_mirrored else pose


func _show_hands(time: float) -> void:
	for side in 2:
		var joints := _recording.get_joints(side, time)
		var radii := _recording.get_radii(side, time)
		var knuckle := XRHandTracker.HAND_JOINT_INDEX_FINGER_PHALANX_PROXIMAL
		var about := joints[knuckle].origin if joints else Vector3.ZERO
		for joint in joints.size():
			joints[joint].origin = about.lerp(joints[joint].origin, size)
			joints[joint] = _mirrored(joints[joint])
			radii[joint] *= size
		show_joints(1 - side if is_mirrored else side, joints, radii)
