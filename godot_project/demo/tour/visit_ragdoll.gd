extends "visit.gd"

var _ghost: Skeleton3D
var _body: Skeleton3D


func run() -> bool:
	_ghost = station.get_node("Ghost")
	_body = station.get_node("Body")
	expect("The mannequin waves as its ghost does", _error("RightHand"), 0.0, 0.03)

	var arm := _shown("LeftHand") + Vector3(0.0, 0.04, 0.0)
	var palm := right.joint_in_wrist(XRHandTracker.HAND_JOINT_PALM)
	await right.reach(0.6, palm, arm + Vector3(0.02, 0.0, 0.15), PALM_FORWARD)
	await right.shift(0.6, Vector3.FORWARD * 0.25)
	expect("A hand pushes its arm back", _error("LeftHand"), 0.06, 0.3)

	await right.shift(0.4, Vector3.BACK * 0.3)
	await wait(1.0)
	expect("The arm returns", _error("LeftHand"), 0.0, 0.02)

	await right.reach(0.5, palm, arm + Vector3(0.0, 0.08, 0.06), PALM_FORWARD)
	await right.close(0.3, FIST)
	await right.shift(0.6, Vector3(0.0, 0.1, 0.25))
	confirm("A hand holds the arm", right.physical.get_held_body() is GhostRagdoll)
	expect("The arm comes along", _error("LeftHand"), 0.15, 0.6)
	await right.close(0.2, OPEN)
	await right.shift(0.3, Vector3.BACK * 0.2)
	return true


# A modifier's pose shows only in what is attached to the bone.
func _shown(bone_name: String) -> Vector3:
	return place_of(_body.get_node(bone_name) as Node3D)


func _error(bone_name: String) -> float:
	var wanted := _ghost.get_bone_global_pose(_ghost.find_bone(bone_name)).origin
	return _shown(bone_name).distance_to(_ghost.transform * wanted)
