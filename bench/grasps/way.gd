extends RefCounted
## One way to close a hand: generated, recorded, or with a controller.

const Way := preload("way.gd")

const WRIST := XRHandTracker.HAND_JOINT_WRIST
const THUMB_TIP := XRHandTracker.HAND_JOINT_THUMB_TIP
const INDEX_TIP := XRHandTracker.HAND_JOINT_INDEX_FINGER_TIP
## OpenXR's grip pose for a right hand with its palm down.
const CONTROLLER_PALM_DOWN := Basis(Vector3.UP, Vector3.BACK, Vector3.RIGHT)

## Each recording's side, whether it pinches, and its seconds when open and when closed.
const CLIPS: Dictionary[String, Array] = {
	"recorded pinch": ["leap_right_pinch", 1, true, 0.0, 1.2],
	"recorded grasp": ["leap_right_grab", 1, false, 1.7, 2.6],
	"recorded slow grasp": ["hololens2_left_grabs", 0, false, 6.2, 8.4],
}

var name: String
var side := TangibleTestHand.HAND_RIGHT
var is_pinch := false
## For a controller, the share of the trigger that is pulled with the grip. Otherwise negative.
var trigger := -1.0
## Multiplies the hand's size.
var size := 1.0

var _open_curls := PackedFloat32Array()
var _closed_curls := PackedFloat32Array()
var _recording: HandRecording
var _times := Vector2.ZERO


## The recorded ways are left out where the data is absent.
static func all() -> Array[Way]:
	var ways: Array[Way] = [pinch(), fist(), controller(0.0), controller(1.0)]
	if TestData.path("recordings"):
		for clip in CLIPS:
			ways.append(recorded(clip))
	return ways


## Goes from one set of curls to another.
static func curling(from: PackedFloat32Array, to: PackedFloat32Array) -> Way:
	var way := new()
	way._open_curls = from
	way._closed_curls = to
	return way


static func pinch() -> Way:
	var relaxed: PackedFloat32Array = [0.15, 0.15, 0.15, 0.15, 0.15]
	var way := curling(relaxed, relaxed)
	way.name = "generated pinch"
	way.is_pinch = true
	return way


static func fist() -> Way:
	var way := curling([0.1, 0.1, 0.1, 0.1, 0.1], TangibleTestHand.FIST)
	way.name = "generated fist"
	return way


static func controller(trigger_share: float) -> Way:
	var way := new()
	way.name = "controller, grip and trigger" if trigger_share else "controller, grip"
	way.trigger = trigger_share
	return way


static func recorded(clip: String) -> Way:
	var way := new()
	way.name = clip
	way.side = CLIPS[clip][1]
	way.is_pinch = CLIPS[clip][2]
	way._times = Vector2(CLIPS[clip][3], CLIPS[clip][4])
	way._recording = HandRecording.new()
	way._recording.load_file(TestData.path("recordings/%s.json" % CLIPS[clip][0]))
	return way


func is_controller() -> bool:
	return trigger >= 0.0


## In the wrist's frame. A recording goes on past 1, with the tremor of the hand that holds.
func joints(closed: float) -> Array[Transform3D]:
	var posed: Array[Transform3D]
	if _recording:
		posed = _recording.get_joints(side, lerpf(_times.x, _times.y, closed))
	else:
		var curls := _open_curls.duplicate()
		for finger in 5:
			curls[finger] = lerpf(curls[finger], _closed_curls[finger], closed)
		posed = HandAnatomy.get_joints(side, curls, closed if is_pinch else 0.0)
	var to_wrist := posed[WRIST].inverse()
	for joint in posed.size():
		posed[joint] = to_wrist * posed[joint]
		posed[joint].origin *= size
	return posed


func radii() -> PackedFloat32Array:
	var of := _recording.get_radii(side, _times.x) if _recording else HandAnatomy.get_radii()
	for joint in of.size():
		of[joint] *= size
	return of


## The wrist, or the grip pose, with which a player means to take a thing from above.
func aim(center: Vector3, height: float) -> Transform3D:
	var top := center + Vector3.UP * height / 2.0
	if is_controller():
		return Transform3D(CONTROLLER_PALM_DOWN, top)
	var open := joints(0.0)
	if not is_pinch:
		var knuckle := open[XRHandTracker.HAND_JOINT_MIDDLE_FINGER_PHALANX_PROXIMAL].origin
		var pad := knuckle * 0.9 + Vector3.BACK * 0.012
		return Transform3D(TangibleTestHand.PALM_DOWN, top - TangibleTestHand.PALM_DOWN * pad)
	# The open tips are level, with the index ahead, and they close downwards on the center.
	var shut := joints(1.0)
	var meeting := shut[THUMB_TIP].origin.lerp(shut[INDEX_TIP].origin, 0.5)
	var ahead := (open[INDEX_TIP].origin - open[THUMB_TIP].origin).normalized()
	var bases := shut[THUMB_TIP - 2].origin.lerp(shut[INDEX_TIP - 3].origin, 0.5)
	var up := (bases - meeting).slide(ahead).normalized()
	var turn := Basis(ahead.cross(up), up, -ahead).inverse()
	return Transform3D(turn, center - turn * meeting)
