extends "grab_case.gd"
## Whole-hand grasps of things that stand on posts.

## A left hand with its fingers along -Z and its thumb up.
const LEFT_EDGE_DOWN := Basis(Vector3.DOWN, Vector3.FORWARD, Vector3.RIGHT)

## The seconds at which each clip is open, closed, and open again.
const CLIPS := {"hololens2_left_grabs": [14.87, 15.6, 14.87], "leap_right_grab": [1.5, 2.7, 3.15]}

## Each thing's center, in millimeters in the wrist's frame: about 3 mm off the open hand.
const SEATS := {
	"generated": {ball = Vector3(0, 80, 46), mug = Vector3(0, 96, 57), rod = Vector3(0, 80, 26)},
	"hololens2_left_grabs":
	{ball = Vector3(8, 72, 52), mug = Vector3(8, 72, 64), rod = Vector3(8, 72, 32)},
	"leap_right_grab":
	{ball = Vector3(-8, 78, 31), mug = Vector3(-8, 78, 43), rod = Vector3(-8, 78, 10)},
}

const SHAKE_SPEED := 2.0
const SHAKE_PERIOD := 1.0 / 3.0


func test_a_ball_is_held_through_a_shake(fingers = use_parameters(SEATS.keys())):
	if _use(fingers):
		var center := seat(SEATS[fingers].ball / 1000.0)
		var ball := add_rigid(Shapes.sphere(BALL_RADIUS), 0.15, center)
		var post := add_post(center + Vector3.DOWN * BALL_RADIUS, 0.02)
		await _grasp_and_shake(ball, [post], "ball, " + fingers)


func test_a_mug_is_held_through_a_shake(fingers = use_parameters(SEATS.keys())):
	if _use(fingers):
		var thumb_up := EDGE_DOWN if arm.source == source else LEFT_EDGE_DOWN
		arm.wrist = Transform3D(thumb_up, arm.wrist.origin)
		var center := seat(SEATS[fingers].mug / 1000.0)
		var mug := add_rigid(Shapes.cylinder(0.038, 0.1), 0.4, center)
		var post := add_post(center + Vector3.DOWN * 0.05, 0.05)
		await _grasp_and_shake(mug, [post], "mug, " + fingers)


func test_a_thin_rod_is_held_through_a_shake(fingers = use_parameters(SEATS.keys())):
	if _use(fingers):
		var center := seat(SEATS[fingers].rod / 1000.0)
		var rod := add_rigid(Shapes.cylinder(0.007, 0.5), 0.2, Transform3D(ACROSS, center))
		var posts := [-0.2, 0.2].map(func(x): return add_post(center + Vector3(x, -0.007, 0), 0.08))
		await _grasp_and_shake(rod, posts, "rod, " + fingers)


func _use(fingers: String) -> bool:
	if fingers not in CLIPS:
		return true
	var path := clip(fingers)
	if path.is_empty():
		return false
	if "left" in fingers:
		hand.free()
		arm = add_left_arm()
	arm.use_clip(path, CLIPS[fingers])
	return true


func _grasp_and_shake(body: RigidBody3D, posts: Array, label: String) -> void:
	expect_clear_of(posts)
	await close_on(body)
	if not expect_held(body, label):
		return
	for post in posts:
		post.free()
	# A hand that the posts held back returns to its ghost.
	await seconds(0.15)
	var slips := []
	var speeds := []
	var meter := slip_meter(body, slips)
	var measure := func():
		meter.call()
		speeds.append(body.linear_velocity.length())
	var rest := arm.wrist
	var reach := SHAKE_SPEED * SHAKE_PERIOD / TAU
	for axis in [Vector3.UP, Vector3.RIGHT, Vector3.FORWARD]:
		var shake := func(done): arm.wrist = rest.translated(axis * reach * (1.0 - cos(done * TAU)))
		await sweep(SHAKE_PERIOD, shake, measure)
	expect_held(body, "after the shake")
	expect_at_most(label + ", slip", slips.max(), 5.0)
	expect_between(label + ", top speed", speeds.max(), 1.8, 2.4, "m/s")

	var height := body.position.y
	await open_fingers()
	await seconds(0.3)
	expect_empty("with the fingers open")
	expect_at_least(label + ", fall after opening", height - body.position.y, 100.0)


func test_a_body_that_settles_just_inside_the_open_hand_stays_there_and_is_taken_again():
	var ball := add_ball()
	ball.gravity_scale = 0.0
	await close_on(ball)
	await open_fingers()
	await seconds(0.1)
	expect_empty("with the fingers open")
	ball.linear_velocity = Vector3.ZERO
	ball.position.y += 0.002 + gap_to(ball)
	expect_between("the scene: its depth in the hand", -gap_to(ball), 1.0, 2.5)
	var shift := shift_meter([ball])
	await seconds(0.4)
	expect_at_most("a ball just inside the open hand, its shift", shift.call(), 1.0)
	await close_fingers()
	expect_held(ball, "after closing again")


func test_a_mug_that_was_put_down_is_taken_again_without_moving_the_hand():
	arm.wrist = Transform3D(EDGE_DOWN, arm.wrist.origin)
	var center := seat(SEATS.generated.mug / 1000.0)
	var mug := add_rigid(Shapes.cylinder(0.038, 0.1), 0.4, center)
	add_post(center + Vector3.DOWN * 0.05, 0.07)
	await close_on(mug)
	expect_held(mug, "at first")
	await open_fingers()
	await seconds(0.3)
	expect_empty("with the fingers open")
	await close_fingers()
	expect_held(mug, "after closing again")
