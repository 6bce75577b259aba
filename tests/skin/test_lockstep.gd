extends "../grab/grab_case.gd"
## With physics interpolation on and a tick in each frame, a hand is drawn where it is.

var _jitter_fix := Engine.physics_jitter_fix


func before_each():
	get_tree().physics_interpolation = true
	# As Godot does when the project's setting is on.
	Engine.physics_jitter_fix = 0.0
	# The frame's place within its tick decides how old an interpolated pose is. This keeps it early.
	while absf(Engine.get_physics_interpolation_fraction() - 0.3) > 0.15:
		Engine.physics_ticks_per_second = 77
		await get_tree().process_frame
	Engine.physics_ticks_per_second = DEFAULT_TICK_RATE
	await super()


func after_each():
	hand.free()
	get_tree().physics_interpolation = false
	Engine.physics_jitter_fix = _jitter_fix
	await super()


func test_mesh_bone_and_held_body_are_drawn_with_no_lag(walk = use_parameters([0.0, 2.0])):
	var baton := add_baton()
	await take(baton)
	var bone: Node3D = hand.get_bone(INDEX_DISTAL)
	var mesh: Skeleton3D = hand.get_node("HandMesh")
	var lags := {}
	for tick in 40:
		var speed := minf(tick / 15.0, 1.0)
		arm.wrist = arm.wrist.translated(Vector3.RIGHT * speed * tick_time())
		origin.position.z -= walk * speed * tick_time()
		await get_tree().process_frame
		# After every node's processing.
		await _deferred()
		var drawn := {hand = _drawn(hand), bone = _drawn(bone), body = _drawn(baton)}
		var solved_now := {hand = hand, bone = bone, body = baton, mesh = hand}
		drawn.mesh = _drawn(mesh)
		for part in drawn:
			var lag: float = drawn[part].distance_to(
				origin.to_local(solved_now[part].global_position)
			)
			lags[part] = maxf(lags.get(part, 0.0), lag)
		await get_tree().physics_frame
	for part in lags:
		expect_at_most("%s at a walk of %s m/s, lag" % [part, walk], lags[part], 0.1)
	expect_held(baton, "at the end")


func test_a_body_that_the_hand_has_let_go_is_interpolated_again():
	var baton := add_baton()
	await take(baton)
	await open_fingers()
	await seconds(0.3)
	await get_tree().process_frame
	var lag := baton.get_global_transform_interpolated().origin.y - baton.global_position.y
	expect_at_least("a falling body's lag", lag, 5.0)


func test_the_jitter_fix_is_on_only_while_the_rates_are_equal():
	await seconds(0.3)
	assert_eq(Engine.physics_jitter_fix, 0.5)
	await set_tick_rate(80)
	await seconds(0.5)
	var fixes := []
	await seconds(2.0, func(): fixes.append(Engine.physics_jitter_fix))
	assert_eq(fixes.max(), 0.0)
	await set_tick_rate(DEFAULT_TICK_RATE)
	await seconds(1.0)
	assert_eq(Engine.physics_jitter_fix, 0.5)
	origin.remove_child(hand)
	assert_eq(Engine.physics_jitter_fix, 0.0)


## Where the player sees a node, in play space.
func _drawn(node: Node3D) -> Vector3:
	var play_space := origin.get_global_transform_interpolated()
	var is_placed_each_frame := node is Skeleton3D
	var drawn := (
		node.global_transform if is_placed_each_frame else node.get_global_transform_interpolated()
	)
	return play_space.affine_inverse() * drawn.origin


func _deferred() -> Signal:
	return get_tree().create_timer(0.0).timeout
