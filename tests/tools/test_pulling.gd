extends "tool_case.gd"
## Pointing at a pullable body, and closing the hand.

const KINDS := ["fist", "controller"]
## A hand that is stretched out from here is 4 m from the table's middle.
const HEAD := Vector3(-0.12, 1.6, 4.1)

var bodies: Array[RigidBody3D] = []


func before_each():
	await super()
	bodies = []
	for x in [-0.2, 0.0, 0.2]:
		var pistol := Tools.pistol()
		pistol.basis = Basis(Vector3.BACK, PI / 2.0)
		pistol.position = Rig.MIDDLE + Vector3(x + 0.04, 0.014, 0.0)
		mark(pistol, {pullable = true})
		rig.add_child(pistol)
		bodies.append(pistol)
	var head := XRCamera3D.new()
	head.position = HEAD
	hand.add_sibling(head)
	head.make_current()


## Returns the open hand's place, with a player's error. A controller's aim is steadied by eye.
func point_at(way: Way, target: Vector3) -> Transform3D:
	var shoulder := HEAD + Vector3(0.12, -0.2, 0.0)
	var ray := Basis.looking_at(target - shoulder)
	var place := Transform3D(ray, shoulder + ray * Vector3.FORWARD * 0.55)
	if way.is_controller():
		place = place.rotated_local(Vector3.RIGHT, PI / 3.0).translated(
			rig.scatter(Rig.AIMING_ERROR)
		)
	else:
		place = rig.misaimed(place * Transform3D(TangibleTestHand.PALM_DOWN), place.origin)
		place = place.translated_local(Vector3.DOWN * 0.096)
	await rig.move(way, place, Vector3.ZERO, 0.2, 0.0)
	return place


func center_of(body: RigidBody3D) -> Vector3:
	return body.to_global(Vector3(0.0, 0.04, -0.04))


func test_the_one_pointed_at_lands_in_its_grip(
	row = use_parameters([["fist", 0], ["fist", 1], ["controller", 1], ["controller", 2]])
):
	var way := way_of(row[0])
	var body := bodies[row[1]]
	var others := bodies.filter(func(other): return other != body)
	var places := others.map(func(other): return other.position)
	var wrist := await point_at(way, center_of(body))
	assert_same(hand.get_hovered_body(), body)
	assert_has(told, "hover_started")
	var grip: HandGrip3D = Tools.grips_of(body)[0]
	var unseated := [0]
	rig.each_tick = func():
		var error := Tools.misfit(hand, grip)
		unseated[0] += int(error.x > 0.002 or error.y > 1.0)
	await rig.move(way, wrist, Vector3.ZERO, 0.25, 0.0, 1.0)
	await rig.move(way, wrist, Vector3.ZERO, 0.6, 1.0)
	assert_same(hand.get_held_grip(), grip)
	expect_at_most("from when the hand begins to close, in s", unseated[0] / 90.0, 0.6)
	for index in 2:
		assert_almost_eq(others[index].position, places[index], Vector3.ONE * 0.005)
	await rig.move(way, wrist, Vector3.ZERO, 0.3, 1.0, 0.0)
	assert_null(hand.get_held_body())


func test_nothing_comes(why = use_parameters(["glass", "pull_distance", "pullable", "a fist"])):
	var way := way_of("controller")
	match why:
		"glass":
			rig.add_fixed_box(Vector3(3.0, 3.0, 0.004), Vector3(0.0, 1.0, 1.5))
		"pull_distance":
			hand.pull_distance = 3.5
		"pullable":
			bodies.map(func(body): body.get_child(-1).pullable = false)
	var wrist := await point_at(
		way, center_of(bodies[1]) + Vector3.UP * 2.0 * float(why == "a fist")
	)
	assert_null(hand.get_hovered_body())
	await rig.move(way, wrist, Vector3.ZERO, 0.2, 0.0, 1.0)
	await rig.move(
		way,
		wrist.rotated_local(Vector3.LEFT, 0.45 * float(why == "a fist")),
		Vector3.ZERO,
		0.4,
		1.0
	)
	assert_eq(told, [] as Array[String])
	assert_lt(bodies.map(func(body): return body.position.z).max(), Rig.MIDDLE.z + 0.01)


func test_a_flight_ends_at_a_pane_or_as_the_hand_opens(is_blocked = use_parameters([true, false])):
	var way := way_of("controller")
	var wrist := await point_at(way, center_of(bodies[1]))
	await rig.move(way, wrist, Vector3.ZERO, 0.1, 1.0)
	assert_gt(bodies[1].linear_velocity.z, 5.0)
	if is_blocked:
		rig.add_fixed_box(Vector3(3.0, 6.0, 0.004), Vector3(0.0, 1.0, 2.0))
	await rig.move(way, wrist, Vector3.ZERO, 0.7, float(is_blocked))
	assert_lt(bodies[1].position.z, 2.0)
	assert_eq(rig.taken, [] as Array[Node3D])


func test_a_frozen_body_without_a_grip_lands_in_a_moving_hand():
	var way := way_of("fist")
	var apple := add_thing("apple", Vector3(1.0, 1.5, 1.0))
	apple.freeze = true
	mark(apple, {pullable = true})
	var wrist := await point_at(way, apple.position)
	await rig.move(way, wrist, Vector3.ZERO, 0.2, 0.0, 1.0)
	await rig.move(way, wrist, Vector3.LEFT * 0.5, 0.7, 1.0)
	assert_same(hand.get_held_body(), apple)
	var gaps := Tools.finger_gaps(hand, apple)
	assert_gt(gaps.min(), -0.002)
	assert_gte(gaps.filter(func(gap): return gap < 0.002).size(), 3, str(gaps))


func test_a_body_may_be_freed_in_flight():
	var way := way_of("controller")
	var wrist := await point_at(way, center_of(bodies[1]))
	await rig.move(way, wrist, Vector3.ZERO, 0.1, 1.0)
	bodies[1].free()
	await rig.move(way, wrist, Vector3.ZERO, 0.4, 1.0)
	assert_null(hand.get_held_body())
	expect_every_start_ended("afterwards")


func test_a_socket_gives_its_body_up_unless_it_is_locked(
	row = use_parameters([["pull", false], ["pull", true], ["grab_at", false], ["grab_at", true]])
):
	var way := way_of("controller")
	var socket := HandSocket3D.new()
	Tools.add_box(socket, Vector3.ONE * 0.2, Vector3.ZERO)
	socket.position = Vector3(1.0, 1.5, 0.0)
	socket.initial_body = bodies[0]
	socket.locked = row[1]
	rig.add_child(socket)
	await ticks(3)
	var wrist := await point_at(way, center_of(bodies[0]) + Vector3.UP * float(row[0] != "pull"))
	var grip: HandGrip3D = Tools.grips_of(bodies[0])[0]
	if row[0] == "grab_at":
		assert_eq(hand.grab_at(grip), not socket.locked)
	await rig.move(way, wrist, Vector3.ZERO, 0.6, 1.0)
	assert_eq(socket.get_body() != null, socket.locked)
	assert_eq(Tools.misfit(hand, grip).x < 0.002, not socket.locked)
