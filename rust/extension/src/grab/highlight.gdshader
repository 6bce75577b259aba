shader_type spatial;
render_mode unshaded, depth_draw_never;

// Mixed, not added, so that it shows on white as well as on black.
void fragment() {
	float rim = pow(1.0 - clamp(dot(NORMAL, VIEW), 0.0, 1.0), 4.0);
	ALBEDO = mix(vec3(0.15, 0.6, 1.0), vec3(0.35, 0.8, 1.0), rim);
	ALPHA = 0.1 + 0.5 * rim;
}
