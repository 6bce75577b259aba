extends "../pointing/pointing_test.gd"
## Rays and fingertips on XR Tools' screens and other pointable objects.

const Doubles := preload("doubles.gd")
const ONE_PRESS := ["entered", "pressed", "released"]


func before_each() -> void:
	await super()
	origin.add_child(HandXRToolsBridge.new())


## Its face is at the point, and it is on the layers of XR Tools' own.
func add_screen(at: Vector3) -> Doubles.Screen:
	var size := Vector3(0.6, 0.4, 0.02)
	return add_box(at + Vector3.FORWARD * 0.01, size, 1 | 1 << 20 | 1 << 22, Doubles.Screen.new())


func test_a_ray_presses_a_screen_in_the_name_of_the_games_pointer():
	var controller := XRController3D.new()
	controller.tracker = &"right_hand"
	var pointer := Doubles.Part.new("XRToolsFunctionPointer")
	controller.add_child(pointer)
	origin.add_child(controller)
	var screen := add_screen(FAR)
	var senders := {}
	screen.pointer_event.connect(func(event): senders[event.pointer] = true)
	var point := FAR + Vector3(0.1, 0.05, 0.0)
	await right.point_at(point)
	await right.click()
	assert_eq(screen.types, ONE_PRESS)
	assert_almost_eq(screen.pressed_at, point, MILLIMETER * 10.0)
	assert_eq(senders.keys(), [pointer])
	assert_false(pointer.enabled)


func test_a_finger_presses_a_screen_once(is_physical = use_parameters([false, true])):
	if is_physical:
		add_physics_hand()
	var screen := add_screen(NEAR)
	await right.touch(NEAR)
	await right.lift()
	assert_eq(screen.types.slice(-2), ["pressed", "released"])
	assert_eq(screen.types.count("pressed"), 1)
	assert_almost_eq(screen.pressed_at, NEAR, MILLIMETER * 3.0)


func test_a_press_that_loses_tracking_ends_beside_the_screen():
	var screen := add_screen(FAR)
	await right.point_at(FAR)
	await right.pinch()
	right.hand.tracked = false
	await ticks(30)
	assert_eq(screen.types, ONE_PRESS + ["exited"])
	assert_gt(screen.released_at.y, FAR.y + 0.2)


func test_a_ray_that_only_hovers_steps_back_for_a_press():
	var screen := add_screen(FAR)
	await add_hand(HandRaycaster.HAND_LEFT).point_at(FAR)
	await right.point_at(FAR)
	screen.types.clear()
	await right.click()
	await ticks(2)
	assert_eq(screen.types, ["exited", "exited"] + ONE_PRESS + ["entered"])


func test_a_screen_that_is_off_takes_nothing_and_no_cover_is_drawn_or_solid():
	var screen := add_screen(FAR)
	await ticks(2)
	var drawn := screen.find_children("*", "MeshInstance3D", true, false)
	assert_eq(drawn.map(func(mesh): return mesh.visible), [false])
	screen.collision_layer = 0
	await ticks(2)
	var query := PhysicsRayQueryParameters3D.create(NEAR, FAR + Vector3.FORWARD)
	assert_eq(world.get_world_3d().direct_space_state.intersect_ray(query), {})
	screen.get_child(0).disabled = true
	await right.point_at(FAR)
	await right.click()
	assert_eq(screen.types, [])


func test_a_ray_presses_a_pointable_body():
	var body = add_box(FAR, Vector3.ONE * 0.3, 1 << 20, Doubles.Pointable.new())
	await right.point_at(FAR)
	await right.click()
	await right.steer_to(FAR + Vector3.UP * 2.0)
	assert_eq(body.types, ONE_PRESS + ["exited"])


func test_a_finger_presses_a_pointable_body_if_the_game_has_a_poke(has = use_parameters([1, 0])):
	ray.use_raycaster = false
	add_physics_hand()
	var controller := XRController3D.new()
	controller.tracker = &"right_hand"
	origin.add_child(controller)
	if has:
		controller.add_child(Doubles.Part.new("XRToolsPoke"))
	var center := NEAR + Vector3.FORWARD * 0.15
	var body = add_box(center, Vector3.ONE * 0.3, 1 | 1 << 20, Doubles.Pointable.new())
	right.curls = TangibleTestHand.POINT
	await right.touch(NEAR)
	await right.lift()
	await ticks(20)
	assert_eq(body.types, ONE_PRESS + ["exited"] if has else [])
