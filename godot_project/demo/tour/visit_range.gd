extends "visit.gd"

const Gun := preload("../guns/gun.gd")
const Pistol := preload("../guns/pistol.gd")

const WRIST := XRHandTracker.HAND_JOINT_WRIST
## The middle of a fist, in the wrist's space.
const FIST_POINT := Vector3(0.0, 0.075, 0.032)
const PALM_UP := TangibleTestHand.PALM_UP

var _pistol: Pistol
var _rifle: Gun


func run() -> bool:
	_pistol = station.get_node("Things/Pistol")
	_rifle = station.get_node("Things/Rifle")
	await _shoot_the_pistol()
	await _reload()
	await _holster()
	await _shoot_the_rifle()
	await _pull_a_can()
	return true


func _shoot_the_pistol() -> void:
	var grip: HandGrip3D = _pistol.get_node("Grip")
	await _take(right, grip, PALM_DOWN, POINT)
	await right.shift(0.4, Vector3.UP * 0.3)
	confirm(
		"A pistol that lies sideways is held by its grip", right.physical.get_held_grip() == grip
	)
	await _aim(_pistol, _can(4), Vector3(0.15, 1.3, 0.1))
	expect("The index fires it, and it kicks", await _fire(_pistol), 2.0, 30.0, "degrees")
	confirm("The can is hit", station.get(&"hits") == 1)
	await _aim(_pistol, Vector3(0.0, 1.4, -2.0), Vector3(0.1, 1.3, 0.22))
	for shot in 6:
		await _fire(_pistol)
	confirm("The empty magazine drops out", _pistol.well.get_body() == null)


func _reload() -> void:
	var magazine: Node3D = station.get_node("Things/Magazine1")
	await _take(left, magazine.get_node("Grip") as Node3D, PALM_DOWN, FIST)
	await left.shift(0.3, Vector3.UP * 0.15)
	var well := _pose_of(_pistol.well)
	await _bring(left, 0.5, magazine, well.translated_local(Vector3(0.008, 0.0, 0.15)), FIST)
	await left.shift(0.4, well.basis.z * -0.15)
	await _let_go(left, Vector3(-0.15, -0.05, 0.0))
	confirm("A new one slides in", _pistol.well.get_body() == magazine)
	await left.shift(0.3, Vector3.UP * 0.3)
	await _take(
		left, _pistol.get_node("Slide/Grip") as Node3D, PALM_DOWN.rotated(Vector3.UP, -1.0), FIST
	)
	await left.shift(0.2, Vector3.BACK * 0.04)
	await wait(0.1)
	await _let_go(left, Vector3(-0.1, 0.12, 0.0))
	confirm("Racking the slide loads it", _pistol.is_loaded)
	expect("The slide springs forward", _pistol.slide.value * _pistol.slide.length, 0.0, 0.002)
	await left.reach(0.3, Vector3.ZERO, Vector3(-0.25, 1.25, 0.4), PALM_DOWN)


func _holster() -> void:
	var socket: HandSocket3D = player.origin.get_node("Holster/Socket")
	await _bring(right, 0.5, _pistol, _pose_of(socket).translated(Vector3.UP * 0.25), POINT)
	await right.shift(0.3, Vector3.DOWN * 0.22)
	await _let_go(right, Vector3.RIGHT * 0.1)
	confirm("The holster takes it", socket.get_body() == _pistol)
	await right.shift(0.3, Vector3.LEFT * 0.08)
	await right.close(0.3, POINT)
	await right.shift(0.3, Vector3.UP * 0.3)
	confirm("It is drawn again", right.physical.get_held_body() == _pistol)
	var flat := Transform3D(Basis(Vector3.BACK, PI / 2.0), Vector3(0.27, 0.97, 0.15))
	await _bring(right, 0.5, _pistol, flat.rotated_local(Vector3.RIGHT, PI / 2.0), POINT)
	await _let_go(right, Vector3.UP * 0.15)


func _shoot_the_rifle() -> void:
	var foregrip: HandGrip3D = _rifle.get_node("Foregrip")
	await _take(right, _rifle.get_node("Grip") as Node3D, PALM_DOWN, POINT)
	await right.shift(0.5, Vector3.UP * 0.4)
	await _aim(_rifle, _can(4) + Vector3.RIGHT * 0.3, Vector3(0.18, 1.25, 0.25))
	await _take(left, foregrip, PALM_UP.rotated(Vector3.UP, -1.0), FIST)
	confirm("A second hand supports the rifle", left.physical.get_held_grip() == foregrip)
	for correction in 2:
		var breech := _pose_of(_rifle).translated_local(Vector3.UP * _rifle.muzzle.position.y)
		var turn := Quaternion(-breech.basis.z, breech.origin.direction_to(_can(1)))
		var lever := place_of(foregrip) - place_of(_rifle)
		await left.shift(0.3, turn * lever - lever)
		await wait(0.1)
	await _fire(_rifle)
	confirm("That hand alone aims it at another can", station.get(&"hits") == 2)
	await _let_go(left, Vector3(-0.2, -0.1, 0.0))
	await left.shift(0.3, Vector3.BACK * 0.4)
	var flat := Basis(Vector3.UP, PI / 2.0) * Basis(Vector3.BACK, PI / 2.0)
	await _bring(right, 0.6, _rifle, Transform3D(flat, Vector3(0.18, 0.98, -0.15)), POINT)
	await _let_go(right, Vector3.UP * 0.2)


func _pull_a_can() -> void:
	var can: Node3D = station.get_node("Things/Can3")
	await right.point_at(place_of(can))
	confirm("A can that is pointed at lights up", right.physical.get_hovered_body() == can)
	await right.close(0.25, FIST)
	await wait(0.4)
	confirm("It flies into the closing hand", right.physical.get_held_body() == can)
	await _let_go(right, Vector3.UP * 0.1)


func _can(number: int) -> Vector3:
	return place_of(station.get_node("Things/Can%d" % number) as Node3D)


func _pose_of(node: Node3D) -> Transform3D:
	return station.global_transform.affine_inverse() * node.global_transform


# The palm comes first, and stops a little short.
func _take(hand: Hand, grip: Node3D, turn: Basis, curls: PackedFloat32Array) -> void:
	await hand.reach(0.4, FIST_POINT, place_of(grip) - turn.z * 0.14, turn)
	await hand.shift(0.3, turn.z * 0.115)
	await hand.close(0.3, curls)
	await wait(0.2)


func _let_go(hand: Hand, away: Vector3) -> void:
	await hand.close(0.2, OPEN)
	await hand.shift(0.3, away)


# Moves a hand so that a node of what it holds comes to this pose.
func _bring(
	hand: Hand, seconds: float, node: Node3D, to: Transform3D, curls: PackedFloat32Array
) -> void:
	var wrist := (
		to * node.global_transform.affine_inverse() * hand.physical.get_joint_transform(WRIST)
	)
	await hand.reach(seconds, Vector3.ZERO, wrist.origin, wrist.basis.orthonormalized(), curls)
	await wait(0.1)


func _aim(gun: Gun, target: Vector3, from: Vector3) -> void:
	var sights := Transform3D(
		Basis.looking_at(target - from - Vector3.UP * gun.muzzle.position.y), from
	)
	await _bring(right, 0.5, gun, sights, POINT)


# Returns the degrees by which the muzzle rose.
func _fire(gun: Gun) -> float:
	var barrel := gun.global_basis.z
	var kick := 0.0
	for curls: PackedFloat32Array in [FIST, POINT]:
		right.close(0.12, curls)
		while right.is_moving():
			await get_tree().physics_frame
			kick = maxf(kick, gun.global_basis.z.angle_to(barrel))
	return rad_to_deg(kick)
