// The stock shading: a sun, the sky and the ground.

// From blue through green to red, and grey for no weight at all.
fn heat(weight: f32) -> vec3<f32> {
    let ramp = saturate(vec3(4.0 * weight - 2.0, 2.0 - abs(4.0 * weight - 2.0), 2.0 - 4.0 * weight));
    return mix(vec3(0.12), ramp * ramp, saturate(weight * 50.0));
}

@fragment
fn fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4<f32> {
    var color = surface_color(surface);
    var glow = surface_emission(surface);
    let normal = surface_normal(surface) * select(-1.0, 1.0, front || all(surface.normal == vec3(0.0)));
    if color.a < draw.material.alpha_cutoff {
        discard;
    }
    if sinew_has(SINEW_HIGHLIGHT) {
        color = vec4(heat(surface.highlight), 1.0);
        glow = vec3(0.0);
    }
    let to_eye = normalize(draw.eye.xyz - surface.position);
    let sun = max(dot(normal, draw.to_light.xyz), 0.0);
    let around = mix(vec3(0.14, 0.13, 0.12), vec3(0.3, 0.33, 0.38), normal.y * 0.5 + 0.5);
    let fill = 0.18 * max(dot(normal, to_eye), 0.0);
    let polish = 1.0 - saturate(draw.material.roughness);
    let glint = pow(max(dot(normal, normalize(to_eye + draw.to_light.xyz)), 1e-4), exp2(3.0 + 6.0 * polish));
    let shine = mix(vec3(0.4), color.rgb, draw.material.metallic) * glint * polish * sun;
    let lit = color.rgb * (around + fill + 0.62 * sun) + shine + glow;
    return vec4(encode_color(lit), select(1.0, color.a, sinew_has(SINEW_BLEND)));
}
