extends RefCounted
## A right hand of rigid parts, whose proportions are not those of a tracked hand.

const Rigs := preload("res://tests/skin/rigs.gd")
## The lengths of a finger's three parts, and the knuckles' places across the palm.
const PARTS: Array[float] = [0.028, 0.034, 0.022]
const ACROSS: Array[float] = [0.036, 0.012, -0.012, -0.036]
const PALM := 0.1


## The parts are boxes: in one skinned mesh, or each on a BoneAttachment3D. [param axes] turns each
## bone's frame.
static func build(is_skinned: bool, axes := Basis.IDENTITY) -> Skeleton3D:
	var skeleton := Skeleton3D.new()
	var boxes := {0: AABB(Vector3(-0.045, 0.0, -0.01), Vector3(0.09, PALM, 0.02))}
	var frames: Array[Transform3D] = [Transform3D.IDENTITY]
	skeleton.add_bone("RightHand")
	for finger in 5:
		var frame := Transform3D(Basis(Vector3.BACK, -0.7), Vector3(0.04, 0.025, 0.0))
		if finger > 0:
			frame = Transform3D(Basis.IDENTITY, Vector3(ACROSS[finger - 1], PALM, 0.0))
		for part in 3:
			var segment := Rigs.SEGMENTS[part + 1 if finger > 0 or part == 2 else part]
			var bone := skeleton.add_bone("Right" + Rigs.FINGERS[finger] + segment)
			skeleton.set_bone_parent(bone, bone - 1 if part > 0 else 0)
			frames.append(frame)
			boxes[bone] = AABB(Vector3(-0.008, 0.0, -0.008), Vector3(0.016, PARTS[part], 0.016))
			frame = frame.translated_local(Vector3.UP * PARTS[part])
	var turn := Transform3D(axes, Vector3.ZERO)
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	var whole := MeshInstance3D.new()
	whole.skin = Skin.new()
	for bone in frames.size():
		var parent := skeleton.get_bone_parent(bone)
		var above := frames[parent] * turn if parent >= 0 else Transform3D.IDENTITY
		skeleton.set_bone_rest(bone, above.inverse() * frames[bone] * turn)
		whole.skin.add_bind(bone, (frames[bone] * turn).inverse())
		var box := BoxMesh.new()
		box.size = boxes[bone].size
		for vertex in box.get_faces():
			tool.set_smooth_group(-1)
			tool.set_bones([bone, 0, 0, 0])
			tool.set_weights([1.0, 0.0, 0.0, 0.0])
			tool.add_vertex(frames[bone] * (vertex + boxes[bone].get_center()))
		if not is_skinned:
			var part := MeshInstance3D.new()
			part.mesh = box
			part.transform = turn.inverse().translated_local(boxes[bone].get_center())
			skeleton.add_child(BoneAttachment3D.new())
			skeleton.get_child(-1).bone_idx = bone
			skeleton.get_child(-1).add_child(part)
	skeleton.reset_bone_poses()
	if is_skinned:
		tool.generate_normals()
		whole.mesh = tool.commit()
		whole.skeleton = ^".."
		skeleton.add_child(whole)
	else:
		whole.free()
	return skeleton
