//! Running loops with the widest vector instructions that the processor has.
#![allow(unsafe_code, reason = "the instructions are chosen at run time")]

/// `work` must be `#[inline(always)]`, with all that it calls. It gives the same bits whichever is chosen,
/// since Rust never reorders or fuses arithmetic.
#[inline(always)]
pub fn with_widest<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f,avx512dq,avx512vl")]
        fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        if is_x86_feature_detected!("avx512dq") && is_x86_feature_detected!("avx512vl") {
            // SAFETY: the processor has the instructions.
            return unsafe { with_avx512(work) };
        }
        if is_x86_feature_detected!("avx2") {
            // SAFETY: as above.
            return unsafe { with_avx2(work) };
        }
    }
    work()
}

/// Writes a vec so that its x and y can be read together at once. After two stores, such a read stalls.
#[inline(always)]
pub fn store(place: &mut crate::Vec3, vector: crate::Vec3) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instructions, and a vec begins with its x and y.
    unsafe {
        use std::arch::x86_64::{_mm_set_pd, _mm_storeu_pd};
        _mm_storeu_pd(std::ptr::from_mut(place).cast(), _mm_set_pd(vector.y, vector.x));
        place.z = vector.z;
    }
    #[cfg(not(target_arch = "x86_64"))]
    {
        *place = vector;
    }
}
