use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sinew_bbmod::document::{ClipFile, ModelFile};
use sinew_bbmod::{Import, Model, Settings, export};

use crate::bytes::{CLIP, clip, count, events, model};

#[test]
fn every_version_of_a_model_becomes_the_same_file() {
    for minor in 0..=4 {
        assert_eq!(ModelFile::from_bytes(&model(minor)).unwrap().to_bytes().unwrap(), model(4));
    }
    let saved_by_the_runtime = [b"BBMOD\0\x03\0", &model(0)[7..]].concat();
    assert_eq!(ModelFile::from_bytes(&saved_by_the_runtime).unwrap().to_bytes().unwrap(), model(4));
}

#[test]
fn a_current_file_keeps_its_bytes_with_what_trails_it() {
    let padded = [model(4), vec![9; 5]].concat();
    assert_eq!(ModelFile::from_bytes(&padded).unwrap().to_bytes().unwrap(), padded);
    for spaces in 0..8 {
        let bytes = clip(CLIP, spaces, &[events(), vec![9; 5]].concat());
        assert_eq!(ClipFile::from_bytes(&bytes).unwrap().to_bytes().unwrap(), bytes);
    }
}

#[test]
fn old_and_irregular_clips_become_the_same_file() {
    let upgraded = |bytes: Vec<u8>| ClipFile::from_bytes(&bytes).unwrap().to_bytes().unwrap();
    for spaces in 1..8 {
        for header in [&b"bbanim\0\x03"[..], b"bbanim\0\x03\x01", b"BBANIM\0\x03\x02"] {
            assert_eq!(upgraded(clip(header, spaces, &[])), clip(CLIP, spaces, &count(0)));
        }
        let saved_by_the_runtime = clip(b"BBANIM\0\x03\0", spaces, &events());
        assert_eq!(upgraded(saved_by_the_runtime), clip(CLIP, spaces, &events()));
    }
}

#[test]
fn other_versions_are_refused_by_name() {
    let message = |bytes: &[u8]| ModelFile::from_bytes(bytes).unwrap_err().to_string();
    assert!(message(b"bbmod\0\x01\x01\x01").contains("version 1,"));
    assert!(message(b"bbmod\0\x02\x01\x01").contains("version 2,"));
    assert!(message(b"BBMOD\0\x03\x05").contains("version 3.5,"));
    assert!(message(b"\0\x01\x01\x01").contains("prototype"));
    assert!(message(&clip(CLIP, 1, &events())).contains("not a .bbmod"));
    assert!(ClipFile::from_bytes(b"bbanim\0\x02").unwrap_err().to_string().contains("version 2,"));
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let (model, clip) = (model(4), clip(CLIP, 7, &events()));
    assert!((0..model.len()).all(|end| ModelFile::from_bytes(&model[..end]).is_err()));
    assert!((0..clip.len()).all(|end| ClipFile::from_bytes(&clip[..end]).is_err()));
}

#[test]
fn a_count_beyond_the_file_is_refused_before_any_allocation() {
    let mut bytes = model(4);
    bytes[52..56].copy_from_slice(&count(u32::MAX));
    let message = ModelFile::from_bytes(&bytes).unwrap_err().to_string();
    assert!(message.contains("counts 4294967295 vertices"), "{message}");
    let mut bytes = clip(CLIP, 1, &events());
    bytes[26..30].copy_from_slice(&count(u32::MAX));
    assert!(ClipFile::from_bytes(&bytes).unwrap_err().to_string().contains("transforms, but has"));
}

proptest! {
    #![proptest_config(Config {
        cases: 3000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn damaged_files_are_refused_or_keep_their_bytes_and_play(
        changes in prop::collection::vec((any::<bool>(), 9..1000_usize, any::<u8>()), 1..4),
        spaces in 1..8_u8,
    ) {
        let mut files = [model(4), clip(CLIP, spaces, &events())];
        for (second, place, byte) in changes {
            let file = &mut files[usize::from(second)];
            let place = 9 + place % (file.len() - 9);
            file[place] = byte;
        }
        let (Ok(stored), Ok(clip)) = (ModelFile::from_bytes(&files[0]), ClipFile::from_bytes(&files[1]))
        else {
            return Ok(());
        };
        prop_assert_eq!([stored.to_bytes().unwrap(), clip.to_bytes().unwrap()], files);
        if let Ok(model) = Model::new(&stored, Import::default()) {
            // A damaged rate can make hours of a clip, which is sound but slow to write.
            let clips = model.clip("Clip", &clip).into_iter().filter(|clip| clip.duration() < 9.0);
            let asset = model.asset().to_builder().set_clips(clips).build().unwrap();
            export(&asset, "model.bbmod", &Settings::default()).ok();
        }
    }
}
