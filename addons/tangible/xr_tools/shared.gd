extends RefCounted
## What the hands and rays of one bridge know together.

## The values of XR Tools' [code]XRToolsPointerEvent.Type[/code].
enum { ENTERED, EXITED, PRESSED, RELEASED, MOVED }

const Item := preload("item.gd")
const Kinds := preload("kinds.gd")

## By the instance id of the game's node, and by that of the body that hands hold.
var items: Dictionary[int, Item] = {}
## The pointers that have entered an object, each by instance id.
var pointers_on: Dictionary[int, Object] = {}

var _event_class := Kinds.find_class(&"XRToolsPointerEvent")


## Stands in for XR Tools' event in a project that has only objects that work like its own.
class Event:
	var event_type: int
	var pointer: Node3D
	var target: Node3D
	var position: Vector3
	var last_position: Vector3

	func _init(type: int, by: Node3D, on: Node3D, at: Vector3, last: Vector3) -> void:
		event_type = type
		pointer = by
		target = on
		position = at
		last_position = last


func add(item: Item) -> void:
	for id in item.ids:
		items[id] = item


func remove(item: Item) -> void:
	for id in item.ids:
		items.erase(id)


func item_of(body: Variant) -> Item:
	return items.get(body.get_instance_id()) if is_instance_valid(body) else null


## Tells the pointer and the target, as XR Tools does. Either may have been freed.
func send(type: int, pointer: Variant, target: Variant, at: Vector3, last := at) -> void:
	if not is_instance_valid(target) or not target.is_inside_tree():
		return
	var by: Node3D = pointer if is_instance_valid(pointer) else null
	var event: Object
	if _event_class:
		event = _event_class.new(type, by, target, at, last)
	else:
		event = Event.new(type, by, target, at, last)
	if by and by.has_signal(&"pointing_event"):
		by.emit_signal(&"pointing_event", event)
	if not is_instance_valid(target):
		return
	if target.has_signal(&"pointer_event"):
		target.emit_signal(&"pointer_event", event)
	else:
		target.pointer_event(event)
