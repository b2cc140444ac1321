//! Moving data about by groups of four lanes, which the SIMD library has no words for.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, u8x16};

use super::rows::{Start, Window};

/// Each operation is shown for one group, and does the same in all.
#[allow(dead_code, reason = "some targets have no vector instructions")]
pub(super) trait Shuffle: Simd {
    /// `[a0, b0, a1, b1]` and `[a2, b2, a3, b3]`.
    fn zip(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2];
    /// `[a0, a1, b0, b1]` and `[a2, a3, b2, b3]`.
    fn zip_pairs(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2];
    /// `[a0; 4]`, `[a1; 4]` and `[a2; 4]`.
    fn spread(self, a: Self::f32s) -> [Self::f32s; 3];

    /// Writes `[a0, b0, c0, a1, b1, c1, …]` for the whole register.
    fn write_triples(self, registers: [Self::f32s; 3], out: &mut [f32]);

    /// Transposes whole groups, among as many of the registers as one has groups.
    #[inline(always)]
    fn swap_groups(self, registers: [Self::f32s; 4]) -> [Self::f32s; 4] {
        registers
    }

    /// A register of as many of these as it has groups.
    #[inline(always)]
    fn join_groups(self, groups: [f32x4<Self>; 4]) -> Self::f32s {
        Self::f32s::block_splat(groups[0])
    }

    /// The 16 bytes of each of a row's groups, from the `first` on.
    #[inline(always)]
    fn load_groups(self, window: &Window, start: Start, first: usize) -> Self::u8s {
        Self::u8s::block_splat(group(self, window, start.group(first)))
    }
}

#[inline(always)]
pub(super) fn write_group<S: Simd>(simd: S, register: S::f32s, group: usize, out: &mut [f32]) {
    f32x4::from_slice(simd, &register.as_slice()[group * 4..][..4]).store_slice(&mut out[..4]);
}

#[inline(always)]
fn group<S: Simd>(simd: S, window: &Window, start: usize) -> u8x16<S> {
    u8x16::from_slice(simd, &window[start..][..16])
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86 {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    use fearless_simd::prelude::*;
    use fearless_simd::{Avx2, Avx512, Sse4_2, f32x4, kernel, u32x16};

    use super::{Start, Window, group, write_group};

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

    macro_rules! triples_by_group {
        ($token:ident, $register:ty, $pick:ident) => {
            #[inline(always)]
            fn write_triples(self, [a, b, c]: [Self::f32s; 3], out: &mut [f32]) {
                kernel!(
                    #[inline(always)]
                    fn weave(
                        _simd: $token,
                        a: $register,
                        b: $register,
                        c: $register,
                    ) -> [$register; 3] {
                        const EVEN: i32 = 0b10_00_10_00;
                        const ODD: i32 = 0b11_01_11_01;
                        const BOTH: i32 = 0b11_01_10_00;
                        let (ab, bc, ca) =
                            ($pick::<EVEN>(a, b), $pick::<ODD>(b, c), $pick::<BOTH>(c, a));
                        [$pick::<EVEN>(ab, ca), $pick::<BOTH>(bc, ab), $pick::<ODD>(ca, bc)]
                    }
                );
                let woven = weave(self, a.into(), b.into(), c.into());
                for index in 0..out.len() / 4 {
                    write_group(
                        self,
                        woven[index % 3].simd_into(self),
                        index / 3,
                        &mut out[index * 4..],
                    );
                }
            }
        };
    }

    shuffle!(Sse4_2, __m128, _mm_unpacklo_ps, _mm_unpackhi_ps, _mm_shuffle_ps, {
        triples_by_group!(Sse4_2, __m128, _mm_shuffle_ps);
    });

    shuffle!(Avx2, __m256, _mm256_unpacklo_ps, _mm256_unpackhi_ps, _mm256_shuffle_ps, {
        triples_by_group!(Avx2, __m256, _mm256_shuffle_ps);

        #[inline(always)]
        fn swap_groups(self, [a, b, c, d]: [Self::f32s; 4]) -> [Self::f32s; 4] {
            let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
            [a_low.combine(b_low), a_high.combine(b_high), c, d]
        }

        #[inline(always)]
        fn join_groups(self, [a, b, ..]: [f32x4<Self>; 4]) -> Self::f32s {
            a.combine(b)
        }

        #[inline(always)]
        fn load_groups(self, window: &Window, start: Start, _: usize) -> Self::u8s {
            group(self, window, start.group(0)).combine(group(self, window, start.group(1)))
        }
    });

    /// For each register of triples, the lanes to take from `a` and `b`, and then from those and `c`.
    const TRIPLES: [[[u32; 16]; 2]; 3] = {
        let (mut table, mut index) = ([[[0; 16]; 2]; 3], 0);
        while index < 48 {
            let (register, lane, source) = (index as usize / 16, index % 16, index / 3);
            table[register][0][lane as usize] = source + index % 3 % 2 * 16;
            table[register][1][lane as usize] = if index % 3 == 2 { source + 16 } else { lane };
            index += 1;
        }
        table
    };

    shuffle!(Avx512, __m512, _mm512_unpacklo_ps, _mm512_unpackhi_ps, _mm512_shuffle_ps, {
        #[inline(always)]
        fn join_groups(self, [a, b, c, d]: [f32x4<Self>; 4]) -> Self::f32s {
            a.combine(b).combine(c.combine(d))
        }

        #[inline(always)]
        fn write_triples(self, [a, b, c]: [Self::f32s; 3], out: &mut [f32]) {
            kernel!(
                #[inline(always)]
                fn pick(_simd: Avx512, a: __m512, lanes: __m512i, b: __m512) -> __m512 {
                    _mm512_permutex2var_ps(a, lanes, b)
                }
            );
            for (register, [from_ab, from_c]) in TRIPLES.iter().enumerate() {
                let ab =
                    pick(self, a.into(), u32x16::load_array_ref(self, from_ab).into(), b.into());
                let abc = pick(self, ab, u32x16::load_array_ref(self, from_c).into(), c.into());
                Self::f32s::simd_from(self, abc).store_slice(&mut out[register * 16..][..16]);
            }
        }

        #[inline(always)]
        fn swap_groups(self, [a, b, c, d]: [Self::f32s; 4]) -> [Self::f32s; 4] {
            kernel!(
                #[inline(always)]
                fn part(_simd: Avx512, a: __m512, b: __m512) -> [__m512; 2] {
                    [
                        _mm512_shuffle_f32x4::<0b10_00_10_00>(a, b),
                        _mm512_shuffle_f32x4::<0b11_01_11_01>(a, b),
                    ]
                }
            );
            let [ab_even, ab_odd] = part(self, a.into(), b.into());
            let [cd_even, cd_odd] = part(self, c.into(), d.into());
            let ([x, z], [y, w]) = (part(self, ab_even, cd_even), part(self, ab_odd, cd_odd));
            [x.simd_into(self), y.simd_into(self), z.simd_into(self), w.simd_into(self)]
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
        fn write_triples(self, registers: [f32x4<Self>; 3], out: &mut [f32]) {
            for (index, float) in out.iter_mut().enumerate() {
                *float = registers[index % 3][index / 3];
            }
        }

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
