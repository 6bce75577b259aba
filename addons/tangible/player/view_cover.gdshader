// A box about the head, drawn at infinity and over everything. Each direction is then equally dark
// in both eyes, whatever the shape of their frustums.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_test_disabled, depth_draw_never, fog_disabled;

uniform float darkness : hint_range(0.0, 1.0) = 0.0;
uniform float vignette : hint_range(0.0, 1.0) = 0.0;

// Radians from straight ahead at which the vignette begins: when it is open, and when it is closed.
const float WIDEST = 0.95;
const float NARROWEST = 0.2;
// Radians from there to black.
const float SOFTNESS = 0.25;

varying vec3 direction;

void vertex() {
	direction = VERTEX;
	vec4 clip = PROJECTION_MATRIX * vec4(VERTEX, 0.0);
	// Mirrors and spectators see the head from outside, and get no cover.
	float reach = 0.25 * length(MODEL_MATRIX[0].xyz);
	bool is_own_view = distance(MODEL_MATRIX[3].xyz, INV_VIEW_MATRIX[3].xyz) < reach;
	// This depth is in range for all that lies ahead, under both conventions of clip space.
	POSITION = is_own_view ? vec4(clip.xy, clip.w - 0.01, clip.w) : vec4(2.0, 2.0, 0.5, 1.0);
}

void fragment() {
	float angle = acos(clamp(-normalize(direction).z, -1.0, 1.0));
	float start = mix(WIDEST, NARROWEST, vignette);
	float edge = smoothstep(start, start + SOFTNESS, angle) * min(vignette * 5.0, 1.0);
	ALBEDO = vec3(0.0);
	float cover = mix(edge, 1.0, darkness);
#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
	// These renderers blend in linear light, where the same cover would look much thinner.
	cover = 1.0 - pow(1.0 - cover, 2.2);
#endif
	ALPHA = cover;
}
