//! Signals that must not end or hang the process.
#![allow(unsafe_code, reason = "the standard library cannot handle a signal")]

use std::sync::atomic::{AtomicBool, Ordering};

/// Ignores hang-ups, and says whether they were ignored already, as under `nohup`.
pub fn ignore_hangups() -> bool {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler, and touches no memory.
    return unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN };
    #[cfg(not(unix))]
    false
}

/// The right to use LuaJIT's sampler, of which a process has one.
pub struct SamplerClaim(());

static IS_CLAIMED: AtomicBool = AtomicBool::new(false);

impl SamplerClaim {
    /// None if another has it. `start` starts the sampler.
    pub fn new<E>(start: impl FnOnce() -> Result<(), E>) -> Result<Option<Self>, E> {
        if IS_CLAIMED.swap(true, Ordering::AcqRel) {
            return Ok(None);
        }
        let claim = Self(());
        #[cfg(unix)]
        sigprof::ignore();
        start()?;
        #[cfg(unix)]
        sigprof::forward();
        Ok(Some(claim))
    }

    /// Says that the sampled VM runs on this thread.
    pub fn follow(&self) {
        #[cfg(unix)]
        sigprof::aim_here();
    }
}

impl Drop for SamplerClaim {
    fn drop(&mut self) {
        IS_CLAIMED.store(false, Ordering::Release);
    }
}

/// LuaJIT's handler changes its VM from whichever thread gets the signal, which can hang a VM that is running on
/// another. So ours passes the signal on to the VM's thread first.
#[cfg(unix)]
mod sigprof {
    use std::sync::atomic::{AtomicUsize, Ordering};

    static LUAJITS_HANDLER: AtomicUsize = AtomicUsize::new(libc::SIG_IGN);
    /// 0 for none.
    static THREAD: AtomicUsize = AtomicUsize::new(0);

    fn this_thread() -> usize {
        // SAFETY: it has no conditions, and may be called in a handler.
        unsafe { libc::pthread_self() as usize }
    }

    /// LuaJIT starts its timer before it has a handler, and a last signal can come after it has put this back.
    pub fn ignore() {
        // SAFETY: ignoring a signal installs no handler, and touches no memory.
        unsafe { libc::signal(libc::SIGPROF, libc::SIG_IGN) };
    }

    pub fn forward() {
        aim_here();
        // SAFETY: the handler reads two atomics, and makes only calls that a handler may.
        let replaced = unsafe { libc::signal(libc::SIGPROF, handle as *const () as usize) };
        LUAJITS_HANDLER.store(replaced, Ordering::Release);
    }

    pub fn aim_here() {
        struct UntilExit;
        impl Drop for UntilExit {
            fn drop(&mut self) {
                _ = THREAD.compare_exchange(this_thread(), 0, Ordering::AcqRel, Ordering::Relaxed);
            }
        }
        thread_local!(static UNTIL_EXIT: UntilExit = const { UntilExit });
        UNTIL_EXIT.with(|_| THREAD.store(this_thread(), Ordering::Release));
    }

    extern "C" fn handle(signal: libc::c_int) {
        let (thread, handler) = (THREAD.load(Ordering::Acquire), LUAJITS_HANDLER.load(Ordering::Acquire));
        if thread == 0 || [libc::SIG_IGN, libc::SIG_DFL, libc::SIG_ERR].contains(&handler) {
            return;
        }
        if thread == this_thread() {
            // SAFETY: it is the handler that LuaJIT set for this signal, and LuaJIT takes ours away when it stops.
            let handler = unsafe { std::mem::transmute::<usize, extern "C" fn(libc::c_int)>(handler) };
            handler(signal);
        } else {
            // SAFETY: a thread takes its name out of `THREAD` before it ends.
            unsafe { libc::pthread_kill(thread as libc::pthread_t, signal) };
        }
    }
}
