extends GutTest
## The demo's own scene, on the desktop and on its tour.

const Tour := preload("res://demo/tour/tour.gd")

var demo: Node3D


func before_each():
	demo = add_child_autofree(load("res://demo/main.tscn").instantiate())
	await wait_physics_frames(2)


func press(key: Key) -> void:
	for pressed in [true, false]:
		var event := InputEventKey.new()
		event.physical_keycode = key
		event.pressed = pressed
		get_viewport().push_input(event)


func test_the_tour_passes_every_station():
	var tour: Tour = add_child_autofree(Tour.new(demo.stations))
	for station in demo.stations.get_children():
		assert_eq(await tour.visit(station), PackedStringArray(), station.name)


func test_the_tour_fails_when_hands_pass_through_the_table():
	for hand in demo.player.hands:
		hand.collision_mask = 0
	var tour: Tour = add_child_autofree(Tour.new(demo.stations))
	var failures := await tour.visit(demo.stations.get_node("Table"))
	assert_string_contains("; ".join(failures), "The hand stops on the table")


func test_a_number_key_goes_to_each_station_and_disturbs_nothing():
	await wait_seconds(0.5)
	var bodies := demo.find_children("*", "RigidBody3D")
	var places := bodies.map(func(body): return body.global_position)
	for station in demo.stations.get_children():
		assert_string_contains(demo.get_node("Overlay/Keys").text, station.name.capitalize())
		press("1234567890-=".unicode_at(station.get_index()))
		await wait_seconds(0.4)
		var eyes: Vector3 = station.to_local(demo.player.camera.global_position)
		assert_almost_eq(eyes, Vector3(0, 1.6, station.distance), Vector3.ONE * 0.01, station.name)
	for index in bodies.size():
		var body: Node3D = bodies[index]
		assert_almost_eq(body.global_position, places[index], Vector3.ONE * 0.005, body.name)


func test_a_thing_that_falls_returns_to_the_table():
	var mug: RigidBody3D = demo.get_node("Stations/Table/Things/WhiteMug")
	var home := mug.position
	mug.position = Vector3(-1.0, 0.2, 0.0)
	await wait_seconds(2.5)
	assert_lt(mug.position.y, 0.1)
	assert_true(await wait_until(func(): return mug.position.y > 0.5, 1.0))
	assert_almost_eq(mug.position, home, Vector3.ONE * 0.005)
