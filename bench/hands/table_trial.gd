extends "hand_trial.gd"
## Hands whose ghosts sink 20 cm into a table, and keep rubbing it while their fingers gesture.

const TOP := 0.8

var _depths := Samples.new()


func _init(hand_kind: Kind, pairs := 1) -> void:
	super(hand_kind, pairs)
	warm_up = 1.0
	duration = 7.0
	for pair in pairs:
		add_box(
			StaticBody3D.new(), Vector3(1.2, TOP, 1.0), Vector3(SPACING * pair, TOP / 2.0, -0.4)
		)


func drive(time: float) -> void:
	var height := TOP + lerpf(0.12, -0.2, minf(time / 0.6, 1.0))
	for side in 2:
		var wrist := Vector3(0.02 * sin(3.0 * time), height, -0.3) + to_wrist(side)
		LiveFingers.show_gestures(
			inputs[side], Transform3D(TangibleTestHand.PALM_DOWN, wrist), time
		)


func observe() -> void:
	_depths.values.append(1000.0 * (TOP - lowest_point()))


func findings() -> String:
	return "fingers %.1f mm deep, at most %.1f mm" % [_depths.median(), _depths.quantile(1.0)]


func fault() -> String:
	var is_on_table := _depths.median() > -10.0 and _depths.median() < 100.0
	return "" if kind == Kind.NONE or is_on_table else "the hands are not on the table"
