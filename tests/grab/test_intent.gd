extends GutTest
## A small seeded sample of the benchmark's grasp trials.

const Score := preload("res://bench/grasps/score.gd")
const Way := preload("res://bench/grasps/way.gd")
const Things := preload("res://bench/grasps/things.gd")

var score: Score


func before_each():
	score = Score.new(get_tree(), 1)


func _has_data() -> bool:
	if TestData.path("recordings").is_empty():
		pending(TestData.MISSING)
	return not TestData.path("recordings").is_empty()


func _expect(rate: Score.Rate, what: String, most_faults := 0) -> void:
	gut.p("%s: %s" % [what, rate])
	assert_gt(rate.tries, 0)
	assert_lte(rate.faults.size(), most_faults, "%s: %s" % [what, rate.faults])


## Some takes in a hundred are rough, and GodotPhysics does not repeat a sample from its seed.
func test_things_are_picked_up_with_a_players_aim():
	if not _has_data():
		return
	var things := ["coin", "die", "pawn", "apple", "handle", "phone"]
	var picked_up := Score.Rate.new()
	for way in Way.all():
		picked_up.add(await score.pick_up(way, 1, things))
	_expect(picked_up, "picked up", 1)
	_expect(score.gentle, "at most 5 mm a tick", 3)
	_expect(score.wrapped, "fingers on it after 0.2 s", 3)


func test_nothing_is_taken_unmeant():
	_expect(await score.unmeant(3), "left alone")


func test_the_nearest_chess_piece_is_taken(is_recorded = use_parameters([false, true])):
	if not is_recorded or _has_data():
		var way := Way.recorded("recorded pinch") if is_recorded else Way.pinch()
		_expect(await score.chess(way, 5), "the nearest")
		_expect(score.standing, "the others stand")


func test_recorded_people_pick_their_things_up():
	if _has_data():
		_expect(await score.real_grasps(), "reproduced")


func test_grab_reach_is_how_far_a_hand_takes_from(reach = use_parameters([0.0, 0.03, 0.08])):
	for way: Way in [Way.pinch(), Way.controller(0.0)]:
		var rig := await _add_rig()
		var coin := Things.make(Things.SMALL.coin, rig.MIDDLE)
		rig.add_child(coin)
		rig.hands[way.side].grab_reach = reach
		# The tips' skin, or the grip pose less its 5 cm, stops 2 cm above the coin, and then 6 cm.
		for gap in [0.06, 0.02]:
			var height: float = gap + (0.05 if way.is_controller() else 0.009)
			var wrist := way.aim(coin.position, 0.0).translated(Vector3.UP * height)
			if rig.taken.is_empty():
				await rig.reach_and_close(way, wrist)
				assert_eq(not rig.taken.is_empty(), gap < reach, "%s from %s m" % [way.name, gap])
		rig.free()


func test_the_hovered_body_is_the_one_that_would_be_taken():
	var rig := await _add_rig()
	var way := Way.controller(0.0)
	var hand := rig.hands[way.side]
	var dice := [-0.03, 0.03].map(
		func(x): return Things.make(Things.SMALL.die, rig.MIDDLE + Vector3.RIGHT * x)
	)
	dice.map(rig.add_child)
	var over_second := way.aim(dice[1].position + Vector3.UP * 0.05, 0.0)
	await rig.move(way, over_second.translated(Vector3.UP * 0.1), Vector3.ZERO, 0.1, 0.0)
	assert_null(hand.get_hovered_body())
	await rig.move(way, over_second.translated(Vector3.UP * 0.1), Vector3.DOWN * 0.1, 0.3, 0.0)
	assert_same(hand.get_hovered_body(), dice[1])
	await rig.move(way, over_second, Vector3.ZERO, 0.2, 0.0, 1.0)
	assert_same(hand.get_held_body(), dice[1])
	assert_null(hand.get_hovered_body())
	rig.free()


func test_a_pinch_that_takes_something_never_teleports(height = use_parameters([0.0, 0.035])):
	var rig := await _add_rig()
	var way := Way.pinch()
	var head := Camera3D.new()
	head.position = Vector3(0.0, 1.5, 0.1)
	var ray := HandRaycaster.new()
	ray.side = way.side
	ray.valid_terrain_mask = 2
	rig.hands[0].add_sibling(head)
	rig.hands[0].add_sibling(ray)
	rig.add_fixed_box(Vector3(40.0, 1.0, 40.0), Vector3.DOWN * 0.5)
	rig.get_child(-1).collision_layer = 2
	var die := Things.make(Things.SMALL.die, rig.MIDDLE)
	die.collision_layer = 4
	rig.add_child(die)
	watch_signals(ray)
	var wrist := way.aim(die.position + Vector3.UP * height, 0.0)
	await rig.reach_and_close(way, wrist)
	await rig.move(way, wrist, Vector3.UP * 0.3, 0.4, 1.0)
	assert_eq(rig.taken, [die] as Array[Node3D])
	wrist.origin.y += 0.3
	await rig.move(way, wrist, Vector3.ZERO, 0.3, 1.0, 0.0)
	await rig.move(way, wrist, Vector3.ZERO, 0.4, 0.0)
	assert_signal_not_emitted(ray, "teleported")
	await rig.move(way, wrist, Vector3.ZERO, 0.3, 0.0, 1.0)
	await rig.move(way, wrist, Vector3.ZERO, 0.3, 1.0, 0.0)
	assert_signal_emit_count(ray, "teleported", 1, "the same pinch with an empty hand")
	clear_signal_watcher()
	rig.free()


func _add_rig() -> Score.PickUp:
	await get_tree().physics_frame
	var rig := Score.PickUp.new(2)
	add_child(rig)
	return rig
