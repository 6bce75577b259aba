extends GutTest
## What the tests of tools share: the benchmark's table and trembling hands, and a log of signals.

const Rig := preload("res://bench/grasps/rig.gd")
const Way := preload("res://bench/grasps/way.gd")
const Things := preload("res://bench/grasps/things.gd")
const Tools := preload("res://bench/grasps/tools.gd")

const LEFT := TangibleTestHand.HAND_LEFT
const RIGHT := TangibleTestHand.HAND_RIGHT
## Well above the table.
const HIGH := Vector3(0.0, 1.3, -0.4)
## Each signal that starts something, and the one that ends it.
const ENDS := {
	hover_started = "hover_ended",
	touch_started = "touch_ended",
	grabbed = "released",
	use_started = "use_ended",
}

var rig: Rig
var hand: PhysicsHandSkeleton
## The names of the signals that logged grabbables have emitted, in order.
var told: Array[String] = []


func before_each():
	await get_tree().physics_frame
	renew_rig(1)


func after_each():
	rig.free()
	await get_tree().process_frame


func renew_rig(seed_value: int) -> void:
	if is_instance_valid(rig):
		rig.free()
	told = []
	rig = Rig.new(seed_value)
	add_child(rig)
	hand = rig.hands[RIGHT]


func way_of(kind: String, side := RIGHT) -> Way:
	var way := Way.controller(0.0) if kind == "controller" else Way.fist()
	way.side = side
	return way


## Gives the body a logged [HandGrabbable].
func mark(body: Node, properties := {}) -> HandGrabbable:
	var grabbable := HandGrabbable.new()
	for property in properties:
		grabbable.set(property, properties[property])
	for signal_name: String in ENDS.keys() + ENDS.values():
		grabbable.connect(signal_name, func(_hand): told.append(signal_name))
	body.add_child(grabbable)
	return grabbable


func add_thing(thing_name := "handle", spot := Rig.MIDDLE) -> RigidBody3D:
	var body := Things.make(Things.LARGE[thing_name], spot)
	rig.add_child(body)
	return body


## Closes on a thing from above with a player's aim, lifts it, and returns where the wrist is then.
func pick_up(way: Way, point: Vector3, height := 0.028, lift := 0.3) -> Transform3D:
	var wrist := rig.misaimed(way.aim(point, height), point)
	await rig.reach_and_close(way, wrist)
	await rig.move(way, wrist, Vector3.UP * lift, 0.4, 1.0)
	return wrist.translated(Vector3.UP * lift)


## Adds a body that hangs still until a hand takes it.
func add_floating(body: PhysicsBody3D, place := Transform3D(Basis.IDENTITY, HIGH)):
	body.set("gravity_scale", 0.0)
	body.transform = place
	rig.add_child(body)
	return body


## The wrist, or the controller, that puts the hand's grip pose at [param palm]; and the reverse.
func place_for(way: Way, palm: Transform3D) -> Transform3D:
	return palm if way.is_controller() else palm * Tools.palm_in_wrist(way.side).inverse()


func palm_for(way: Way, place: Transform3D) -> Transform3D:
	return place if way.is_controller() else place * Tools.palm_in_wrist(way.side)


## Comes to a grip from the side with a player's aim, and closes there. Returns the hand's place.
func take_at(way: Way, grip: Node3D, index := 1.0, off := Transform3D.IDENTITY) -> Transform3D:
	var palm := grip.global_transform * off
	var outwards := palm.basis.x * (1.0 if way.side == RIGHT else -1.0)
	var place := rig.misaimed(place_for(way, palm), palm.origin).translated(outwards * 0.025)
	await rig.move(way, place.translated(outwards * 0.1), -outwards * 0.1, 0.3, 0.0)
	await rig.during(0.25, func(done): show_fingers(way, place, index * done, done))
	await rig.during(0.3, func(_done): show_fingers(way, place, index))
	return place


## Shows the index, and the other fingers, curled or pressed by these amounts.
func show_fingers(way: Way, wrist: Transform3D, index: float, others := 1.0) -> void:
	if way.is_controller():
		rig.inputs[way.side].tracked = true
		rig.inputs[way.side].use_controller(wrist, index, others)
	else:
		var joints := HandAnatomy.get_joints(way.side, [others, index, others, others, others], 0.0)
		rig.show_joints(way.side, joints, HandAnatomy.get_radii(), wrist)


func move_index(way: Way, wrist: Transform3D, from: float, to: float, seconds := 0.15) -> void:
	await rig.during(seconds, func(done): show_fingers(way, wrist, lerpf(from, to, done)))


func ticks(count: int) -> void:
	for tick in count:
		await get_tree().physics_frame


func expect_every_start_ended(moment: String) -> void:
	for start: String in ENDS:
		assert_eq(told.count(ENDS[start]), told.count(start), "%s, %s: %s" % [moment, start, told])


func expect_at_most(what: String, value: float, bound: float) -> void:
	gut.p("%s: %.3f (at most %s)" % [what, value, bound])
	assert_true(value <= bound, "%s: %.3f (at most %s)" % [what, value, bound])
