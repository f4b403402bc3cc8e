//! Signals that must not end the process.
#![allow(unsafe_code, reason = "the standard library cannot ignore a signal")]

/// Ignores hang-ups, and says whether they were ignored already, as under `nohup`.
pub fn ignore_hangups() -> bool {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler, and touches no memory.
    return unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN };
    #[cfg(not(unix))]
    false
}

/// LuaJIT's profiler starts its timer before it has a handler, and a last signal can come after that is gone.
pub fn ignore_stray_profiler_signals() {
    #[cfg(unix)]
    {
        // Only once, since later another session's profiler may be running.
        static IGNORED: std::sync::Once = std::sync::Once::new();
        IGNORED.call_once(|| {
            // SAFETY: as above.
            unsafe { libc::signal(libc::SIGPROF, libc::SIG_IGN) };
        });
    }
}
