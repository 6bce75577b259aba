shader_type spatial;
render_mode unshaded, depth_draw_never;

void fragment() {
	float rim = pow(1.0 - clamp(dot(NORMAL, VIEW), 0.0, 1.0), 2.0);
	ALBEDO = vec3(0.25, 0.7, 1.0);
	ALPHA = 0.3 + 0.4 * rim;
}
