extends "ragdoll_case.gd"
## Runs the scripts of docs/ragdolls.md.


func test_the_character_takes_a_hit_and_faints():
	add_floor()
	add_ragdoll(Mannequin.build())
	var character = add_child_autofree(DocScripts.load_blocks("ragdolls.md")[0].new())
	character.ragdoll = ragdoll
	await ticks(5)
	character.take_hit(Vector3(0, 1.4, 0), Vector3.BACK)
	await ticks(10)
	assert_gt(character.head_position().z, 0.03)
	character.faint()
	await seconds(2.5)
	assert_lt(character.head_position().y, 0.5)
	character.get_up()
	await seconds(2.0)
	assert_almost_eq(character.head_position(), posed(bone("Head")), Vector3.ONE * 0.01)


func test_the_overrides_apply():
	skeleton = add_child_autofree(Mannequin.build())
	ragdoll = DocScripts.load_blocks("ragdolls.md")[1].new()
	ragdoll.skeleton = skeleton
	add_child_autofree(ragdoll)
	await seconds(0.5)
	assert_lt(solved_at(bone("LeftHand")).y, 1.1)
	assert_almost_eq(ragdoll.get_bone_radius(bone("Head")), 0.15, 1e-6)
