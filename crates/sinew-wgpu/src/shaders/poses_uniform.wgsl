@group(1) @binding(0) var<uniform> sinew_poses: array<vec4<u32>, 1024>;

fn sinew_pose_bits(row: u32) -> vec4<u32> {
    return sinew_poses[row];
}
