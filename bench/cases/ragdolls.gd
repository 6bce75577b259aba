extends RefCounted

const Crowd := preload("../ragdolls/crowd_trial.gd")
const Rounds := preload("../rounds.gd")

const TITLE := "ragdolls beside PhysicalBoneSimulator3D, less the same characters with neither"
## The animation costs more than the ragdolls do, and drifts with the machine.
const PASSES := 3
## Label, state, count, and the most that the ratio may be.
const SCENES: Array[Array] = [
	["20 animated", Crowd.State.ANIMATED, 20, 0.5],
	["20 asleep", Crowd.State.ASLEEP, 20, 0.5],
	["5 falling", Crowd.State.FALLING, 5, 2.0],
]


func run(rounds: Rounds) -> void:
	if TestData.path(Crowd.MODEL).is_empty():
		rounds.report.line("skipped", TestData.MISSING)
		return
	var contenders: Dictionary[String, Callable] = {}
	for scene in SCENES:
		for kind: String in Crowd.Kind:
			var label := "%s, %s" % [scene[0], kind.to_lower()]
			contenders[label] = Crowd.new.bind(Crowd.Kind[kind], scene[1], scene[2])
	await rounds.measure(contenders, PASSES)
	for scene in SCENES:
		var control: String = scene[0] + ", bare"
		var ours := rounds.show_cost(scene[0] + ", tangible", control)
		var theirs := rounds.show_cost(scene[0] + ", baseline", control)
		rounds.report.ratio("%s ragdolls / Godot's" % scene[0], ours.over(theirs), scene[3])
