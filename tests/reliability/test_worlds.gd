extends "reliability_case.gd"
## Several worlds, scenes that come and go, and places far from the world's origin.

const Mannequin := preload("../ragdoll/mannequin.gd")

const FAR := Vector3(2000.0, 0.0, 0.0)
const SAVED_SCENE := "user://hand_level.tscn"


func after_each():
	get_tree().unload_current_scene()
	await super()


## A level with a hand that has bone nodes, and a baton that floats in it.
func _pack_level(extras := []) -> PackedScene:
	var level := Node3D.new()
	add_child(level)
	var baton := add_baton()
	baton.name = "Baton"
	baton.gravity_scale = 0.0
	origin.name = "Origin"
	hand.name = "Hand"
	hand.auto_add_bones()
	hand.get_bone(INDEX_DISTAL).shape = Shapes.sphere(0.008)
	for node in [origin, baton]:
		node.reparent(level)
	for node in [origin, hand, baton, collider_of(baton)] + hand.get_bones():
		node.owner = level
	for extra: Node in extras:
		var nodes := [extra] + extra.find_children("*", "", true, false)
		(origin if extra is HandRaycaster else level).add_child(extra)
		for node in nodes:
			node.owner = level
	var scene := PackedScene.new()
	assert_eq(scene.pack(level), OK)
	level.free()
	return scene


## The addon's other nodes, out of the hand's way.
func _other_nodes() -> Array:
	var head := _named("Head", Node3D.new(), {position = Vector3.UP * 1.6})
	var ray := _named("Ray", HandRaycaster.new(), {side = RIGHT, head = head})
	var panel := _named("Panel", HandPanel3D.new(), {position = Vector3(-3.0, 1.0, 0.0)})
	panel.scene = PackedScene.new()
	panel.scene.pack(autofree(Button.new()))

	var toy := _named("Toy", StaticBody3D.new(), {position = Vector3(3.0, 1.0, 0.0)})
	add_shape(toy, Shapes.sphere(0.1), Vector3.ZERO)
	toy.add_child(_named("Manipulator", GenericManipulator.new()))
	toy.get_node("Manipulator").add_child(FixedRotationToWorldConstraint.new())

	var figure := _named("Figure", Mannequin.build(), {position = Vector3(0.0, 0.0, 3.0)})
	var ragdoll := _named("Ragdoll", GhostRagdoll.new(), {skeleton = figure, strength = 0.0})

	var bone := _named("Bone", Node2D.new())
	bone.add_child(configure(PhysicsConstraint2D.new(), {translate_y = 1.0, gravity = 50.0}))
	return [head, ray, panel, toy, figure, ragdoll, bone]


func _named(its_name: String, node: Node, properties := {}) -> Node:
	node.name = its_name
	return configure(node, properties)


func _enter(scene: PackedScene) -> void:
	await _enter_level(scene.instantiate())


func _enter_level(level: Node) -> void:
	get_tree().change_scene_to_node(level)
	arm.wrist = arm.wrist.translated(Vector3.UP * (1.2 - arm.wrist.origin.y))
	arm.phase = 0.0
	await get_tree().scene_changed
	await ticks(1)
	origin = get_tree().current_scene.get_node("Origin")
	hand = origin.get_node("Hand")
	arm.hand = hand


func _expect_to_lift_the_levels_baton(label: String) -> void:
	var baton: RigidBody3D = get_tree().current_scene.get_node("Baton")
	var height := baton.position.y
	if await take(baton):
		await carry(0.3, Vector3.UP * 0.2)
		# Prints nothing, since each line in GUT's window is an object, and those are counted.
		assert_between(baton.position.y - height, 0.19, 0.21, label + ", lift")
	assert_not_null(XRServer.get_tracker("/tangible/hand/right"), "the published tracker")


func test_a_hand_meets_only_its_own_world():
	var other := add_world()
	var twin = add_hand(RIGHT)
	twin.reparent(other.get_child(0))
	await expect_a_table_to_stop_the_hand("beside a second world")
	expect_at_most("the hand of the world without a table, error", worst_error(twin), 2.0)


func test_two_worlds_each_lift_their_own_body():
	var other := add_world()
	var twin = add_hand(RIGHT)
	twin.reparent(other.get_child(0))
	var batons := [add_baton(), add_baton()]
	batons[1].reparent(other)
	batons[1].gravity_scale = 0.0
	var height: float = batons[0].position.y
	if not await take(batons[0]):
		return
	batons[1].gravity_scale = 1.0
	await carry(0.3, Vector3.UP * 0.2)
	assert_true(twin.get_held_body() == batons[1], "the second world's hand holds its baton")
	for i in 2:
		expect_between("world %d, lift" % i, batons[i].position.y - height, 190.0, 210.0)
	other.free()
	await carry(0.3, Vector3.UP * 0.2)
	expect_between("after the other world went, lift", batons[0].position.y - height, 390.0, 410.0)


func test_a_hand_that_changes_worlds_leaves_its_body_behind():
	var baton := add_baton()
	if not await take(baton):
		return
	var height := baton.position.y
	var other := add_world()
	origin = other.get_child(0)
	hand.reparent(origin)
	await seconds(0.25)
	expect_empty("in another world")
	expect_at_least("a body left in the first world, fall", height - baton.position.y, 250.0)
	expect_at_most("the hand in the second world, error", worst_error(), 2.0)


func test_a_hand_comes_along_when_its_viewport_gets_another_world():
	var other := add_world()
	origin = other.get_child(0)
	hand.reparent(origin)
	await ticks(5)
	other.own_world_3d = false
	# Godot frees the old world before it tells the renderer.
	assert_engine_error('"scenario" is null')
	await ticks(5)
	await expect_a_table_to_stop_the_hand("in the viewport's new world")


func test_scenes_change_while_a_body_is_held():
	var scene := _pack_level()
	var counts := []
	for visit in 3:
		await _enter(scene)
		await _expect_to_lift_the_levels_baton("scene %d" % visit)
		counts.append(Performance.get_monitor(Performance.OBJECT_COUNT))
	expect_at_most("objects gained by a scene change", counts[2] - counts[1], 0.0, "objects")
	get_tree().unload_current_scene()
	await ticks(2)
	assert_null(XRServer.get_tracker("/tangible/hand/right"), "a tracker that outlives its hand")


func test_the_grabbed_handler_changes_the_scene():
	var scene := _pack_level()
	await _enter(scene)
	var first_level := get_tree().current_scene
	hand.grabbed.connect(func(_body): get_tree().change_scene_to_packed(scene))
	await close_fingers()
	assert_false(is_instance_valid(first_level), "the scene changed")
	await _enter(scene)
	await _expect_to_lift_the_levels_baton("after a change from a handler")


func test_a_scene_is_loaded_on_a_thread():
	assert_eq(ResourceSaver.save(_pack_level(), SAVED_SCENE), OK)
	var uncached := ResourceLoader.CACHE_MODE_IGNORE
	# Godot 4.6 leaks the token of `load_threaded_request` if the result is fetched at once.
	var worker := Thread.new()
	worker.start(ResourceLoader.load.bind(SAVED_SCENE, "", uncached))
	while worker.is_alive():
		await ticks(1)
	await _enter(worker.wait_to_finish())
	DirAccess.remove_absolute(SAVED_SCENE)
	assert_true(hand.get_bone(INDEX_DISTAL).shape is SphereShape3D, "the saved bone's shape")
	await _expect_to_lift_the_levels_baton("loaded on a thread")


func test_a_scene_is_instantiated_on_a_thread():
	var scene := _pack_level(_other_nodes())
	var worker := Thread.new()
	worker.start(scene.instantiate)
	while worker.is_alive():
		await ticks(1)
	var level: Node = worker.wait_to_finish()
	await _enter_level(level)
	await _expect_to_lift_the_levels_baton("instantiated on a thread")

	var ray: HandRaycaster = origin.get_node("Ray")
	expect_at_most("the ray's start", ray.get_ray_origin().distance_to(solved(WRIST)), 150.0)
	assert_is(level.get_node("Panel").get_scene_instance(), Button)
	assert_lt(level.get_node("Ragdoll").get_bone_transform(0).origin.y, 0.5, "a limp ragdoll")
	assert_gt(level.get_node("Bone").position.y, 10.0, "a 2D bone's sag")

	var toy: Node3D = level.get_node("Toy")
	var manipulator: GenericManipulator = toy.get_node("Manipulator")
	manipulator.begin_grab(0, toy.transform)
	manipulator.update_grab(0, Transform3D(Basis(Vector3.UP, 1.0), toy.position + Vector3.UP))
	await seconds(0.5)
	assert_almost_eq(toy.position.y, 2.0, 0.02, "a manipulated object's height")
	assert_almost_eq(toy.rotation.y, 0.0, 1e-3, "its constrained rotation")


func test_a_pinch_works_2_km_out():
	origin.position = FAR
	await expect_a_pinch_to_work("2 km out")


# Coordinates there come in steps of 0.12 mm.
func test_a_table_stops_the_hand_2_km_out():
	origin.position = FAR
	await expect_a_table_to_stop_the_hand("2 km out", 0.25)


func test_slow_motion_is_not_rounded_away_2_km_out():
	origin.position = FAR
	var baton := add_baton()
	if not await take(baton):
		return
	var from := baton.position
	var creep := Vector3.RIGHT * 0.004
	await travel(1.5, creep, creep)
	expect_between("4 mm/s for 1.5 s, 2 km out, travel", baton.position.x - from.x, 5.0, 7.0)
	expect_at_most("the same, error of the wrist", error_of(WRIST), 1.0)


func test_a_held_body_comes_along_on_a_2_km_teleport():
	var baton := add_baton(2.0)
	if not await take(baton):
		return
	var place := baton.position
	origin.position = FAR
	await ticks(3)
	expect_held(baton, "2 km on")
	expect_at_most("2 km teleport, error", baton.position.distance_to(place + FAR), 10.0)


func test_no_tick_runs_without_a_node_and_the_next_hand_wakes_it():
	var ticking := func(link): return "tangible" in str(link.callable)
	await ticks(2)
	assert_eq(get_tree().physics_frame.get_connections().filter(ticking).size(), 1)
	origin.remove_child(hand)
	await ticks(3)
	assert_eq(get_tree().physics_frame.get_connections().filter(ticking).size(), 0)
	origin.add_child(hand)
	await expect_a_table_to_stop_the_hand("woken again")
