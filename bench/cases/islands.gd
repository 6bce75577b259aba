extends RefCounted

enum Other { NONE, PLAYER, RAGDOLL }

const HandTrial := preload("../hands/hand_trial.gd")
const LiveFingers := preload("../hands/live_fingers.gd")
const Mannequin := preload("res://tests/ragdoll/mannequin.gd")
const Rounds := preload("../rounds.gd")
const Table := preload("../hands/table_trial.gd")

const TITLE := "hands on a table, with a ragdoll or another player in contact 5 m away"


class Apart:
	extends Table

	const AWAY := Vector3(5.0, 0.0, 0.0)

	var _theirs := TangibleTestHand.new(1, &"/bench/other_player")
	var _figure: Skeleton3D

	func _init(hand_kind: Kind, other: Other) -> void:
		super(hand_kind)
		counts_only_hands = true
		duration = 2.0
		add_child(_theirs)
		inputs.append(_theirs)
		add_box(StaticBody3D.new(), Vector3(4.0, 1.0, 4.0), AWAY + Vector3.DOWN * 0.5)
		if other == Other.PLAYER:
			_add_player()
		elif other == Other.RAGDOLL:
			_add_ragdoll()

	func findings() -> String:
		return "" if kind == Kind.NONE else super()

	func drive(time: float) -> void:
		super(time)
		if _figure:
			_figure.position.z = minf(0.2 * time, 0.1) + 0.02 * sin(3.0 * time)
		var height := lerpf(0.15, -0.05, smoothstep(0.0, 0.6, time))
		_theirs.pose(Transform3D(TangibleTestHand.PALM_DOWN, AWAY + Vector3(0.0, height, 0.08)))
		LiveFingers.add_tremor(_theirs, time)

	## Who leans on a loose book, which takes finer steps than a table does.
	func _add_player() -> void:
		add_box(RigidBody3D.new(), Vector3(0.2, 0.03, 0.3), AWAY + Vector3.UP * 0.015)
		var origin := XROrigin3D.new()
		add_child(origin)
		var hand := PhysicsHandSkeleton.new()
		hand.hand = PhysicsHandSkeleton.HAND_RIGHT
		hand.show_mesh = false
		hand.tracker = _theirs.tracker.name
		hand.published_tracker = "/bench/other_player/solved"
		origin.add_child(hand)

	## Whose animation has its knees in a crate, so that it can never rest.
	func _add_ragdoll() -> void:
		var ragdoll := GhostRagdoll.new()
		ragdoll.skeleton = Mannequin.build()
		ragdoll.skeleton.position = AWAY
		_figure = ragdoll.skeleton
		add_box(StaticBody3D.new(), Vector3.ONE * 0.6, AWAY + Vector3(0.0, 0.3, 0.4))
		add_child(ragdoll.skeleton)
		add_child(ragdoll)


func run(rounds: Rounds) -> void:
	var others: Dictionary[String, Other] = {"a player": Other.PLAYER, "a ragdoll": Other.RAGDOLL}
	var contenders: Dictionary[String, Callable] = {
		"alone": Apart.new.bind(Table.Kind.TANGIBLE, Other.NONE)
	}
	for other in others:
		contenders[other] = Apart.new.bind(Table.Kind.NONE, others[other])
		contenders["with " + other] = Apart.new.bind(Table.Kind.TANGIBLE, others[other])
	await rounds.measure(contenders)
	var alone := rounds.show_cost("alone")
	for other in others:
		var label := "On a table with %s 5 m away / each alone" % other
		rounds.show_ratio(label, "with " + other, alone.plus(rounds.show_cost(other)), 1.1)
