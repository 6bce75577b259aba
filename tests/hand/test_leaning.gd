extends "res://tests/support/hand_case.gd"
## A hand that has long pressed on something fixed is solved more cheaply, which must not show.

const LONG := 1.0

var table: StaticBody3D
var above: Transform3D


func before_each():
	await super()
	table = add_table()
	above = wrist_above(Vector3(0.0, TOP + 0.01, 0.0), PALM_DOWN)


func test_it_lifts_off_with_its_ghost():
	await _lean(0.02)
	var errors := []
	await move(0.3, above.translated(Vector3.UP * 0.28))
	await ticks(5, func(): errors.append(worst_error()))
	expect_at_most("error after lifting at 1 m/s", errors.max(), 4.0)


func test_it_slides_over_ice_with_its_ghost(speed = use_parameters([0.05, 0.15, 0.6])):
	table.physics_material_override = configure(PhysicsMaterial.new(), {friction = 0.0})
	var pressed := await _lean(0.02)
	var lags := []
	var depths := []
	var measure := func():
		lags.append(absf(solved(WRIST).x - wanted(WRIST).origin.x))
		depths.append(depth_below(TOP))
	await move(0.4, pressed.translated(Vector3.RIGHT * speed * 0.4), OPEN, 0.0, measure)
	await seconds(0.3, measure)
	# The wrist has 45 N for a new direction, and weighs 15 kg while it is braced for 150 N.
	var to_reach_the_speed: float = 1000.0 * speed * speed / (2.0 * 45.0 / 15.0)
	expect_at_most("lag at %.2f m/s" % speed, lags.max(), 2.0 + to_reach_the_speed)
	expect_at_most("deepest", depths.max(), 0.5)
	expect_at_least("shallowest", depths.min(), -0.5)


func test_it_drags_over_a_rough_table_as_friction_allows(speed = use_parameters([0.05, 0.15])):
	const DEPTH := 0.02
	const FRICTION := 0.6
	table.physics_material_override = configure(PhysicsMaterial.new(), {friction = FRICTION})
	var pressed := await _lean(DEPTH)
	var lags := []
	var measure := func(): lags.append(absf(solved(WRIST).x - wanted(WRIST).origin.x))
	await move(0.1 / speed, pressed.translated(Vector3.RIGHT * 0.1), OPEN, 0.0, measure)
	# The drive pulls towards the ghost, so it slides once that is outside the cone of friction.
	expect_at_most("lag at %.2f m/s" % speed, lags.max(), 1000.0 * DEPTH * FRICTION + 8.0)


func test_a_ghost_that_fidgets_and_rests_in_turn_neither_sinks_nor_lifts_it():
	var pressed := await _lean(0.1)
	var depths := []
	var measure := func(): depths.append(depth_below(TOP))
	for turn in 8:
		await move(0.02, pressed.translated(Vector3.DOWN * 0.01 * (turn % 2)), OPEN, 0.0, measure)
		await seconds(0.02 * turn, measure)
	expect_at_most("deepest", depths.max(), 0.5)
	expect_at_least("shallowest", depths.min(), -0.5)


func test_a_thin_shelf_stops_it_when_the_table_goes(drop = use_parameters([0.004, 0.02, 0.1])):
	await _lean(0.2)
	var level: float = TOP - drop
	add_box(Vector3(1.0, 0.005, 1.0), Vector3(0.0, level - 0.0025, 0.0))
	await ticks(5)
	table.free()
	var depths := []
	await seconds(0.5, func(): depths.append(depth_below(level)))
	expect_between("deepest in a shelf %d mm down" % (1000.0 * drop), depths.max(), -0.5, 1.5)


func test_a_table_that_starts_to_rise_lifts_it():
	await _lean(0.02)
	var depths := []
	for tick in 30:
		table.position.y += 0.3 * tick_time()
		await ticks(1)
		depths.append(depth_below(table.position.y + TABLE_SIZE.y / 2.0))
	expect_at_most("deepest", depths.max(), 1.5)


func test_a_recorded_tremor_does_not_shake_it(
	entry = use_parameters([["leap_right_roll_pitch", 0.9], ["leap_right_finger_wiggle", 0.4]])
):
	var path := clip(entry[0])
	if path.is_empty():
		return
	# The recorded wrist is played about the pressed one, at a tenth of its speed.
	source.freeze(path, entry[1])
	var to_above := above.translated(Vector3.UP * 0.1) * source.get_joint(WRIST).affine_inverse()
	source.freeze(path, entry[1], to_above)
	await ticks(10)
	var depths := []
	for tick in 270:
		var down := Vector3.DOWN * 0.25 * minf(tick / 45.0, 1.0)
		source.freeze(path, entry[1] + 0.002 * tick, to_above.translated(down))
		await ticks(1)
		depths.append(depth_below(TOP))
	expect_at_most("deepest", depths.slice(90).max(), 0.5)
	expect_at_least("shallowest", depths.slice(90).min(), -0.5)


## Returns the ghost's wrist, which is this many meters below the hand's.
func _lean(meters: float) -> Transform3D:
	var pressed := above.translated(Vector3.DOWN * (0.01 + meters))
	await start(above)
	await move(0.3, pressed)
	await seconds(LONG)
	return pressed
