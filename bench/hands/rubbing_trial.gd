extends "hand_trial.gd"
## The right hand rubs a surface at height 0, with its ghost 2 cm inside. By itself that is a box.

var _depths := Samples.new()


func _init() -> void:
	super(Kind.TANGIBLE)
	counts_only_hands = true
	inputs[0].tracked = false
	warm_up = 0.7


## A trial with the box.
static func on_box(trial: GDScript) -> Node3D:
	var made: Node3D = trial.new()
	made.add_box(StaticBody3D.new(), Vector3.ONE, Vector3.DOWN * 0.5)
	return made


func drive(time: float) -> void:
	var height := lerpf(0.1, -0.02, smoothstep(0.1, 0.5, time))
	pose_hand(1, TangibleTestHand.PALM_DOWN, Vector3(0.05 * sin(4.0 * time), height, 0.08), time)


## The meters from a point down to the surface.
func height_of(point: Vector3) -> float:
	return point.y


func observe() -> void:
	var lowest := INF
	for tip in FINGERTIPS:
		for joint: int in range(tip - 2, tip + 1):
			var height := height_of(joint_position(hands[1], joint))
			lowest = minf(lowest, height - hands[1].get_joint_radius(joint))
	_depths.values.append(-1000.0 * lowest)


func findings() -> String:
	return "fingers %.1f mm deep, at most %.1f mm" % [_depths.median(), _depths.quantile(1.0)]


func fault() -> String:
	return "" if absf(_depths.median()) < 10.0 else "the hand is not on the surface"
