extends "mechanism_case.gd"
## The scripts in the manual.


func test_the_dial_dims_its_light():
	var light: Light3D = place(OmniLight3D.new(), SPOT)
	var dial = place(DocScripts.load_blocks("controls.md")[0].new(), SPOT, null, {light = light})
	dial.angle = deg_to_rad(-40.0)
	await wait(0.5)
	assert_almost_eq(light.light_energy, 6.0 / 9.0, 1e-5)


func test_the_lock_turns_only_with_its_key_and_keeps_it():
	var lock: HandHinge3D = place(DocScripts.load_blocks("sockets.md")[0].new(), SPOT)
	lock.keyhole = add_socket(Vector3.ZERO, lock)
	await wait(0.05)
	assert_true(lock.disabled)
	lock.keyhole.insert(add_bar(SPOT))
	lock.value = 0.5
	await wait(0.05)
	assert_eq([lock.disabled, lock.keyhole.locked], [false, true])
