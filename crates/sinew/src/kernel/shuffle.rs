//! Moving floats about within groups of four lanes, which the SIMD library has no words for.

use fearless_simd::prelude::*;

/// Each operation is shown for one group, and does the same in all.
#[allow(dead_code, reason = "some targets have no vector instructions")]
pub(super) trait Shuffle: Simd {
    /// `[a0, b0, a1, b1]` and `[a2, b2, a3, b3]`.
    fn zip(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2];
    /// `[a0, a1, b0, b1]` and `[a2, a3, b2, b3]`.
    fn zip_pairs(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2];
    /// `[a0; 4]`, `[a1; 4]` and `[a2; 4]`.
    fn spread(self, a: Self::f32s) -> [Self::f32s; 3];
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86 {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    use fearless_simd::prelude::*;
    use fearless_simd::{Avx2, Avx512, Sse2, kernel};

    macro_rules! shuffle {
        ($token:ident, $register:ty, $low:ident, $high:ident, $pick:ident) => {
            impl super::Shuffle for $token {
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

    shuffle!(Sse2, __m128, _mm_unpacklo_ps, _mm_unpackhi_ps, _mm_shuffle_ps);
    shuffle!(Avx2, __m256, _mm256_unpacklo_ps, _mm256_unpackhi_ps, _mm256_shuffle_ps);
    shuffle!(Avx512, __m512, _mm512_unpacklo_ps, _mm512_unpackhi_ps, _mm512_shuffle_ps);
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
