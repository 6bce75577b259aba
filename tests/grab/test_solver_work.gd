extends "grab_case.gd"
## The solver is given only the bones, and the substeps, that a tick needs.

const WHOLE_HAND := 16
const WRIST_AND_ONE_FINGER := 4
## Substeps at 90 Hz.
const FINE := 8
const COARSE := 5
const SLOW := 2

const ABOVE_TABLE := Vector3(0.0, TOP + 0.03, 0.0)


func test_none_in_the_open():
	await seconds(0.2)
	assert_eq(_work(), 0)


func test_one_finger_for_a_poke():
	var pointing := wrist_above(ABOVE_TABLE, FINGERS_DOWN, POINT)
	add_table()
	await start(pointing, POINT)
	await move(0.3, pointing.translated(Vector3.DOWN * 0.032), POINT)
	await ticks(3)
	expect_between("depth", depth_below(TOP), -0.5, 0.5)
	assert_eq(_work(), WRIST_AND_ONE_FINGER * FINE)


func test_two_substeps_for_leaning_unless_it_could_slide(friction = use_parameters([1.0, 0.2])):
	add_table().physics_material_override = configure(PhysicsMaterial.new(), {friction = friction})
	var above := wrist_above(ABOVE_TABLE, PALM_DOWN)
	await start(above)
	await move(0.3, above.translated(Vector3.DOWN * 0.2))
	await seconds(0.6)
	var substeps := SLOW if friction == 1.0 else COARSE
	# A finger that is clear of the table is left out.
	assert_between(_work(), 7 * substeps, WHOLE_HAND * substeps)


func test_leaning_on_something_that_moves_needs_the_usual_substeps():
	var table := add_table()
	var above := wrist_above(ABOVE_TABLE, PALM_DOWN)
	await start(above)
	await move(0.3, above.translated(Vector3.DOWN * 0.2))
	await seconds(0.6, func(): table.position.y += 0.02 * tick_time())
	assert_between(_work(), 7 * COARSE, WHOLE_HAND * COARSE)


func test_the_wrist_alone_for_carrying():
	if await take(add_baton()):
		await seconds(1.0)
		await carry(0.3, Vector3.UP * 0.1)
		assert_eq(_work(), COARSE)


func _work() -> int:
	return Performance.get_custom_monitor(&"tangible/bone_substeps")
