extends "../trial.gd"
## A trial with pairs of hands, which all follow the same two trackers.

enum Kind { NONE, TANGIBLE, BASELINE }

const BaselineHand := preload("baseline_hand.gd")
const LiveFingers := preload("live_fingers.gd")
const Rounds := preload("../rounds.gd")
const Samples := preload("../samples.gd")

const FINGERTIPS: Array[int] = [5, 10, 15, 20, 25]
## Meters between the players, along X.
const SPACING := 2.0

var kind: Kind
## The left and the right tracker.
var inputs: Array[TangibleTestHand] = [TangibleTestHand.new(0), TangibleTestHand.new(1)]
## Left and right in turn. Both kinds have `get_joint_transform` and `get_joint_radius`.
var hands: Array[Node3D] = []


func _init(hand_kind: Kind, pairs := 1) -> void:
	kind = hand_kind
	for input in inputs:
		add_child(input)
	for pair in pairs if kind != Kind.NONE else 0:
		var origin := XROrigin3D.new()
		origin.position.x = SPACING * pair
		add_child(origin)
		for side in 2:
			hands.append(_make_hand(side))
			origin.add_child(hands[-1])


func _ready() -> void:
	# Only `drive` moves the trackers, so that their scripts are no part of the timed tick.
	for input in inputs:
		input.set_physics_process(false)


## Measures a kind of trial with Tangible's hands and with the baseline's.
static func compare(rounds: Rounds, scene: String, trial: GDScript, target: float) -> void:
	await rounds.measure(
		{"Tangible": trial.new.bind(Kind.TANGIBLE), "baseline": trial.new.bind(Kind.BASELINE)}
	)
	var ratio := rounds.show_cost("Tangible").over(rounds.show_cost("baseline"))
	var both := [rounds.findings("Tangible"), rounds.findings("baseline")]
	rounds.report.ratio(scene + " / the baseline", ratio, target, "%s. Baseline: %s" % both)


## Holds both hands palm down, to either side of [param between]. Their fingers are as alive as a
## recording's at [param time].
func pose_hands(between: Vector3, time: float, curl := 0.0) -> void:
	for side in 2:
		pose_hand(side, TangibleTestHand.PALM_DOWN, between + to_wrist(side), time, curl)


func pose_hand(side: int, turn: Basis, wrist: Vector3, time: float, curl := 0.0) -> void:
	inputs[side].pose(Transform3D(turn, wrist), [curl, curl, curl, curl, curl])
	LiveFingers.add_tremor(inputs[side], time)


## From the point between the hands.
func to_wrist(side: int) -> Vector3:
	return Vector3(0.3 * side - 0.15, 0.0, 0.0)


func joint_position(hand: Node3D, joint: int) -> Vector3:
	return hand.get_joint_transform(joint).origin


## The height of the lowest point of any finger.
func lowest_point() -> float:
	var lowest := INF
	for hand in hands:
		for tip in FINGERTIPS:
			for joint: int in range(tip - 2, tip + 1):
				lowest = minf(lowest, joint_position(hand, joint).y - hand.get_joint_radius(joint))
	return lowest


func _make_hand(side: int) -> Node3D:
	if kind == Kind.BASELINE:
		return BaselineHand.new(inputs[side].tracker)
	var hand := PhysicsHandSkeleton.new()
	hand.hand = side
	hand.show_mesh = false
	# Only two hands can have the default names, and every hand should pay for publishing.
	hand.published_tracker = "/bench/hand/%d" % hands.size()
	return hand
