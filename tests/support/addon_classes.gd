class_name AddonClasses
## Lists what the extension registers.


## The names of the node classes that users can add, sorted.
static func nodes() -> PackedStringArray:
	var names := PackedStringArray()
	for type in ClassDB.get_inheriters_from_class("Node"):
		if (
			ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
			and ClassDB.can_instantiate(type)
			and not is_internal(type)
		):
			names.append(type)
	names.sort()
	return names


## Godot does not tell scripts which classes are internal, so their names do. The OpenXR vendors
## plugin, which a Quest build installs, is no part of the addon either.
static func is_internal(type: String) -> bool:
	return type.begins_with("Tangible") or type.begins_with("OpenXR")
