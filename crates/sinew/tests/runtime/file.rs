use sinew::mesh::{Alpha, Material, Texture, TextureUse};
use sinew::{Asset, Buffers, Play, Player, Skinning};

use crate::fixtures::*;
use crate::random::Random;

/// Something of every kind, with a clip at each level.
fn whole() -> Asset {
    let asset = Random(3).asset(5, true, true);
    let mut material = Material::new("Stahl \u{1f5e1}");
    (material.alpha, material.base_color_texture) = (Alpha::Mask(0.5), Some(TextureUse::new(0)));
    let first = asset.clips()[0].with_fades(0.2, 0.3).unwrap();
    let baked = [
        first.bake_model_space().unwrap(),
        first.bake_palettes(asset.skin(), Skinning::DualQuat).unwrap(),
    ];
    let builder =
        asset.to_builder().material(material).texture(Texture::new("t.png", vec![1, 2, 3]));
    builder.set_clips(baked).clip(first).build().unwrap()
}

/// Where each section starts and ends, as the specification lays them out.
fn sections(bytes: &[u8]) -> Vec<std::ops::Range<usize>> {
    let section = |start: usize| {
        let length = u32::from_le_bytes(bytes.get(start + 8..start + 12)?.try_into().unwrap());
        Some(start..start + 16 + length as usize)
    };
    std::iter::successors(section(16), |last| section(last.end)).collect()
}

fn with_section(mut bytes: Vec<u8>, flags: u8) -> Vec<u8> {
    let section = [*b"NEXT", [flags, 0, 0, 0], [4, 0, 0, 0], *b"data"].concat();
    bytes.extend(section.iter().chain(&crc32fast::hash(&section).to_le_bytes()));
    let length = bytes.len() as u32;
    bytes[12..16].copy_from_slice(&length.to_le_bytes());
    bytes
}

#[test]
fn an_asset_comes_back_the_same_to_the_bit() {
    let (asset, folder) = (whole(), tempfile::tempdir().unwrap());
    let path = folder.path().join("héros.sinew");
    asset.save(&path).unwrap();
    let loaded = Asset::load(&path).unwrap();
    assert_eq!(loaded.to_bytes().unwrap(), std::fs::read(&path).unwrap());
    assert_eq!(
        (loaded.meshes(), loaded.materials(), loaded.textures()),
        (asset.meshes(), asset.materials(), asset.textures())
    );
    for (index, clip) in asset.clips().iter().enumerate() {
        let [before, after] = [&asset, &loaded].map(|asset| {
            let mut player = Player::new(asset);
            player
                .play(&asset.clips()[index], Play::once())
                .and_then(|()| player.update(0.437))
                .unwrap();
            (points_of(&player, Skinning::DualQuat), player.root_motion(), player.events().len())
        });
        assert_eq!(before, after);
        assert_eq!(
            (loaded.clips()[index].level(), loaded.clips()[index].fade_out()),
            (clip.level(), 0.3)
        );
    }
}

#[test]
fn each_kind_of_bad_file_is_named() {
    let bytes = whole().to_bytes().unwrap();
    assert_refused(Asset::from_bytes(&[]), "empty");
    assert_refused(Asset::from_bytes(b"glTF\x02\0\0\0"), "not a .sinew file");
    for length in [3, 12, 16, bytes.len() / 2, bytes.len() - 1] {
        assert_refused(Asset::from_bytes(&bytes[..length]), "cut short");
    }
    let changed = |index: usize| {
        let mut bytes = bytes.clone();
        bytes[index] ^= 2;
        Asset::from_bytes(&bytes)
    };
    assert_refused(Asset::from_bytes(&[&bytes[..8], &[3], &bytes[9..]].concat()), "version 3");
    assert_refused(changed(8), "version 0");
    assert_refused(changed(5), "copied as text");
    (16..bytes.len()).step_by(97).for_each(|index| assert_refused(changed(index), "checksum"));
    assert_refused(Asset::load("no/such.sinew"), "no/such.sinew: ");
}

#[test]
fn an_unknown_section_is_skipped_only_if_it_is_optional() {
    let bytes = whole().to_bytes().unwrap();
    assert_eq!(
        Asset::from_bytes(&with_section(bytes.clone(), 1)).unwrap().to_bytes().unwrap(),
        bytes
    );
    assert_refused(
        Asset::from_bytes(&with_section(bytes, 0)),
        "(NEXT): it is of a kind that needs a newer Sinew",
    );
}

#[test]
fn an_unknown_encoding_is_named() {
    let skeleton = chain::<1>().0;
    let mut bytes = Asset::builder(&skeleton)
        .clip(slide("A", &skeleton, 0.0, 1.0))
        .build()
        .unwrap()
        .to_bytes()
        .unwrap();
    let clip = sections(&bytes).pop().unwrap();
    // After the name, the fingerprint, the accuracy, the rate, the end and the level.
    bytes[clip.start + 12 + 5 + 8 + 20 + 8 + 8 + 1] = 9;
    let checksum = crc32fast::hash(&bytes[clip.start..clip.end - 4]);
    bytes[clip.end - 4..].copy_from_slice(&checksum.to_le_bytes());
    assert_refused(Asset::from_bytes(&bytes), "encoding 9, which needs a newer Sinew");
}

#[test]
fn a_failed_save_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("taken")).unwrap();
    assert_refused(whole().save(folder.path().join("taken")), "folder");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn damage_behind_a_good_checksum_is_refused_or_plays() {
    let (bytes, random) = (whole().to_bytes().unwrap(), &mut Random(1));
    let (sections, mut loaded) = (sections(&bytes), 0);
    for _ in 0..1500 {
        let (mut bytes, section) = (bytes.clone(), &sections[random.below(sections.len())]);
        let payload = section.len() - 16;
        let reach = if random.below(2) == 0 { payload } else { payload.min(120) };
        bytes[section.start + 12 + random.below(reach)] = [0, 1, 0x7f, 0x80, 0xff][random.below(5)];
        let checksum = crc32fast::hash(&bytes[section.start..section.end - 4]);
        bytes[section.end - 4..section.end].copy_from_slice(&checksum.to_le_bytes());
        let Ok(asset) = Asset::from_bytes(&bytes) else { continue };
        let (mut player, mut buffers) =
            (Player::new(&asset), Buffers::new(&asset, Skinning::DualQuat));
        for clip in asset.clips() {
            player.play(clip, Play::looping().fade(1.0)).and_then(|()| player.update(0.7)).unwrap();
            let frame = player.evaluate(&mut buffers);
            asset
                .meshes()
                .iter()
                .for_each(|mesh| frame.skin(mesh, &mut Default::default()).unwrap());
        }
        loaded += 1;
    }
    assert!((100..1400).contains(&loaded), "{loaded}");
}

#[test]
fn a_clip_of_any_tolerance_loads_again() {
    for (seed, tolerance) in (0..).zip([1e-9, 1e-3, 0.03, 0.3, 1.0, 30.0, 1e9]) {
        let asset = Random(seed).asset(30, true, false);
        let coarse = asset.clips()[0].to_builder().tolerance(tolerance).build().unwrap();
        let asset = asset.to_builder().clip(coarse.bake_model_space().unwrap()).clip(coarse);
        Asset::from_bytes(&asset.build().unwrap().to_bytes().unwrap()).unwrap();
    }
}
