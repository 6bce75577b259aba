class_name MonadoRemote
extends RefCounted
## Moves the head and the hands of a Monado that runs its remote driver.
##
## Change the members, then await [method send]. Poses are in the runtime's tracking space.

const PORT := 4242
const HEADER := "mndrmt3"
const PACKET_SIZE := 376

var head := Transform3D(Basis.IDENTITY, Vector3(0.0, 1.6, 0.0))
var left := Hand.new(Vector3(-0.2, 1.3, -0.4))
var right := Hand.new(Vector3(0.2, 1.3, -0.4))

var _peer := StreamPeerTCP.new()
var _tree := Engine.get_main_loop() as SceneTree


class Hand:
	## The pose of the controller from which Monado derives the hand.
	var pose := Transform3D.IDENTITY
	## From thumb to little finger: 0 is straight, 1 is fully curled.
	var curls: Array[float] = [0.0, 0.0, 0.0, 0.0, 0.0]
	## The controller's, from 0 to 1.
	var trigger := 0.0
	var squeeze := 0.0
	var tracked := true
	## False leaves only the controller.
	var has_joints := true

	func _init(position: Vector3) -> void:
		pose.origin = position


## Connects, and returns whether a Monado of the right protocol version answered.
func open() -> bool:
	_peer.connect_to_host("127.0.0.1", PORT)
	var deadline := Time.get_ticks_msec() + 10_000
	while Time.get_ticks_msec() < deadline:
		_peer.poll()
		var is_connected := _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED
		# The driver greets with two packets: its state after a reset, and its present one.
		if is_connected and _peer.get_available_bytes() >= 2 * PACKET_SIZE:
			_peer.set_no_delay(true)
			var greeting: PackedByteArray = _peer.get_data(2 * PACKET_SIZE)[1]
			return greeting.slice(0, HEADER.length()) == HEADER.to_ascii_buffer()
		await _tree.process_frame
	return false


## The driver serves one client at a time.
func close() -> void:
	_peer.disconnect_from_host()


## Sends the present state, and waits until Godot's trackers have had time to show it.
func send(frames := 3) -> void:
	var packet := StreamPeerBuffer.new()
	packet.put_data(HEADER.to_ascii_buffer())
	_put_zeros(packet, 1 + 96)  # The header's end, and the two eyes, which are left to Monado.
	_put_pose(packet, head)
	_put_zeros(packet, 4)
	_put_hand(packet, left)
	_put_hand(packet, right)
	_peer.put_data(packet.data_array)
	for frame in frames:
		await _tree.process_frame


func _put_hand(packet: StreamPeerBuffer, hand: Hand) -> void:
	_put_pose(packet, hand.pose)
	_put_zeros(packet, 6 * 4)  # Linear and angular velocity.
	for finger in [4, 3, 2, 1, 0]:
		packet.put_float(hand.curls[finger])
	# The squeeze goes in as a value and as a force.
	for amount in [hand.trigger, hand.squeeze, hand.squeeze]:
		packet.put_float(amount)
	_put_zeros(packet, 5 * 4)  # Thumbstick and trackpad.
	packet.put_u8(int(hand.tracked and hand.has_joints))
	packet.put_u8(int(hand.tracked))  # As a controller.
	_put_zeros(packet, 14)  # Its buttons.


func _put_pose(packet: StreamPeerBuffer, pose: Transform3D) -> void:
	var rotation := pose.basis.get_rotation_quaternion()
	var origin := pose.origin
	for number in [rotation.x, rotation.y, rotation.z, rotation.w, origin.x, origin.y, origin.z]:
		packet.put_float(number)


func _put_zeros(packet: StreamPeerBuffer, count: int) -> void:
	for index in count:
		packet.put_u8(0)
