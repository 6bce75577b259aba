extends "../grab/grab_case.gd"
## What the tests of the shipped player share. It stands on a floor at the world's origin, with its
## head 1.6 m up and no hand tracked.

const PLAYER := preload("res://addons/tangible/player/player.tscn")
const EYES := Vector3(0.0, 1.6, 0.0)
const OVERHEAD := Transform3D(PALM_FORWARD, Vector3(0.0, 1.8, -0.4))

var player: TangiblePlayer
var ground: StaticBody3D
var left_arm: Arm

var _trackers: Array[XRPositionalTracker] = []


func before_each():
	await super()
	origin.free()
	ground = add_floor()
	player = PLAYER.instantiate()
	player.get_node("HandSimulator").enabled = false
	player.get_node("XROrigin3D/XRCamera3D").position = EYES
	add_child_autofree(player)
	origin = player.origin
	hand = player.hands[RIGHT]
	arm.hand = hand
	left_arm = Arm.new(add_source(LEFT), player.hands[LEFT])
	source.tracked = false
	left_arm.source.tracked = false
	await ticks(3)


func after_each():
	for tracker in _trackers:
		if XRServer.get_tracker(tracker.name) == tracker:
			XRServer.remove_tracker(tracker)
	_trackers.clear()
	await super()


## Lets a hand appear at a wrist pose of play space.
func show_hand(wrist: Transform3D, which := arm) -> void:
	which.wrist = wrist
	which.source.tracked = true


## Closes a hand on a body that lies along its palm at a global point. False fails the test.
func take_at(body: Node3D, point: Vector3, turn := PALM_FORWARD, which := arm) -> bool:
	which.phase = 0.0
	show_hand(Transform3D(turn, origin.to_local(point) - turn * HANDLE_SEAT), which)
	await ticks(5)
	await close_fingers(which)
	return expect_held(body, "after the fingers closed", which)


## Pushes a controller's stick: X to the right and Y ahead.
func push_stick(side: int, stick: Vector2) -> XRPositionalTracker:
	var tracker_name: StringName = [&"left_hand", &"right_hand"][side]
	var tracker := XRServer.get_tracker(tracker_name) as XRPositionalTracker
	if tracker == null:
		tracker = _offer(XRControllerTracker.new(), tracker_name)
	tracker.set_input(&"primary", stick)
	return tracker


## Puts the head somewhere in play space through a tracker, as a headset does.
func track_head(place: Vector3) -> void:
	var tracker := XRServer.get_tracker(&"head") as XRPositionalTracker
	if tracker == null:
		tracker = XRPositionalTracker.new()
		tracker.type = XRServer.TRACKER_HEAD
		_offer(tracker, &"head")
	var pose := Transform3D(Basis.IDENTITY, place)
	tracker.set_pose(
		&"default", pose, Vector3.ZERO, Vector3.ZERO, XRPose.XR_TRACKING_CONFIDENCE_HIGH
	)


## Moves the head through play space, from rest to rest.
func move_head(time: float, by: Vector3, each_tick := Callable()) -> void:
	var from := player.camera.position
	await sweep(time, func(done): track_head(from + by * smoothstep(0.0, 1.0, done)), each_tick)


## The point below the head, on the floor of the play space.
func feet() -> Vector3:
	var head := player.camera.global_position
	return Vector3(head.x, player.global_position.y, head.z)


func capsule() -> CollisionShape3D:
	return player.get_node("CollisionShape3D")


## A call for each tick, which adds to [param steps] how the play space has moved in it.
func step_meter(steps: Array) -> Callable:
	var last := [origin.global_position]
	return func():
		steps.append(origin.global_position - last[0])
		last[0] = origin.global_position


## A call for each tick, which adds to [param shifts] how far the play space is from here.
func view_meter(shifts: Array) -> Callable:
	var place := origin.global_position
	return func(): shifts.append(origin.global_position.distance_to(place))


## What the cover's shader is given for "darkness" or "vignette", and 0 while it is not drawn.
func cover(parameter: StringName) -> float:
	var mesh: MeshInstance3D = player.camera.get_node("ViewCover")
	return mesh.material_override.get_shader_parameter(parameter) if mesh.visible else 0.0


## A flight along -Z with a long landing at its top. Its first riser is 0.5 m ahead.
func add_stairs(rise: float, count: int, tread := 0.28) -> void:
	for step in count:
		var size := Vector3(3.0, rise * (step + 1), 8.0)
		add_box(size, Vector3(0.0, size.y / 2.0, -4.5 - tread * step))


## Joins two bodies. With a null [param a], it joins [param b] to the world.
func join(joint: Joint3D, a: Node, b: Node, place: Transform3D, properties := {}) -> Joint3D:
	configure(joint, properties)
	joint.transform = place
	joint.node_a = a.get_path() if a else NodePath()
	joint.node_b = b.get_path()
	return add_child_autofree(joint)


## Links that hang from a global point by pin joints, the highest first.
func add_rope(top: Vector3, count: int, mass := 1.0, length := 0.25) -> Array:
	var links := []
	for index in count:
		var pin := top + Vector3.DOWN * length * index
		var shape := Shapes.capsule(HANDLE_RADIUS, length)
		var link := add_rigid(shape, mass, pin + Vector3.DOWN * length / 2.0)
		join(PinJoint3D.new(), links[-1] if links else null, link, Transform3D(Basis.IDENTITY, pin))
		links.append(link)
	return links


func _offer(tracker: XRPositionalTracker, tracker_name: StringName) -> XRPositionalTracker:
	tracker.name = tracker_name
	XRServer.add_tracker(tracker)
	_trackers.append(tracker)
	return tracker
