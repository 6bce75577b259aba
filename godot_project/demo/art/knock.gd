extends AudioStreamPlayer3D
## Plays the sound of something that is struck: a few tones that die away, and a burst of noise.

const MIX_RATE := 22050

## In hertz. Each is half as loud as the one before.
@export var pitches: PackedFloat32Array = [800.0, 1900.0]
## The time in which the tones fall to a third.
@export_range(0.005, 1.0, 0.001, "suffix:s") var ring_time := 0.05
## How loud the noise is, beside the first tone.
@export_range(0.0, 1.0, 0.01) var rattle := 0.5


func _ready() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var count := roundi(6.0 * ring_time * MIX_RATE)
	var samples := PackedByteArray()
	samples.resize(2 * count)
	for index in count:
		var time := float(index) / MIX_RATE
		var fade := exp(-time / ring_time)
		var level := rattle * random.randf_range(-1.0, 1.0) * fade * fade
		for tone in pitches.size():
			level += sin(TAU * pitches[tone] * time) * fade / (1 << tone)
		samples.encode_s16(2 * index, roundi(level * 10000.0))
	var sound := AudioStreamWAV.new()
	sound.format = AudioStreamWAV.FORMAT_16_BITS
	sound.mix_rate = MIX_RATE
	sound.data = samples
	stream = sound
