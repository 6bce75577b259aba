extends RefCounted
## The fingers of a Quest recording, to be put on any wrist. Still ones would flatter the solver.
## Without the real data they are generated: a slow ripple, and a tremor.

const RECORDING := "recordings/quest_two_hands_point.json"
const FRAMES := 750
const FRAME_RATE := 90.0
## A finger's tremor is its distance from its mean place over this many frames either way.
const WINDOW := 20
const WRIST := XRHandTracker.HAND_JOINT_WRIST

# For each side, and in it for each frame: the joints in the wrist's frame, and their tremors.
static var _joints: Array[Array] = []
static var _tremors: Array[Array] = []


static func is_real() -> bool:
	return not TestData.path(RECORDING).is_empty()


## Shows the recorded fingers: open, pointing and flexing.
static func show_gestures(input: TangibleTestHand, wrist: Transform3D, time: float) -> void:
	input.pose(wrist)
	var frame := _frame_at(time)
	var joints: Array = _joints[_side_of(input)][frame]
	for joint in joints.size():
		input.set_joint(joint, wrist * (joints[joint] as Transform3D))


## Adds their tremor and fidgeting to the pose that [param input] has.
static func add_tremor(input: TangibleTestHand, time: float) -> void:
	var frame := _frame_at(time)
	var tremors: PackedVector3Array = _tremors[_side_of(input)][frame]
	var wrist := input.get_joint(WRIST).basis
	for joint in tremors.size():
		input.set_joint(joint, input.get_joint(joint).translated(wrist * tremors[joint]))


static func _side_of(input: TangibleTestHand) -> int:
	return int(input.tracker.hand == XRPositionalTracker.TRACKER_HAND_RIGHT)


static func _frame_at(time: float) -> int:
	if _joints.is_empty():
		_joints = [_read(0), _read(1)]
		# The right hand changes its gesture, which is no tremor. It gets the left's, mirrored.
		_tremors = [_tremors_of(_joints[0], 1.0), _tremors_of(_joints[0], -1.0)]
	return roundi(pingpong(time * FRAME_RATE, FRAMES - 1.0))


static func _read(side: int) -> Array:
	var recording := HandRecording.new()
	var is_loaded := is_real() and recording.load_file(TestData.path(RECORDING)) == OK
	var frames := []
	for frame in FRAMES:
		var time := 0.05 + frame / FRAME_RATE
		var joints := recording.get_joints(side, time) if is_loaded else _generate(side, time)
		if joints.is_empty():
			frames.append(frames[-1])
			continue
		var to_wrist := joints[WRIST].affine_inverse()
		frames.append(joints.map(func(joint: Transform3D) -> Transform3D: return to_wrist * joint))
	return frames


static func _generate(side: int, time: float) -> Array[Transform3D]:
	var curls := PackedFloat32Array()
	for finger in 5:
		curls.append(0.12 + 0.1 * sin(3.0 * time + finger) + 0.01 * sin((50.0 + finger) * time))
	return HandAnatomy.get_joints(side, curls, 0.0)


static func _tremors_of(frames: Array, mirror: float) -> Array:
	var all := []
	for frame in FRAMES:
		var around := frames.slice(maxi(frame - WINDOW, 0), frame + WINDOW + 1)
		var tremors := PackedVector3Array()
		for joint: int in frames[frame].size():
			var tremor: Vector3 = frames[frame][joint].origin
			for other: Array in around:
				tremor -= other[joint].origin / around.size()
			tremors.append(tremor * Vector3(mirror, 1.0, 1.0))
		all.append(tremors)
	return all
