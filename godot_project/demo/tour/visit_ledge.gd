extends "visit.gd"

## Where a closed hand holds a rail or the rope, in the wrist's space.
const GRASP := Vector3(0.0, 0.082, 0.037)
## A right hand with its thumb up, as around a rope.
const THUMB_UP := Basis(Vector3.UP, Vector3.FORWARD, Vector3.LEFT)
## A flat hand with its thumb out of the way.
const READY: PackedFloat32Array = [0.35, 0.0, 0.0, 0.0, 0.0]
const HEIGHT := 1.44


func run() -> bool:
	await _take_the_stairs()
	await _pull_over_the_edge()
	await _hang_on_the_rope()
	return true


func _take_the_stairs() -> void:
	await _stand_at(Vector3(-1.5, 0.0, 0.45))
	player.simulator.set_stick(HandSimulator.HAND_LEFT, Vector2.RIGHT)
	await wait(1.3)
	player.simulator.set_stick(HandSimulator.HAND_LEFT, Vector2.ZERO)
	await wait(0.6)
	expect("The stick walks up the stairs", place_of(player).y, HEIGHT - 0.01, HEIGHT + 0.01)


func _pull_over_the_edge() -> void:
	await _stand_at(Vector3(1.0, 0.0, 1.3))
	for hand: Hand in [left, right]:
		var rail := place_of(
			station.get_node("LeftRail" if hand == left else "RightRail") as Node3D
		)
		await hand.reach(0.4, GRASP, rail + Vector3(0.0, 0.08, 0.1), PALM_DOWN)
		await hand.reach(0.3, GRASP, rail, PALM_DOWN)
		await hand.close(0.3, FIST)
	for pull: Vector3 in [Vector3.DOWN * 0.7, Vector3.BACK * 0.5]:
		left.shift(0.9, pull)
		await right.shift(0.9, pull)
	left.close(0.15, OPEN)
	await right.close(0.15, OPEN)
	left.shift(0.3, Vector3.UP * 0.3)
	await right.shift(0.3, Vector3.UP * 0.3)
	await wait(1.2)
	expect("Pulling over the edge ends on top", place_of(player).y, HEIGHT - 0.01, HEIGHT + 0.01)


func _hang_on_the_rope() -> void:
	var link := place_of(station.get_node("Rope/Link7") as Node3D)
	await _stand_at(Vector3(link.x - 0.15, 0.0, link.z + 0.45))
	await right.reach(0.4, GRASP, link + Vector3.RIGHT * 0.1, THUMB_UP, READY)
	await right.shift(0.3, Vector3.LEFT * 0.1)
	await right.close(0.3, FIST)
	await right.shift(0.8, Vector3.DOWN * 0.35)
	await wait(0.3)
	expect("Pulling the rope down by 0.35 m lifts the player", place_of(player).y, 0.29, 0.39)


func _stand_at(spot: Vector3) -> void:
	player.place_at(station.global_transform.translated_local(spot))
	left.rest()
	right.rest()
	await wait(0.3)
