extends HandPanel3D
## An unseen panel on the face of a [code]Viewport2Din3D[/code], so that rays and fingertips meet
## that as they do any panel.

var _collider: CollisionShape3D


## The box of a pointable body that is a screen, or null.
static func collider_of(body: Node) -> CollisionShape3D:
	if &"screen_size" in body or &"screen_size" in body.get_parent():
		for child in body.get_children():
			if child is CollisionShape3D and child.shape is BoxShape3D:
				return child
	return null


## Returns the body's new panel, or null if it is no screen.
static func cover(body: Node) -> Node:
	var collider := collider_of(body)
	if collider == null:
		return null
	var screen := new()
	screen._collider = collider
	screen.resolution = Vector2i(2, 2)
	body.add_child(screen, false, Node.INTERNAL_MODE_BACK)
	return screen


func _ready() -> void:
	# The screen draws itself, and XR Tools' other pointers must still find it.
	for part in get_children(true):
		if part is MeshInstance3D:
			part.hide()
		elif part is CollisionShape3D:
			part.shape = null
	_follow()


func _physics_process(_delta: float) -> void:
	_follow()


func _follow() -> void:
	var box := _collider.shape as BoxShape3D if is_instance_valid(_collider) else null
	visible = box != null and not _collider.disabled
	if box == null:
		return
	var face := _collider.transform.translated_local(Vector3.BACK * box.size.z / 2.0)
	if transform != face:
		transform = face
	if size != Vector2(box.size.x, box.size.y):
		size = Vector2(box.size.x, box.size.y)
