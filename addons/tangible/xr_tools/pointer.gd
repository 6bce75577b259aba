extends RefCounted
## Passes what one ray and its fingertip do on to XR Tools' screens and other pointable objects.

const Changes := preload("changes.gd")
const Kinds := preload("kinds.gd")
const Rig := preload("rig.gd")
const Screen := preload("screen.gd")
const Shared := preload("shared.gd")

## XR Tools' layer for pointable objects.
const POINTABLE_LAYER := 1 << 20

var ray: HandRaycaster

var _shared: Shared
var _changes := Changes.new()
var _tree: SceneTree
## The pointer in whose name the events are sent: the game's, or else the ray.
var _by: Node3D
## The game's object that the ray is on, and the last global point there.
var _target: Node3D
var _at: Vector3
var _is_pressed := false
var _is_dragged := false


func _init(its_ray: HandRaycaster, shared: Shared) -> void:
	ray = its_ray
	_shared = shared
	_by = ray
	_tree = ray.get_tree()
	ray.set_meta(Rig.CLAIM, true)
	_changes.put(ray, &"object_mask", ray.object_mask | POINTABLE_LAYER)
	for link in _links():
		ray.connect(link[0], link[1])
	_tree.physics_frame.connect(_update)


func fit() -> void:
	if is_instance_valid(_by) and _by != ray:
		return
	for part in Rig.parts_of(ray, ray.side):
		if Kinds.is_a(part, "XRToolsFunctionPointer"):
			_leave()
			_by = part
			return


func end() -> void:
	_on_released(null, _at)
	_on_exited(null)
	_changes.undo()
	_tree.physics_frame.disconnect(_update)
	if is_instance_valid(ray):
		ray.remove_meta(Rig.CLAIM)
		for link in _links():
			ray.disconnect(link[0], link[1])


func _links() -> Array[Array]:
	return [
		[&"hover_entered", _on_entered],
		[&"hover_exited", _on_exited],
		[&"pressed", _on_pressed],
		[&"dragged", _on_dragged],
		[&"released", _on_released],
	]


func _update() -> void:
	if not is_instance_valid(ray):
		return
	if not is_instance_valid(_by):
		_by = ray
	# A game switches its pointer on for a menu, and each press would then come twice.
	_changes.put(_by, &"enabled", false)
	if is_instance_valid(_target) and _object_of(ray.get_target()) == _target:
		if not _others().any(func(other: Object) -> bool: return other._is_pressed):
			_enter()
		_move_to(ray.get_hit_position())


func _object_of(target: Node3D) -> Node3D:
	if target is Screen:
		return target.get_parent()
	var is_object := ray.get_mode() == HandRaycaster.MODE_OBJECT
	return target if target and is_object and Kinds.is_pointable(target) else null


## The other pointers that have entered the same object.
func _others() -> Array:
	return _shared.pointers_on.values().filter(
		func(other: Object) -> bool: return other != self and other._target == _target
	)


func _enter() -> void:
	if get_instance_id() not in _shared.pointers_on:
		_shared.pointers_on[get_instance_id()] = self
		_shared.send(Shared.ENTERED, _by, _target, _at)


func _leave() -> void:
	if _shared.pointers_on.erase(get_instance_id()):
		_shared.send(Shared.EXITED, _by, _target, _at)


func _move_to(point: Vector3) -> void:
	var last := _at
	_at = point
	if point != last and get_instance_id() in _shared.pointers_on:
		_shared.send(Shared.MOVED, _by, _target, point, last)


func _on_entered(target: Node3D) -> void:
	_target = _object_of(target)
	_at = ray.get_hit_position()
	if _target:
		_enter()


func _on_exited(_old: Node3D) -> void:
	_leave()
	_target = null


func _on_pressed(_pressed: Node3D, point: Vector3) -> void:
	if not is_instance_valid(_target):
		return
	# A screen gives its mouse to the pointer that came first, so those that only hover step back.
	if Screen.collider_of(_target):
		for other: Object in _others():
			if not other._is_pressed:
				other._leave()
				_leave()
	_enter()
	_is_pressed = true
	_is_dragged = false
	_shared.send(Shared.MOVED, _by, _target, point, _at)
	_at = point
	_shared.send(Shared.PRESSED, _by, _target, point)


func _on_dragged(_dragged: Node3D, _motion: Vector3) -> void:
	_is_dragged = true


func _on_released(target: Node3D, point: Vector3) -> void:
	if not _is_pressed:
		return
	_is_pressed = false
	var is_canceled := target == null or ray.get_target() != target
	if is_canceled and not _is_dragged and target is Screen:
		# XR Tools knows no canceled press, but a button takes none that ends beside it.
		point += target.global_basis.y * target.size.y
	_move_to(point)
	_shared.send(Shared.RELEASED, _by, _target, point)
