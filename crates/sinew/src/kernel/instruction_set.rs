//! Choosing the instructions to run.

use std::sync::atomic::{AtomicU8, Ordering};

use fearless_simd::Level;

use crate::Result;
use crate::error::ensure;

/// A set of vector instructions. Sinew uses the widest that the machine has, but not AVX-512 in a build
/// with no optimization.
///
/// All give the same bits, so choosing another is only for benchmarks and tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "simd")]
pub enum InstructionSet {
    /// No vector instructions.
    Scalar,
    /// SSE4.2, which x86-64 processors have had since 2011.
    Sse,
    /// AVX2.
    Avx2,
    /// AVX-512, on Intel's Ice Lake, AMD's Zen 4 and later.
    Avx512,
    /// Arm's NEON.
    Neon,
    /// WebAssembly's, in a build with `-C target-feature=+simd128`.
    Simd128,
}

/// Whether the scalar twins are left out.
pub(super) const SIMD128_ONLY: bool =
    cfg!(all(feature = "simd128-only", target_arch = "wasm32", target_feature = "simd128"));

/// An index into `InstructionSet::ALL`, or beyond it before the first use.
static SELECTED: AtomicU8 = AtomicU8::new(u8::MAX);

impl InstructionSet {
    const ALL: [Self; 6] =
        [Self::Scalar, Self::Sse, Self::Avx2, Self::Avx512, Self::Neon, Self::Simd128];

    /// Those that this machine can run, narrowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|set| set.is_available())
    }

    /// The one in use.
    #[must_use]
    #[inline]
    pub fn current() -> Self {
        if SIMD128_ONLY {
            return Self::Simd128;
        }
        let selected = usize::from(SELECTED.load(Ordering::Relaxed));
        Self::ALL.get(selected).copied().unwrap_or_else(Self::detect)
    }

    /// Uses this one from now on, on all threads.
    ///
    /// # Errors
    /// The machine cannot run it.
    pub fn select(self) -> Result<()> {
        ensure!(self.is_available(), "this machine cannot run {}", self.name());
        SELECTED.store(self as u8, Ordering::Relaxed);
        Ok(())
    }

    /// A short name in lower case, such as `avx2`.
    #[must_use]
    pub fn name(self) -> &'static str {
        ["scalar", "sse", "avx2", "avx512", "neon", "simd128"][self as usize]
    }

    /// The floats in one of its registers.
    #[inline]
    pub(crate) fn lanes(self) -> usize {
        [1, 4, 8, 16, 4, 4][self as usize]
    }

    #[inline]
    pub(super) fn at_most_8_lanes(self) -> Self {
        if self == Self::Avx512 { Self::Avx2 } else { self }
    }

    #[cold]
    fn detect() -> Self {
        let widest = Self::available().last().unwrap_or(Self::Scalar);
        // Unoptimized, a crowd needs nearly 1 MiB of stack with AVX-512, which is all that Windows gives.
        let chosen = if cfg!(unoptimized) { widest.at_most_8_lanes() } else { widest };
        SELECTED.store(chosen as u8, Ordering::Relaxed);
        chosen
    }

    fn is_available(self) -> bool {
        match (self, Level::new()) {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            (Self::Sse, level) => level.as_sse4_2().is_some(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            (Self::Avx2, level) => level.as_avx2().is_some(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            (Self::Avx512, level) => level.as_avx512().is_some(),
            #[cfg(target_arch = "aarch64")]
            (Self::Neon, level) => level.as_neon().is_some(),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            (Self::Simd128, level) => level.as_wasm_simd128().is_some(),
            (set, _) => set == Self::Scalar && !SIMD128_ONLY,
        }
    }
}

/// Evaluates `$body` with `$lanes` bound to the [`Lanes`](super::Lanes) in use.
macro_rules! dispatch {
    ($lanes:ident => $body:expr) => {
        dispatch!(@with $crate::kernel::InstructionSet::current(), [Avx512 as_avx512], $lanes => $body)
    };
    (at most 8 $lanes:ident => $body:expr) => {
        dispatch!(@with $crate::kernel::InstructionSet::current().at_most_8_lanes(), [], $lanes => $body)
    };
    (@with $set:expr, [$($widest:ident $token:ident)?], $lanes:ident => $body:expr) => {
        'chosen: {
            let _set = $set;
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            {
                $(dispatch!(@try 'chosen, _set, $widest, $token, $lanes => $body);)?
                dispatch!(@try 'chosen, _set, Avx2, as_avx2, $lanes => $body);
                dispatch!(@try 'chosen, _set, Sse, as_sse4_2, $lanes => $body);
            }
            #[cfg(target_arch = "aarch64")]
            dispatch!(@try 'chosen, _set, Neon, as_neon, $lanes => $body);
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            dispatch!(@try 'chosen, _set, Simd128, as_wasm_simd128, $lanes => $body);
            if $crate::kernel::SIMD128_ONLY {
                unreachable!("the build has simd128");
            }
            let $lanes = $crate::kernel::scalar::Scalar;
            break 'chosen $crate::kernel::scalar::out_of_line(|| $body);
        }
    };
    (@try $label:lifetime, $set:ident, $name:ident, $token:ident, $lanes:ident => $body:expr) => {
        if $set == $crate::kernel::InstructionSet::$name
            && let Some(simd) = fearless_simd::Level::new().$token()
        {
            let $lanes = $crate::kernel::vector::Vector(simd);
            break $label fearless_simd::Simd::vectorize(simd, #[inline(always)] || $body);
        }
    };
}
pub(super) use dispatch;
