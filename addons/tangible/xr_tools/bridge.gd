class_name HandXRToolsBridge
extends Node3D
## Makes Tangible's hands and rays work the objects of Godot XR Tools.
##
## Add it below the [XROrigin3D] that has the [PhysicsHandSkeleton] and [HandRaycaster] nodes, or
## instantiate [code]hands.tscn[/code] there, which has them all. Pickables, snap zones, handles,
## climbables, 2D viewports and other pointable objects then answer with their own signals. They
## need no changes, and may come and go at any time.
##
## XR Tools' pickups stay in the rig and report what the hands take, but take nothing themselves.
## All that this node changes is changed back when it leaves the tree.

## Ahead of XR Tools' player body, and of what carries its pickables.
const _PRIORITY := -101
## So many objects that are far from the hands are looked at in each tick.
const _REVIEWS := 8

# Private names cannot clash with those of a script that extends this one.
# gdlint: disable=load-constant-name
const _Holder := preload("holder.gd")
const _Item := preload("item.gd")
const _Kinds := preload("kinds.gd")
const _Pointer := preload("pointer.gd")
const _Rig := preload("rig.gd")
const _Screen := preload("screen.gd")
const _Shared := preload("shared.gd")
# gdlint: enable=load-constant-name

## Whether to hide XR Tools' own hand models, on each side on which a physics hand is drawn.
@export var hide_hands := true:
	set(value):
		hide_hands = value
		_has_rig_changed = true

var _shared := _Shared.new()
var _holders: Array[_Holder] = []
var _pointers: Array[_Pointer] = []
## The nodes that have entered the tree since the last tick, by instance id.
var _arrivals: Array[int] = []
## The pointable objects by instance id, each with its screen if it has one.
var _pointables: Dictionary[int, Node] = {}
var _far: Array[_Item] = []
var _near: Array[_Item] = []
var _has_rig_changed := false


func _init() -> void:
	process_physics_priority = _PRIORITY
	process_priority = _PRIORITY


func _enter_tree() -> void:
	get_tree().node_added.connect(_note_arrival)
	# Also during a pause, in which a menu may appear.
	get_tree().physics_frame.connect(_adopt_arrivals)
	for node: Node in get_tree().root.find_children("*", "Node3D", true, false):
		_note_arrival(node)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_note_arrival)
	get_tree().physics_frame.disconnect(_adopt_arrivals)
	for pointer in _pointers:
		pointer.end()
	for holder in _holders:
		holder.end()
	for item: _Item in _far + _near:
		item.end()
	for id in _pointables:
		if is_instance_valid(_pointables[id]):
			_pointables[id].queue_free()
		elif is_instance_id_valid(id) and instance_from_id(id).mouse_entered.is_connected(_listen):
			instance_from_id(id).mouse_entered.disconnect(_listen)
	for list: Array in [_pointers, _holders, _far, _near, _arrivals]:
		list.clear()
	_pointables.clear()
	_shared = _Shared.new()


func _physics_process(_delta: float) -> void:
	_review_items()
	for holder: _Holder in _holders.duplicate():
		holder.update(_near)


func _process(_delta: float) -> void:
	for holder in _holders:
		holder.lead_handle()


func _note_arrival(node: Node) -> void:
	if node is Node3D and (node.get_script() or _is_hand_or_ray(node)):
		_arrivals.append(node.get_instance_id())


func _adopt_arrivals() -> void:
	var arrivals := _arrivals
	_arrivals = []
	for id in arrivals:
		var node := instance_from_id(id) as Node3D
		if node and node.is_inside_tree():
			_adopt(node)
	for holder: _Holder in _holders.duplicate():
		if not _is_in_rig(holder.hand):
			_holders.erase(holder)
			holder.end()
	for pointer: _Pointer in _pointers.duplicate():
		if not _is_in_rig(pointer.ray):
			_pointers.erase(pointer)
			pointer.end()
			_has_rig_changed = true
	if _has_rig_changed:
		_has_rig_changed = false
		for pointer in _pointers:
			pointer.fit()
		for holder in _holders:
			var side := holder.hand.hand
			var has_ray := _pointers.any(func(it: _Pointer) -> bool: return it.ray.side == side)
			holder.fit(hide_hands, has_ray)


func _adopt(node: Node3D) -> void:
	var id := node.get_instance_id()
	if (_is_hand_or_ray(node) or _Kinds.is_part_of_rig(node)) and _is_in_rig(node):
		_has_rig_changed = true
		if node is PhysicsHandSkeleton and not node.has_meta(_Rig.CLAIM):
			_holders.append(_Holder.new(node, _shared))
		elif node is HandRaycaster and not node.has_meta(_Rig.CLAIM):
			_pointers.append(_Pointer.new(node, _shared))
	if _Kinds.is_takeable(node) and id not in _shared.items:
		var item := _Item.new(node)
		_shared.add(item)
		_near.append(item)
	if _Kinds.is_pointable(node) and id not in _pointables:
		for old: int in _pointables.keys():
			if not is_instance_id_valid(old):
				_pointables.erase(old)
		_pointables[id] = _Screen.cover(node)
		if _pointables[id] == null:
			node.mouse_entered.connect(_listen)


## A ray stops only at objects that something listens to.
func _listen() -> void:
	pass


func _is_hand_or_ray(node: Node) -> bool:
	return node is PhysicsHandSkeleton or node is HandRaycaster


## Outside any origin, this node serves all rigs.
func _is_in_rig(node: Variant) -> bool:
	if not is_instance_valid(node) or not node.is_inside_tree():
		return false
	var origin := _Kinds.origin_of(self)
	return origin == null or origin.is_ancestor_of(node)


## What a game allows can change with no signal, so objects near a hand are asked in every tick.
func _review_items() -> void:
	var items := _near + _far.slice(0, _REVIEWS)
	_far = _far.slice(_REVIEWS)
	_near = []
	var pulls := _holders.any(func(holder: _Holder) -> bool: return holder.pulls())
	for item: _Item in items:
		if not item.exists():
			_shared.remove(item)
			item.end()
			continue
		var is_near := false
		var is_allowed := false
		for holder in _holders:
			is_near = is_near or holder.is_near(item)
			is_allowed = is_allowed or holder.may_take(item)
		item.review(is_allowed, pulls)
		(_near if is_near else _far).append(item)
