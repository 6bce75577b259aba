extends SceneTree
## A game whose first hand comes after its door has swung. It prints where a palm stops that.

const HINGE := Vector3(0.0, 1.0, -0.5)
const LIMIT := 0.8


func _initialize():
	await physics_frame
	var door := RigidBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = Vector3(0.8, 1.8, 0.04)
	door.add_child(collider)
	door.position = HINGE + Vector3.RIGHT * 0.4
	door.angular_damp = 20.0
	root.add_child(door)
	var hinge := HingeJoint3D.new()
	hinge.transform = Transform3D(Basis(Vector3.RIGHT, PI / 2.0), HINGE)
	hinge.set_flag(HingeJoint3D.FLAG_USE_LIMIT, true)
	hinge.set_param(HingeJoint3D.PARAM_LIMIT_LOWER, -LIMIT)
	hinge.set_param(HingeJoint3D.PARAM_LIMIT_UPPER, LIMIT)
	hinge.node_a = door.get_path()
	root.add_child(hinge)
	door.constant_torque = Vector3.DOWN * 10.0
	for tick in 120:
		await physics_frame
	door.constant_torque = Vector3.ZERO
	var swung := door.rotation.y

	var origin := XROrigin3D.new()
	root.add_child(origin)
	var hand := PhysicsHandSkeleton.new()
	hand.hand = PhysicsHandSkeleton.HAND_RIGHT
	origin.add_child(hand)
	var input := TangibleTestHand.new(TangibleTestHand.HAND_RIGHT)
	root.add_child(input)
	var palm := Transform3D(TangibleTestHand.PALM_FORWARD, Vector3(0.55, 0.0, 0.08))
	for tick in 180:
		var angle := lerpf(-LIMIT, LIMIT + 0.3, minf(tick / 150.0, 1.0))
		input.pose(Transform3D(Basis(Vector3.UP, angle), HINGE) * palm)
		await physics_frame
	print("door ", swung / LIMIT, " ", door.rotation.y / LIMIT)
	quit()
