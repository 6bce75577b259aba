extends "visit.gd"

## Where a closed hand holds a bar, in the wrist's space.
const GRASP := Vector3(0.0, 0.085, 0.034)
## The hammer with its handle ahead, and its face down.
const FACE_DOWN := Basis(Vector3.BACK, Vector3.RIGHT, Vector3.UP)
const GENTLE: PackedFloat32Array = [0.62, 0.62, 0.62, 0.62, 0.62]


func run() -> bool:
	await _drive_the_nail()
	await _open_the_safe()
	await _turn_the_valve()
	await _turn_the_dial()
	await _crack_the_egg()
	await _tidy_up()
	return true


func _drive_the_nail() -> void:
	var hammer: Node3D = station.get_node("Hammer")
	var nail: HandSlider3D = station.get_node("Nail")
	var rest: HandSocket3D = station.get_node("HammerRest")
	await _take(place_of(hammer) + Vector3.RIGHT * 0.02, PALM_DOWN, Vector3.UP, FIST)
	await right.shift(0.3, Vector3.UP * 0.2)
	var turn := FACE_DOWN * hammer.basis.inverse()
	var swing := turn.get_rotation_quaternion()
	await right.swing(0.4, place_of(hammer), swing.get_axis().normalized(), swing.get_angle())
	var head: Node3D = hammer.get_node("Head")
	await right.shift(0.4, place_of(nail) + Vector3.UP * 0.1 - place_of(head))
	await right.shift(0.6, Vector3.DOWN * 0.08)
	expect("Leaning on the nail does not drive it", nail.value * nail.length, 0.0, 0.003)
	for blow in 4:
		await right.shift(0.3, Vector3.UP * 0.35)
		await right.shift(0.12, Vector3.DOWN * 0.36)
		await wait(0.1)
	expect("Four blows of the hammer do", nail.value * nail.length, 0.02, 0.051)
	await right.shift(0.3, Vector3.UP * 0.2)
	await right.swing(0.4, place_of(hammer), swing.get_axis().normalized(), -swing.get_angle())
	await right.shift(0.4, place_of(rest) + Vector3.UP * 0.02 - place_of(hammer))
	await _let_go(Vector3.UP)
	confirm("The hammer goes back to its rest", rest.get_body() == hammer)


func _open_the_safe() -> void:
	var key: Node3D = station.get_node("Key")
	var door: HandHinge3D = station.get_node("SafeDoor")
	var keyhole: HandSocket3D = door.get_node("Lock/Keyhole")
	await _pinch(right, place_of(key.get_node("Bow") as Node3D))
	await right.shift(0.3, Vector3(0.0, 0.15, 0.03))
	await right.shift(0.4, place_of(keyhole) + Vector3(0.01, 0.008, 0.09) - place_of(key))
	await right.shift(0.4, Vector3.FORWARD * 0.09)
	confirm("A key that is 13 mm off goes into the lock", keyhole.get_body() == key)
	for step in 5:
		await right.swing(0.1, place_of(keyhole), Vector3.BACK, deg_to_rad(-19.0))
	for step in 5:
		await right.swing(0.12, place_of(door), Vector3.UP, deg_to_rad(-10.0))
	expect("It turns, and pulls the safe open", -rad_to_deg(door.angle), 40.0, 55.0, "degrees")
	await _let_go(Vector3.BACK)


func _turn_the_valve() -> void:
	var valve: HandHinge3D = station.get_node("Valve")
	for stroke in 2:
		await _take(place_of(valve) + Vector3.UP * 0.106, PALM_FORWARD, Vector3.BACK, FIST)
		for step in 6:
			await right.swing(0.08, place_of(valve), Vector3.BACK, deg_to_rad(15.0))
		await _let_go(Vector3.BACK)
	expect("Two strokes turn the valve", rad_to_deg(valve.angle), 170.0, 190.0, "degrees")


func _turn_the_dial() -> void:
	var dial: HandHinge3D = station.get_node("Dial")
	await _pinch(left, place_of(dial) + Vector3.BACK * 0.02)
	for step in 5:
		await left.swing(0.1, place_of(dial), Vector3.BACK, deg_to_rad(-17.5))
	await left.close(0.25, OPEN)
	await left.shift(0.4, Vector3.BACK * 0.3)
	expect("The dial rests on a detent", dial.value * 9.0, 2.999, 3.001, "steps")
	confirm("Its readout follows", (station.get_node("Readout") as Label3D).text == "3")


func _crack_the_egg() -> void:
	var egg: Node3D = station.get_node("Egg")
	var whole: Node3D = egg.get_node("Whole")
	await _take(place_of(egg), PALM_DOWN, Vector3.UP, GENTLE, 0.016)
	await right.shift(0.4, Vector3.UP * 0.15)
	confirm("A gentle hand lifts the egg", right.physical.get_held_body() == egg and whole.visible)
	await right.close(0.4, FIST)
	await wait(0.2)
	confirm("A fist cracks it", not whole.visible)
	await _let_go(Vector3.UP)


func _tidy_up() -> void:
	var button: Node3D = station.get_node("Button")
	var tip := right.joint_in_wrist(INDEX_TIP, POINT)
	var slanted := PALM_DOWN.rotated(Vector3.RIGHT, -1.0)
	await right.reach(0.5, tip, place_of(button) + Vector3.UP * 0.06, slanted, POINT)
	await right.shift(0.3, Vector3.DOWN * 0.065)
	await right.shift(0.3, Vector3.UP * 0.1)
	var rests := station.find_children("*Rest", "HandSocket3D")
	var is_full := func(rest: HandSocket3D) -> bool: return rest.get_body() != null
	confirm("The button puts everything back", rests.size() == 3 and rests.all(is_full))


## [param thicker] is by how many meters the thing's radius exceeds a handle's.
func _take(
	point: Vector3, turn: Basis, from: Vector3, curls: PackedFloat32Array, thicker := 0.0
) -> void:
	await right.reach(0.5, GRASP, point + from * (0.1 + thicker), turn)
	await right.shift(0.3, from * -0.1)
	await right.close(0.3, curls)
	await wait(0.2)


func _pinch(hand: Hand, point: Vector3) -> void:
	await hand.reach(0.5, hand.pinch_point(), point + Vector3.BACK * 0.08, PALM_DOWN)
	await hand.close(0.1, OPEN, 0.3)
	await hand.shift(0.3, Vector3.FORWARD * 0.08)
	await hand.close(0.3, OPEN, 1.0)
	await wait(0.2)


func _let_go(away: Vector3) -> void:
	await right.close(0.25, OPEN)
	await right.shift(0.3, away * 0.12)
