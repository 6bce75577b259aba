extends "res://tests/manipulation/hands_case.gd"
## A manipulator keeps its target through a gap in tracking, as a physics hand does.

const KINDS := [
	["PhysicsHandSkeleton"], ["HandRaycaster"], ["PhysicsHandSkeleton", "HandRaycaster"]
]


func _lose(hand: TangibleTestHand, count: int) -> void:
	hand.tracked = false
	await ticks(count)
	hand.tracked = true
	await ticks(20)


func test_a_near_grab_lasts(classes = use_parameters(KINDS)):
	manipulate(boxed(StaticBody3D.new(), NEAR, Vector3.ONE * 0.03))
	var hand := add_hand(classes)
	await pinch_at(hand, NEAR)
	var taken := target.global_transform
	for gap in [1, 9, GRACE_TICKS - 5]:
		await _lose(hand, gap)
		assert_eq(manipulator.get_grab_count(), 1, "after %d ticks" % gap)
		assert_placed(taken)
	await hold(hand, NEAR)
	assert_ended_once()


func test_a_far_grab_lasts_and_still_ends_when_the_fingers_open():
	var hand := add_hand()
	await hold(hand, NEAR)
	add_far_box(StaticBody3D.new())
	await pinch_at(hand, NEAR)
	await _lose(hand, 40)
	assert_eq(manipulator.get_grab_count(), 1)
	assert_placed(start)
	await carry_to(hand, NEAR + Vector3.LEFT * 0.2)
	assert_lt(target.position.x, start.origin.x - 0.2)
	await hold(hand, NEAR + Vector3.LEFT * 0.2)
	assert_ended_once()


func test_the_target_comes_along_with_the_player_meanwhile():
	manipulate(boxed(StaticBody3D.new(), NEAR, Vector3.ONE * 0.03))
	var hand := add_hand()
	await pinch_at(hand, NEAR)
	hand.tracked = false
	for _tick in 30:
		origin.position.x += 0.01
		await ticks()
	await ticks(30)
	assert_placed(start.translated(Vector3.RIGHT * 0.3))


func test_the_hands_own_grace_counts():
	manipulate(boxed(StaticBody3D.new(), NEAR, Vector3.ONE * 0.03))
	var hand := add_hand(["PhysicsHandSkeleton"])
	origin.get_node("PhysicsHandSkeleton1").tracking_grace = 0.0
	await pinch_at(hand, NEAR)
	hand.tracked = false
	await ticks(3)
	assert_ended_once()
