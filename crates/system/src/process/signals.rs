//! Holds back the signals that would end us while a child runs, so that the child is ended first.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::signal;
use signal_hook::flag;

#[cfg(unix)]
const SIGNALS: &[i32] = &[signal::SIGHUP, signal::SIGINT, signal::SIGQUIT, signal::SIGTERM];
#[cfg(windows)]
const SIGNALS: &[i32] = &[signal::SIGINT, signal::SIGTERM, signal::SIGBREAK];

/// The number of the last signal, or 0.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
/// While this is set, a signal has its usual effect.
static IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static DEFERS_SIGNALS: AtomicBool = AtomicBool::new(false);
/// How many children are running. `None` until the handlers are installed.
static ACTIVE_GUARDS: Mutex<Option<usize>> = Mutex::new(None);

/// Whether a signal came while a child ran. A process that lives on after its commands must ask.
pub fn was_interrupted() -> bool {
    RECEIVED.load(Ordering::SeqCst) != 0
}

/// While this lives, a signal ends neither this process nor its commands, and only [`was_interrupted`]
/// tells of it. The commands that are left are ended with it.
#[derive(Debug)]
pub struct GracefulShutdown(Option<SignalGuard>);

impl GracefulShutdown {
    pub fn start() -> io::Result<Self> {
        DEFERS_SIGNALS.store(true, Ordering::SeqCst);
        SignalGuard::start().map(Some).map(Self)
    }
}

impl Drop for GracefulShutdown {
    fn drop(&mut self) {
        DEFERS_SIGNALS.store(false, Ordering::SeqCst);
        drop(self.0.take());
        end_all();
    }
}

/// Ends the commands that other threads are running, as SIGTERM would, and waits for that.
pub fn end_all() {
    RECEIVED.store(signal::SIGTERM.unsigned_abs() as usize, Ordering::SeqCst);
    while *ACTIVE_GUARDS.lock().unwrap_or_else(PoisonError::into_inner) > Some(0) {
        std::thread::sleep(super::TICK);
    }
}

#[derive(Debug)]
pub(super) struct SignalGuard(());

impl SignalGuard {
    pub(super) fn start() -> io::Result<Self> {
        let mut watches = ACTIVE_GUARDS.lock().unwrap_or_else(PoisonError::into_inner);
        if watches.is_none() {
            for &signal in SIGNALS.iter().filter(|&&signal| !is_ignored_hangup(signal)) {
                flag::register_conditional_default(signal, Arc::clone(&IDLE))?;
                flag::register_usize(
                    signal,
                    Arc::clone(&RECEIVED),
                    signal.unsigned_abs() as usize,
                )?;
            }
        }
        *watches.get_or_insert(0) += 1;
        IDLE.store(false, Ordering::SeqCst);
        Ok(Self(()))
    }

    pub(super) fn signal(&self) -> Option<usize> {
        Some(RECEIVED.load(Ordering::SeqCst))
            .filter(|&signal| signal != 0 && !DEFERS_SIGNALS.load(Ordering::SeqCst))
    }
}

/// Under `nohup` a hang-up must stay ignored. Only Linux tells without `unsafe`.
fn is_ignored_hangup(signal: i32) -> bool {
    let ignored = || {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        u128::from_str_radix(
            status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?.trim(),
            16,
        )
        .ok()
    };
    // SIGHUP is signal 1, and the mask's lowest bit.
    signal == 1 && ignored().is_some_and(|mask| mask & 1 == 1)
}

impl Drop for SignalGuard {
    fn drop(&mut self) {
        if let Some(watches) = ACTIVE_GUARDS.lock().unwrap_or_else(PoisonError::into_inner).as_mut()
        {
            *watches -= 1;
            IDLE.store(*watches == 0, Ordering::SeqCst);
        }
    }
}
