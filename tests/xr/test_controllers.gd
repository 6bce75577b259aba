extends GutTest
## Controllers and the input focus of a real OpenXR runtime. Monado shows an Index controller along
## with joints of unknown source, as SteamVR does.

const WRIST := XRHandTracker.HAND_JOINT_WRIST
## The middle of a closed hand, in the wrist's space.
const SEAT := Vector3(0.0, 0.082, 0.034)

var monado: MonadoRemote
var openxr: OpenXRInterface
var origin: XROrigin3D
var hand: PhysicsHandSkeleton


func should_skip_script():
	openxr = XRServer.find_interface("OpenXR")
	return false if openxr and openxr.is_initialized() else "needs cargo xtask test --xr"


func before_all():
	get_viewport().use_xr = true
	monado = MonadoRemote.new()
	assert_true(await monado.open(), "Monado's remote driver answers")


func after_all():
	monado.close()


func before_each():
	monado.right = MonadoRemote.Hand.new(Vector3(0.2, 1.3, -0.4))
	origin = add_child_autofree(XROrigin3D.new())
	origin.add_child(XRCamera3D.new())
	hand = PhysicsHandSkeleton.new()
	hand.hand = PhysicsHandSkeleton.HAND_RIGHT
	origin.add_child(hand)
	await monado.send()
	await wait_until(hand.is_tracked, 10.0)


func test_the_trigger_clicks_along_the_aim_pose(has_joints = use_parameters([true, false])):
	monado.right.has_joints = has_joints
	var wall := _add_box(StaticBody3D.new(), Vector3(20.0, 20.0, 0.1), Vector3(0.0, 1.5, -2.0))
	wall.input_event.connect(func(_camera, _event, _point, _normal, _shape): pass)
	var ray := HandRaycaster.new()
	ray.side = HandRaycaster.HAND_RIGHT
	origin.add_child(ray)
	watch_signals(ray)
	for trigger in [0.0, 1.0, 0.0, 1.0, 0.0]:
		monado.right.trigger = trigger
		await monado.send(5)

	var controller: XRPositionalTracker = XRServer.get_tracker(&"right_hand")
	var joints: XRHandTracker = XRServer.get_tracker(&"/user/hand_tracker/right")
	assert_eq(controller.profile, "/interaction_profiles/valve/index_controller")
	assert_eq(joints.has_tracking_data, has_joints)
	assert_signal_emit_count(ray, "pressed", 2)
	var aim := -controller.get_pose(&"aim").transform.basis.z
	assert_lt(ray.get_ray_direction().angle_to(aim), 0.001)


func test_a_controller_takes_keeps_through_a_gap_and_drops():
	var block := await _take_a_block()
	var place := block.position
	monado.right.tracked = false
	await monado.send(6)
	assert_false(hand.is_tracked())
	monado.right.tracked = true
	await monado.send(6)
	assert_eq(hand.get_held_body(), block)
	assert_lt(block.position.distance_to(place), 0.005)

	await _squeeze(0.0)
	assert_null(hand.get_held_body())


func test_a_held_block_waits_while_another_program_has_the_focus():
	var block := await _take_a_block()
	var place := block.position
	var arguments := ["--xr-mode", "on", "--audio-driver", "Dummy", "--resolution", "64x64"]
	arguments += ["--quiet", "--path", ProjectSettings.globalize_path("res://")]
	arguments += ["--script", "res://tests/xr/other_program.gd"]
	var other := OS.create_process(OS.get_executable_path(), arguments)
	await wait_until(func(): return not _has_focus(), 120.0)
	assert_false(_has_focus(), "the other program takes the focus")

	await _squeeze(0.0)
	await wait_seconds(hand.tracking_grace + 1.0)
	assert_eq(hand.get_held_body(), block)
	assert_lt(block.position.distance_to(place), 0.005)

	monado.right.pose.origin.x += 0.2
	await _squeeze(1.0)
	OS.kill(other)
	await wait_until(_has_focus, 30.0)
	await wait_seconds(1.0)
	assert_eq(hand.get_held_body(), block)
	assert_almost_eq(block.position, place + Vector3.RIGHT * 0.2, Vector3.ONE * 0.01)


func _has_focus() -> bool:
	return openxr.get_session_state() == OpenXRInterface.SESSION_STATE_FOCUSED


func _take_a_block() -> RigidBody3D:
	monado.right.has_joints = false
	await monado.send(6)
	var wrist := hand.get_ghost_transform(WRIST)
	var block: RigidBody3D = _add_box(RigidBody3D.new(), Vector3(0.1, 0.028, 0.028), wrist * SEAT)
	block.basis = wrist.basis
	block.mass = 0.2
	block.gravity_scale = 0.0
	await _squeeze(1.0)
	block.gravity_scale = 1.0
	await monado.send(4)
	assert_eq(hand.get_held_body(), block)
	return block


func _squeeze(amount: float) -> void:
	monado.right.trigger = amount
	monado.right.squeeze = amount
	await monado.send(10)


func _add_box(body: PhysicsBody3D, size: Vector3, place: Vector3) -> PhysicsBody3D:
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	body.add_child(collider)
	body.position = place
	return add_child_autofree(body)
