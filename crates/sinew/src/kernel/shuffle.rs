//! Moving data about by groups of four lanes, which the SIMD library has no words for.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::frames::Window;

/// Each operation is shown for one group, and does the same in all.
#[allow(dead_code, reason = "some targets have no vector instructions")]
pub(super) trait Shuffle: Simd {
    /// `[a0, b0, a1, b1]` and `[a2, b2, a3, b3]`.
    fn zip(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2];
    /// `[a0, a1, b0, b1]` and `[a2, a3, b2, b3]`.
    fn zip_pairs(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2];
    /// `[a0; 4]`, `[a1; 4]` and `[a2; 4]`.
    fn spread(self, a: Self::f32s) -> [Self::f32s; 3];

    /// Transposes whole groups, among as many of the registers as one has groups.
    #[inline(always)]
    fn swap_groups(self, registers: [Self::f32s; 4]) -> [Self::f32s; 4] {
        registers
    }

    /// The bytes at `picks`, counted from the group's start in `window`. The register's groups have
    /// the `starts` from `first` on.
    #[inline(always)]
    fn pick_bytes(self, window: &Window, starts: [u8; 4], first: usize, picks: Self::u8s) -> Self::u8s {
        Self::u8s::block_splat(group(self, window, starts[first])).swizzle_dyn_within_blocks(picks)
    }
}

#[inline(always)]
fn group<S: Simd>(simd: S, window: &Window, start: u8) -> u8x16<S> {
    // The remainder changes nothing, but spares a bounds check.
    u8x16::from_slice(simd, &window[usize::from(start) % 64..][..16])
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86 {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    use fearless_simd::prelude::*;
    use fearless_simd::{Avx2, Avx512, Sse4_2, kernel, u8x64, u32x16};

    use super::{Window, group};

    macro_rules! shuffle {
        ($token:ident, $register:ty, $low:ident, $high:ident, $pick:ident, { $($own:item)* }) => {
            impl super::Shuffle for $token {
                $($own)*

                #[inline(always)]
                fn zip(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2] {
                    kernel!(
                        #[inline(always)]
                        fn zip(_simd: $token, a: $register, b: $register) -> [$register; 2] {
                            [$low(a, b), $high(a, b)]
                        }
                    );
                    let [low, high] = zip(self, a.into(), b.into());
                    [low.simd_into(self), high.simd_into(self)]
                }

                #[inline(always)]
                fn zip_pairs(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2] {
                    kernel!(
                        #[inline(always)]
                        fn zip(_simd: $token, a: $register, b: $register) -> [$register; 2] {
                            [$pick::<0b01_00_01_00>(a, b), $pick::<0b11_10_11_10>(a, b)]
                        }
                    );
                    let [low, high] = zip(self, a.into(), b.into());
                    [low.simd_into(self), high.simd_into(self)]
                }

                #[inline(always)]
                fn spread(self, a: Self::f32s) -> [Self::f32s; 3] {
                    kernel!(
                        #[inline(always)]
                        fn spread(_simd: $token, a: $register) -> [$register; 3] {
                            [$pick::<0x00>(a, a), $pick::<0x55>(a, a), $pick::<0xaa>(a, a)]
                        }
                    );
                    let [x, y, z] = spread(self, a.into());
                    [x.simd_into(self), y.simd_into(self), z.simd_into(self)]
                }
            }
        };
    }

    shuffle!(Sse4_2, __m128, _mm_unpacklo_ps, _mm_unpackhi_ps, _mm_shuffle_ps, {});

    shuffle!(Avx2, __m256, _mm256_unpacklo_ps, _mm256_unpackhi_ps, _mm256_shuffle_ps, {
        #[inline(always)]
        fn swap_groups(self, [a, b, c, d]: [Self::f32s; 4]) -> [Self::f32s; 4] {
            let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
            [a_low.combine(b_low), a_high.combine(b_high), c, d]
        }

        #[inline(always)]
        fn pick_bytes(self, window: &Window, starts: [u8; 4], first: usize, picks: Self::u8s) -> Self::u8s {
            let bytes = group(self, window, starts[first]).combine(group(self, window, starts[first + 1]));
            bytes.swizzle_dyn_within_blocks(picks)
        }
    });

    shuffle!(Avx512, __m512, _mm512_unpacklo_ps, _mm512_unpackhi_ps, _mm512_shuffle_ps, {
        #[inline(always)]
        fn swap_groups(self, [a, b, c, d]: [Self::f32s; 4]) -> [Self::f32s; 4] {
            kernel!(
                #[inline(always)]
                fn part(_simd: Avx512, a: __m512, b: __m512) -> [__m512; 2] {
                    [_mm512_shuffle_f32x4::<0b10_00_10_00>(a, b), _mm512_shuffle_f32x4::<0b11_01_11_01>(a, b)]
                }
            );
            let [ab_even, ab_odd] = part(self, a.into(), b.into());
            let [cd_even, cd_odd] = part(self, c.into(), d.into());
            let ([x, z], [y, w]) = (part(self, ab_even, cd_even), part(self, ab_odd, cd_odd));
            [x.simd_into(self), y.simd_into(self), z.simd_into(self), w.simd_into(self)]
        }

        #[inline(always)]
        fn pick_bytes(self, window: &Window, starts: [u8; 4], _: usize, picks: Self::u8s) -> Self::u8s {
            const GROUPS: [[u8; 16]; 4] = [[0; 16], [1; 16], [2; 16], [3; 16]];
            let starts: u8x64<Self> = u32x16::splat(self, u32::from_le_bytes(starts)).bitcast();
            let starts = starts.swizzle_dyn_within_blocks(u8x64::from_slice(self, GROUPS.as_flattened()));
            u8x64::from_slice(self, &window[..64]).swizzle_dyn(picks + starts)
        }
    });
}

/// Where a register is one group, the library's own operations do.
#[cfg(any(target_arch = "aarch64", all(target_arch = "wasm32", target_feature = "simd128")))]
mod one_group {
    #[cfg(target_arch = "aarch64")]
    use fearless_simd::Neon as Token;
    #[cfg(target_arch = "wasm32")]
    use fearless_simd::WasmSimd128 as Token;
    use fearless_simd::prelude::*;
    use fearless_simd::{f32x4, f64x2};

    impl super::Shuffle for Token {
        #[inline(always)]
        fn zip(self, a: f32x4<Self>, b: f32x4<Self>) -> [f32x4<Self>; 2] {
            [a.zip_low(b), a.zip_high(b)]
        }

        #[inline(always)]
        fn zip_pairs(self, a: f32x4<Self>, b: f32x4<Self>) -> [f32x4<Self>; 2] {
            let (a, b): (f64x2<Self>, f64x2<Self>) = (a.bitcast(), b.bitcast());
            [a.zip_low(b).bitcast(), a.zip_high(b).bitcast()]
        }

        #[inline(always)]
        fn spread(self, a: f32x4<Self>) -> [f32x4<Self>; 3] {
            [self.splat_f32x4(a[0]), self.splat_f32x4(a[1]), self.splat_f32x4(a[2])]
        }
    }
}
