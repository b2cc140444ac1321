@group(1) @binding(0) var sinew_poses: texture_2d<u32>;

fn sinew_pose_bits(row: u32) -> vec4<u32> {
    return textureLoad(sinew_poses, sinew_texel(row), 0);
}
