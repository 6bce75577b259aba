extends "rig.gd"
## The middle one of nine chess pieces is pinched and lifted.

const Things := preload("things.gd")

## Meters from piece to piece.
const SPACING := 0.035

## Whether the hand came away with the piece that was nearest to where it pinched.
var took_nearest := false
## How many of the others ended up tilted by more than 10 degrees.
var toppled := 0


func run(way: Way) -> void:
	var pawn: Array = Things.SMALL["pawn"]
	var pieces: Array[RigidBody3D] = []
	for x in range(-1, 2):
		for z in range(-1, 2):
			pieces.append(Things.make(pawn, MIDDLE + Vector3(x, 0.0, z) * SPACING))
			add_child(pieces[-1])
	var meant := pieces[4].position
	var wrist := misaimed(way.aim(meant, Things.height_of(pawn)), meant)
	var pinched := wrist * (way.aim(meant, 0.0).inverse() * meant)
	var nearest := pieces[0]
	for piece in pieces:
		if piece.position.distance_to(pinched) < nearest.position.distance_to(pinched):
			nearest = piece
	await reach_and_close(way, wrist)
	await move(way, wrist, Vector3.UP * 0.15, 0.5, 1.0)
	await move(way, wrist.translated(Vector3.UP * 0.15), Vector3.ZERO, 0.3, 1.0)
	var held := hands[way.side].get_held_body()
	took_nearest = held == nearest and nearest.position.y > TOP + 0.1
	for piece in pieces:
		toppled += int(piece != held and piece.basis.y.angle_to(Vector3.UP) > deg_to_rad(10.0))
