extends RefCounted
## The parts of XR Tools' rig that belong to one hand, and what keeps them out of its way.

const Changes := preload("changes.gd")
const Kinds := preload("kinds.gd")

## The metadata of a hand or a ray that a bridge serves.
const CLAIM := &"_xr_tools_bridge"
## The value of [code]XRToolsCollisionHand.CollisionHandMode.TELEPORT[/code].
const TELEPORT := 1

## Each may be null, or have been freed.
var pickup: Node3D
var climber: Node
var player_body: Node3D

## Whether the game lets this fingertip press pointable objects.
var has_poke := false

var _hand: PhysicsHandSkeleton
var _changes := Changes.new()
var _controllers: Array[Node] = []


func _init(hand: PhysicsHandSkeleton) -> void:
	_hand = hand


## The nodes at and below the controllers of one side.
static func parts_of(node: Node, side: int) -> Array[Node]:
	var parts: Array[Node] = []
	var origin := Kinds.origin_of(node)
	if origin == null:
		return parts
	for controller: XRController3D in origin.find_children("*", "XRController3D", true, false):
		if controller.tracker == (&"right_hand" if side else &"left_hand"):
			parts.append(controller)
			parts.append_array(controller.find_children("*", "Node3D", true, false))
	return parts


func fit(hides_hands: bool) -> void:
	end()
	pickup = null
	has_poke = false
	var skeleton := _hand.skeleton
	var is_drawn := _hand.show_mesh or skeleton != null
	for part in parts_of(_hand, _hand.hand):
		if part is XRController3D:
			# What is worn there, such as a wrist menu, would push the hand about.
			_hand.add_collision_exception_with(part)
			_controllers.append(part)
		elif Kinds.is_pickup(part) and not _hand.is_ancestor_of(part):
			pickup = part if pickup == null else pickup
		elif Kinds.is_a(part, "XRToolsPoke"):
			has_poke = has_poke or part.get(&"enabled") != false
			_changes.put(part, &"enabled", false)
		elif Kinds.is_a(part, "XRToolsCollisionHand"):
			_changes.put(part, &"mode", TELEPORT)
			_make_intangible(part)
		elif Kinds.is_a(part, "XRToolsHand"):
			for bone in part.find_children("*", "CharacterBody3D", true, false):
				_make_intangible(bone)
			if hides_hands and is_drawn and not (skeleton and part.is_ancestor_of(skeleton)):
				_hide(part)
	var origin := Kinds.origin_of(_hand)
	for part: Node in origin.find_children("*", "", true, false) if origin else []:
		if Kinds.is_a(part, "XRToolsMovementClimb"):
			climber = part
		elif Kinds.is_a(part, "XRToolsPlayerBody"):
			player_body = part


func end() -> void:
	_changes.undo()
	for controller in _controllers:
		if is_instance_valid(controller) and is_instance_valid(_hand):
			_hand.remove_collision_exception_with(controller)
	_controllers.clear()


func _hide(model: Node) -> void:
	_changes.put(model, &"visible", false)
	# Games show and hide their hands by script.
	for mesh in model.find_children("*", "MeshInstance3D", true, false):
		_changes.put(mesh, &"layers", 0)


## It lies where the hand is, and would knock away what that reaches for.
func _make_intangible(body: Node) -> void:
	_changes.put(body, &"collision_layer", 0)
	_changes.put(body, &"collision_mask", 0)
