extends RefCounted
## Turns one property of the rays off for a while. A ray on which the game turned it off stays so.

var _property: StringName
var _switched_off: Array[HandRaycaster] = []


func _init(property: StringName) -> void:
	_property = property


func set_off(ray: HandRaycaster, is_off: bool) -> void:
	if is_off and ray.get(_property):
		ray.set(_property, false)
		if ray not in _switched_off:
			_switched_off.append(ray)
	elif not is_off and ray in _switched_off:
		ray.set(_property, true)
		_switched_off.erase(ray)
