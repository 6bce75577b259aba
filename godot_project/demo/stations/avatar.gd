extends Skeleton3D
## The mannequin as the player's body. It is given fingers, and faces +Z.

const RoundedBoxMesh := preload("../art/rounded_box_mesh.gd")
const WOOD := preload("../art/wood.tres")
const FINGERS: Array[String] = ["Thumb", "Index", "Middle", "Ring", "Little"]

## The render layer of the head, which the player's own camera leaves out.
const HEAD_LAYER := 2
## At rest, and at the mannequin's own size.
const EYES := Vector3(0.0, 1.57, 0.11)
## Radians by which the head turns before the body follows.
const FREE_TURN := 0.6


func _ready() -> void:
	_add_fingers(PhysicsHandSkeleton.HAND_LEFT, "Left")
	_add_fingers(PhysicsHandSkeleton.HAND_RIGHT, "Right")
	reset_bone_poses()
	for part: MeshInstance3D in $Head.find_children("*", "MeshInstance3D"):
		part.layers = 1 << (HEAD_LAYER - 1)


## [param eyes] is global, and [param ground] the height of the floor.
func stand_under(eyes: Transform3D, ground: float) -> void:
	var look := eyes.basis.orthonormalized() * Basis(Vector3.UP, PI)
	# The ears' axis keeps its meaning when the player looks straight down.
	var turn := angle_difference(global_rotation.y, atan2(-look.x.z, look.x.x))
	global_rotation.y += turn - clampf(turn, -FREE_TURN, FREE_TURN)

	var head := find_bone("Head")
	var neck := get_bone_global_rest(head).origin
	var nod := global_basis.inverse() * look
	set_bone_pose_rotation(head, nod.get_rotation_quaternion())
	global_position = eyes.origin - global_basis * (neck + nod * (EYES - neck))
	_crouch(ground - global_position.y)


# Bends both legs, so that the feet rise by this many meters.
func _crouch(depth: float) -> void:
	var leg := get_bone_global_rest(find_bone("LeftUpperLeg")).origin.y
	var angle := acos(clampf(1.0 - depth / leg, 0.3, 1.0))
	for side: String in ["Left", "Right"]:
		for joint: Array in [["UpperLeg", angle], ["LowerLeg", -2.0 * angle]]:
			var bone := find_bone(side + joint[0])
			var rest := get_bone_rest(bone).basis.get_rotation_quaternion()
			set_bone_pose_rotation(bone, rest * Quaternion(Vector3.RIGHT, joint[1]))


func _add_fingers(hand: int, side: String) -> void:
	var wrist := find_bone(side + "Hand")
	var joints := HandAnatomy.get_joints(hand, [0.0, 0.0, 0.0, 0.0, 0.0], 0.0)
	# The palms face the thighs.
	var to_bone := Transform3D(Basis(Vector3.UP, PI / 2.0 * (1 - 2 * hand)), Vector3.ZERO)
	var palm: MeshInstance3D = get_node(side + "Hand/Hand")
	var block := RoundedBoxMesh.new()
	block.size = Vector3(0.08, 0.085, 0.028)
	palm.mesh = block
	palm.transform = to_bone.translated_local(Vector3(0.0, 0.05, 0.002))
	for finger in FINGERS.size():
		for part in 3:
			var joint := 2 + 5 * finger + part
			var bone := add_bone("%s%s%d" % [side, FINGERS[finger], part + 1])
			set_bone_parent(bone, bone - 1 if part > 0 else wrist)
			var from := joints[joint - 1].inverse() if part > 0 else to_bone
			set_bone_rest(bone, from * joints[joint])
			_add_part(bone, joints[joint].origin.distance_to(joints[joint + 1].origin))


func _add_part(bone: int, length: float) -> void:
	var capsule := CapsuleMesh.new()
	capsule.radius = 0.009
	capsule.height = length + 0.014
	capsule.radial_segments = 8
	capsule.rings = 2
	var part := MeshInstance3D.new()
	part.mesh = capsule
	part.material_override = WOOD
	part.position.y = length / 2.0
	var attachment := BoneAttachment3D.new()
	attachment.bone_name = get_bone_name(bone)
	attachment.add_child(part)
	add_child(attachment)
