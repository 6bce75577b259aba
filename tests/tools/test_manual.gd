extends "tool_case.gd"
## Runs the scripts of docs/tools.md.


func test_the_gun_fires_and_kicks():
	var way := way_of("controller")
	var gun := Tools.pistol()
	var muzzle := RayCast3D.new()
	muzzle.name = "Muzzle"
	muzzle.transform = Transform3D(Basis.IDENTITY, Vector3(0.0, 0.072, -0.18))
	muzzle.target_position = Vector3.FORWARD * 50.0
	gun.add_child(muzzle)
	mark(gun).name = "HandGrabbable"
	gun.set_script(DocScripts.load_blocks("tools.md")[0])
	add_floating(gun)
	rig.add_fixed_box(Vector3(9.0, 9.0, 0.1), Vector3.FORWARD * 3.0)
	var hits := []
	gun.hit.connect(hits.append)
	var wrist := await take_at(way, Tools.grips_of(gun)[0], 0.0)
	var places := [gun.position.z]
	rig.each_tick = func(): places.append(gun.position.z)
	await move_index(way, wrist, 0.0, 1.0, 0.4)
	assert_eq(hits, [rig.get_child(-1)])
	assert_gt(places.max() - places[0], 0.005)
	assert_almost_eq(places[-1], places[0], 0.001)
