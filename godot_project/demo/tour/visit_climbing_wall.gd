extends "visit.gd"

## Where a closed hand holds a rung, in the wrist's space.
const GRASP := Vector3(0.0, 0.1, 0.032)


func run() -> bool:
	await _take(right, "Rung2")
	await right.shift(0.8, Vector3.DOWN * 0.35)
	await wait(0.2)
	expect("Pulling a rung down by 0.35 m lifts the player", place_of(player).y, 0.31, 0.39)

	await _take(left, "Rung3")
	await right.close(0.2, OPEN)
	await right.shift(0.3, Vector3.BACK * 0.3)
	await left.shift(0.8, Vector3.DOWN * 0.3)
	await wait(0.2)
	expect("The other hand takes over, for 0.3 m more", place_of(player).y, 0.58, 0.72)
	confirm("The wall shows the height", "Best: 0." in station.get_node("Readout").get("text"))

	await left.close(0.15, OPEN)
	# Fingers that are still hooked would pull the player in, onto the rungs below.
	await wait(0.08)
	await left.shift(0.15, Vector3.BACK * 0.3)
	await wait(1.0)
	expect("Letting go drops the player to the floor", place_of(player).y, -0.01, 0.01)
	return true


func _take(hand: Hand, rung_name: String) -> void:
	var rung := place_of(station.get_node("Holds/" + rung_name) as Node3D)
	await hand.reach(0.5, GRASP, rung + Vector3.BACK * 0.1, PALM_FORWARD)
	await hand.shift(0.3, Vector3.FORWARD * 0.1)
	await hand.close(0.4, FIST)
	await wait(0.1)
