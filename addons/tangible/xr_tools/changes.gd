extends RefCounted
## Changes properties of nodes that belong to the game, and changes them back.

## By instance id and property, the value from before the first change.
var _originals: Dictionary[Array, Variant] = {}


## Does nothing to an object that lacks the property.
func put(object: Object, property: StringName, value: Variant) -> void:
	if property in object and object.get(property) != value:
		keep(object, property)
		object.set(property, value)


## Has [method undo] bring back the present value.
func keep(object: Object, property: StringName) -> void:
	_originals.get_or_add([object.get_instance_id(), property], object.get(property))


func undo() -> void:
	var originals := _originals
	_originals = {}
	for key in originals:
		if is_instance_id_valid(key[0]):
			instance_from_id(key[0]).set(key[1], originals[key])
