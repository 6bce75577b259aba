extends RefCounted
## Tools with grips, and measures of how a hand sits on one.

const Shapes := preload("res://tests/support/hand_shapes.gd")

## Turns a grip so that its handle stands along +Y, and its barrel points along -Z.
const UPRIGHT := Basis(Vector3.RIGHT, Vector3.BACK, Vector3.DOWN)
## How far a pistol's handle leans forward, in radians.
const RAKE := 0.3


## 0.9 kg, with its origin in the handle and its barrel along -Z.
static func pistol() -> RigidBody3D:
	var body := RigidBody3D.new()
	body.mass = 0.9
	var raked := Transform3D(Basis(Vector3.LEFT, RAKE))
	add_shape(body, Shapes.box(Vector3(0.028, 0.11, 0.044)), raked)
	add_box(body, Vector3(0.028, 0.032, 0.19), Vector3(0.0, 0.072, -0.075))
	add_grip(body, raked * Transform3D(UPRIGHT)).trigger_finger = true
	return body


## 4 kg, as the pistol but with a stock, and a supporting grip 0.35 m ahead.
static func rifle() -> RigidBody3D:
	var body := pistol()
	body.mass = 4.0
	add_box(body, Vector3(0.028, 0.04, 0.95), Vector3(0.0, 0.076, -0.2))
	add_grip(body, Transform3D(Basis(Vector3.BACK, -PI / 2.0), Vector3(0.0, 0.076, -0.35)))
	grips_of(body)[1].supporting = true
	return body


## 1.2 kg and 1.8 m along Z, with a grip that slides along 1.2 m of that.
static func spear() -> RigidBody3D:
	var body := RigidBody3D.new()
	body.mass = 1.2
	add_shape(body, Shapes.capsule(0.014, 1.8), Transform3D(UPRIGHT))
	var grip := add_grip(body, Transform3D.IDENTITY)
	grip.slide_length = 1.2
	grip.free_roll = true
	return body


static func add_shape(body: Node3D, shape: Shape3D, place: Transform3D) -> void:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	collider.transform = place
	body.add_child(collider)


static func add_box(body: Node3D, size: Vector3, center: Vector3) -> void:
	add_shape(body, Shapes.box(size), Transform3D(Basis.IDENTITY, center))


static func add_grip(body: Node3D, place: Transform3D) -> HandGrip3D:
	var grip := HandGrip3D.new()
	grip.transform = place
	body.add_child(grip)
	return grip


static func grips_of(body: Node3D) -> Array:
	return body.get_children().filter(func(child: Node) -> bool: return child is HandGrip3D)


## OpenXR's grip pose in the frame of the wrist: in the fist, and slanted by 30 degrees.
static func palm_in_wrist(side: int) -> Transform3D:
	var thumbward := 1.0 if side == TangibleTestHand.HAND_RIGHT else -1.0
	var down := -Vector3(thumbward * cos(PI / 6.0), sin(PI / 6.0), 0.0)
	var x := Vector3.FORWARD * thumbward
	return Transform3D(Basis(x, down.cross(x), down), Vector3(0.0, 0.075, 0.032))


static func palm_of(hand: PhysicsHandSkeleton) -> Transform3D:
	return hand.get_joint_transform(XRHandTracker.HAND_JOINT_WRIST) * palm_in_wrist(hand.hand)


## From a hand to a grip, in meters and in degrees.
static func misfit(hand: PhysicsHandSkeleton, grip: HandGrip3D) -> Vector2:
	var error := palm_of(hand).affine_inverse() * grip.global_transform
	var turn := error.basis.get_rotation_quaternion()
	var sine := Vector3(turn.x, turn.y, turn.z).length()
	return Vector2(error.origin.length(), rad_to_deg(2.0 * asin(minf(sine, 1.0))))


## For each finger, the meters from its skin to the body's shapes; negative is inside.
static func finger_gaps(hand: PhysicsHandSkeleton, body: Node3D) -> Array[float]:
	var gaps: Array[float] = []
	for tip in range(XRHandTracker.HAND_JOINT_THUMB_TIP, XRHandTracker.HAND_JOINT_MAX, 5):
		var gap := INF
		for joint in range(tip - 3, tip):
			var from := hand.get_joint_transform(joint).origin
			var to := hand.get_joint_transform(joint + 1).origin
			for step in 9:
				var distance := distance_to(body, from.lerp(to, step / 8.0))
				gap = minf(gap, distance - hand.get_joint_radius(joint))
		gaps.append(gap)
	return gaps


static func distance_to(body: Node3D, point: Vector3) -> float:
	var nearest := INF
	for child in body.get_children():
		if child is CollisionShape3D:
			nearest = minf(nearest, Shapes.distance(child.shape, child.to_local(point)))
	return nearest


## The height of the lowest corner of a body of boxes, if it were at [param place].
static func lowest(body: Node3D, place: Transform3D) -> float:
	var height := INF
	for child in body.get_children():
		if child is CollisionShape3D:
			var size: Vector3 = child.shape.size
			var bounds: AABB = place * child.transform * AABB(-size / 2.0, size)
			height = minf(height, bounds.position.y)
	return height
