extends "player_case.gd"
## Pulling oneself over the edge of a wall that is 1.8 m high.

const HEIGHT := 1.8
const EDGE := -0.3

var _steps := []
var _meter: Callable


func before_each():
	await super()
	add_box(Vector3(4.0, HEIGHT, 4.0), Vector3(0.0, HEIGHT / 2.0, EDGE - 2.0))
	_steps = []
	_meter = step_meter(_steps)


func _rise_on_rails() -> bool:
	for one in [left_arm, arm]:
		var place := Vector3(0.35 if one == arm else -0.35, HEIGHT + 0.08, EDGE - 0.12)
		if not await take_at(add_handle(StaticBody3D.new(), 0.25, place), place, PALM_DOWN, one):
			return false
	await carry(1.3, Vector3.DOWN * 1.1, _meter, [arm, left_arm])
	return true


func _let_go() -> void:
	var open := func(done):
		for one in [arm, left_arm]:
			one.phase = 1.0 + done
	await sweep(0.15, open, _meter)
	await carry(0.3, Vector3.UP * 0.4, _meter, [arm, left_arm])
	await seconds(1.3, _meter)


func _expect_on_top(label: String) -> void:
	expect_at_most(label + ", feet off the top", absf(feet().y - HEIGHT), 10.0)
	expect_at_most(
		label + ", largest step", _steps.map(func(step): return step.length()).max(), 25.0
	)
	assert_true(player.is_on_floor())
	assert_false(player.is_view_blocked())


func test_leaning_over_the_top_ends_standing_on_it(lean = use_parameters([0.4, 0.7])):
	if await _rise_on_rails():
		await move_head(0.5, Vector3(0.0, -0.4, -1.0) * lean, _meter)
		await _let_go()
		_expect_on_top("leaning %.1f m over a ledge" % lean)


func test_pulling_the_body_over_the_top_ends_standing_on_it():
	if await _rise_on_rails():
		await carry(0.6, Vector3.BACK * 0.45, _meter, [arm, left_arm])
		await _let_go()
		_expect_on_top("pulling over a ledge")


func test_flat_hands_on_the_top_do_it_too():
	for one in [left_arm, arm]:
		one.use_flat_hand()
		show_hand(Transform3D(PALM_DOWN, Vector3(0.3 if one == arm else -0.3, 1.85, -0.33)), one)
	await ticks(5)
	await carry(1.4, Vector3.DOWN * 1.1, _meter, [arm, left_arm])
	await move_head(0.5, Vector3(0.0, -0.2, -0.5), _meter)
	await _let_go()
	_expect_on_top("pushing up on flat hands")


func test_a_climber_who_backs_off_comes_down_on_straight_legs():
	if await _rise_on_rails():
		await move_head(0.4, Vector3.FORWARD * 0.4)
		await move_head(0.4, Vector3.BACK * 0.4)
		await carry(1.2, Vector3.UP * 1.1, Callable(), [arm, left_arm])
		await seconds(0.2)
		expect_at_most("back down, feet off the floor", absf(feet().y), 10.0)
		assert_almost_eq(capsule().shape.height, 1.6, 0.06)
