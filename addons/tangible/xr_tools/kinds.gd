extends RefCounted
## Tells XR Tools' nodes apart. No code names their classes, so that it loads without them.


## Whether the node's script is, or extends, that class of XR Tools.
static func is_a(node: Object, type: String) -> bool:
	if node.has_method(&"is_xr_class") and node.is_xr_class(type):
		return true
	var script := node.get_script() as Script
	while script and script.get_global_name() != type:
		script = script.get_base_script()
	return script != null


## A pickable, a handle or a climbable. A snap zone has the same methods, but is an area.
static func is_takeable(node: Node) -> bool:
	return (
		(node is PhysicsBody3D or node is CSGShape3D)
		and node.has_method(&"can_pick_up")
		and node.has_method(&"pick_up")
		and node.has_method(&"let_go")
	)


static func is_handle(node: Node) -> bool:
	return is_a(node, "XRToolsInteractableHandle") or &"handle_origin" in node


static func is_snap_zone(node: Object) -> bool:
	return node is Area3D and node.has_method(&"drop_object")


static func is_pickup(node: Node) -> bool:
	return node is not Area3D and node.has_method(&"drop_object") and &"picked_up_object" in node


static func is_pointable(node: Node) -> bool:
	return (
		node is CollisionObject3D
		and (node.has_signal(&"pointer_event") or node.has_method(&"pointer_event"))
	)


static func is_part_of_rig(node: Node) -> bool:
	return node.has_method(&"is_xr_class") or is_pickup(node) or controller_of(node) != null


static func origin_of(node: Node) -> XROrigin3D:
	while node and node is not XROrigin3D:
		node = node.get_parent()
	return node


static func controller_of(node: Node) -> XRController3D:
	while node and node is not XRController3D:
		node = node.get_parent()
	return node


## The script of a global class, or null if the project has none of that name.
static func find_class(type: StringName) -> Script:
	for entry in ProjectSettings.get_global_class_list():
		if entry["class"] == type:
			return load(entry["path"])
	return null
