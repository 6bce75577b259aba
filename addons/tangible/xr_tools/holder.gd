extends RefCounted
## Passes what one physics hand does on to XR Tools' objects.

const Changes := preload("changes.gd")
const Hold := preload("hold.gd")
const Item := preload("item.gd")
const Kinds := preload("kinds.gd")
const Latch := preload("latch.gd")
const Pickup := preload("pickup.gd")
const Rig := preload("rig.gd")
const Screen := preload("screen.gd")
const Shared := preload("shared.gd")

## An object whose origin is within this many meters of the hand may be taken at any moment.
const NEAR := 1.5
## The value of [code]XRToolsPickable.SecondHandGrab.SWAP[/code].
const SWAP := 1
## XR Tools' layer for user interfaces.
const UI_LAYER := 1 << 22
const FINGERTIP: Array[int] = [
	XRHandTracker.HAND_JOINT_INDEX_FINGER_PHALANX_DISTAL, XRHandTracker.HAND_JOINT_INDEX_FINGER_TIP
]

var hand: PhysicsHandSkeleton

var _shared: Shared
var _rig: Rig
var _own_pickup := Pickup.new()
## The game's pickup, or else this one's own.
var _by: Node3D
## What keeps the game's pickup from taking and using things itself.
var _restraints := Changes.new()
var _hold: Hold
var _latch := Latch.new()
var _highlighted: Item
## The bodies that the hand passes through for now.
var _passed: Array[Node] = []
var _has_ray := false
var _poked: Node3D
var _poked_at: Vector3


func _init(its_hand: PhysicsHandSkeleton, shared: Shared) -> void:
	hand = its_hand
	_shared = shared
	_rig = Rig.new(hand)
	hand.set_meta(Rig.CLAIM, true)
	hand.add_child(_own_pickup, false, Node.INTERNAL_MODE_BACK)
	_use_pickup(_own_pickup)
	for link in _links():
		hand.connect(link[0], link[1])


func fit(hides_hands: bool, has_ray: bool) -> void:
	_has_ray = has_ray
	_rig.fit(hides_hands)


func end() -> void:
	_let_go()
	_latch.open()
	_highlight(null)
	_end_poke(_poked if is_instance_valid(_poked) else null)
	_rig.end()
	_use_pickup(null)
	if is_instance_valid(hand):
		_pass_through([])
		hand.remove_meta(Rig.CLAIM)
		_own_pickup.queue_free()
		for link in _links():
			hand.disconnect(link[0], link[1])


func update(near: Array[Item]) -> void:
	if is_instance_valid(hand):
		_latch.update(hand)
	if _hold and not (is_instance_valid(hand) and _hold.update()):
		_let_go()
	# A handler of the game's may have freed either.
	if not is_instance_valid(hand) or not hand.has_meta(Rig.CLAIM):
		return
	if _hold == null:
		_use_pickup(_rig.pickup if is_instance_valid(_rig.pickup) else _own_pickup)
	var passed: Array[Node] = []
	var given: Variant = _given()
	if given:
		_restraints.undo()
		passed.append(given)
	else:
		_restraints.put(_by, &"enabled", false)
		if _by.get(&"action_button_action") == "trigger_click":
			_restraints.put(_by, &"action_button_action", "")
	for item in near:
		if not item.exists():
			continue
		if item.kind == Item.Kind.HANDLE and item.node.collision_layer & hand.collision_mask:
			passed.append(item.node)
		if _hold and item != _hold.item and _hold.item.exists() and item.rides_on(_hold.item.node):
			passed.append(item.body)
	_pass_through(passed)
	_highlight(_shared.item_of(hand.get_hovered_body()))


func lead_handle() -> void:
	if _hold and is_instance_valid(hand):
		_hold.lead()


func is_near(item: Item) -> bool:
	if not is_instance_valid(hand) or not item.body.is_inside_tree():
		return false
	var distance := hand.global_position.distance_to(item.body.global_position)
	return item == _highlighted or distance < NEAR * XRServer.world_scale


func may_take(item: Item) -> bool:
	if not is_instance_valid(_by) or _given() or (_hold and _hold.item == item):
		return false
	var zone := item.holder()
	if Kinds.is_snap_zone(zone):
		return zone.can_pick_up(_by) and item.node.get(&"enabled") != false
	return item.node.can_pick_up(_by)


## Whether the game lets this hand take things from afar.
func pulls() -> bool:
	return is_instance_valid(_by) and _by.get(&"ranged_enable") == true


func _links() -> Array[Array]:
	return [
		[&"grabbed", _on_grabbed],
		[&"released", _on_released],
		[&"pose_updated", _on_pose_updated],
		[&"contact_started", _begin_poke],
		[&"contact_ended", _end_poke],
	]


## What the game has put into its pickup by script, or null. That pickup then carries and drops it.
func _given() -> Variant:
	var is_foreign := _hold == null and is_instance_valid(_by.picked_up_object)
	return _by.picked_up_object if is_foreign else null


func _use_pickup(pickup: Node3D) -> void:
	if is_instance_valid(_by) and pickup == _by:
		return
	_highlight(null)
	_restraints.undo()
	if is_instance_valid(_by):
		_by.tree_exiting.disconnect(_let_go)
		if _by.has_signal(&"has_dropped"):
			_by.disconnect(&"has_dropped", _on_dropped)
	_by = pickup
	if _by:
		_by.tree_exiting.connect(_let_go)
		if _by.has_signal(&"has_dropped"):
			_by.connect(&"has_dropped", _on_dropped)


func _on_grabbed(body: Node3D) -> void:
	var item := _shared.item_of(body)
	if item == null or not item.exists() or hand.get_held_body() != body:
		return
	_highlight(null)
	if item.kind == Item.Kind.PICKABLE and item.hands.is_empty() and item.was_frozen:
		item.node.freeze = true
	if not may_take(item):
		hand.release()
		return
	if Kinds.is_snap_zone(item.holder()):
		item.holder().drop_object()
	elif item.node.get(&"second_hand_grab") == SWAP:
		for other: PhysicsHandSkeleton in item.hands.duplicate():
			other.release()
	# Each of those ran the game's handlers.
	if not is_instance_valid(hand) or not item.exists() or hand.get_held_body() != body:
		return
	if not may_take(item):
		hand.release()
		return
	_hold = Hold.new(hand, item, _by)
	if is_instance_valid(item.grabbable):
		item.grabbable.use_started.connect(_on_use.bind(true))
		item.grabbable.use_ended.connect(_on_use.bind(false))
	if item.node.get(&"press_to_hold") == false and hand.is_using_controller():
		_latch.close(hand)
	# A handler may end it meanwhile.
	var hold := _hold
	hold.begin(_rig)


func _on_released(_body: Node3D) -> void:
	_end_hold(true)


## The game has had the pickup drop it.
func _on_dropped() -> void:
	if _hold:
		_end_hold(false)
		hand.release()


func _let_go() -> void:
	if _hold and is_instance_valid(hand):
		hand.release()
	_end_hold(true)


func _end_hold(tells: bool) -> void:
	var hold := _hold
	if hold == null:
		return
	_hold = null
	if is_instance_valid(hold.item.grabbable):
		hold.item.grabbable.use_started.disconnect(_on_use)
		hold.item.grabbable.use_ended.disconnect(_on_use)
	hold.end(tells)


func _on_pose_updated() -> void:
	if _hold:
		_hold.note_pose()


func _on_use(user: PhysicsHandSkeleton, is_on: bool) -> void:
	if _hold == null or user != hand:
		return
	# A game that uses things by another button than the trigger still does that itself.
	var has_own_button: bool = is_instance_valid(_by) and _by.get(&"action_button_action")
	if not (is_on and has_own_button and hand.is_using_controller()):
		_hold.use(is_on)


func _highlight(item: Item) -> void:
	if item and item.kind == Item.Kind.CLIMBABLE:
		item = null
	if item == _highlighted or not is_instance_valid(_by):
		return
	var left := _highlighted
	_highlighted = item
	for each: Item in [left, item]:
		if each and each.exists() and each.node.has_method(&"request_highlight"):
			each.node.request_highlight(_by, each == item)


func _pass_through(bodies: Array[Node]) -> void:
	if bodies == _passed:
		return
	for body in _passed:
		if is_instance_valid(body):
			hand.remove_collision_exception_with(body)
	_passed = bodies
	for body in _passed:
		hand.add_collision_exception_with(body)


## A ray's own fingertip presses screens.
func _begin_poke(
	body: Node3D, joint: int, point: Vector3, _normal: Vector3, _impulse: float, _speed: float
) -> void:
	if joint not in FINGERTIP or is_instance_valid(_poked) or not Kinds.is_pointable(body):
		return
	var is_meant: bool = _rig.has_poke or body.collision_layer & UI_LAYER
	if is_meant and hand.get_held_body() == null and not (_has_ray and Screen.collider_of(body)):
		_poked = body
		_poked_at = point
		_shared.send(Shared.ENTERED, hand, body, point)
		_shared.send(Shared.PRESSED, hand, _poked, point)


func _end_poke(body: Node3D) -> void:
	if body and is_instance_valid(_poked) and body == _poked:
		_shared.send(Shared.RELEASED, hand, _poked, _poked_at)
		_shared.send(Shared.EXITED, hand, _poked, _poked_at)
		_poked = null
