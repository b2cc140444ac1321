//! Files put together field by field from the format's description.

pub const IDENTITY: [f32; 8] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];

pub fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn count(value: u32) -> Vec<u8> {
    value.to_le_bytes().into()
}

pub fn moved(x: f32, y: f32, z: f32) -> [f32; 8] {
    [0.0, 0.0, 0.0, 1.0, x / 2.0, y / 2.0, z / 2.0, 0.0]
}

fn node(name: &[u8], index: f32, bone: u8, rest: [f32; 8], meshes: &[u32], below: u32) -> Vec<u8> {
    let held = meshes.iter().flat_map(|&mesh| count(mesh)).collect();
    let head = [name, &[0], &floats(&[index]), &[bone], &floats(&rest)].concat();
    [head, count(meshes.len() as u32), held, count(below)].concat()
}

/// `Root` (1) holds a triangle at z = 1 that faces +Z. It hangs on the bone `Bras\xe9` (0) at (0, 1, 0),
/// with weights that sum to 2.
pub fn model(minor: u8) -> Vec<u8> {
    let header =
        if minor == 0 { b"bbmod\0\x03".into() } else { [&b"BBMOD\0\x03"[..], &[minor]].concat() };
    let format = if minor < 3 { vec![1, 1, 1, 0, 0, 1, 0] } else { vec![1, 1, 1, 0, 0, 0, 1, 0] };
    let from = |first: u8, bytes: Vec<u8>| if minor >= first { bytes } else { Vec::new() };
    let vertex = |x: f32, y: f32| {
        floats(&[x, y, 1.0, 0.0, 0.0, 1.0, x, y / 4.0, 0.0, 0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0])
    };
    [
        header,
        if minor < 2 { format.clone() } else { Vec::new() },
        count(1),
        count(0),
        from(1, floats(&[0.0, 0.0, 1.0, 1.0, 1.0, 1.0])),
        from(2, [format, count(4)].concat()),
        [count(3), vertex(0.0, 0.0), vertex(1.0, 0.0), vertex(0.0, 1.0)].concat(),
        count(2),
        node(b"Root", 1.0, 0, IDENTITY, &[0], 1),
        node(b"Bras\xe9", 0.0, 1, moved(0.0, 1.0, 0.0), &[], 0),
        [count(1), floats(&[0.0]), floats(&moved(0.0, -1.0, 0.0))].concat(),
        [&count(1)[..], b"Skin\0"].concat(),
    ]
    .concat()
}

/// Four frames at 4 a second for [`model`]. In frame i the root is at x = i, and the bone is i further
/// along z.
pub fn clip(header: &[u8], spaces: u8, tail: &[u8]) -> Vec<u8> {
    let frame = |i: f32| {
        let parent = [moved(0.0, 1.0, i), moved(i, 0.0, 0.0)].concat();
        let world = [moved(i, 1.0, i), moved(i, 0.0, 0.0)].concat();
        let parts = [(1, parent), (2, world), (4, moved(i, 0.0, i).into())].into_iter();
        parts.filter(|(bit, _)| spaces & bit != 0).flat_map(|(_, part)| floats(&part)).collect()
    };
    let frames: [Vec<u8>; 4] = [0.0, 1.0, 2.0, 3.0].map(frame);
    let four = 4_f64.to_le_bytes();
    [header, &[spaces], &four, &four, &count(2), &count(1), &frames.concat(), tail].concat()
}

/// `step` at frame 2.
pub fn events() -> Vec<u8> {
    [&count(1)[..], &2_f64.to_le_bytes(), b"step\0"].concat()
}

pub const CLIP: &[u8] = b"BBANIM\0\x03\x04";
