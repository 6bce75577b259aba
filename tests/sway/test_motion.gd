extends SwayTest
## How bones move, against closed forms and symmetries.


func test_positive_gravity_sags_down_the_screen_by_the_formula():
	var hanging := character({translate_y = 1, gravity = 30, strength = 200, mass = 3}, 1)
	hanging.run(900)
	assert_near(hanging.bones[0].global_position, Vector2(LENGTH, 100.0 * 30 / 200))


func test_a_bone_droops_until_the_spring_balances_gravity():
	var drooping := character({rotation = 1, gravity = 80}, 1)
	drooping.bones[0].rotation = 0
	drooping.run(600)
	var angle := drooping.bones[0].global_rotation
	assert_gt(angle, 0.0)
	assert_almost_eq(100 * angle, LENGTH / 100 * 80 * cos(angle), 0.001)


func test_frames_between_steps_do_not_stutter():
	var steps := [0.0]
	var velocity := 0.0
	for step in 60:
		velocity += (100 * 40 - 30 * steps[-1]) / 60
		steps.append(steps[-1] + velocity / 60)
		velocity *= 0.85
	for rate: int in [30, 60, 144]:
		var sagging := character({translate_y = 1, gravity = 40, strength = 30}, 1)
		var speeds := []
		for frame in rate:
			var before := sagging.tip().y
			sagging.rig.advance(1.0 / rate)
			speeds.append((sagging.tip().y - before) * rate)
			# The line through the spring's steps, late by a step or a frame, whichever is longer.
			var at := maxf(0.0, 60.0 * frame / rate - maxf(1.0, 60.0 / rate))
			var expected := lerpf(steps[int(at)], steps[int(at) + 1], at - int(at))
			assert_almost_eq(sagging.bones[0].position.y, expected, 0.001, "%d fps" % rate)
		# No step changes the speed by more than gravity does: 100 · 40 px/s², for 1/60 s.
		var bound := 4000.0 / mini(rate, 60) * 1.01
		for frame in range(1, rate):
			assert_lt(absf(speeds[frame] - speeds[frame - 1]), bound, "%d fps" % rate)
		for frame in range(rate / 10, rate / 3):
			assert_gt(speeds[frame], 0.0, "it falls on every frame at %d fps" % rate)


func test_a_moving_character_swings_alike_at_any_frame_rate():
	var paths := {}
	for rate: int in [30, 60, 144]:
		var walker := character({rotation = 1}, 1)
		walker.rig.advance(0)
		paths[rate] = []
		for frame in range(1, 2 * rate + 1):
			walker.position.y = 60 * (1 - cos(4.0 * frame / rate))
			walker.rig.advance(1.0 / rate)
			if frame % (rate / 6) == 0:
				paths[rate].append(walker.bones[0].rotation - 0.3)
	var swing: float = paths[60].max() - paths[60].min()
	assert_gt(swing, 0.3)
	# The shown spring trails by up to a frame: 1/60 s more at 30 fps, or 7% at 4 rad/s.
	for sample in paths[60].size():
		assert_almost_eq(paths[30][sample], paths[60][sample], 0.1 * swing)
		assert_almost_eq(paths[144][sample], paths[60][sample], 0.1 * swing)


func test_a_tenth_of_the_size_moves_the_same():
	var large := character(SwayCharacter.EVERY_CHANNEL.merged({limit = 400, wind = 9}))
	var small := character(SwayCharacter.EVERY_CHANNEL.merged({limit = 40, wind = 9}), 3, 0.1)
	small.rig.reference_scale = 10
	for frame in 90:
		large.position = Vector2.from_angle(frame * 0.1) * 120
		small.position = large.position / 10
		large.run(1)
		small.run(1)
		assert_near(small.tip() * 10, large.tip())
	assert_sways(large)


func test_bone_angle_and_bone_length_say_where_the_tip_is():
	var straight := character(SwayCharacter.EVERY_CHANNEL, 1)
	var angled := character(SwayCharacter.EVERY_CHANNEL.merged({bone_length = LENGTH}), 1)
	angled.run(1)
	angled.rig.reset_all()
	angled.bones[0].set_length(5)
	angled.bones[0].set_bone_angle(1.1)
	angled.bones[0].rotation -= 1.1
	straight.shake()
	angled.shake()
	assert_near(angled.bones[0].to_global(Vector2.from_angle(1.1) * LENGTH), straight.tip())
	assert_sways(straight)


func test_a_flip_mirrors_the_swing():
	var plain := character()
	var flipped := character()
	plain.shake()
	flipped.shake()
	flipped.scale.x = -1
	for frame in 40:
		plain.run(1)
		flipped.run(1)
		assert_near(flipped.tip(), plain.tip() * Vector2(-1, 1))
	assert_sways(flipped)


func test_a_teleport_is_not_felt_and_keeps_the_swing():
	var stayed := character()
	var moved := character()
	var whipped := character()
	moved.rig.teleport_distance = 200
	for each in [stayed, moved, whipped]:
		each.shake()
		each.position.x = 0 if each == stayed else 3000
		each.run(5)
	assert_near(moved.tip() - moved.position, stayed.tip())
	assert_apart(whipped.tip() - whipped.position, stayed.tip(), 20)


func test_mix_returns_from_zero_without_a_pop():
	var fading := character(SwayCharacter.EVERY_CHANNEL, 1)
	var plain := fading.tip()
	fading.shake()
	fading.constraints[0].mix = 0
	fading.shake()
	assert_near(fading.tip(), plain)
	fading.constraints[0].mix = 1
	fading.run(1)
	assert_near(fading.tip(), plain, 0.5)
	fading.run(60)
	assert_apart(fading.tip(), plain, 3, "it sags again")


func test_each_global_flag_takes_the_value_from_the_rig():
	var values := {
		inertia = 0.9, strength = 40, damping = 0.5, mass = 3, wind = 20, gravity = -30, mix = 0.3
	}
	for property: String in values:
		var own := character(SwayCharacter.EVERY_CHANNEL.merged({property: values[property]}, true))
		var global := character(SwayCharacter.EVERY_CHANNEL.merged({property + "_global": true}))
		var unflagged := character()
		for each in [global, unflagged]:
			for key: String in values:
				each.rig.set(key, values[key])
		for each in [own, global, unflagged]:
			each.shake()
		assert_near(global.tip(), own.tip(), 0.001, property)
		assert_apart(unflagged.tip(), own.tip(), 1, property)


func test_the_rig_points_wind_and_gravity():
	var blown := character({translate_x = 1, translate_y = 1, wind = 10, gravity = 20}, 1)
	blown.run(1)
	blown.rig.wind_direction = Vector2.UP
	blown.rig.gravity_direction = Vector2.LEFT
	blown.run(600)
	assert_near(blown.bones[0].global_position, Vector2(LENGTH - 20, -10))


func test_reset_drops_only_that_constraints_sway():
	var chain := character()
	chain.shake()
	chain.constraints[1].reset()
	chain.run(1)
	assert_eq(chain.bones[1].transform, chain.bones[1].rest)
	assert_ne(chain.bones[0].transform, chain.bones[0].rest)


func test_constraints_on_one_bone_follow_tree_order():
	for swap in ["never", "before", "after"]:
		var two := character({rotation = 1, gravity = 80}, 1)
		var bone := two.bones[0]
		bone.rotation = 0
		var stretch := SwayCharacter.constrain(bone, {scale_x = 1, gravity = 80})
		if swap == "after":
			two.run(1)
		if swap != "never":
			bone.move_child(stretch, 0)
		two.run(600)
		# Gravity stretches the bone only if it has already drooped.
		var expected := 1 + 0.8 * sin(bone.rotation) if swap == "never" else 1.0
		assert_gt(bone.rotation, 0.4)
		assert_almost_eq(bone.scale.x, expected, 0.0001, swap)


func test_a_plain_bone_between_constrained_ones_passes_the_sway_on():
	var gap := character()
	var switched_off := character()
	gap.constraints[1].free()
	switched_off.constraints[1].enabled = false
	gap.shake()
	switched_off.shake()
	assert_near(gap.tip(), switched_off.tip())
	assert_sways(gap)


func test_a_top_level_bone_does_not_feel_its_parent():
	var chain := character({rotation = 1}, 2)
	chain.run(1)
	chain.bones[1].top_level = true
	chain.rig.reset_all()
	chain.shake()
	assert_almost_eq(chain.bones[1].global_rotation, 0.3, 0.00001)


func test_the_nearest_rig_governs():
	var outer := character({translate_y = 1, gravity_global = true}, 1)
	var inner := SwayCharacter.make({translate_y = 1, gravity_global = true}, 1)
	outer.add_child(inner)
	outer.rig.gravity = 10
	inner.rig.gravity = 30
	outer.run(300)
	assert_near(inner.bones[0].position, Vector2(LENGTH, 0))
	inner.run(300)
	assert_near(inner.bones[0].position, Vector2(LENGTH, 30))
	inner.rig.free()
	outer.run(300)
	assert_near(inner.bones[0].position, Vector2(LENGTH, 10))


func test_a_scaled_character_sways_alike_in_its_own_space(
	size = use_parameters([Vector2(0.25, 0.25), Vector2(3.0, 3.0), Vector2(2.0, 0.5)])
):
	var settings := SwayCharacter.EVERY_CHANNEL.merged({limit = 200.0, wind = 5.0})
	var plain := character(settings)
	var scaled := character(settings)
	scaled.position = Vector2(300, 200)
	for frame in 60:
		# It reaches its size while it swings.
		scaled.scale = Vector2.ONE.lerp(size, minf(frame / 10.0, 1.0))
		for one: SwayCharacter in [plain, scaled]:
			one.position += Vector2(10, 4) * one.scale * float(frame < 20)
			one.run(1)
		assert_near(scaled.to_local(scaled.tip()), plain.to_local(plain.tip()), 0.05)
	assert_sways(scaled)


func test_a_character_that_pops_in_from_no_size_does_not_swing():
	var popping := character({rotation = 1.0, translate_x = 1.0})
	var at_rest := popping.tip()
	popping.position = Vector2(300, 200)
	for frame in 10:
		popping.scale = Vector2.ONE * frame / 9.0
		popping.run(1)
	assert_near(popping.to_local(popping.tip()), at_rest, 0.5)
