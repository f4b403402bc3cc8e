//! Quitting, and opening a file from the Finder.
//!
//! AppKit asks the application's delegate about both. winit's answers neither, so Cmd+Q would end the process at
//! once. It makes that delegate itself, too late for the file that starts the program, so the answers go in the
//! class that it inherits from.
#![allow(unsafe_code, reason = "methods are added through Objective-C's runtime")]

use std::ffi::CStr;
use std::mem::transmute;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use eframe::egui::{Context, ViewportCommand};
use objc2::runtime::{AnyObject, Imp, NSObject, Sel};
use objc2::{ClassType, ffi, sel};
use objc2_foundation::{NSArray, NSURL};

/// `NSApplicationTerminateReply`.
const TERMINATE_CANCEL: usize = 0;
const TERMINATE_NOW: usize = 1;

struct Exchange {
    ctx: Option<Context>,
    has_unsaved_work: bool,
    file: Option<PathBuf>,
}

fn exchange() -> MutexGuard<'static, Exchange> {
    static EXCHANGE: Mutex<Exchange> =
        Mutex::new(Exchange { ctx: None, has_unsaved_work: false, file: None });
    EXCHANGE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Call it before the window is made.
pub fn answer_appkit() {
    type ShouldTerminate = extern "C-unwind" fn(&AnyObject, Sel, &AnyObject) -> usize;
    type OpenUrls = extern "C-unwind" fn(&AnyObject, Sel, &AnyObject, &NSArray<NSURL>);
    let class = std::ptr::from_ref(NSObject::class()).cast_mut();
    // SAFETY: each function has the signature of its method in `NSApplicationDelegate`, as its encoding says.
    unsafe {
        let methods: [(Sel, Imp, &CStr); 2] = [
            (sel!(applicationShouldTerminate:), transmute::<ShouldTerminate, Imp>(should_terminate), c"Q@:@"),
            (sel!(application:openURLs:), transmute::<OpenUrls, Imp>(open_urls), c"v@:@@"),
        ];
        for (name, method, encoding) in methods {
            ffi::class_addMethod(class, name, method, encoding.as_ptr());
        }
    }
}

/// Call it in each frame. It gives any file that the Finder has asked to have opened.
pub fn exchange_news(ctx: &Context, has_unsaved_work: bool) -> Option<PathBuf> {
    let mut exchange = exchange();
    exchange.ctx.get_or_insert_with(|| ctx.clone());
    exchange.has_unsaved_work = has_unsaved_work;
    exchange.file.take()
}

/// With unsaved work, it is as if the window's close button had been pressed, which asks.
extern "C-unwind" fn should_terminate(_: &AnyObject, _: Sel, _: &AnyObject) -> usize {
    let exchange = exchange();
    let Some(ctx) = exchange.ctx.as_ref().filter(|_| exchange.has_unsaved_work) else { return TERMINATE_NOW };
    for command in [ViewportCommand::Minimized(false), ViewportCommand::Focus, ViewportCommand::Close] {
        ctx.send_viewport_cmd(command);
    }
    TERMINATE_CANCEL
}

extern "C-unwind" fn open_urls(_: &AnyObject, _: Sel, _: &AnyObject, urls: &NSArray<NSURL>) {
    let mut exchange = exchange();
    exchange.file = urls.firstObject().and_then(|url| url.to_file_path());
    exchange.ctx.iter().for_each(Context::request_repaint);
}
