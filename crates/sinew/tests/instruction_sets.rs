//! Choosing an instruction set affects the whole program, so this test has one to itself.

#[path = "determinism/scene.rs"]
#[allow(dead_code, reason = "the stored scene is another test's")]
mod scene;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sinew::InstructionSet;

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_instruction_set_gives_the_scalar_twins_bits(seed: u64, joints in 1_usize..50, scaled: bool) {
        InstructionSet::Scalar.select().unwrap();
        let twin = scene::hash_of(seed, joints, scaled).unwrap();
        for set in InstructionSet::available().skip(1) {
            set.select().unwrap();
            prop_assert_eq!(scene::hash_of(seed, joints, scaled).unwrap(), twin, "{}", set.name());
        }
    }
}
