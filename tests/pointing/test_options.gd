extends PointingTest
## Priorities, switches, and settings that make no sense.

const PRIORITIES := [
	"ui_touch_priority", "ui_raycaster_priority", "object_raycaster_priority", "teleport_priority"
]


## Gives all four modes a hit at once.
func before_each() -> void:
	await super()
	add_floor()
	add_object(FAR)
	add_panel(Vector3(0.12, 1.4, -0.65))
	await right.point_at(FAR)


func _orders(of: Array) -> Array:
	var orders := [] if of else [[]]
	for first in of:
		for rest: Array in _orders(of.filter(func(item): return item != first)):
			orders.append([first] + rest)
	return orders


func test_in_each_order_the_lowest_wins_and_minus_one_turns_it_off() -> void:
	var orders := _orders([0, 1, 2, 3])
	assert_eq(orders.size(), 24)
	for order: Array in orders:
		for rank in 4:
			ray.set(PRIORITIES[order[rank]], rank)
		for mode: int in order:
			await ticks(1)
			assert_eq(ray.get_mode(), HandRaycaster.MODE_UI_TOUCH + mode, str(order))
			ray.set(PRIORITIES[mode], -1)
		await ticks(1)
		assert_eq(ray.get_mode(), HandRaycaster.MODE_NONE)


func test_switched_off_it_does_nothing(
	switch = use_parameters([["use_raycaster", false], ["side", HandRaycaster.HAND_NONE]])
) -> void:
	ray.set(switch[0], switch[1])
	await right.click()
	await right.move_by(Vector3.FORWARD * 0.15)
	assert_eq(ray.get_mode(), HandRaycaster.MODE_NONE)
	assert_eq(right.events, [])
	assert_eq(ray.get_children(true).filter(func(visual): return visual.visible), [])


func test_angles_in_the_wrong_order_are_exchanged() -> void:
	await right.point_at(at_angle(30.0))
	var spot := ray.get_hit_position()
	ray.min_angle = 80.0
	ray.max_angle = 10.0
	await ticks(2)
	assert_true(ray.is_teleport_valid())
	assert_eq(ray.get_hit_position(), spot)


func test_a_missing_head_warns_once_and_the_ray_follows_the_hand() -> void:
	head.free()
	await ticks(10)
	assert_engine_error("has no head")
	assert_direction(Vector3.FORWARD)
	assert_true(ray.get_hit_position().is_finite())


func test_negative_distances_are_clamped() -> void:
	for property in [
		"following_distance", "focus_distance", "cast_radius", "teleport_max_distance"
	]:
		ray.set(property, -1.0)
		assert_eq(ray.get(property), 0.0, property)


func test_every_number_survives_any_value() -> void:
	ray.move_origin = false
	var numbers := ClassDB.class_get_property_list("HandRaycaster", true).filter(
		func(property): return property.type == TYPE_FLOAT
	)
	assert_eq(numbers.size(), 17)
	for property: Dictionary in numbers:
		var before: float = ray.get(property.name)
		ray.set(property.name, NAN)
		assert_engine_error(property.name + " must be a number")
		for value: float in [0.0, -5.0, 1e30, INF]:
			ray.set(property.name, value)
			for first in 4:
				for mode in 4:
					ray.set(PRIORITIES[mode], int(mode != first))
				await right.pinch(1.0, 3)
				await right.move_by(Vector3.UP * 0.02 * (-1.0) ** first, 1)
				var sum := ray.get_hit_position() + ray.get_ray_direction() + right.dragged
				assert_true(sum.is_finite(), "%s = %s" % [property.name, value])
				await right.pinch(0.0, 6)
		ray.set(property.name, before)


func test_a_side_that_does_not_exist_is_refused() -> void:
	ray.side = 7
	assert_engine_error("side must be")
	assert_eq(ray.side, HandRaycaster.HAND_RIGHT)
