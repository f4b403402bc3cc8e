//! Opens the native window, or says what the machine lacks.

mod faults;

use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use eframe::egui::{IconData, ViewportBuilder};
use eframe::egui_wgpu::WgpuConfiguration;
use faults::{Window, outlive_errors, with_largest_textures};

use crate::app::{Editor, Launch};
use crate::widgets::app_icon;

/// Why there is no window. Each case holds the words of the library that gave up.
#[derive(Debug)]
pub enum NoWindow {
    Display(String),
    Gpu(String),
}

/// How the words of [`NoWindow::Gpu`] begin when there was a device, and it failed.
const LOST: &str = "the graphics device has stopped drawing the window: ";

impl NoWindow {
    fn lost(words: &str) -> Self {
        Self::Gpu(format!("{LOST}{words}"))
    }

    /// Whether a device that worked has failed, so that another start may well succeed.
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Gpu(words) if words.starts_with(LOST))
    }
}

/// Opens the editor's window, and returns when the user closes it.
pub fn open_window(launch: Launch) -> Result<(), NoWindow> {
    #[cfg(target_os = "macos")]
    crate::desktop::macos::answer_appkit();
    let rgba = app_icon(128).pixels.iter().flat_map(|pixel| pixel.to_srgba_unmultiplied()).collect();
    let options = eframe::NativeOptions {
        viewport: ViewportBuilder::default()
            .with_title("Faunarium")
            .with_icon(IconData { rgba, width: 128, height: 128 })
            .with_drag_and_drop(true)
            .with_inner_size([1280.0, 720.0])
            .with_min_inner_size([900.0, 480.0]),
        wgpu_options: with_largest_textures(WgpuConfiguration::default()),
        ..Default::default()
    };

    // winit panics when a system library is missing. Until the window is up, a panic means that
    // the machine lacks something, so it is caught quietly. Afterwards it is a bug, and is not.
    let opened = Arc::new(AtomicBool::new(false));
    silence_panics_until(Arc::clone(&opened));
    let lost = Arc::new(OnceLock::<String>::new());
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        eframe::run_native(
            "faunarium-editor",
            options,
            Box::new(|creation| {
                opened.store(true, Ordering::Relaxed);
                let device = creation.wgpu_render_state.as_ref().map(|state| state.device.clone());
                if let Some(device) = &device {
                    outlive_errors(device, &lost);
                }
                Ok(Box::new(Window {
                    editor: Editor::new(creation, launch),
                    device,
                    lost: Arc::clone(&lost),
                }))
            }),
        )
    }));
    let was_open = opened.swap(true, Ordering::Relaxed);

    match outcome {
        Ok(Ok(())) => Ok(()),
        Ok(Err(eframe::Error::Wgpu(error))) => Err(NoWindow::Gpu(error.to_string())),
        Ok(Err(error)) => Err(NoWindow::Display(error.to_string())),
        Err(payload) if was_open => match lost.get() {
            Some(words) => Err(NoWindow::lost(words)),
            None => panic::resume_unwind(payload),
        },
        Err(payload) => {
            let words = (payload.downcast_ref::<String>().map(String::as_str))
                .or_else(|| payload.downcast_ref::<&str>().copied())
                .unwrap_or("unknown")
                .to_owned();
            // The first one comes before the editor has a device to set a handler on.
            Err(if words.contains("Surface::") { NoWindow::lost(&words) } else { NoWindow::Display(words) })
        }
    }
}

fn silence_panics_until(opened: Arc<AtomicBool>) {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if opened.load(Ordering::Relaxed) {
            report(panic);
        }
    }));
}

impl fmt::Display for NoWindow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (headline, cause, advice, packages) = match self {
            Self::Display(cause) => (
                "cannot open a window",
                cause,
                "start it from a desktop, or over `ssh -X`",
                "libxkbcommon-x11-0 libxcursor1 libxi6",
            ),
            Self::Gpu(cause) if self.is_passing() => {
                writeln!(f, "error: {cause}")?;
                return write!(f, "  = help: unsaved work is kept, and is offered back at the next start");
            }
            Self::Gpu(cause) => (
                "found no graphics driver to draw the window with",
                cause,
                "install a Vulkan, Metal, Direct3D 12 or OpenGL driver; a software one will do",
                "mesa-vulkan-drivers libvulkan1",
            ),
        };
        writeln!(f, "error: {headline}")?;
        writeln!(f, "  = cause: {}", without_source_location(cause))?;
        writeln!(f, "  = help: {advice}")?;
        if cfg!(target_os = "linux") {
            writeln!(f, "  = help: on Debian or Ubuntu it needs: sudo apt install {packages}")?;
        }
        if matches!(self, Self::Gpu(_)) {
            writeln!(
                f,
                "  = help: if one driver fails, choose another: set WGPU_BACKEND to vulkan, dx12 or gl"
            )?;
        }
        write!(f, "  = help: `faunarium run SCENARIO` needs no window")
    }
}

impl std::error::Error for NoWindow {}

/// winit starts its errors with a file and line of its own source, which help no user.
fn without_source_location(cause: &str) -> &str {
    cause.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(cause, |(_, words)| words)
}
