extends "visit.gd"

## From the mannequin's elbow to its wrist, in meters.
const FOREARM := 0.24


func run() -> bool:
	var avatar: Skeleton3D = station.get_node("Avatar")
	confirm("The player wears the avatar", avatar.visible and right.physical.skeleton == avatar)

	var wrist := Vector3(0.3, 1.3, station.distance - 0.2)
	await right.reach(0.6, Vector3.ZERO, wrist, TangibleTestHand.PALM_UP)
	await wait(0.1)
	var forearm: Node3D = avatar.get_node("RightLowerArm")
	var end := station.to_local(forearm.to_global(Vector3.UP * FOREARM))
	expect("Its forearm ends at the hand", end.distance_to(wrist), 0.0, 0.005)
	expect("Its elbow hangs below that", wrist.y - place_of(forearm).y, 0.02, FOREARM)
	return true
