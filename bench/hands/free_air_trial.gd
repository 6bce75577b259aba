extends "hand_trial.gd"
## Hands that touch nothing, on a real recording, or on a generated wave if that is absent.

const RECORDING := "recordings/quest_two_hands_point.json"
const RECORDING_LENGTH := 8.4
## Ticks after tracking starts before a hand's error counts.
const SETTLING := 45

var _path := TestData.path(RECORDING)
var _errors := Samples.new()
var _ticks_tracked := [0, 0]


func _init(hand_kind: Kind, pairs := 1) -> void:
	super(hand_kind, pairs)
	duration = RECORDING_LENGTH - warm_up


func drive(time: float) -> void:
	if _path.is_empty():
		pose_hands(Vector3(0.2 * sin(5.0 * time), 1.2, -0.4), time, 0.5 - 0.5 * cos(6.0 * time))
	for side in 2:
		if not _path.is_empty():
			inputs[side].freeze(_path, time)
		_ticks_tracked[side] = (
			_ticks_tracked[side] + 1 if inputs[side].tracker.has_tracking_data else 0
		)


func observe() -> void:
	for side in mini(hands.size(), 2):
		if _ticks_tracked[side] > SETTLING:
			for tip in FINGERTIPS:
				var ghost := inputs[side].get_joint(tip).origin
				_errors.values.append(1000.0 * ghost.distance_to(joint_position(hands[side], tip)))


func findings() -> String:
	var text := "fingertips off by %.1f mm, 95%% within %.1f mm"
	text += " (generated motion)" if _path.is_empty() else ""
	return text % [_errors.median(), _errors.quantile(0.95)]


func fault() -> String:
	return "" if kind == Kind.NONE or _errors.median() < 50.0 else "the hands do not follow"
